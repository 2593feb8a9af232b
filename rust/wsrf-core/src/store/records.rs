//! The records by key. Whoever keeps something of a level that is away learns here that it is stale.

use super::Key;
use crate::id::ContainerId;
use crate::record::{Presence, Record};
use slotmap::SlotMap;
use std::collections::HashSet;
use std::ops::{Index, IndexMut};

#[derive(Debug)]
pub(super) struct Records<D, N> {
    all: SlotMap<Key, Record<D, N>>,
    /// The containers in which a record that is not in the tree may have changed. It is keyed at
    /// random, since the ids may come from a save that was made to collide.
    changed: HashSet<ContainerId>,
    /// The one that was added last. Most changes come level by level, and need no hashing then.
    last_changed: Option<ContainerId>,
}

impl<D, N> Default for Records<D, N> {
    fn default() -> Self {
        Self { all: SlotMap::default(), changed: HashSet::new(), last_changed: None }
    }
}

impl<D, N: Copy> Records<D, N> {
    pub fn get(&self, key: Key) -> Option<&Record<D, N>> {
        self.all.get(key)
    }

    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut Record<D, N>> {
        let record = self.all.get_mut(key)?;
        if record.presence() != Presence::Loaded
            && self.last_changed.replace(record.container) != Some(record.container)
        {
            self.changed.insert(record.container);
        }
        Some(record)
    }

    pub fn take_changed(&mut self) -> HashSet<ContainerId> {
        self.last_changed = None;
        std::mem::take(&mut self.changed)
    }

    /// For a container that has no records left.
    pub fn forget_change(&mut self, container: ContainerId) {
        self.last_changed = None;
        self.changed.remove(&container);
    }

    pub fn contains_key(&self, key: Key) -> bool {
        self.all.contains_key(key)
    }

    pub fn insert(&mut self, record: Record<D, N>) -> Key {
        self.changed.insert(record.container);
        self.all.insert(record)
    }

    pub fn remove(&mut self, key: Key) -> Option<Record<D, N>> {
        self.all.remove(key).inspect(|record| _ = self.changed.insert(record.container))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Key, &Record<D, N>)> {
        self.all.iter()
    }
}

impl<D, N> Index<Key> for Records<D, N> {
    type Output = Record<D, N>;

    fn index(&self, key: Key) -> &Self::Output {
        &self.all[key]
    }
}

impl<D, N: Copy> IndexMut<Key> for Records<D, N> {
    fn index_mut(&mut self, key: Key) -> &mut Self::Output {
        self.get_mut(key).expect("the key is of a record")
    }
}
