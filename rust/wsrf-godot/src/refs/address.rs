//! Finds a node's [`NodeAddress`], and the node at an address.

use crate::actor::set_up;
use crate::engine::{self, Birth, marker_index};
use crate::runtime::runtime;
use crate::world::World;
use godot::prelude::*;
use wsrf_core::address::{self, NodeAddress, NodeBase, Step};
use wsrf_core::{ContainerId, StableId};

/// A node's address, and the node of its base. `None` if it is outside the tree and all levels.
pub fn describe(world: &World, node: &Gd<Node>) -> Option<(NodeAddress, InstanceId)> {
    let mut below = Vec::new();
    for above in engine::ancestry(node) {
        let id = above.instance_id();
        let is_root = || above.get_parent().is_none() && above.is_inside_tree();
        let container = world.containers.at(id).or_else(|| is_root().then(ContainerId::tree_root));
        let actor = || Some(NodeBase::of_actor(world.registration(id)?.id));
        if let Some(base) = container.map(NodeBase::of_container).or_else(actor) {
            let set_up_ended = container.and_then(|_| set_up::ended_at(id));
            return Some((NodeAddress { base, path: path_through(&below, set_up_ended) }, id));
        }
        below.push(above);
    }
    None
}

/// The path from `top` to a node below it, for [`follow`].
pub fn path_below(top: &Gd<Node>, node: &Gd<Node>) -> String {
    path_through(&Vec::from_iter(engine::ancestry(node).take_while(|above| above != top)), None)
}

/// `way_up` starts with the node at the end of the path.
fn path_through(way_up: &[Gd<Node>], set_up_ended: Option<Birth>) -> String {
    let steps = way_up.iter().rev().map(|node| step_to(node, set_up_ended));
    steps.fold(address::BASE.into(), |path: String, step| address::join(&path, step))
}

fn step_to(node: &Gd<Node>, set_up_ended: Option<Birth>) -> String {
    let name = node.get_name().to_string();
    let Some((stem, parent)) = address::stem_of(&name).zip(node.get_parent()) else {
        return name;
    };
    let is_from_play = set_up_ended.is_some_and(|ended| Birth::of(node.instance_id()) > ended);
    match unnamed_children(&parent, stem).position(|it| it == *node).filter(|_| !is_from_play) {
        Some(nth) => Step::Nth(stem, nth).to_string(),
        None => Step::Marked(stem, &mark_of(node)).to_string(),
    }
}

fn mark_of(node: &Gd<Node>) -> String {
    runtime().refs.this_run.read(|run| {
        format!("{}#{}", run.get_or_init(|| StableId::random().to_string()), node.instance_id())
    })
}

/// Actors do not count, since they have addresses of their own.
fn unnamed_children(parent: &Gd<Node>, stem: &str) -> impl Iterator<Item = Gd<Node>> {
    engine::children(parent).filter(move |child| {
        address::stem_of(&child.get_name().to_string()) == Some(stem)
            && !marker_index::ACTORS.has(child)
    })
}

/// The node that stands for a base now.
pub fn base_node(world: &World, base: NodeBase) -> Option<Gd<Node>> {
    match base {
        NodeBase::Container(id) if id == ContainerId::tree_root().to_bytes() => {
            Some(engine::tree()?.get_root()?.upcast())
        }
        NodeBase::Container(id) => {
            engine::node(world.containers.root(ContainerId::from_bytes(id))?)
        }
        NodeBase::Actor(id) => {
            world.records.get(world.records.find(StableId::from_bytes(id))?)?.nodes()?.actor.node()
        }
    }
}

/// The base's node, if a respawn or a reload has replaced `old_base`. Only then may the path be
/// followed: under the old base, a node of the same name would be another node.
pub fn new_base(
    world: &World,
    address: &NodeAddress,
    old_base: Option<InstanceId>,
) -> Option<Gd<Node>> {
    base_node(world, address.base).filter(|base| Some(base.instance_id()) != old_base)
}

/// The node at `path` below `base`.
pub fn follow(base: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    address::steps(path)?.into_iter().try_fold(base.clone(), |node, step| match step {
        Step::Name(name) => node.get_node_or_null(name),
        Step::Nth(stem, nth) => unnamed_children(&node, stem).nth(nth),
        Step::Marked(stem, mark) => unnamed_children(&node, stem).find(|it| mark_of(it) == mark),
    })
}

/// The path that goes into a Stable ID. It has the class and the index in place of a name that the
/// engine made up. Saves hold those ids, so this spelling never changes.
pub fn path_for_id(top: &Gd<Node>, node: &Gd<Node>) -> String {
    let path = engine::path_from(top, node);
    if !path.contains('@') {
        return path;
    }
    let part = |node: Gd<Node>| match node.get_name().to_string() {
        name if address::is_made_up(&name) => {
            format!("@{}@{}", node.get_class(), node.get_index_ex().include_internal(true).done())
        }
        name => name,
    };
    let mut parts: Vec<_> =
        engine::ancestry(node).take_while(|above| above != top).map(part).collect();
    parts.reverse();
    parts.join("/")
}
