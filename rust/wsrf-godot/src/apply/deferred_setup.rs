//! A respawned actor's `_ready` may defer part of its set-up, which then runs on top of a baseline
//! that already includes it. Two deferred calls of our own bracket the actor's, and undo that.

use crate::capture::Delta;
use crate::engine;
use crate::value::connection::Connection;
use crate::world::{self, View};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Target};

#[derive(Clone)]
pub struct DeferredSetupGuard(Rc<RefCell<GuardState>>);

struct GuardState {
    key: Key,
    actor: InstanceId,
    /// Connections to the actor that its `_ready` did not make, so that its set-up may yet.
    connections: Vec<Connection>,
    /// The actor's variables just before its deferred calls.
    state: Option<Delta>,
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
        self.state = Some(view.first.baseline.diff_variables());
        // One with a dying end would not be made again, and so be lost for the next respawn.
        self.connections.retain(|connection| {
            !connection.is_cut()
                && ![&connection.source, &connection.target]
                    .iter()
                    .any(|end| engine::is_dying(end.id()))
        });
        self.connections.iter().for_each(Connection::cut);
    }

    fn after(&mut self, view: View) {
        let Some(state) = self.state.take() else {
            return;
        };
        self.connections.iter().for_each(Connection::make);
        view.first.baseline.restore_variables(&state);
    }
}
