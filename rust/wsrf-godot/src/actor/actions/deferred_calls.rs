//! Takes in what a finishing action has deferred, such as `set_deferred("disabled", true)`.
//!
//! Such a call runs after the actor's state has been taken, for its level's leaving or for a save.
//! So WSRF defers one call before the action's and one after, and adds whatever changes between the
//! two to that state.

use std::cell::RefCell;
use std::rc::Rc;

use wsrf_core::{Key, Presence};

use crate::engine::{self, Handle};
use crate::state::capture::Delta;
use crate::state::value::Value;
use crate::world::{self, FirstBaseline};

/// An actor whose actions have been finished.
pub struct Finished {
    pub actor: Key,
    pub first: Rc<FirstBaseline>,
    node: Handle,
    /// Its values just before the deferred calls, and afterwards what those have written.
    pub values: Delta,
}

/// Runs `finish`, which returns the actors whose actions it has finished. If there are any, this
/// returns true, and `take` later gets those that the deferred calls have written to.
pub fn watch<I: IntoIterator<Item = Key>>(
    finish: impl FnOnce() -> I,
    take: impl Fn(&[Finished]) + 'static,
) -> bool {
    let all = Rc::new(RefCell::new(Vec::<Finished>::new()));
    let listed = all.clone();
    engine::defer(move || {
        let mut all = listed.borrow_mut();
        all.retain(Finished::has_its_nodes);
        all.iter_mut().for_each(|it| it.values = it.first.baseline.diff_values());
    });
    let describe = |actor| {
        let first = world::data(actor, |data| data.first.clone())??;
        Some(Finished { actor, first, node: super::node_of(actor)?, values: Delta::default() })
    };
    all.replace(finish().into_iter().filter_map(describe).collect());
    let has_any = !all.borrow().is_empty();
    if has_any {
        engine::defer(move || {
            let mut all = all.take();
            all.retain_mut(|it| it.has_its_nodes() && it.read_writes());
            take(&all);
        });
    }
    has_any
}

/// Runs `finish`, which finishes the actions of a leaving level and returns their actors.
pub fn keeping_their_changes<I: IntoIterator<Item = Key>>(finish: impl FnOnce() -> I) {
    watch(finish, |all| {
        all.iter().for_each(Finished::store);
        crate::ops::slots::add_deferred_writes(all);
    });
}

impl Finished {
    fn has_its_nodes(&self) -> bool {
        super::node_of(self.actor) == Some(self.node)
    }

    /// Returns whether there are any. Off the tree, only plain values can be relied on.
    fn read_writes(&mut self) -> bool {
        let mut changes = self.first.baseline.written_since(&self.values).changes;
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
