//! Tells whether an actor is being read. Game code runs then, and an operation that it asks for
//! must wait, or the reading would be half of one world and half of another.

use crate::runtime::runtime;

pub fn is_reading() -> bool {
    runtime().capture.readings.get() > 0
}

pub(super) struct Reading(());

impl Reading {
    pub(super) fn start() -> Self {
        runtime().capture.readings.set(runtime().capture.readings.get() + 1);
        Self(())
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        runtime().capture.readings.set(runtime().capture.readings.get() - 1);
    }
}
