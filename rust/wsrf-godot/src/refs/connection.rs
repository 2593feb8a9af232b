//! A signal connection that can be made again, between whichever nodes stand for its ends by then.

use super::NodeRef;
use crate::engine::signals::{self, BoundMethod, Callee, Link};
use crate::engine::{self, reflect};
use crate::state::value::{Method, ObjectRef, Value};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::matching::{self, Item, Matches};

#[derive(Clone)]
pub struct Connection {
    pub source: NodeRef,
    pub signal: StringName,
    pub target: NodeRef,
    call: Call,
    flags: ConnectFlags,
}

#[derive(Clone)]
enum Call {
    Method {
        name: StringName,
        bound: Vec<Bound>,
        unbound: usize,
    },
    /// It cannot be pointed at another object than `object`, nor touched once that is freed.
    Lambda {
        name: StringName,
        callable: Callable,
        object: InstanceId,
    },
    /// Another signal's `emit`. The engine does not tell whose, so the connection's target is its source.
    Relay(Callable),
}

#[derive(Clone)]
enum Bound {
    Node(NodeRef),
    Other(Variant),
    /// A node in it is looked up only when the connection is made.
    Saved(Value),
}

impl Bound {
    fn of(value: Variant) -> Self {
        match value.object_id_unchecked() {
            Some(id) if !id.is_ref_counted() => Self::Node(NodeRef::new(id)),
            _ => Self::Other(value),
        }
    }

    fn live(&self) -> Variant {
        match self {
            Self::Node(node) => signals::object(node.id()).to_variant(),
            Self::Other(value) => value.clone(),
            Self::Saved(value) => value.to_variant(),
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
            Call::Method { name, bound: bound.into_iter().map(Bound::of).collect(), unbound };
        Self { source: NodeRef::new(source), signal, target: NodeRef::new(target), call, flags }
    }

    pub fn incoming(node: &Gd<Node>) -> Vec<Self> {
        signals::incoming(node.instance_id()).into_iter().filter_map(Self::of).collect()
    }

    pub fn outgoing(node: &Gd<Node>) -> Vec<Self> {
        signals::outgoing(node).into_iter().filter_map(Self::of).collect()
    }

    /// `None` for the engine's own connections, for a pending `await`, and for a timer or tween that
    /// was started for the old node: it may be what was to free that.
    pub fn of(link: Link) -> Option<Self> {
        let is_short_lived = |source: Gd<Object>| {
            ["SceneTreeTimer", "Tween", "Tweener"].iter().any(|class| source.is_class(*class))
        };
        if link.source.is_ref_counted() && signals::object(link.source).is_some_and(is_short_lived)
        {
            return None;
        }
        let (callee, Link { source, signal, target, callable, flags }) = (link.callee(), link);
        let (target, call) = match callee {
            Callee::Method(method) => return Some(Self::to_method(source, signal, method, flags)),
            Callee::Lambda(name) => (target?, Call::Lambda { name, callable, object: target? }),
            Callee::Relay => {
                // A node that is bound to it could not be exchanged for its successor.
                let mut bound = signals::bound_arguments(&callable).into_iter().map(Bound::of);
                bound
                    .all(|it| !matches!(it, Bound::Node(_)))
                    .then_some((source, Call::Relay(callable)))?
            }
            Callee::Await | Callee::Other => return None,
        };
        Some(Self {
            source: NodeRef::new(source),
            signal,
            target: NodeRef::new(target),
            call,
            flags,
        })
    }

    fn item(&self, may_be_new: bool) -> Item<Kind, u32> {
        let (name, identity) = match &self.call {
            Call::Method { name, .. } => (Some(name.clone()), 0),
            Call::Lambda { name, callable, .. } => (Some(name.clone()), callable.hash_u32()),
            Call::Relay(callable) => (None, callable.hash_u32()),
        };
        Item {
            kind: (self.source.id(), self.signal.clone(), self.target.id(), name),
            identity: Some(identity).filter(|_| !self.is_dead_lambda()),
            is_exchangeable: may_be_new && self.is_lambda(),
        }
    }

    /// Whether it passes its signal on to one that none of `nodes` has.
    pub fn relays_beyond(&self, nodes: &[Gd<Node>]) -> bool {
        let Call::Relay(callable) = &self.call else {
            return false;
        };
        // Unlike equality, the hash passes over bound arguments.
        let is_target = |node: &Gd<Node>, name: &StringName| {
            let signal = Signal::from_object_signal(node, name).to_variant();
            Callable::from_variant_method(&signal, "emit").hash_u32() == callable.hash_u32()
        };
        !nodes.iter().any(|node| reflect::signals(node).iter().any(|name| is_target(node, name)))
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

    /// Its method with the bound arguments, and its flags. `None` for a lambda or a relay.
    pub fn to_saved(&self) -> Option<(Method, u64)> {
        let Call::Method { name, bound, unbound } = &self.call else {
            return None;
        };
        let value = |argument: &Bound| match argument {
            Bound::Node(node) => Value::Node(node.clone()),
            Bound::Other(live) => ObjectRef::find(live)
                .map_or_else(|| Value::capture(live).unwrap_or_default(), Value::Object),
            Bound::Saved(value) => value.clone(),
        };
        let method = Method {
            target: Value::Node(self.target.clone()),
            name: name.clone(),
            bound: bound.iter().map(value).collect(),
            unbound: *unbound as u32,
            is_signal: false,
            is_from_save: false,
        };
        Some((method, self.flags.ord()))
    }

    /// The inverse of [`Self::to_saved`]. Both must have a node as their target.
    pub fn from_saved(signal: &Method, method: &Method, flags: u64) -> Option<Self> {
        let (Value::Node(source), Value::Node(target)) = (&signal.target, &method.target) else {
            return None;
        };
        let bound = method.bound.iter().cloned().map(Bound::Saved).collect();
        let (name, unbound) = (method.name.clone(), method.unbound as usize);
        Some(Self {
            source: source.clone(),
            signal: signal.name.clone(),
            target: target.clone(),
            call: Call::Method { name, bound, unbound },
            flags: ConnectFlags::from_ord(flags),
        })
    }

    pub fn method(&self) -> Option<&StringName> {
        if let Call::Method { name, .. } = &self.call { Some(name) } else { None }
    }

    pub fn with_nodes(&self, replace: &impl Fn(&NodeRef) -> NodeRef) -> Self {
        let mut connection =
            Self { source: replace(&self.source), target: replace(&self.target), ..self.clone() };
        if let Call::Method { bound, .. } = &mut connection.call {
            for argument in bound {
                if let Bound::Node(node) = argument {
                    *node = replace(node);
                }
            }
        }
        connection
    }

    /// Notes where its nodes are, so that a save can name them after they are freed.
    pub fn locate(&self) {
        self.with_nodes(&|node| {
            node.locate();
            node.clone()
        });
    }

    /// Whether both ends live and the connection is missing.
    pub fn is_cut(&self) -> bool {
        self.link().is_some_and(|link| !link.is_connected())
    }

    /// Connects unless that is done already. Does nothing if an end is missing.
    pub fn make(&self) {
        if let Some(link) = self.link().filter(|link| !link.is_connected())
            && !engine::is_dying(self.source.id())
            && !engine::is_dying(self.target.id())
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
            Call::Relay(callable) => (None, callable.clone()),
            Call::Method { name, bound, unbound } => {
                let (target, name) = (self.target.id(), name.clone());
                let bound = bound.iter().map(Bound::live).collect();
                (Some(target), BoundMethod { target, name, bound, unbound: *unbound }.callable()?)
            }
        };
        Some(Link { source, signal: self.signal.clone(), target, callable, flags: self.flags })
    }
}
