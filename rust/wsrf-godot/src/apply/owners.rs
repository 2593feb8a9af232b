//! Gives a new actor's nodes the owners that lie outside it, as early as a scene would.

use crate::engine::{self, name, reflect};
use godot::classes::node::InternalMode;
use godot::classes::{CanvasItem, Os, Script};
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
        } else if needs_owner_before_entering(root) {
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
            .filter(|node| node.is_class("CanvasLayer") || node.is_class("Window"))
            .all(|node| engine::get(&node, name!("visible")).booleanize()),
    };
    is_parent_shown && engine::cast::<CanvasItem>(root).is_some_and(|root| root.is_visible())
}

/// A debug build of the engine warns when a node that has an owner is added. So there it is done
/// only for a script that would fail without it.
fn needs_owner_before_entering(root: &Gd<Node>) -> bool {
    let uses_owner = |script: Gd<Script>| {
        let source = script.get_source_code().to_string();
        let function = source.split("\nfunc ").find(|function| function.starts_with("_enter_tree"));
        let is_unique_name = |rest: &str| rest.starts_with(|c: char| c.is_uppercase() || c == '"');
        function.is_some_and(|it| it.contains("owner") || it.split('%').skip(1).any(is_unique_name))
    };
    let mut scripts = std::iter::successors(reflect::script_of(root), |it| it.get_base_script());
    // A script that handles notifications would hear of a parent that is not its own.
    !root.has_method(name!("_notification"))
        && (!Os::singleton().is_debug_build() || scripts.any(uses_owner))
}

fn set_owners(owned: &[(InstanceId, InstanceId)]) {
    let nodes =
        owned.iter().filter_map(|&(node, owner)| engine::node(node).zip(engine::node(owner)));
    for (mut node, owner) in nodes.filter(|(node, owner)| owner.is_ancestor_of(node)) {
        node.set_owner(&owner);
    }
}

/// A node keeps its owner when it is taken from a parent that is outside the tree. While `outer`
/// enters, its child is such a parent, and yet has the owner as an ancestor.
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
