//! What a save has of the engine itself: the speed of time, and the keys that were held. When it
//! holds the whole game, it has the focus and the tree's metadata too.

use super::entries::{structure, value_of};
use crate::actor::implicit;
use crate::engine::{self, name};
use crate::refs::address;
use crate::runtime::runtime;
use crate::world::{self, World};
use godot::classes::Control;
use godot::classes::control::FocusMode;
use godot::classes::{ClassDb, Engine};
use godot::global::Key;
use godot::prelude::*;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;

const TIME_SCALE: &str = "@time_scale";
const HELD_KEYS: &str = "@held_keys";
const HELD_ACTIONS: &str = "@held_actions";

const FOCUS: &str = "@focus";
/// Each entry of the tree's metadata goes by this and its name.
const METADATA: &str = "@metadata:";

pub struct Moment {
    /// The entries that may name nodes, which are there only once the load has ended.
    of_whole_game: Vec<Entry>,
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

pub(super) fn write(world: &World) -> Vec<Entry> {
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
    if let Some(tree) = engine::tree().filter(|_| implicit::is_on()) {
        // In a pause it is a menu's, which the load shuts.
        let focus =
            tree.get_root().and_then(|it| it.gui_get_focus_owner()).filter(|_| !tree.is_paused());
        entries.extend(focus.and_then(|it| write_value(world, FOCUS, &it.to_variant())));
        let write = |name: StringName| {
            write_value(world, &format!("{METADATA}{name}"), &tree.get_meta(&name))
        };
        entries.extend(tree.get_meta_list().iter_shared().filter_map(write));
    }
    entries
}

/// `None` unless it is a node that a load can find, a flag, a number or a text.
fn write_value(world: &World, name: &str, value: &Variant) -> Option<Entry> {
    let Some(node) = value.object_id_unchecked() else {
        return (value.get_type().ord() <= VariantType::STRING.ord())
            .then(|| structure(".", name, value));
    };
    let (NodeAddress { base, path }, _) = address::describe(world, &engine::node(node)?)?;
    let mut value = Vec::new();
    Token::Node { base, path: &path }.write(&mut value);
    Some(Entry { value, ..structure(".", name, &Variant::nil()) })
}

fn read_value(entry: &Entry) -> Option<Variant> {
    let Ok(Token::Node { base, path }) = Token::read(&mut &entry.value[..]) else {
        return super::entries::plain_value(entry);
    };
    let node = address::follow(&world::with(|world| address::base_node(world, base))?, path)?;
    (!implicit::ignored::has(&node)).then(|| node.to_variant())
}

fn resume_whole_game(entry: &Entry) {
    let (Some(value), Some(mut tree)) = (read_value(entry), engine::tree()) else {
        return;
    };
    match entry.address.property.strip_prefix(METADATA) {
        Some(name)
            if name.to_variant().call(name!("is_valid_ascii_identifier"), &[]).booleanize() =>
        {
            tree.set_meta(name, &value)
        }
        Some(_) => {}
        None => {
            let can_have_it = |it: &Gd<Control>| {
                it.is_visible_in_tree() && it.get_focus_mode() != FocusMode::NONE
            };
            value.try_to().ok().filter(can_have_it).into_iter().for_each(|mut it| it.grab_focus());
        }
    }
}

/// `note` is that of the tree's root. It is `None` for a new game, and for a save of an older format.
pub(super) fn accept(note: Option<&[Entry]>) {
    runtime().save.moment.set(note.map(|note| {
        let value = |name| value_of(note, name).unwrap_or_default();
        let keys: PackedInt32Array = value(HELD_KEYS).try_to().unwrap_or_default();
        let is_action = |it: &GString| {
            ask(name!("InputMap"), name!("has_action"), &[it.to_variant()]).booleanize()
        };
        let is_of_whole_game = |it: &&Entry| {
            &*it.address.property == FOCUS || it.address.property.starts_with(METADATA)
        };
        Moment {
            of_whole_game: note
                .iter()
                .filter(|_| implicit::is_on())
                .filter(is_of_whole_game)
                .cloned()
                .collect(),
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
    let Some(Moment { time_scale, keys, actions, of_whole_game }) = runtime().save.moment.take()
    else {
        return;
    };
    Engine::singleton().set_time_scale(time_scale);
    of_whole_game.iter().for_each(resume_whole_game);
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
