//! Keeps a call that was deferred before a reset or a load from landing on top of it.
//!
//! Deferred calls cannot be taken back. But they run in order, so those calls lie between the start
//! of the queue and one that WSRF defers as the operation begins. The restored actors are read at
//! the first, and what has changed by the second is undone.

use super::dials;
use crate::engine::deferred::Mark;
use crate::engine::{Birth, Handle, name};
use crate::runtime::runtime;
use crate::state::capture::Delta;
use crate::world::{self, View};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::{Key, Target};

#[derive(Default)]
pub struct Watch {
    /// A call of WSRF's waits at the start of the queue.
    is_marked: bool,
    /// When the queue last started to run.
    last_run: Birth,

    guards: Vec<Guard>,
}

/// The actors that one operation has restored in place.
#[derive(Clone)]
pub struct Guard(Rc<RefCell<Vec<Guarded>>>, Mark);

struct Guarded {
    actor: Key,
    node: Handle,
    /// What it was before those calls.
    before: Option<Delta>,
}

impl Guarded {
    fn view(&self) -> Option<View> {
        world::view(self.actor, Target::Baseline).filter(|view| view.nodes.actor == self.node)
    }
}

/// Call before a round of the game's callbacks, after which the queue will run.
pub(super) fn mark_start_of_queue() {
    if !runtime().actions.stale_calls.with(|watch| std::mem::replace(&mut watch.is_marked, true)) {
        Mark::next().defer(|queue| {
            let now = dials::look();
            runtime().actions.stale_calls.with(|watch| {
                (watch.is_marked, watch.last_run) = (false, now);
                // Mostly no call of the game's was waiting, and then there is nothing to undo.
                watch.guards.retain(|guard| !queue.is_quiet_until(guard.1));
            });
            read_guarded();
        });
    }
}

fn read_guarded() {
    for guard in runtime().actions.stale_calls.with(|watch| std::mem::take(&mut watch.guards)) {
        for guarded in guard.0.borrow_mut().iter_mut() {
            guarded.before = guarded.view().map(|view| view.first.baseline.diff_values());
        }
    }
}

/// Nothing tells when the tree is about to run its timers and tweens, so the queue has no mark
/// then. But the tree frees its queued nodes after those, and just before it runs the queue.
fn read_before_next_run() {
    struct ReadWhenFreed;
    impl Drop for ReadWhenFreed {
        fn drop(&mut self) {
            if !runtime().actions.stale_calls.read(|watch| watch.is_marked) {
                read_guarded();
            }
        }
    }
    let (mut node, reader) = (Node::new_alloc(), ReadWhenFreed);
    node.set_meta(
        name!("_wsrf_reader"),
        &Callable::from_fn("WSRF", move |_| _ = &reader).to_variant(),
    );
    node.queue_free();
}

impl Guard {
    /// Call as an operation begins.
    pub fn begin() -> Self {
        let guard = Self(Rc::default(), Mark::next());
        let own = guard.clone();
        guard.1.defer(move |_| {
            for guarded in own.0.take() {
                if let Some((view, before)) = guarded.view().zip(guarded.before) {
                    view.first.baseline.undo_changes(&before);
                }
            }
        });
        guard
    }

    /// Call as it ends. What new nodes have deferred is their set-up, so they are left out.
    pub fn add(self, actors: impl Iterator<Item = Key>) {
        let (is_marked, last_run) =
            runtime().actions.stale_calls.read(|it| (it.is_marked, it.last_run));
        let guarded = |actor| {
            let node = super::node_of(actor).filter(|node| Birth::of(node.id()) < last_run)?;
            Some(Guarded { actor, node, before: None })
        };
        // Once the deferred call has run, as under a budget, nothing else holds the list.
        if Rc::strong_count(&self.0) > 1 {
            self.0.borrow_mut().extend(actors.filter_map(guarded));
        }
        if !self.0.borrow().is_empty() {
            runtime().actions.stale_calls.with(|watch| watch.guards.push(self));
            if !is_marked {
                read_before_next_run();
            }
        }
    }
}
