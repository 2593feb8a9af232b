//! Frees the actors that a load or a return has taken out of the tree, if the game does not know of them.
//!
//! Whoever took the saved actor out may have kept it in a list that no save holds. Then nothing would
//! ever free the one that WSRF has taken out in its place.

use crate::engine::{self, internals};
use crate::runtime::runtime;
use crate::state::value::{self, LiveKey};
use godot::prelude::*;
use rustc_hash::FxHashSet;

pub struct TakenOut {
    actor: InstanceId,
    /// The root of its level.
    root: InstanceId,
}

impl TakenOut {
    fn loose_node(&self) -> Option<Gd<Node>> {
        engine::node(self.actor)
            .filter(|it| it.get_parent().is_none() && !it.is_queued_for_deletion())
    }
}

/// Call when WSRF has taken the actor from its parent.
pub fn note(actor: InstanceId, root: InstanceId) {
    runtime().lifecycle.taken_out.with(|all| all.insert(actor, TakenOut { actor, root }));
}

/// They go with their levels, unless a variable holds them.
pub(super) fn free_with_levels() {
    let due = runtime()
        .lifecycle
        .taken_out
        .with(|all| Vec::from_iter(all.extract_if(|_, it| !engine::raw::is_alive(it.root))));
    let held = std::cell::LazyCell::new(held_nodes);
    for mut actor in due
        .iter()
        .filter_map(|(_, it)| it.loose_node())
        .filter(|it| !held.contains(&it.instance_id()))
    {
        actor.queue_free();
    }
}

/// Call once the game has ended.
pub fn free_all() {
    runtime()
        .lifecycle
        .taken_out
        .take()
        .values()
        .filter_map(TakenOut::loose_node)
        .for_each(Gd::free);
}

/// The nodes that the variables of the scripts in the tree lead to.
fn held_nodes() -> FxHashSet<InstanceId> {
    let (mut waiting, mut seen, mut nodes) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    if let Some(root) = engine::tree().and_then(|tree| tree.get_root()) {
        engine::walk(&root.upcast(), |node| {
            internals::with_variables(node.instance_id(), |all| waiting.extend_from_slice(all));
            true
        });
    }
    while let Some(live) = waiting.pop() {
        match LiveKey::of(&live) {
            Some(key) if seen.insert(key) => waiting.extend(value::live_values(&live, true)),
            Some(_) => {}
            None => nodes.extend(live.object_id_unchecked()),
        }
    }
    nodes
}
