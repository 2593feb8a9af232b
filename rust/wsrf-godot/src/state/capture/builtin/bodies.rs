//! Collision and motion. The physics server has its own copy of a body's state, a step ahead of
//! the node's, so that copy is read and written directly.

use crate::engine::IsA;
use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Role, Target, When, computed, property,
};
use crate::state::value::items_of;
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d,
    physics_server_3d,
};
use godot::prelude::*;

pub const COLLISION: BuiltinCapturer = BuiltinCapturer {
    id: super::COLLISION,
    rules: &[
        ClassRule::new(
            &["CollisionObject3D", "CollisionObject2D"],
            Stage::Looks,
            &[property("collision_layer"), property("collision_mask")],
        ),
        ClassRule::new(
            &["CollisionShape3D", "CollisionShape2D", "ShapeCast3D", "ShapeCast2D"],
            Stage::Looks,
            &[property("shape")],
        ),
        ClassRule::new(
            &["CollisionShape3D", "CollisionShape2D", "CollisionPolygon3D", "CollisionPolygon2D"],
            Stage::Looks,
            &[property("disabled")],
        ),
        ClassRule::new(
            &["Area3D", "Area2D"],
            Stage::Looks,
            &[property("monitoring"), property("monitorable")],
        ),
        ClassRule::new(
            &["RayCast3D", "RayCast2D", "ShapeCast3D", "ShapeCast2D"],
            Stage::Looks,
            &[property("enabled"), property("collision_mask")],
        ),
        ClassRule::new(
            &["PhysicsBody3D", "PhysicsBody2D"],
            Stage::Looks,
            &[computed("collision_exceptions", read_exceptions).write(write_exceptions).optional()],
        ),
    ],
};

pub const RIGID_BODY: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.RigidBody",
    rules: &[
        ClassRule::new(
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
        ClassRule::new(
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
                computed("sleeping", |node, _| is_asleep(node).to_variant()).written_by_finish(),
                computed("linear_velocity", read_velocity)
                    .written_by_finish()
                    .role(Role::StateUnless("sleeping")),
                computed("angular_velocity", read_velocity)
                    .written_by_finish()
                    .role(Role::StateUnless("sleeping")),
            ],
        )
        .finish(finish_rigid, When::Moved),
    ],
};

pub const KINEMATIC_BODY: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.KinematicBody",
    rules: &[
        ClassRule::new(
            &["CharacterBody3D", "CharacterBody2D"],
            Stage::Physics,
            &[property("velocity")],
        ),
        ClassRule::new(
            &["StaticBody3D", "StaticBody2D"],
            Stage::Physics,
            &[property("constant_linear_velocity"), property("constant_angular_velocity")],
        ),
        // A platform's node shows a move only after the next step, so one may be under way unseen.
        ClassRule::new(&["AnimatableBody3D", "AnimatableBody2D"], Stage::Physics, &[])
            .finish(finish_kinematic, When::Target(|_| true)),
        ClassRule::new(
            &["CharacterBody3D", "CharacterBody2D", "StaticBody3D", "StaticBody2D"],
            Stage::Physics,
            &[],
        )
        .finish(finish_kinematic, When::Moved),
    ],
};

/// The engine keeps an exception for a body that has been freed, and logs an error for each such
/// one as it lists them.
fn exceptions(body: &Gd<Node>) -> Vec<Variant> {
    let mut all = engine::without_errors(|| {
        let flat = engine::cast::<godot::classes::PhysicsBody2D>(body)
            .map(|it| it.get_collision_exceptions().upcast_any_array());
        let spatial = || {
            engine::cast::<godot::classes::PhysicsBody3D>(body)
                .map(|it| it.get_collision_exceptions().upcast_any_array())
        };
        flat.or_else(spatial).iter().flat_map(|all| all.iter_shared()).collect::<Vec<_>>()
    });
    all.retain(Variant::booleanize);
    all.sort_by_key(Variant::object_id_unchecked);
    all
}

fn read_exceptions(body: &Gd<Node>, _: &StringName) -> Variant {
    let has_any = || engine::raw::look(body, |it| it.has_any("get_collision_exceptions"));
    let all =
        if engine::without_errors(has_any) == Some(true) { exceptions(body) } else { Vec::new() };
    if all.is_empty() { Variant::nil() } else { VarArray::from_iter(all).to_variant() }
}

fn write_exceptions(body: &Gd<Node>, _: &StringName, wanted: &Variant) {
    let class = if body.is_a("PhysicsBody2D") { "PhysicsBody2D" } else { "PhysicsBody3D" };
    let is_body = |it: &Variant| {
        it.object_id_unchecked().and_then(engine::node).is_some_and(|it| it.is_class(class))
    };
    let (present, wanted) =
        (exceptions(body), Vec::from_iter(items_of(wanted).into_iter().filter(is_body)));
    for other in present.iter().filter(|it| !wanted.contains(it)) {
        engine::call(body, name!("remove_collision_exception_with"), std::slice::from_ref(other));
    }
    for other in wanted.iter().filter(|it| !present.contains(it)) {
        engine::call(body, name!("add_collision_exception_with"), std::slice::from_ref(other));
    }
}

/// `BodyState` and `BodyMode`, which both servers number alike.
const TRANSFORM: i32 = 0;
const LINEAR_VELOCITY: i32 = 1;
const ANGULAR_VELOCITY: i32 = 2;
const SLEEPING: i32 = 3;
const STATIC: i32 = 0;
const KINEMATIC: i32 = 1;

#[derive(Clone, Copy)]
enum ServerBody {
    In3D(Rid),
    In2D(Rid),
}

/// Runs the same code on the 3D or the 2D server.
macro_rules! on_server {
    ($body:expr, |$server:ident, $rid:ident, $enums:ident| $code:expr) => {
        match $body {
            ServerBody::In3D($rid) => {
                #[allow(unused_imports, reason = "some calls take no enum")]
                use physics_server_3d as $enums;
                let $server = &mut PhysicsServer3D::singleton();
                $code
            }
            ServerBody::In2D($rid) => {
                #[allow(unused_imports, reason = "some calls take no enum")]
                use physics_server_2d as $enums;
                let $server = &mut PhysicsServer2D::singleton();
                $code
            }
        }
    };
}

impl ServerBody {
    fn of(node: &Gd<Node>) -> Option<Self> {
        match engine::cast::<CollisionObject3D>(node) {
            Some(body) => Some(Self::In3D(body.get_rid())),
            None => Some(Self::In2D(engine::cast::<CollisionObject2D>(node)?.get_rid())),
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
    fn teleport(self, node: &Gd<Node>, is_rigid: bool) {
        let before = self.get(TRANSFORM);
        // What touches a moving body is awake too.
        let may_carry_sleepers = !is_rigid || self.get(SLEEPING).booleanize() || is_frozen(node);
        let Some(transform) = flush_transform(node) else {
            return;
        };
        self.set(TRANSFORM, &transform);
        if before == transform {
            return;
        }
        if may_carry_sleepers {
            super::supports::note_teleport(node, before);
        }
        if self.is_kinematic() {
            self.set_mode(STATIC);
            self.set(TRANSFORM, &transform);
            self.set_mode(KINEMATIC);
            // This wakes it for one step. Godot Physics tells an area only of bodies that are awake.
            self.set(TRANSFORM, &transform);
            // Jolt drops a conveyor's speed with the mode.
            if node.is_a("AnimatableBody3D") {
                for speed in [name!("constant_linear_velocity"), name!("constant_angular_velocity")]
                {
                    engine::set(node, speed, &engine::get(node, speed));
                }
            }
        }
    }
}

/// Has an area look for sleeping bodies in the next step. Godot Physics does so only once it has moved.
pub(super) fn refresh_area(area: &Gd<Node>) {
    if let Some(area) = ServerBody::of(area) {
        on_server!(area, |server, rid, _enums| {
            let transform = server.area_get_transform(rid);
            server.area_set_transform(rid, transform)
        });
    }
}

/// Runs `work` while the nodes stand at other global transforms, and then puts all back as it was.
pub(super) fn with_nodes_at(places: &[(Gd<Node>, Variant)], work: impl FnOnce()) {
    let note = |(node, _): &(Gd<Node>, Variant)| {
        let flat = [name!("position"), name!("rotation"), name!("scale"), name!("skew")];
        let local = if node.is_a("Node2D") { &flat[..] } else { &[name!("transform")] };
        let local: Vec<_> = local.iter().map(|&name| (name, engine::get(node, name))).collect();
        let states = [TRANSFORM, SLEEPING];
        (local, ServerBody::of(node).map(|body| (body, states.map(|it| (it, body.get(it))))))
    };
    let before: Vec<_> = places.iter().map(note).collect();
    let follow = |node: &Gd<Node>| {
        let Some(body) = ServerBody::of(node).filter(|_| engine::in_tree(node)) else {
            return false;
        };
        body.teleport(node, true);
        true
    };
    for (node, place) in places {
        engine::set(node, name!("global_transform"), place);
        follow(node);
    }
    work();
    for ((node, _), (local, server)) in places.iter().zip(before) {
        local.iter().for_each(|(name, value)| engine::set(node, name, value));
        if let Some((body, states)) = server.filter(|_| follow(node)) {
            states.iter().for_each(|(state, value)| body.set(*state, value));
        }
    }
}

/// Tells the server of the node's place now rather than before the next step, and returns it.
fn flush_transform(node: &Gd<Node>) -> Option<Variant> {
    if let Some(mut spatial) = engine::cast::<Node3D>(node) {
        spatial.force_update_transform();
        return engine::in_tree(node).then(|| spatial.get_global_transform().to_variant());
    }
    let mut flat = engine::cast::<Node2D>(node)?;
    flat.force_update_transform();
    engine::in_tree(node).then(|| flat.get_global_transform().to_variant())
}

fn is_frozen(node: &Gd<Node>) -> bool {
    engine::raw::flag(node, "is_freeze_enabled")
}

/// Node and server must agree. The node shows a push one step late, and Jolt calls a body asleep until its
/// first step. To the server a frozen body is static, and what it reports of one varies.
fn is_asleep(node: &Gd<Node>) -> bool {
    engine::raw::flag(node, "is_sleeping")
        && (ServerBody::of(node).is_some_and(|it| it.get(SLEEPING).booleanize()) || is_frozen(node))
}

/// Zero while frozen or asleep, whatever velocity the server has kept.
fn read_velocity(node: &Gd<Node>, name: &StringName) -> Variant {
    let state = if name == name!("linear_velocity") { LINEAR_VELOCITY } else { ANGULAR_VELOCITY };
    let Some(velocity) = ServerBody::of(node).map(|it| it.get(state)) else {
        return Variant::nil();
    };
    match velocity.get_type() {
        _ if !is_frozen(node) && !is_asleep(node) => velocity,
        VariantType::VECTOR3 => Vector3::ZERO.to_variant(),
        VariantType::VECTOR2 => Vector2::ZERO.to_variant(),
        _ => 0.0.to_variant(),
    }
}

fn finish_kinematic(node: &Gd<Node>, _: &Target) {
    if let Some(body) = ServerBody::of(node) {
        body.teleport(node, false);
    }
}

/// The order matters: moving a body wakes it, and Jolt drops a velocity that is set while frozen.
fn finish_rigid(node: &Gd<Node>, target: &Target) {
    if let Some(body) = ServerBody::of(node) {
        body.teleport(node, true);
    }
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
