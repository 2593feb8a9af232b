//! Gives an actor a new node, and sees to the actors that come back with it.

use super::{is_level_away, notify_actor, place_of};
use crate::apply::{Obstacle, remove, respawn};
use crate::engine::{Busy, Diagnostics, name};
use crate::lifecycle::departure;
use crate::reset::job::{Job, JobKind};
use crate::reset::plan;
use crate::reset::task::{Goal, Task};
use crate::{events, save, world};
use godot::prelude::*;
use wsrf_core::{Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn respawn(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        let Task { key, resume, .. } = self.tasks[at];
        departure::read_deaths(false);
        let goal = match (is_level_away(key), self.tasks[at].goal) {
            (None, _) => Goal::Ended(Outcome::Skipped),
            (Some(true), _) => Goal::Ended(self.leave_to_its_level(key)?),
            // The actor around it has just brought it, and it gets its state once it has a baseline.
            _ if world::data(key, |data| {
                data.nodes.is_some() && data.arrival.is_some() && data.outer().is_some()
            }) == Some(true) =>
            {
                Goal::Ended(Outcome::Respawned)
            }
            // The outer actor's respawn has not brought it, so it had been carried in.
            (_, Goal::Follow) if world::data(key, |data| data.nodes.is_some()) == Some(true) => {
                self.replaced.clear();
                self.goal_for_living(at)
            }
            _ => Goal::Respawn,
        };
        self.tasks[at].goal = goal;
        if goal == Goal::Restore {
            notify_actor(&mut self.tasks[at], false, diagnostics);
        }
        if goal != Goal::Respawn {
            return Ok(());
        }
        let first_baseline = world::data(key, |data| {
            data.first.clone().map(|first_baseline| (first_baseline, data.target(resume)))
        })
        .flatten();
        let prepare = |node: &Gd<Node>| match &first_baseline {
            Some((first_baseline, state)) => first_baseline
                .baseline
                .place(&state.as_deref().cloned().unwrap_or_default().delta, node),
            None => save::prepare_spawn(key, resume, node),
        };
        let place = if first_baseline.is_some() {
            place_of(key, resume).ok_or_else(no_place)
        } else {
            save::place_to_spawn(key, resume)
        };
        let mut prebuilt = std::mem::take(&mut self.prebuilt);
        let arrived = place.and_then(|place| {
            respawn::respawn(key, &place, &mut prebuilt, prepare, self.removals())
        });
        self.prebuilt = prebuilt;
        match arrived {
            Ok(arrived) => {
                self.bind_respawned(at, arrived, diagnostics);
                return Ok(());
            }
            Err(Obstacle::Busy) => return Err(Busy),
            Err(Obstacle::Inside) => {}
            Err(Obstacle::Failed(cause)) => diagnostics.error(cause),
        }
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        Ok(())
    }

    /// Sees to the new nodes of the respawned actor, and of those that come back with it.
    fn bind_respawned(&mut self, at: usize, mut arrived: Vec<Key>, diagnostics: &mut Diagnostics) {
        let respawned = self.tasks[at].key;
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        // Those that cannot go now do so at the end of the frame.
        _ = remove::discard_duplicates();
        arrived = world::with(|world| world.records.in_order(arrived));
        let mut freed_with_it = Vec::new();
        for key in arrived {
            freed_with_it.extend(
                world::data(key, |data| data.take(|rare| &mut rare.freed_with_it))
                    .unwrap_or_default(),
            );
            let own = self
                .position(key)
                .filter(|&own| key == respawned || !matches!(self.tasks[own].goal, Goal::Ended(_)));
            let Some(own) = own.or_else(|| self.bring_along(key)) else {
                continue;
            };
            if !save::awaits_parent(key) {
                save::apply_saved(key, diagnostics);
            }
            let task = &mut self.tasks[own];
            if matches!(task.goal, Goal::TakeOut | Goal::Remove) {
                // One whose parent is busy is queued for deletion all the same.
                _ = self.remove(own);
            } else if let Some(actor) = world::data(key, |data| data.nodes?.actor.node()).flatten()
            {
                (task.goal, task.is_fresh, task.was_respawned, task.was_started_locally) =
                    (Goal::Restore, true, true, false);
                task.is_displaced = true;
                respawn::reconnect(key);
                events::emit_for(name!("actor_respawned"), task.id, &actor.to_variant());
                notify_actor(task, false, diagnostics);
            }
        }
        for key in world::with(|world| world.records.in_order(freed_with_it)) {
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
            Some(at) if matches!(self.kind, JobKind::Reset { .. }) && self.tasks[at].is_counted => {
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
