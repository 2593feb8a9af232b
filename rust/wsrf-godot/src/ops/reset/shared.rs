//! Resets the objects that belong to no single actor: those that several share, and resources of files.

use super::job::{Job, JobKind};
use crate::ops::reset::task::Marks;
use crate::state::value::table::{self, Holder};
use crate::{save, world};
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::Goal;

impl Job {
    /// Call once all actors have respawned, and before any is restored.
    pub(super) fn restore_shared_objects(&self) {
        let is_import = matches!(self.kind, JobKind::Import);
        crate::refs::successors::rewrite_stale_objects();
        if table::is_any_shared() && !matches!(self.kind, JobKind::Return) {
            let mut tables = self.shared_tables(is_import);
            tables.extend(is_import.then(table::take_unheld).into_iter().flatten());
            for table in tables.iter().filter(|table| table.has_changed()) {
                table.restore();
            }
        }
        save::write_pending_objects();
    }

    /// A reset takes the tables whose actors it has all selected. A load takes those of any of its
    /// actors, and then writes what the save has for them.
    fn shared_tables(&self, is_import: bool) -> Vec<Rc<table::Table>> {
        let is_written = |task: &&super::task::Task| {
            task.goal() != Goal::Restore || task.method.writes_automatic_state()
        };
        let tasks: Vec<_> = self
            .tasks
            .iter()
            .filter(is_written)
            .filter(|it| is_import || it.is(Marks::COUNTED))
            .collect();
        let (mut seen, mut tables) = (FxHashSet::default(), Vec::new());
        world::with(|world| {
            for first in
                tasks.iter().filter_map(|task| world.records.get(task.key)?.data.first.as_ref())
            {
                let objects = &first.baseline.objects;
                let shared = objects.tables().filter(|table| !objects.writes(table, true));
                tables.extend(shared.filter(|table| seen.insert(Rc::as_ptr(table))).cloned());
            }
            if !is_import && !tables.is_empty() {
                let selected: FxHashSet<_> = tasks.iter().map(|task| task.id).collect();
                // An actor that stays dead has no use for the object.
                let is_gone = |id| {
                    world
                        .records
                        .find(id)
                        .and_then(|key| world.records.get(key))
                        .is_none_or(|it| it.is_destroyed())
                };
                let agrees = |holder: &Holder| {
                    holder.actor.is_none_or(|id| selected.contains(&id) || is_gone(id))
                };
                tables.retain(|table| table.all_holders(agrees));
            }
        });
        tables
    }
}
