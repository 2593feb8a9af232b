//! The keys and actions that were held at a save. The loaded game has heard them go down, and would
//! never hear them come up.

use crate::engine::{self, input, name};
use crate::save::entries::{structure, value_of};
use godot::classes::ClassDb;
use godot::global::Key;
use godot::prelude::*;
use wsrf_core::snapshot::Entry;

const HELD_KEYS: &str = "@held_keys";
const HELD_ACTIONS: &str = "@held_actions";

pub struct HeldInput {
    keys: Vec<i32>,
    actions: Vec<GString>,
}

fn all_keys() -> impl Iterator<Item = i32> {
    (Key::SPACE.ord()..=Key::ASCIITILDE.ord()).chain(Key::ESCAPE.ord()..=Key::KP_9.ord())
}

fn is_key_down(key: &i32) -> bool {
    input::call(name!("is_key_pressed"), &[key.to_variant()]).booleanize()
}

fn is_action_down(action: &GString) -> bool {
    input::call(name!("is_action_pressed"), &[action.to_variant()]).booleanize()
}

pub fn write() -> Vec<Entry> {
    if !input::call(name!("is_anything_pressed"), &[]).booleanize() {
        return Vec::new();
    }
    let keys = PackedInt32Array::from_iter(all_keys().filter(is_key_down));
    let actions = PackedStringArray::from_iter(input::actions().into_iter().filter(is_action_down));
    vec![
        structure(".", HELD_KEYS, &keys.to_variant()),
        structure(".", HELD_ACTIONS, &actions.to_variant()),
    ]
}

fn send_release(class: &str, properties: &[(&StringName, Variant)]) -> Gd<Object> {
    let event: Gd<Object> = ClassDb::singleton().instantiate(class).to();
    properties.iter().for_each(|(name, value)| engine::set(&event, name, value));
    input::call(name!("parse_input_event"), &[event.to_variant()]);
    event
}

impl HeldInput {
    pub fn read(note: &[Entry]) -> Self {
        let value = |name| value_of(note, name).unwrap_or_default();
        let keys: PackedInt32Array = value(HELD_KEYS).try_to().unwrap_or_default();
        let (mut actions, known) =
            (engine::strings(&value(HELD_ACTIONS)), std::cell::LazyCell::new(input::actions));
        actions.retain(|it| known.contains(it));
        Self { keys: all_keys().filter(|it| keys.as_slice().contains(it)).collect(), actions }
    }

    /// Tells the game of those that are up now.
    pub fn release(self) {
        let release_key = |key: i32| {
            let codes = [name!("keycode"), name!("physical_keycode")];
            send_release("InputEventKey", &codes.map(|it| (it, key.to_variant())))
        };
        let up = self.keys.into_iter().filter(|it| !is_key_down(it));
        let released = Vec::from_iter(up.map(release_key));
        for action in self.actions.iter().filter(|it| !is_action_down(it)).map(ToGodot::to_variant)
        {
            let is_for_it = |event| {
                engine::call(event, name!("is_action"), std::slice::from_ref(&action)).booleanize()
            };
            if !released.iter().any(is_for_it) {
                send_release("InputEventAction", &[(name!("action"), action.clone())]);
            }
        }
    }
}
