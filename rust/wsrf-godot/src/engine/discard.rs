//! Takes a node out of the world at once, and frees it when that is safe.
//!
//! `free()` would crash if the node is inside one of its own signals. Until it is freed, a coroutine
//! of its own could go on outside the tree, where `get_tree()` is null. So those are ended.

use super::{Busy, internals, signals, tree_busy};
use crate::runtime::runtime;
use godot::prelude::*;

pub struct Discarded {
    node: InstanceId,
    /// The engine frees a coroutine's locals only if its state lives as long as its node.
    _coroutines: Vec<Gd<Object>>,
}

/// If its parent is busy, the node goes at the end of the frame.
pub fn discard(id: InstanceId) -> Result<(), Busy> {
    let Some(mut node) = super::node(id) else {
        return Ok(());
    };
    node.queue_free();
    if let Some(parent) = node.get_parent() {
        tree_busy::check_idle(&parent)?;
    }
    super::detach(&node)?;
    let mut coroutines = Vec::new();
    if node.is_instance_valid() {
        super::walk(&node, |inner| {
            let states = internals::coroutines(inner.instance_id_unchecked());
            coroutines.extend(states.into_iter().filter_map(signals::object));
            true
        });
    }
    for wait in coroutines.iter().flat_map(|state| signals::incoming(state.instance_id())) {
        wait.disconnect();
    }
    runtime()
        .engine
        .discarded
        .with(|all| all.push(Discarded { node: id, _coroutines: coroutines }));
    crate::events::schedule_flush();
    Ok(())
}

/// Call when no game code is under way. The engine's own turn to free them may come only after the
/// next physics step.
pub fn free_discarded() {
    for discarded in runtime().engine.discarded.take() {
        // Game code may have put it back, although it is queued for deletion.
        if let Some(node) = super::node(discarded.node).filter(|node| node.get_parent().is_none()) {
            runtime().run_game_code(|| node.free());
        }
    }
}
