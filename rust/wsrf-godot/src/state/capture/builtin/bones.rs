//! The poses of a skeleton's bones. Reading one by its property's name has the engine take that name
//! apart each time.

use crate::engine::{self, raw::Getter};
use crate::state::capture::Field;
use crate::state::capture::rules::Write;
use godot::classes::Skeleton3D;
use godot::prelude::*;

/// The property that has one part of a bone's pose.
pub(super) fn property(node: &Gd<Node>, bone: &str, part: &str) -> Option<StringName> {
    let index = engine::cast::<Skeleton3D>(node)?.find_bone(bone);
    (index >= 0).then(|| format!("bones/{index}/{part}").as_str().into())
}

/// Gives the field a typed getter and setter if it is such a property.
pub fn with_accessors(node: &Gd<Node>, field: Field) -> Field {
    let find = || {
        let (index, part) = field.label.strip_prefix("bones/")?.split_once('/')?;
        let write = match part {
            "position" => {
                |node: &_, at, it: &_| set(node, at, it, Skeleton3D::set_bone_pose_position)
            }
            "rotation" => {
                |node: &_, at, it: &_| set(node, at, it, Skeleton3D::set_bone_pose_rotation)
            }
            "scale" => |node: &_, at, it: &_| set(node, at, it, Skeleton3D::set_bone_pose_scale),
            _ => return None,
        };
        let (getter, index) =
            (Getter::find(node, &format!("get_bone_pose_{part}"))?, index.parse().ok()?);
        Some((getter.of_item(index), Write::Item(write, index)))
    };
    match find() {
        Some((getter, write)) => Field { getter: Some(getter), write, ..field },
        None => field,
    }
}

fn set<T: FromGodot>(node: &Gd<Node>, at: i32, value: &Variant, set: fn(&mut Skeleton3D, i32, T)) {
    if let Some((mut skeleton, value)) = engine::cast::<Skeleton3D>(node).zip(value.try_to().ok()) {
        set(&mut skeleton, at, value);
    }
}

/// The names of the node's bones, if it is a skeleton.
pub fn names(node: &Gd<Node>) -> impl Iterator<Item = GString> + use<> {
    let skeleton = engine::cast::<Skeleton3D>(node).into_iter();
    skeleton.flat_map(|it| (0..it.get_bone_count()).map(move |at| it.get_bone_name(at)))
}
