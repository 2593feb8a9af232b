//! Which level a record belongs to, where that can change.

use super::{Key, RecordStore};
use crate::life::{Life, Location};
use crate::{ContainerId, Origin};

impl<D, N: Copy> RecordStore<D, N> {
    /// Makes the record a member of another level. A placed actor remembers the level that placed it.
    ///
    /// Nodes that left with the old level cannot follow, and are returned.
    pub fn move_to(&mut self, key: Key, level: ContainerId) -> Option<N> {
        let record = self.records.get(key).filter(|record| record.container != level)?;
        let old = record.container;
        let home = record.is_placed().then(|| record.home.unwrap_or(old));
        // One of a first wave is its spawner's wherever it goes, since each new copy spawns it again.
        if home.is_none() {
            self.untie(key);
        }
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

    /// A part that has come with an actor in another level was placed where that actor was.
    pub fn share_home(&mut self, part: Key, whole: Key) {
        let home = self.records.get(whole).and_then(|record| record.home);
        let is_abroad = |&home: &_| self.records.get(part).is_some_and(|it| it.container != home);
        if let Some(home) = home.filter(is_abroad) {
            self.set_home(part, home);
        }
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

    /// A placed actor is not dead any more, and gets new nodes when its level is next looked through.
    pub fn revive(&mut self, key: Key) {
        if let Some(record) = self.records.get_mut(key).filter(|record| !record.consumed) {
            record.destroyed = false;
        }
    }
}
