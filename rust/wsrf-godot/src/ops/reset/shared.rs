//! Restores what belongs to no single actor: shared objects, resource files and static variables.

use crate::world;
use wsrf_core::{Goal, Key, Target};

use super::job::{Job, JobKind};
use super::task::{Marks, Task};
use crate::actor::shared::{self, Shared};
use crate::save;

impl Job {
    /// The actors that are given a state, and that `is_wanted`.
    pub(super) fn written(&self, is_wanted: impl Fn(&Task) -> bool) -> Vec<Key> {
        let is_written =
            |task: &&Task| task.goal() != Goal::Restore || task.method.writes_automatic_state();
        self.tasks
            .iter()
            .filter(is_written)
            .filter(|it| is_wanted(it))
            .map(|task| task.key)
            .collect()
    }

    /// Call before any actor is compared.
    pub(super) fn find_shared_objects(&mut self) {
        save::take_written_objects();
        match self.kind {
            JobKind::Reset { .. } => {
                let actors = self.written(|task| task.is(Marks::COUNTED));
                let scripted = self.written(|task| task.is(Marks::COUNTED) && task.is_scripted());
                shared::renew_given_objects(&scripted, &actors);
                self.shared = Shared::for_reset(&actors);
            }
            JobKind::Import => self.shared = Shared::for_load(&self.written(|_| true)),
            JobKind::Return { .. } => {}
        }
    }

    /// Call once all actors have respawned, and before any is restored.
    pub(super) fn restore_shared_objects(&mut self) {
        crate::refs::successors::rewrite_stale_objects();
        self.shared.restore();
        // Some were written for the sake of a new `_ready`, before their nodes had respawned.
        save::unwrite_objects();
        save::write_pending_objects();
        if matches!(self.kind, JobKind::Return { .. }) {
            self.shared =
                Shared::for_reset(&self.written(|task| task.method.target == Target::Baseline));
            self.shared.restore();
        }
        // An older save lacks what setters had written to them, so there they have the last word.
        if !matches!(self.kind, JobKind::Import) || !save::has_unnamed_spawns() {
            let is_scripted = |task: &Task| task.goal() == Goal::Restore && task.is_scripted();
            save::take_written_objects();
            self.before_setters = shared::Noted::of(
                &self.written(is_scripted),
                !matches!(self.kind, JobKind::Import),
            );
        }
    }

    /// A new `_ready` may read the variables of an autoload, or static ones. They get their turn again later.
    pub(super) fn restore_globals_early(&self) {
        if !self.tasks.iter().any(|task| task.goal() == Goal::Respawn) {
            return;
        }
        self.shared.restore();
        self.restore_statics();
        save::write_pending_objects();
        let is_read = |record: &world::Record| {
            record.container() == wsrf_core::ContainerId::tree_root()
                && record.is_placed()
                && record.data.saved().is_none()
        };
        let is_due = |task: &&Task| {
            task.goal() == Goal::Restore
                && task.method.writes_automatic_state()
                && world::is(task.key, is_read)
        };
        for task in self.tasks.iter().filter(is_due) {
            if let Some(view) = world::view(task.key, task.method.target) {
                view.with_delta(|target| view.first.baseline.restore_variables(target));
            }
        }
    }

    /// Call once no more set-up is to come.
    pub(super) fn restore_statics(&self) {
        if matches!(self.kind, JobKind::Import | JobKind::Return { has_saved_level: true }) {
            save::statics::restore_all();
        }
    }
}
