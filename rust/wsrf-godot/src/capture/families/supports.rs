//! Wakes the bodies that slept on one that was teleported, which the engines leave in the air.

use crate::engine;
use godot::classes::{
    PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, PhysicsTestMotionParameters2D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult2D, PhysicsTestMotionResult3D,
};
use godot::prelude::*;
use std::cell::RefCell;

/// How far a resting body may be from its support, in metres and in pixels.
const REACH_3D: f32 = 0.04;
const REACH_2D: f32 = 2.0;
/// The engine's limit.
const MOST_CONTACTS: i32 = 32;

thread_local! {
    /// Each body with the global transform that it had.
    static TELEPORTED: RefCell<Vec<(InstanceId, Variant)>> = RefCell::default();
}

pub(super) fn note_teleport(body: &Gd<Node>, from: Variant) {
    TELEPORTED.with_borrow_mut(|all| all.push((body.instance_id(), from)));
}

/// `is_restored` tells the bodies that have just been given their state, and so must stay asleep.
pub fn wake_unsupported(mut is_restored: impl FnMut(&Gd<Node>) -> bool) {
    for (body, from) in TELEPORTED.take() {
        let neighbours = engine::node(body)
            .filter(|body| body.is_inside_tree())
            .and_then(|body| touching(body, &from));
        for neighbour in neighbours
            .into_iter()
            .flatten()
            .filter_map(|id| engine::node(InstanceId::try_from_i64(id as i64)?))
        {
            let is_rigid = neighbour.is_class("RigidBody3D") || neighbour.is_class("RigidBody2D");
            if is_rigid && !is_restored(&neighbour) {
                engine::set(&neighbour, engine::name!("sleeping"), &false.to_variant());
            }
        }
    }
}

/// What `body` would touch at `place`.
fn touching(body: Gd<Node>, place: &Variant) -> Option<Vec<u64>> {
    match body.try_cast::<PhysicsBody3D>() {
        Ok(body) => {
            let (mut test, result) =
                (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
            test.set_from(place.try_to().ok()?);
            test.set_margin(REACH_3D);
            test.set_max_collisions(MOST_CONTACTS);
            test.set_recovery_as_collision_enabled(true);
            PhysicsServer3D::singleton()
                .body_test_motion_ex(body.get_rid(), &test)
                .result(&result)
                .done();
            Some(
                (0..result.get_collision_count())
                    .map(|at| result.get_collider_id_ex().collision_index(at).done())
                    .collect(),
            )
        }
        Err(body) => {
            let body = body.try_cast::<PhysicsBody2D>().ok()?;
            let (mut test, result) =
                (PhysicsTestMotionParameters2D::new_gd(), PhysicsTestMotionResult2D::new_gd());
            test.set_from(place.try_to().ok()?);
            test.set_margin(REACH_2D);
            test.set_recovery_as_collision_enabled(true);
            // In 2D a test tells of one body only.
            let mut found = Array::<Rid>::new();
            let next = |_| {
                test.set_exclude_bodies(&found);
                let touches = PhysicsServer2D::singleton()
                    .body_test_motion_ex(body.get_rid(), &test)
                    .result(&result)
                    .done();
                found.push(result.get_collider_rid());
                touches.then(|| result.get_collider_id())
            };
            Some((0..MOST_CONTACTS).map_while(next).collect())
        }
    }
}
