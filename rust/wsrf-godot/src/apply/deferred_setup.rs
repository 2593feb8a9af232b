//! A respawned actor's `_ready` may defer part of its set-up. That would run on top of a baseline
//! which includes its effects already. So WSRF defers one call before the actor's and one after.
//! The first shows the set-up the values that `_ready` left, and the second writes the state again.

use super::respawn::FREED_ITSELF;
use crate::blueprint::setup_sample::{PropertyPath, SetupSample};
use crate::capture::Delta;
use crate::engine::{self, diagnostics};
use crate::lifecycle::ties::first_wave;
use crate::value::connection::Connection;
use crate::value::identical;
use crate::world::{self, View};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Target};

/// The stored properties that say where a node is, in 2D and in 3D.
const PLACE: [&str; 5] = ["transform", "position", "rotation", "scale", "skew"];

#[derive(Clone)]
pub struct DeferredSetupGuard(Rc<RefCell<GuardState>>);

struct GuardState {
    key: Key,
    actor: InstanceId,
    /// Connections to the actor that its `_ready` did not make, so that its set-up may yet.
    connections: Vec<Connection>,
    /// The actor's state just before its deferred calls.
    state: Option<Delta>,
    /// How many actors had entered just before its deferred calls.
    arrivals: usize,
    /// The properties that the set-up will write, each with the value that `_ready` left.
    after_ready: Vec<(PropertyPath, Variant)>,
    /// The engine's properties among those, each with the value that it has to get back.
    to_write_back: Vec<(Gd<Node>, StringName, Variant)>,
}

impl DeferredSetupGuard {
    /// Call just before the actor enters the tree. `None` if it has no script that could defer anything.
    pub(super) fn open(key: Key, actor: InstanceId) -> Option<Self> {
        world::data(key, |data| {
            data.first
                .as_ref()
                .filter(|first_baseline| first_baseline.baseline.is_scripted())
                .map(|_| ())
        })??;
        let deferred_setup = Self(Rc::new(RefCell::new(GuardState {
            key,
            actor,
            connections: Vec::new(),
            state: None,
            arrivals: 0,
            after_ready: Vec::new(),
            to_write_back: Vec::new(),
        })));
        deferred_setup.defer(GuardState::before);
        Some(deferred_setup)
    }

    /// Call once the actor has entered and is bound to its baseline, before anything is connected.
    pub(super) fn close(&self) {
        let mut guard = self.0.borrow_mut();
        guard.connections = world::data(guard.key, |data| {
            let baseline = &data.first.as_ref()?.baseline;
            let own = baseline.positions();
            let crossing = data
                .extra()
                .into_iter()
                .flat_map(|extra| &*extra.respawn.connections)
                .map(|(connection, _)| connection);
            let incoming = crossing
                .chain(&baseline.internal_connections)
                .filter(|connection| own.contains_key(&connection.target.id()));
            Some(
                incoming
                    .filter(|connection| !connection.is_from_editor() && connection.is_cut())
                    .cloned()
                    .collect(),
            )
        })
        .flatten()
        .unwrap_or_default();
        if let Some(actor) = engine::node(guard.actor)
            && let Some(sample) = SetupSample::of(&actor)
        {
            let read = |path: &PropertyPath| Some((path.clone(), path.read(&actor)?.1));
            guard.after_ready = sample.deferred_writes.iter().filter_map(read).collect();
        }
        self.defer(GuardState::after);
    }

    fn defer(&self, work: fn(&mut GuardState, View)) {
        let deferred_setup = self.clone();
        let call = move |_: &[&Variant]| {
            let mut guard = deferred_setup.0.borrow_mut();
            let view = world::record(guard.key, |record| {
                View::of(record, Target::Baseline).filter(|_| !record.needs_state())
            })
            .flatten();
            view.filter(|view| view.nodes.actor.id() == guard.actor)
                .into_iter()
                .for_each(|view| work(&mut guard, view));
        };
        Callable::from_fn("WSRF", call).call_deferred(&[]);
    }
}

impl GuardState {
    fn before(&mut self, view: View) {
        let Some(actor) = view.nodes.actor.node().filter(|actor| !actor.is_queued_for_deletion())
        else {
            return;
        };
        self.state = Some(view.first.baseline.diff_values());
        self.arrivals = world::with(|world| world.arrivals.entered().len());
        // One with a dying end would not be made again, and so be lost for the next respawn.
        self.connections.retain(|connection| {
            !connection.is_cut()
                && ![&connection.source, &connection.target]
                    .iter()
                    .any(|end| engine::is_dying(end.id()))
        });
        self.connections.iter().for_each(Connection::cut);
        for (path, after_ready) in std::mem::take(&mut self.after_ready) {
            let Some((node, now)) = path.read(&actor) else {
                continue;
            };
            let is_written = !identical(&now, &after_ready);
            if is_written {
                engine::set(&node, &path.property.name, &after_ready);
            }
            // A property that WSRF has not written may be one that it does not capture, so what the
            // set-up gives it has to stay. But the root got its place before it entered the tree.
            let is_place = node == actor && PLACE.iter().any(|name| path.property.name == *name);
            if !path.property.is_variable() && (is_written || is_place) {
                self.to_write_back.push((node, path.property.name, now));
            }
        }
    }

    fn after(&mut self, view: View) {
        let Some(state) = self.state.take() else {
            return;
        };
        if view.nodes.actor.node().is_some_and(|actor| actor.is_queued_for_deletion()) {
            diagnostics::warn(diagnostics::about(&world::label(self.key), FREED_ITSELF));
        }
        first_wave::adopt_deferred(self.key, self.arrivals);
        self.connections.iter().for_each(Connection::make);
        for (node, property, value) in self.to_write_back.drain(..) {
            engine::set(&node, &property, &value);
        }
        view.first.baseline.undo_changes(&state);
    }
}
