//! Drives a store as the engine side does, and does to a list of nodes what the store decides.

use super::cast::{AUTHORED, Part};
use super::{Facts, Reset};
use crate::snapshot::sample::{entry, spawn};
use crate::support::*;
use wsrf_core::decide::{Method, NotExamined, decide};
use wsrf_core::departure::{Ancestor, why_it_ended, why_it_left};
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Content, Snapshot, decode, encode};
use wsrf_core::*;

#[derive(Default)]
struct ActorData {
    authored: bool,
    value: u8,
}

#[derive(Default)]
pub struct Game {
    store: RecordStore<ActorData>,
    /// A list, so that a second node for one id would show.
    nodes: Vec<StableId>,
}

impl Game {
    pub fn load(&mut self, number: u32) {
        self.store.open_container(level(number), ContainerKind::Level);
        for &part in AUTHORED {
            self.register(part.id(number, 0), number, part);
        }
        for key in self.store.members(level(number)) {
            if self.record(key).presence() != Presence::Removed {
                self.carry_out(key, Cause::Return, None);
            }
        }
    }

    pub fn unload(&mut self, number: u32) {
        let mut leaving = self.store.members(level(number));
        leaving.retain(|&key| self.has_node(key));
        for &key in &leaving {
            self.take_out(key);
            let root = Ancestor { is_own_root: true, is_level_root: true, ..Ancestor::default() };
            self.store.depart(key, why_it_left(&[Ancestor::default(), root]));
        }
        self.store.close_container(level(number));
        for key in leaving {
            let left = self.record(key).life().left();
            self.store.depart(key, why_it_ended(left, false, |_| Some(false)).unwrap());
        }
    }

    pub fn spawn(&mut self, id: StableId, number: u32, part: Part) {
        // A new node takes the record over from an old one.
        self.nodes.retain(|&node| node != id);
        let key = self.register(id, number, part);
        self.carry_out(key, Cause::Return, None);
    }

    pub fn change(&mut self, id: StableId, value: u8) {
        self.data(self.key(id)).value = value;
    }

    pub fn consume(&mut self, id: StableId) -> bool {
        self.store.consume(self.key(id)).is_ok()
    }

    pub fn kill(&mut self, id: StableId) {
        self.take_out(self.key(id));
        let queued = Ancestor { is_queued_for_deletion: true, ..Ancestor::default() };
        self.store.depart(self.key(id), why_it_left(&[queued]));
    }

    pub fn reset(&mut self, reset: &Reset) -> Vec<(StableId, Outcome)> {
        let request = Request {
            actor: None,
            reason: reason(reset.reason),
            region: reset.region.map(region),
            include_children: true,
            container: reset.level.map(level),
        };
        let mut report = Report::new("reset");
        let mut outcomes = Vec::new();
        for key in self.store.select(&request) {
            let outcome = self.carry_out(key, Cause::Reset, Some(&request.reason));
            report.add(outcome);
            outcomes.push((self.record(key).id(), outcome));
        }
        report.was_executed = true;
        assert_eq!(report.scheduled() as usize, outcomes.len());
        outcomes
    }

    pub fn save(&self, checkpoint: bool) -> Vec<u8> {
        let saved = |key| {
            let record = self.record(key);
            let name = if record.origin() == NAMED { "name" } else { "" };
            record.to_saved(Content {
                spawn: (!record.is_placed()).then(|| spawn("res://actor.tscn", name)),
                baseline: Vec::new(),
                state: vec![entry("value", &[Token::Int(record.data.value.into())])],
            })
        };
        let keys = self.store.stored(checkpoint).into_iter();
        let snapshot = Snapshot {
            covers_resettable: checkpoint,
            records: keys.map(saved).collect(),
            objects: Vec::new(),
        };
        encode(&snapshot).unwrap()
    }

    pub fn import(&mut self, bytes: &[u8]) {
        let (mut snapshot, _) = decode(bytes).unwrap();
        // Nothing may depend on the order of a save's records.
        snapshot.records.reverse();
        let import = self.store.import(snapshot, |data| data.authored);
        for key in import.surplus {
            self.take_out(key);
            self.store.forget(key);
        }
        for changed in import.changed {
            assert_eq!(changed.overruled, None);
            let entry = changed.content.as_ref().and_then(|it| it.state.first());
            self.data(changed.key).value = match entry.map(|e| Token::read(&mut &e.value[..])) {
                Some(Ok(Token::Int(value))) => value as u8,
                _ => 0,
            };
            self.carry_out(changed.key, Cause::Import, None);
        }
    }

    pub fn nodes(&self) -> Vec<(StableId, u8)> {
        let node = |&id| (id, self.record(self.key(id)).data.value);
        let mut nodes: Vec<_> = self.nodes.iter().map(node).collect();
        nodes.sort_unstable();
        nodes
    }

    pub fn records(&self) -> Vec<(StableId, Presence, Facts)> {
        let describe = |id| {
            let record = self.record(self.key(id));
            let facts = Facts {
                value: record.data.value,
                dead: record.is_destroyed(),
                consumed: record.is_consumed(),
                pending: record.pending_reason().is_some(),
            };
            (id, record.presence(), facts)
        };
        let ids = self.store.ids_in(None, true);
        let kept = (self.store.iter()).filter(|(_, r)| r.presence() != Presence::Removed);
        assert_eq!(kept.count(), ids.len(), "the index lacks a record");
        ids.into_iter().map(describe).collect()
    }

    fn register(&mut self, id: StableId, number: u32, part: Part) -> Key {
        let known = self.store.find(id);
        let known = known.filter(|&key| self.record(key).presence() != Presence::Removed);
        let key = known.unwrap_or_else(|| {
            (self.store).insert(
                id,
                level(number),
                part.origin,
                part.profile(),
                ActorData::default(),
            )
        });
        assert_eq!(self.store.author(key, part.profile()), None);
        self.store.apply_authored_mode(key);
        self.bring_in(key);
        key
    }

    /// Decides as the engine's side does, and does to the list of nodes what that does to the tree.
    fn carry_out(&mut self, key: Key, cause: Cause, reason: Option<&Tag>) -> Outcome {
        let facts = self.store.facts(key, cause).unwrap();
        let method = Method::of(&facts, self.record(key).policy());
        let outcome = match decide(&facts, &mut NotExamined) {
            Goal::Ended(outcome) => return outcome,
            Goal::Defer => {
                reason.inspect(|&reason| self.store.defer(key, reason.clone()));
                return Outcome::PendingRestore;
            }
            Goal::Remove => {
                self.take_out(key);
                self.store.mark_removed(key);
                return Outcome::Removed;
            }
            Goal::TakeOut => {
                self.take_out(key);
                self.store.mark_absent(key);
                return Outcome::Removed;
            }
            Goal::Respawn | Goal::Follow => {
                self.bring_in(key);
                Outcome::Respawned
            }
            Goal::Restore => Outcome::Restored,
        };
        if method.target == Target::Baseline {
            self.data(key).value = 0;
        }
        self.store.mark_restored(key);
        outcome
    }

    fn bring_in(&mut self, key: Key) {
        self.nodes.push(self.record(key).id());
        self.data(key).authored = true;
        self.store.enter(key);
    }

    fn take_out(&mut self, key: Key) {
        let id = self.record(key).id();
        self.nodes.retain(|&node| node != id);
    }

    fn has_node(&self, key: Key) -> bool {
        self.nodes.contains(&self.record(key).id())
    }

    fn key(&self, id: StableId) -> Key {
        self.store.find(id).expect("the actor has a record")
    }

    fn record(&self, key: Key) -> &Record<ActorData> {
        self.store.get(key).expect("the key is not stale")
    }

    fn data(&mut self, key: Key) -> &mut ActorData {
        &mut self.store.get_mut(key).unwrap().data
    }
}
