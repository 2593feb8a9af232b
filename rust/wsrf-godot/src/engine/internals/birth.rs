//! Tells which of two objects was made first. An instance id holds a slot in its low bits, and
//! above them a count of the objects made so far.

use super::{Probes, proofs};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

const SLOT_BITS: u32 = 24;

#[derive(Clone, Copy)]
pub(super) struct Layout;

/// When an object was made. A later one compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Birth(u64);

fn count_in(object: InstanceId) -> u64 {
    // The top bit only says whether the object is a RefCounted.
    (object.to_i64() & i64::MAX) as u64 >> SLOT_BITS
}

impl Birth {
    #[inline]
    pub fn of(object: InstanceId) -> Self {
        Self(proofs().birth.map_or(0, |_| count_in(object)))
    }

    /// Later than every object that exists, and earlier than every one to come.
    pub fn now() -> Self {
        Self::of(RefCounted::new_gd().instance_id())
    }
}

/// A map in which objects that were made one after another lie side by side. Work on an actor or a
/// level goes through its nodes in about that order, and would otherwise wait for memory at each.
pub type IdMap<V> = HashMap<InstanceId, V, BuildHasherDefault<IdHasher>>;

#[derive(Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("an id is one number");
    }

    /// The table takes the place from the low bits, and tells neighbours apart by the top seven.
    #[inline]
    fn write_u64(&mut self, id: u64) {
        const RUN: u64 = 32;
        const PLACE: u64 = (usize::MAX >> 7) as u64;
        let count = id >> SLOT_BITS;
        let place = FxBuildHasher.hash_one(count / RUN).wrapping_add(count % RUN);
        self.0 = (place & PLACE) | (FxBuildHasher.hash_one(id) & !PLACE);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) fn newer_first(mut objects: [InstanceId; 2]) -> [InstanceId; 2] {
    objects.sort_by_key(|&object| std::cmp::Reverse(count_in(object)));
    objects
}

/// The last two objects are freed at once, so they take the same slot and only the count differs.
pub(super) fn prove(probes: &Probes) -> Option<Layout> {
    let short_lived = [(); 2].map(|()| RefCounted::new_gd().instance_id());
    let counts = [probes.objects, short_lived].concat().into_iter().map(count_in);
    counts.is_sorted_by(|earlier, later| earlier < later).then_some(Layout)
}

/// Every id that one of the last few objects could have, if it is no `RefCounted` and was made after
/// `since`. The likely ones come first: the newest, in the slots beside the next free one.
pub fn newest_ids(since: Birth) -> impl Iterator<Item = InstanceId> {
    const FEW: u64 = 16;
    const NEAR: u64 = 256;
    let next = RefCounted::new_gd().instance_id();
    let (count, slot) = (count_in(next), next.to_i64() as u64 & ((1 << SLOT_BITS) - 1));
    // The engine reports an error for a slot past its table, whose size is a power of two.
    let living = godot::classes::Performance::singleton()
        .get_monitor(godot::classes::performance::Monitor::OBJECT_COUNT) as u64;
    let size = proofs().birth.map_or(0, |_| living.max(slot + 1).next_power_of_two());
    let near = slot.saturating_sub(NEAR)..size.min(slot + NEAR);
    let counts = count.saturating_sub(FEW).max(since.0)..count;
    let ids = move |slots: std::ops::Range<u64>| {
        counts
            .clone()
            .rev()
            .flat_map(move |count| slots.clone().map(move |slot| count << SLOT_BITS | slot))
    };
    [near, 0..size].into_iter().flat_map(ids).filter_map(|id| InstanceId::try_from_i64(id as i64))
}
