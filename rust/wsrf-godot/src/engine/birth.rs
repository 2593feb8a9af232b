//! Tells which of two objects was made first.

use godot::prelude::*;

/// An instance id holds a slot in its low bits, and above them a count of the objects made so far.
const SLOT_BITS: u32 = 24;

/// When an object was made. A later one compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Birth(u64);

impl Birth {
    pub fn of(object: InstanceId) -> Self {
        // The top bit only says whether the object is a RefCounted.
        Self((object.to_i64() & i64::MAX) as u64 >> SLOT_BITS)
    }

    /// Later than every object that exists, and earlier than every one to come.
    pub fn now() -> Self {
        Self::of(RefCounted::new_gd().instance_id())
    }
}
