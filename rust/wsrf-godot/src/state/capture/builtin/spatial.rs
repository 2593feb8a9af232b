//! Where a node is and whether it shows, in 3D, 2D and the GUI.

use super::angles;
use crate::engine::IsA;
use crate::engine::{self, name};
use crate::state::capture::component_values::ComponentValues;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, PropertyRule, Role, Target, When, computed, property,
};
use crate::state::capture::{Field, Stage};
use crate::state::value::Value;
use godot::classes::{AnimatableBody2D, AnimatableBody3D, Container};
use godot::prelude::*;

pub const SPATIAL: BuiltinCapturer = BuiltinCapturer {
    id: super::SPATIAL,
    rules: &[
        // `top_level` comes first, since setting it changes the local transform.
        ClassRule::new(&["Node3D", "CanvasItem"], Stage::Placement, &[property("top_level")]),
        ClassRule::new(&["BoneAttachment3D"], Stage::Tree, &[property("bone_name")]),
        // A follower works out its transform from this, so the transform alone would not last.
        ClassRule::new(
            &["PathFollow3D", "PathFollow2D"],
            Stage::Placement,
            &[property("progress")],
        ),
        ClassRule::new(&["Node3D"], Stage::Placement, &[placed("transform")])
            .finish(finish_transform, When::Differs),
        // Two sets of angles can give one transform, so these are written even if that is the same.
        ClassRule::new(
            &["Node3D"],
            Stage::Placement,
            &[computed(angles::LABEL, angles::read).role(Role::Progress).optional()],
        )
        .finish(angles::write, When::Target(angles::are_in)),
        ClassRule::new(
            &["Node2D"],
            Stage::Placement,
            &[placed("position"), placed("rotation"), placed("scale"), placed("skew")],
        )
        .finish(reset_interpolation, When::Differs),
        // Anchors and offsets give position and size, and still hold when the window has been resized.
        ClassRule::new(
            &["Control"],
            Stage::Placement,
            &[
                property("anchor_left"),
                property("anchor_top"),
                property("anchor_right"),
                property("anchor_bottom"),
                property("offset_left"),
                property("offset_top"),
                property("offset_right"),
                property("offset_bottom"),
                property("rotation"),
                property("scale"),
            ],
        )
        .finish(lay_out, When::Differs),
        ClassRule::new(&["Node3D", "CanvasItem"], Stage::Looks, &[property("visible")]),
        ClassRule::new(
            &["CanvasItem"],
            Stage::Looks,
            &[
                property("modulate"),
                property("self_modulate"),
                property("z_index"),
                property("material"),
            ],
        ),
    ],
};

const fn placed(name: &'static str) -> PropertyRule {
    property(name).write(write_placement)
}

/// An `AnimatableBody` that syncs to physics takes back what is written to it.
pub(super) fn write_placement(node: &Gd<Node>, property: &StringName, value: &Variant) {
    let sync = name!("sync_to_physics");
    let is_platform = engine::cast::<AnimatableBody3D>(node).is_some()
        || engine::cast::<AnimatableBody2D>(node).is_some();
    let syncs = is_platform && engine::get(node, sync).booleanize();
    if syncs {
        engine::set(node, sync, &false.to_variant());
    }
    engine::set(node, property, value);
    if syncs {
        engine::set(node, sync, &true.to_variant());
    }
}

fn finish_transform(node: &Gd<Node>, target: &Target) {
    angles::write(node, target);
    if engine::in_tree(node) {
        reset_interpolation(node, target);
    }
}

fn reset_interpolation(node: &Gd<Node>, _: &Target) {
    if node.get_tree().is_physics_interpolation_enabled() {
        node.clone().reset_physics_interpolation();
    }
}

/// A container decides its children's places, and may have been resized since.
fn lay_out(node: &Gd<Node>, _: &Target) {
    if let Some(mut container) =
        node.get_parent().and_then(|parent| engine::cast::<Container>(&parent))
    {
        container.queue_sort();
    }
}

/// Whether the field is part of where a node stands.
pub fn is_placement(field: &Field) -> bool {
    field.stage == Stage::Placement
}

const POSITION: u8 = 1;
const ROTATION: u8 = 2;
const SCALE: u8 = 4;
const SKEW: u8 = 8;
const SIZE: u8 = 16;

/// Which parts of a node's placement a property stands for.
fn aspects(name: &str) -> u8 {
    match name.strip_prefix("global_").unwrap_or(name) {
        "transform" | angles::LABEL => POSITION | ROTATION | SCALE | SKEW,
        "basis" => ROTATION | SCALE,
        "position" => POSITION,
        "rotation" | "rotation_degrees" | "quaternion" => ROTATION,
        "scale" => SCALE,
        "skew" => SKEW,
        "size" => SIZE,
        _ => 0,
    }
}

pub(super) fn is_same_state(node: &Gd<Node>, a: &str, b: &str) -> bool {
    let is_edge = |name: &str| name.starts_with("offset_") || name.starts_with("anchor");
    let moves_edges = |name: &str| aspects(name) & (POSITION | SIZE) != 0 || name == "layout_mode";
    if node.is_a("Control") && ((is_edge(a) && moves_edges(b)) || (is_edge(b) && moves_edges(a))) {
        return true;
    }
    aspects(a) & aspects(b) & !SIZE != 0 && (node.is_a("Node3D") || node.is_a("CanvasItem"))
}

/// What is left to capture of a 3D transform when a part of it is excluded.
pub fn remainder(
    node: &Gd<Node>,
    excluded: &[String],
) -> impl Iterator<Item = &'static str> + use<> {
    let gone = excluded.iter().fold(0, |gone, name| gone | aspects(name)) & !(SIZE | SKEW);
    let is_split = gone != 0 && node.is_a("Node3D");
    ["position", "rotation", "scale"]
        .into_iter()
        .filter(move |name| is_split && aspects(name) & gone == 0)
}

/// The position fields among `value`'s, moved by `offset`. An offset of the other dimension moves none.
pub fn shifted(
    captured: &ComponentValues,
    value: impl Fn(usize) -> Option<Value>,
    offset: &Variant,
) -> Vec<(usize, Variant)> {
    let shift = |(at, field): (usize, &Field)| {
        let Some(Value::Plain(old)) = value(at).filter(|_| aspects(&field.label) & POSITION != 0)
        else {
            return None;
        };
        let moved = match old.try_to::<Transform3D>() {
            Ok(transform) => transform.translated(offset.try_to().ok()?).to_variant(),
            Err(_) if old.get_type() == offset.get_type() => {
                old.evaluate(offset, VariantOperator::ADD)?
            }
            Err(_) => return None,
        };
        Some((at, moved))
    };
    captured.fields_in(Stage::Placement).filter_map(shift).collect()
}
