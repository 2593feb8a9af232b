//! The script variables that matter before a node is in the tree.

use crate::engine::{self, reflect};
use crate::state::capture::{Baseline, Delta, Stage};
use crate::state::value::{self, Value};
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

/// Gives the new node of a runtime actor the variables that its spawner has set before `add_child()`.
pub fn fill_in_all(baseline: &Baseline, node: &Gd<Node>) {
    let (variables, own) = (baseline.components[0].captured.held(), baseline.positions());
    for (field, value) in variables.filter(|(field, _)| field.stage == Stage::Script) {
        let is_own = matches!(value, Value::Node(it) if own.contains_key(&it.id()));
        fill_in(node, &field.name, || (!is_own).then(|| value.to_variant()));
    }
}

/// Writes a variable that is null. Any other has its authored value, on which `_ready` may build.
pub fn fill_in(node: &Gd<Node>, variable: &StringName, value: impl FnOnce() -> Option<Variant>) {
    let is_null = |it: &Variant| value::identical(&Variant::nil(), it);
    let is_declared = |script| reflect::variables(&script).iter().any(|it| it.name == *variable);
    if is_null(&engine::variables::read(node, variable))
        && reflect::script_of(node).is_some_and(is_declared)
        && let Some(value) = value().filter(|it| !is_null(it) && can_write_early(node, variable))
    {
        engine::set(node, variable, &value);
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
