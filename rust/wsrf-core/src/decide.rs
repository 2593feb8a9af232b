//! What an operation does to one actor. Resets, imports, returns and `explain_reset` all ask here.

use crate::policy::OnReturn;
use crate::{Outcome, Policy, Presence, Recreate, Return, RuntimeBehavior, Strategy};

/// Why an operation handles an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A reset selected it.
    Reset,
    /// An import changed its record.
    Import,
    /// It is a runtime actor that an import does not mention, or whose owner starts over.
    Surplus,
    /// Its level, or a new node of its own, has entered the tree.
    Return,
    /// The actor around it has respawned.
    OuterRespawn,
}

/// What is to become of an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// It keeps its nodes, and they are given a state.
    Restore,
    /// It gets new nodes, and they are given a state.
    Respawn,
    /// It is inside an actor that is replaced, which may bring it new nodes.
    Follow,
    /// A runtime actor's nodes and record both go.
    Remove,
    /// It is dead, so a node that stands for it goes.
    TakeOut,
    /// It waits for its level. A node that was carried out of that level goes meanwhile.
    Defer,
    /// Nothing more is to be done.
    Ended(Outcome),
}

/// The state that an actor is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Baseline,
    /// The state that it left with, or that an import brought.
    Stored,
}

/// What a decision needs to know of a record.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub cause: Cause,
    pub presence: Presence,
    pub is_placed: bool,
    /// It answers resets, and has not been consumed.
    pub is_resettable: bool,
    pub is_consumed: bool,
    pub is_level_loaded: bool,
    /// Its nodes, or those of its level, have entered the tree and are not accepted yet.
    pub is_entering: bool,
    pub has_baseline: bool,
    /// It has scripts whose coroutines only new nodes can end.
    pub has_unseen_coroutines: bool,
    pub has_new_nodes: bool,
    pub is_imported: bool,
    /// Its level was loaded when the save was made, and has not left since the load.
    pub is_as_saved: bool,
    /// The same, but the level may not have had its state yet. The load is its return then.
    pub is_level_saved: bool,
    pub due: Return,
    pub runtime: RuntimeBehavior,
}

/// What only the engine can tell. Asking may run game code, so nothing is asked without need.
pub trait Surroundings {
    /// Whether the actor's place is inside a destroyed actor that the operation does not bring back.
    fn parent_stays_destroyed(&mut self) -> bool;
    /// Whether the operation replaces an actor around this one.
    fn outer_is_replaced(&mut self) -> bool;
    /// Whether the living actor has changed so that its policy replaces it.
    fn must_be_recreated(&mut self) -> bool;
}

/// The surroundings of an actor that nobody has looked at yet, for a first plan.
pub struct NotExamined;

impl Surroundings for NotExamined {
    fn parent_stays_destroyed(&mut self) -> bool {
        false
    }

    fn outer_is_replaced(&mut self) -> bool {
        false
    }

    fn must_be_recreated(&mut self) -> bool {
        false
    }
}

pub fn decide(facts: &Facts, surroundings: &mut impl Surroundings) -> Goal {
    let goal = match facts.cause {
        // The game has freed an UntilDestroyed actor since the reset selected it.
        Cause::Reset if facts.is_consumed => Goal::Ended(Outcome::Skipped),
        Cause::Reset => goal_of_reset(facts),
        Cause::Surplus => Goal::Remove,
        Cause::Import | Cause::Return | Cause::OuterRespawn => goal_of_return(facts),
    };
    match goal {
        Goal::Respawn if surroundings.parent_stays_destroyed() => Goal::Ended(Outcome::Skipped),
        Goal::Restore if facts.is_placed && surroundings.outer_is_replaced() => Goal::Follow,
        Goal::Restore if facts.can_be_replaced() && surroundings.must_be_recreated() => {
            Goal::Respawn
        }
        _ => goal,
    }
}

/// What has become of an actor that was to respawn, by the time that its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtRespawn {
    Forgotten,
    LevelIsAway,
    /// The actor around it has just brought it. It gets its state once it has a baseline.
    CameWithOuter,
    HasNodes,
    HasNoNodes,
}

/// Decides again for an actor whose goal is `Respawn` or `Follow`, since earlier respawns may have
/// changed what it needs.
pub fn decide_at_respawn(goal: Goal, now: AtRespawn, surroundings: &mut impl Surroundings) -> Goal {
    match now {
        AtRespawn::Forgotten => Goal::Ended(Outcome::Skipped),
        AtRespawn::LevelIsAway => Goal::Defer,
        AtRespawn::CameWithOuter => Goal::Ended(Outcome::Respawned),
        // The outer actor's respawn has not brought it, so it had been carried in.
        AtRespawn::HasNodes if goal == Goal::Follow && !surroundings.must_be_recreated() => {
            Goal::Restore
        }
        AtRespawn::HasNodes | AtRespawn::HasNoNodes => Goal::Respawn,
    }
}

/// Whether a goal is only for the peer whose `MultiplayerSpawner` makes the actor. A load or a
/// level's return may give it a state on any peer, since that frees nothing.
pub fn needs_authority(goal: Goal, cause: Cause, runtime: RuntimeBehavior) -> bool {
    match goal {
        Goal::Remove | Goal::TakeOut | Goal::Respawn => true,
        Goal::Restore => cause == Cause::Reset && runtime == RuntimeBehavior::Restore,
        _ => false,
    }
}

/// What an actor's actions mean for the choice between restoring and replacing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// Play had begun some.
    Changed,
    /// Only new nodes can start those of its set-up over.
    Incomplete,
}

impl Difference {
    /// Whether an actor with this choice in its policy is replaced because of the difference.
    pub fn replaces_under(self, recreate: Recreate) -> bool {
        match recreate {
            Recreate::IfChanged => true,
            Recreate::IfIncomplete => self == Self::Incomplete,
            Recreate::Never => false,
        }
    }
}

/// Whether an actor that loses an action as it leaves or is saved comes back at its baseline. A
/// player is never recreated, and must not lose progress by this.
pub fn starts_over_if_half_done(is_resettable: bool, policy: &Policy) -> bool {
    is_resettable && policy.effective_recreate() != Recreate::Never
}

/// Decides again for an actor that a respawn has given new nodes.
pub fn decide_with_new_nodes(goal: Goal) -> Goal {
    if matches!(goal, Goal::TakeOut | Goal::Remove) { goal } else { Goal::Restore }
}

fn goal_of_reset(facts: &Facts) -> Goal {
    if facts.is_placed {
        return match facts.presence {
            _ if !facts.is_level_loaded => Goal::Defer,
            Presence::Loaded | Presence::Detached => Goal::Restore,
            // Only a save knows one that has no baseline, so its spawner has to make it.
            Presence::Destroyed if facts.has_baseline => Goal::Respawn,
            _ => Goal::Defer,
        };
    }
    match (facts.presence, facts.runtime) {
        (Presence::Loaded, RuntimeBehavior::Remove) => Goal::Remove,
        (Presence::Loaded, RuntimeBehavior::Restore) => Goal::Restore,
        (Presence::StreamedOut, RuntimeBehavior::Remove | RuntimeBehavior::Restore) => Goal::Defer,
        _ => Goal::Ended(Outcome::Skipped),
    }
}

fn goal_of_return(facts: &Facts) -> Goal {
    match facts.due {
        _ if facts.presence == Presence::Removed => Goal::Ended(Outcome::Skipped),
        _ if facts.is_entering && facts.is_level_loaded => Goal::Ended(Outcome::PendingRestore),
        _ if !facts.is_level_loaded && (facts.cause == Cause::Import || !facts.has_node()) => {
            Goal::Defer
        }
        Return::Remove => Goal::Remove,
        Return::TakeOut => Goal::TakeOut,
        _ if facts.has_node() => Goal::Restore,
        // Only a save knows this actor. The game may still spawn it.
        _ if facts.is_placed && !facts.has_baseline => Goal::Ended(Outcome::PendingRestore),
        _ => Goal::Respawn,
    }
}

impl Facts {
    /// A load can make a runtime actor, as it does one that has died since the save.
    fn can_be_replaced(&self) -> bool {
        self.is_placed || self.cause == Cause::Import
    }

    fn has_node(&self) -> bool {
        matches!(self.presence, Presence::Loaded | Presence::Detached)
    }
}

/// Which state an actor is given, and how. An operation keeps this even if the policy changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub target: Target,
    pub strategy: Strategy,
    pub recreate: Recreate,
    /// The nodes have never had a state, so the strategy does not limit what they get.
    pub has_new_nodes: bool,
    /// It stays where its level's set-up has put it.
    pub stays_where_placed: bool,
}

impl Method {
    pub fn of(facts: &Facts, policy: &Policy) -> Self {
        let recreate = match policy.effective_recreate() {
            Recreate::IfIncomplete if facts.has_unseen_coroutines => Recreate::IfChanged,
            chosen => chosen,
        };
        if facts.cause == Cause::Reset {
            let strategy = policy.strategy;
            return Self {
                target: Target::Baseline,
                strategy,
                recreate,
                has_new_nodes: false,
                stays_where_placed: false,
            };
        }
        let is_return = facts.cause != Cause::OuterRespawn && !facts.is_as_saved;
        let comes_back = facts.is_resettable && is_return;
        let starts_over =
            facts.due == Return::Restart || (comes_back && policy.returns_at_baseline());
        let has_new_nodes = facts.cause != Cause::Import && facts.has_node() && facts.has_new_nodes;
        // Nodes that left with the stored state and have come back with it need no replacement.
        let has_target_already = !starts_over && !facts.is_imported;
        let is_kept = has_new_nodes || has_target_already || !facts.can_be_replaced();
        let recreate = match recreate {
            _ if is_kept => Recreate::Never,
            Recreate::IfChanged if !facts.is_placed => Recreate::IfIncomplete,
            chosen => chosen,
        };
        Self {
            target: if starts_over { Target::Baseline } else { Target::Stored },
            strategy: Strategy::AutomaticThenInterface,
            recreate,
            has_new_nodes,
            stays_where_placed: is_return
                && (has_new_nodes || facts.is_level_saved)
                && policy.on_return == OnReturn::WherePlaced,
        }
    }

    pub fn writes_automatic_state(&self) -> bool {
        self.has_new_nodes || self.strategy != Strategy::InterfaceOnly
    }

    pub fn writes_custom_state(&self) -> bool {
        self.has_new_nodes || self.strategy != Strategy::Automatic
    }
}
