//! The `wsrf_id` and `wsrf_regions` metadata, read alike in the game and in the editor.

use crate::engine::{self, diagnostics, name};
use godot::prelude::*;
use wsrf_core::LocalId;

pub fn is_id(value: &Variant) -> bool {
    is_text(value) || value.get_type() == VariantType::INT
}

pub fn is_regions(value: &Variant) -> bool {
    match value.get_type() {
        VariantType::PACKED_STRING_ARRAY => true,
        VariantType::ARRAY => {
            crate::state::value::items_of(value).iter().all(|item| item.is_nil() || is_text(item))
        }
        _ => is_text(value),
    }
}

fn is_text(value: &Variant) -> bool {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME)
}

pub(super) fn id(node: &Gd<Node>) -> Option<LocalId> {
    LocalId::pinned(&read(node, name!("wsrf_id"), is_id)?.to_string())
}

pub fn regions(node: &Gd<Node>) -> Option<Variant> {
    read(node, name!("wsrf_regions"), is_regions)
}

fn read(node: &Gd<Node>, key: &StringName, fits: fn(&Variant) -> bool) -> Option<Variant> {
    let value = engine::raw::has_meta(node, key).then(|| node.get_meta(key))?;
    if fits(&value) {
        return Some(value);
    }
    diagnostics::warn(format!(
        "the {key} metadata of \"{}\" is not text, and is ignored. Make it a String",
        node.get_name()
    ));
    None
}
