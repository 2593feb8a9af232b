//! What a save has of the engine itself: the speed of time, and the keys that were held.

use super::entries::{structure, value_of};
use crate::engine::{self, name};
use crate::runtime::runtime;
use godot::classes::{ClassDb, Engine};
use godot::global::Key;
use godot::prelude::*;
use wsrf_core::snapshot::Entry;

const TIME_SCALE: &str = "@time_scale";
const HELD_KEYS: &str = "@held_keys";
const HELD_ACTIONS: &str = "@held_actions";

pub struct Moment {
    time_scale: f64,
    keys: Vec<i32>,
    actions: Vec<GString>,
}

fn ask(singleton: &StringName, method: &StringName, arguments: &[Variant]) -> Variant {
    Engine::singleton()
        .get_singleton(singleton)
        .map(|it| engine::call(&it, method, arguments))
        .unwrap_or_default()
}

fn input(method: &StringName, arguments: &[Variant]) -> Variant {
    ask(name!("Input"), method, arguments)
}

fn all_keys() -> impl Iterator<Item = i32> {
    (Key::SPACE.ord()..=Key::ASCIITILDE.ord()).chain(Key::ESCAPE.ord()..=Key::KP_9.ord())
}

fn is_key_down(key: &i32) -> bool {
    input(name!("is_key_pressed"), &[key.to_variant()]).booleanize()
}

fn is_action_down(action: &GString) -> bool {
    input(name!("is_action_pressed"), &[action.to_variant()]).booleanize()
}

pub(super) fn write() -> Vec<Entry> {
    let (mut entries, time_scale) = (Vec::new(), Engine::singleton().get_time_scale());
    // A game that is saved while its time stands still has to run after the load.
    if time_scale != 1.0 && time_scale > 0.0 {
        entries.push(structure(".", TIME_SCALE, &time_scale.to_variant()));
    }
    if input(name!("is_anything_pressed"), &[]).booleanize() {
        let actions = engine::strings(&ask(name!("InputMap"), name!("get_actions"), &[]));
        let actions = PackedStringArray::from_iter(actions.into_iter().filter(is_action_down));
        entries.push(structure(
            ".",
            HELD_KEYS,
            &PackedInt32Array::from_iter(all_keys().filter(is_key_down)).to_variant(),
        ));
        entries.push(structure(".", HELD_ACTIONS, &actions.to_variant()));
    }
    entries
}

/// `note` is that of the tree's root. It is `None` for a new game, and for a save of an older format.
pub(super) fn accept(note: Option<&[Entry]>) {
    runtime().save.moment.set(note.map(|note| {
        let value = |name| value_of(note, name).unwrap_or_default();
        let keys: PackedInt32Array = value(HELD_KEYS).try_to().unwrap_or_default();
        let is_action = |it: &GString| {
            ask(name!("InputMap"), name!("has_action"), &[it.to_variant()]).booleanize()
        };
        Moment {
            time_scale: value(TIME_SCALE)
                .try_to()
                .ok()
                .filter(|it: &f64| it.is_normal() && *it > 0.0)
                .unwrap_or(1.0),
            keys: all_keys().filter(|it| keys.as_slice().contains(it)).collect(),
            actions: engine::strings(&value(HELD_ACTIONS)).into_iter().filter(is_action).collect(),
        }
    }));
}

fn release(class: &str, properties: &[(&StringName, Variant)]) -> Gd<Object> {
    let event: Gd<Object> = ClassDb::singleton().instantiate(class).to();
    properties.iter().for_each(|(name, value)| engine::set(&event, name, value));
    input(name!("parse_input_event"), &[event.to_variant()]);
    event
}

/// Call when a load has ended, and its scene has entered. The loaded game has heard the held keys go
/// down, and would never hear them come up.
pub fn resume() {
    let Some(Moment { time_scale, keys, actions }) = runtime().save.moment.take() else {
        return;
    };
    Engine::singleton().set_time_scale(time_scale);
    let release_key = |key: i32| {
        release(
            "InputEventKey",
            &[name!("keycode"), name!("physical_keycode")].map(|it| (it, key.to_variant())),
        )
    };
    let released = Vec::from_iter(keys.into_iter().filter(|it| !is_key_down(it)).map(release_key));
    for action in actions.iter().filter(|it| !is_action_down(it)).map(ToGodot::to_variant) {
        let is_for_it = |event| {
            engine::call(event, name!("is_action"), std::slice::from_ref(&action)).booleanize()
        };
        if !released.iter().any(is_for_it) {
            release("InputEventAction", &[(name!("action"), action.clone())]);
        }
    }
}
