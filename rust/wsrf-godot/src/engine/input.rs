//! Calls of `Input` and `InputMap`, whose classes are not compiled in.

use super::name;
use godot::classes::Engine;
use godot::prelude::*;

fn ask(singleton: &StringName, method: &StringName, arguments: &[Variant]) -> Variant {
    Engine::singleton()
        .get_singleton(singleton)
        .map(|it| super::call(&it, method, arguments))
        .unwrap_or_default()
}

pub fn call(method: &StringName, arguments: &[Variant]) -> Variant {
    ask(name!("Input"), method, arguments)
}

pub fn actions() -> Vec<GString> {
    super::strings(&ask(name!("InputMap"), name!("get_actions"), &[]))
}

/// Whether an action has been pressed or released since the last frame or physics step.
pub fn is_any_action_just_changed() -> bool {
    let methods = [name!("is_action_just_pressed"), name!("is_action_just_released")];
    actions()
        .iter()
        .any(|it| methods.iter().any(|method| call(method, &[it.to_variant()]).booleanize()))
}
