//! The connections between an actor's components.

use super::{Baseline, Component, Delta, builtin, external};
use crate::engine::signals::{self, Link};
use crate::refs::connection;
use crate::refs::connection::Connection;

impl Baseline {
    /// Whether the connections that play makes are part of the actor's state.
    fn tracks_connections(&self) -> bool {
        self.is_scripted() && external::is_enabled(builtin::NODE)
    }

    /// The connections that there are now from a component to a component's script. Where play's
    /// connections are tracked, those to the engine's methods count too.
    pub(super) fn find_internal_connections(&self) -> Vec<Connection> {
        let with_native = self.tracks_connections();
        let (mut own, mut found) = (None, Vec::new());
        for component in &self.components {
            let is_target = with_native || component.captured.layout.traits.scripted;
            let Some(node) = is_target.then(|| component.node()).flatten() else {
                continue;
            };
            let incoming = signals::incoming(node.instance_id());
            component.incoming.set(incoming.len() as u32);
            let is_own = |link: &Link| {
                own.get_or_insert_with(|| self.positions()).contains_key(&link.source)
            };
            found.extend(incoming.into_iter().filter(is_own).filter_map(Connection::of));
        }
        found.retain(|_| external::is_enabled(builtin::NODE));
        found
    }

    /// A quick test, which may also be true when only something outside has connected.
    pub(super) fn may_have_new_connections(&self) -> bool {
        let has_more = |component: &Component| {
            let node = component.handle().filter(|_| component.captured.layout.traits.scripted);
            node.is_some_and(|it| {
                signals::count_incoming(it.id()) as u32 != component.incoming.get()
            })
        };
        self.tracks_connections() && self.components.iter().any(has_more)
    }

    /// The connections that neither the baseline nor `target` has.
    pub(super) fn new_connections(&self, target: &Delta) -> Vec<Connection> {
        let present =
            if self.tracks_connections() { self.find_internal_connections() } else { Vec::new() };
        let known = self.internal_connections.iter().chain(&target.connected);
        // A lambda that died with the old nodes stands for one that the new nodes made late.
        let matches = connection::compare(known, &present, Connection::is_dead_lambda);
        let found: Vec<_> = matches.extra().map(|at| present[at].clone()).collect();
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
        let present = self.find_internal_connections();
        let matches = connection::compare(&self.internal_connections, &present, |_| true);
        for (old, new) in self.internal_connections.iter_mut().zip(matches.partners) {
            if let Some(new) = new.filter(|_| old.is_lambda()) {
                *old = present[new].clone();
            }
        }
    }
}
