//! The connections to an actor's components and objects. A connection belongs to its receiver.

use super::Pace;
use super::{Baseline, Component, Delta, builtin, external};
use crate::engine::IsA;
use crate::engine::marker_index;
use crate::engine::signals::{self};
use crate::refs::connection;
use crate::refs::connection::Connection;
use crate::{
    engine::{self, Birth},
    runtime::runtime,
    state::value::ObjectChanges,
    world,
};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::{cell::LazyCell, rc::Rc};
use wsrf_core::Key;

/// Runs `work`, in which a connection from one of these actors counts as reset along with it.
pub fn while_resetting<T>(actors: Rc<FxHashSet<Key>>, work: impl FnOnce() -> T) -> T {
    let outer = runtime().capture.resetting.replace(actors);
    let result = work();
    runtime().capture.resetting.set(outer);
    result
}

fn is_resetting(actor: Key) -> bool {
    runtime().capture.resetting.read(|all| all.contains(&actor))
}

impl Baseline {
    /// The components' nodes, and the objects with scripts that the actor has in a state.
    fn receivers(&self, objects: &ObjectChanges) -> impl Iterator<Item = InstanceId> {
        let nodes = self.components.iter().filter_map(|it| Some(it.handle()?.id()));
        nodes.chain(self.objects.scripted(objects))
    }

    /// The connections that there are now to a component, or to an object of the actor in a state.
    /// Nothing lists a connection that is passed on with its receiver, so its emitter has that.
    pub(super) fn find_connections(&self, objects: &ObjectChanges) -> Vec<Connection> {
        if !external::is_enabled(builtin::NODE) {
            return Vec::new();
        }
        let (own, mut found) = (LazyCell::new(|| self.positions()), Vec::new());
        for receiver in self.receivers(objects) {
            let incoming = signals::games_incoming(receiver).into_iter().filter_map(Connection::of);
            found.extend(incoming.filter(|it| {
                (own.contains_key(&receiver) && own.contains_key(&it.source.id())) || it.is_games()
            }));
        }
        let emitters =
            self.components.iter().filter_map(Component::handle).filter(|_| self.is_scripted());
        let passed_on = emitters
            .flat_map(|it| signals::outgoing_to_values(it.id(), |_| true))
            .filter_map(Connection::of);
        found.extend(passed_on.filter(|it| it.relayed_to().is_some()));
        found
    }

    /// Notes where the emitters outside the actor are, so that the next copy of the level is seen to
    /// have made the same connections.
    pub(super) fn locate_emitters(&self) {
        let own = LazyCell::new(|| self.positions());
        for connection in self.connections.iter().filter(|_| self.actor.is_some()) {
            if let connection::End::Node(node) = &connection.source
                && !node.has_address()
                && !own.contains_key(&node.id())
            {
                node.locate();
            }
        }
    }

    pub(super) fn digest_of_connections(&self, objects: &ObjectChanges) -> Option<u64> {
        signals::digest(self.receivers(objects), self.is_scripted())
    }

    /// Compares the connections where they lie, which suits new nodes. `None` unless all are to methods.
    fn has_same_methods(&self, objects: &ObjectChanges) -> Option<bool> {
        let mut known: Vec<_> =
            self.connections.iter().map(Connection::key).collect::<Option<_>>()?;
        let mut present = signals::methods(self.receivers(objects))?;
        [&mut present, &mut known].into_iter().for_each(|it| it.sort_unstable());
        Some(present == known)
    }

    /// Whether none has been made or cut since the baseline. It lists them only if they have changed.
    pub(super) fn has_first_connections(&self, objects: &ObjectChanges) -> bool {
        let digest = self.digest_of_connections(objects);
        if digest.is_some() && digest == self.first_connections.get() {
            return true;
        }
        if self.has_same_methods(objects) == Some(true) {
            self.first_connections.set(digest);
            return true;
        }
        let present = self.find_connections(objects);
        let matches = connection::compare(&self.connections, &present, Connection::is_dead_lambda);
        if matches.extra().next().is_some() {
            return false;
        }
        // One whose emitter is gone is not cut, but will be if that comes back without it.
        let is_whole = matches.missing().next().is_none();
        self.first_connections.set(digest.filter(|_| is_whole));
        is_whole || !self.connections.iter().any(Connection::is_cut)
    }

    /// The connections that neither the baseline nor `target` has.
    pub(super) fn new_connections(&self, target: &Delta) -> Vec<Connection> {
        if self.has_first_connections(&target.objects) {
            return Vec::new();
        }
        let present = self.find_connections(&target.objects);
        let known = self.connections.iter().chain(&target.connected);
        // A lambda that died with the old nodes stands for one that the new nodes made late.
        let matches = connection::compare(known, &present, Connection::is_dead_lambda);
        let (own, actor) = (self.positions(), self.components[0].node());
        // A node that was added inside the actor has its connections in its own state.
        let is_from_added = |it: &Connection| {
            let source = it.source.node().filter(|it| !own.contains_key(&it.instance_id()));
            self.actor.is_some()
                && source.is_some_and(|it| {
                    engine::ancestry(&it).find(|above| marker_index::ACTORS.has(above)) == actor
                })
        };
        matches
            .extra()
            .map(|at| present[at].clone())
            .filter(|it| {
                !is_from_added(it) || it.source.node().is_some_and(|it| it.is_a("WsrfStateNode"))
            })
            .collect()
    }

    /// Those of the [`Self::new_connections`] that a restore drops.
    pub(super) fn unwanted_connections(&self, target: &Delta, pace: Pace) -> Vec<Connection> {
        let mut found = self.new_connections(target);
        let own = LazyCell::new(|| self.positions());
        found.retain(|it| match it.relayed_to() {
            Some(receiver) => {
                own.contains_key(&receiver)
                    || world::actor_around(receiver)
                        .is_some_and(|key| pace == Pace::Resume || is_resetting(key))
            }
            None => it.source.node().is_none_or(|from| {
                own.contains_key(&from.instance_id()) || self.drops(&from, pace)
            }),
        });
        found
    }

    /// Whether a connection from a node outside the actor is dropped.
    fn drops(&self, emitter: &Gd<Node>, pace: Pace) -> bool {
        let actor = world::actor_around(emitter.instance_id());
        let made = actor
            .and_then(|key| world::data(key, |data| Some(data.first.as_ref()?.baseline.dates[0]))?);
        let is_reset = actor.is_some_and(is_resetting);
        // What came after the baseline may have connected in its set-up, and will not do so again.
        let is_older = made.unwrap_or(Birth::of(emitter.instance_id())) < self.dates[1];
        let is_global = || {
            emitter.get_parent().is_none()
                || engine::ancestry(emitter).any(|it| engine::is_autoload(&it))
        };
        is_older && (pace == Pace::Resume || is_reset || is_global())
    }

    /// Makes the connections as `target` has them. `unwanted` were found before any setter ran,
    /// since what a setter connects belongs to the value that it was given.
    pub(super) fn restore_connections(&self, target: &Delta, unwanted: &[Connection]) {
        unwanted.iter().for_each(Connection::cut);
        if target.is_intact() && self.has_first_connections(&target.objects) {
            return;
        }
        for (at, connection) in (0..).zip(&self.connections) {
            if target.is_cut(at) { connection.cut() } else { connection.make() }
        }
        target.connected.iter().for_each(Connection::make);
    }

    /// Whether any connection is not as `target` has it.
    pub(super) fn connections_differ(&self, target: &Delta) -> bool {
        if target.is_intact() && self.has_first_connections(&target.objects) {
            return false;
        }
        let kept = (0..).zip(&self.connections).filter(|(at, _)| !target.is_cut(*at));
        kept.map(|(_, connection)| connection).chain(&target.connected).any(Connection::is_cut)
            || !self.unwanted_connections(target, Pace::StartOver).is_empty()
    }

    /// A lambda died with its node, and the new node's `_ready` has made another.
    pub(super) fn with_new_lambdas(&self) -> Option<Box<[Connection]>> {
        self.connections.iter().any(Connection::is_lambda).then_some(())?;
        let present = self.find_connections(&Default::default());
        let matches = connection::compare(&self.connections, &present, |_| true);
        let renew = |(old, new): (&Connection, Option<usize>)| {
            new.filter(|_| old.is_lambda()).map_or(old, |new| &present[new]).clone()
        };
        Some(self.connections.iter().zip(matches.partners).map(renew).collect())
    }
}
