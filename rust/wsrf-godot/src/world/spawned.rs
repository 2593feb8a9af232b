//! The runtime actors that may become tied to another actor, so that finding them costs nothing
//! in a world of placed ones.

use super::{ActorData, Nodes};
use wsrf_core::{Key, RecordStore};

#[derive(Default)]
pub struct SpawnedActors {
    keys: Vec<Key>,
}

impl SpawnedActors {
    pub fn add(&mut self, key: Key, records: &RecordStore<ActorData, Nodes>) {
        if self.keys.len() == self.keys.capacity() {
            self.drop_forgotten(records);
            self.keys.reserve(self.keys.len());
        }
        self.keys.push(key);
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Those that still have a record.
    pub fn living(&mut self, records: &RecordStore<ActorData, Nodes>) -> Vec<Key> {
        self.drop_forgotten(records);
        self.keys.clone()
    }

    fn drop_forgotten(&mut self, records: &RecordStore<ActorData, Nodes>) {
        self.keys.retain(|&key| records.get(key).is_some());
        self.keys.sort_unstable();
        self.keys.dedup();
    }
}
