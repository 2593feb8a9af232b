//! All records, with their indexes and every change of their facts.

mod belonging;
mod index;
mod life;
mod records;
mod saving;
mod selection;
mod ties;

pub use life::Return;
pub use saving::{Import, Imported};

use crate::life::Life;
use crate::{ContainerId, Origin, Presence, Profile, Record, StableId, Tag};
use foldhash::HashMap;
use index::RegionIndex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::HashSet;

slotmap::new_key_type! {
    /// Finds a record faster than its Stable ID, and never finds a later one.
    pub struct Key;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerKind {
    /// It is remembered while it is away.
    #[default]
    Level,
    /// Its records go when it leaves, and are never saved.
    Temporary,
}

#[derive(Debug, Default)]
struct Container {
    kind: ContainerKind,
    loaded: bool,
    members: FxHashSet<Key>,
}

#[derive(Debug)]
pub struct RecordStore<D, N = ()> {
    records: records::Records<D, N>,
    /// Maps by id are keyed at random: the ids may come from a save that was made to collide.
    by_id: HashMap<StableId, Key>,
    regions: RegionIndex,
    containers: HashMap<ContainerId, Container>,
    /// For each owner, the records that are tied to it.
    ties: FxHashMap<Key, FxHashSet<Key>>,
    /// The placed records that belong to another level than the one that placed them.
    abroad: FxHashSet<Key>,
    removed: Vec<Key>,
    /// Records whose presence may differ from the one last announced.
    touched: Vec<Key>,
    forgotten: Vec<StableId>,
    discarded: Vec<D>,
    has_any_died: bool,
}

impl<D, N> Default for RecordStore<D, N> {
    fn default() -> Self {
        Self {
            records: records::Records::default(),
            by_id: HashMap::default(),
            regions: RegionIndex::default(),
            containers: HashMap::default(),
            ties: FxHashMap::default(),
            abroad: FxHashSet::default(),
            removed: Vec::new(),
            touched: Vec::new(),
            forgotten: Vec::new(),
            discarded: Vec::new(),
            has_any_died: false,
        }
    }
}

impl<D, N: Copy> RecordStore<D, N> {
    /// Adds a record that has no node yet, in place of any that had its id.
    pub fn insert(
        &mut self,
        id: StableId,
        container: ContainerId,
        origin: Origin,
        profile: Profile,
        data: D,
    ) -> Key {
        if let Some(old) = self.find(id) {
            self.forget(old);
        }
        let key = self.records.insert(Record {
            id,
            container,
            home: None,
            owner: None,
            evidence: Default::default(),
            origin,
            profile,
            life: Life::Away,
            announced: Presence::Unknown,
            destroyed: false,
            consumed: false,
            pending: None,
            listed: false,
            expected: false,
            imported: false,
            depth: 0,
            data,
        });
        self.by_id.insert(id, key);
        self.regions.add(key, &self.records[key]);
        self.containers.entry(container).or_default().members.insert(key);
        key
    }

    /// Makes a manifest's entry known, unless its actor is already, or its level is here without it.
    pub fn list(&mut self, id: StableId, container: ContainerId, profile: Profile, data: D) {
        if self.find(id).is_none() && !self.is_loaded(container) {
            let key = self.insert(id, container, Origin::Placed, profile, data);
            let record = &mut self.records[key];
            (record.listed, record.expected) = (true, true);
        }
    }

    pub fn forget(&mut self, key: Key) -> bool {
        self.drop_ties(key);
        self.abroad.remove(&key);
        let Some(record) = self.records.remove(key) else {
            return false;
        };
        self.by_id.remove(&record.id);
        self.regions.remove(key, &record);
        self.leave_container(key, record.container);
        if record.announced != Presence::Unknown {
            self.forgotten.push(record.id);
        }
        self.discarded.push(record.data);
        true
    }

    /// The data of forgotten records. The caller drops it, since that may run game code.
    pub fn take_discarded(&mut self) -> Vec<D> {
        std::mem::take(&mut self.discarded)
    }

    /// The containers in which a record that is not in the tree may have changed since the last call.
    pub fn take_changed_containers(&mut self) -> HashSet<ContainerId> {
        self.records.take_changed()
    }

    pub fn find(&self, id: StableId) -> Option<Key> {
        self.by_id.get(&id).copied()
    }

    pub fn get(&self, key: Key) -> Option<&Record<D, N>> {
        self.records.get(key)
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut Record<D, N>> {
        self.records.get_mut(key)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Key, &Record<D, N>)> {
        self.records.iter()
    }

    pub fn set_profile(&mut self, key: Key, profile: Profile) {
        self.reindex(key, |record| record.profile = profile);
    }

    /// Makes a change to facts that the index of regions goes by.
    fn reindex(&mut self, key: Key, change: impl FnOnce(&mut Record<D, N>)) {
        if let Some(record) = self.records.get_mut(key) {
            self.regions.remove(key, record);
            change(record);
            if record.presence() != Presence::Removed {
                self.regions.add(key, record);
            }
        }
    }

    fn leave_container(&mut self, key: Key, id: ContainerId) {
        if let Some(container) = self.containers.get_mut(&id) {
            container.members.remove(&key);
            if !container.loaded && container.members.is_empty() {
                self.containers.remove(&id);
                self.records.forget_change(id);
            }
        }
    }

    /// The sorted ids of the records in a region, or in all.
    pub fn ids_in(&self, region: Option<&Tag>, include_children: bool) -> Vec<StableId> {
        let keys = self.regions.groups(region, include_children).flat_map(|(_, keys)| keys);
        let mut ids: Vec<_> = keys.map(|&key| self.records[key].id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// A container's records, in the order that operations handle them.
    pub fn members(&self, container: ContainerId) -> Vec<Key> {
        let members = self.containers.get(&container).map(|c| &c.members);
        self.in_order(members.into_iter().flatten().copied())
    }

    /// Sorts records for an operation, without repeats or stale keys.
    pub fn in_order(&self, keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
        self.map_in_order(keys, |key, _| key)
    }

    /// Reads the records in their order in memory, which is much faster than in sorted order.
    fn map_in_order<T>(
        &self,
        keys: impl IntoIterator<Item = Key>,
        mut map: impl FnMut(Key, &Record<D, N>) -> T,
    ) -> Vec<T> {
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.sort_unstable();
        keys.dedup();
        let (mut items, mut order) =
            (Vec::with_capacity(keys.len()), Vec::with_capacity(keys.len()));
        for (key, record) in keys.into_iter().filter_map(|key| Some((key, self.get(key)?))) {
            let (depth, priority, id) = record.order();
            // Read as one big-endian number, an id sorts as its bytes do, and faster.
            order.push(((depth, priority, u128::from_be_bytes(id.to_bytes())), items.len()));
            items.push(Some(map(key, record)));
        }
        order.sort_unstable_by_key(|(order, _)| *order);
        let mut sorted = Vec::with_capacity(items.len());
        sorted.extend(order.into_iter().filter_map(|(_, at)| items[at].take()));
        sorted
    }

    pub fn is_loaded(&self, container: ContainerId) -> bool {
        self.containers.get(&container).is_some_and(|c| c.loaded)
    }

    /// `None` for a container that is neither loaded nor remembered.
    pub fn kind_of(&self, container: ContainerId) -> Option<ContainerKind> {
        self.containers.get(&container).map(|c| c.kind)
    }

    /// Each presence that differs from the one last announced. A return to it is no change.
    pub fn take_presence_changes(&mut self) -> Vec<(StableId, Presence)> {
        let forgotten = self.forgotten.drain(..);
        let mut changes: Vec<_> = forgotten.map(|id| (id, Presence::Unknown)).collect();
        for key in std::mem::take(&mut self.touched) {
            if let Some(record) = self.records.get_mut(key)
                && record.announced != record.presence()
                && !record.is_implicit()
            {
                record.announced = record.presence();
                changes.push((record.id, record.presence()));
            }
        }
        changes
    }
}
