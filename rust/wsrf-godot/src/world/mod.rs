//! Everything that WSRF remembers. It belongs to the main thread.

mod actor_data;
mod place;

pub use actor_data::{
    ActorData, Arrival, FirstBaseline, Left, Nodes, Rare, State, StateOwner, View,
};
pub use place::{Anchor, Base, Place};

use crate::engine::{self, marker_index};
use crate::value::NodeRef;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use wsrf_core::{ContainerId, ContainerKind, Key, Record, RecordStore, StableId};

#[derive(Default)]
pub struct World {
    pub records: RecordStore<ActorData>,
    /// By state node.
    pub registrations: FxHashMap<InstanceId, Registration>,
    pub containers: FxHashMap<ContainerId, LoadedContainer>,
    /// The root of each container that is here.
    pub roots: FxHashMap<InstanceId, ContainerId>,
    pub scene: CurrentScene,
    /// Actors that are about to enter for a respawn, with the records they stand for.
    pub claims: FxHashMap<InstanceId, Key>,
    /// Records whose nodes have entered, and wait for a baseline or for their state.
    pub arrivals: Vec<Key>,
    /// Containers that have entered or left since the last flush.
    pub changed_containers: Vec<ContainerId>,
    /// Containers whose [`Watched`] is yet to be found.
    pub unwatched: FxHashSet<ContainerId>,
    /// Records that should have a node again.
    pub recalled: Vec<Key>,
    /// Nodes that stand for no record, and must go.
    pub duplicate_nodes: Vec<InstanceId>,
    /// Actors that the engine is in the middle of taking out of the tree.
    pub leaving: Vec<engine::Handle>,
    /// Their states, taken while they were still in the tree.
    pub exit_state: FxHashMap<Key, (State, engine::Diagnostics)>,
    /// The node whose removal that is.
    pub removal: Option<InstanceId>,
    /// Baselines to complete in a later frame, each with that frame.
    pub late_reads: Vec<(Key, u64)>,
    /// Counts the batches of baselines.
    pub batch: u64,
    /// No node can be busy with its children, as in a deferred call.
    pub is_safe_moment: bool,
    pub audit: bool,
    pub is_started: bool,
    pub is_closed: bool,
}

/// What a state node stands for. It keeps its id even once it no longer is the record's node.
#[derive(Clone, Copy)]
pub struct Registration {
    pub key: Key,
    pub id: StableId,
    pub has_left: bool,
}

/// A container's node in the tree.
pub struct LoadedContainer {
    pub root: InstanceId,
    pub kind: ContainerKind,
    /// It may yet be made the current scene in this frame, and has that level's id meanwhile.
    pub is_tentative: bool,
    /// Its level had records before it entered.
    pub is_remembered: bool,
    /// It is the very node that left.
    pub is_same_root: bool,
    pub has_warned: bool,
    pub watched: Watched,
}

/// What points at nodes in a container, found at the first respawn after it has loaded.
#[derive(Default)]
pub struct Watched {
    /// The targets of exported properties.
    pub targets: Vec<NodeRef>,
    /// Nodes with the properties that hold their paths.
    pub path_holders: Vec<(NodeRef, &'static [&'static str])>,
}

/// What tells a reload of the current scene from a change of scene.
#[derive(Default)]
pub struct CurrentScene {
    pub last: Option<(ContainerId, InstanceId)>,
    pub left_with_it: Vec<ContainerId>,
    pub left_in_frame: Option<u64>,
    /// When a snapshot that covers Resettable records was last imported.
    pub imported_in_frame: Option<u64>,
}

thread_local!(static WORLD: RefCell<World> = RefCell::default());

/// `work` must not run game code, which may call back in.
pub fn with<T>(work: impl FnOnce(&mut World) -> T) -> T {
    WORLD.with_borrow_mut(work)
}

pub fn record<T>(key: Key, work: impl FnOnce(&mut Record<ActorData>) -> T) -> Option<T> {
    with(|world| world.records.get_mut(key).map(work))
}

pub fn data<T>(key: Key, work: impl FnOnce(&mut ActorData) -> T) -> Option<T> {
    record(key, |record| work(&mut record.data))
}

pub fn close() {
    drop(WORLD.replace(World { is_closed: true, ..World::default() }));
    place::clear();
}

/// The actor's path within its container, for messages.
pub fn label(key: Key) -> String {
    with(|world| world.label(key))
}

impl World {
    pub fn registration(&self, actor: InstanceId) -> Option<Registration> {
        self.registrations.get(&marker_index::ACTORS.of(actor)?.node).copied()
    }

    /// The record whose node `actor` is now.
    pub fn key_of(&self, actor: InstanceId) -> Option<Key> {
        self.key_of_state(marker_index::ACTORS.of(actor)?.node)
    }

    pub fn key_of_state(&self, state: InstanceId) -> Option<Key> {
        let key = self.registrations.get(&state)?.key;
        (self.records.get(key)?.data.nodes?.state.id() == state).then_some(key)
    }

    pub fn root_of(&self, key: Key) -> Option<InstanceId> {
        Some(self.containers.get(&self.records.get(key)?.container())?.root)
    }

    pub fn label(&self, key: Key) -> String {
        let Some(data) = self.records.get(key).map(|record| &record.data) else {
            return String::new();
        };
        if let Some(home) = data.first.as_ref().and_then(|known| known.home.as_ref()) {
            return home.label();
        }
        match (
            data.nodes.and_then(|nodes| nodes.actor.node()),
            self.root_of(key).and_then(engine::node),
        ) {
            (Some(actor), Some(root)) if root.is_ancestor_of(&actor) => {
                root.get_path_to(&actor).to_string()
            }
            (Some(actor), _) => actor.get_name().to_string(),
            (None, _) => data.rare().map(|rare| rare.listed_path.clone()).unwrap_or_default(),
        }
    }
}
