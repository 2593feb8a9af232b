//! Which records a snapshot holds, and what importing one does to the facts.

use super::{Key, RecordStore};
use crate::id::ContainerId;
use crate::snapshot::{Content, SavedRecord, Snapshot};
use crate::{Mode, Origin, Presence, Profile, Record};
use rustc_hash::FxHashSet;

/// One record that an import changed.
#[derive(Debug)]
pub struct Imported {
    pub key: Key,
    /// `None` for a placed actor that the snapshot does not mention: that is its first baseline.
    pub content: Option<Content>,
    /// The mode it was saved with, if the authored one differs and won.
    pub overruled: Option<Mode>,
}

#[derive(Debug)]
pub struct Import<N = ()> {
    pub changed: Vec<Imported>,
    /// Covered runtime actors that the snapshot does not mention.
    pub surplus: Vec<Key>,
    /// The records that belong to another level now, each with the nodes that could not follow.
    pub moved: Vec<(Key, Option<N>)>,
}

impl<D, N: Copy> Record<D, N> {
    /// The record as a snapshot holds it.
    pub fn to_saved(&self, content: Content) -> SavedRecord {
        SavedRecord {
            id: self.id,
            container: self.container,
            profile: self.profile.clone(),
            depth: self.depth,
            destroyed: self.destroyed,
            consumed: self.consumed,
            pending: self.pending.clone(),
            content,
        }
    }

    /// Drops the facts that its mode rules out.
    pub(super) fn apply_authored_mode(&mut self) {
        self.consumed &= self.policy().mode.can_be_consumed();
        if !self.is_resettable() {
            self.pending = None;
        }
    }
}

impl<D: Default, N: Copy> RecordStore<D, N> {
    /// The records that a snapshot holds, by id, so that the same world gives the same bytes.
    pub fn stored(&self, with_resettable: bool) -> Vec<Key> {
        self.stored_in(with_resettable, |_| true)
    }

    /// As [`Self::stored`], for the containers that `is_wanted` accepts.
    pub fn stored_in(
        &self,
        with_resettable: bool,
        is_wanted: impl Fn(ContainerId) -> bool,
    ) -> Vec<Key> {
        let told = |record: &Record<D, N>| !record.listed || record.pending.is_some();
        let stored = self.covered(with_resettable, is_wanted).filter(|(_, record)| told(record));
        let mut keys: Vec<_> = stored.map(|(key, record)| (record.id, key)).collect();
        keys.sort_unstable();
        keys.into_iter().map(|(_, key)| key).collect()
    }

    /// Replaces the facts of what the snapshot covers. `is_authored` tells the records whose
    /// profile came from a node, rather than from an earlier snapshot.
    pub fn import(&mut self, snapshot: Snapshot, is_authored: impl Fn(&D) -> bool) -> Import<N> {
        let mut import = Import { changed: Vec::new(), surplus: Vec::new(), moved: Vec::new() };
        let mut mentioned = FxHashSet::default();
        // An owner that only an earlier snapshot knew of gets a new record, and with that loses its ties.
        let with_resettable = snapshot.covers_resettable;
        let tied = self
            .covered(with_resettable, |_| !self.ties.is_empty())
            .filter(|(_, it)| it.owner.is_some());
        let tied: Vec<_> = tied.map(|(key, _)| key).collect();
        for saved in snapshot.records {
            let level = saved.container;
            let imported = self.import_record(saved, &is_authored);
            if self.records[imported.key].container != level {
                import.moved.push((imported.key, self.move_to(imported.key, level)));
            }
            mentioned.insert(imported.key);
            import.changed.push(imported);
        }
        let untied =
            tied.into_iter().filter(|&key| self.get(key).is_some_and(|it| it.owner.is_none()));
        let covered = self.covered(with_resettable, |_| true).map(|(key, _)| key).chain(untied);
        for key in self.in_order(covered.filter(|&key| mentioned.insert(key))) {
            if let Some(home) = self.records[key].home {
                import.moved.push((key, self.move_to(key, home)));
            }
            let record = &mut self.records[key];
            if !record.is_placed() {
                import.surplus.push(key);
            } else if record.expected || is_authored(&record.data) {
                record.listed = record.expected;
                (record.destroyed, record.consumed, record.pending) = (false, false, None);
                record.imported = !record.listed;
                import.changed.push(Imported { key, content: None, overruled: None });
            } else {
                // Only an earlier snapshot knew of it.
                self.forget(key);
            }
        }
        import
    }

    /// The record is to get what the last import brought once more.
    pub fn import_again(&mut self, key: Key) {
        if let Some(record) = self.records.get_mut(key) {
            record.imported = true;
        }
    }

    /// A node has shown the authored profile of a record that a snapshot or manifest described.
    /// Returns the saved mode, if it differs.
    pub fn author(&mut self, key: Key, profile: Profile) -> Option<Mode> {
        let record = self.get(key)?;
        let saved = record.policy().mode;
        let overruled = (record.imported && saved != profile.policy.mode).then_some(saved);
        self.set_profile(key, profile);
        overruled
    }

    /// Drops the facts that the authored mode rules out, once the node has had time to set that.
    pub fn apply_authored_mode(&mut self, key: Key) {
        self.records.get_mut(key).into_iter().for_each(Record::apply_authored_mode);
    }

    fn import_record(&mut self, saved: SavedRecord, is_authored: impl Fn(&D) -> bool) -> Imported {
        let origin = match &saved.content.spawn {
            Some(spawn) => Origin::Runtime { named: !spawn.wsrf_id.is_empty() },
            None => Origin::Placed,
        };
        let saved_mode = saved.profile.policy.mode;
        let known = self.find(saved.id).filter(|&key| {
            let record = &self.records[key];
            record.presence() != Presence::Removed
                && (record.is_placed() || record.origin == origin)
                && (record.expected || is_authored(&record.data))
        });
        let key = match known {
            Some(key) if self.records[key].is_placed() => key,
            Some(key) => {
                self.set_profile(key, saved.profile);
                key
            }
            None => {
                let key =
                    self.insert(saved.id, saved.container, origin, saved.profile, D::default());
                self.records[key].depth = saved.depth;
                key
            }
        };
        let record = &mut self.records[key];
        self.has_any_died |= saved.destroyed;
        record.destroyed = saved.destroyed;
        record.consumed = saved.consumed;
        record.pending = saved.pending;
        record.listed = false;
        record.imported = true;
        record.apply_authored_mode();
        let overruled = (record.policy().mode != saved_mode).then_some(saved_mode);
        Imported { key, content: Some(saved.content), overruled }
    }

    fn covered(
        &self,
        with_resettable: bool,
        is_wanted: impl Fn(ContainerId) -> bool,
    ) -> impl Iterator<Item = (Key, &Record<D, N>)> {
        let records = self
            .containers
            .iter()
            .filter(move |(id, _)| is_wanted(**id))
            .flat_map(|(_, it)| &it.members)
            .map(|&key| (key, &self.records[key]));
        let is_covered = move |record: &Record<D, N>| record.is_covered(with_resettable);
        let records = records
            .filter(|(_, it)| !it.is_implicit() || it.imported || self.is_loaded(it.container));
        records.filter(move |(_, record)| {
            let first = record.owner.filter(|_| record.presence() != Presence::Removed);
            // No chain of owners is longer than there are owners, unless it is a cycle.
            let mut owners = std::iter::successors(first, |&owner| self.records[owner].owner)
                .take(self.ties.len());
            is_covered(record) || owners.any(|owner| is_covered(&self.records[owner]))
        })
    }
}
