//! The built-in capturers. A new one is one file, and one line in [`ALL`].

mod angles;
pub(super) mod animated;
mod animation;
mod area_channels;
mod audio;
mod blend_tree;
mod bodies;
pub(super) mod bones;
pub(super) mod cameras;
pub(super) mod cells;
pub(super) mod drawn;
pub(super) mod joints;
mod looks;
mod navigation;
mod node;
pub(super) mod overlaps;
mod particles;
pub(super) mod shape_pairs;
mod soft_body;
mod spatial;
pub(super) mod stored;
mod supports;
mod timer;

pub(super) use animated::animated;
pub(super) use audio::is_animations_stream;
pub(super) use blend_tree::{parameter, parameters};
pub(super) use node::report_uncapturable_metadata;
pub use spatial::is_placement;
pub(super) use spatial::{remainder, shifted};
pub use supports::note_possible_sleeper;

use super::rules::BuiltinCapturer;
use super::{
    Field,
    rules::{PropertyRule, Role, Write},
};
use crate::engine::IsA;
use godot::prelude::*;

pub(super) const ALL: [&BuiltinCapturer; 13] = [
    &node::NODE,
    &spatial::SPATIAL,
    &bodies::COLLISION,
    &bodies::RIGID_BODY,
    &bodies::KINEMATIC_BODY,
    &looks::MESH,
    &looks::SPRITE,
    &looks::LIGHT,
    &audio::AUDIO,
    &particles::PARTICLES,
    &animation::ANIMATION,
    &timer::TIMER,
    &stored::STORED,
];

pub const NODE: &str = "WSRF.Node";
pub const COLLISION: &str = "WSRF.Collision";
pub const STORED: &str = "WSRF.Stored";
pub const SPATIAL: &str = "WSRF.Spatial";
pub const ANIMATION: &str = "WSRF.Animation";
// These find their properties on each actor, rather than by class.
pub const ANIMATED: &str = "WSRF.Animated";
pub const SCRIPT: &str = "WSRF.Script";
pub const EXTRA: &str = "WSRF.Extra";
pub const CUSTOM: &str = "WSRF.Custom";

/// Does what must wait until every actor of an operation has its state. `is_restored` tells the
/// bodies that have just been given theirs, and so must stay asleep.
pub fn wake_unsupported(is_restored: impl FnMut(&Gd<Node>) -> bool) {
    joints::connect_joints();
    supports::wake_unsupported(is_restored);
}

/// The ids of the capturers that can be turned off.
pub(super) fn ids() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|capturer| capturer.id).chain([ANIMATED, SCRIPT])
}

/// The names that the rules capture of `node`. Some of them are not properties.
pub(super) fn names_for(node: &Gd<Node>) -> impl Iterator<Item = &'static str> {
    let rules = ALL.iter().flat_map(|capturer| capturer.rules);
    let rules = rules.filter(|rule| rule.classes.iter().any(|class| node.is_a(class)));
    rules.flat_map(|rule| rule.properties).map(|property_rule| property_rule.name)
}

/// Whether two names stand for the same state, or one for a part of the other's.
pub(super) fn is_same_state(node: &Gd<Node>, a: &str, b: &str) -> bool {
    let is_part = |part: &str, whole: &str| {
        let rest = part.strip_prefix(whole);
        rest.is_some_and(|rest| {
            rest.starts_with('/') || (whole == "draw_pass" && rest.starts_with('_'))
        })
    };
    a == b || is_part(a, b) || is_part(b, a) || spatial::is_same_state(node, a, b)
}

/// Whether `name` alone cannot be restored without the field, as a timer's `time_left` cannot
/// without whether it has stopped.
pub(super) fn goes_with(field: &Field, name: &str) -> bool {
    let is_finished =
        |it: &&PropertyRule| matches!(it.write, Write::ByFinish) || it.role == Role::Progress;
    let has = |name: &str| {
        field.rule.is_some_and(|rule| {
            rule.properties.iter().filter(is_finished).any(|it| it.name == name)
        })
    };
    *field.label == *name || (has(name) && has(&field.label))
}

/// Whether a stored property goes with a node's place in the tree, or only the editor changes it.
pub(super) fn is_structure(name: &str) -> bool {
    ["name", "owner", "unique_name_in_owner", "scene_file_path", "_import_path"].contains(&name)
        || name.starts_with("metadata/")
}
