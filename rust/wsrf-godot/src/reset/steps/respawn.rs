//! Gives an actor new nodes, and handles the actors that come back with it.

use super::{Notice, is_level_away, notify_actor};
use crate::apply::{self, Failure, Obstacle, remove, respawn};
use crate::engine::{Busy, Diagnostics, name};
use crate::lifecycle::deaths;
use crate::reset::job::Job;
use crate::reset::plan;
use crate::reset::surroundings::{Examiner, OtherGoals};
use crate::reset::task::Task;
use crate::{events, save, world};
use godot::prelude::*;
use wsrf_core::decide::Surroundings;
use wsrf_core::{Cause, Goal, Key, Outcome, Presence};

impl Job {
    pub(in crate::reset) fn respawn(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        deaths::read(deaths::Moment::Any);
        self.tasks[at].goal = self.goal_at_respawn(at)?;
        match self.tasks[at].goal {
            Goal::Restore => notify_actor(&mut self.tasks[at], Notice::Started, diagnostics),
            Goal::Respawn => match self.make_nodes(at, diagnostics) {
                Ok(arrived) => self.bind_respawned(at, arrived, diagnostics),
                Err(Obstacle::Busy) => return Err(Busy),
                Err(obstacle) => {
                    obstacle.report(diagnostics);
                    self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
                }
            },
            _ => {}
        }
        Ok(())
    }

    /// Earlier respawns may have changed what this actor needs.
    fn goal_at_respawn(&mut self, at: usize) -> Result<Goal, Busy> {
        let Task { key, goal, method, .. } = self.tasks[at];
        let found = world::record(key, |record| {
            (record.nodes().is_some(), record.is_entering() && record.data.outer().is_some())
        });
        Ok(match found {
            None => Goal::Ended(Outcome::Skipped),
            _ if is_level_away(key) == Some(true) => Goal::Ended(self.leave_to_its_level(key)?),
            // The actor around it has just brought it, and it gets its state once it has a baseline.
            Some((_, true)) => Goal::Ended(Outcome::Respawned),
            // The outer actor's respawn has not brought it, so it had been carried in.
            Some((true, _)) if goal == Goal::Follow => {
                let is_recreated =
                    Examiner { key, method, difference: self.tasks[at].difference, others: self }
                        .must_be_recreated();
                if is_recreated { Goal::Respawn } else { Goal::Restore }
            }
            _ => Goal::Respawn,
        })
    }

    /// Returns the records that have new nodes: this one, and those of the actors inside it.
    fn make_nodes(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Key>, Obstacle> {
        let (key, target) = (self.tasks[at].key, self.tasks[at].method.target);
        let known =
            world::data(key, |data| Some((data.first.clone()?, data.state(target).cloned())));
        let known = known.flatten();
        let place = match known {
            Some(_) => apply::place_to_respawn(key, target).ok_or(Failure::ContainerRoot)?,
            None => save::place_to_spawn(key, target, |outer| {
                matches!(self.goal_of(outer), Some(Goal::Respawn | Goal::Follow))
            })?,
        };
        let prepare = |node: &Gd<Node>| match &known {
            Some((first, Some(state))) => first.baseline.place(&state.delta, node),
            Some((first, None)) => first.baseline.place(&Default::default(), node),
            None => save::prepare_spawn(key, target, node),
        };
        let mut prebuilt = std::mem::take(&mut self.prebuilt);
        let arrived =
            respawn::respawn(key, &place, &mut prebuilt, prepare, self.removals(), diagnostics);
        self.prebuilt = prebuilt;
        arrived
    }

    /// Handles the new nodes of the respawned actor, and of those that come back with it.
    fn bind_respawned(&mut self, at: usize, arrived: Vec<Key>, diagnostics: &mut Diagnostics) {
        let respawned = self.tasks[at].key;
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        // Those that cannot go now do so at the end of the frame.
        _ = remove::discard_duplicates();
        let mut freed_with_them = Vec::new();
        for key in world::with(|world| world.records.in_order(arrived)) {
            let inner =
                world::data(key, |data| data.take(|extra| &mut extra.nesting.freed_with_it));
            freed_with_them.extend(inner.unwrap_or_default());
            let is_open = |job: &Self, own: usize| {
                key == respawned || !matches!(job.tasks[own].goal, Goal::Ended(_))
            };
            let own = self.position(key).filter(|&own| is_open(self, own));
            if let Some(own) = own.or_else(|| self.bring_along(key)) {
                self.announce_new_nodes(own, diagnostics);
            }
        }
        for key in world::with(|world| world.records.in_order(freed_with_them)) {
            let is_lost = world::record(key, |record| {
                record.presence() == Presence::Destroyed && !record.is_destroyed()
            });
            if is_lost == Some(true) && self.position(key).is_none() {
                self.bring_along(key);
            }
        }
    }

    fn announce_new_nodes(&mut self, at: usize, diagnostics: &mut Diagnostics) {
        let key = self.tasks[at].key;
        if !save::awaits_parent(key) {
            save::apply_saved(key, diagnostics);
        }
        let task = &mut self.tasks[at];
        if matches!(task.goal, Goal::TakeOut | Goal::Remove) {
            // One whose parent is busy is queued for deletion all the same.
            _ = self.remove(at);
        } else if let Some(actor) = world::actor(key) {
            (task.goal, task.method.has_new_nodes) = (Goal::Restore, true);
            (task.was_respawned, task.is_displaced, task.was_started_locally) = (true, true, false);
            respawn::reconnect(key);
            events::emit_for(name!("actor_respawned"), task.id, &actor.to_variant());
            notify_actor(task, Notice::Started, diagnostics);
            self.pause_under_budget(at);
        }
    }

    /// Gives a task to an actor that follows its own record, in place of any that has ended.
    fn bring_along(&mut self, key: Key) -> Option<usize> {
        let task = world::with(|world| plan::returning(world, key, Cause::OuterRespawn))?;
        let Some(at) = self.position(key) else {
            self.tasks.push(Task { is_counted: false, ..task });
            return Some(self.tasks.len() - 1);
        };
        let old = &mut self.tasks[at];
        if old.cause == Cause::Reset {
            old.goal = Goal::Restore;
        } else {
            *old = Task { is_counted: old.is_counted, ..task };
        }
        Some(at)
    }
}
