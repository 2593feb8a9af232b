//! The engine's side of a record.

use super::Place;
use crate::blueprint::Blueprint;
use crate::capture::{Baseline, Delta};
use crate::engine::Handle;
use crate::value::{NodeRef, connection::Connection};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::snapshot::{Content, Entry};
use wsrf_core::{Key, LocalId, StableId};

#[derive(Default)]
pub struct ActorData {
    pub nodes: Option<Nodes>,
    pub first: Option<Rc<FirstBaseline>>,
    /// The baseline, if it has been replaced.
    pub replaced_baseline: Option<Rc<State>>,
    /// The state that it left with, or that an import brought.
    pub stored_state: Option<Rc<State>>,
    pub blueprint: Blueprint,
    pub arrival: Option<Arrival>,
    pub left: Option<Left>,
    /// The root that its container had when its node entered. Set once a node has.
    pub root: Option<InstanceId>,
    /// Its index among its siblings when they were last in order.
    pub index: i32,
    /// Its node has yet to be given `kept`, which leaving must then not overwrite.
    pub is_awaiting: bool,
    /// Its nodes have had no state since they were made, and are due one.
    pub has_new_nodes: bool,
    rare: Option<Box<Rare>>,
}

#[derive(Clone, Copy)]
pub struct Nodes {
    pub actor: Handle,
    pub state: Handle,
}

/// The first baseline.
#[derive(Clone)]
pub struct FirstBaseline {
    pub baseline: Baseline,
    /// `None` for a container's root, whose place is not its own to keep.
    pub home: Option<Place>,
    pub state_owner: StateOwner,
}

/// Whose the state node is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateOwner {
    Nobody,
    /// The actor is the root of a scene.
    Actor,
    /// The scene around the actor.
    Outer,
}

/// An actor's state, as what differs from its first baseline.
#[derive(Clone, Default)]
pub struct State {
    pub delta: Delta,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// The record has no baseline yet, or one that was taken early because the actor left.
    First,
    /// New nodes for a baseline that was taken of others.
    Copy,
    /// The nodes that left with their level.
    Same,
}

/// How a living node left the tree, which tells whose death it is if it is freed there.
#[derive(Clone, Copy)]
pub enum Left {
    Alone,
    With { parent: InstanceId },
    AsRoot,
}

/// What few records need, kept apart so that the others do not pay for it.
#[derive(Default)]
pub struct Rare {
    /// What an import brought, until there is a baseline to read it against.
    pub saved: Option<Content>,
    /// The mode that it was saved in, if its node entered with another. `_ready` may yet set it.
    pub saved_mode: Option<wsrf_core::Mode>,
    /// Saved entries that this build cannot apply, for the next export.
    pub unapplied: Vec<Entry>,
    /// Connections that crossed its boundary when it died.
    pub connections: Vec<(Connection, Option<Key>)>,
    pub authorities: Vec<(NodeRef, i32)>,
    pub has_respawn_data: bool,
    /// The nodes that it had last. They may live until the frame ends, and hold its name.
    pub old_nodes: Option<Nodes>,
    /// The actors that its scene puts inside it, by their paths from it.
    pub inner: Vec<(NodePath, Key)>,
    /// The runtime actors that came inside it.
    pub parts: FxHashSet<Key>,
    /// Actors that were freed along with it.
    pub freed_with_it: Vec<Key>,
    /// A runtime actor that was part of the actor around it from the start.
    pub came_inside: bool,
    /// Set in play: it outranks what a new node says.
    pub policy: Option<Variant>,
    pub regions: Option<PackedStringArray>,
    pub priority: Option<i64>,
    /// The request of the reset that selected it while it was away.
    pub request: Option<Variant>,
    pub wsrf_id: String,
    pub listed_path: String,
    pub listed_policy: Option<wsrf_core::Policy>,
}

/// What an operation needs of a record while game code runs.
pub struct View {
    pub nodes: Nodes,
    pub first: Rc<FirstBaseline>,
    state: Option<Rc<State>>,
}

impl ActorData {
    pub fn rare(&self) -> Option<&Rare> {
        self.rare.as_deref()
    }

    pub fn rare_mut(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// Takes something out without making room for it first.
    pub fn take<T: Default>(&mut self, part: impl FnOnce(&mut Rare) -> &mut T) -> T {
        self.rare.as_deref_mut().map(|rare| std::mem::take(part(rare))).unwrap_or_default()
    }

    /// The next node takes a first baseline. The caller drops the old one, since that may run game code.
    pub fn drop_baseline(&mut self) -> Option<Rc<FirstBaseline>> {
        let known = self.first.take()?;
        self.take(|rare| &mut rare.inner);
        self.rare_mut().listed_path = known.home.as_ref().map(Place::label).unwrap_or_default();
        Some(known)
    }

    /// The actor that this one came as a part of, and whether it has no scene of its own.
    pub fn outer(&self) -> Option<(StableId, bool)> {
        LocalId::whole_of(&self.rare()?.wsrf_id)
    }

    pub fn saved(&self) -> Option<&Content> {
        self.rare()?.saved.as_ref()
    }

    /// The state to resume, or else the baseline. `None` is the first baseline.
    pub fn target(&self, resume: bool) -> Option<Rc<State>> {
        if resume { self.stored_state.clone() } else { self.replaced_baseline.clone() }
    }

    pub fn view(&self, resume: bool) -> Option<View> {
        Some(View { nodes: self.nodes?, first: self.first.clone()?, state: self.target(resume) })
    }

    pub fn can_respawn(&self) -> bool {
        !matches!(self.blueprint, Blueprint::None)
    }

    /// The baseline's place.
    pub fn home(&self) -> Option<&Place> {
        let replaced_baseline =
            self.replaced_baseline.as_ref().and_then(|state| state.place.as_ref());
        replaced_baseline.or(self.first.as_ref()?.home.as_ref())
    }
}

impl View {
    pub fn with_delta<T>(&self, work: impl FnOnce(&Delta) -> T) -> T {
        match &self.state {
            Some(state) => work(&state.delta),
            None => work(&Delta::default()),
        }
    }

    /// A node disowns its own, and is disowned, as the first step of being freed. That cannot be
    /// told of one that has neither.
    pub fn is_being_freed(&self) -> bool {
        let Nodes { actor, state } = self.nodes;
        match self.first.state_owner {
            StateOwner::Actor => state.owner().is_none(),
            StateOwner::Outer => state.owner().is_some() && actor.owner().is_none(),
            StateOwner::Nobody => false,
        }
    }

    /// Whether the state has a place of its own.
    pub fn is_elsewhere(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.place.is_some())
    }

    pub fn place(&self) -> Option<&Place> {
        self.state.as_ref().and_then(|state| state.place.as_ref()).or(self.first.home.as_ref())
    }
}
