//! Takes out the nodes that are to go, and leaves the reset pending for actors whose level is away.

use crate::actor::apply::{added, remove};
use crate::actor::lifecycle::{deaths, departure, pause};
use crate::engine;
use crate::engine::Busy;
use crate::ops::reset::job::{Job, JobKind};
use crate::ops::reset::task::Task;
use crate::world;
use wsrf_core::{Cause, Goal, Key, Outcome, Presence};

impl Job {
    pub(in crate::ops::reset) fn remove(&mut self, at: usize) -> Result<(), Busy> {
        let (Task { key, cause, .. }, goal) = (&self.tasks[at], self.tasks[at].goal());
        let (key, cause) = (*key, *cause);
        deaths::read(deaths::Moment::Any);
        departure::notice_queued_deletion(key);
        let found = world::record(key, |record| (record.presence(), record.nodes().is_some()));
        let outcome = match (found, goal) {
            (None, _) => Outcome::Skipped,
            (Some((Presence::StreamedOut, _)), Goal::Remove) if cause == Cause::Reset => {
                self.defer(key)
            }
            (_, Goal::Remove) => {
                remove::take_out(key, self.removals())?;
                world::with(|world| world.records.mark_removed(key));
                Outcome::Removed
            }
            (Some((_, had_nodes)), Goal::TakeOut) => {
                if had_nodes && self.tasks[at].method.has_new_nodes {
                    crate::actor::actions::finish_if_it_holds_the_game(key);
                }
                let mut dead = None;
                remove::part_with(key, self.removals(), |node| match engine::node(node) {
                    Some(mut living) => {
                        living.queue_free();
                        dead = Some(node);
                        Ok(())
                    }
                    None => engine::discard(node),
                })?;
                self.dead.extend(dead);
                world::with(|world| world.records.mark_absent(key));
                if had_nodes { Outcome::Removed } else { Outcome::Skipped }
            }
            _ => self.leave_to_its_level(key)?,
        };
        self.tasks[at].end(outcome);
        Ok(())
    }

    /// A spawner may free itself when it hears its last minion go, and then has to respawn.
    pub(in crate::ops::reset) fn notice_deaths_by_removal(&mut self) {
        let has_removed =
            self.tasks.iter().any(|task| task.goal() == Goal::Ended(Outcome::Removed));
        for at in (0..self.tasks.len()).filter(|_| has_removed) {
            let Task { key, cause, .. } = self.tasks[at];
            if self.tasks[at].goal() == Goal::Restore && departure::notice_queued_deletion(key) {
                if cause != Cause::Reset {
                    // The state that it is due has it alive.
                    world::with(|world| world.records.revive(key));
                }
                self.decide_again(at);
            }
        }
    }

    /// Frees what the levels' `clear_spawned_on` has this reset free.
    pub(in crate::ops::reset) fn clear_spawned(&mut self) {
        let mut warnings = Vec::new();
        if let JobKind::Reset { checked, .. } = &self.kind
            && checked.actor.is_none()
            && added::clear_spawned(checked, &mut warnings)
            && self.tasks.is_empty()
        {
            // The request selects no actor, but it is not misspelt.
            self.report.warnings.clear();
        }
        self.report.warnings.append(&mut warnings);
    }

    /// For an actor whose level is away. One that was carried out of it will return with it.
    pub(super) fn leave_to_its_level(&mut self, key: Key) -> Result<Outcome, Busy> {
        let presence = world::record(key, |record| record.presence());
        if presence.is_some_and(|presence| presence != Presence::StreamedOut) {
            remove::take_out(key, self.removals())?;
            world::with(|world| world.records.mark_away(key));
        }
        Ok(self.defer(key))
    }

    pub(super) fn defer(&self, key: Key) -> Outcome {
        if let JobKind::Reset { checked, request } = &self.kind {
            world::with(|world| world.records.defer(key, checked.reason.clone()));
            world::data(key, |data| data.extra_mut().pending_request.set(Some(request.clone())));
        }
        Outcome::PendingRestore
    }

    /// Ends the tasks whose level has left between two frames of the job. The level's return does
    /// their work, and may come before the job reaches them.
    pub(in crate::ops::reset) fn defer_departed(&mut self) {
        for at in 0..self.tasks.len() {
            let (key, goal) = (self.tasks[at].key, self.tasks[at].goal());
            let has_left = |record: &world::Record| {
                record.presence() == Presence::StreamedOut || record.is_entering()
            };
            if !matches!(goal, Goal::Ended(_)) && world::is(key, has_left) {
                pause::resume(key);
                let outcome = self.defer(key);
                self.tasks[at].end(outcome);
            }
        }
    }
}
