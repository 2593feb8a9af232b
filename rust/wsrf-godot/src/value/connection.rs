//! A signal connection that can be made again, between whichever nodes stand for its ends by then.

use super::{Method, NodeRef, ObjectRef, Value};
use crate::engine::{self, name, reflect};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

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
}

impl Connection {
    /// `CONNECT_PERSIST`.
    pub const FROM_EDITOR: i64 = 2;

    pub fn to_method(
        ends: [InstanceId; 2],
        signal: StringName,
        method: StringName,
        bound: &AnyArray,
        unbound: usize,
        flags: i64,
    ) -> Self {
        let bound = bound.iter_shared().map(Bound::of).collect();
        let call = Call::Method { name: method, bound, unbound };
        let [source, target] = ends.map(NodeRef::new);
        Self { source, signal, target, call, flags: ConnectFlags::from_ord(flags as u64) }
    }

    pub fn incoming(node: &Gd<Node>) -> Vec<Self> {
        engine::muted::interrupt();
        node.get_incoming_connections()
            .iter_shared()
            .filter_map(|entry| Self::read(&entry))
            .collect()
    }

    /// The connections of one of the engine's lists whose source `is_wanted`.
    pub fn listed_from(
        list: &Array<VarDictionary>,
        mut is_wanted: impl FnMut(InstanceId) -> bool,
    ) -> impl Iterator<Item = Self> {
        let source = |entry: &VarDictionary| {
            entry.get(name!("signal"))?.try_to::<Signal>().ok()?.object_id()
        };
        let wanted = move |entry: &VarDictionary| {
            source(entry).is_some_and(|id| !id.is_ref_counted() && is_wanted(id))
        };
        list.iter_shared().filter(wanted).filter_map(|entry| Self::read(&entry))
    }

    pub fn outgoing(node: &Gd<Node>) -> Vec<Self> {
        engine::muted::interrupt();
        let mut connections = Vec::new();
        for signal in engine::Handle::of(node).heard(&reflect::signals(node)) {
            let list = node.get_signal_connection_list(signal);
            connections.extend(list.iter_shared().filter_map(|entry| Self::read(&entry)));
        }
        connections
    }

    /// `None` for the engine's own connections, for a pending `await`, and for a timer or tween that
    /// was started for the old node: it may be what was to free that.
    fn read(entry: &VarDictionary) -> Option<Self> {
        let variant = entry.get(name!("callable"))?;
        let callable: Callable = variant.try_to().ok()?;
        // Asking the engine's own callables for their method is an error, so their text must tell.
        // In a release build they have none.
        let text = callable.is_custom().then(|| variant.to_string());
        if text.as_deref() == Some("") {
            return None;
        }
        let signal: Signal = entry.get(name!("signal"))?.try_to().ok()?;
        let flags: i64 = entry.get(name!("flags"))?.try_to().ok()?;
        let Some(target) = callable.object_id() else {
            return Self::relay(&signal, callable, flags);
        };
        let ends = [signal.object_id()?, Some(target).filter(|it| it.lookup_validity())?];
        let is_short_lived = |source: Gd<Object>| {
            ["SceneTreeTimer", "Tween", "Tweener"].iter().any(|class| source.is_class(*class))
        };
        if ends[0].is_ref_counted() && Gd::try_from_instance_id(ends[0]).is_ok_and(is_short_lived) {
            return None;
        }
        let Some(text) = text else {
            let none = VarArray::new();
            return Some(Self::to_method(
                ends,
                signal.name(),
                callable.method_name()?,
                &none,
                0,
                flags,
            ));
        };
        // A C# delegate has no method name either, and stays tied to its object as a lambda does.
        if text.ends_with("lambda)") || text == "Delegate::Invoke" {
            let [source, target] = ends.map(NodeRef::new);
            let (call, flags) =
                (Call::Lambda { callable, object: ends[1] }, ConnectFlags::from_ord(flags as u64));
            return Some(Self { source, signal: signal.name(), target, call, flags });
        }
        let method = text.trim_end_matches(" (rpc)").rsplit_once("::")?.1;
        let target = Gd::<Object>::try_from_instance_id(ends[1]).ok()?;
        let bound: AnyArray = variant.call(name!("get_bound_arguments"), &[]).to();
        let unbound = variant.call(name!("get_unbound_arguments_count"), &[]).to::<i64>() as usize;
        let wrapped = !bound.is_empty() || unbound > 0 || text.ends_with(" (rpc)");
        let is_await = target.get_class() == "GDScriptFunctionState";
        (wrapped && !is_await && target.has_method(method))
            .then(|| Self::to_method(ends, signal.name(), method.into(), &bound, unbound, flags))
    }

    /// `None` also if a node is bound to it, since that could not be exchanged for its successor.
    fn relay(signal: &Signal, callable: Callable, flags: i64) -> Option<Self> {
        let variant = Some(callable.to_variant()).filter(|it| it.to_string() == "Signal::emit")?;
        let bound: AnyArray = variant.call(name!("get_bound_arguments"), &[]).to();
        if bound.iter_shared().any(|value| matches!(Bound::of(value), Bound::Node(_))) {
            return None;
        }
        let [source, target] = [signal.object_id()?; 2].map(NodeRef::new);
        let (call, flags) = (Call::Relay(callable), ConnectFlags::from_ord(flags as u64));
        Some(Self { source, signal: signal.name(), target, call, flags })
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
        self.flags.ord() as i64 & Self::FROM_EDITOR != 0
    }

    pub fn is_lambda(&self) -> bool {
        matches!(self.call, Call::Lambda { .. })
    }

    pub fn is_same_lambda(&self, other: &Self) -> bool {
        matches!((&self.call, &other.call), (Call::Lambda { callable: a, .. }, Call::Lambda { callable: b, .. }) if a == b)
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
        Some(Self {
            source: source.clone(),
            signal: signal.name.clone(),
            target: target.clone(),
            call: Call::Method {
                name: method.name.clone(),
                bound,
                unbound: method.unbound as usize,
            },
            flags: ConnectFlags::from_ord(flags),
        })
    }

    pub fn method(&self) -> Option<&StringName> {
        match &self.call {
            Call::Method { name, .. } => Some(name),
            Call::Lambda { .. } | Call::Relay(_) => None,
        }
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

    /// Whether both ends live and the connection is missing.
    pub fn is_cut(&self) -> bool {
        self.ends().is_some_and(|(source, callable)| !self.is_made(&source, &callable))
    }

    /// Connects unless that is done already. Does nothing if an end is missing.
    pub fn make(&self) {
        let Some((mut source, callable)) = self.ends() else {
            return;
        };
        if !self.is_made(&source, &callable)
            && !engine::is_dying(self.source.id())
            && !engine::is_dying(self.target.id())
        {
            source.connect_flags(&self.signal, &callable, self.flags);
        }
    }

    pub fn cut(&self) {
        if let Some((mut source, callable)) = self.ends()
            && source.is_connected(&self.signal, &callable)
        {
            source.disconnect(&self.signal, &callable);
        }
    }

    fn ends(&self) -> Option<(Gd<Object>, Callable)> {
        engine::muted::interrupt();
        let object = |id| Gd::<Object>::try_from_instance_id(id).ok();
        let source = object(self.source.id()).filter(|source| source.has_signal(&self.signal))?;
        let callable = match &self.call {
            Call::Lambda { callable, object } => {
                object.lookup_validity().then(|| callable.clone())?
            }
            Call::Relay(callable) => callable.clone(),
            Call::Method { name, bound, unbound } => {
                let mut callable = Callable::from_object_method(&object(self.target.id())?, name);
                if !bound.is_empty() {
                    let value = |argument: &Bound| match argument {
                        Bound::Node(node) => object(node.id()).to_variant(),
                        Bound::Other(value) => value.clone(),
                        Bound::Saved(value) => value.to_variant(),
                    };
                    callable = callable.bindv(&bound.iter().map(value).collect::<VarArray>());
                }
                if *unbound > 0 { callable.unbind(*unbound) } else { callable }
            }
        };
        Some((source, callable))
    }

    fn is_made(&self, source: &Gd<Object>, callable: &Callable) -> bool {
        source.is_connected(&self.signal, callable)
    }

    /// Whether a new lambda of the same object and name listens already, as when `_ready` asked a
    /// manager to connect. Lambdas never compare equal.
    pub fn has_twin(&self) -> bool {
        let Some((source, callable)) = self.ends().filter(|_| self.is_lambda()) else {
            return false;
        };
        let list = source.get_signal_connection_list(&self.signal);
        let mut others = list.iter_shared().map(|entry| entry.at("callable").to::<Callable>());
        others.any(|other| {
            other.object_id() == callable.object_id() && other.to_string() == callable.to_string()
        })
    }
}
