//! The objects that an actor holds and whose contents no actor restores: resource files, and
//! objects of a kind that cannot be captured.

use super::{Occasion, Watch};
use crate::engine::{self, reflect, variables};
use crate::state::capture::{Component, Stage};
use crate::state::value::{ObjectRef, Value, is_bulk, is_container, items_of, path_of};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many values of one actor are searched for objects, nearest first.
const MOST_VALUES: usize = 1000;
/// The records of freed objects are dropped each time this many have been added.
const PRUNE_EVERY: usize = 4096;

/// These stand for work under way, or are filled anew for each use. They are not state.
const TRANSIENT: [&str; 7] =
    ["Tween", "Timer", "Query", "TestMotion", "Collision", "Playback", "FunctionState"];

/// An object, with the property of the actor that leads to it.
pub struct Reached {
    entry: Rc<str>,
    object: InstanceId,
    /// The node and variable, if that holds the object and a reset leaves the variable alone.
    variable: Option<(InstanceId, StringName)>,
}

/// A hash of each of an object's properties.
type Hashes = Rc<[(StringName, u32)]>;

/// Each object as it was when the first actor that holds it was watched.
#[derive(Default)]
pub struct Objects(FxHashMap<InstanceId, Hashes>);

fn object(id: InstanceId) -> Option<Gd<Object>> {
    Gd::try_from_instance_id(id).ok()
}

fn file_of(object: &Gd<Object>) -> Option<String> {
    path_of(&object.to_variant())
}

/// Whether a baseline can have the object as it is, with no entry in `owned_resources`.
fn can_be_captured(object: &Gd<Object>) -> bool {
    let is_scripted = object.is_class("RefCounted") && reflect::script_of(object).is_some();
    file_of(object).is_none()
        && (is_scripted || object.is_class("Resource") || object.is_class("RandomNumberGenerator"))
}

fn may_hold_state(object: &Gd<Object>) -> bool {
    let class = object.get_class();
    !object.is_class("Node")
        && !object.is_class("MainLoop")
        && !is_bulk(&(&class).into())
        && (object.is_class("Resource") || !TRANSIENT.iter().any(|word| class.contains(*word)))
}

fn members(object: &Gd<Object>) -> Vec<StringName> {
    let variables = reflect::script_of(object).map(|script| reflect::variables(&script).to_vec());
    let is_engines = |it: &reflect::Property| it.is_stored() && !it.is_variable();
    // The engine's part of a script object or a custom resource holds no state.
    let stored = if variables.is_none() { reflect::properties(object) } else { Vec::new() };
    let all = stored.into_iter().filter(is_engines).chain(variables.unwrap_or_default());
    all.map(|property| property.name).collect()
}

/// Notes the object, unless that has been done.
fn hashes_of(object: &Gd<Object>) -> Hashes {
    let id = object.instance_id();
    super::with(|watcher| watcher.objects.0.get(&id).cloned()).unwrap_or_else(|| {
        let hash = |name| (variables::read(object, &name).hash_u32(), name);
        let hashes: Hashes = members(object).into_iter().map(hash).map(|(a, b)| (b, a)).collect();
        super::with(|watcher| {
            let known = &mut watcher.objects.0;
            if known.insert(id, hashes.clone()).is_none() && known.len() % PRUNE_EVERY == 0 {
                known.retain(|id, _| id.lookup_validity());
            }
        });
        hashes
    })
}

/// Finds and notes the objects that the components' captured properties lead to.
pub fn reached_from<'a>(
    components: impl Iterator<Item = (&'a Component, &'a String)>,
) -> Vec<Reached> {
    let mut waiting = VecDeque::new();
    for (component, path) in components {
        let Some(node) = component.node() else {
            continue;
        };
        for (at, field) in component.captured.fields().filter(|(_, it)| it.stage < Stage::External)
        {
            let (live, variable) = match component.captured.value(at) {
                Value::Plain(_) | Value::Node(_) => continue,
                Value::Skipped if field.stage == Stage::Script => {
                    let variable = (node.instance_id_unchecked(), field.name.clone());
                    (variables::read(&node, &field.name), Some(variable))
                }
                value => (value.to_variant(), None),
            };
            waiting.push_back((Rc::from(super::entry(path, &field.name)), live, variable));
        }
    }
    let (mut reached, mut seen, mut budget) = (Vec::new(), FxHashSet::default(), MOST_VALUES);
    while let Some((entry, live, variable)) = waiting.pop_front() {
        let held = live.object_id_unchecked().filter(|&id| seen.insert(id)).and_then(object);
        let inner = match held.filter(may_hold_state) {
            None if budget > 0 && is_container(&live) => items_of(&live),
            None => continue,
            Some(held) => {
                let names = if can_be_captured(&held) {
                    // Of a private resource, only a script's variables lead on to other state.
                    let is_scripted = reflect::script_of(&held).is_some();
                    if is_scripted { members(&held) } else { Vec::new() }
                } else {
                    let object = held.instance_id();
                    reached.push(Reached { entry: Rc::clone(&entry), object, variable });
                    hashes_of(&held).iter().map(|(name, _)| name.clone()).collect()
                };
                names.iter().take(budget).map(|name| variables::read(&held, name)).collect()
            }
        };
        let inner = &inner[..inner.len().min(budget)];
        budget -= inner.len();
        let leading =
            inner.iter().filter(|it| it.object_id_unchecked().is_some() || is_container(it));
        waiting.extend(leading.map(|live| (Rc::clone(&entry), live.clone(), None)));
    }
    reached
}

/// `checked` has the objects that this occasion has dealt with already.
pub(super) fn check(watch: &Watch, occasion: Occasion, checked: &mut FxHashSet<InstanceId>) {
    for Reached { entry, object: id, variable } in &watch.objects {
        let holder = variable.as_ref().and_then(|(node, name)| Some((engine::node(*node)?, name)));
        if holder.is_some_and(|(node, name)| {
            variables::read(&node, name).object_id_unchecked() != Some(*id)
        }) {
            watch.warn(entry, || uncaptured(entry, "has been replaced", occasion));
        }
        let Some(held) = object(*id).filter(|_| checked.insert(*id)) else {
            continue;
        };
        let file = file_of(&held);
        // A file stays loaded, with its changes, while anything holds it.
        let is_kept = file.is_some() && occasion == Occasion::Departure;
        if is_kept || ObjectRef::find(&held.to_variant()).is_some_and(|it| it.row().is_some()) {
            continue;
        }
        let hashes = hashes_of(&held);
        let changed =
            hashes.iter().find(|(name, hash)| variables::read(&held, name).hash_u32() != *hash);
        let Some((name, _)) = changed else {
            continue;
        };
        watch.warn(entry, || match file {
            Some(file) => format!(
                "\"{entry}\" holds the shared resource {file}, whose \"{name}\" has changed, and {}. {}",
                occasion.describe(),
                fix_for_shared(entry, &file)
            ),
            None => uncaptured(entry, &format!("has a changed \"{name}\""), occasion),
        });
    }
}

fn uncaptured(entry: &str, change: &str, occasion: Occasion) -> String {
    format!(
        "the object in \"{entry}\" {change} but cannot be captured, so {}. Keep its state in a \
         script that extends RefCounted or in _wsrf_capture_state, or add \"{entry}\" to \
         excluded_properties",
        occasion.describe()
    )
}

fn fix_for_shared(entry: &str, path: &str) -> String {
    let is_in_scene = [".tscn::", ".scn::"].iter().any(|scene| path.contains(scene));
    if is_in_scene {
        "Make the resource Local to Scene".to_owned()
    } else {
        format!(
            "Add \"{entry}\" to owned_resources of the actor that it belongs to, or make it \
             Local to Scene if each actor needs its own"
        )
    }
}
