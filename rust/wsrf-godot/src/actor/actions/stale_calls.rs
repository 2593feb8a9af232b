//! Keeps a call that was deferred before a reset or a load from landing on top of it.
//!
//! Deferred calls cannot be taken back. But they run in order, so those calls lie between one that
//! WSRF defers before the game's callbacks and one that it defers as the operation begins. The
//! restored actors are read at the first, and what has changed by the second is undone.

use super::dials;
use crate::engine::internals::Birth;
use crate::engine::{self, Handle};
use crate::runtime::runtime;
use crate::state::capture::Delta;
use crate::world::{self, View};
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Target};

#[derive(Default)]
pub struct Watch {
    /// When the first of the two calls was deferred, until it runs.
    marked_at: Option<Birth>,
    guards: Vec<Guard>,
}

/// The actors that one operation has restored in place, each with what it was before those calls.
#[derive(Clone, Default)]
pub struct Guard(Rc<RefCell<Vec<(Key, Handle, Option<Delta>)>>>);

pub(super) fn mark_start_of_queue() {
    if runtime().actions.stale_calls.read(|watch| watch.marked_at.is_none()) {
        let now = Birth::now();
        runtime().actions.stale_calls.with(|watch| watch.marked_at = Some(now));
        engine::defer(|| {
            dials::look();
            for guard in runtime().actions.stale_calls.take().guards {
                for (actor, node, before) in guard.0.borrow_mut().iter_mut() {
                    *before = view_of(*actor, *node).map(|view| view.first.baseline.diff_values());
                }
            }
        });
    }
}

fn view_of(actor: Key, node: Handle) -> Option<View> {
    world::view(actor, Target::Baseline).filter(|view| view.nodes.actor == node)
}

impl Guard {
    /// Call as an operation begins. `None` if the calls before it have run, or cannot be enclosed.
    pub fn begin() -> Option<Self> {
        let guard = Self::default();
        runtime()
            .actions
            .stale_calls
            .with(|watch| watch.marked_at.map(|_| watch.guards.push(guard.clone())))?;
        let guarded = guard.clone();
        engine::defer(move || {
            for (actor, node, before) in guarded.0.take() {
                if let Some((view, before)) = view_of(actor, node).zip(before) {
                    view.first.baseline.undo_changes(&before);
                }
            }
        });
        Some(guard)
    }

    /// What new nodes have deferred is their set-up, so they are left out.
    pub fn add(&self, actors: impl Iterator<Item = Key>) {
        let marked_at = runtime().actions.stale_calls.read(|watch| watch.marked_at);
        let is_old = |node: &Handle| marked_at.is_some_and(|marked| Birth::of(node.id()) < marked);
        let nodes =
            actors.filter_map(|actor| Some((actor, super::node_of(actor).filter(is_old)?, None)));
        self.0.borrow_mut().extend(nodes);
    }
}
