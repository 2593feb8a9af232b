//! A respawned actor's `_ready` may defer part of its set-up. That would run on top of a baseline
//! which includes its effects already. So WSRF defers one call before the actor's and one after.
//! The first shows the set-up the values that `_ready` left, and the second writes the state again.

use super::bracket::{Bracket, Edge, Stretch};
use crate::actor::apply::respawn::FREED_ITSELF;
use crate::actor::lifecycle::ties::first_wave;
use crate::actor::set_up::sample::{PropertyPath, Sample};
use crate::engine::{self, diagnostics};
use crate::refs::connection::Connection;
use crate::state::capture::Delta;
use crate::state::value::identical;
use crate::world::{self, View};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Target};

/// The stored properties that say where a node is, in 2D and in 3D.
const PLACE: [&str; 5] = ["transform", "position", "rotation", "scale", "skew"];

pub struct Replay {
    steps: Rc<RefCell<Steps>>,
    bracket: Bracket,
}

struct Steps {
    key: Key,
    actor: InstanceId,
    /// Connections to the actor that its `_ready` did not make, so that its set-up may yet.
    connections: Vec<Connection>,
    /// The actor's state just before its deferred calls.
    state: Option<Delta>,
    had_joined: bool,
    /// How many actors had entered just before its deferred calls.
    arrivals: usize,
    /// Those of its first wave that lived then.
    wave: Vec<Key>,
    /// The properties that the set-up will write, each with the value that `_ready` left.
    after_ready: Vec<(PropertyPath, Variant)>,
    /// The engine's properties among those, each with the value that it has to get back.
    to_write_back: Vec<(Gd<Node>, StringName, Variant)>,
}

impl Replay {
    /// Call just before the actor enters the tree. `None` if it has no script that could defer anything.
    pub fn open(key: Key, actor: InstanceId) -> Option<Self> {
        // One that a save spawns has no baseline yet.
        let may_defer =
            |it: &Rc<world::FirstBaseline>| it.baseline.is_scripted() && !it.is_stand_in;
        world::data(key, |data| data.first.as_ref().is_none_or(may_defer).then_some(()))??;
        let steps = Rc::new(RefCell::new(Steps {
            key,
            actor,
            connections: Vec::new(),
            state: None,
            had_joined: false,
            arrivals: 0,
            wave: Vec::new(),
            after_ready: Vec::new(),
            to_write_back: Vec::new(),
        }));
        let shared = steps.clone();
        let bracket =
            Bracket::open(Stretch::DeferredByGame(engine::deferred::Mark::next()), move |edge| {
                shared.borrow_mut().take(edge)
            });
        Some(Self { steps, bracket })
    }

    /// Call once the actor has entered and is bound to its baseline, before anything is connected.
    pub fn close(&self) {
        let mut guard = self.steps.borrow_mut();
        let found = world::data(guard.key, |data| {
            let crossing = data.extra().into_iter().flat_map(|extra| &*extra.respawn.connections);
            Some((data.first.clone()?, Vec::from_iter(crossing.map(|(it, _)| it.clone()))))
        });
        if let Some((first, crossing)) = found.flatten() {
            let own = std::cell::LazyCell::new(|| first.baseline.positions());
            let is_due = |it: &&Connection| {
                !it.is_from_editor() && it.is_cut() && own.contains_key(&it.target.id())
            };
            guard.connections = crossing
                .iter()
                .chain(&first.baseline.connections)
                .filter(is_due)
                .cloned()
                .collect();
        }
        if let Some(actor) = engine::node(guard.actor)
            && let Some(sample) = Sample::of(&actor)
        {
            let read = |path: &PropertyPath| Some((path.clone(), path.read(&actor)?.1));
            guard.after_ready =
                sample.deferred_writes.get().into_iter().flatten().filter_map(read).collect();
        }
        self.bracket.close();
    }
}

impl Steps {
    fn take(&mut self, edge: Edge) {
        let view = world::record(self.key, |record| {
            View::of(record, Target::Baseline).filter(|_| !record.needs_state())
        });
        match (view.flatten().filter(|view| view.nodes.actor.id() == self.actor), edge) {
            (Some(view), Edge::Start) => self.before(view),
            (Some(view), Edge::End) => self.after(view),
            (None, _) => {}
        }
    }
    /// What the deferred calls have added to a baseline that was taken before them.
    fn joined(&self) -> Option<Delta> {
        world::data(self.key, |data| data.extra()?.deferred_writes.as_ref().cloned())?
    }

    fn before(&mut self, view: View) {
        let Some(actor) = view.nodes.actor.node().filter(|actor| !actor.is_queued_for_deletion())
        else {
            return;
        };
        self.state = Some(view.first.baseline.diff_values());
        self.had_joined = self.joined().is_some();
        self.arrivals = world::with(|world| world.arrivals.entered().len());
        self.wave = first_wave::living(self.key);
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
        let Some(mut state) = self.state.take() else {
            return;
        };
        // A placed actor's baseline from before the deferred calls has only now learnt what they write.
        // Its state tells only what differs from that.
        let is_new = !self.had_joined && world::is(self.key, |it| it.is_placed());
        if let Some(written) = self.joined().filter(|_| is_new) {
            let played = std::mem::replace(&mut state, written);
            state.merge(played);
        }
        if view.nodes.actor.node().is_some_and(|actor| actor.is_queued_for_deletion()) {
            diagnostics::warn(diagnostics::about(&world::label(self.key), FREED_ITSELF));
        }
        first_wave::adopt_deferred(self.key, self.arrivals, &self.wave);
        self.connections.iter().for_each(Connection::make);
        for (node, property, value) in self.to_write_back.drain(..) {
            engine::set(&node, &property, &value);
        }
        view.first.baseline.undo_changes(&state);
    }
}
