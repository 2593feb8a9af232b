//! The points of a soft body. In the tree its transform is always the identity, so only they tell
//! where it is.

use godot::classes::{Mesh, PhysicsServer3D};
use godot::prelude::*;

use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{ClassRule, computed};

pub const SOFT_BODY: ClassRule = ClassRule::new(
    &["SoftBody3D"],
    Stage::Other,
    &[computed("points", read).write(write).optional()],
);

/// `None` while the server has no points for it.
fn count(body: &Gd<Node>) -> Option<i32> {
    let mesh = engine::get(body, name!("mesh")).try_to::<Gd<Mesh>>().ok();
    let mesh = mesh.filter(|mesh| {
        mesh.get_surface_count() > 0 && body.is_inside_tree() && body.can_process()
    })?;
    Some(mesh.surface_get_arrays(0).front()?.try_to::<PackedVector3Array>().ok()?.len() as i32)
}

fn rid(body: &Gd<Node>) -> Rid {
    engine::call(body, name!("get_physics_rid"), &[]).to()
}

fn read(body: &Gd<Node>, _: &StringName) -> Variant {
    let (server, rid) = (PhysicsServer3D::singleton(), rid(body));
    let points = |count| {
        PackedVector3Array::from_iter(
            (0..count).map(|at| server.soft_body_get_point_global_position(rid, at)),
        )
    };
    count(body).map(|count| points(count).to_variant()).unwrap_or_default()
}

fn write(body: &Gd<Node>, _: &StringName, points: &Variant) {
    let is_array = points.get_type() == VariantType::PACKED_VECTOR3_ARRAY;
    let points = if is_array { points.to::<PackedVector3Array>() } else { Default::default() };
    if count(body) == Some(points.len() as i32) {
        let (mut server, rid) = (PhysicsServer3D::singleton(), rid(body));
        for (at, &point) in (0..).zip(points.as_slice()).filter(|(_, point)| point.is_finite()) {
            server.soft_body_move_point(rid, at, point);
        }
    }
}
