//! Tells whether two deferred calls lie next to each other in the engine's queue.
//!
//! A deferred call's argument lies in the queue itself, and the calls follow each other at a fixed
//! distance. A wrong distance only makes the answer no, so this needs no proof.

use super::memory::peek;
use godot::prelude::*;

/// Where a Variant has its value, after its type.
const VALUE: usize = 8;

/// Where a running deferred call has its only argument.
#[derive(Clone, Copy, Default)]
pub struct QueuePlace(usize);

impl QueuePlace {
    pub fn of(arguments: &[&Variant]) -> Self {
        Self(
            arguments
                .first()
                .map_or(0, |argument| std::ptr::from_ref(*argument).expose_provenance()),
        )
    }

    /// Whether the next call has `number` as its argument. `before` is the place of the last call.
    pub fn is_followed_by(self, before: Self, number: i64) -> bool {
        let distance = self.0.checked_sub(before.0);
        distance.and_then(|distance| peek(self.0, distance.checked_add(VALUE)?)) == Some(number)
    }
}
