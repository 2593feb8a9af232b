//! Has a save from an open pause menu load with that menu shut.
//!
//! Leaving out all that runs in a pause would lose a count of coins that lives there. So the UI that
//! runs in a pause is glanced at while the game plays, and a save in a pause has the flags of that glance.

use super::game_pause::{self, is_paused};
use crate::engine::{self, IsA, name, reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Change, Delta};
use crate::state::value::Value;
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// In frames, so that a game which is run with a fixed step behaves the same on every machine.
const GLANCE_EVERY: u32 = 15;

#[derive(Default)]
pub struct PauseMenus {
    /// The UI nodes that have entered since the last glance.
    entered: Vec<InstanceId>,
    /// Those that run in a pause, each with its flags at the last glance.
    flags: FxHashMap<InstanceId, Vec<(StringName, Variant)>>,
    frames_to_wait: u32,
}

fn with<T>(work: impl FnOnce(&mut PauseMenus) -> T) -> T {
    runtime().implicit.pause_menus.with(work)
}

fn is_ui(node: &Gd<Node>) -> bool {
    node.is_a("Control") || node.is_a("CanvasLayer") || node.is_a("Window")
}

/// Whether there is a pause that a load would end.
fn is_menus_pause() -> bool {
    is_paused() && !game_pause::is_saved()
}

pub(super) fn note_added(node: &Gd<Node>) {
    if is_ui(node) {
        with(|menus| menus.entered.push(node.instance_id_unchecked()));
    }
}

/// Call once in each frame, before any node of the game's.
pub fn tick() {
    if !super::is_on() || is_paused() {
        return;
    }
    let ids = with(|menus| {
        menus.frames_to_wait = menus.frames_to_wait.checked_sub(1).unwrap_or(GLANCE_EVERY);
        (menus.frames_to_wait == 0)
            .then(|| (std::mem::take(&mut menus.entered), std::mem::take(&mut menus.flags)))
    });
    let Some((entered, known)) = ids else {
        return;
    };
    let entered = entered.into_iter().filter_map(engine::node).filter(runs_in_pause);
    let nodes = known.into_keys().filter_map(engine::node).chain(entered);
    let flags = nodes.map(|node| (node.instance_id_unchecked(), flags_of(&node))).collect();
    with(|menus| menus.flags = flags);
}

fn runs_in_pause(node: &Gd<Node>) -> bool {
    let mode = engine::ancestry(node)
        .map(|it| it.get_process_mode())
        .find(|it| *it != ProcessMode::INHERIT);
    matches!(mode, Some(ProcessMode::ALWAYS | ProcessMode::WHEN_PAUSED))
}

fn flags_of(node: &Gd<Node>) -> Vec<(StringName, Variant)> {
    let declared = reflect::script_of(node).map(|script| reflect::variables(&script));
    let may_be_flag =
        |it: &&reflect::Property| [VariantType::BOOL, VariantType::NIL].contains(&it.declared);
    let own = declared.iter().flat_map(|it| it.iter()).filter(may_be_flag);
    let own = own.map(|it| (it.name.clone(), variables::read(node, &it.name)));
    let looks = [name!("visible"), name!("modulate")].map(|it| (it.clone(), engine::get(node, it)));
    let own = own.filter(|(_, value)| value.get_type() == VariantType::BOOL);
    own.chain(looks.into_iter().filter(|(_, value)| !value.is_nil())).collect()
}

/// Gives the state of an implicit actor the flags that its UI had before the pause, if there is one.
pub fn shut(baseline: &Baseline, delta: &mut Delta) {
    if !is_menus_pause() {
        return;
    }
    let mut changes = Vec::new();
    for (component, own) in (0..).zip(&baseline.components) {
        let flags = own.handle().and_then(|it| with(|menus| menus.flags.get(&it.id()).cloned()));
        for (name, value) in flags.into_iter().flatten() {
            let field = own.captured.layout.fields.iter().position(|it| it.name == name);
            changes.extend(field.map(|at| Change {
                component,
                field: at as u32,
                value: Value::Plain(value),
                version: 1,
            }));
        }
    }
    delta.merge(Delta { changes, ..Delta::default() });
}

/// Whether the node is a menu that the game has made as the present pause began.
pub fn is_made_for_pause(node: &Gd<Node>) -> bool {
    let is_new = || with(|menus| !menus.flags.contains_key(&node.instance_id_unchecked()));
    is_shut(node) && is_new()
}

/// Whether the node is part of the UI that a load shuts, if the game is saved now.
pub fn is_shut(node: &Gd<Node>) -> bool {
    super::is_on() && is_menus_pause() && is_ui(node) && runs_in_pause(node)
}

/// Whether some UI that runs in a pause has come into view since the last glance.
pub(super) fn has_opened() -> bool {
    let is_hidden = |it: &(StringName, Variant)| it.0 == *name!("visible") && !it.1.booleanize();
    let ids = with(|menus| {
        let hidden = menus.flags.iter().filter(|(_, flags)| flags.iter().any(is_hidden));
        Vec::from_iter(hidden.map(|it| it.0).chain(&menus.entered).copied())
    });
    let is_shown = |node: &Gd<Node>| {
        engine::ancestry(node)
            .filter(is_ui)
            .all(|it| engine::get(&it, name!("visible")).booleanize())
    };
    let mut nodes = ids.into_iter().filter_map(engine::node).filter(engine::in_tree);
    nodes.any(|it| runs_in_pause(&it) && is_shown(&it) && !super::ignored::has(&it))
}
