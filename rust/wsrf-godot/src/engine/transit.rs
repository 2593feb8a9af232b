//! Tells the nodes that the engine is in the middle of adding to the tree or taking out of it.
//! Game code runs then, and may ask for a reset. The engine does not refuse to move such a node,
//! or to give it a child, but crashes later.

use super::{Busy, name};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;

thread_local! {
    static REENTERING: RefCell<FxHashSet<InstanceId>> = RefCell::default();
    /// Parents that have been found still. Asking makes the engine sort their children.
    static STILL: RefCell<FxHashSet<InstanceId>> = RefCell::default();
}

/// Call as an operation starts or goes on. At a safe moment nothing is in transit.
pub fn look_afresh(is_safe_moment: bool) {
    STILL.take();
    if is_safe_moment {
        REENTERING.take();
    }
}

/// A node that has been ready before gives no sign of when it has finished entering. Its parent does.
pub fn note_reentry(node: &Gd<Node>) {
    let id = node.instance_id();
    if let Some(parent) = node.get_parent() {
        REENTERING.with_borrow_mut(|all| all.insert(id));
        super::once(&parent, name!("child_order_changed"), move || {
            _ = REENTERING.with_borrow_mut(|all| all.remove(&id))
        });
    }
}

/// The last child enters last, and leaves first.
fn is_halfway(node: &Gd<Node>) -> bool {
    let has_child =
        node.is_inside_tree() && node.get_child_count_ex().include_internal(true).done() > 0;
    has_child
        && node
            .get_child_ex(-1)
            .include_internal(true)
            .done()
            .is_some_and(|last| !last.is_inside_tree())
}

pub fn check_movable(node: &Gd<Node>) -> Result<(), Busy> {
    let is_busy =
        is_halfway(node) || REENTERING.with_borrow(|all| all.contains(&node.instance_id()));
    if is_busy { Err(Busy) } else { Ok(()) }
}

pub fn check_parent(parent: &Gd<Node>) -> Result<(), Busy> {
    for node in super::lineage(parent) {
        if STILL.with_borrow(|still| still.contains(&node.instance_id())) {
            break;
        }
        if is_halfway(&node) {
            STILL.take();
            return Err(Busy);
        }
        STILL.with_borrow_mut(|still| still.insert(node.instance_id()));
    }
    Ok(())
}
