//! Spawned actors that are *tied* to another actor, their owner. They are reset, remembered and
//! saved along with it.

use super::{Key, RecordStore};
use crate::ownership::{self, Evidence};
use crate::request::NotSelected;
use crate::{Presence, Record, Request, RuntimeBehavior};
use rustc_hash::FxHashSet;

impl<D, N: Copy> Record<D, N> {
    /// Whether it would be forgotten with its level, unless it is tied.
    pub fn can_be_tied(&self) -> bool {
        !self.is_placed()
            && self.is_resettable()
            && self.policy().runtime != RuntimeBehavior::Ignore
    }

    /// Why it is tied to its owner.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }
}

impl<D, N: Copy> RecordStore<D, N> {
    /// The one of these actors that would own the spawn. An owner is in the same container, and is
    /// remembered when that leaves. Implicit actors are tied only among themselves.
    pub fn choose_owner(
        &self,
        spawn: Key,
        evidence: impl IntoIterator<Item = (Key, Evidence)>,
    ) -> Option<(Key, Evidence)> {
        let spawn = self.get(spawn).filter(|record| record.can_be_tied())?;
        let can_own = |owner: &Record<D, N>| {
            (owner.is_placed() || !owner.is_resettable())
                && owner.container == spawn.container
                && owner.is_implicit() == spawn.is_implicit()
        };
        ownership::owner(
            evidence.into_iter().filter(|(key, _)| self.get(*key).is_some_and(can_own)),
        )
    }

    /// Ties the spawn by what has been seen. It keeps its owner unless another has more evidence,
    /// since a dead owner shows none.
    pub fn weigh(&mut self, spawn: Key, evidence: impl IntoIterator<Item = (Key, Evidence)>) {
        if let Some((owner, evidence)) = self.choose_owner(spawn, evidence) {
            let record = &self.records[spawn];
            if record.owner.is_none_or(|known| known == owner || evidence > record.evidence) {
                self.tie(spawn, owner, evidence);
            }
        }
    }

    /// As [`Self::weigh`], for all the evidence that there is. A tie ends with the evidence for it,
    /// if that could have been seen: the owner is here, or the spawn had only been inside it.
    pub fn weigh_all(&mut self, spawn: Key, evidence: Vec<(Key, Evidence)>) {
        let is_unproven = |record: &Record<D, N>| {
            let owner = record.owner.filter(|&owner| evidence.iter().all(|it| it.0 != owner));
            owner.and_then(|owner| self.get(owner)).is_some_and(|owner| {
                record.evidence == Evidence::CONTAINS
                    || (owner.presence() == Presence::Loaded && owner.is_readable())
            })
        };
        if self.get(spawn).is_some_and(|it| it.can_be_tied() && it.is_readable() && is_unproven(it))
        {
            self.untie(spawn);
        }
        self.weigh(spawn, evidence);
    }

    /// From now on the record is remembered and saved whenever `owner` is.
    pub fn tie(&mut self, key: Key, owner: Key, evidence: Evidence) {
        if owner != key && self.records.contains_key(key) && self.records.contains_key(owner) {
            self.untie(key);
            (self.records[key].owner, self.records[key].evidence) = (Some(owner), evidence);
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

    /// As [`Self::would_select`], but an actor also goes with the one that it is tied to.
    pub fn would_take_along(&self, key: Key, request: &Request) -> Result<(), NotSelected> {
        let is_taken = || self.has_selected_owner(key, request);
        self.would_select(key, request).or_else(|cause| is_taken().then_some(()).ok_or(cause))
    }

    /// The actors that a reset takes along with `selected`, although it does not select them itself.
    pub fn followers(&self, mut selected: Vec<Key>, request: &Request) -> Vec<Key> {
        let follows = |key: Key| {
            let record = &self.records[key];
            record.is_resettable()
                && record.presence() != Presence::Removed
                && self.would_select(key, request).is_err()
        };
        let mut found = FxHashSet::default();
        while let Some(owner) = selected.pop() {
            selected.extend(self.tied_to(owner).filter(|&key| follows(key) && found.insert(key)));
        }
        found.into_iter().collect()
    }

    /// Whether the reset would remove a spawn that its owner counts, and leave that owner as it is.
    pub(super) fn stays_with_owner(&self, key: Key, request: &Request) -> bool {
        let record = &self.records[key];
        let owner = record.owner.and_then(|owner| self.get(owner));
        owner.is_some_and(|owner| !owner.destroyed && !owner.consumed)
            && record.can_be_tied()
            && record.policy().runtime == RuntimeBehavior::Remove
            && record.evidence.would_miss_removal()
            && !self.has_selected_owner(key, request)
    }

    fn has_selected_owner(&self, key: Key, request: &Request) -> bool {
        let owner = |key: &Key| self.get(*key).filter(|record| record.is_resettable())?.owner;
        // No chain of owners is longer than there are owners, unless it is a cycle.
        let mut owners = std::iter::successors(owner(&key), owner).take(self.ties.len());
        owners.any(|owner| self.matches(owner, request).is_ok())
    }

    /// Ends the record's ties in both directions, as it is forgotten.
    pub(super) fn drop_ties(&mut self, key: Key) {
        self.untie(key);
        for tied in self.ties.remove(&key).into_iter().flatten() {
            self.records[tied].owner = None;
        }
    }

    /// From now on the record stands alone.
    pub fn untie(&mut self, key: Key) {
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
