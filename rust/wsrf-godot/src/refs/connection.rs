//! A signal connection that can be made again, between whichever nodes stand for its ends by then.

use super::NodeRef;
use super::relays::Relay;
use crate::engine::IsA;
use crate::engine::signals::{self, BoundMethod, Callee, Link, MethodKey};
use crate::engine::{self};
use crate::state::value::{self, LiveKey};
use crate::state::value::{Method, ObjectRef, Value};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::matching::{self, Item, Matches};

#[derive(Clone)]
pub struct Connection {
    pub source: End,
    pub signal: StringName,
    pub target: End,
    call: Call,
    flags: ConnectFlags,
}

#[derive(Clone)]
enum Call {
    Method {
        name: StringName,
        bound: Vec<Value>,
        unbound: usize,
    },
    /// It cannot be pointed at another object than `object`, nor touched once that is freed.
    Lambda {
        name: StringName,
        callable: Callable,
        object: InstanceId,
    },
    /// Another signal's `emit`. The engine does not tell whose, so the connection's target is its source.
    Relay(Relay),
}

/// The emitter or the receiver.
#[derive(Clone)]
pub enum End {
    /// Also an object that is part of no state, and that is not kept alive.
    Node(NodeRef),
    Object(ObjectRef),
}

impl End {
    fn of(id: InstanceId) -> Self {
        let object = value::is_object(id).then(|| signals::object(id)).flatten();
        object
            .and_then(|it| ObjectRef::find(&it.to_variant()))
            .map_or_else(|| Self::Node(NodeRef::new(id)), Self::Object)
    }

    /// The node that a save names is followed from now on, if it is there already.
    fn from_saved(value: &Value) -> Option<Self> {
        match value {
            Value::Node(node) => {
                Some(Self::Node(node.find().map_or_else(|| node.clone(), NodeRef::new)))
            }
            Value::Object(_) | Value::Shared(_) => {
                ObjectRef::of(&value.to_variant()).filter(|it| !it.is_container()).map(Self::Object)
            }
            _ => None,
        }
    }

    /// What stands for it now. Must not be called while the world is borrowed.
    pub fn id(&self) -> InstanceId {
        match self {
            Self::Node(node) if !node.has_address() => node.id(),
            Self::Node(node) => node.find().unwrap_or(node.id()),
            Self::Object(object) => match object.key() {
                LiveKey::Object(id) => id,
                LiveKey::Container(_) => unreachable!("a container has no signals or methods"),
            },
        }
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id())
    }

    /// A level that is queued for deletion has yet to be read, so its nodes count as living.
    fn is_dying(&self) -> bool {
        let queued = self.node().and_then(|node| engine::queued_above(&node));
        queued.is_some_and(|it| crate::world::with(|world| world.containers.at(it).is_none()))
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Object(object) => Value::Object(object.clone()),
            Self::Node(node) if value::is_object(node.id()) => {
                Value::of_argument(&signals::object(node.id()).to_variant())
            }
            Self::Node(node) => Value::Node(node.clone()),
        }
    }
}

/// The source, the signal, the target, and the name of the method or lambda.
type Kind = (InstanceId, StringName, InstanceId, Option<StringName>);

/// Which of the present connections stands for each wanted one.
///
/// A method is connected to a signal only once. Lambdas never compare equal, so one of the same
/// name stands in for a wanted lambda that `may_be_new`, as when a new `_ready` has connected it.
pub fn compare<'a>(
    wanted: impl IntoIterator<Item = &'a Connection>,
    present: &[Connection],
    may_be_new: impl Fn(&Connection) -> bool,
) -> Matches {
    let wanted: Vec<_> = wanted.into_iter().map(|it| it.item(may_be_new(it))).collect();
    matching::find(&wanted, &present.iter().map(|it| it.item(true)).collect::<Vec<_>>())
}

/// Makes those of the connections that the game has not made again by itself.
pub fn make_missing(wanted: &[Connection]) {
    let lambdas = wanted.iter().filter(|it| it.is_lambda());
    let signals: FxHashSet<_> = lambdas.map(|it| (it.source.id(), &it.signal)).collect();
    let links = signals.into_iter().flat_map(|(source, signal)| signals::listeners(source, signal));
    let present: Vec<_> = links.filter_map(Connection::of).collect();
    for at in compare(wanted, &present, |_| true).missing() {
        wanted[at].make();
    }
}

impl Connection {
    pub fn to_method(
        source: InstanceId,
        signal: StringName,
        BoundMethod { target, name, bound, unbound }: BoundMethod,
        flags: ConnectFlags,
    ) -> Self {
        let call =
            Call::Method { name, bound: bound.iter().map(Value::of_argument).collect(), unbound };
        Self { source: End::of(source), signal, target: End::of(target), call, flags }
    }

    pub fn incoming(node: &Gd<Node>) -> Vec<Self> {
        signals::games_incoming(node.instance_id()).into_iter().filter_map(Self::of).collect()
    }

    pub fn outgoing(node: &Gd<Node>) -> Vec<Self> {
        signals::outgoing(node.instance_id()).into_iter().filter_map(Self::of).collect()
    }

    /// `None` for the engine's own connections, for a pending `await`, and for a timer or tween that
    /// was started for the old node: it may be what was to free that.
    pub fn of(link: Link) -> Option<Self> {
        let is_short_lived = |source: Gd<Object>| {
            ["SceneTreeTimer", "Tween", "Tweener"].iter().any(|class| source.is_a(class))
        };
        if link.source.is_ref_counted() && signals::object(link.source).is_some_and(is_short_lived)
        {
            return None;
        }
        let (callee, Link { source, signal, target, callable, flags }) = (link.callee(), link);
        let (target, call) = match callee {
            Callee::Method(method) => return Some(Self::to_method(source, signal, method, flags)),
            Callee::Lambda(name) => (target?, Call::Lambda { name, callable, object: target? }),
            Callee::Relay => (source, Call::Relay(Relay::of(callable, source))),
            Callee::Await | Callee::Other => return None,
        };
        Some(Self { source: End::of(source), signal, target: End::of(target), call, flags })
    }

    fn item(&self, may_be_new: bool) -> Item<Kind, u32> {
        let (name, identity) = match &self.call {
            Call::Method { name, .. } => (Some(name.clone()), 0),
            Call::Lambda { name, callable, .. } => (Some(name.clone()), callable.hash_u32()),
            Call::Relay(relay) => (None, relay.callable().map_or(0, |it| it.hash_u32())),
        };
        Item {
            kind: (self.source.id(), self.signal.clone(), self.target.id(), name),
            identity: Some(identity).filter(|_| !self.is_dead_lambda()),
            is_exchangeable: may_be_new && self.is_lambda(),
        }
    }

    /// The node whose signal it emits, if it passes its own on and that node was found.
    pub fn relayed_to(&self) -> Option<InstanceId> {
        if let Call::Relay(relay) = &self.call { relay.target() } else { None }
    }

    /// Whether it passes its signal on to one that none of `nodes` has.
    pub fn relays_beyond(&self, mut nodes: impl Iterator<Item = InstanceId>) -> bool {
        matches!(&self.call, Call::Relay(relay) if !nodes.any(|node| relay.leads_to(node)))
    }

    /// Whether a game's script has made it, from a node or an object that could be found again. The
    /// engine connects to some methods by name too, as a sound player does to its server.
    pub fn is_games(&self) -> bool {
        let is_known = |end: &End| end.id().is_ref_counted() || end.node().is_some();

        let is_scripts = || {
            self.method()
                .zip(signals::object(self.target.id()))
                .is_some_and(|(name, it)| !engine::raw::has_native_method(&it, name))
        };
        is_known(&self.source)
            && (is_scripts() || self.to_saved().is_none_or(|(method, _)| method.may_be_saved()))
    }

    pub fn is_from_area(&self) -> bool {
        self.source
            .node()
            .is_some_and(|it| it.is_a("CollisionObject2D") || it.is_a("CollisionObject3D"))
    }

    pub fn is_from_editor(&self) -> bool {
        self.flags.ord() & ConnectFlags::PERSIST.ord() != 0
    }

    pub fn is_lambda(&self) -> bool {
        matches!(self.call, Call::Lambda { .. })
    }

    /// Whether it is a lambda whose object has been freed.
    pub fn is_dead_lambda(&self) -> bool {
        matches!(&self.call, Call::Lambda { object, .. } if !object.lookup_validity())
    }

    /// Its method with the bound arguments, and its flags. `None` for a lambda.
    pub fn to_saved(&self) -> Option<(Method, u64)> {
        let (name, bound, unbound) = match &self.call {
            Call::Method { name, bound, unbound } => (name, bound, unbound),
            Call::Relay(relay) => return Some((relay.to_saved()?, self.flags.ord())),
            Call::Lambda { .. } => return None,
        };
        let method = Method {
            target: self.target.to_value(),
            name: name.clone(),
            bound: bound.clone().into(),
            unbound: *unbound as u32,
            is_signal: false,
            is_from_save: false,
        };
        Some((method, self.flags.ord()))
    }

    /// The inverse of [`Self::to_saved`]. `None` if the receiver is missing, or an end lacks its part.
    pub fn from_saved(signal: &Method, method: &Method, flags: u64) -> Option<Self> {
        let (source, target) = (End::from_saved(&signal.target)?, End::from_saved(&method.target)?);
        if let Some(relay) = Relay::from_saved(method) {
            let (signal, flags) = (signal.name.clone(), ConnectFlags::from_ord(flags));
            return Some(Self {
                target: source.clone(),
                source,
                signal,
                call: Call::Relay(relay),
                flags,
            });
        }
        let receiver = signals::object(target.id()).filter(|it| it.has_method(&method.name));
        let has_signal = signals::object(source.id()).is_none_or(|it| it.has_signal(&signal.name));
        let call = Call::Method {
            name: method.name.clone(),
            bound: method.bound.to_vec(),
            unbound: method.unbound as usize,
        };
        let is_sound = receiver.is_some() && has_signal && method.may_be_saved();
        is_sound.then(|| Self {
            source,
            signal: signal.name.clone(),
            target,
            call,
            flags: ConnectFlags::from_ord(flags),
        })
    }

    pub fn method(&self) -> Option<&StringName> {
        if let Call::Method { name, .. } = &self.call { Some(name) } else { None }
    }

    /// `None` unless it is to a method.
    pub fn key(&self) -> Option<MethodKey> {
        Some(MethodKey::new([self.source.id(), self.target.id()], &self.signal, self.method()?))
    }

    /// The same connection between the nodes that `replace` gives, and with those bound to it.
    pub fn with_nodes(&self, replace: &impl Fn(&NodeRef) -> NodeRef) -> Self {
        let mut connection = self.clone();
        for end in [&mut connection.source, &mut connection.target] {
            if let End::Node(node) = end {
                *node = replace(node);
            }
        }
        if let Call::Method { bound, .. } = &mut connection.call {
            for argument in bound {
                if let Value::Node(node) = argument {
                    *node = replace(node);
                }
            }
        }
        connection
    }

    /// Notes where its nodes are, so that a save can name them after they are freed.
    pub fn locate(&self) {
        if let Call::Relay(relay) = &self.call {
            relay.locate();
        }
        self.with_nodes(&|node| {
            node.locate();
            node.clone()
        });
    }

    /// Whether both ends live and the connection is missing.
    pub fn is_cut(&self) -> bool {
        self.missing_link().is_some()
    }

    fn missing_link(&self) -> Option<Link> {
        // A manager may have thousands of connections, which the engine finds by their hash.
        let is_heard = self.key().is_some_and(MethodKey::is_among_first);
        (!is_heard).then(|| self.link())?.filter(|link| !link.is_connected())
    }

    /// Connects unless that is done already. Does nothing if an end is missing.
    pub fn make(&self) {
        if let Some(link) = self.missing_link()
            && !self.source.is_dying()
            && !self.target.is_dying()
        {
            link.connect();
        }
    }

    pub fn cut(&self) {
        if let Some(link) = self.link() {
            link.disconnect();
        }
    }

    /// The connection between the present nodes, whether or not it is made.
    fn link(&self) -> Option<Link> {
        let source = self.source.id();
        signals::object(source).filter(|source| source.has_signal(&self.signal))?;
        let (target, callable) = match &self.call {
            Call::Lambda { callable, object, .. } => {
                object.lookup_validity().then(|| (Some(*object), callable.clone()))?
            }
            Call::Relay(relay) => (None, relay.callable()?),
            Call::Method { name, bound, unbound } => {
                let (target, name) = (self.target.id(), name.clone());
                let bound = bound.iter().map(Value::to_variant).collect();
                (Some(target), BoundMethod { target, name, bound, unbound: *unbound }.callable()?)
            }
        };
        Some(Link { source, signal: self.signal.clone(), target, callable, flags: self.flags })
    }
}
