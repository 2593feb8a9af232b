//! Tells whether the game has deferred anything between two calls of WSRF's.

use super::{internals, signals};
use crate::runtime::runtime;
use godot::prelude::*;

/// Added to a mark's number, so that no other argument is likely to have that value.
const FIRST_NUMBER: i64 = 0x5753_5246 << 32;

/// Stands for one deferred call, which may be yet to be made.
#[derive(Clone, Copy)]
pub struct Mark(i64);

/// What waits in the queue behind the call that is running.
pub struct Queue<'a>(&'a [&'a Variant]);

impl Mark {
    pub fn next() -> Self {
        Self(runtime().engine.marks.with(|count| {
            *count += 1;
            FIRST_NUMBER + *count
        }))
    }

    pub fn defer(self, mut work: impl FnMut(Queue) + 'static) {
        Callable::from_fn("WSRF", move |arguments| work(Queue(arguments)))
            .call_deferred(&[self.0.to_variant()]);
    }
}

impl Queue<'_> {
    /// True only if each call before that one is the engine's own, such as a redraw.
    pub fn is_quiet_until(&self, mark: Mark) -> bool {
        internals::all_calls_until(self.0, mark.0, signals::is_engines)
    }
}
