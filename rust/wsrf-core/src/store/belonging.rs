//! What a record belongs to, where that can change: its level, and the actor that it is tied to.

use super::{Key, RecordStore};
use crate::life::{Life, Location};
use crate::request::NotSelected;
use crate::{ContainerId, Origin, Request};

impl<D, N: Copy> RecordStore<D, N> {
    /// Makes the record a member of another level. A placed actor remembers the level that placed it.
    ///
    /// Nodes that left with the old level cannot follow, and are returned.
    pub fn move_to(&mut self, key: Key, level: ContainerId) -> Option<N> {
        let record = self.records.get(key).filter(|record| record.container != level)?;
        let old = record.container;
        let home = record.is_placed().then(|| record.home.unwrap_or(old));
        self.untie(key);
        self.reindex(key, |record| {
            (record.container, record.home) = (level, home.filter(|&home| home != level));
        });
        self.note_home(key);
        self.leave_container(key, old);
        self.containers.entry(level).or_default().members.insert(key);
        let absent = if self.is_loaded(level) { Life::Destroyed } else { Life::Away };
        let life = self.records[key].life;
        match life {
            Life::Alive { location: Location::InTree | Location::Detached(_), .. }
            | Life::Removed => None,
            _ => {
                self.change_life(key, |_| absent);
                life.nodes()
            }
        }
    }

    /// A level has placed a node for a record that a save has in another level.
    pub fn set_home(&mut self, key: Key, home: ContainerId) {
        self.reindex(key, |record| (record.origin, record.home) = (Origin::Placed, Some(home)));
        self.note_home(key);
    }

    fn note_home(&mut self, key: Key) {
        match self.records.get(key).and_then(|record| record.home) {
            Some(_) => self.abroad.insert(key),
            None => self.abroad.remove(&key),
        };
    }

    /// The placed actors that belong to another level than the one that placed them.
    pub fn abroad(&self) -> impl Iterator<Item = Key> {
        self.abroad.iter().copied()
    }

    /// As [`Self::would_select`], but an actor also goes with the one that it is tied to.
    pub fn would_take_along(&self, key: Key, request: &Request) -> Result<(), NotSelected> {
        let owner = |key: &Key| self.get(*key).filter(|record| record.is_resettable())?.owner;
        // No chain of owners is longer than there are owners, unless it is a cycle.
        let mut owners = std::iter::successors(owner(&key), owner).take(self.ties.len());
        let is_taken = owners.any(|owner| self.would_select(owner, request).is_ok());
        self.would_select(key, request).or_else(|cause| is_taken.then_some(()).ok_or(cause))
    }

    /// From now on the record is remembered and saved whenever `owner` is.
    pub fn tie(&mut self, key: Key, owner: Key) {
        let is_new = self.records.get(key).is_some_and(|record| record.owner != Some(owner));
        if is_new && owner != key && self.records.contains_key(owner) {
            self.untie(key);
            self.records[key].owner = Some(owner);
            self.ties.entry(owner).or_default().insert(key);
        }
    }

    pub fn has_ties(&self) -> bool {
        !self.ties.is_empty()
    }

    /// The records that are tied to `owner`, in no order.
    pub fn tied_to(&self, owner: Key) -> impl Iterator<Item = Key> {
        self.ties.get(&owner).into_iter().flatten().copied()
    }

    /// A placed actor is not dead any more, and gets new nodes when its level is next looked through.
    pub fn revive(&mut self, key: Key) {
        if let Some(record) = self.records.get_mut(key).filter(|record| !record.consumed) {
            record.destroyed = false;
        }
    }

    /// Ends the record's ties in both directions, as it is forgotten.
    pub(super) fn drop_ties(&mut self, key: Key) {
        self.abroad.remove(&key);
        self.untie(key);
        for tied in self.ties.remove(&key).into_iter().flatten() {
            self.records[tied].owner = None;
        }
    }

    fn untie(&mut self, key: Key) {
        let owner = self.records.get_mut(key).and_then(|record| record.owner.take());
        if let Some(owner) = owner
            && let Some(tied) = self.ties.get_mut(&owner)
            && tied.remove(&key)
            && tied.is_empty()
        {
            self.ties.remove(&owner);
        }
    }
}
