//! What is known of one actor.

use crate::life::{Life, Stage};
use crate::{ContainerId, Key, Policy, Return, RuntimeBehavior, StableId, Tag, Tags, numbered};

numbered!(Presence {
    #[default]
    Unknown = "PRESENCE_UNKNOWN",
    Loaded = "PRESENCE_LOADED",
    Destroyed = "PRESENCE_DESTROYED",
    StreamedOut = "PRESENCE_STREAMED_OUT",
    Removed = "PRESENCE_REMOVED",
    Detached = "PRESENCE_DETACHED",
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Placed,
    /// `named` actors have a `wsrf_id`, so a later node can claim their record.
    Runtime {
        named: bool,
    },
}

/// The settings of a record that selection depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub policy: Policy,
    pub regions: Tags,
    pub priority: i64,
}

/// The facts about an actor. `D` is the data that the engine's side keeps beside them, and `N` is
/// what it uses to find the actor's nodes.
#[derive(Debug)]
pub struct Record<D, N = ()> {
    pub(crate) id: StableId,
    pub(crate) container: ContainerId,
    /// The level that placed it, while it belongs to another.
    pub(crate) home: Option<ContainerId>,
    /// The actor that it is tied to.
    pub(crate) owner: Option<Key>,
    pub(crate) evidence: crate::ownership::Evidence,
    pub(crate) origin: Origin,
    pub(crate) profile: Profile,
    pub(crate) life: Life<N>,
    /// The presence that the game was last told of.
    pub(crate) announced: Presence,
    /// It is dead in its own right, and was not merely freed along with an ancestor.
    pub(crate) destroyed: bool,
    pub(crate) consumed: bool,
    /// The reason of the reset that selected it while it was away.
    pub(crate) pending: Option<Tag>,
    /// Only the manifest knows it so far.
    pub(crate) listed: bool,
    /// The manifest has it, and its level has not yet shown that it has. An import leaves this as it is.
    pub(crate) expected: bool,
    /// An import brought or changed it, and its level has not yet carried that out.
    pub(crate) imported: bool,
    /// How many actors enclosed it in the baseline.
    pub depth: u32,
    pub data: D,
}

impl<D, N: Copy> Record<D, N> {
    pub fn id(&self) -> StableId {
        self.id
    }

    pub fn container(&self) -> ContainerId {
        self.container
    }

    /// The level that placed it, if it has changed level.
    pub fn home_container(&self) -> Option<ContainerId> {
        self.home
    }

    /// The actor that it is tied to.
    pub fn owner(&self) -> Option<Key> {
        self.owner
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    pub fn is_placed(&self) -> bool {
        self.origin == Origin::Placed
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn policy(&self) -> &Policy {
        &self.profile.policy
    }

    pub fn life(&self) -> &Life<N> {
        &self.life
    }

    pub fn presence(&self) -> Presence {
        self.life.presence()
    }

    /// Its nodes, in the tree or not.
    pub fn nodes(&self) -> Option<N> {
        self.life.nodes()
    }

    /// Whether it has nodes that did not leave with their level.
    pub fn has_node(&self) -> bool {
        matches!(self.presence(), Presence::Loaded | Presence::Detached)
    }

    /// See [`Stage::is_entering`].
    pub fn is_entering(&self) -> bool {
        self.life.stage().is_some_and(Stage::is_entering)
    }

    /// See [`Stage::needs_state`].
    pub fn needs_state(&self) -> bool {
        self.life.stage().is_some_and(Stage::needs_state)
    }

    /// Whether its nodes hold its state, so that reading them loses nothing.
    pub fn is_readable(&self) -> bool {
        self.nodes().is_some() && !self.needs_state() && !self.imported
    }

    /// What it is due when its level, or a new node of its own, enters the tree.
    pub fn due(&self) -> Return {
        let is_removed = !self.is_placed() && self.policy().runtime == RuntimeBehavior::Remove;
        match self.pending {
            Some(_) if is_removed => Return::Remove,
            Some(_) => Return::Restart,
            None if self.destroyed => Return::TakeOut,
            None => Return::Resume,
        }
    }

    /// Whether it has no state node, and is tracked only for saves.
    pub fn is_implicit(&self) -> bool {
        self.policy().is_implicit()
    }

    pub fn is_destroyed(&self) -> bool {
        self.destroyed
    }

    pub fn is_consumed(&self) -> bool {
        self.consumed
    }

    pub fn pending_reason(&self) -> Option<&Tag> {
        self.pending.as_ref()
    }

    pub fn is_listed_only(&self) -> bool {
        self.listed
    }

    pub fn is_imported(&self) -> bool {
        self.imported
    }

    /// Whether resets select it now, and only a checkpoint holds it.
    pub fn is_resettable(&self) -> bool {
        self.policy().mode.answers_resets() && !self.consumed
    }

    /// Whether it is kept when its node leaves with its level.
    pub fn outlives_its_node(&self) -> bool {
        self.is_placed() || !self.is_resettable() || self.owner.is_some()
    }

    /// Whether a snapshot holds it, and so whether importing one replaces it.
    pub(crate) fn is_covered(&self, with_resettable: bool) -> bool {
        let ignored = !self.is_placed() && self.policy().runtime == RuntimeBehavior::Ignore;
        self.presence() != Presence::Removed
            && (!self.is_resettable() || (with_resettable && !ignored))
    }

    /// Actors are handled outermost first, then by priority, then by id.
    pub fn order(&self) -> (u32, i64, StableId) {
        (self.depth, self.profile.priority, self.id)
    }
}
