//! Tells whether an actor is being read. Game code runs then, and an operation that it asks for
//! must wait, or the reading would be half of one world and half of another.

use std::cell::Cell;

thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });

pub fn is_reading() -> bool {
    DEPTH.get() > 0
}

pub(super) struct Reading(());

impl Reading {
    pub(super) fn start() -> Self {
        DEPTH.set(DEPTH.get() + 1);
        Self(())
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}
