//! Gives an actor a new node, and sees to the actors that come back with it.

use super::{is_level_away, place_of, tell};
use crate::apply::{Obstacle, remove, respawn};
use crate::engine::{Busy, Notes, name};
use crate::lifecycle::departure;
use crate::reset::job::{Job, Kind};
use crate::reset::plan;
use crate::reset::task::{Goal, Task};
use crate::{events, save, world};
use godot::prelude::*;
use wsrf_core::{Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn respawn(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        let Task { key, resume, .. } = self.tasks[at];
        departure::read_deaths(false);
        let goal = match (is_level_away(key), self.tasks[at].goal) {
            (None, _) => Goal::Ended(Outcome::Skipped),
            (Some(true), _) => Goal::Ended(self.leave_to_its_level(key)?),
            // The actor around it has just brought it, and it gets its state once it has a baseline.
            _ if world::body(key, |body| {
                body.nodes.is_some() && body.arrival.is_some() && body.outer().is_some()
            }) == Some(true) =>
            {
                Goal::Ended(Outcome::Respawned)
            }
            // The outer actor's respawn has not brought it, so it had been carried in.
            (_, Goal::Follow) if world::body(key, |body| body.nodes.is_some()) == Some(true) => {
                self.replaced.clear();
                self.goal_for_living(at)
            }
            _ => Goal::Respawn,
        };
        self.tasks[at].goal = goal;
        if goal == Goal::Restore {
            tell(&mut self.tasks[at], false, notes);
        }
        if goal != Goal::Respawn {
            return Ok(());
        }
        let known =
            world::body(key, |body| body.known.clone().map(|known| (known, body.target(resume))))
                .flatten();
        let prepare = |node: &Gd<Node>| match &known {
            Some((known, state)) => {
                known.baseline.place(&state.as_deref().cloned().unwrap_or_default().delta, node)
            }
            None => save::prepare_spawn(key, resume, node),
        };
        let place = if known.is_some() {
            place_of(key, resume).ok_or_else(no_place)
        } else {
            save::place_to_spawn(key, resume)
        };
        let mut nursery = std::mem::take(&mut self.nursery);
        let arrived = place.and_then(|place| {
            respawn::respawn(key, &place, &mut nursery, prepare, self.removals())
        });
        self.nursery = nursery;
        match arrived {
            Ok(arrived) => {
                self.welcome(at, arrived, notes);
                return Ok(());
            }
            Err(Obstacle::Busy) => return Err(Busy),
            Err(Obstacle::Inside) => {}
            Err(Obstacle::Failed(cause)) => notes.error(cause),
        }
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        Ok(())
    }

    /// Sees to the new nodes of the respawned actor, and of those that come back with it.
    fn welcome(&mut self, at: usize, mut arrived: Vec<Key>, notes: &mut Notes) {
        let respawned = self.tasks[at].key;
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        // Those that cannot go now do so at the end of the frame.
        _ = remove::discard_strays();
        arrived = world::with(|world| world.ledger.in_order(arrived));
        let mut passengers = Vec::new();
        for key in arrived {
            passengers.extend(
                world::body(key, |body| body.take(|rare| &mut rare.passengers)).unwrap_or_default(),
            );
            let own = self
                .position(key)
                .filter(|&own| key == respawned || !matches!(self.tasks[own].goal, Goal::Ended(_)));
            let Some(own) = own.or_else(|| self.bring_along(key)) else {
                continue;
            };
            if !save::awaits_parent(key) {
                save::apply_saved(key, notes);
            }
            let task = &mut self.tasks[own];
            if matches!(task.goal, Goal::TakeOut | Goal::Remove) {
                // One whose parent is busy is queued for deletion all the same.
                _ = self.remove(own);
            } else if let Some(actor) = world::body(key, |body| body.nodes?.actor.node()).flatten()
            {
                (task.goal, task.is_fresh, task.was_respawned, task.was_started_locally) =
                    (Goal::Restore, true, true, false);
                task.is_displaced = true;
                respawn::relink(key);
                events::emit_for(name!("actor_respawned"), task.id, &actor.to_variant());
                tell(task, false, notes);
            }
        }
        for key in world::with(|world| world.ledger.in_order(passengers)) {
            let is_lost = world::record(key, |record| {
                record.presence() == Presence::Destroyed && !record.is_destroyed()
            });
            if is_lost == Some(true) && self.position(key).is_none() {
                self.bring_along(key);
            }
        }
    }

    /// Gives a task to an actor that follows its own record, in place of any that has ended.
    fn bring_along(&mut self, key: Key) -> Option<usize> {
        let task = world::with(|world| plan::returning(world, key, false))?;
        Some(match self.position(key) {
            Some(at) if matches!(self.kind, Kind::Reset { .. }) && self.tasks[at].is_counted => {
                self.tasks[at].goal = Goal::Restore;
                at
            }
            Some(at) => {
                self.tasks[at] = Task { is_counted: self.tasks[at].is_counted, ..task };
                at
            }
            None => {
                self.tasks.push(Task { is_counted: false, ..task });
                self.tasks.len() - 1
            }
        })
    }
}

fn no_place() -> Obstacle {
    Obstacle::Failed(
        "it is the root of its container, which only loading that again brings back".into(),
    )
}
