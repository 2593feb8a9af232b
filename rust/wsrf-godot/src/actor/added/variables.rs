//! The script variables that matter before a node is in the tree.

use crate::engine::reflect;
use crate::state::capture::{Baseline, Delta, Stage};
use godot::prelude::*;

/// Gives a new node its variables before it enters the tree. Games set a poison's duration or its
/// victim between `new()` and `add_child()`, and its `_ready` counts on that.
pub fn write_early(baseline: &Baseline, delta: &Delta, component: usize, node: &Gd<Node>) {
    let fields = baseline.components[component].captured.fields();
    for (at, field) in fields.filter(|(_, field)| field.stage == Stage::Script) {
        if can_write_early(node, &field.name) {
            baseline.target_value(delta, component, at).restore(node, &field.name);
        }
    }
}

/// A setter may use an `@onready` variable, so it waits. One that is given as `set = method` does
/// not show as a setter, but has one of the usual names.
pub fn can_write_early(node: &Gd<Node>, variable: &StringName) -> bool {
    let bare = variable.to_string();
    let bare = bare.trim_start_matches('_');
    let setters = [format!("@{variable}_setter"), format!("set_{bare}"), format!("_set_{bare}")];
    node.is_instance_valid()
        && reflect::script_of(node).is_some()
        && !setters.iter().any(|setter| node.has_method(setter))
}
