//! Says which nodes are implicit actors.
//!
//! An instance of a scene is one, so that a save can spawn it. So are the autoloads and the root of a
//! level. A root cannot be replaced to give it a lost node again, so its branches and the scripted
//! nodes of its own scene are actors too.

use super::ignored;
use crate::actor::set_up;
use crate::engine::marker_index::{ACTORS, LEVELS};
use crate::engine::{self, Handle, IsA, raw};
use godot::prelude::*;

/// Those of `top` and its descendants that need a hidden state node, outer ones first.
pub(super) fn actors(top: &Gd<Node>, parent: &Gd<Node>) -> Vec<Gd<Node>> {
    let (mut chosen, is_on_top) =
        (Vec::new(), raw::parent(parent).is_none() && parent.is_inside_tree());
    let is_bare = raw::child_count(top) == 0 && top.get_scene_file_path().is_empty();
    if (is_bare && !is_on_top && top.get_owner().is_none()) || !is_in_tracked_place(parent) {
        return chosen;
    }
    let current = engine::current_scene();
    let is_level = |node: &Gd<Node>| {
        current.as_ref() == Some(node)
            || LEVELS.has(node)
            || (is_on_top && node == top && !engine::is_autoload(top))
    };
    engine::walk(top, |node| {
        if ignored::is_top(node) || node.is_a("WsrfSubsystem") {
            return false;
        }
        if let Some(marker) = ACTORS.of(node.instance_id_unchecked()) {
            // All that is inside an actor with a state node is that one's.
            return marker.is_implicit;
        }
        let is_fixed = current.as_ref() == Some(node)
            || LEVELS.has(node)
            || (node == top && engine::is_autoload(node));
        let (owner, is_instance) =
            (Handle::of(node).owner(), !node.get_scene_file_path().is_empty());
        let is_actor = match owner.and_then(engine::node) {
            _ if is_fixed => true,
            // A scene that code loads stays the container of the actors with state nodes in it.
            None => is_instance && !engine::holds(node, |it| ACTORS.has_explicit(it)),
            Some(owner) => is_instance || (is_level(&owner) && stands_alone(node, &owner)),
        };
        chosen.extend(is_actor.then(|| node.clone()));
        // What code has built beside the scene has no place that a load could put it in.
        is_actor || is_instance || !(is_on_top && node == top)
    });
    chosen
}

/// A plain timer or player of a level's root stays with the script that waits for it.
fn stands_alone(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    let is_thing = || raw::child_count(node) > 0 || node.is_a("CanvasItem") || node.is_a("Node3D");
    raw::script_id(node).is_some() || (raw::parent(node).as_ref() == Some(root) && is_thing())
}

/// Whether what is put under `parent` is neither ignored nor part of an actor with a state node.
fn is_in_tracked_place(parent: &Gd<Node>) -> bool {
    for above in engine::ancestry(parent) {
        let id = above.instance_id_unchecked();
        match ACTORS.of(id) {
            _ if ignored::is_top(&above) => return false,
            // What play adds to a level is not the state of its root.
            Some(marker) if !marker.is_implicit => return set_up::ended_at(id).is_some(),
            _ => {}
        }
    }
    true
}
