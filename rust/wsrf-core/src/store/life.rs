//! Every change of a record's [`Life`], as actors and containers come and go.

use super::{ContainerKind, Key, RecordStore};
use crate::life::{Binding, Life, Location, Stage};
use crate::{ContainerId, Departure, Mode, Origin, Presence, Tag};

impl<D, N: Copy> RecordStore<D, N> {
    pub fn open_container(&mut self, id: ContainerId, kind: ContainerKind) {
        let container = self.containers.entry(id).or_default();
        container.kind = kind;
        container.loaded = true;
    }

    /// False spares a look for the dead.
    pub fn has_any_died(&self) -> bool {
        self.has_any_died
    }

    /// For a container that only a save knows so far.
    pub fn mark_temporary(&mut self, id: ContainerId) {
        if let Some(container) = self.containers.get_mut(&id).filter(|it| !it.loaded) {
            container.kind = ContainerKind::Temporary;
        }
    }

    /// Call this after the departures of the actors that left with the container.
    pub fn close_container(&mut self, id: ContainerId) {
        let members = self.members(id);
        match self.containers.get_mut(&id) {
            Some(_) if members.is_empty() => {
                self.containers.remove(&id);
                self.records.forget_change(id);
            }
            Some(container) => container.loaded = false,
            None => {}
        }
        for key in members {
            self.change_life(key, |life| match life {
                Life::Destroyed => Life::Away,
                _ => life,
            });
        }
    }

    /// Returns whether the container was known.
    pub fn forget_container(&mut self, id: ContainerId) -> bool {
        let known = self.containers.contains_key(&id);
        for key in self.members(id) {
            self.forget(key);
        }
        known
    }

    /// New nodes that stand for the record have entered the tree. Returns those that it had before.
    pub fn bind(&mut self, key: Key, nodes: N, binding: Binding) -> Option<N> {
        let record = self.records.get_mut(key)?;
        (record.listed, record.expected) = (false, false);
        let (old, stage) = (record.nodes(), Stage::of_new_nodes(binding));
        self.change_life(key, |_| Life::Alive { nodes, location: Location::InTree, stage });
        old
    }

    /// The record's own nodes are in the tree again. Returns whether they now wait to be accepted
    /// and did not before.
    pub fn reenter(&mut self, key: Key) -> bool {
        let Some(record) = self.records.get(key) else {
            return false;
        };
        let (was_away, was_entering) =
            (record.presence() == Presence::StreamedOut, record.is_entering());
        self.change_life(key, |life| {
            let life = life.moved_to(Location::InTree);
            if was_away { life.with_stage(Stage::returned) } else { life }
        });
        !was_entering && self.records[key].is_entering()
    }

    /// The first baseline has been taken of an entering actor before the end of the frame.
    pub fn note_early_baseline(&mut self, key: Key) {
        self.change_life(key, |life| life.with_stage(Stage::with_early_baseline));
    }

    /// Ends an actor's entering, once its baseline points at its nodes. Returns whether an
    /// operation has to give it a state, or take it out. `starts_over` asks for that in any case.
    pub fn accept(&mut self, key: Key, starts_over: bool) -> bool {
        let Some(record) = self.records.get(key).filter(|record| record.is_entering()) else {
            return false;
        };
        let has_work = starts_over || record.due() != Return::Resume || record.imported;
        self.change_life(key, |life| life.with_stage(|stage| stage.accepted(has_work)));
        self.records[key].needs_state()
    }

    /// An operation has a task for the record. Its nodes are not read until that is done.
    pub fn await_state(&mut self, key: Key) {
        self.change_life(key, |life| life.with_stage(Stage::awaiting_state));
    }

    /// The actor's nodes have been given the state that they were due.
    pub fn mark_restored(&mut self, key: Key) {
        if let Some(record) = self.records.get_mut(key) {
            (record.destroyed, record.pending, record.imported) = (false, None, false);
        }
        self.change_life(key, |life| life.with_stage(Stage::restored));
    }

    /// This may forget the record, since a runtime actor's rarely outlives its node.
    pub fn depart(&mut self, key: Key, how: Departure) {
        let Some(record) = self.records.get(key) else {
            return;
        };
        let with_level =
            record.presence() == Presence::StreamedOut || how == Departure::LeftWithOtherLevel;
        let is_kept = match (how, record.origin) {
            (Departure::Detached(left), _) => {
                return self.change_life(key, |life| life.moved_to(Location::Detached(left)));
            }
            (Departure::StreamedOut(left), _) => {
                return self.change_life(key, |life| match life {
                    Life::Destroyed => Life::Away,
                    _ => life.moved_to(Location::WithLevel(left)),
                });
            }
            (_, Origin::Placed) => true,
            (Departure::Freed, Origin::Runtime { named }) => {
                named && record.policy().mode != Mode::Resettable
            }
            (_, Origin::Runtime { named }) => {
                record.imported || (record.outlives_its_node() && (named || with_level))
            }
        };
        if !is_kept {
            self.forget(key);
            return;
        }
        let is_away = with_level || !self.is_loaded(record.container);
        let record = &mut self.records[key];
        if how == Departure::Freed {
            (record.destroyed, self.has_any_died) = (true, true);
            record.consumed |= record.policy().mode.can_be_consumed();
            record.apply_authored_mode();
        }
        self.change_life(key, |_| if is_away { Life::Away } else { Life::Destroyed });
    }

    /// Parts the record from its nodes without that counting as a death, and returns them.
    pub fn release(&mut self, key: Key) -> Option<N> {
        let record = self.records.get(key)?;
        let (nodes, is_away) = (record.nodes()?, record.presence() == Presence::StreamedOut);
        self.change_life(key, |_| if is_away { Life::Away } else { Life::Destroyed });
        Some(nodes)
    }

    /// The record has no nodes, and waits for its level to bring some.
    pub fn mark_away(&mut self, key: Key) {
        self.change_life(key, |life| match life {
            Life::Removed => life,
            _ => Life::Away,
        });
    }

    /// The record's level is here and the record has no node: one was taken out, or none came.
    pub fn mark_absent(&mut self, key: Key) {
        match self.records.get_mut(key) {
            Some(record) if record.listed => drop(self.forget(key)),
            Some(record) => {
                record.imported &= !record.destroyed;
                record.expected = false;
                self.change_life(key, |_| Life::Destroyed);
            }
            None => {}
        }
    }

    /// Leaves a reset for the return of the record's level.
    pub fn defer(&mut self, key: Key, reason: Tag) {
        if let Some(record) = self.records.get_mut(key) {
            record.pending = Some(reason);
            if record.nodes().is_none() {
                self.mark_away(key);
            }
        }
    }

    /// The record stays, as `Removed`, until the next reset starts.
    pub fn mark_removed(&mut self, key: Key) {
        if let Some(record) = self.records.get(key)
            && record.presence() != Presence::Removed
        {
            self.regions.remove(key, record);
            self.removed.push(key);
            self.change_life(key, |_| Life::Removed);
        }
    }

    /// Fails with the actor's mode if that cannot be consumed.
    pub fn consume(&mut self, key: Key) -> Result<(), Mode> {
        match self.records.get_mut(key) {
            Some(record) if record.policy().mode.can_be_consumed() => record.consumed = true,
            Some(record) => return Err(record.policy().mode),
            None => {}
        }
        Ok(())
    }

    /// The current scene was replaced by a copy of itself, so the Resettable records of a level
    /// that left with it start afresh. Returns those that are kept, which must drop their baselines.
    pub fn restart(&mut self, level: ContainerId) -> Vec<Key> {
        let mut restarted = Vec::new();
        for key in self.members(level) {
            let record = &self.records[key];
            let was_carried_out = record.has_node() && !record.is_entering();
            if !record.is_resettable() || was_carried_out {
                continue;
            }
            if record.is_placed() || record.presence() == Presence::Loaded {
                let is_entering = record.is_entering();
                self.mark_restored(key);
                self.change_life(key, |life| match life {
                    _ if is_entering => life.with_stage(|_| Stage::NeedsBaseline),
                    Life::Alive { .. } => Life::Away,
                    _ => life,
                });
                restarted.push(key);
            } else {
                self.forget(key);
            }
        }
        restarted
    }

    pub(super) fn change_life(&mut self, key: Key, change: impl FnOnce(Life<N>) -> Life<N>) {
        if let Some(record) = self.records.get_mut(key) {
            let before = record.presence();
            record.life = change(record.life);
            if record.presence() != before {
                self.touched.push(key);
            }
        }
    }
}

/// What a record is due when its level, or a new node of its own, has entered the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Return {
    /// It is dead, so a node that stands for it must go.
    TakeOut,
    /// It is a runtime actor that a reset selected while it was away.
    Remove,
    /// A reset selected it while it was away.
    Restart,
    /// It gets back the state that it left with, or that an import brought.
    Resume,
}
