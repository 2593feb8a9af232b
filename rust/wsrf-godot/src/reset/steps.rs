//! What each phase does to one actor. Game code may have done anything since the step before, so
//! each looks at the record afresh.

use super::job::{Job, Kind};
use super::plan;
use super::task::{Goal, Task};
use crate::apply::order::{self, Placed};
use crate::apply::{self, Obstacle, mend, remove, respawn};
use crate::capture::{self, Need, Pace};
use crate::engine::{self, Busy, Notes, marks, name};
use crate::lifecycle::{departure, state};
use crate::world::{self, Base, Place, View};
use crate::{events, inspect, save};
use godot::prelude::*;
use wsrf_core::{Action, Key, Outcome, Presence};

impl Job {
    pub(super) fn prepare(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        let Task { key, sight, .. } = self.tasks[at];
        if !sight.is_some_and(|sight| self.tasks[at].stays(sight, &self.replaced)) {
            departure::read_deaths(false);
            departure::notice_doom(key);
            if !matches!(self.kind, Kind::Reset { .. }) {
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

    fn goal_for_living(&mut self, at: usize) -> Goal {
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
        if can_respawn && inspect::is_recreated(&view, task.recreate, task.wants_custom()) {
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

    pub(super) fn remove(&mut self, at: usize) -> Result<(), Busy> {
        let Task { key, goal, .. } = self.tasks[at];
        departure::read_deaths(false);
        departure::notice_doom(key);
        let Some((presence, has_node)) =
            world::record(key, |record| (record.presence(), record.body.nodes.is_some()))
        else {
            self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            return Ok(());
        };
        let is_here = has_node && presence != Presence::StreamedOut;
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

    fn defer(&self, key: Key) -> Outcome {
        if let Kind::Reset { reason, request } = &self.kind {
            world::with(|world| world.ledger.defer(key, reason.clone()));
            drop(world::body(key, |body| body.rare_mut().request.replace(request.clone())));
        }
        Outcome::PendingRestore
    }

    pub(super) fn respawn(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        let Task { key, resume, .. } = self.tasks[at];
        departure::read_deaths(false);
        let is_away = world::with(|world| {
            world.ledger.get(key).map(|record| !world.ledger.is_loaded(record.container()))
        });
        let goal = match (is_away, self.tasks[at].goal) {
            (None, _) => Goal::Ended(Outcome::Skipped),
            (Some(true), _) => Goal::Ended(self.defer(key)),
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
            Ok(arrived) => return self.welcome(at, arrived, notes),
            Err(Obstacle::Busy) => return Err(Busy),
            Err(Obstacle::Inside) => {}
            Err(Obstacle::Failed(cause)) => notes.error(cause),
        }
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        Ok(())
    }

    /// Sees to the new nodes of the respawned actor, and of those that come back with it.
    fn welcome(&mut self, at: usize, mut arrived: Vec<Key>, notes: &mut Notes) -> Result<(), Busy> {
        let respawned = self.tasks[at].key;
        self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
        super::scheduler::discard_strays()?;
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
            save::apply_saved(key, notes);
            let task = &mut self.tasks[own];
            if matches!(task.goal, Goal::TakeOut | Goal::Remove) {
                self.remove(own)?;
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
        Ok(())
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

    /// The actor, if it is still there to be restored. Otherwise the task ends.
    fn view(&mut self, at: usize) -> Option<View> {
        let Task { key, resume, .. } = self.tasks[at];
        departure::read_deaths(false);
        let found = world::record(key, |record| {
            (record.presence(), record.body.arrival, record.body.view(resume))
        });
        let outcome = match found {
            Some((Presence::Loaded | Presence::Detached, None, Some(view)))
                if view.nodes.actor.is_alive() =>
            {
                return Some(view);
            }
            Some((Presence::StreamedOut, ..)) => self.defer(key),
            // Its level has been replaced meanwhile, and the new copy waits for its state.
            Some((Presence::Loaded, Some(_), _)) => {
                let outcome = self.defer(key);
                world::with(|world| world.ledger.enter(key));
                outcome
            }
            _ => Outcome::Skipped,
        };
        self.tasks[at].goal = Goal::Ended(outcome);
        None
    }

    pub(super) fn restore(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        self.prefetch_after(at);
        let need = self.tasks[at].sight.map(|sight| sight.need);
        if !matches!(need, Some(Need::Values(_))) {
            events::stir();
            departure::notice_doom(self.tasks[at].key);
        }
        let Some(view) = self.view(at) else {
            return Ok(());
        };
        let task = &mut self.tasks[at];
        let pace = if task.resume { Pace::Resume } else { Pace::StartOver };
        if let Some(Need::Values(dirty)) = need {
            if view.known.baseline.may_be_heard(dirty) {
                events::stir();
            }
            if task.wants_automatic() {
                view.with_delta(|target| view.known.baseline.restore_values(target, pace, dirty));
            }
            return Ok(());
        }
        let actor = view.nodes.actor;
        let parent = actor.standing().and_then(|standing| standing.parent);
        let replaced = match (task.wants_automatic() || parent.is_none())
            .then(|| apply::put_back(&view, parent))
        {
            None => false,
            Some(Ok(replaced)) => replaced,
            Some(Err(Obstacle::Busy)) => return Err(Busy),
            Some(Err(obstacle)) => {
                if let Obstacle::Failed(cause) = obstacle {
                    notes.error(cause);
                }
                task.goal = Goal::Ended(Outcome::Skipped);
                return Ok(());
            }
        };
        if task.wants_automatic() {
            view.with_delta(|target| {
                view.known.baseline.restore(target, pace, replaced, task.is_fresh, notes)
            });
            let is_misnamed = || view.place().is_some_and(|place| !actor.is_named(&place.name));
            task.is_displaced |= replaced
                || view.is_elsewhere()
                || is_misnamed()
                || actor.index() != world::body(task.key, |body| body.index);
            if !notes.declined.is_empty() {
                save::keep_declined(task.key, &view, &notes.declined);
            }
        }
        Ok(())
    }

    pub(super) fn settle_attachments(&mut self) -> Result<(), Busy> {
        mend::mend_references();
        capture::wake_unsupported(|body| {
            let actor = engine::lineage(body).find(|above| marks::ACTORS.has(above));
            let key =
                actor.and_then(|actor| world::with(|world| world.key_of(actor.instance_id())));
            key.and_then(|key| self.goal_of(key)) == Some(Goal::Restore)
        });
        let mut parents = rustc_hash::FxHashSet::default();
        let displaced =
            self.tasks.iter().filter(|task| task.is_displaced && task.goal == Goal::Restore);
        let mut disturbed: Vec<_> =
            displaced.filter_map(|task| Some(view_of(task)?.place()?.parent.clone())).collect();
        disturbed.retain(|parent| parents.insert(parent.id()));
        let restored = self.tasks.iter().filter(|task| {
            !parents.is_empty() && task.goal == Goal::Restore && task.wants_automatic()
        });
        let placed = |task: &Task| {
            let view = view_of(task)?;
            let place = view.place().filter(|place| parents.contains(&place.parent.id()))?.clone();
            Some(Placed { key: task.key, actor: view.nodes.actor.id(), place })
        };
        order::settle(&disturbed, &restored.filter_map(placed).collect::<Vec<_>>())
    }

    pub(super) fn restore_custom(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        if let Some(view) = self
            .view(at)
            .filter(|view| view.known.baseline.has_interface && self.tasks[at].wants_custom())
        {
            if departure::notice_doom(self.tasks[at].key) {
                self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            } else {
                view.with_delta(|target| view.known.baseline.restore_custom(target, notes));
            }
        }
        Ok(())
    }

    pub(super) fn finalize(&mut self, at: usize, notes: &mut Notes) -> Result<(), Busy> {
        let key = self.tasks[at].key;
        if self.tasks[at].goal == Goal::Restore && !self.tasks[at].is_concluded {
            if world::with(|world| departure::is_doomed(world, key)) {
                self.tasks[at].goal = Goal::Ended(Outcome::Skipped);
            } else if self.view(at).is_some() {
                state::mark_restored(key);
            }
        }
        let task = &mut self.tasks[at];
        if let Some(request) = task.request.clone().filter(|_| task.was_started) {
            tell(task, true, notes);
            events::emit_for(name!("actor_reset_completed"), task.id, &request);
        }
        Ok(())
    }
}

fn view_of(task: &Task) -> Option<View> {
    world::body(task.key, |body| body.view(task.resume))?
}

/// Where to respawn: where the target state has it, if that is there, else the baseline's place.
fn place_of(key: Key, resume: bool) -> Option<Place> {
    let (kept, home) = world::body(key, |body| {
        (body.target(resume).and_then(|state| state.place.clone()), body.home().cloned())
    })?;
    kept.filter(|kept| apply::parent_of(kept).is_ok()).or(home)
}

fn no_place() -> Obstacle {
    Obstacle::Failed(
        "it is the root of its container, which only loading that again brings back".into(),
    )
}

/// The state node's signal and the scripts' callbacks. Nodes hear of completion only if they heard of the start.
fn tell(task: &mut Task, completed: bool, notes: &mut Notes) {
    let Some(request) =
        task.request.as_ref().filter(|_| task.was_started && task.was_started_locally == completed)
    else {
        return;
    };
    let Some(view) = view_of(task) else {
        return;
    };
    task.was_started_locally = true;
    let signal = if completed { name!("reset_completed") } else { name!("reset_started") };
    let state = view.nodes.state;
    if let Some(mut state) = state.is_heard(signal).then(|| state.node()).flatten() {
        events::stir();
        state.emit_signal(signal, std::slice::from_ref(request));
    }
    if view.known.baseline.has_interface {
        events::stir();
        view.known.baseline.notify(completed, request, notes);
    }
}
