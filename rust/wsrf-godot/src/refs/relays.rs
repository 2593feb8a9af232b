//! A signal that is passed on to another's `emit`. The engine does not tell whose `emit` that is,
//! but the hash of the callable does, to one who tries the signals that it could be.

use crate::state::value::Method;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::{Rc, Weak};

use super::NodeRef;
use crate::engine::signals::{self, Callee, Link};
use crate::engine::{self, name, reflect};
use crate::runtime::runtime;
use crate::state::value::Value;

/// Each signal of a dead actor's scripts, by the hash of its `emit`.
/// It is kept for as long as what [`note_old`] has returned.
pub type OldSignals = FxHashMap<u32, (NodeRef, StringName, InstanceId, Weak<()>)>;

#[derive(Clone)]
pub struct Relay {
    /// `None` if it comes from a save.
    original: Option<Callable>,
    /// The node and the signal that it leads to, if they were found.
    target: Option<(NodeRef, StringName)>,
    bound: Vec<Value>,
    unbound: usize,
}

fn emit_of(node: &Gd<Node>, signal: &StringName) -> Callable {
    Callable::from_variant_method(
        &Signal::from_object_signal(node, signal).to_variant(),
        name!("emit"),
    )
}

/// The nodes that a signal of `source` is likely to be passed on to.
fn near(source: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes: Vec<_> = engine::ancestry(source).collect();
    nodes.extend(engine::children(source));
    let root = engine::tree().and_then(|tree| tree.get_root());
    nodes.extend(root.iter().flat_map(|root| engine::children(&root.clone().upcast())));
    nodes
}

/// A save names the `emit` of a signal by this, followed by the signal.
const EMIT: &str = "@emit@";

/// The signals of all scripts in the tree, by the hashes of their `emit`. `None` where there was none.
#[derive(Default)]
pub struct AllSignals {
    by_hash: FxHashMap<u32, Option<(InstanceId, StringName)>>,
    read_in_frame: Option<u64>,
}

/// The tree is read only for a hash that is new, and at most once in a frame.
fn find_anywhere(hash: u32) -> Option<(NodeRef, StringName)> {
    let frame = Some(godot::classes::Engine::singleton().get_process_frames());
    let (node, signal) = runtime().refs.all_signals.with(|all| {
        if !all.by_hash.contains_key(&hash)
            && std::mem::replace(&mut all.read_in_frame, frame) != frame
        {
            all.by_hash.retain(|_, it| it.is_none());
            engine::walk(&engine::tree()?.get_root()?.upcast(), |node| {
                let entry = |it: StringName| {
                    (emit_of(node, &it).hash_u32(), Some((node.instance_id(), it)))
                };
                all.by_hash.extend(reflect::script_signals(node).iter().cloned().map(entry));
                true
            });
        }
        all.by_hash.entry(hash).or_default().clone()
    })?;
    node.lookup_validity().then(|| (NodeRef::new(node), signal))
}

impl Relay {
    pub(super) fn of(original: Callable, source: InstanceId) -> Self {
        // Unlike equality, the hash passes over bound arguments.
        let hash = original.hash_u32();
        let find = |node: Gd<Node>| {
            let signal = reflect::script_signals(&node)
                .iter()
                .find(|&it| emit_of(&node, it).hash_u32() == hash)
                .cloned()?;
            Some((NodeRef::new(node.instance_id()), signal))
        };
        let target = engine::node(source)
            .iter()
            .flat_map(near)
            .find_map(find)
            .or_else(|| find_anywhere(hash));
        Self::with_target(original, target)
    }

    fn with_target(original: Callable, target: Option<(NodeRef, StringName)>) -> Self {
        let bound = signals::bound_arguments(&original).iter().map(Value::of_argument).collect();
        let unbound = signals::unbound_count(&original);
        Self { original: Some(original), target, bound, unbound }
    }

    pub(super) fn target(&self) -> Option<InstanceId> {
        let (node, _) = self.target.as_ref()?;
        Some(node.find().unwrap_or(node.id()))
    }

    pub(super) fn locate(&self) {
        self.target.iter().for_each(|(node, _)| _ = node.locate());
    }

    pub(super) fn to_saved(&self) -> Option<Method> {
        let (node, signal) = self.target.clone()?;
        Some(Method {
            target: Value::Node(node),
            name: format!("{EMIT}{signal}").as_str().into(),
            bound: self.bound.clone().into(),
            unbound: self.unbound as u32,
            is_signal: false,
            is_from_save: false,
        })
    }

    pub(super) fn from_saved(method: &Method) -> Option<Self> {
        let (Value::Node(node), name) = (&method.target, method.name.to_string()) else {
            return None;
        };
        let target = Some((node.clone(), name.strip_prefix(EMIT)?.into()));
        Some(Self {
            original: None,
            target,
            bound: method.bound.to_vec(),
            unbound: method.unbound as usize,
        })
    }

    pub(super) fn leads_to(&self, node: InstanceId) -> bool {
        match &self.target {
            Some((target, _)) => target.id() == node,
            None => engine::node(node).is_some_and(|node| {
                reflect::signals(&node).iter().any(|it| {
                    Some(emit_of(&node, it).hash_u32())
                        == self.original.as_ref().map(Callable::hash_u32)
                })
            }),
        }
    }

    /// The callable between the present nodes. `None` if a node that is bound cannot be exchanged.
    pub(super) fn callable(&self) -> Option<Callable> {
        let Some((target, signal)) = &self.target else {
            let binds_node = self.bound.iter().any(|it| matches!(it, Value::Node(_)));
            return self.original.clone().filter(|_| !binds_node);
        };
        // A save may not have the engine's own signals emitted.
        let node = engine::node(self.target().unwrap_or(target.id()))
            .filter(|it| reflect::script_signals(it).contains(signal))?;
        let mut callable = emit_of(&node, signal);
        if !self.bound.is_empty() {
            callable =
                callable.bindv(&VarArray::from_iter(self.bound.iter().map(Value::to_variant)));
        }
        Some(if self.unbound > 0 { callable.unbind(self.unbound) } else { callable })
    }
}

/// Call for the nodes of an actor that may respawn, while they live.
pub fn note_old(nodes: &[Gd<Node>]) -> Rc<()> {
    let keeper = Rc::new(());
    for node in nodes {
        for signal in reflect::script_signals(node).iter().cloned() {
            let (hash, id) = (emit_of(node, &signal).hash_u32(), node.instance_id());
            runtime().refs.old_signals.with(|all| {
                if all.len() == all.capacity() {
                    all.retain(|_, (.., record)| record.strong_count() > 0);
                    all.reserve(all.len());
                }
                all.insert(hash, (NodeRef::new(id), signal, id, Rc::downgrade(&keeper)));
            });
        }
    }
    keeper
}

/// Passes the holder's signals on to the nodes that have replaced their receivers. Returns whether
/// it passes on any signal at all.
pub(super) fn repair(holder: &Gd<Node>) -> bool {
    let mut relays = signals::outgoing_to_values(holder.instance_id(), |_| true);
    relays.retain(|link| matches!(link.callee(), Callee::Relay));
    for link in &relays {
        let old =
            runtime().refs.old_signals.read(|all| all.get(&link.callable.hash_u32()).cloned());
        if let Some((node, signal, ..)) = old.filter(|(node, _, old, _)| node.id() != *old)
            && let Some(callable) =
                Relay::with_target(link.callable.clone(), Some((node, signal))).callable()
        {
            link.disconnect();
            Link { callable, ..link.clone() }.connect();
        }
    }
    !relays.is_empty()
}
