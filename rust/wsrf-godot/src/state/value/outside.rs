//! Finds the objects that autoloads, levels and other actors hold, so that an actor which only
//! points at one leaves it alone.

use super::identity::LiveKey;
use super::{contents, members};
use crate::engine::IsA;
use crate::engine::variables::{self, Access};
use crate::engine::{self, marker_index, reflect};
use crate::runtime::runtime;
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use wsrf_core::snapshot::ObjectName;

/// What one search has found. Searching reads all data of the nodes, so it serves a whole frame.
#[derive(Default)]
pub struct Found {
    nodes: FxHashSet<InstanceId>,
    /// Each instance is held, so that its address cannot come to mean another.
    objects: FxHashMap<LiveKey, (ObjectName, Variant)>,
    by_name: FxHashMap<ObjectName, LiveKey>,
    has_autoloads: bool,
    /// What older actors hold, if that has been asked for.
    of_actors: Option<FxHashMap<LiveKey, (ObjectName, Variant)>>,
}

/// Has the next question search again.
pub fn forget() {
    drop(runtime().value.outside.take());
}

fn with_found<T>(actor: Option<&Gd<Node>>, ask: impl FnOnce(&mut Found) -> T) -> T {
    let mut found = runtime().value.outside.take().unwrap_or_else(|| {
        Callable::from_fn("WSRF", |_| forget()).call_deferred(&[]);
        Found::default()
    });
    let mut nodes = Vec::new();
    let root = engine::tree().and_then(|tree| tree.get_root());
    if let Some(root) = root.filter(|_| !std::mem::replace(&mut found.has_autoloads, true)) {
        for autoload in engine::children(&root.upcast()).filter(engine::is_autoload) {
            engine::walk(&autoload, |node| {
                // What is drawn, such as a HUD, shows the data of others.
                let is_view = node.is_a("Control") || node.is_a("CanvasLayer");
                let may_own = !is_view && !marker_index::ACTORS.has(node);
                nodes.extend(may_own.then(|| node.clone()));
                may_own
            });
        }
    }
    if let Some(actor) = actor.filter(|actor| actor.is_instance_valid()) {
        let above: Vec<_> = engine::ancestry(actor).collect();
        let outermost = above.iter().rposition(|node| marker_index::ACTORS.has(node));
        nodes.extend(above.into_iter().skip(outermost.unwrap_or(0) + 1));
    }
    nodes.retain(|node| found.nodes.insert(node.instance_id()));
    for key in search(&nodes, &mut found.objects) {
        found.by_name.insert(found.objects[&key].0, key);
    }
    let answer = ask(&mut found);
    runtime().value.outside.set(Some(found));
    answer
}

/// Adds what the nodes' variables lead to, and returns the keys that are new.
fn search(
    nodes: &[Gd<Node>],
    found: &mut FxHashMap<LiveKey, (ObjectName, Variant)>,
) -> Vec<LiveKey> {
    let mut waiting = VecDeque::new();
    for node in nodes.iter().filter(|node| node.is_instance_valid()) {
        let mut name = None;
        for (variable, live) in held_by(node) {
            let name =
                name.get_or_insert_with(|| ObjectName::OUTSIDE.then(node.get_name().to_string()));
            waiting.push_back((name.then(variable.to_string()), live));
        }
    }
    let mut new = Vec::new();
    while let Some((name, live)) = waiting.pop_front() {
        let Some(key) = LiveKey::of(&live).filter(|key| !found.contains_key(key)) else {
            continue;
        };
        let inner = contents::live_values(&live, true);
        let names = live.try_to().ok().map(|object| members::members_of(&object));
        for (at, value) in inner.iter().enumerate().filter(|(_, it)| LiveKey::of(it).is_some()) {
            let step = match (&names, live.get_type()) {
                (Some(members), _) => members[at].name.to_string(),
                (_, VariantType::DICTIONARY) if at % 2 == 1 => super::key_text(&inner[at - 1], at),
                _ => at.to_string(),
            };
            waiting.push_back((name.then(step), value.clone()));
        }
        found.insert(key, (name, live));
        new.push(key);
    }
    new
}

/// The objects and containers in a node's script variables. No getter runs.
pub(super) fn held_by(node: &Gd<Node>) -> Vec<(StringName, Variant)> {
    let read = |(name, access): &(StringName, Access)| {
        let live = variables::read_as(node, name, *access);
        LiveKey::of(&live).map(|_| (name.clone(), live))
    };
    variables::of(node).iter().flat_map(|all| &all.holding).filter_map(read).collect()
}

/// If an autoload or a node above `actor` holds the instance, a name for the way to it.
pub fn name_of(key: LiveKey, actor: Option<&Gd<Node>>) -> Option<ObjectName> {
    with_found(actor, |found| found.objects.get(&key).map(|(name, _)| *name))
}

/// The inverse of [`name_of`].
pub fn find(name: ObjectName, actor: Option<&Gd<Node>>) -> Option<Variant> {
    with_found(actor, |found| Some(found.objects[found.by_name.get(&name)?].1.clone()))
}

/// All that these nodes lead to through their scripts: by variables, constants or static variables.
pub fn reached_from(nodes: &[Gd<Node>]) -> FxHashSet<LiveKey> {
    let scripts: FxHashMap<_, _> =
        nodes.iter().filter_map(reflect::script_of).map(|it| (it.instance_id(), it)).collect();
    let mut values = Vec::new();
    for script in scripts.into_values() {
        values.extend(
            variables::resource_constants(&script).iter().map(|name| constant(&script, name)),
        );
        values.extend(variables::statics(&script).iter().map(|it| engine::get(&script, &it.name)));
    }
    values.extend(nodes.iter().flat_map(held_by).map(|(_, live)| live));
    reached_through(values).into_keys().collect()
}

fn constant(script: &Gd<Script>, name: &StringName) -> Variant {
    let mut classes = std::iter::successors(Some(script.clone()), |class| class.get_base_script());
    classes.find_map(|class| class.get_script_constant_map().get(name)).unwrap_or_default()
}

/// These values, and all that they lead to.
pub fn reached_through(mut waiting: Vec<Variant>) -> FxHashMap<LiveKey, Variant> {
    // Each is held until the end, so that its address cannot come to mean another.
    let mut found = FxHashMap::default();
    while let Some(live) = waiting.pop() {
        if let Some(key) = LiveKey::of(&live).filter(|key| !found.contains_key(key)) {
            waiting.extend(
                contents::live_values(&live, true)
                    .into_iter()
                    .filter(|it| LiveKey::of(it).is_some()),
            );
            found.insert(key, live);
        }
    }
    found
}

/// Whether an actor that has a baseline holds the instance.
pub(super) fn is_held_by_actors(key: LiveKey) -> bool {
    with_found(None, |found| {
        let of_actors = found.of_actors.get_or_insert_with(|| {
            let mut objects = FxHashMap::default();
            search(&crate::world::scripted_components(), &mut objects);
            objects
        });
        of_actors.contains_key(&key)
    })
}
