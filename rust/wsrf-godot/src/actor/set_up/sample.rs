//! What an actor's own scripts do while they set it up.
//!
//! A respawn runs that set-up again, and has to tell its effects from those of the level's scripts.
//! Watching every actor as it loads would be slow, so only the first of each kind is watched.

use super::bracket::{Bracket, Edge, Stretch};
use crate::engine::signals::{self, Link, exit_signals};
use crate::engine::variables::{Access, access};
use crate::engine::{self, name, reflect};
use crate::refs::address;
use crate::runtime::runtime;
use crate::state::value;
use godot::prelude::*;
use rustc_hash::FxHasher;
use std::cell::OnceCell;
use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A property of a node in an actor.
#[derive(Clone)]
pub struct PropertyPath {
    pub node: String,
    pub property: reflect::Property,
}

/// Tells listeners apart that do the same job for different actors.
#[derive(PartialEq)]
struct ListenerKind {
    script: Option<InstanceId>,
    /// The class and the method, without the bound arguments.
    text: String,
}

/// What the set-up of one kind of actor was seen to do.
#[derive(Default)]
pub struct Sample {
    /// The properties that the calls which `_ready` deferred have changed.
    pub(super) deferred_writes: OnceCell<Vec<PropertyPath>>,
    /// The listeners that it has connected to the exit of one of the actor's nodes.
    exit_listeners: RefCell<Vec<ListenerKind>>,
}

impl ListenerKind {
    fn of(link: &Link) -> Self {
        let script = link.target.and_then(signals::object).and_then(|it| reflect::script_of(&it));
        Self { script: script.map(|script| script.instance_id()), text: link.callable.to_string() }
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
            if is_authored && let Some(script) = reflect::script_of(node) {
                script.instance_id().hash(&mut hasher);
            }
            is_authored
        });
    }
    hasher.finish()
}

impl Sample {
    /// The sample for the kind of an actor that is in the tree.
    pub fn of(actor: &Gd<Node>) -> Option<Rc<Self>> {
        let kind = kind_of(actor);
        runtime().set_up.samples.read(|samples| samples.get(&kind).cloned())
    }

    /// Whether the set-up connects such a listener to the exit of one of the actor's nodes.
    pub fn connects(&self, link: &Link) -> bool {
        self.exit_listeners.borrow().contains(&ListenerKind::of(link))
    }

    /// Watches an actor that is entering the tree, if it is the first of its kind. Returns the
    /// brackets to close when it is ready.
    pub(super) fn take(actor: &Gd<Node>) -> Vec<Bracket> {
        let kind = kind_of(actor);
        let first = runtime().set_up.samples.with(|samples| match samples.entry(kind) {
            Entry::Vacant(place) => Some(place.insert(Rc::default()).clone()),
            Entry::Occupied(_) => None,
        });
        let Some(sample) = first.filter(|_| super::has_scripts(actor)) else {
            return Vec::new();
        };
        nodes_of(actor)
            .iter()
            .filter_map(reflect::script_of)
            .for_each(|it| crate::actor::statics::note(&it));
        let id = actor.instance_id();
        let unready = engine::ancestry(actor).skip(1).filter(|above| !above.is_node_ready());
        let awaiting = unready.map(|above| Stretch::Awaiting(above.instance_id(), name!("ready")));
        let stretches = [Stretch::Now, Stretch::Deferred].into_iter().chain(awaiting);
        let mut brackets: Vec<_> =
            stretches.chain(Stretch::frames()).map(|it| sample.watch_exits(id, it)).collect();
        let before = RefCell::new(Vec::new());
        brackets.push(Bracket::open(Stretch::Deferred, move |edge| match edge {
            Edge::Start => drop(before.replace(engine::node(id).map(read_all).unwrap_or_default())),
            Edge::End => drop(sample.deferred_writes.set(changed(id, before.take()))),
        }));
        brackets
    }

    fn watch_exits(self: &Rc<Self>, actor: InstanceId, stretch: Stretch) -> Bracket {
        let (sample, before) = (self.clone(), RefCell::new(Vec::new()));
        Bracket::open(stretch, move |edge| {
            let mut now = engine::node(actor).as_ref().map(exit_listeners).unwrap_or_default();
            match edge {
                Edge::Start => drop(before.replace(now)),
                Edge::End => {
                    now.retain(|listener| !before.borrow().contains(listener));
                    sample.exit_listeners.borrow_mut().extend(now);
                }
            }
        })
    }
}

impl PropertyPath {
    /// The node, and a value that later changes to the property do not reach.
    pub fn read(&self, actor: &Gd<Node>) -> Option<(Gd<Node>, Variant)> {
        let node = actor.is_instance_valid().then(|| address::follow(actor, &self.node))??;
        Some((node.clone(), read_copy(&node, &self.property)))
    }
}

fn read_copy(node: &Gd<Node>, property: &reflect::Property) -> Variant {
    let value = engine::variables::read(node, &property.name);
    let is_container = value.get_type().ord() >= VariantType::DICTIONARY.ord();
    if is_container { value.call(name!("duplicate"), &[]) } else { value }
}

/// A node's properties, each with its value.
type Reading = (InstanceId, Vec<(reflect::Property, Variant)>);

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
        all.extend(signals::listeners(node.instance_id(), signal).iter().map(ListenerKind::of));
    }
    all
}

/// Leaves out variables with getters, which are game code, and the engine's bulk data.
fn read_all(actor: Gd<Node>) -> Vec<Reading> {
    let mut all = Vec::new();
    for node in nodes_of(&actor).into_iter().filter(Gd::is_instance_valid) {
        let script = reflect::script_of(&node);
        let is_read = |property: &&reflect::Property| match property.is_variable() {
            true => {
                script.as_ref().is_some_and(|it| access(it, &property.name) != Access::Accessors)
            }
            false => {
                property.is_stored() && property.declared.ord() < VariantType::DICTIONARY.ord()
            }
        };
        let properties = reflect::usual_properties(&node);
        let values = properties.iter().filter(is_read).map(|it| (it.clone(), read_copy(&node, it)));
        all.push((node.instance_id_unchecked(), values.collect()));
    }
    all
}

fn changed(actor: InstanceId, before: Vec<Reading>) -> Vec<PropertyPath> {
    let mut paths = Vec::new();
    for (node, values) in before {
        for (property, old) in values {
            if let Some(node) = engine::node(node)
                && !value::identical(&old, &engine::variables::read(&node, &property.name))
                && let Some(actor) =
                    engine::node(actor).filter(|it| *it == node || it.is_ancestor_of(&node))
            {
                paths.push(PropertyPath { node: address::path_below(&actor, &node), property });
            }
        }
    }
    paths
}
