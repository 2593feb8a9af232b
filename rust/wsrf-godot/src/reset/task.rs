//! What an operation has to do for one actor, and how far it has got.

use super::precheck::PrecheckResult;
use crate::capture::RestoreWork;
use crate::world::ActorData;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::{Key, Outcome, Phase, Record, Recreate, StableId, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Restore,
    Respawn,
    /// It is inside an actor that is replaced, which may bring it a new node.
    Follow,
    /// A runtime actor goes, with its record.
    Remove,
    /// A dead actor's stand-in goes.
    TakeOut,
    /// It waits for its level.
    Defer,
    /// Nothing more is to be done.
    Ended(Outcome),
}

pub struct Task {
    pub key: Key,
    pub id: StableId,
    pub goal: Goal,
    /// To the kept state, rather than to the baseline.
    pub resume: bool,
    // An operation keeps the policy that it selected with.
    pub strategy: Strategy,
    pub recreate: Recreate,
    /// The report counts it. Actors that only come along with another are not.
    pub is_counted: bool,
    /// The request to tell the actor of, if a reset selected it.
    pub request: Option<Rc<Variant>>,
    /// Its depth and priority.
    pub rank: (u32, i64),
    /// Sorts it as its node was made, which is about how nodes lie in memory.
    pub age: i64,
    pub prechecked: Option<PrecheckResult>,
    /// At the last survey, nobody listened for its next signal.
    pub has_no_listeners: bool,
    /// Its record has been told that it is restored.
    pub is_concluded: bool,
    pub was_started: bool,
    /// Its present nodes have been told that it started.
    pub was_started_locally: bool,
    /// Its nodes are new, so the strategy does not limit what they get.
    pub is_fresh: bool,
    pub was_respawned: bool,
    pub is_displaced: bool,
    pub has_failed: bool,
}

impl Task {
    pub fn new(key: Key, record: &Record<ActorData>, goal: Goal) -> Self {
        let (policy, (depth, priority, id)) = (record.policy(), record.order());
        Self {
            key,
            id,
            rank: (depth, priority),
            age: record.data.nodes.map_or(0, |nodes| nodes.actor.id().to_i64()),
            prechecked: None,
            has_no_listeners: false,
            is_concluded: false,
            goal,
            resume: false,
            strategy: policy.strategy,
            recreate: policy.effective_recreate(),
            is_counted: true,
            request: None,
            was_started: false,
            was_started_locally: false,
            is_fresh: false,
            was_respawned: false,
            is_displaced: false,
            has_failed: false,
        }
    }

    pub fn wants_automatic(&self) -> bool {
        self.is_fresh || self.strategy != Strategy::InterfaceOnly
    }

    pub fn wants_custom(&self) -> bool {
        self.is_fresh || self.strategy != Strategy::Automatic
    }

    pub fn outcome(&self) -> Outcome {
        match self.goal {
            _ if self.has_failed => Outcome::Failed,
            Goal::Ended(outcome) => outcome,
            _ if self.was_respawned => Outcome::Respawned,
            _ => Outcome::Restored,
        }
    }

    /// Whether the actor is sure not to be replaced, alone or with one around it.
    pub fn stays(&self, prechecked: PrecheckResult, replaced: &FxHashSet<InstanceId>) -> bool {
        let is_unchanged = prechecked.restore_work.is_unchanged() && !prechecked.has_interface;
        (self.recreate != Recreate::IfChanged || is_unchanged)
            && (self.rank.0 == 0 || replaced.is_empty())
    }

    /// Does the step if that is only a note, because the last survey saw nothing to do. `is_fresh`
    /// says that no game code has run since.
    pub fn can_skip(
        &mut self,
        phase: Phase,
        is_fresh: bool,
        replaced: &FxHashSet<InstanceId>,
    ) -> bool {
        match (phase, self.prechecked) {
            (Phase::Preparing, Some(prechecked))
                if is_fresh && self.has_no_listeners && self.stays(prechecked, replaced) =>
            {
                (self.was_started, self.was_started_locally) = (true, true);
                true
            }
            (Phase::RestoringAutomaticState, Some(prechecked)) => {
                prechecked.restore_work == RestoreWork::Nothing
            }
            (Phase::RestoringCustomState, Some(prechecked)) => !prechecked.has_interface,
            (Phase::Finalizing, _) => is_fresh && self.has_no_listeners && self.is_concluded,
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
            Phase::Finalizing => self.was_started || self.goal == Goal::Restore,
            Phase::Idle | Phase::RestoringAttachments => false,
        }
    }
}
