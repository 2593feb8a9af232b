//! Takes out the nodes that are to go, and leaves a note for the actors whose level is away.

use crate::apply::remove;
use crate::engine::Busy;
use crate::lifecycle::departure;
use crate::reset::job::{Job, Kind};
use crate::reset::task::{Goal, Task};
use crate::world;
use wsrf_core::{Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn remove(&mut self, at: usize) -> Result<(), Busy> {
        let Task { key, goal, .. } = self.tasks[at];
        departure::read_deaths(false);
        departure::notice_doom(key);
        let Some((presence, has_node)) =
            world::record(key, |record| (record.presence(), record.body.nodes.is_some()))
        else {
            self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            return Ok(());
        };
        let is_here = matches!(presence, Presence::Loaded | Presence::Detached);
        let outcome = match goal {
            Goal::Remove
                if presence == Presence::StreamedOut && matches!(self.kind, Kind::Reset { .. }) =>
            {
                self.defer(key)
            }
            Goal::Remove => {
                remove::take_out(key, self.removals())?;
                world::with(|world| world.ledger.mark_removed(key));
                Outcome::Removed
            }
            Goal::TakeOut => {
                remove::take_out(key, self.removals())?;
                world::with(|world| world.ledger.mark_absent(key));
                if has_node { Outcome::Removed } else { Outcome::Skipped }
            }
            _ => {
                // It was carried out of a level that is away, and will return with that.
                if is_here {
                    remove::take_out(key, self.removals())?;
                    world::with(|world| {
                        world.ledger.depart(key, wsrf_core::Departure::StreamedOut)
                    });
                }
                self.defer(key)
            }
        };
        self.tasks[at].goal = Goal::Ended(outcome);
        Ok(())
    }

    pub(super) fn defer(&self, key: Key) -> Outcome {
        if let Kind::Reset { reason, request } = &self.kind {
            world::with(|world| world.ledger.defer(key, reason.clone()));
            drop(world::body(key, |body| body.rare_mut().request.replace(request.clone())));
        }
        Outcome::PendingRestore
    }
}
