//! Collision and motion. The physics server has its own copy of a body's state, a step ahead of
//! the node's, so it is asked and told directly.

use crate::capture::Stage;
use crate::capture::family::{Family, Part, Role, Target, When, computed, property};
use crate::engine::{self, name};
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d,
    physics_server_3d,
};
use godot::prelude::*;

pub static COLLISION: Family = Family {
    id: "WSRF.Collision",
    parts: &[
        Part::new(
            &["CollisionObject3D", "CollisionObject2D"],
            Stage::Looks,
            &[property("collision_layer"), property("collision_mask")],
        ),
        Part::new(
            &["CollisionShape3D", "CollisionShape2D", "ShapeCast3D", "ShapeCast2D"],
            Stage::Looks,
            &[property("shape")],
        ),
        Part::new(
            &["CollisionShape3D", "CollisionShape2D", "CollisionPolygon3D", "CollisionPolygon2D"],
            Stage::Looks,
            &[property("disabled")],
        ),
        Part::new(
            &["Area3D", "Area2D"],
            Stage::Looks,
            &[property("monitoring"), property("monitorable")],
        ),
        Part::new(
            &["RayCast3D", "RayCast2D", "ShapeCast3D", "ShapeCast2D"],
            Stage::Looks,
            &[property("enabled"), property("collision_mask")],
        ),
    ],
};

pub static RIGID_BODY: Family = Family {
    id: "WSRF.RigidBody",
    parts: &[
        Part::new(
            &["RigidBody3D"],
            Stage::Physics,
            &[
                property("axis_lock_linear_x"),
                property("axis_lock_linear_y"),
                property("axis_lock_linear_z"),
                property("axis_lock_angular_x"),
                property("axis_lock_angular_y"),
                property("axis_lock_angular_z"),
            ],
        ),
        Part::new(
            &["RigidBody3D", "RigidBody2D"],
            Stage::Physics,
            &[
                property("freeze_mode"),
                property("freeze"),
                property("mass"),
                property("gravity_scale"),
                property("lock_rotation"),
                property("constant_force"),
                property("constant_torque"),
                computed("sleeping", |node, _| is_asleep(node).to_variant()).settled(),
                computed("linear_velocity", read_velocity)
                    .settled()
                    .role(Role::StateUnless("sleeping")),
                computed("angular_velocity", read_velocity)
                    .settled()
                    .role(Role::StateUnless("sleeping")),
            ],
        )
        .settle(settle_rigid, When::Moved),
    ],
};

pub static KINEMATIC_BODY: Family = Family {
    id: "WSRF.KinematicBody",
    parts: &[
        Part::new(&["CharacterBody3D", "CharacterBody2D"], Stage::Physics, &[property("velocity")]),
        Part::new(
            &["StaticBody3D", "StaticBody2D"],
            Stage::Physics,
            &[property("constant_linear_velocity"), property("constant_angular_velocity")],
        ),
        // A platform's node shows a move only after the next step, so one may be under way unseen.
        Part::new(&["AnimatableBody3D", "AnimatableBody2D"], Stage::Physics, &[]).settle(
            |node, _| Body::of(node).into_iter().for_each(|body| body.teleport(node)),
            When::Target(|_| true),
        ),
        Part::new(
            &["CharacterBody3D", "CharacterBody2D", "StaticBody3D", "StaticBody2D"],
            Stage::Physics,
            &[],
        )
        .settle(
            |node, _| Body::of(node).into_iter().for_each(|body| body.teleport(node)),
            When::Moved,
        ),
    ],
};

/// `BodyState` and `BodyMode`, which both servers number alike.
const TRANSFORM: i32 = 0;
const LINEAR_VELOCITY: i32 = 1;
const ANGULAR_VELOCITY: i32 = 2;
const SLEEPING: i32 = 3;
const STATIC: i32 = 0;
const KINEMATIC: i32 = 1;

#[derive(Clone, Copy)]
enum Body {
    Spatial(Rid),
    Flat(Rid),
}

/// Runs the same code on the 3D or the 2D server.
macro_rules! on_server {
    ($body:expr, |$server:ident, $rid:ident, $enums:ident| $code:expr) => {
        match $body {
            Body::Spatial($rid) => {
                use physics_server_3d as $enums;
                let $server = &mut PhysicsServer3D::singleton();
                $code
            }
            Body::Flat($rid) => {
                use physics_server_2d as $enums;
                let $server = &mut PhysicsServer2D::singleton();
                $code
            }
        }
    };
}

impl Body {
    fn of(node: &Gd<Node>) -> Option<Self> {
        match node.clone().try_cast::<CollisionObject3D>() {
            Ok(body) => Some(Self::Spatial(body.get_rid())),
            Err(node) => Some(Self::Flat(node.try_cast::<CollisionObject2D>().ok()?.get_rid())),
        }
    }

    fn get(self, state: i32) -> Variant {
        on_server!(self, |server, rid, enums| server
            .body_get_state(rid, enums::BodyState::from_ord(state)))
    }

    fn set(self, state: i32, value: &Variant) {
        on_server!(self, |server, rid, enums| server.body_set_state(
            rid,
            enums::BodyState::from_ord(state),
            value
        ));
    }

    fn set_mode(self, mode: i32) {
        on_server!(self, |server, rid, enums| server
            .body_set_mode(rid, enums::BodyMode::from_ord(mode)));
    }

    fn is_kinematic(self) -> bool {
        on_server!(self, |server, rid, enums| server.body_get_mode(rid)
            == enums::BodyMode::KINEMATIC)
    }

    /// A kinematic body travels to its new place over the next step, dragging riders along and
    /// staying in areas meanwhile. A static one is simply there.
    fn teleport(self, node: &Gd<Node>) {
        let before = self.get(TRANSFORM);
        engine::call(node, name!("force_update_transform"), &[]);
        let transform = engine::get(node, name!("global_transform"));
        if transform.is_nil() {
            return;
        }
        self.set(TRANSFORM, &transform);
        if before == transform {
            return;
        }
        super::supports::note_teleport(node, before);
        if self.is_kinematic() {
            self.set_mode(STATIC);
            self.set(TRANSFORM, &transform);
            self.set_mode(KINEMATIC);
        }
    }
}

fn is_frozen(node: &Gd<Node>) -> bool {
    engine::get(node, name!("freeze")).booleanize()
}

/// Node and server must agree. The node lags behind a push, and Jolt calls a body asleep until its
/// first step. To the server a frozen body is static, which it reports as it pleases.
fn is_asleep(node: &Gd<Node>) -> bool {
    engine::get(node, name!("sleeping")).booleanize()
        && (Body::of(node).is_some_and(|body| body.get(SLEEPING).booleanize()) || is_frozen(node))
}

/// Zero while frozen or asleep, whatever remnant the server has kept.
fn read_velocity(node: &Gd<Node>, name: &StringName) -> Variant {
    let Some(body) = Body::of(node) else {
        return Variant::nil();
    };
    let velocity =
        body.get(if name == name!("linear_velocity") { LINEAR_VELOCITY } else { ANGULAR_VELOCITY });
    match velocity.get_type() {
        _ if !is_frozen(node) && !is_asleep(node) => velocity,
        VariantType::VECTOR3 => Vector3::ZERO.to_variant(),
        VariantType::VECTOR2 => Vector2::ZERO.to_variant(),
        _ => 0.0.to_variant(),
    }
}

/// The order matters: moving a body wakes it, and Jolt drops a velocity that is set while frozen.
fn settle_rigid(node: &Gd<Node>, target: &Target) {
    Body::of(node).into_iter().for_each(|body| body.teleport(node));
    let motion = [
        ("linear_velocity", name!("linear_velocity")),
        ("angular_velocity", name!("angular_velocity")),
    ];
    let moving = if is_frozen(node) { &[][..] } else { &motion };
    for (label, property) in moving.iter().chain(&[("sleeping", name!("sleeping"))]) {
        if let Some(value) = (target.values)(label) {
            engine::set(node, property, &value);
        }
    }
}
