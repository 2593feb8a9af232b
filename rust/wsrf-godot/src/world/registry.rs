//! Which record each state node stands for.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::{Key, StableId};

/// What a state node stands for. It keeps its id even after another node has taken its place.
#[derive(Clone, Copy)]
pub struct Registration {
    pub key: Key,
    pub id: StableId,
    /// The state node has left the tree since it registered.
    pub has_left: bool,
}

#[derive(Default)]
pub struct Registry {
    by_state_node: crate::engine::IdMap<Registration>,
    /// Actors that are about to enter for a respawn, with the records that they stand for.
    claims: FxHashMap<InstanceId, Key>,
    /// Actors whose record has another node already. They must go.
    duplicates: Vec<InstanceId>,
}

impl Registry {
    pub fn get(&self, state: InstanceId) -> Option<Registration> {
        self.by_state_node.get(&state).copied()
    }

    pub fn insert(&mut self, state: InstanceId, key: Key, id: StableId) {
        self.by_state_node.insert(state, Registration { key, id, has_left: false });
    }

    pub fn remove(&mut self, state: InstanceId) {
        self.by_state_node.remove(&state);
    }

    /// Notes that the state node has left the tree or entered it. Returns what was known before.
    pub fn set_has_left(&mut self, state: InstanceId, has_left: bool) -> Option<Registration> {
        let known = self.by_state_node.get_mut(&state)?;
        Some(std::mem::replace(known, Registration { has_left, ..*known }))
    }

    pub fn claim(&mut self, actor: InstanceId, key: Key) {
        self.claims.insert(actor, key);
    }

    pub fn take_claim(&mut self, actor: InstanceId) -> Option<Key> {
        self.claims.remove(&actor)
    }

    pub fn clear_claims(&mut self) {
        self.claims.clear();
    }

    pub fn add_duplicate(&mut self, actor: InstanceId) {
        self.duplicates.push(actor);
    }

    pub fn take_duplicate(&mut self) -> Option<InstanceId> {
        self.duplicates.pop()
    }

    pub fn duplicates(&self) -> &[InstanceId] {
        &self.duplicates
    }

    /// Spares the duplicates that `is_spared` accepts.
    pub fn spare_duplicates(&mut self, is_spared: impl Fn(InstanceId) -> bool) {
        self.duplicates.retain(|&actor| !is_spared(actor));
    }
}
