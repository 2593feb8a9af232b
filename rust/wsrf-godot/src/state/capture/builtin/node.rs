//! Every node: processing, groups and metadata. Names that start with `_` are the engine's.

use crate::engine::{self, Diagnostics};
use crate::state::capture::Stage;
use crate::state::capture::rules::{BuiltinCapturer, ClassRule, accessors, computed, property};
use crate::state::value::{Value, items_of};
use godot::prelude::*;

pub const NODE: BuiltinCapturer = BuiltinCapturer {
    id: super::NODE,
    rules: &[ClassRule::new(
        &["Node"],
        Stage::Tree,
        &[
            property("process_mode"),
            accessors("process", "is_processing", "set_process"),
            accessors("physics_process", "is_physics_processing", "set_physics_process"),
            accessors("process_input", "is_processing_input", "set_process_input"),
            accessors(
                "process_shortcut_input",
                "is_processing_shortcut_input",
                "set_process_shortcut_input",
            ),
            accessors(
                "process_unhandled_input",
                "is_processing_unhandled_input",
                "set_process_unhandled_input",
            ),
            accessors(
                "process_unhandled_key_input",
                "is_processing_unhandled_key_input",
                "set_process_unhandled_key_input",
            ),
            computed("groups", read_groups).probe("get_groups").write(write_groups),
            computed("metadata", read_metadata).probe("get_meta_list").write(write_metadata),
        ],
    )],
};

/// Sorted, since the engine's order depends on history.
fn own_names(names: Array<StringName>) -> Vec<String> {
    let mut names: Vec<_> = names.iter_shared().map(|name| name.to_string()).collect();
    names.retain(|name| !name.starts_with('_'));
    names.sort_unstable();
    names
}

fn read_groups(node: &Gd<Node>, _: &StringName) -> Variant {
    let groups = own_names(node.get_groups());
    if groups.is_empty() { Variant::nil() } else { engine::packed(groups).to_variant() }
}

fn write_groups(node: &Gd<Node>, _: &StringName, value: &Variant) {
    let (mut node, wanted) = (node.clone(), engine::texts(value));
    for group in own_names(node.get_groups()).iter().filter(|group| !wanted.contains(group)) {
        node.remove_from_group(group);
    }
    for group in wanted.iter().filter(|group| !group.is_empty() && !group.starts_with('_')) {
        node.add_to_group(group);
    }
}

fn metadata(node: &Gd<Node>) -> impl Iterator<Item = (String, Variant)> {
    let names = own_names(node.get_meta_list()).into_iter().filter(|name| name != "wsrf_id");
    names.map(|name| (node.get_meta(&name), name)).map(|(value, name)| (name, value))
}

/// An entry that is too big to capture has null, which no real entry can have. So it shows as a
/// change, and is reported.
fn captured_metadata(node: &Gd<Node>) -> impl Iterator<Item = (String, Variant)> {
    metadata(node).filter_map(|(name, value)| match Value::capture(&value) {
        Ok(captured) => (!captured.any(|it| matches!(it, Value::Skipped))).then_some((name, value)),
        Err(_) => Some((name, Variant::nil())),
    })
}

/// Reports each entry that cannot be captured. The other entries are captured all the same.
pub fn report_uncapturable_metadata(node: &Gd<Node>, diagnostics: &mut Diagnostics) {
    for (name, value) in metadata(node) {
        if let Err(cause) = Value::capture(&value) {
            diagnostics.past_limit(format!(
                "the metadata \"{name}\" {cause}, so it is left alone. Start its name with _"
            ));
        }
    }
}

fn read_metadata(node: &Gd<Node>, _: &StringName) -> Variant {
    let mut metadata = VarDictionary::new();
    captured_metadata(node).for_each(|(name, value)| metadata.set(&name.to_variant(), &value));
    if metadata.is_empty() { Variant::nil() } else { metadata.to_variant() }
}

fn write_metadata(node: &Gd<Node>, _: &StringName, value: &Variant) {
    let items = items_of(value);
    let wanted: Vec<_> =
        items.chunks_exact(2).map(|pair| (pair[0].to_string(), &pair[1])).collect();
    let present: Vec<_> = captured_metadata(node).map(|(name, _)| name).collect();
    let mut node = node.clone();
    for name in present.iter().filter(|name| !wanted.iter().any(|(wanted, _)| wanted == *name)) {
        node.remove_meta(name);
    }
    for (name, value) in wanted {
        if !name.starts_with('_') && name != "wsrf_id" && !value.is_nil() {
            node.set_meta(&name, value);
        }
    }
}
