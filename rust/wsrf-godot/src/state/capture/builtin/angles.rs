//! A `Node3D`'s rotation and scale, where its transform does not tell them.
//!
//! After a transform is written, the engine works out angles and a scale that give it. Those are
//! not the game's own if it had turned the node far, mirrored it or shrunk it to nothing. A script
//! that then changes one angle gets another result.

use crate::engine::{self, name};
use crate::state::capture::rules::Target;
use godot::builtin::real_consts::{FRAC_PI_2, PI};
use godot::prelude::*;

/// As a part of `transform`, it is excluded along with that.
pub const LABEL: &str = "transform/angles";

const TOLERANCE: real = 1e-4;
/// Near the end of their range, angles are worked out less exactly.
const MARGIN: real = 0.05;

/// The rotation and the scale, or nil if the engine would work out the same.
pub fn read(node: &Gd<Node>, _: &StringName) -> Variant {
    let Some(node) = engine::cast::<Node3D>(node) else {
        return Variant::nil();
    };
    let (rotation, scale) = (node.get_rotation(), node.get_scale());
    let is_within =
        |limit: real| rotation.to_array().iter().all(|angle| angle.abs() < limit - MARGIN);
    let is_positive = scale.to_array().iter().all(|&factor| factor > TOLERANCE);
    if is_positive && is_within(FRAC_PI_2) {
        return Variant::nil();
    }
    let (basis, order) = (node.get_basis(), node.get_rotation_order());
    if basis.determinant().abs() > TOLERANCE.powi(3) && is_within(PI + 2.0 * MARGIN) {
        let unit = basis * Basis::from_scale(Vector3::ONE / basis.get_scale());
        let is_same = |a: Vector3, b: Vector3| (a - b).length() < TOLERANCE * a.length().max(1.0);
        if is_same(scale, basis.get_scale()) && is_same(rotation, unit.get_euler_with(order)) {
            return Variant::nil();
        }
    }
    PackedVector3Array::from([rotation, scale]).to_variant()
}

pub fn are_in(target: &Target) -> bool {
    angles_in(target).is_some()
}

/// gdext turns any value into a packed array without an error, so the type is checked first.
fn angles_in(target: &Target) -> Option<PackedVector3Array> {
    let is_array = |value: &Variant| value.get_type() == VariantType::PACKED_VECTOR3_ARRAY;
    (target.values)(LABEL).filter(is_array).map(|angles| angles.to())
}

/// Angles that do not give the node's transform are skipped. They are the baseline's, under a
/// transform from a save that had no angles.
pub fn write(node: &Gd<Node>, target: &Target) {
    let Some(angles) = angles_in(target) else {
        return;
    };
    let (Some(spatial), &[rotation, scale]) = (engine::cast::<Node3D>(node), angles.as_slice())
    else {
        return;
    };
    let basis =
        Basis::from_euler(spatial.get_rotation_order(), rotation) * Basis::from_scale(scale);
    let mut rows = basis.rows.into_iter().zip(spatial.get_basis().rows);
    let is_fitting = rows.all(|(a, b)| (a - b).length() <= TOLERANCE * scale.length());
    if is_fitting && (spatial.get_rotation(), spatial.get_scale()) != (rotation, scale) {
        super::spatial::write_placement(node, name!("rotation"), &rotation.to_variant());
        super::spatial::write_placement(node, name!("scale"), &scale.to_variant());
    }
}
