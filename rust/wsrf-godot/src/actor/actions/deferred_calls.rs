//! Takes in what a finishing action has deferred, such as `set_deferred("disabled", true)`.
//!
//! Such a call runs after the actor's state has been taken, for its level's leaving or for a save.
//! So WSRF defers one call before the action's and one after, and adds whatever changes between the
//! two to that state.

use std::cell::RefCell;
use std::rc::Rc;

use godot::obj::Singleton;
use wsrf_core::{Key, Presence};

use crate::engine::Handle;
use crate::engine::deferred::Mark;
use crate::state::capture::{Change, Delta};
use crate::state::value::Value;
use crate::world::{self, FirstBaseline};

/// An actor that was read after actions had been finished.
pub struct Finished {
    pub actor: Key,
    pub first: Rc<FirstBaseline>,
    node: Handle,
    /// Its values just before the deferred calls.
    before: Delta,
    /// What those have written.
    pub values: Delta,
}

/// Runs `finish`, which returns all actors that it has read if it has finished an action of any. Then
/// this returns true, and `take` later gets those that the deferred calls have written to.
pub fn watch(finish: impl FnOnce() -> Vec<Key>, take: impl Fn(&[Finished]) + 'static) -> bool {
    let all = Rc::new(RefCell::new(Vec::<Finished>::new()));
    let (listed, end) = (all.clone(), Mark::next());
    Mark::next().defer(move |queue| {
        let mut all = listed.borrow_mut();
        let is_quiet = all.is_empty() || queue.is_quiet_until(end);
        all.retain(|it| !is_quiet && it.has_its_nodes());
        all.iter_mut().for_each(|it| it.before = it.first.baseline.diff_values());
    });
    all.replace(finish().into_iter().filter_map(Finished::of).collect());
    let has_any = !all.borrow().is_empty();
    if has_any {
        end.defer(move |_| {
            let mut all = all.take();
            all.retain_mut(|it| it.has_its_nodes() && it.read_writes());
            take(&all);
        });
    }
    has_any
}

/// Runs `work`, which is code that a state is about to be written over, and returns the actors that
/// get one. The plain values that its deferred calls then write to them are undone.
pub fn undoing_their_changes(work: impl FnOnce() -> Vec<Key>) {
    watch(work, |all| {
        for Finished { first, before, values, .. } in all {
            let mut state = first.baseline.diff_values();
            let is_written =
                |it: &Change| values.change(it.component as usize, it.field as usize).is_some();
            state.changes.retain(|it| !is_written(it));
            let changes = before.changes.iter().filter(|it| is_written(it)).cloned().collect();
            state.merge(Delta { changes, ..Delta::default() });
            first.baseline.undo_changes(&state);
        }
    });
}

/// Runs `finish`, which finishes the actions of a leaving level and returns its actors.
pub fn keeping_their_changes(finish: impl FnOnce() -> Vec<Key>) {
    watch(finish, |all| {
        all.iter().for_each(Finished::store);
        crate::ops::slots::add_deferred_writes(all);
    });
}

/// The actors whose areas will announce an exit and an entry for what has been written.
pub fn listeners_that_hear_anew(all: &[Finished]) -> Vec<Finished> {
    let areas =
        Vec::from_iter(all.iter().flat_map(|it| it.first.baseline.areas_put_in_anew(&it.values)));
    // If the physics step of this frame is still to come, the entry cancels the exit.
    if areas.is_empty() || godot::classes::Engine::singleton().is_in_physics_frame() {
        return Vec::new();
    }
    let actors = world::with(|world| Vec::from_iter(world.records.iter().map(|(key, _)| key)));
    let with_overlaps =
        |it: Finished| Finished { values: it.first.baseline.overlaps_to_hear_anew(&areas), ..it };
    actors
        .into_iter()
        .filter_map(Finished::of)
        .map(with_overlaps)
        .filter(|it| !it.values.is_empty())
        .collect()
}

impl Finished {
    fn of(actor: Key) -> Option<Self> {
        let first = world::data(actor, |data| data.first.clone())??;
        let (before, values) = Default::default();
        Some(Self { actor, first, node: super::node_of(actor)?, before, values })
    }

    fn has_its_nodes(&self) -> bool {
        super::node_of(self.actor) == Some(self.node)
    }

    /// Returns whether there are any. Off the tree, only plain values can be relied on.
    fn read_writes(&mut self) -> bool {
        let mut changes = self.first.baseline.written_since(&self.before).changes;
        changes.retain(|change| matches!(change.value, Value::Plain(_)));
        self.values = Delta { changes, ..Delta::default() };
        !self.values.is_empty()
    }

    /// Does nothing unless its record still has the state that it left in.
    fn store(&self) {
        let stored = world::record(self.actor, |record| {
            let is_as_left = record.presence() == Presence::StreamedOut
                && !(record.is_destroyed() || record.is_imported())
                && record.pending_reason().is_none();
            is_as_left.then(|| record.data.stored_state.clone())
        });
        if let Some(stored) = stored.flatten() {
            let mut state = stored.as_deref().cloned().unwrap_or_default();
            state.delta.merge(self.values.clone());
            let state = Rc::new(state);
            world::data(self.actor, |data| data.stored_state.set(Some(state.clone())));
        }
    }
}
