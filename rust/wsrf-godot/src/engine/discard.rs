//! Takes a node out of the world at once, and frees it when that is safe.
//!
//! `free()` would crash if the node is inside one of its own signals. Until it is freed, a coroutine
//! of its own could go on outside the tree, where `get_tree()` is null. So those are ended.

use super::{Busy, internals, signals, tree_busy};
use crate::runtime::runtime;
use godot::prelude::*;

/// Each node with its coroutines, whose locals the engine frees only if their states live as long as the node.
pub type Discarded = std::collections::BTreeMap<InstanceId, Vec<Gd<Object>>>;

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
    super::raw::look(&node, |top| {
        top.walk(|inner| {
            coroutines.extend(internals::coroutines(inner).into_iter().filter_map(signals::object));
            true
        })
    });
    for wait in coroutines.iter().flat_map(|state| signals::incoming(state.instance_id())) {
        wait.disconnect();
    }
    runtime().engine.discarded.with(|all| all.entry(id).or_default().extend(coroutines));
    crate::events::schedule_flush();
    Ok(())
}

/// Call when no game code is under way. The engine's own turn to free them may come only after the
/// next physics step.
pub fn free_discarded() {
    runtime().engine.discarded.take().into_iter().for_each(|(node, _coroutines)| free(node));
}

/// Frees the node now if it has been discarded, so that the calls which it has deferred never run.
pub fn free_if_discarded(id: InstanceId) {
    if is_discarded(id) {
        free(id);
    }
}

/// Whether WSRF has taken the node out, and has yet to free it.
pub fn is_discarded(id: InstanceId) -> bool {
    runtime().engine.discarded.read(|all| all.contains_key(&id))
}

fn free(id: InstanceId) {
    // Game code may have put it back, although it is queued for deletion.
    if let Some(node) = super::node(id).filter(|node| node.get_parent().is_none()) {
        runtime().run_game_code(|| node.free());
    }
}

/// As [`discard`], but the listeners that `knows_it` accepts do not hear the node go.
pub fn discard_unheard(id: InstanceId, knows_it: impl Fn(InstanceId) -> bool) {
    let Some(node) = super::node(id) else {
        return;
    };
    let of_parent = [super::name!("child_exiting_tree"), super::name!("child_order_changed")];
    let parent = node.get_parent().map(|parent| parent.instance_id());
    let mut links: Vec<_> = parent
        .iter()
        .flat_map(|&it| of_parent.map(|signal| signals::listeners(it, signal)))
        .flatten()
        .collect();
    super::walk(&node, |inner| {
        links.extend(
            signals::exit_signals()
                .into_iter()
                .flat_map(|signal| signals::listeners(inner.instance_id(), signal)),
        );
        true
    });
    // A container has to hear that it must lay its children out again.
    links.retain(|link| {
        link.is_heard()
            && link.target.is_some_and(&knows_it)
            && !matches!(link.callee(), signals::Callee::Other)
    });
    links.iter().for_each(signals::Link::mute);
    // It is queued for deletion, so it goes in any case.
    _ = discard(id);
    links.iter().for_each(signals::Link::unmute);
}
