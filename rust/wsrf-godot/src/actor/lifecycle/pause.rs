//! Keeps an actor from running between the frames of an operation that has a budget.

use crate::engine::{self, name};
use crate::state::value::identical;
use crate::world::{self, Paused};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use wsrf_core::{Key, Target};

/// `CollisionObject2D.DisableMode`, which its 3D twin numbers alike.
const MAKE_STATIC: i32 = 1;
const KEEP_ACTIVE: i32 = 2;

pub fn pause(key: Key) {
    let is_paused = world::with(|world| world.paused.contains(key));
    let Some(view) = world::view(key, Target::Baseline).filter(|_| !is_paused) else {
        return;
    };
    let nodes: Vec<_> = view.first.baseline.components.iter().filter_map(|it| it.node()).collect();
    let mut changes = Vec::new();
    let mut change = |node: &Gd<Node>, property: &'static StringName, to: Option<Variant>| {
        let from = engine::get(node, property);
        if let Some(to) = &to {
            engine::set(node, property, to);
        }
        changes.push(Paused { node: node.instance_id_unchecked(), property, from, to });
    };
    for node in nodes.iter().filter(|node| is_a(node, ["CollisionObject2D", "CollisionObject3D"])) {
        // A disabled body leaves its space by default, which areas would report as an exit.
        let is_still = |property| engine::get(node, property).booleanize();
        let is_moving = is_a(node, ["RigidBody2D", "RigidBody3D"])
            && !is_still(name!("sleeping"))
            && !is_still(name!("freeze"));
        if is_moving {
            change(node, name!("linear_velocity"), None);
            change(node, name!("angular_velocity"), None);
        }
        let mode = if is_moving { MAKE_STATIC } else { KEEP_ACTIVE };
        change(node, name!("disable_mode"), Some(mode.to_variant()));
    }
    for node in nodes.iter().filter(|node| node.is_instance_valid()) {
        if node.instance_id() == view.nodes.actor.id()
            || node.get_process_mode() != ProcessMode::INHERIT
        {
            change(node, name!("process_mode"), Some(ProcessMode::DISABLED.to_variant()));
        }
    }
    world::with(|world| world.paused.insert(key, changes));
}

fn is_a(node: &Gd<Node>, classes: [&str; 2]) -> bool {
    node.is_instance_valid() && classes.into_iter().any(|class| node.is_class(class))
}

/// Undoes [`pause`], if the actor is paused. A value that the game has set meanwhile stays.
pub fn resume(key: Key) {
    let changes = world::with(|world| world.paused.take(key));
    for Paused { node, property, from, to } in changes.into_iter().rev() {
        let is_ours =
            |node: &Gd<Node>| to.iter().all(|to| identical(to, &engine::get(node, property)));
        if let Some(node) = engine::node(node).filter(is_ours) {
            engine::set(&node, property, &from);
        }
    }
}

/// For the end of an operation, when only those are left whose tasks ended early.
pub fn resume_all() {
    world::with(|world| world.paused.keys()).into_iter().for_each(resume);
}
