//! Settles what is to become of an actor, and tells it that the reset starts.

use super::{place_of, tell};
use crate::apply::{self, Obstacle};
use crate::engine::{Busy, Notes, name};
use crate::lifecycle::departure;
use crate::reset::job::{Job, Kind};
use crate::reset::plan;
use crate::reset::task::{Goal, Task};
use crate::world::{self, Base};
use crate::{events, save};
use wsrf_core::{Action, Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn prepare(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        let Task { key, sight, .. } = self.tasks[at];
        if !sight.is_some_and(|sight| self.tasks[at].stays(sight, &self.replaced)) {
            departure::read_deaths(false);
            departure::notice_doom(key);
            if !matches!(self.kind, Kind::Reset { .. }) && !save::awaits_parent(key) {
                save::apply_saved(key, notes);
            }
            self.tasks[at].goal = self.goal_now(at);
        }
        let task = &mut self.tasks[at];
        let goal = task.goal;
        if let (Some(request), Goal::Restore | Goal::Respawn | Goal::Follow | Goal::Remove) =
            (&task.request, goal)
        {
            task.was_started = true;
            events::emit_for(name!("actor_reset_started"), task.id, request);
            if matches!(goal, Goal::Restore | Goal::Remove) {
                tell(task, false, notes);
            }
        }
        Ok(())
    }

    /// The goal, now that it is this actor's turn.
    fn goal_now(&mut self, at: usize) -> Goal {
        let Task { key, goal, resume, .. } = self.tasks[at];
        let Some((is_placed, presence, action)) = world::with(|world| {
            let record = world.ledger.get(key)?;
            Some((record.is_placed(), record.presence(), world.ledger.action(key)))
        }) else {
            return Goal::Ended(Outcome::Skipped);
        };
        let goal = match (&self.kind, action) {
            (Kind::Reset { .. }, _) if is_placed || presence != Presence::Loaded => {
                plan::goal_for(action)
            }
            (_, Action::Respawn) if goal == Goal::Restore => Goal::Respawn,
            _ => goal,
        };
        match goal {
            Goal::Respawn if self.is_inside_the_dead(key, resume) => Goal::Ended(Outcome::Skipped),
            Goal::Restore if is_placed => self.goal_for_living(at),
            _ => goal,
        }
    }

    pub(super) fn goal_for_living(&mut self, at: usize) -> Goal {
        let task = &self.tasks[at];
        let Some(Some((view, can_respawn))) =
            world::body(task.key, |body| Some((body.view(task.resume)?, body.can_respawn())))
        else {
            return Goal::Ended(Outcome::Skipped);
        };
        let actor = view.nodes.actor;
        if !self.replaced.is_empty()
            && actor.lineage(None).iter().any(|(node, _)| self.replaced.contains(node))
        {
            return Goal::Follow;
        }
        if can_respawn && apply::is_recreated(&view, task.recreate, task.wants_custom()) {
            self.replaced.insert(actor.id());
            return Goal::Respawn;
        }
        Goal::Restore
    }

    /// Whether its place is inside a destroyed actor that this job does not bring back.
    fn is_inside_the_dead(&mut self, key: Key, resume: bool) -> bool {
        let Some(place) = place_of(key, resume)
            .filter(|place| matches!(apply::parent_of(place), Err(Obstacle::Inside)))
        else {
            return false;
        };
        let Base::Actor(outer) = place.parent.base else {
            return true;
        };
        let goal =
            world::with(|world| world.ledger.find(outer)).and_then(|outer| self.goal_of(outer));
        // An outer actor that is itself brought along has no task yet.
        match goal {
            Some(goal) => !matches!(goal, Goal::Respawn | Goal::Follow | Goal::Restore),
            None => world::with(|world| {
                world.ledger.find(outer).filter(|&outer| {
                    world.ledger.get(outer).is_some_and(|outer| {
                        !outer.is_destroyed()
                            && outer.depth < world.ledger.get(key).map_or(0, |inner| inner.depth)
                    })
                })
            })
            .is_none_or(|outer| self.is_inside_the_dead(outer, true)),
        }
    }
}
