//! The script variables that matter before a node is in the tree.

use crate::engine::{self, reflect};
use crate::state::capture::{Baseline, Delta, Field, Stage};
use crate::state::value::{self, Value};
use crate::world;
use godot::prelude::*;
use std::cell::LazyCell;
use wsrf_core::Key;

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

fn is_null(value: &Variant) -> bool {
    value::identical(&Variant::nil(), value)
}

/// Notes which variables a runtime actor's spawner may have set. Call before its `_ready`, which is to
/// find the others null again.
pub fn note_given(key: Key, node: &Gd<Node>) {
    let Some(variables) = engine::variables::of(node).filter(|_| !node.is_node_ready()) else {
        return;
    };
    for (name, access) in &variables.nullable {
        if !is_null(&engine::variables::read_as(node, name, *access)) {
            world::data(key, |data| {
                let given = &mut data.extra_mut().given;
                given.extend((!given.contains(name)).then(|| name.clone()));
            });
        }
    }
}

pub fn given(key: Key) -> Vec<StringName> {
    world::data(key, |data| Some(data.extra()?.given.clone())).flatten().unwrap_or_default()
}

/// Gives the new node of a runtime actor the variables that its spawner has set before `add_child()`.
pub fn fill_in_all(key: Key, baseline: &Baseline, node: &Gd<Node>) {
    let (given, own) = (given(key), LazyCell::new(|| baseline.positions()));
    let is_given = |field: &Field| field.stage == Stage::Script && given.contains(&field.name);
    for (field, value) in baseline.components[0].captured.held().filter(|it| is_given(it.0)) {
        let is_own = matches!(value, Value::Node(it) if own.contains_key(&it.id()));
        fill_in(node, &field.name, || (!is_own).then(|| value.to_variant()));
    }
}

/// Writes a variable that is null. Any other has its authored value, on which `_ready` may build.
pub fn fill_in(node: &Gd<Node>, variable: &StringName, value: impl FnOnce() -> Option<Variant>) {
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
