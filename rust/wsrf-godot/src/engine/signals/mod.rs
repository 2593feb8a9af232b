//! The engine's signal connections. This is the only place that lists them.

mod callee;
mod link;

pub use callee::{BoundMethod, Callee, Kinds, bound_arguments, unbound_count};
pub use link::{Link, Muted};

use super::internals::{self, RawLink};
use super::{name, raw, reflect};
use crate::runtime::runtime;
use callee::{Kind, OWN, kind_of, without_arguments};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use std::hash::Hasher;

pub fn object(id: InstanceId) -> Option<Gd<Object>> {
    raw::any_object(id)
}

/// Whether the engine or an extension has made the callable for itself.
pub fn is_engines(callable: &Callable) -> bool {
    kind_of(callable) == Kind::Engines
}

/// The connections to an object's methods, and to its lambdas that use `self`.
pub fn incoming(target: InstanceId) -> Vec<Link> {
    list_incoming(target, |_| true)
}

/// As [`incoming`], without most of those that the engine has made for itself.
pub fn games_incoming(target: InstanceId) -> Vec<Link> {
    games_incoming_where(target, |_, _| true)
}

/// As [`games_incoming`], for the sources and signals that `is_wanted` accepts.
pub fn games_incoming_where(
    target: InstanceId,
    is_wanted: impl Fn(InstanceId, &StringName) -> bool,
) -> Vec<Link> {
    let is_games = |it: &RawLink| {
        it.source().is_some_and(|source| is_wanted(source, it.signal()))
            && kind_of(it.callable()) != Kind::Engines
    };
    let mut links = list_incoming(target, is_games);
    links.retain(|it| is_wanted(it.source, &it.signal));
    links
}

fn list_incoming(target: InstanceId, is_wanted: impl Fn(&RawLink) -> bool) -> Vec<Link> {
    let mut links = Vec::new();
    let add = |raw: &RawLink| links.extend(is_wanted(raw).then(|| Link::of(raw)).flatten());
    if internals::visit_incoming(target, add).is_none() {
        links = read(object(target).map(|target| target.get_incoming_connections()));
    }
    runtime().engine.muted.read(|muted| links.extend(muted.to(target).cloned()));
    links
}

/// The connections of one signal, in the order in which they are called.
pub fn listeners(source: InstanceId, signal: &StringName) -> Vec<Link> {
    let mut links = Vec::new();
    if internals::visit_outgoing(source, Some(signal), |raw| links.extend(Link::of(raw))).is_none()
    {
        let heard = object(source).filter(|source| source.has_connections(signal));
        links = read(heard.map(|source| source.get_signal_connection_list(signal)));
    }
    runtime().engine.muted.read(|muted| {
        links.extend(muted.from(source).filter(|link| link.signal == *signal).cloned());
    });
    links
}

/// The connections of all of a node's signals, without most of those that the engine has made for itself.
pub fn outgoing(node: InstanceId) -> Vec<Link> {
    outgoing_where(node, |_| true)
}

/// As [`outgoing`], for the receivers that `is_wanted` accepts. A method of a value has none.
pub fn outgoing_where(
    node: InstanceId,
    is_wanted: impl Fn(Option<InstanceId>) -> bool,
) -> Vec<Link> {
    let mut links = list_outgoing(node, |it| {
        kind_of(it.callable()) != Kind::Engines && is_wanted(it.callable().object_id())
    });
    links.retain(|it| is_wanted(it.target));
    links
}

/// The connections of a node's signals to a method of a value, such as another signal's `emit`.
pub fn outgoing_to_values(node: InstanceId, is_wanted: impl Fn(&StringName) -> bool) -> Vec<Link> {
    let mut links =
        list_outgoing(node, |it| is_wanted(it.signal()) && kind_of(it.callable()) == Kind::OfValue);
    links.retain(|link| link.target.is_none() && link.callable.to_string() != OWN);
    links
}

fn list_outgoing(source: InstanceId, is_wanted: impl Fn(&RawLink) -> bool) -> Vec<Link> {
    let mut links = Vec::new();
    let add = |raw: &RawLink| links.extend(is_wanted(raw).then(|| Link::of(raw)).flatten());
    if internals::visit_outgoing(source, None, add).is_none()
        && let Some(node) = super::node(source)
    {
        let signals = reflect::signals(&node);
        let heard = signals.iter().filter(|signal| node.has_connections(*signal));
        links = heard.flat_map(|it| read(Some(node.get_signal_connection_list(it)))).collect();
    }
    runtime().engine.muted.read(|muted| links.extend(muted.from(source).cloned()));
    links
}

/// Has the processor fetch the connections of nodes that are about to be listed.
pub fn prefetch(nodes: impl Iterator<Item = InstanceId>) {
    internals::visit_all(nodes.map(|node| (node, true)), |_, _| {});
}

/// A digest that changes with the connections to these objects, and `with_outgoing` with those from
/// the nodes among them. `None` if there is no quick way to tell.
#[inline]
pub fn digest(objects: impl Iterator<Item = InstanceId>, with_outgoing: bool) -> Option<u64> {
    let mut hasher = rustc_hash::FxHasher::default();
    let objects = objects.map(|it| (it, with_outgoing && !it.is_ref_counted()));
    internals::visit_all(objects, |raw, _| {
        raw.bytes().into_iter().for_each(|it| hasher.write_u64(it))
    })?;
    Some(hasher.finish())
}

/// The ends and the names of a connection to a method.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MethodKey([InstanceId; 2], [u64; 2]);

impl MethodKey {
    /// It holds for as long as both names exist.
    pub fn new(ends: [InstanceId; 2], signal: &StringName, method: &StringName) -> Self {
        Self(ends, [signal, method].map(raw::name_word))
    }

    fn of(link: &RawLink, target: InstanceId) -> Option<Self> {
        let method = internals::method_of(without_arguments(link.callable()))?;
        Some(Self::new([link.source()?, target], link.signal(), method))
    }

    /// Whether it is heard, and one of the first few connections to its receiver.
    pub fn is_among_first(self) -> bool {
        const FEW: usize = 16;
        let Self([source, target], _) = self;
        let is_it =
            |link: &RawLink| link.source() == Some(source) && Self::of(link, target) == Some(self);
        internals::has_incoming(target, FEW, is_it)
    }
}

/// Those of the objects' [`games_incoming`] that are heard. `None` if one is no plain method, if an
/// object has [`outgoing_to_values`], or if there is no quick way to tell.
pub fn methods(objects: impl Iterator<Item = InstanceId>) -> Option<Vec<MethodKey>> {
    let mut all = Some(Vec::with_capacity(32));
    internals::visit_all(objects.map(|it| (it, true)), |link, target| {
        match (kind_of(link.callable()), target) {
            (Kind::OfValue, None) => all = None,
            (Kind::Engines, _) | (_, None) => {}
            (_, Some(target)) => match MethodKey::of(link, target) {
                Some(key) => all.iter_mut().for_each(|all| all.push(key)),
                None => all = None,
            },
        }
    })?;
    all
}

/// The signals that tell of a node's exit from the tree.
pub fn exit_signals() -> [&'static StringName; 2] {
    [name!("tree_exiting"), name!("tree_exited")]
}

fn read(list: Option<Array<VarDictionary>>) -> Vec<Link> {
    let link = |entry: VarDictionary| {
        let signal: Signal = entry.get(name!("signal"))?.try_to().ok()?;
        let callable: Callable = entry.get(name!("callable"))?.try_to().ok()?;
        Some(Link {
            source: signal.object_id()?,
            signal: signal.name(),
            target: callable.object_id(),
            callable,
            flags: ConnectFlags::from_ord(entry.get(name!("flags"))?.try_to::<i64>().ok()? as u64),
        })
    };
    list.iter().flat_map(Array::iter_shared).filter_map(link).collect()
}
