//! Takes out the nodes that are to go, and leaves a note for the actors whose level is away.

use crate::apply::remove;
use crate::engine::Busy;
use crate::lifecycle::departure;
use crate::reset::job::{Job, JobKind};
use crate::reset::task::{Goal, Task};
use crate::world;
use wsrf_core::{Departure, Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn remove(&mut self, at: usize) -> Result<(), Busy> {
        let Task { key, goal, .. } = self.tasks[at];
        departure::read_deaths(false);
        departure::notice_queued_deletion(key);
        let Some((presence, has_node)) =
            world::record(key, |record| (record.presence(), record.data.nodes.is_some()))
        else {
            self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            return Ok(());
        };
        let outcome = match goal {
            Goal::Remove
                if presence == Presence::StreamedOut
                    && matches!(self.kind, JobKind::Reset { .. }) =>
            {
                self.defer(key)
            }
            Goal::Remove => {
                remove::take_out(key, self.removals())?;
                world::with(|world| world.records.mark_removed(key));
                Outcome::Removed
            }
            Goal::TakeOut => {
                remove::take_out(key, self.removals())?;
                world::with(|world| world.records.mark_absent(key));
                if has_node { Outcome::Removed } else { Outcome::Skipped }
            }
            _ => self.leave_to_its_level(key)?,
        };
        self.tasks[at].goal = Goal::Ended(outcome);
        Ok(())
    }

    /// For an actor whose level is away. One that was carried out of it will return with it.
    pub(super) fn leave_to_its_level(&mut self, key: Key) -> Result<Outcome, Busy> {
        let presence = world::record(key, |record| record.presence());
        if matches!(presence, Some(Presence::Loaded | Presence::Detached)) {
            remove::take_out(key, self.removals())?;
            world::with(|world| world.records.depart(key, Departure::StreamedOut));
        }
        Ok(self.defer(key))
    }

    pub(super) fn defer(&self, key: Key) -> Outcome {
        if let JobKind::Reset { reason, request } = &self.kind {
            world::with(|world| world.records.defer(key, reason.clone()));
            drop(world::data(key, |data| data.rare_mut().request.replace(request.clone())));
        }
        Outcome::PendingRestore
    }
}
