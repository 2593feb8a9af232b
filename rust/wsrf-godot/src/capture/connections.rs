//! The connections between an actor's components.

use super::{Baseline, Component, Delta, builtin, external};
use crate::value::connection::Connection;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// What tells connections apart. All lambdas on one signal and object look the same here.
type Ends = (InstanceId, StringName, InstanceId, Option<StringName>);

fn ends(connection: &Connection) -> Ends {
    let Connection { source, signal, target, .. } = connection;
    (source.id(), signal.clone(), target.id(), connection.method().cloned())
}

impl Baseline {
    /// Whether the connections that play makes are part of the actor's state.
    fn tracks_connections(&self) -> bool {
        self.is_scripted() && external::is_enabled(builtin::NODE)
    }

    /// The connections that there are now from a component to a component's script. Where play's
    /// connections are tracked, those to the engine's methods count too.
    pub(super) fn find_internal_connections(&self) -> Vec<Connection> {
        crate::engine::muted::interrupt();
        let with_native = self.tracks_connections();
        let (mut own, mut found) = (None, Vec::new());
        for component in &self.components {
            let is_target = with_native || component.captured.layout.traits.scripted;
            let Some(node) = is_target.then(|| component.node()).flatten() else {
                continue;
            };
            let incoming = node.get_incoming_connections();
            component.incoming.set(incoming.len() as u32);
            let is_own = |id| own.get_or_insert_with(|| self.positions()).contains_key(&id);
            found.extend(Connection::listed_from(&incoming, is_own));
        }
        found.retain(|_| external::is_enabled(builtin::NODE));
        found
    }

    /// A quick test, which may also be true when only something outside has connected.
    pub(super) fn may_have_new_connections(&self) -> bool {
        crate::engine::muted::interrupt();
        let has_more = |component: &Component| {
            let node =
                component.captured.layout.traits.scripted.then(|| component.node()).flatten();
            node.is_some_and(|it| {
                it.get_incoming_connections().len() as u32 != component.incoming.get()
            })
        };
        self.tracks_connections() && self.components.iter().any(has_more)
    }

    /// The connections that neither the baseline nor `target` has.
    pub(super) fn new_connections(&self, target: &Delta) -> Vec<Connection> {
        let mut found =
            if self.tracks_connections() { self.find_internal_connections() } else { Vec::new() };
        if found.is_empty() {
            return found;
        }
        let mut known = FxHashMap::<Ends, Vec<&Connection>>::default();
        for connection in self.internal_connections.iter().chain(&target.connected) {
            known.entry(ends(connection)).or_default().push(connection);
        }
        found.retain(|connection| {
            let alike = known.get_mut(&ends(connection));
            // A lambda that died with the old nodes stands for one that the new nodes made late.
            let is_it =
                |known: &&Connection| known.is_same_lambda(connection) || known.is_dead_lambda();
            let is_known = alike.is_some_and(|alike| {
                !connection.is_lambda()
                    || alike.iter().position(is_it).map(|at| alike.swap_remove(at)).is_some()
            });
            !is_known
        });
        if !found.is_empty() {
            // The quick test must go on failing while these are there.
            self.components.iter().for_each(|component| component.incoming.set(u32::MAX));
        }
        found
    }

    /// Makes the connections as `target` has them. `unwanted` were found before any setter ran,
    /// since what a setter connects belongs to the value that it was given.
    pub(super) fn restore_connections(&self, target: &Delta, unwanted: &[Connection]) {
        unwanted.iter().for_each(Connection::cut);
        for (at, connection) in (0..).zip(&self.internal_connections) {
            if target.is_cut(at) { connection.cut() } else { connection.make() }
        }
        target.connected.iter().for_each(Connection::make);
    }

    /// Whether any connection is not as `target` has it.
    pub(super) fn connections_differ(&self, target: &Delta) -> bool {
        let kept = (0..).zip(&self.internal_connections).filter(|(at, _)| !target.is_cut(*at));
        kept.map(|(_, connection)| connection).chain(&target.connected).any(Connection::is_cut)
            || !self.new_connections(target).is_empty()
    }

    /// A lambda died with its node, and the new node's `_ready` has made another.
    pub(super) fn replace_lambda_connections(&mut self) {
        if !self.internal_connections.iter().any(Connection::is_lambda) {
            return;
        }
        let mut new = FxHashMap::<_, Vec<_>>::default();
        for connection in
            self.find_internal_connections().into_iter().rev().filter(Connection::is_lambda)
        {
            new.entry((connection.source.id(), connection.signal.clone()))
                .or_default()
                .push(connection);
        }
        for old in self.internal_connections.iter_mut().filter(|old| old.is_lambda()) {
            if let Some(new) =
                new.get_mut(&(old.source.id(), old.signal.clone())).and_then(Vec::pop)
            {
                *old = new;
            }
        }
    }
}
