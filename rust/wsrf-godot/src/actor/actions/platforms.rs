//! Lets an action move an `AnimatableBody` at once.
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

impl UnsyncedBodies {
    pub fn add_those_of(&mut self, actor: Key) {
        let is_synced = |node: &Gd<Node>| {
            (node.is_a("AnimatableBody2D") || node.is_a("AnimatableBody3D"))
                && engine::get(node, name!("sync_to_physics")).booleanize()
        };
        let nodes = action::nodes_of(actor).into_iter().filter_map(|node| node.node());
        for body in nodes.filter(is_synced) {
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
