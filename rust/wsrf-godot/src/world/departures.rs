//! The actors that the engine is in the middle of taking out of the tree.

use super::{Held, Nodes, State};
use crate::engine::{Diagnostics, Handle};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{ContainerId, Key};

#[derive(Default)]
pub struct Departures {
    leaving: Vec<Handle>,
    /// The node whose removal takes them out.
    removed_node: Option<InstanceId>,
    /// Their states, taken while they were still in the tree.
    exit_states: FxHashMap<Key, Held<(State, Diagnostics)>>,
    /// The levels whose ties have been looked at as they left.
    levels: Vec<ContainerId>,
    /// The levels that are known to be leaving, by their roots.
    leaving_levels: FxHashMap<InstanceId, LeavingLevel>,
    /// The actors that are being freed through no death of their own, as a layer does to its scene tiles.
    spared: FxHashSet<Key>,
    /// Those that were read before their state nodes left.
    pub read_early: FxHashSet<Key>,
    /// The tree's root has left, so the game is ending.
    is_quitting: bool,
}

struct LeavingLevel {
    /// The child of its root that leaves first, and so is the first to emit `tree_exited`.
    watcher: InstanceId,
    /// The actors whose state nodes have left so far.
    actors: Vec<(Key, Nodes)>,
}

impl Departures {
    pub fn begin_level(&mut self, root: InstanceId, watcher: InstanceId) {
        self.leaving_levels.insert(root, LeavingLevel { watcher, actors: Vec::new() });
    }

    /// Lists an actor with its level, if that is leaving. Returns the level's watcher, and whether
    /// this is its first actor.
    pub fn add_to_level(
        &mut self,
        root: InstanceId,
        actor: (Key, Nodes),
    ) -> Option<(InstanceId, bool)> {
        let level = self.leaving_levels.get_mut(&root)?;
        let is_inside = actor.1.actor.ancestry(Some(root)).last()?.0 == root;
        is_inside.then(|| level.actors.push(actor))?;
        Some((level.watcher, level.actors.len() == 1))
    }

    pub fn is_leaving(&self, root: InstanceId) -> bool {
        self.leaving_levels.contains_key(&root)
    }

    /// Call once the level has left. Returns its actors, in the order in which they did.
    pub fn end_level(&mut self, root: InstanceId) -> Vec<(Key, Nodes)> {
        self.leaving_levels.remove(&root).map(|level| level.actors).unwrap_or_default()
    }

    pub fn begin(&mut self, actor: Handle) {
        self.leaving.push(actor);
    }

    pub fn is_under_way(&self) -> bool {
        !self.leaving.is_empty()
    }

    /// Notes the node that is being removed. Returns whether that is news.
    pub fn set_removed_node(&mut self, top: InstanceId) -> bool {
        self.removed_node.replace(top) != Some(top)
    }

    /// The actor is in the tree again.
    pub fn end_for(&mut self, actor: InstanceId) {
        self.leaving.retain(|other| other.id() != actor);
    }

    /// The removal of `top` is over, for all the actors below it.
    pub fn end_below(&mut self, top: InstanceId) {
        self.removed_node = None;
        self.levels.clear();
        self.leaving.retain(|actor| actor.ancestry(None).last().is_some_and(|last| last.0 != top));
    }

    /// Call this at a moment when no node can be leaving.
    pub fn end_all(&mut self) {
        *self = Self { is_quitting: self.is_quitting, ..Self::default() };
    }

    pub fn set_exit_state(&mut self, key: Key, state: State, diagnostics: Diagnostics) {
        self.exit_states.entry(key).or_default().set((state, diagnostics));
    }

    pub fn exit_state(&self, key: Key) -> Option<&State> {
        self.exit_states.get(&key).map(|held| &(**held).0)
    }

    pub fn take_exit_state(&mut self, key: Key) -> Option<Held<(State, Diagnostics)>> {
        self.exit_states.remove(&key)
    }

    /// Returns whether this is the first of the level's actors to leave with it.
    pub fn note_level(&mut self, level: ContainerId) -> bool {
        let is_first = !self.levels.contains(&level);
        self.levels.extend(is_first.then_some(level));
        is_first
    }

    pub fn note_spared(&mut self, key: Key) {
        self.spared.insert(key);
    }

    pub fn is_spared(&self, key: Key) -> bool {
        self.spared.contains(&key)
    }

    pub fn take_spared(&mut self, key: Key) -> bool {
        self.spared.remove(&key)
    }

    pub fn note_quit(&mut self) {
        self.is_quitting = true;
    }

    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }
}
