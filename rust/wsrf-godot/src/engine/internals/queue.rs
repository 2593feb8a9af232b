//! Shows the deferred calls that wait between two of WSRF's own.
//!
//! A deferred call and its arguments lie in the queue itself, each in a cell of one size, on pages
//! whose size is no multiple of that. So a walk from a running call reaches the number in a later
//! one only if both lie on one page, and then all that it has passed are calls. A wrong layout
//! makes it miss the number, so this needs no proof.

use super::memory::Images;
use super::variants::VALUE;
use godot::builtin::{Callable, Variant};

const CELL: usize = 24;
const PAGE_BYTES: usize = 4096;

/// A call has its kind and the count of its arguments after its callable.
const KIND: usize = 16;
const ARGUMENTS: usize = KIND + 2;
const KIND_MASK: u16 = 0xff;
const CALL: u16 = 0;

/// Whether `test` accepts each call between the running one, whose only argument is in `arguments`,
/// and a later one whose only argument is `number`. False if that cannot be told.
pub fn all_calls_until(
    arguments: &[&Variant],
    number: i64,
    test: impl Fn(&Callable) -> bool,
) -> bool {
    let find = || {
        let start = std::ptr::from_ref(*arguments.first()?).expose_provenance() + CELL;
        let image = Images::at([start]).filter(|_| size_of::<Variant>() == CELL)?;
        let (mut calls, mut at) = (Vec::new(), 0);
        // Any other kind sets a property or sends a notification.
        while at < PAGE_BYTES
            && image.get(at + KIND).map(|[it]: [u16; 1]| it & KIND_MASK) == Some(CALL)
        {
            let [count] = image.get::<u16>(at + ARGUMENTS)?;
            if count == 1 && image.get(at + CELL + VALUE) == Some([number]) {
                return Some(calls);
            }
            calls.push(start + at);
            at += CELL * (1 + usize::from(count));
        }
        None
    };
    // SAFETY: the walk has shown that these calls wait in the queue, and each starts with its callable.
    find().is_some_and(|calls| {
        calls.into_iter().all(|at| test(unsafe { &*std::ptr::with_exposed_provenance(at) }))
    })
}
