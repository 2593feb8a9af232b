//! Gives a new actor's nodes the owners that lie outside it, as early as a scene would.

use crate::engine::IsA;
use crate::engine::{self, name};
use godot::classes::CanvasItem;
use godot::classes::node::InternalMode;
use godot::prelude::*;

/// Call just before `root` is added to `parent`. `owned` has each node with its owner.
pub(super) fn assign(root: &Gd<Node>, parent: &Gd<Node>, owned: Vec<(InstanceId, InstanceId)>) {
    if owned.is_empty() {
        return;
    }
    // An owner must be an ancestor. `tree_entered` comes after the root's `_enter_tree`, but before
    // that of any other node. A visible `CanvasItem` has a signal that comes earlier still.
    let mut signal = name!("tree_entered");
    if root.has_method(name!("_enter_tree")) {
        if shows_on_entering(root, parent) {
            signal = name!("visibility_changed");
        } else if !root.has_method(name!("_notification")) {
            // A script that handles notifications would hear of a parent that is not its own.
            assign_before_entering(root, parent, owned.clone());
        }
    }
    engine::once(root, signal, move || set_owners(&owned));
}

fn shows_on_entering(root: &Gd<Node>, parent: &Gd<Node>) -> bool {
    let is_parent_shown = match engine::cast::<CanvasItem>(parent) {
        Some(parent) => parent.is_visible_in_tree(),
        // Below other nodes, the layer or the window decides.
        None => engine::ancestry(parent)
            .filter(|node| node.is_a("CanvasLayer") || node.is_a("Window"))
            .all(|node| engine::get(&node, name!("visible")).booleanize()),
    };
    is_parent_shown && engine::cast::<CanvasItem>(root).is_some_and(|root| root.is_visible())
}

fn set_owners(owned: &[(InstanceId, InstanceId)]) {
    let nodes =
        owned.iter().filter_map(|&(node, owner)| engine::node(node).zip(engine::node(owner)));
    for (mut node, owner) in nodes.filter(|(node, owner)| owner.is_ancestor_of(node)) {
        node.set_owner(&owner);
    }
}

/// A node keeps its owner when it is taken from a parent that is outside the tree. While `outer`
/// enters, its child is such a parent, and yet has the owner as an ancestor. A debug build of the
/// engine then warns that the owner is inconsistent, which it is only until the node is added.
fn assign_before_entering(
    root: &Gd<Node>,
    parent: &Gd<Node>,
    owned: Vec<(InstanceId, InstanceId)>,
) {
    // Removing a child makes the engine sort the others again, so a node without any is used.
    let first_child = |node: &Gd<Node>| engine::children(node).next().filter(engine::in_tree);
    let host = std::iter::successors(Some(parent.clone()), first_child).last();
    let (Some(mut host), Some(tree)) = (host, engine::tree()) else {
        return;
    };
    let (mut outer, mut inner, root) = (Node::new_alloc(), Node::new_alloc(), root.clone());
    outer.add_child(&inner);
    engine::once(&outer, name!("tree_entered"), move || {
        inner.add_child(&root);
        set_owners(&owned);
        inner.remove_child(&root);
    });
    engine::without_signals(&tree, || {
        engine::without_signals(&host.clone(), || {
            host.add_child_ex(&outer).internal(InternalMode::BACK).done();
            outer.free();
        });
    });
}
