//! Takes in what a finishing action has deferred, such as `set_deferred("disabled", true)`.
//!
//! Such a call runs after the level has left, when the actor's state has been stored. A change of
//! scene frees the old level later still. So WSRF defers one call before the action's and one after,
//! and adds whatever changes between the two to the stored state.

use crate::engine::Handle;
use crate::state::capture::Delta;
use crate::world::{self, FirstBaseline};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Presence};

struct Finished {
    actor: Key,
    node: Handle,
    /// Its values off the tree, just before the deferred calls.
    before: Option<Delta>,
}

/// Runs `finish`, which finishes the actions of a leaving level and returns their actors.
pub fn keeping_their_changes<I: IntoIterator<Item = Key>>(finish: impl FnOnce() -> I) {
    let all = Rc::new(RefCell::new(Vec::new()));
    let defer = |work: fn(&mut Finished) -> Option<()>| {
        let all = all.clone();
        let call = move |_: &[&Variant]| all.borrow_mut().iter_mut().for_each(|it| _ = work(it));
        Callable::from_fn("WSRF", call).call_deferred(&[]);
    };
    defer(Finished::read);
    let describe = |actor| Some(Finished { actor, node: super::node_of(actor)?, before: None });
    let finished = finish().into_iter().filter_map(describe).collect();
    all.replace(finished);
    defer(Finished::store);
}

impl Finished {
    /// `None` unless the same nodes are still off the tree, and their record has the state they left in.
    fn first(&self) -> Option<Rc<FirstBaseline>> {
        world::record(self.actor, |record| {
            let is_as_left = record.presence() == Presence::StreamedOut
                && record.nodes()?.actor == self.node
                && !(record.is_destroyed() || record.is_imported())
                && record.pending_reason().is_none();
            Option::clone(&record.data.first).filter(|_| is_as_left)
        })?
    }

    fn read(&mut self) -> Option<()> {
        self.before = Some(self.first()?.baseline.diff_values());
        Some(())
    }

    fn store(&mut self) -> Option<()> {
        let (before, first) = (self.before.take()?, self.first()?);
        let stored = world::data(self.actor, |data| data.stored_state.clone())?;
        let mut state = stored.as_deref().cloned().unwrap_or_default();
        // Off the tree, only plain values can be relied on.
        let mut changes = first.baseline.written_since(&before).changes;
        changes.retain(|change| matches!(change.value, crate::state::value::Value::Plain(_)));
        (!changes.is_empty()).then(|| state.delta.merge(Delta { changes, ..Delta::default() }))?;
        let state = Rc::new(state);
        world::data(self.actor, |data| data.stored_state.set(Some(state.clone())))
    }
}
