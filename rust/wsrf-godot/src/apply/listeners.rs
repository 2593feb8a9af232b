//! Keeps the replacement of a living actor from looking like its death.
//!
//! Games often take `tree_exited` for a kill. A listener whose connection is carried over to the
//! new node has lost nothing, so it is not told. One that connects to each new node by itself
//! counts nodes, so it is told.

use crate::blueprint::setup_sample::{ListenerKind, SetupSample, exit_signals, listeners};
use crate::engine::{self, Busy, reflect};
use crate::value::{NodeRef, connection::Connection};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// The listeners outside an actor that are disconnected while it leaves the tree.
#[derive(Default)]
pub(super) struct MutedListeners {
    exits: Vec<Listener>,
    /// The same connections, in the form that follows a respawn.
    connections: Vec<Connection>,
    /// Coroutines that wait for an exit, or for any signal of the actor's root.
    awaits: Vec<Listener>,
}

struct Listener {
    old: InstanceId,
    /// This turns to the new node when there is one.
    source: NodeRef,
    signal: StringName,
    callable: Callable,
    flags: u64,
}

impl MutedListeners {
    /// Call just before `actor` is taken out.
    pub fn mute(actor: &Gd<Node>) -> Result<Self, Busy> {
        let mut muted = Self::default();
        let (mut inside, mut heard) = (FxHashSet::default(), Vec::new());
        engine::walk(actor, |node| {
            // A lambda that does not use `self` belongs to its script.
            let script = reflect::script_of(node).map(|script| script.instance_id());
            inside.extend(script.into_iter().chain([node.instance_id()]));
            let is_heard = exit_signals().iter().any(|signal| node.has_connections(*signal));
            heard.extend(is_heard.then(|| node.clone()));
            true
        });
        // A node's listeners are how that check knows that it may be in the middle of leaving.
        if !heard.is_empty() {
            engine::tree_busy::check_movable(actor)?;
        }
        heard.retain(Gd::is_instance_valid);
        if !actor.is_instance_valid() {
            return Ok(muted);
        }
        for signal in engine::Handle::of(actor).heard(&reflect::signals(actor)) {
            muted.mute_awaits(actor, signal);
        }
        for node in heard {
            exit_signals().iter().for_each(|signal| muted.mute_awaits(&node, signal));
            muted.mute_exits(actor, &node, &inside);
        }
        Ok(muted)
    }

    fn mute_awaits(&mut self, node: &Gd<Node>, signal: &StringName) {
        for listener in Listener::all(node, signal) {
            let state = listener.callable.object_id().map(Gd::<Object>::try_from_instance_id);
            if state.is_some_and(|it| it.is_ok_and(|it| it.is_class("GDScriptFunctionState"))) {
                node.clone().disconnect(signal, &listener.callable);
                self.awaits.push(listener);
            }
        }
    }

    fn mute_exits(&mut self, actor: &Gd<Node>, node: &Gd<Node>, inside: &FxHashSet<InstanceId>) {
        let mut exits: Vec<_> =
            exit_signals().iter().flat_map(|signal| Listener::all(node, signal)).collect();
        let mut connections = Connection::outgoing(node);
        let own: Vec<_> =
            engine::ancestry(node).filter(|it| inside.contains(&it.instance_id())).collect();
        connections.retain(|connection| {
            exit_signals().contains(&&connection.signal)
                && (!inside.contains(&connection.target.id()) || connection.relays_beyond(&own))
        });
        connections.iter().for_each(Connection::cut);
        // Those that are left are the engine's, and the actor's own.
        exits.retain(|listener| !node.is_connected(&listener.signal, &listener.callable));
        let sample = (!exits.is_empty()).then(|| SetupSample::of(actor)).flatten();
        for listener in exits {
            // The new node's `_ready` will connect it again, so it must hear of this exit first.
            if sample
                .as_ref()
                .is_some_and(|sample| sample.exit_listeners.contains(&listener.kind()))
            {
                listener.connect(listener.old);
            } else {
                self.exits.push(listener);
            }
        }
        self.connections.extend(connections);
    }

    /// Call once the old node has left the tree, or has turned out to stay. Game code may still
    /// disconnect from it, which is an error if there is no connection.
    pub fn unmute(&self) {
        self.exits.iter().for_each(|listener| listener.connect(listener.old));
    }

    /// Call after the attempt to put the new node in, whether or not that has worked.
    /// Runs game code.
    pub fn carry_over(self) {
        let is_told = |listener: &&Listener| listener.is_lost() || listener.has_connected_again();
        let told: Vec<_> = self.exits.iter().filter(is_told).collect();
        self.connections.iter().filter(|it| !it.has_twin()).for_each(Connection::make);
        let (lost, waiting): (Vec<_>, Vec<_>) = self.awaits.iter().partition(|it| it.is_lost());
        waiting.iter().for_each(|listener| listener.connect(listener.source.id()));
        let lost = lost.into_iter().filter(|listener| exit_signals().contains(&&listener.signal));
        for listener in told.into_iter().chain(lost).filter(|it| it.callable.is_valid()) {
            let appends_source = listener.flags & ConnectFlags::APPEND_SOURCE_OBJECT.ord() != 0;
            let source = appends_source.then(|| engine::node(listener.old).to_variant());
            listener.callable.call(source.as_slice());
        }
    }
}

impl Listener {
    fn all(node: &Gd<Node>, signal: &StringName) -> impl Iterator<Item = Self> + use<> {
        let (old, signal) = (node.instance_id(), signal.clone());
        listeners(node, &signal).into_iter().map(move |(callable, flags)| Self {
            old,
            source: NodeRef::new(old),
            signal: signal.clone(),
            callable,
            flags,
        })
    }

    fn kind(&self) -> ListenerKind {
        ListenerKind::of(&self.signal, &self.callable)
    }

    fn connect(&self, source: InstanceId) {
        let source = engine::node(source).filter(|source| {
            self.callable.is_valid() && !source.is_connected(&self.signal, &self.callable)
        });
        if let Some(mut source) = source {
            source.connect_flags(&self.signal, &self.callable, ConnectFlags::from_ord(self.flags));
        }
    }

    /// Whether the node has gone and no living one has taken its place.
    fn is_lost(&self) -> bool {
        engine::is_dying(self.source.id())
    }

    /// Whether game code has connected the listener to the new node as that entered.
    fn has_connected_again(&self) -> bool {
        let new = self.source.node().filter(|new| new.instance_id() != self.old);
        new.is_some_and(|new| {
            let is_twin = |other: Self| {
                other.callable.object_id() == self.callable.object_id()
                    && other.flags & ConnectFlags::PERSIST.ord() == 0
                    && other.kind() == self.kind()
            };
            Self::all(&new, &self.signal).any(is_twin)
        })
    }
}
