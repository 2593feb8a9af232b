//! Points other nodes' references at the nodes that have replaced their targets.

pub(super) mod cached_nodes;
pub(super) mod holders;
pub(super) mod variables;

pub use holders::{finish_in_this_frame, note_respawn, repair_some_holders};

use crate::engine;
use crate::value;
use crate::value::node_ref::{self, Stale};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Repairs the variables that pointed at another actor in their own actor's baseline. Unlike
/// [`repair_some_holders`], this also follows an actor that has returned with its level.
pub fn repair_references() {
    let stale = node_ref::take_stale();
    let moves: FxHashMap<_, _> = stale.iter().map(|stale| (stale.old, stale.new)).collect();
    let mut repaired = FxHashSet::default();
    for Stale { holder, new, .. } in stale {
        // An array that points at a thousand actors is gone through once.
        let Some(node) = engine::node(holder.node)
            .filter(|_| repaired.insert((holder.node, holder.property.clone())))
        else {
            continue;
        };
        let live = engine::variables::read(&node, &holder.property);
        let is_null = live.is_nil()
            || (live.get_type() == VariantType::OBJECT && live.object_id_unchecked().is_none());
        let value = if is_null && holder.missed_it {
            engine::node(new).map(|node| node.to_variant())
        } else {
            value::replace_nodes(&live, &|old| moves.get(&old).copied())
        };
        value.inspect(|value| engine::set(&node, &holder.property, value));
    }
}
