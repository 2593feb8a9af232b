//! Keeps the replacement of a living actor from looking like its death.
//!
//! Games often take `tree_exited` for a kill. A listener whose connection is carried over to the
//! new node has lost nothing, so it is not told. One that connects to each new node by itself
//! counts nodes, so it is told.

use crate::actor::set_up::Sample;
use crate::engine::signals::{self, Callee, Link, exit_signals};
use crate::engine::{self, Busy};
use crate::refs::NodeRef;
use crate::refs::connection::{self, Connection};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// The listeners outside an actor that do not hear it leave the tree.
#[derive(Default)]
pub(super) struct HiddenExit {
    /// Each as it is on the old node, and in the form that follows the respawn.
    exits: Vec<(Link, Connection)>,
    /// Coroutines that wait for an exit, or for any signal of the actor's root.
    awaits: Vec<(Link, NodeRef)>,
}

impl HiddenExit {
    /// Call just before `actor` is taken out.
    pub fn start(actor: &Gd<Node>) -> Result<Self, Busy> {
        let (mut inside, mut heard) = (FxHashSet::default(), Vec::new());
        let note = |node: engine::raw::Living| {
            // A lambda that does not use `self` belongs to its script.
            inside.extend(node.script().into_iter().chain([node.id()]));
            heard.extend(
                exit_signals().iter().any(|signal| node.has_listeners(signal)).then(|| node.node()),
            );
            true
        };
        engine::raw::look(actor, |it| it.walk(note));
        // A node's listeners are how that check knows that it may be in the middle of leaving.
        if !heard.is_empty() {
            engine::tree_busy::check_movable(actor)?;
        }
        let mut hidden = Self::default();
        if actor.is_instance_valid() {
            hidden.take_awaits(signals::outgoing(actor.instance_id()));
            for node in heard.iter().filter(|node| node.is_instance_valid()) {
                hidden.mute_exits(actor, node, &inside);
            }
        }
        Ok(hidden)
    }

    fn take_awaits(&mut self, links: Vec<Link>) {
        for link in links.into_iter().filter(|link| matches!(link.callee(), Callee::Await)) {
            link.disconnect();
            self.awaits.push((link.clone(), NodeRef::new(link.source)));
        }
    }

    fn mute_exits(&mut self, actor: &Gd<Node>, node: &Gd<Node>, inside: &FxHashSet<InstanceId>) {
        let links = exit_signals().map(|signal| signals::listeners(node.instance_id(), signal));
        self.take_awaits(links.concat());
        let own: Vec<_> =
            engine::ancestry(node).filter(|it| inside.contains(&it.instance_id())).collect();
        let sample = Sample::of(actor);
        for link in links.into_iter().flatten() {
            let is_outside = |it: &Connection| {
                !inside.contains(&it.target.id())
                    || it.relays_beyond(own.iter().map(Gd::instance_id_unchecked))
            };
            // The new node's set-up will connect it again, so it must hear of this exit first.
            let connects_again = sample.as_ref().is_some_and(|sample| sample.connects(&link));
            if let Some(connection) = Connection::of(link.clone()).filter(is_outside)
                && !connects_again
            {
                link.mute();
                self.exits.push((link, connection));
            }
        }
    }

    /// Call once the old node has left the tree, or has turned out to stay. Game code may still
    /// disconnect from it, which is an error if there is no connection.
    pub fn unmute(&self) {
        self.exits.iter().for_each(|(link, _)| link.unmute());
    }

    /// Call after the attempt to put the new node in, whether or not that has worked, and before
    /// the old connections are made again. Runs game code.
    pub fn end(self) {
        let mut told = self.listeners_to_tell();
        for (link, source) in &self.awaits {
            if !engine::is_dying(source.id()) {
                Link { source: source.id(), ..link.clone() }.connect();
            } else if exit_signals().contains(&&link.signal) {
                told.push(link);
            }
        }
        for link in told.into_iter().filter(|link| link.has_target()) {
            let appends_source = link.has(ConnectFlags::APPEND_SOURCE_OBJECT);
            link.call(appends_source.then(|| engine::node(link.source).to_variant()).as_slice());
        }
    }

    /// Those whose node has no successor, and those that game code has connected to the new one.
    fn listeners_to_tell(&self) -> Vec<&Link> {
        let moved = self.exits.iter().filter(|(link, new)| new.source.id() != link.source);
        let signals: FxHashSet<_> = moved.map(|(_, new)| (new.source.id(), &new.signal)).collect();
        let links = signals.into_iter().flat_map(|(node, signal)| signals::listeners(node, signal));
        let mut present: Vec<_> = links.filter_map(Connection::of).collect();
        present.retain(|connection| !connection.is_from_editor());
        let matches = connection::compare(self.exits.iter().map(|it| &it.1), &present, |_| true);
        let is_told = |((_, new), twin): &(&(Link, Connection), Option<usize>)| {
            twin.is_some() || engine::is_dying(new.source.id())
        };
        self.exits.iter().zip(matches.partners).filter(is_told).map(|((link, _), _)| link).collect()
    }
}
