//! Settles what is to become of an actor, and tells it that the reset starts.

use super::{notify_actor, place_of};
use crate::apply::{self, Obstacle};
use crate::engine::{Busy, Diagnostics, name};
use crate::lifecycle::departure;
use crate::reset::job::{Job, JobKind};
use crate::reset::plan;
use crate::reset::task::{Goal, Task};
use crate::world::{self, Base};
use crate::{events, save};
use wsrf_core::{Action, Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn prepare(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        let Task { key, prechecked, .. } = self.tasks[at];
        if !prechecked.is_some_and(|prechecked| self.tasks[at].stays(prechecked, &self.replaced)) {
            departure::read_deaths(false);
            departure::notice_queued_deletion(key);
            if !matches!(self.kind, JobKind::Reset { .. }) && !save::awaits_parent(key) {
                save::apply_saved(key, diagnostics);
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
                notify_actor(task, false, diagnostics);
            }
        }
        Ok(())
    }

    /// The goal, now that it is this actor's turn.
    fn goal_now(&mut self, at: usize) -> Goal {
        let Task { key, goal, resume, .. } = self.tasks[at];
        let Some((is_placed, presence, action)) = world::with(|world| {
            let record = world.records.get(key)?;
            Some((record.is_placed(), record.presence(), world.records.action(key)))
        }) else {
            return Goal::Ended(Outcome::Skipped);
        };
        let goal = match (&self.kind, action) {
            (JobKind::Reset { .. }, _) if is_placed || presence != Presence::Loaded => {
                plan::goal_for(action)
            }
            (_, Action::Respawn) if goal == Goal::Restore => Goal::Respawn,
            _ => goal,
        };
        match goal {
            Goal::Respawn if self.parent_is_destroyed(key, resume) => Goal::Ended(Outcome::Skipped),
            Goal::Restore if is_placed => self.goal_for_living(at),
            _ => goal,
        }
    }

    pub(super) fn goal_for_living(&mut self, at: usize) -> Goal {
        let task = &self.tasks[at];
        let Some(Some((view, can_respawn))) =
            world::data(task.key, |data| Some((data.view(task.resume)?, data.can_respawn())))
        else {
            return Goal::Ended(Outcome::Skipped);
        };
        let actor = view.nodes.actor;
        if !self.replaced.is_empty()
            && actor.ancestry(None).iter().any(|(node, _)| self.replaced.contains(node))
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
    fn parent_is_destroyed(&mut self, key: Key, resume: bool) -> bool {
        let Some(place) = place_of(key, resume)
            .filter(|place| matches!(apply::parent_of(place), Err(Obstacle::Inside)))
        else {
            return false;
        };
        let Base::Actor(outer) = place.parent.base else {
            return true;
        };
        let goal =
            world::with(|world| world.records.find(outer)).and_then(|outer| self.goal_of(outer));
        // An outer actor that is itself brought along has no task yet.
        match goal {
            Some(goal) => !matches!(goal, Goal::Respawn | Goal::Follow | Goal::Restore),
            None => world::with(|world| {
                world.records.find(outer).filter(|&outer| {
                    world.records.get(outer).is_some_and(|outer| {
                        !outer.is_destroyed()
                            && outer.depth < world.records.get(key).map_or(0, |inner| inner.depth)
                    })
                })
            })
            .is_none_or(|outer| self.parent_is_destroyed(outer, true)),
        }
    }
}
