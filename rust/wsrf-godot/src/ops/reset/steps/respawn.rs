//! Gives an actor new nodes, and handles the actors that come back with it.

use super::{Notice, notify_actor};
use crate::actor::added::variables;
use crate::actor::apply::{self, Failure, Obstacle, remove, respawn};
use crate::actor::lifecycle::deaths;
use crate::actor::lifecycle::departure;
use crate::actor::lifecycle::new_set_up;
use crate::engine::{Busy, Diagnostics, name};
use crate::ops::reset::job::Job;
use crate::ops::reset::plan;
use crate::ops::reset::surroundings::OtherGoals;
use crate::ops::reset::task::Marks;
use crate::{events, save, world};
use godot::prelude::*;
use wsrf_core::{Cause, Goal, Key, Outcome, Presence};

impl Job {
    pub(in crate::ops::reset) fn respawn(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        deaths::read(deaths::Moment::Any);
        self.decide_at_respawn(at);
        match self.tasks[at].goal() {
            Goal::Restore => notify_actor(&mut self.tasks[at], Notice::Started, diagnostics),
            Goal::Respawn => match self.make_nodes(at, diagnostics) {
                Ok(arrived) => self.bind_respawned(at, arrived, diagnostics),
                Err(Obstacle::Busy) => return Err(Busy),
                Err(obstacle) => {
                    obstacle.report(diagnostics);
                    self.tasks[at].end(Outcome::Skipped);
                }
            },
            Goal::Defer => {
                let outcome = self.leave_to_its_level(self.tasks[at].key)?;
                self.tasks[at].end(outcome);
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns the records that have new nodes: this one, and those of the actors inside it.
    fn make_nodes(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Key>, Obstacle> {
        let (key, target) = (self.tasks[at].key, self.tasks[at].method.target);
        // An inner actor whose carrier is about to be freed needs the new copy of itself.
        let inner = world::data(key, |data| Some(data.extra()?.nesting.inner.clone())).flatten();
        for (_, inner) in inner.unwrap_or_default() {
            departure::notice_queued_deletion(inner);
        }
        let known = world::data(key, |data| {
            Some((data.first.clone()?, data.state_to_enter_with(target).cloned()))
        });
        let known = known.flatten();
        let home_copy = world::data(key, |data| data.place_of_home_copy().cloned()).flatten();
        let place = match (&known, &home_copy) {
            (Some(_), _) => apply::place_to_respawn(key, target).ok_or(Failure::ContainerRoot)?,
            (None, Some(place)) => place.clone(),
            (None, None) => save::place_to_spawn(key, target, |outer| match self.goal_of(outer) {
                Some(Goal::Restore) => world::is(outer, |it| it.presence() == Presence::Detached),
                goal => matches!(goal, Some(Goal::Respawn | Goal::Follow)),
            })?,
        };
        // This lets go of the baseline, which would otherwise be copied as it gets the new nodes.
        let prepare = move |node: &Gd<Node>| match known {
            Some((first, state)) => {
                first
                    .baseline
                    .place(state.as_ref().map_or(&Default::default(), |it| &it.delta), node);
                variables::fill_in_all(key, &first.baseline, node);
            }
            None if home_copy.is_some() => {}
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
        self.tasks[at].end(Outcome::Skipped);
        // Those that cannot go now do so at the end of the frame.
        _ = remove::discard_duplicates();
        let mut freed_with_them = Vec::new();
        for key in world::with(|world| world.records.in_order(arrived)) {
            let inner =
                world::data(key, |data| data.take(|extra| &mut extra.nesting.freed_with_it));
            // One may have come back since, and left again with another.
            let is_its = |it: &world::Record| {
                it.data.extra().is_some_and(|it| it.nesting.left_with == Some(key))
            };
            freed_with_them.extend(inner.into_iter().flatten().filter(|&it| world::is(it, is_its)));
            let is_open = |job: &Self, own: usize| {
                key == respawned || !matches!(job.tasks[own].goal(), Goal::Ended(_))
            };
            let own = self.position(key).filter(|&own| is_open(self, own));
            if let Some(own) = own.or_else(|| self.bring_along(key)) {
                self.announce_new_nodes(own, diagnostics);
            }
        }
        for key in world::with(|world| world.records.in_order(freed_with_them)) {
            let is_lost = world::is(key, |record| {
                record.presence() == Presence::Destroyed && !record.is_destroyed()
            });
            if is_lost && self.position(key).is_none() {
                self.bring_along(key);
            }
        }
    }

    fn announce_new_nodes(&mut self, at: usize, diagnostics: &mut Diagnostics) {
        let key = self.tasks[at].key;
        if world::is(key, |it| it.data.first.as_ref().is_some_and(|it| it.is_stand_in)) {
            respawn::reconnect(key);
            new_set_up::replace_stand_in(key);
            // Its deferred calls have yet to run, and a save tells its state against what those do.
            let waits = self.tasks[at].method.target == wsrf_core::Target::Stored
                && world::is(key, |it| it.data.saved().is_some());
            if waits || self.tasks[at].method.target == wsrf_core::Target::Baseline {
                world::with(|world| world.added.to_retake.push(key));
                events::schedule_flush();
            }
            if let Some(actor) = world::actor(key)
                .filter(|_| waits && !matches!(self.tasks[at].goal(), Goal::TakeOut | Goal::Remove))
            {
                self.tasks[at].end(Outcome::Respawned);
                return events::emit_for(
                    name!("actor_respawned"),
                    self.tasks[at].id,
                    &actor.to_variant(),
                );
            }
        }
        if !save::awaits_parent(key) {
            self.tasks[at].read_saved(diagnostics);
        }
        let task = &mut self.tasks[at];
        let actor = world::actor(key);
        if matches!(task.goal(), Goal::TakeOut | Goal::Remove) {
            // One whose parent is busy is queued for deletion all the same.
            _ = self.remove(at);
        } else if let Some(actor) = actor {
            task.decide_with_new_nodes();
            respawn::reconnect(key);
            events::emit_for(name!("actor_respawned"), task.id, &actor.to_variant());
            notify_actor(task, Notice::Started, diagnostics);
            self.pause_under_budget(at);
        }
    }

    /// Gives a task to an actor that follows its own record, in place of any that has ended.
    fn bring_along(&mut self, key: Key) -> Option<usize> {
        let mut task = world::with(|world| plan::returning(world, key, Cause::OuterRespawn))?;
        let Some(at) = self.position(key) else {
            task.marks -= Marks::COUNTED;
            self.tasks.push(task);
            return Some(self.tasks.len() - 1);
        };
        let old = &mut self.tasks[at];
        if old.cause == Cause::Reset {
            old.decide_with_new_nodes();
        } else {
            task.marks.set(Marks::COUNTED, old.is(Marks::COUNTED));
            *old = task;
        }
        Some(at)
    }
}
