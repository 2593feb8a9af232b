//! The records, and what WSRF knows of their nodes. They belong to the main thread.
//!
//! Each part of the [`World`] that is declared here keeps its fields to itself, so its methods are
//! all that can happen to it.

mod actor_data;
mod arrivals;
mod by_age;
mod containers;
mod departures;
mod held;
mod paused;
mod place;
mod registry;
mod sibling_order;
mod spawned;
mod view;

pub use actor_data::{ActorData, FirstBaseline, Nodes, Overrides, State, StateOwner};
pub use arrivals::Frames;
pub use by_age::{by_age, fetch_ahead, fetching};
pub use containers::{LoadedContainer, SavedLevel};
pub use held::{DropQueue, Held};
pub use paused::Paused;
pub use place::{Anchor, Place};
pub use registry::Registration;
pub use view::View;

use crate::engine::{self, marker_index};
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::rc::Weak;
use wsrf_core::{ContainerId, Key, RecordStore, Target};

crate::runtime::part! {
    /// The records, and what is derived from them.
    pub struct Memory {
        world: World,
        anchors: FxHashMap<InstanceId, Weak<Anchor>>,
    }
}

pub type Record = wsrf_core::Record<ActorData, Nodes>;

#[derive(Default)]
pub struct World {
    pub records: RecordStore<ActorData, Nodes>,
    pub registry: registry::Registry,
    pub containers: containers::Containers,
    pub arrivals: arrivals::Arrivals,
    pub departures: departures::Departures,
    pub spawned: spawned::SpawnedActors,
    pub paused: paused::PausedActors,
    pub added: crate::actor::added::Tracking,
    /// The actors that were out of the tree as their level left, each with that level's root and the
    /// state that it had then. One that is freed along with the level has not died.
    pub put_away: FxHashMap<Key, (InstanceId, HeldState)>,
    /// The placed actors that have lost their carrier while their own parent was dead.
    pub homeless: Vec<Key>,
    /// The actors that have been given a stored state since the last physics step.
    pub resumed: Vec<Key>,
    has_started: bool,
}

/// Borrows the world. `work` must not run game code, which may call back in. It may drop a [`Held`]
/// value, whose destructors then run once the borrow has ended.
pub fn with<T>(work: impl FnOnce(&mut World) -> T) -> T {
    held::dropping_afterwards(|| runtime().world.world.with(work))
}

pub fn record<T>(key: Key, work: impl FnOnce(&mut Record) -> T) -> Option<T> {
    with(|world| world.records.get_mut(key).map(work))
}

/// Whether the record passes `test`. It is false if the record is gone.
pub fn is(key: Key, test: impl FnOnce(&Record) -> bool) -> bool {
    with(|world| world.records.get(key).is_some_and(test))
}

pub fn data<T>(key: Key, work: impl FnOnce(&mut ActorData) -> T) -> Option<T> {
    record(key, |record| work(&mut record.data))
}

pub fn nodes(key: Key) -> Option<Nodes> {
    record(key, |record| record.nodes())?
}

/// The actor's own node, in the tree or not.
pub fn actor(key: Key) -> Option<Gd<Node>> {
    nodes(key)?.actor.node()
}

/// The nearest actor that is this node or lies above it.
pub fn actor_around(node: InstanceId) -> Option<Key> {
    let way_up = engine::Handle::of(&engine::node(node)?).ancestry(None);
    with(|world| way_up.iter().find_map(|(node, _)| world.key_of(*node)))
}

/// `None` if the record has no nodes or no baseline.
pub fn view(key: Key, target: Target) -> Option<View> {
    record(key, |record| View::of(record, target))?
}

/// The actor's path within its container, for messages.
pub fn label(key: Key) -> String {
    with(|world| world.label(key))
}

impl World {
    /// Call when the record's nodes have entered the tree.
    pub fn note_arrival(&mut self, key: Key) {
        self.arrivals.add(key);
        if self.records.get(key).is_some_and(|it| !it.is_placed()) {
            self.spawned.add(key, &self.records);
        }
    }

    /// Returns whether this call started it.
    pub fn start(&mut self) -> bool {
        !std::mem::replace(&mut self.has_started, true)
    }

    /// What the actor stands for, or stood for before another node took its place.
    pub fn registration(&self, actor: InstanceId) -> Option<Registration> {
        self.registry.get(marker_index::ACTORS.of(actor)?.node)
    }

    /// The record whose node `actor` is now.
    pub fn key_of(&self, actor: InstanceId) -> Option<Key> {
        self.key_of_state(marker_index::ACTORS.of(actor)?.node)
    }

    /// The record whose state node `state` is now.
    pub fn key_of_state(&self, state: InstanceId) -> Option<Key> {
        let key = self.registry.get(state)?.key;
        (self.records.get(key)?.nodes()?.state.id() == state).then_some(key)
    }

    /// The root that the record's container has, or had when it was last in the tree.
    pub fn root_of(&self, key: Key) -> Option<InstanceId> {
        self.containers.root(self.records.get(key)?.container())
    }

    /// The container, if it is in the tree.
    pub fn loaded(&mut self, id: ContainerId) -> Option<&mut LoadedContainer> {
        self.containers.get_mut(id).filter(|_| self.records.is_loaded(id))
    }

    /// Whether the last load's save holds the record as it was in play, or would if it had existed.
    pub fn is_as_saved(&self, record: &Record) -> bool {
        self.containers
            .saved(record.container())
            .is_some_and(|it| it.has_resettable || !record.is_resettable())
    }

    /// The actor that `place` is in, if it is in one that has a record.
    pub fn outer_of(&self, place: &Place) -> Option<Key> {
        self.records.find(place.parent.address.as_ref()?.base.actor()?)
    }

    pub fn label(&self, key: Key) -> String {
        let Some(record) = self.records.get(key) else {
            return String::new();
        };
        if let Some(home) = record.data.first.as_ref().and_then(|first| first.home.as_ref()) {
            return home.label();
        }
        let actor = record.nodes().and_then(|nodes| nodes.actor.node());
        match (actor, self.root_of(key).and_then(engine::node)) {
            (Some(actor), Some(root)) if root.is_ancestor_of(&actor) => {
                root.get_path_to(&actor).to_string()
            }
            (Some(actor), _) => actor.get_name().to_string(),
            (None, _) => {
                record.data.extra().map(|extra| extra.listing.path.clone()).unwrap_or_default()
            }
        }
    }
}

/// Whether a return gives the actor the state that it has now.
pub fn returns_as_left(key: Key) -> bool {
    is(key, |it| !it.policy().returns_at_baseline())
}

/// The components of all actors that have a baseline and a script.
pub fn scripted_components() -> Vec<Gd<Node>> {
    with(|world| {
        let baselines = world.records.iter().filter_map(|(_, record)| record.data.first.as_ref());
        let scripted = baselines.filter(|first| first.baseline.is_scripted());
        scripted.flat_map(|first| &first.baseline.components).filter_map(|it| it.node()).collect()
    })
}

type HeldState = Held<Option<Rc<State>>>;
