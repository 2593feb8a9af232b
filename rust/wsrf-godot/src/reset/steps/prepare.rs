//! Decides what is to become of an actor, and tells it that the reset starts.

use super::{Notice, notify_actor};
use crate::engine::{Diagnostics, name};
use crate::lifecycle::{deaths, departure};
use crate::reset::job::Job;
use crate::reset::plan;
use crate::reset::surroundings::Examiner;
use crate::reset::task::Task;
use crate::{events, save, world};
use wsrf_core::decide::{Facts, decide};
use wsrf_core::{Cause, Goal, Outcome};

impl Job {
    pub(in crate::reset) fn prepare(&mut self, at: usize, diagnostics: &mut Diagnostics) {
        let Task { key, cause, .. } = self.tasks[at];
        if !self.tasks[at].is_sure_to_stay(self.has_replacements) {
            deaths::read(deaths::Moment::Any);
            departure::notice_queued_deletion(key);
            if cause != Cause::Reset && !save::awaits_parent(key) {
                save::apply_saved(key, diagnostics);
            }
            self.decide_again(at);
        }
        let task = &mut self.tasks[at];
        if let (Some(request), Goal::Restore | Goal::Respawn | Goal::Follow | Goal::Remove) =
            (&task.request, task.goal)
        {
            task.was_started = true;
            events::emit_for(name!("actor_reset_started"), task.id, request);
            if matches!(task.goal, Goal::Restore | Goal::Remove) {
                notify_actor(task, Notice::Started, diagnostics);
            }
        }
    }

    /// The plan was made from the records alone. Now that it is this actor's turn, its nodes count too.
    pub(super) fn decide_again(&mut self, at: usize) {
        let Task { key, cause, method, runtime, difference, .. } = self.tasks[at];
        let facts = world::with(|world| plan::facts(world, key, cause));
        let goal = facts.map_or(Goal::Ended(Outcome::Skipped), |facts| {
            decide(
                &Facts { runtime, ..facts },
                &mut Examiner { key, method, difference, others: self },
            )
        });
        self.tasks[at].goal = goal;
        if matches!(goal, Goal::Respawn | Goal::Follow) {
            world::record(key, |record| {
                let first = record.data.first.as_ref().filter(|_| !self.has_references);
                self.has_references |=
                    first.is_some_and(|it| !it.baseline.foreign_targets().is_empty());
                self.has_replacements |= record.has_node();
            });
        }
    }
}
