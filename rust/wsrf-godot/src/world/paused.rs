//! The actors that an operation with a budget keeps from running, and how to let them run again.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::Key;

/// One property that pausing changed.
pub struct Paused {
    pub node: InstanceId,
    pub property: &'static StringName,
    pub from: Variant,
    /// `None` if the engine changes it, as a result of another property.
    pub to: Option<Variant>,
}

#[derive(Default)]
pub struct PausedActors(FxHashMap<Key, Vec<Paused>>);

impl PausedActors {
    pub fn contains(&self, key: Key) -> bool {
        self.0.contains_key(&key)
    }

    pub fn insert(&mut self, key: Key, changes: Vec<Paused>) {
        self.0.insert(key, changes);
    }

    pub fn take(&mut self, key: Key) -> Vec<Paused> {
        self.0.remove(&key).unwrap_or_default()
    }

    pub fn keys(&self) -> Vec<Key> {
        self.0.keys().copied().collect()
    }
}
