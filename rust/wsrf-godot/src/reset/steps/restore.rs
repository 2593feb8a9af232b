//! Gives a living actor its state, and tells it that the reset is complete.

use super::{is_level_away, notify_actor, view_of};
use crate::apply::order::{self, Placed};
use crate::apply::{self, Obstacle, repair};
use crate::capture::{self, Pace, RestoreWork};
use crate::engine::{self, Busy, Diagnostics, marker_index, name};
use crate::lifecycle::{departure, state};
use crate::reset::job::{Job, JobKind};
use crate::reset::task::{Goal, Task};
use crate::world::{self, View};
use crate::{events, save};
use rustc_hash::FxHashSet;
use wsrf_core::{Outcome, Presence};

impl Job {
    /// The actor, if it is still there to be restored. Otherwise the task ends.
    fn view(&mut self, at: usize) -> Option<View> {
        let Task { key, resume, .. } = self.tasks[at];
        departure::read_deaths(false);
        let found = world::record(key, |record| {
            (record.presence(), record.data.arrival, record.data.view(resume))
        });
        let outcome = match found {
            Some((Presence::Loaded | Presence::Detached, None, Some(view)))
                if view.nodes.actor.is_alive() =>
            {
                return Some(view);
            }
            Some((Presence::StreamedOut, ..)) => self.defer(key),
            // Its level has been replaced meanwhile, and the new copy waits for its state.
            Some((Presence::Loaded, Some(_), _)) => {
                let outcome = self.defer(key);
                world::with(|world| world.records.enter(key));
                outcome
            }
            _ => Outcome::Skipped,
        };
        self.tasks[at].goal = Goal::Ended(outcome);
        None
    }

    pub(in crate::reset) fn restore(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        self.prefetch_after(at);
        let restore_work = self.tasks[at].prechecked.map(|prechecked| prechecked.restore_work);
        if !matches!(restore_work, Some(RestoreWork::Values(_))) {
            events::note_game_code_ran();
            let Task { key, resume, .. } = self.tasks[at];
            departure::notice_queued_deletion(key);
            if matches!(self.kind, JobKind::Reset { .. })
                && is_level_away(key) == Some(true)
                && world::record(key, |record| record.is_placed()) == Some(true)
            {
                self.tasks[at].goal = Goal::Ended(self.leave_to_its_level(key)?);
                return Ok(());
            }
            save::apply_saved(key, diagnostics);
            let stored = world::data(key, |data| data.target(resume)?.place.clone()).flatten();
            // What carried it has not come back.
            if resume && stored.is_some_and(|stored| apply::parent_of(&stored).is_err()) {
                world::data(key, state::use_baseline_place);
            }
        }
        let Some(view) = self.view(at) else {
            return Ok(());
        };
        let task = &mut self.tasks[at];
        let pace = if task.resume { Pace::Resume } else { Pace::StartOver };
        if let Some(RestoreWork::Values(dirty)) = restore_work {
            if view.first.baseline.may_run_scripts(dirty) {
                events::note_game_code_ran();
            }
            if task.wants_automatic() {
                view.with_delta(|target| view.first.baseline.restore_values(target, pace, dirty));
            }
            return Ok(());
        }
        let actor = view.nodes.actor;
        let parent = actor.parent_status().and_then(|parent_status| parent_status.parent);
        let replaced = match (task.wants_automatic() || parent.is_none())
            .then(|| apply::put_back(&view, parent))
        {
            None => false,
            Some(Ok(replaced)) => replaced,
            Some(Err(Obstacle::Busy)) => return Err(Busy),
            Some(Err(obstacle)) => {
                if let Obstacle::Failed(cause) = obstacle {
                    diagnostics.error(cause);
                }
                if task.resume {
                    // Otherwise it would wait for its state for ever, and nothing of it be saved.
                    state::mark_restored(task.key);
                }
                task.goal = Goal::Ended(Outcome::Skipped);
                return Ok(());
            }
        };
        if task.wants_automatic() {
            view.with_delta(|target| {
                view.first.baseline.restore(target, pace, replaced, task.is_fresh, diagnostics)
            });
            let is_misnamed = || view.place().is_some_and(|place| !actor.is_named(&place.name));
            task.is_displaced |= replaced
                || view.is_elsewhere()
                || is_misnamed()
                || actor.index() != world::data(task.key, |data| data.index);
            if !diagnostics.declined.is_empty() {
                save::keep_declined(task.key, &view, &diagnostics.declined);
            }
        }
        Ok(())
    }

    pub(in crate::reset) fn restore_attachments(&mut self) -> Result<(), Busy> {
        repair::repair_references();
        let respawned = self.tasks.iter().filter(|task| task.was_respawned);
        let respawned: FxHashSet<_> =
            respawned.filter_map(|task| Some(view_of(task)?.nodes.actor.id())).collect();
        if !respawned.is_empty() {
            repair::repair_paths(&respawned);
        }
        capture::wake_unsupported(|data| {
            let actor = engine::ancestry(data).find(|above| marker_index::ACTORS.has(above));
            let key =
                actor.and_then(|actor| world::with(|world| world.key_of(actor.instance_id())));
            key.and_then(|key| self.goal_of(key)) == Some(Goal::Restore)
        });
        let mut parents = FxHashSet::default();
        let displaced =
            self.tasks.iter().filter(|task| task.is_displaced && task.goal == Goal::Restore);
        let mut disturbed: Vec<_> =
            displaced.filter_map(|task| Some(view_of(task)?.place()?.parent.clone())).collect();
        disturbed.retain(|parent| parents.insert(parent.id()));
        let restored = self.tasks.iter().filter(|task| {
            !parents.is_empty() && task.goal == Goal::Restore && task.wants_automatic()
        });
        let placed = |task: &Task| {
            let view = view_of(task)?;
            let place = view.place().filter(|place| parents.contains(&place.parent.id()))?.clone();
            Some(Placed { key: task.key, actor: view.nodes.actor, place })
        };
        order::restore_order(&disturbed, &restored.filter_map(placed).collect::<Vec<_>>())
    }

    pub(in crate::reset) fn restore_custom(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        if let Some(view) = self
            .view(at)
            .filter(|view| view.first.baseline.has_interface && self.tasks[at].wants_custom())
        {
            if departure::notice_queued_deletion(self.tasks[at].key) {
                self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            } else {
                view.with_delta(|target| view.first.baseline.restore_custom(target, diagnostics));
            }
        }
        Ok(())
    }

    pub(in crate::reset) fn finalize(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        let key = self.tasks[at].key;
        if self.tasks[at].goal == Goal::Restore && !self.tasks[at].is_concluded {
            if world::with(|world| departure::is_queued_for_deletion(world, key)) {
                self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            } else if self.view(at).is_some() {
                state::mark_restored(key);
            }
        }
        let task = &mut self.tasks[at];
        if let Some(request) = task.request.clone().filter(|_| task.was_started) {
            notify_actor(task, true, diagnostics);
            events::emit_for(name!("actor_reset_completed"), task.id, &request);
        }
        Ok(())
    }
}
