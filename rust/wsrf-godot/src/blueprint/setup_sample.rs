//! What an actor's own scripts do while they set it up.
//!
//! A respawn runs that set-up again, and has to tell its effects from those of the level's scripts.
//! Watching every actor as it loads would be slow, so only the first of each kind is watched.

use crate::engine::variables::{Access, access};
use crate::engine::{self, name, reflect};
use crate::runtime::runtime;
use crate::value;
use godot::prelude::*;
use rustc_hash::FxHasher;
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A property of a node in an actor.
#[derive(Clone)]
pub struct PropertyPath {
    pub node: NodePath,
    pub property: reflect::Property,
}

/// Tells listeners apart that do the same job for different actors.
#[derive(PartialEq)]
pub struct ListenerKind {
    signal: StringName,
    script: Option<InstanceId>,
    /// The class and the method, without the bound arguments.
    text: String,
}

/// What the set-up of one kind of actor was seen to do.
#[derive(Default)]
pub struct SetupSample {
    /// The properties that the calls which `_ready` deferred have changed.
    pub deferred_writes: Vec<PropertyPath>,
    /// The listeners that `_ready` has connected to the exit of one of the actor's nodes.
    pub exit_listeners: Vec<ListenerKind>,
}

/// The signals that tell of a node's exit from the tree.
pub fn exit_signals() -> [&'static StringName; 2] {
    [name!("tree_exiting"), name!("tree_exited")]
}

/// The callables that are connected to a signal, each with its flags.
pub fn listeners(node: &Gd<Node>, signal: &StringName) -> Vec<(Callable, u64)> {
    if !node.has_connections(signal) {
        return Vec::new();
    }
    let list = node.get_signal_connection_list(signal);
    let read =
        |entry: VarDictionary| (entry.at("callable").to(), entry.at("flags").to::<u32>().into());
    list.iter_shared().map(read).collect()
}

impl ListenerKind {
    pub fn of(signal: &StringName, callable: &Callable) -> Self {
        let object =
            callable.object_id().and_then(|id| Gd::<Object>::try_from_instance_id(id).ok());
        let script = object.and_then(|object| reflect::script_of(&object));
        let (signal, text) = (signal.clone(), callable.to_string());
        Self { signal, script: script.map(|script| script.instance_id()), text }
    }
}

/// Instances of one scene are of one kind, and so are inline actors with the same scripts.
fn kind_of(actor: &Gd<Node>) -> u64 {
    let mut hasher = FxHasher::default();
    let file = actor.get_scene_file_path();
    file.hash_u32().hash(&mut hasher);
    if file.is_empty() {
        // Nodes that `_ready` adds have no owner, and must not change the kind.
        let owner = actor.get_owner();
        engine::walk(actor, |node| {
            let is_authored = node.get_owner() == owner || node == actor;
            let script = is_authored.then(|| reflect::script_of(node)).flatten();
            script.inspect(|script| script.instance_id().hash(&mut hasher));
            is_authored
        });
    }
    hasher.finish()
}

impl SetupSample {
    /// The sample for the kind of an actor that is in the tree.
    pub fn of(actor: &Gd<Node>) -> Option<Rc<Self>> {
        let kind = kind_of(actor);
        runtime().blueprint.samples.read(|samples| samples.get(&kind).cloned())
    }

    /// Watches an actor that is entering the tree, if it is the first of its kind.
    pub(super) fn take(actor: &Gd<Node>) {
        let kind = kind_of(actor);
        if runtime().blueprint.samples.read(|samples| samples.contains_key(&kind))
            || actor.is_node_ready()
        {
            return;
        }
        runtime().blueprint.samples.with(|samples| samples.insert(kind, Rc::default()));
        if nodes_of(actor).iter().all(|node| reflect::script_of(node).is_none()) {
            return;
        }
        // These two deferred calls come just before and just after those of the actor's `_ready`.
        let id = actor.instance_id();
        let values = Rc::new(RefCell::new(Vec::new()));
        let before = values.clone();
        defer(move || *before.borrow_mut() = engine::node(id).map(read_all).unwrap_or_default());
        let earlier = exit_listeners(actor);
        engine::once(actor, name!("ready"), move || {
            let mut added = engine::node(id).as_ref().map(exit_listeners).unwrap_or_default();
            added.retain(|listener| !earlier.contains(listener));
            let values = values.clone();
            defer(move || {
                let deferred_writes = changed(id, values.take());
                let sample =
                    Rc::new(Self { deferred_writes, exit_listeners: std::mem::take(&mut added) });
                runtime().blueprint.samples.with(|samples| samples.insert(kind, sample));
            });
        });
    }
}

impl PropertyPath {
    /// The node, and a value that later changes to the property do not reach.
    pub fn read(&self, actor: &Gd<Node>) -> Option<(Gd<Node>, Variant)> {
        let node = actor.is_instance_valid().then(|| actor.get_node_or_null(&self.node))??;
        let value = engine::get(&node, &self.property.name);
        let is_container = value.get_type().ord() >= VariantType::DICTIONARY.ord();
        Some((node, if is_container { value.call(name!("duplicate"), &[]) } else { value }))
    }
}

fn defer(mut work: impl FnMut() + 'static) {
    Callable::from_fn("WSRF", move |_| work()).call_deferred(&[]);
}

fn nodes_of(actor: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes = Vec::new();
    engine::walk(actor, |node| {
        let is_own = node == actor || !engine::marker_index::ACTORS.has(node);
        nodes.extend(is_own.then(|| node.clone()));
        is_own
    });
    nodes
}

fn exit_listeners(actor: &Gd<Node>) -> Vec<ListenerKind> {
    let mut all = Vec::new();
    for (node, signal) in nodes_of(actor).iter().flat_map(|it| exit_signals().map(|one| (it, one)))
    {
        all.extend(listeners(node, signal).iter().map(|(it, _)| ListenerKind::of(signal, it)));
    }
    all
}

/// Leaves out variables with getters, which are game code, and the engine's bulk data.
fn read_all(actor: Gd<Node>) -> Vec<(PropertyPath, Variant)> {
    let mut all = Vec::new();
    for node in nodes_of(&actor).into_iter().filter(Gd::is_instance_valid) {
        let script = reflect::script_of(&node);
        let is_read = |property: &reflect::Property| match property.is_variable() {
            true => script.as_ref().is_some_and(|it| access(it, &property.name) == Access::Direct),
            false => {
                property.is_stored() && property.declared.ord() < VariantType::DICTIONARY.ord()
            }
        };
        let path = actor.get_path_to(&node);
        let properties = reflect::properties(&node).into_iter().filter(is_read);
        let paths = properties.map(|property| PropertyPath { node: path.clone(), property });
        all.extend(paths);
    }
    all.into_iter().filter_map(|path| path.read(&actor).map(|(_, value)| (path, value))).collect()
}

fn changed(actor: InstanceId, before: Vec<(PropertyPath, Variant)>) -> Vec<PropertyPath> {
    let differs = |(path, old): &(PropertyPath, Variant)| {
        let now = engine::node(actor).and_then(|actor| path.read(&actor));
        now.is_some_and(|(_, now)| !value::identical(old, &now))
    };
    before.into_iter().filter(differs).map(|(path, _)| path).collect()
}
