//! Lets an action move an `AnimatableBody` at once, or shows where it has sent one.
//!
//! With `sync_to_physics`, such a body goes back to where it was until the next physics step. A lift
//! whose tween is finished would then be captured in the middle of its ride.

use super::action;
use crate::engine::IsA;
use crate::engine::{self, name};
use godot::prelude::*;
use wsrf_core::Key;

/// The bodies whose `sync_to_physics` is off until this is dropped.
#[derive(Default)]
pub struct UnsyncedBodies(Vec<Gd<Node>>);

fn is_synced(node: &Gd<Node>) -> bool {
    (node.is_a("AnimatableBody2D") || node.is_a("AnimatableBody3D"))
        && engine::get(node, name!("sync_to_physics")).booleanize()
}

fn synced_bodies(actor: Key) -> impl Iterator<Item = Gd<Node>> {
    action::nodes_of(actor).filter_map(|node| node.node()).filter(is_synced)
}

impl UnsyncedBodies {
    pub fn add_those_of(&mut self, actor: Key) {
        for body in synced_bodies(actor) {
            engine::set(&body, name!("sync_to_physics"), &false.to_variant());
            self.0.push(body);
        }
    }
}

impl Drop for UnsyncedBodies {
    fn drop(&mut self) {
        for body in &self.0 {
            // The physics server must hear of the move first, or it would put the body back.
            if engine::in_tree(body) {
                engine::call(body, name!("force_update_transform"), &[]);
            }
            engine::set(body, name!("sync_to_physics"), &true.to_variant());
        }
    }
}

/// The bodies that keep what is written to them until this is dropped, each with its transform from
/// before. They then go back and tell the physics server, as they would have at the write.
pub struct HeldBodies(Vec<(Gd<Node>, Variant)>);

impl HeldBodies {
    pub fn of(actor: Key) -> Self {
        let is_listening = |body: &Gd<Node>| {
            engine::call(body, name!("is_local_transform_notification_enabled"), &[]).booleanize()
        };
        let hold = |body| {
            engine::call(&body, name!("set_notify_local_transform"), &[false.to_variant()]);
            let before = engine::get(&body, name!("transform"));
            (body, before)
        };
        Self(synced_bodies(actor).filter(is_listening).map(hold).collect())
    }
}

impl Drop for HeldBodies {
    fn drop(&mut self) {
        for (body, before) in
            self.0.iter().filter(|it| it.0.is_instance_valid() && is_synced(&it.0))
        {
            engine::call(body, name!("set_notify_local_transform"), &[true.to_variant()]);
            if engine::get(body, name!("transform")) != *before {
                engine::set(body, name!("position"), &engine::get(body, name!("position")));
            }
        }
    }
}
