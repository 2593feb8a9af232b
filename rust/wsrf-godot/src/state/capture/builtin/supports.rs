//! Wakes the bodies that slept on one that was teleported, which the engines leave in the air.

use crate::engine::{self, raw};
use crate::runtime::runtime;
use godot::classes::{
    PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, PhysicsTestMotionParameters2D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult2D, PhysicsTestMotionResult3D,
};
use godot::prelude::*;
use std::cell::LazyCell;

/// How far a resting body may be from its support, in metres and in pixels.
const REACH_3D: f32 = 0.04;
const REACH_2D: f32 = 2.0;
/// The engine's limit.
const MOST_CONTACTS: i32 = 32;

pub(super) fn note_teleport(body: &Gd<Node>, from: Variant) {
    runtime().capture.teleported.with(|all| all.push((body.instance_id(), from)));
}

fn is_rigid(node: InstanceId) -> bool {
    ["RigidBody3D", "RigidBody2D"].iter().any(|class| raw::is_of_class(node, class))
}

/// Call for each node that enters the tree.
pub fn note_possible_sleeper(node: InstanceId) {
    if is_rigid(node) {
        runtime().capture.rigid_bodies.with(|all| {
            if all.len() == all.capacity() {
                all.sort_unstable();
                all.dedup();
                all.retain(|&it| raw::is_alive(it));
                all.reserve(all.len());
            }
            all.push(node);
        });
    }
}

/// Many games have none, and need no search then.
fn has_rigid_bodies() -> bool {
    runtime().capture.rigid_bodies.with(|all| {
        while all.pop_if(|it| !raw::is_alive(*it)).is_some() {}
        !all.is_empty()
    })
}

/// `is_restored` tells the bodies that have just been given their state, and so must stay asleep.
pub fn wake_unsupported(mut is_restored: impl FnMut(&Gd<Node>) -> bool) {
    let teleported = runtime().capture.teleported.take();
    let (in_3d, in_2d) = (LazyCell::new(Contacts3D::new), LazyCell::new(Contacts2D::new));
    let mut touching = Vec::new();
    for (body, from) in teleported.into_iter().take_while(|_| has_rigid_bodies()) {
        if let Some(body) = raw::find::<PhysicsBody3D>(body).filter(|body| body.is_inside_tree()) {
            in_3d.find_touching(body.get_rid(), from.to(), &mut touching);
        } else if let Some(body) =
            raw::find::<PhysicsBody2D>(body).filter(|body| body.is_inside_tree())
        {
            in_2d.find_touching(body.get_rid(), from.to(), &mut touching);
        }
    }
    for neighbour in
        touching.into_iter().filter_map(|id| engine::node(InstanceId::try_from_i64(id as i64)?))
    {
        if is_rigid(neighbour.instance_id()) && !is_restored(&neighbour) {
            engine::set(&neighbour, engine::name!("sleeping"), &false.to_variant());
        }
    }
}

struct Contacts3D {
    test: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    is_jolt: bool,
}

impl Contacts3D {
    fn new() -> Self {
        let mut test = PhysicsTestMotionParameters3D::new_gd();
        test.set_margin(REACH_3D);
        test.set_max_collisions(MOST_CONTACTS);
        test.set_recovery_as_collision_enabled(true);
        let is_jolt = engine::setting("physics/3d/physics_engine").to_string() == "Jolt Physics";
        Self { test, result: PhysicsTestMotionResult3D::new_gd(), is_jolt }
    }

    fn find_touching(&self, body: Rid, place: Transform3D, found: &mut Vec<u64>) {
        let (Self { test, result, is_jolt }, mut server) = (self, PhysicsServer3D::singleton());
        // A disabled body is in no space.
        if !server.body_get_space(body).is_valid() {
            return;
        }
        test.clone().set_from(place);
        // What lies on a body need not be in its mask. Godot Physics wakes that by itself.
        let mask = is_jolt.then(|| server.body_get_collision_mask(body));
        if mask.is_some() {
            server.body_set_collision_mask(body, u32::MAX);
        }
        let is_touched = server.body_test_motion_ex(body, test).result(result).done();
        if let Some(mask) = mask {
            server.body_set_collision_mask(body, mask);
        }
        if is_touched {
            found.extend(
                (0..result.get_collision_count())
                    .map(|at| result.get_collider_id_ex().collision_index(at).done()),
            );
        }
    }
}

struct Contacts2D(Gd<PhysicsTestMotionParameters2D>, Gd<PhysicsTestMotionResult2D>);

impl Contacts2D {
    fn new() -> Self {
        let mut test = PhysicsTestMotionParameters2D::new_gd();
        test.set_margin(REACH_2D);
        test.set_recovery_as_collision_enabled(true);
        Self(test, PhysicsTestMotionResult2D::new_gd())
    }

    /// In 2D a test finds only one body.
    fn find_touching(&self, body: Rid, place: Transform2D, found: &mut Vec<u64>) {
        if !PhysicsServer2D::singleton().body_get_space(body).is_valid() {
            return;
        }
        let (mut test, result, mut known) = (self.0.clone(), &self.1, Array::<Rid>::new());
        test.set_from(place);
        for _ in 0..MOST_CONTACTS {
            test.set_exclude_bodies(&known);
            if !PhysicsServer2D::singleton().body_test_motion_ex(body, &test).result(result).done()
            {
                break;
            }
            known.push(result.get_collider_rid());
            found.push(result.get_collider_id());
        }
    }
}
