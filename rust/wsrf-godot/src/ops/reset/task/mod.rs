//! What an operation has to do for one actor, and how far it has got.

use super::precheck::PrecheckResult;
use crate::actor::actions::Difference;
use crate::state::capture::RestoreWork;
use crate::world::{self, Record};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::decide::{Facts, Method, NotExamined, decide};
use wsrf_core::{Cause, Goal, Key, Outcome, Phase, Recreate, RuntimeBehavior, StableId, Target};

mod deciding;

bitflags::bitflags! {
    /// How far a task has got.
    #[derive(Clone, Copy)]
    pub struct Marks: u8 {
        /// The report counts it. It does not count an actor that only comes along with another.
        const COUNTED = 1;
        /// At the last precheck, nothing listened for its next signal.
        const UNHEARD = 1 << 1;
        /// Its record has been told that it is restored.
        const CONCLUDED = 1 << 2;
        /// `actor_reset_started` has been emitted for it, or had no listener.
        const STARTED = 1 << 3;
        /// Its present nodes have been told that it started.
        const STARTED_LOCALLY = 1 << 4;
        const RESPAWNED = 1 << 5;
        /// It may be out of order among its siblings, or have the wrong name.
        const DISPLACED = 1 << 6;
        const FAILED = 1 << 7;
    }
}

pub struct Task {
    pub key: Key,
    pub id: StableId,
    pub cause: Cause,
    /// Only the core decides it, through [`deciding`]. A step can only end it.
    goal: Goal,
    pub method: Method,
    /// From the policy that the actor was selected with, which the operation keeps to.
    pub runtime: RuntimeBehavior,
    /// The request to tell the actor of, if a reset selected it.
    pub request: Option<Rc<Variant>>,
    /// Its depth and priority.
    pub rank: (u32, i64),
    /// Sorts tasks as their nodes were made, which is about how the nodes lie in memory.
    pub age: i64,
    /// It had a baseline without a script when the task was made.
    pub is_plain: bool,
    pub prechecked: Option<PrecheckResult>,
    pub marks: Marks,
    /// What its actions mean for the choice between restoring and replacing it.
    pub difference: Option<Difference>,
}

impl Task {
    pub fn new(key: Key, record: &Record, facts: &Facts) -> Self {
        let (depth, priority, id) = record.order();
        Self {
            key,
            id,
            cause: facts.cause,
            goal: decide(facts, &mut NotExamined),
            method: Method::of(facts, record.policy()),
            runtime: facts.runtime,
            request: None,
            rank: (depth, priority),
            age: record.nodes().map_or(0, |nodes| nodes.actor.id().to_i64()),
            is_plain: record.data.first.is_some() && !record.data.is_scripted(),
            prechecked: None,
            marks: Marks::COUNTED,
            difference: None,
        }
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Nothing more is done for the actor.
    pub fn end(&mut self, outcome: Outcome) {
        self.goal = Goal::Ended(outcome);
    }

    /// Most actors of a large level have no script, and their records need no look for that.
    pub fn is_scripted(&self) -> bool {
        (!self.is_plain || self.method.has_new_nodes)
            && world::is(self.key, |it| it.data.is_scripted())
    }

    pub fn is(&self, marks: Marks) -> bool {
        self.marks.contains(marks)
    }

    /// Whether it gives the actor a load's state, in a level that was loaded when the save was made.
    pub fn restores_as_saved(&self) -> bool {
        self.goal == Goal::Restore
            && self.method.target == Target::Stored
            && world::with(|world| {
                world
                    .records
                    .get(self.key)
                    .is_some_and(|it| it.is_imported() && world.is_as_saved(it))
            })
    }

    pub fn outcome(&self) -> Outcome {
        match self.goal {
            _ if self.is(Marks::FAILED) => Outcome::Failed,
            Goal::Ended(outcome) => outcome,
            _ if self.is(Marks::RESPAWNED) => Outcome::Respawned,
            _ => Outcome::Restored,
        }
    }

    /// Whether the precheck shows that the actor is not replaced, alone or with one around it.
    /// `has_replacements` says that the operation replaces some living actor.
    pub fn is_sure_to_stay(&self, has_replacements: bool) -> bool {
        self.prechecked.filter(|_| self.difference.is_none()).is_some_and(|seen| {
            let is_unchanged = seen.restore_work.is_unchanged() && !seen.has_interface;
            (self.method.recreate != Recreate::IfChanged || is_unchanged)
                && (self.rank.0 == 0 || !has_replacements)
        })
    }

    /// Whether the last precheck saw nothing for this phase to do. If so, the task is marked as
    /// having had the phase. `is_fresh` says that no game code has run since that precheck.
    pub fn try_skip(&mut self, phase: Phase, is_fresh: bool, has_replacements: bool) -> bool {
        let is_silent = is_fresh && self.is(Marks::UNHEARD);
        match (phase, self.prechecked) {
            (Phase::Preparing, _) if is_silent && self.is_sure_to_stay(has_replacements) => {
                self.marks |= Marks::STARTED | Marks::STARTED_LOCALLY;
                true
            }
            (Phase::RestoringAutomaticState, Some(seen)) => {
                seen.restore_work == RestoreWork::Nothing
            }
            (Phase::RestoringCustomState, Some(seen)) => !seen.has_interface,
            (Phase::Finalizing, _) => is_silent && self.is(Marks::CONCLUDED),
            _ => false,
        }
    }

    pub fn takes_part_in(&self, phase: Phase) -> bool {
        match phase {
            Phase::Preparing => !matches!(self.goal, Goal::Ended(_)),
            Phase::RemovingRuntimeActors => {
                matches!(self.goal, Goal::Remove | Goal::TakeOut | Goal::Defer)
            }
            Phase::RespawningMissingActors => matches!(self.goal, Goal::Respawn | Goal::Follow),
            Phase::RestoringAutomaticState | Phase::RestoringCustomState => {
                self.goal == Goal::Restore
            }
            Phase::RestoringAttachments => {
                self.goal == Goal::Restore
                    && (self.is(Marks::DISPLACED) || self.is(Marks::RESPAWNED))
            }
            Phase::Finalizing => self.is(Marks::STARTED) || self.goal == Goal::Restore,
            Phase::Idle => false,
        }
    }
}
