//! The editor's tools.

use godot::prelude::*;

pub fn warnings_for(_node: &Gd<Node>) -> PackedStringArray {
    PackedStringArray::new()
}
