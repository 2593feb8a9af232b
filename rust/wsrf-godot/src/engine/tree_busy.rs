//! Tells the nodes that the engine is in the middle of adding to the tree or taking out of it.
//! Game code runs then, and may ask for a reset. The engine does not refuse to move such a node,
//! or to give it a child, but crashes later.

use super::{Busy, name, raw};
use crate::runtime::runtime;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Checks {
    reentering: FxHashSet<InstanceId>,
    /// Parents that were found not to be busy. Asking again would make the engine sort their children.
    idle: FxHashSet<InstanceId>,
    /// Nodes that were found not to be busy, along with all their descendants.
    idle_throughout: FxHashSet<InstanceId>,
    is_safe_moment: bool,
}

/// Call this as an operation starts or goes on.
pub fn forget_checks(is_safe_moment: bool) {
    let reentering = if is_safe_moment {
        FxHashSet::default()
    } else {
        runtime().engine.busy_checks.take().reentering
    };
    runtime().engine.busy_checks.set(Checks { reentering, is_safe_moment, ..Checks::default() });
}

/// Whether no node can be busy with its children, as in a deferred call.
pub fn is_safe_moment() -> bool {
    runtime().engine.busy_checks.read(|checks| checks.is_safe_moment)
}

pub fn end_safe_moment() {
    runtime().engine.busy_checks.with(|checks| checks.is_safe_moment = false);
}

/// A node that has been ready before gives no sign of when it has finished entering. Its parent does.
pub fn note_reentry(node: &Gd<Node>) {
    let id = node.instance_id();
    if let Some(parent) = node.get_parent() {
        runtime().engine.busy_checks.with(|checks| checks.reentering.insert(id));
        super::once(&parent, name!("child_order_changed"), move || {
            _ = runtime().engine.busy_checks.with(|checks| checks.reentering.remove(&id))
        });
    }
}

/// Whether the engine is on its way through this node. May run game code.
fn is_halfway(node: &Gd<Node>) -> bool {
    if raw::look(node, |it| it.child_count_with_internal()) == Some(0) {
        return has_tree_hooks(node)
            && node.is_inside_tree()
            && (!node.is_node_ready() || is_parent_locked(node));
    }
    // The last child enters last, and leaves first.
    super::in_tree(node)
        && node
            .get_child_ex(-1)
            .include_internal(true)
            .done()
            .is_some_and(|last| !last.is_inside_tree())
}

/// Whether game code may run as the node enters or leaves.
fn has_tree_hooks(node: &Gd<Node>) -> bool {
    let methods = [name!("_enter_tree"), name!("_exit_tree"), name!("_notification")];
    let is_heard = |node: raw::Living| {
        node.has_listeners(name!("tree_entered"))
            || node.has_listeners(name!("tree_exiting"))
            || node.parent().is_some_and(|parent| parent.has_listeners(name!("child_exiting_tree")))
    };
    raw::look(node, is_heard) == Some(true)
        || (raw::script_id(node).is_some()
            && methods.into_iter().any(|method| node.has_method(method)))
}

/// While the first node of a subtree leaves, the only sign is that its parent refuses any change.
/// So this makes a small one, and undoes it.
fn is_parent_locked(node: &Gd<Node>) -> bool {
    let Some(mut parent) = node.get_parent() else {
        return false;
    };
    if let Some(first) = parent.get_child(0).filter(|_| parent.get_child_count() > 1) {
        let is_here = |parent: &Gd<Node>| {
            first.is_instance_valid() && first.get_parent().as_ref() == Some(parent)
        };
        parent.move_child(&first, 1);
        if is_here(&parent) && first.get_index() == 0 {
            return true;
        }
        if is_here(&parent) {
            parent.move_child(&first, 0);
        }
        return false;
    }
    let probe = Node::new_alloc();
    parent.add_child_ex(&probe).internal(InternalMode::BACK).done();
    let is_refused = probe.is_instance_valid() && probe.get_parent().is_none();
    if probe.is_instance_valid() {
        probe.free();
    }
    is_refused
}

/// May run game code, and fails if that frees the node.
pub fn check_movable(node: &Gd<Node>) -> Result<(), Busy> {
    let id = node.instance_id();
    if is_safe_moment()
        || runtime().engine.busy_checks.read(|checks| checks.idle_throughout.contains(&id))
    {
        return Ok(());
    }
    let mut subtree = Vec::new();
    super::walk(node, |inner| {
        subtree.push(inner.clone());
        true
    });
    let is_busy = runtime().engine.busy_checks.read(|checks| checks.reentering.contains(&id))
        || subtree.iter().any(is_halfway)
        || !node.is_instance_valid();
    if is_busy {
        return Err(Busy);
    }
    runtime().engine.busy_checks.with(|checks| checks.idle_throughout.insert(id));
    Ok(())
}

/// The engine cannot be asked whether a node is busy with its children, and logs an error when it
/// is tried. These are the cases that can be told without trying. It may run game code, and fails
/// if that frees the parent.
pub fn check_idle(parent: &Gd<Node>) -> Result<(), Busy> {
    if is_safe_moment() {
        return Ok(());
    }
    if parent.is_inside_tree() && !parent.is_node_ready() {
        return Err(Busy);
    }
    for node in super::ancestry(parent) {
        let id = node.instance_id_unchecked();
        if runtime().engine.busy_checks.read(|checks| checks.idle.contains(&id)) {
            break;
        }
        if is_halfway(&node) || !node.is_instance_valid() {
            runtime().engine.busy_checks.with(|checks| checks.idle.clear());
            return Err(Busy);
        }
        runtime().engine.busy_checks.with(|checks| checks.idle.insert(id));
    }
    Ok(())
}

/// No engine has a notification of this number.
pub const BUSY_WINDOW: i32 = 0x5753_5246;

/// Runs `work` while the window can neither gain nor lose a child. That holds while it passes on a
/// notification, and the subsystem calls [`run_busy_work`] when that reaches it.
pub fn with_busy_window(work: impl FnOnce() + 'static) {
    runtime().engine.busy_work.set(Some(Box::new(work)));
    if let Some(mut window) = super::tree().and_then(|tree| tree.get_root()) {
        window.propagate_notification(BUSY_WINDOW);
    }
    run_busy_work();
}

pub fn run_busy_work() {
    if let Some(work) = runtime().engine.busy_work.take() {
        work();
    }
}
