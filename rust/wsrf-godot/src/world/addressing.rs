//! Gives nodes addresses that outlast them: a Stable ID or a container's id, and a path from there.

use super::{Base, with};
use crate::engine::{self, Birth, marker_index};
use crate::value::node_ref::NodeAddress;
use godot::prelude::*;
use std::sync::LazyLock;
use wsrf_core::snapshot::datum::NodeBase;
use wsrf_core::{ContainerId, StableId};

pub fn describe(node: &Gd<Node>) -> Option<(NodeAddress, InstanceId)> {
    let mut below = Vec::new();
    for above in engine::ancestry(node) {
        let id = above.instance_id();
        let base = with(|world| {
            if let Some(actor) = world.registration(id) {
                return Some((NodeBase::Actor(actor.id.to_bytes()), None));
            }
            let container = world.containers.at(id)?;
            Some((
                NodeBase::Container(container.to_bytes()),
                world.containers.get(container)?.loaded_at,
            ))
        });
        let is_root = above.get_parent().is_none() && above.is_inside_tree();
        let tree_root = || (NodeBase::Container(ContainerId::tree_root().to_bytes()), None);
        if let Some((base, loaded_at)) = base.or_else(|| is_root.then(tree_root)) {
            let steps: Vec<_> = below.iter().rev().map(|node| step_to(node, loaded_at)).collect();
            let path = if steps.is_empty() { ".".into() } else { steps.join("/") };
            return Some((NodeAddress { base, path }, id));
        }
        below.push(above);
    }
    None
}

/// Starts the part of a step that names one instance, which no other run of the game has.
static THIS_RUN: LazyLock<String> = LazyLock::new(|| format!("{}#", StableId::random()));

/// A node with no name of its own goes by its place among such siblings, if each copy of its level
/// makes it. Among those that play adds, that place would soon be another node's.
fn step_to(node: &Gd<Node>, loaded_at: Option<Birth>) -> String {
    let name = node.get_name().to_string();
    let Some((class, _)) = name.rsplit_once('@').filter(|_| engine::is_engine_name(&name)) else {
        return name;
    };
    if loaded_at.is_some_and(|loaded_at| Birth::of(node.instance_id()) > loaded_at) {
        return format!("{class}@{}{}", *THIS_RUN, node.instance_id());
    }
    let index = node
        .get_parent()
        .and_then(|parent| named_by_engine(&parent, class).position(|it| it == *node));
    index.map_or_else(|| name.clone(), |index| format!("{class}@{index}"))
}

/// The children whose names the engine made from `class`, which starts with `@`.
fn named_by_engine(parent: &Gd<Node>, class: &str) -> impl Iterator<Item = Gd<Node>> {
    engine::children(parent).filter(move |child| {
        child.get_name().to_string().rsplit_once('@').is_some_and(|(start, _)| start == class)
            && !marker_index::ACTORS.has(child)
    })
}

pub fn base_node(base: NodeBase) -> Option<Gd<Node>> {
    let base = match base {
        NodeBase::Container(id) if id == ContainerId::tree_root().to_bytes() => {
            return Some(engine::tree()?.get_root()?.upcast());
        }
        NodeBase::Container(id) => Base::Container(ContainerId::from_bytes(id)),
        NodeBase::Actor(id) => Base::Actor(StableId::from_bytes(id)),
    };
    with(|world| base.node(world))
}

/// Only ever goes down the tree, whatever a save says.
pub fn follow(base: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    path.split('/').try_fold(base.clone(), |node, step| match step.rsplit_once('@') {
        _ if step.is_empty() || step == ".." => None,
        Some((class, index)) if engine::is_engine_name(step) => {
            match index.strip_prefix(&*THIS_RUN) {
                Some(id) => engine::node(InstanceId::try_from_i64(id.parse().ok()?)?)
                    .filter(|child| child.get_parent() == Some(node)),
                None => named_by_engine(&node, class).nth(index.parse().ok()?),
            }
        }
        _ => node.get_node_or_null(step),
    })
}
