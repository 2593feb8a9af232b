//! Tells which actor each of the tree's tweens belongs to.

use super::action::{Action, ActorNode, Kind, Wanted};
use crate::engine::{self, Birth, raw, reflect};
use godot::classes::{Engine, Script, Tween};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;

/// The tree's reference to a tween, and ours.
const OWN_REFERENCES: i32 = 2;

/// The tweens that are bound to one of `nodes`, or held in a variable of one. `nodes` is only
/// called if the tree has a tween of the wanted kind.
pub fn find(wanted: Wanted, nodes: impl FnOnce() -> Vec<ActorNode>) -> Vec<Action> {
    let tweens = list(wanted);
    if tweens.is_empty() {
        return Vec::new();
    }
    let nodes = nodes();
    let mut actors = bound_to(&tweens, &nodes);
    let is_held_elsewhere = |tween: &Gd<Tween>| {
        tween.get_reference_count() > OWN_REFERENCES && !actors.contains_key(&tween.instance_id())
    };
    let held = tweens.iter().filter(|tween| is_held_elsewhere(tween)).map(Gd::instance_id);
    let held = held_by(held.collect(), &nodes);
    actors.extend(held);
    let action = |tween: Gd<Tween>| {
        Some(Action { actor: *actors.get(&tween.instance_id())?, kind: Kind::Tween(tween) })
    };
    tweens.into_iter().filter_map(action).collect()
}

fn list(wanted: Wanted) -> Vec<Gd<Tween>> {
    let all = engine::tree().map(|tree| tree.get_processed_tweens()).unwrap_or_default();
    let newest_first = (0..all.len()).rev().filter_map(|at| all.get(at));
    match wanted {
        Wanted::Running => {
            newest_first.filter(|tween| tween.is_running() && !is_endless(tween)).collect()
        }
        Wanted::Since(moment) => newest_first
            .take_while(|tween| Birth::of(tween.instance_id()) > moment)
            .filter(|tween| tween.is_valid() && tween.get_loops_left() != 0)
            .collect(),
        Wanted::EndlessSince(moment) => newest_first
            .take_while(|tween| Birth::of(tween.instance_id()) > moment)
            .filter(|tween| tween.is_running() && is_endless(tween))
            .collect(),
    }
}

pub fn is_endless(tween: &Gd<Tween>) -> bool {
    tween.get_loops_left() < 0
}

/// False for a tween whose callback is running now, and for one that is still empty. The engine
/// tells that only by refusing a step, with an error. A step back in time runs no game code.
pub fn can_step(tween: &Gd<Tween>) -> bool {
    let mut engine = Engine::singleton();
    let (elapsed, prints_errors) =
        (tween.get_total_elapsed_time(), engine.is_printing_error_messages());
    engine.set_print_error_messages(false);
    tween.clone().custom_step(-1e-6);
    engine.set_print_error_messages(prints_errors);
    tween.get_total_elapsed_time() != elapsed
}

/// Has a tween that has had no step yet read its starting values, as the first step of any size does.
pub fn start(tween: &Gd<Tween>) {
    if tween.get_total_elapsed_time() == 0.0 {
        can_step(tween);
    }
}

/// A tween tells its node only in its text, and only by name.
fn bound_name(tween: &Gd<Tween>) -> Option<StringName> {
    let text = tween.to_variant().stringify().to_string();
    Some(text.split_once(" (bound to ")?.1.strip_suffix(')')?.into())
}

/// Any number of nodes may have a tween's name. So all such nodes get a name of their own for a
/// moment, and each tween is asked once more.
fn bound_to(tweens: &[Gd<Tween>], nodes: &[ActorNode]) -> FxHashMap<InstanceId, Key> {
    let names: Vec<_> = tweens.iter().map(bound_name).collect();
    let wanted: FxHashSet<_> = names.iter().flatten().collect();
    let candidates: Vec<_> = nodes
        .iter()
        .take_while(|_| !wanted.is_empty())
        .filter_map(|&(actor, handle)| {
            let node = handle.node()?;
            let name = raw::name(&node);
            (wanted.contains(&name) && node.is_inside_tree()).then_some((actor, node, name))
        })
        .collect();
    let Some(tree) = engine::tree().filter(|_| !candidates.is_empty()) else {
        return FxHashMap::default();
    };
    engine::without_signals(&tree, || {
        let mut actors_by_name = FxHashMap::default();
        // A name that the engine made up is unique already, and could not be given back.
        let needs_own_name = |name| engine::own_name(name).is_some();
        for (actor, node, name) in &candidates {
            let mut unique = name.clone();
            if needs_own_name(name) {
                unique = format!("WSRF {}", node.instance_id_unchecked()).as_str().into();
                rename(node, &unique);
            }
            actors_by_name.insert(unique, *actor);
        }
        let actor_of = |tween: &Gd<Tween>| {
            Some((tween.instance_id(), *actors_by_name.get(&bound_name(tween)?)?))
        };
        let actors = tweens.iter().filter_map(actor_of).collect();
        for (_, node, name) in candidates.iter().filter(|(.., name)| needs_own_name(name)) {
            rename(node, name);
        }
        actors
    })
}

fn rename(node: &Gd<Node>, name: &StringName) {
    engine::without_signals(node, || engine::set(node, engine::name!("name"), &name.to_variant()));
}

fn held_by(mut tweens: FxHashSet<InstanceId>, nodes: &[ActorNode]) -> Vec<(InstanceId, Key)> {
    let mut held = Vec::new();
    let mut variables = FxHashMap::default();
    for &(actor, handle) in nodes {
        if tweens.is_empty() {
            break;
        }
        let Some((script, node)) =
            handle.node().and_then(|node| Some((reflect::script_of(&node)?, node)))
        else {
            continue;
        };
        for name in variables.entry(script.instance_id()).or_insert_with(|| tween_variables(script))
        {
            let value = engine::get(&node, name);
            let items = match value.get_type() {
                VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
                VariantType::DICTIONARY => value.to::<AnyDictionary>().values_shared().collect(),
                _ => vec![value],
            };
            let ids = items.iter().filter_map(Variant::object_id_unchecked);
            held.extend(ids.filter(|id| tweens.remove(id)).map(|id| (id, actor)));
        }
    }
    held
}

/// The variables whose declared type lets them hold a tween, or a collection of tweens.
fn tween_variables(script: Gd<Script>) -> Vec<StringName> {
    let may_hold_tween = |property: &VarDictionary| {
        let text = |key| property.at(key).stringify().to_string();
        let usage = property.at("usage").to::<i64>() as u64;
        usage & PropertyUsageFlags::SCRIPT_VARIABLE.ord() != 0
            && match VariantType::from_ord(property.at("type").to()) {
                VariantType::NIL => true,
                VariantType::OBJECT => text("class_name") == "Tween",
                VariantType::ARRAY | VariantType::DICTIONARY => {
                    text("hint_string").is_empty() || text("hint_string").ends_with("Tween")
                }
                _ => false,
            }
    };
    let properties = script.get_script_property_list();
    let names = properties.iter_shared().filter(may_hold_tween);
    names.map(|property| StringName::from(&property.at("name").stringify())).collect()
}
