//! The engine's signal connections. This is the only place that lists them.
//!
//! The engine can keep a signal from one listener only by disconnecting it. Such a *muted*
//! connection is listed here like any other, so nothing takes it for one that the game has cut.

use super::internals::{self, RawLink};
use super::{name, raw, reflect};
use crate::engine::IsA;
use crate::runtime::runtime;
use godot::builtin::AnyArray;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hasher;

/// One connection, as the engine has it now.
#[derive(Clone)]
pub struct Link {
    pub source: InstanceId,
    pub signal: StringName,
    /// The callable's object. A lambda must not be asked for that once it has been freed.
    pub target: Option<InstanceId>,
    pub callable: Callable,
    pub flags: ConnectFlags,
}

/// What a callable calls.
pub enum Callee {
    Method(BoundMethod),
    /// A lambda or a C# delegate, with its name.
    Lambda(StringName),
    /// Another signal's `emit`. The engine does not tell whose.
    Relay,
    /// A coroutine that awaits the signal. The callable's object is its state.
    Await,
    /// One of the engine's own, or one whose object is gone.
    Other,
}

/// A method with its arguments, from which an equal callable can be made.
pub struct BoundMethod {
    pub target: InstanceId,
    pub name: StringName,
    pub bound: Vec<Variant>,
    pub unbound: usize,
}

impl Callee {
    pub fn of(callable: &Callable) -> Self {
        let method = |target, name, bound, unbound| {
            Self::Method(BoundMethod { target, name, bound, unbound })
        };
        if !callable.is_custom() {
            let parts = callable.object_id().zip(callable.method_name());
            return parts.map_or(Self::Other, |(target, name)| method(target, name, Vec::new(), 0));
        }
        let is_state = |id: InstanceId| {
            id.is_ref_counted() && object(id).is_some_and(|it| it.is_a("GDScriptFunctionState"))
        };
        let inner = without_arguments(callable);
        if !inner.is_custom()
            && let Some((target, name)) = inner.object_id().zip(inner.method_name())
        {
            if is_state(target) {
                return Self::Await;
            }
            let unbound =
                callable.to_variant().call(name!("get_unbound_arguments_count"), &[]).to::<i64>();
            return method(target, name, bound_arguments(callable), unbound as usize);
        }
        // Asking the engine's own callables for their method is an error, so their text must tell.
        // In a release build they have none.
        let (variant, text) = (callable.to_variant(), callable.to_string());
        if text.ends_with("lambda)") || text == "Delegate::Invoke" {
            return Self::Lambda(text.as_str().into());
        }
        let Some(target) = callable.object_id() else {
            return if text == "Signal::emit" { Self::Relay } else { Self::Other };
        };
        if is_state(target) {
            return Self::Await;
        }
        let Some((_, name)) = text.trim_end_matches(" (rpc)").rsplit_once("::") else {
            return Self::Other;
        };
        let name = StringName::from(name);
        let bound = bound_arguments(callable);
        let unbound = variant.call(name!("get_unbound_arguments_count"), &[]).to::<i64>() as usize;
        let is_wrapped = !bound.is_empty() || unbound > 0 || text.ends_with(" (rpc)");
        let is_there = !target.lookup_validity()
            || object(target).is_some_and(|target| target.has_method(&name));
        if is_wrapped && is_there { method(target, name, bound, unbound) } else { Self::Other }
    }
}

pub fn bound_arguments(callable: &Callable) -> Vec<Variant> {
    let bound = callable.to_variant().call(name!("get_bound_arguments"), &[]);
    bound.to::<AnyArray>().iter_shared().collect()
}

impl BoundMethod {
    /// `None` if the target has been freed.
    pub fn callable(&self) -> Option<Callable> {
        let mut callable = Callable::from_object_method(&object(self.target)?, &self.name);
        if !self.bound.is_empty() {
            callable = callable.bindv(&self.bound.iter().cloned().collect::<VarArray>());
        }
        Some(if self.unbound > 0 { callable.unbind(self.unbound) } else { callable })
    }
}

pub fn object(id: InstanceId) -> Option<Gd<Object>> {
    raw::any_object(id)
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

/// Adds to a digest that changes with the connections to the object, and `with_outgoing` with those
/// from it. `None` if there is no quick way to tell.
#[inline]
pub fn digest(object: InstanceId, with_outgoing: bool, hasher: &mut impl Hasher) -> Option<()> {
    let mut add = |raw: &RawLink| raw.bytes().into_iter().for_each(|word| hasher.write_u64(word));
    internals::visit_incoming(object, &mut add)?;
    if with_outgoing {
        internals::visit_outgoing(object, None, add)?;
    }
    Some(())
}

/// Shows `see` the source, the signal and the method of each of [`games_incoming`] that is heard.
/// `None` if one is no plain method, or there is no quick way to tell.
pub fn visit_methods(
    target: InstanceId,
    mut see: impl FnMut(InstanceId, &StringName, &StringName),
) -> Option<()> {
    let mut are_methods = true;
    internals::visit_incoming(target, |raw| {
        if kind_of(raw.callable()) != Kind::Engines {
            match raw.source().zip(internals::method_of(without_arguments(raw.callable()))) {
                Some((source, method)) => see(source, raw.signal(), method),
                None => are_methods = false,
            }
        }
    })?;
    are_methods.then_some(())
}

/// What WSRF's own callables are called.
const OWN: &str = "WSRF";

/// What can be told of a callable without asking it anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A method of the engine or of an extension that has no name for scripts.
    Engines,

    /// A method of a value that is no object.
    OfValue,
    Other,
}

/// What is known of the kinds of custom callables.
pub struct Kinds {
    all: FxHashMap<usize, Kind>,
    /// Those that bind and unbind arguments.
    bound: [usize; 2],
}

impl Kinds {
    fn new() -> Self {
        let of_value = Callable::from_variant_method(&VarArray::new().to_variant(), "clear");
        let number = |it: &Callable| internals::callable_kind(it).unwrap_or_default();
        let all = [
            (number(&of_value), Kind::OfValue),
            (number(&Callable::from_fn(OWN, |_| ())), Kind::Engines),
        ];
        Self {
            all: FxHashMap::from_iter(all),
            bound: [of_value.bindv(&varray![0]), of_value.unbind(1)].map(|it| number(&it)),
        }
    }
}

fn with_kinds<T>(work: impl FnOnce(&mut Kinds) -> T) -> T {
    runtime().engine.callable_kinds.with(|known| work(known.get_or_insert_with(Kinds::new)))
}

/// The callable that is left when no arguments are bound or unbound, as far as that can be seen.
fn without_arguments(mut callable: &Callable) -> &Callable {
    if internals::callable_kind(callable).is_some() {
        let bound = with_kinds(|kinds| kinds.bound);
        while let Some(inner) = internals::inner_callable(callable, bound) {
            callable = inner;
        }
    }
    callable
}

#[inline]
fn kind_of(callable: &Callable) -> Kind {
    let Some(number) = internals::callable_kind(callable) else {
        return Kind::Other;
    };
    let known = with_kinds(|kinds| kinds.all.get(&number).copied());
    known.unwrap_or_else(|| find_kind(callable, number))
}

/// For a kind that is new, and for those that bind arguments, which depend on what they wrap.
fn find_kind(callable: &Callable, number: usize) -> Kind {
    let inner = without_arguments(callable);
    if !std::ptr::eq(inner, callable) {
        return kind_of(inner);
    }
    let is_engines =
        matches!(Callee::of(callable), Callee::Other) && callable.object_id().is_some();
    let kind = if is_engines && !callable.to_string().ends_with(" (rpc)") {
        Kind::Engines
    } else {
        Kind::Other
    };
    with_kinds(|kinds| kinds.all.insert(number, kind));
    kind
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

impl Link {
    fn of(raw: &RawLink) -> Option<Self> {
        let (signal, callable) = (raw.signal().clone(), raw.callable().clone());
        Some(Self {
            source: raw.source()?,
            signal,
            target: callable.object_id(),
            callable,
            flags: raw.flags(),
        })
    }

    pub fn callee(&self) -> Callee {
        Callee::of(&self.callable)
    }

    pub fn has(&self, flag: ConnectFlags) -> bool {
        self.flags.ord() & flag.ord() != 0
    }

    /// A muted link counts as connected. The engine passes over bound arguments here.
    pub fn is_connected(&self) -> bool {
        self.is_heard() || self.is_muted()
    }

    /// Whether it is connected and not muted.
    pub fn is_heard(&self) -> bool {
        self.connected_source().is_some()
    }

    /// Does nothing if it is connected already, or if an end is gone.
    pub fn connect(&self) {
        let source = object(self.source).filter(|source| source.has_signal(&self.signal));
        if let Some(mut source) = source.filter(|_| self.has_target() && !self.is_connected()) {
            source.connect_flags(&self.signal, &self.callable, self.flags);
        }
    }

    pub fn disconnect(&self) {
        if let Some(mut source) = self.connected_source() {
            source.disconnect(&self.signal, &self.callable);
        } else if self.is_muted() {
            runtime().engine.muted.with(|muted| muted.remove(self));
        }
    }

    /// Keeps the signal from the listener until [`Self::unmute`].
    pub fn mute(&self) {
        if let Some(mut source) = self.connected_source() {
            source.disconnect(&self.signal, &self.callable);
            runtime().engine.muted.with(|muted| muted.add(self));
        }
    }

    /// A link that has been disconnected meanwhile stays so.
    pub fn unmute(&self) {
        if runtime().engine.muted.with(|muted| muted.remove(self)) {
            self.connect();
        }
    }

    /// Calls the listener as the signal would.
    pub fn call(&self, arguments: &[Variant]) {
        runtime().run_game_code(|| self.callable.call(arguments));
    }

    pub fn has_target(&self) -> bool {
        self.target.is_none_or(|target| target.lookup_validity())
    }

    fn connected_source(&self) -> Option<Gd<Object>> {
        object(self.source).filter(|source| {
            self.has_target()
                && source.has_connections(&self.signal)
                && source.is_connected(&self.signal, &self.callable)
        })
    }

    fn is_muted(&self) -> bool {
        runtime().engine.muted.read(|muted| muted.from(self.source).any(|it| it.is_same(self)))
    }

    /// Unlike equality, the hash passes over bound arguments, as the engine does.
    fn is_same(&self, other: &Self) -> bool {
        (self.source, &self.signal, self.target) == (other.source, &other.signal, other.target)
            && self.callable.hash_u32() == other.callable.hash_u32()
    }
}

/// The muted links, each under both of its ends.
#[derive(Default)]
pub struct Muted {
    by_source: FxHashMap<Option<InstanceId>, Vec<Link>>,
    by_target: FxHashMap<Option<InstanceId>, Vec<Link>>,
}

impl Muted {
    fn from(&self, source: InstanceId) -> impl Iterator<Item = &Link> {
        self.by_source.get(&Some(source)).into_iter().flatten().filter(|link| link.has_target())
    }

    fn to(&self, target: InstanceId) -> impl Iterator<Item = &Link> {
        self.by_target.get(&Some(target)).into_iter().flatten()
    }

    fn add(&mut self, link: &Link) {
        self.by_source.entry(Some(link.source)).or_default().push(link.clone());
        self.by_target.entry(link.target).or_default().push(link.clone());
    }

    /// Returns whether it was there.
    fn remove(&mut self, link: &Link) -> bool {
        let mut was_there = false;
        let ends = [Some(link.source), link.target];
        for (map, end) in [&mut self.by_source, &mut self.by_target].into_iter().zip(ends) {
            if let Some(links) = map.get_mut(&end) {
                was_there |= links.extract_if(.., |it| it.is_same(link)).count() > 0;
                if links.is_empty() {
                    map.remove(&end);
                }
            }
        }
        was_there
    }
}
