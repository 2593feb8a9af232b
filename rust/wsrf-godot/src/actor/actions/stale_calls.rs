//! Keeps a call that was deferred before a reset or a load from landing on top of it.
//!
//! Deferred calls cannot be taken back. But they run in order, so those calls lie between the start
//! of the queue and one that WSRF defers as the operation begins. The restored actors are read at
//! the first, and what has changed by the second is undone.

use super::dials;
use crate::engine::internals::{Birth, QueuePlace};
use crate::engine::{Handle, name};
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
    /// Where the first of the mark's two calls lay.
    first_place: QueuePlace,
    /// How many guards there have been.
    count: i64,
    guards: Vec<Guard>,
}

/// Added to a guard's number, so that no other argument is likely to have that value.
const FIRST_NUMBER: i64 = 0x5753_5246 << 32;

/// The actors that one operation has restored in place.
#[derive(Clone)]
pub struct Guard(Rc<RefCell<Vec<Guarded>>>, i64);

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
        defer_with(0, |place| {
            runtime().actions.stale_calls.with(|watch| watch.first_place = place)
        });
        defer_with(0, |place| {
            let now = dials::look();
            runtime().actions.stale_calls.with(|watch| {
                (watch.is_marked, watch.last_run) = (false, now);
                // Mostly no call was waiting, and then there is nothing to undo.
                watch.guards.retain(|guard| !place.is_followed_by(watch.first_place, guard.1));
            });
            read_guarded();
        });
    }
}

fn defer_with(number: i64, mut work: impl FnMut(QueuePlace) + 'static) {
    let call = Callable::from_fn("WSRF", move |arguments| work(QueuePlace::of(arguments)));
    call.call_deferred(&[number.to_variant()]);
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
        let number = runtime().actions.stale_calls.with(|watch| {
            watch.count += 1;
            FIRST_NUMBER + watch.count
        });
        let guard = Self(Rc::default(), number);
        let own = guard.clone();
        defer_with(number, move |_| {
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
