//! Actors and containers coming and going.

use super::{ContainerKind, Key, RecordStore};
use crate::{ContainerId, Mode, Origin, Presence, RuntimeBehavior};

/// How an actor's node left the tree, or ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// The game freed that very actor.
    Freed,
    /// It was freed along with an ancestor, which may be its level.
    FreedWithAncestor,
    /// It left with its level. Its node may live on, off the tree.
    StreamedOut,
    Detached,
}

/// What a record needs when its level, or a new node of its own, has entered the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Return {
    /// It is dead, so a node that stands for it must go.
    TakeOut,
    /// A runtime actor that a reset selected meanwhile.
    Remove,
    /// A reset selected it meanwhile.
    Restart,
    /// It gets back the state that it left with, or that an import brought.
    Resume,
}

impl<D> RecordStore<D> {
    pub fn open_container(&mut self, id: ContainerId, kind: ContainerKind) {
        let container = self.containers.entry(id).or_default();
        container.kind = kind;
        container.loaded = true;
    }

    /// Call after the departures of the actors that left with it.
    pub fn close_container(&mut self, id: ContainerId) {
        let members = self.members(id);
        match self.containers.get_mut(&id) {
            Some(_) if members.is_empty() => drop(self.containers.remove(&id)),
            Some(container) => container.loaded = false,
            None => {}
        }
        for key in members {
            if self.records[key].presence == Presence::Destroyed {
                self.set_presence(key, Presence::StreamedOut);
            }
        }
    }

    pub fn forget_container(&mut self, id: ContainerId) -> bool {
        let known = self.containers.contains_key(&id);
        for key in self.members(id) {
            self.forget(key);
        }
        known
    }

    /// A node that stands for the record is in the tree.
    pub fn enter(&mut self, key: Key) {
        self.set_presence(key, Presence::Loaded);
        if let Some(record) = self.records.get_mut(key) {
            (record.listed, record.expected) = (false, false);
        }
    }

    /// May forget the record: a runtime actor's rarely outlives its node.
    pub fn depart(&mut self, key: Key, how: Departure) {
        let Some(record) = self.records.get(key) else {
            return;
        };
        let here = self.is_loaded(record.container);
        let lasting = !record.is_resettable();
        let kept = match (how, record.origin) {
            (Departure::Detached, _) => return self.set_presence(key, Presence::Detached),
            (Departure::StreamedOut, _) => return self.set_presence(key, Presence::StreamedOut),
            (_, Origin::Placed) => true,
            (Departure::Freed, Origin::Runtime { named }) => lasting && named,
            (_, Origin::Runtime { named }) => {
                let with_level = record.presence == Presence::StreamedOut;
                record.imported || (lasting && (named || with_level))
            }
        };
        if !kept {
            self.forget(key);
            return;
        }
        let record = &mut self.records[key];
        if how == Departure::Freed {
            record.destroyed = true;
            record.consumed |= record.policy().mode == Mode::OneShot;
        }
        // One that is waiting for its level's return goes on waiting.
        let away = !here || record.presence == Presence::StreamedOut;
        self.set_presence(key, if away { Presence::StreamedOut } else { Presence::Destroyed });
    }

    /// The record's level is here and the record has no node: one was taken out, or none came.
    pub fn mark_absent(&mut self, key: Key) {
        match self.records.get_mut(key) {
            Some(record) if record.listed => drop(self.forget(key)),
            Some(record) => {
                record.imported &= !record.destroyed;
                record.expected = false;
                self.set_presence(key, Presence::Destroyed);
            }
            None => {}
        }
    }

    /// Returns the actor's mode if that is not OneShot.
    pub fn consume(&mut self, key: Key) -> Result<(), Mode> {
        match self.records.get_mut(key) {
            Some(record) if record.policy().mode == Mode::OneShot => record.consumed = true,
            Some(record) => return Err(record.policy().mode),
            None => {}
        }
        Ok(())
    }

    pub fn on_return(&self, key: Key) -> Option<Return> {
        let record = self.records.get(key).filter(|record| record.presence != Presence::Removed)?;
        let removed = !record.is_placed() && record.policy().runtime == RuntimeBehavior::Remove;
        Some(match record.pending {
            Some(_) if removed => Return::Remove,
            Some(_) => Return::Restart,
            None if record.destroyed => Return::TakeOut,
            None => Return::Resume,
        })
    }

    /// The actor's node has been given the state it was due.
    pub fn mark_restored(&mut self, key: Key) {
        if let Some(record) = self.records.get_mut(key) {
            record.destroyed = false;
            record.pending = None;
            record.imported = false;
        }
    }

    /// The current scene was replaced by a copy of itself, so the Resettable records of a level
    /// that left with it start afresh. Returns the placed ones, whose bodies must do the same.
    /// `has_old_node` tells the actors that were carried out and still live.
    pub fn restart(&mut self, level: ContainerId, has_old_node: impl Fn(&D) -> bool) -> Vec<Key> {
        let mut restarted = Vec::new();
        for key in self.members(level) {
            let record = &self.records[key];
            let lives_on = record.presence != Presence::StreamedOut && has_old_node(&record.data);
            if !record.is_resettable() || lives_on {
                continue;
            }
            if record.is_placed() || record.presence == Presence::Loaded {
                self.mark_restored(key);
                restarted.push(key);
            } else {
                self.forget(key);
            }
        }
        restarted
    }
}
