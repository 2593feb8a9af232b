//! Notices state that a reset, a departure or a save has left out, in a run from the editor.
//!
//! When an actor gets its baseline, what that does not cover is noted here, and compared later.
//! Nothing here keeps an object alive or writes to one, so the game runs as it does in an export.

mod connections;
mod objects;
mod properties;
mod set_up;

use crate::engine::{self, diagnostics};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Component};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use wsrf_core::set_up::Fault;

pub const SETTING: &str = "wsrf/debug/warn_of_missed_state";

/// Every actor is watched until this many nodes are. That keeps a large world quick.
const MOST_NODES: usize = 2000;
/// This many actors of each scene are watched in any case.
const LEAST_PER_SCENE: usize = 4;

/// One kind of state that WSRF has warned of.
#[derive(Clone)]
pub struct Finding {
    /// The actor's scene file, or its name if it has none.
    pub scene: String,
    /// A property as in `extra_properties`, or a signal or a call. Empty if it is about the whole actor.
    pub property: String,
    /// What was left out, and the fix. Plain text.
    pub message: String,
}

/// The moment at which state is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Reset,
    Departure,
    Save,
}

/// What is known of one living actor beyond its baseline.
struct Watch {
    actor: InstanceId,
    name: String,
    scene: String,
    nodes: Vec<properties::WatchedNode>,
    objects: Vec<objects::Reached>,
    listeners: Vec<connections::Listener>,
    set_up: Vec<(String, Fault)>,
    /// Only a reset can show whether the game's own code covers a change.
    has_custom_state: bool,
}

#[derive(Default)]
pub struct Watcher {
    watches: FxHashMap<InstanceId, Rc<Watch>>,
    node_count: usize,
    count_by_scene: FxHashMap<String, usize>,
    /// The frame in which the watches of freed actors were last dropped.
    pruned_in: Option<u64>,
    lists: properties::Lists,
    objects: objects::Objects,
    set_ups: set_up::Scripts,
    findings: Vec<Finding>,
    warned: FxHashSet<(String, String)>,
}

/// `work` must not run game code.
fn with<T>(work: impl FnOnce(&mut Watcher) -> T) -> T {
    runtime().missed.with(work)
}

/// An exported game may have the same library as the editor, so the engine is asked which it is.
#[inline]
pub fn is_on() -> bool {
    let read = || {
        let setting = engine::setting(SETTING);
        godot::classes::Os::singleton().has_feature("editor")
            && (setting.is_nil() || setting.booleanize())
    };
    cfg!(feature = "editor") && *runtime().warns_of_missed_state.get_or_init(read)
}

/// The findings of this run, oldest first. The list only grows.
pub fn list() -> Vec<Finding> {
    with(|watcher| watcher.findings.clone())
}

/// Notes the present state of what `baseline` leaves out. Runs game code.
pub fn watch(baseline: &Baseline) {
    let Some(actor) = is_on().then(|| baseline.components[0].node()).flatten() else {
        return;
    };
    let scene = scene_of(&actor);
    if !with(|watcher| watcher.has_room_for(actor.instance_id(), &scene)) {
        return;
    }
    let (id, name, paths) = (actor.instance_id(), actor.get_name().to_string(), baseline.paths());
    let components = || baseline.components.iter().zip(&paths);
    let watch = Watch {
        actor: id,
        name,
        nodes: components()
            .filter_map(|(component, path)| properties::WatchedNode::of(component, &scene, path))
            .collect(),
        objects: objects::reached_from(components()),
        listeners: baseline.components.iter().filter_map(connections::Listener::of).collect(),
        set_up: components().flat_map(set_up::entries).collect(),
        has_custom_state: baseline.components.iter().any(Component::has_custom_state),
        scene,
    };
    with(|watcher| watcher.add(watch));
}

/// As [`watch`], for an actor's new nodes. It waits for the set-up that their `_ready` has deferred.
pub fn watch_new_nodes(baseline: impl Fn() -> Option<Baseline> + 'static) {
    if is_on() {
        let watch_now = move || {
            if let Some(baseline) = baseline() {
                watch(&baseline);
            }
        };
        watch_now();
        Callable::from_fn("WSRF", move |_| watch_now()).call_deferred(&[]);
    }
}

/// Warns of what these actors lose now. Call it after a reset, and before the others. Runs game code.
pub fn check(occasion: Occasion, actors: impl IntoIterator<Item = InstanceId>) {
    if !is_on() {
        return;
    }
    let mut checked = FxHashSet::default();
    for actor in actors {
        let Some(watch) = with(|watcher| watcher.watches.get(&actor).cloned()) else {
            continue;
        };
        if occasion != Occasion::Reset && watch.has_custom_state {
            continue;
        }
        watch.nodes.iter().for_each(|node| node.check(&watch, occasion));
        objects::check(&watch, occasion, &mut checked);
    }
}

/// Warns if the actor's set-up has this fault. Call it at a moment when that does harm.
pub fn check_set_up(actor: InstanceId, fault: Fault) {
    if is_on()
        && let Some(watch) = with(|watcher| watcher.watches.get(&actor).cloned())
    {
        set_up::check(&watch, fault);
    }
}

/// Warns of the connections that the actor loses now, although it is to return as it is.
pub fn check_connections(actor: InstanceId, occasion: Occasion) {
    if let Some(watch) = without_custom_state(actor) {
        watch.listeners.iter().for_each(|listener| listener.check(&watch, occasion));
    }
}

/// Warns once for the actor's scene and `property`. `note` is the cause and the fix.
pub fn warn(actor: InstanceId, property: &str, note: &str) {
    if let Some(watch) = with(|watcher| watcher.watches.get(&actor).cloned()) {
        watch.warn(property, || note.to_owned());
    }
}

fn without_custom_state(actor: InstanceId) -> Option<Rc<Watch>> {
    with(|watcher| watcher.watches.get(&actor).cloned()).filter(|watch| !watch.has_custom_state)
}

/// An actor that is built inside its level counts as part of that scene.
fn scene_of(actor: &Gd<Node>) -> String {
    let files = [Some(actor.clone()), actor.get_owner()].into_iter().flatten();
    let file = files.map(|node| node.get_scene_file_path()).find(|file| !file.is_empty());
    let name = || actor.get_name().to_string().trim_end_matches(char::is_numeric).to_owned();
    file.map_or_else(name, |file| file.to_string())
}

/// A component's property, written as in `extra_properties`.
fn entry(path: &str, property: &StringName) -> String {
    if path == "." { property.to_string() } else { format!("{path}:{property}") }
}

impl Occasion {
    fn describe(self) -> &'static str {
        match self {
            Self::Reset => "the reset did not restore it",
            Self::Departure => "it is lost as the actor leaves with its level",
            Self::Save => "the save does not have it",
        }
    }
}

impl Watcher {
    fn has_room_for(&mut self, actor: InstanceId, scene: &str) -> bool {
        let frame = Some(godot::classes::Engine::singleton().get_process_frames());
        if self.node_count >= MOST_NODES && std::mem::replace(&mut self.pruned_in, frame) != frame {
            let freed = self.watches.keys().filter(|actor| !actor.lookup_validity());
            freed.copied().collect::<Vec<_>>().into_iter().for_each(|actor| self.remove(actor));
        }
        self.node_count < MOST_NODES
            || self.watches.contains_key(&actor)
            || self.count_by_scene.get(scene).is_none_or(|&count| count < LEAST_PER_SCENE)
    }

    fn add(&mut self, watch: Watch) {
        self.remove(watch.actor);
        self.node_count += watch.nodes.len();
        *self.count_by_scene.entry(watch.scene.clone()).or_default() += 1;
        self.watches.insert(watch.actor, Rc::new(watch));
    }

    fn remove(&mut self, actor: InstanceId) {
        if let Some(watch) = self.watches.remove(&actor) {
            self.node_count -= watch.nodes.len();
            self.count_by_scene.entry(watch.scene.clone()).and_modify(|count| *count -= 1);
        }
    }
}

impl Watch {
    /// Warns once for each scene and property. `note` is the cause and the fix.
    fn warn(&self, property: &str, note: impl FnOnce() -> String) {
        let (scene, property) = (self.scene.clone(), property.to_owned());
        if with(|watcher| watcher.warned.insert((scene.clone(), property.clone()))) {
            let place = if scene.contains('/') { format!(" in {scene}") } else { String::new() };
            let message = format!("\"{}\"{place}: {}.", self.name, note());
            diagnostics::warn(&message);
            with(|watcher| watcher.findings.push(Finding { scene, property, message }));
        }
    }
}
