//! Tells which array or dictionary a value is, and how many hold it. The engine has no call for
//! either: `is_same()` compares only two at a time.
//!
//! Each is one pointer to storage that all references share, and that starts with their count.

use super::{Probes, memory, proofs};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use godot::sys::GodotFfi;
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, Copy)]
pub(super) struct Layout;

pub fn knows_containers() -> bool {
    proofs().containers.is_some()
}

/// The address of the container's storage, and how many references there are, `value` included.
/// `None` for any other value.
pub fn container(value: &Variant) -> Option<(usize, u32)> {
    let storage = storage_of(value)?;
    // SAFETY: the proof has shown that the count lies there, and `value` keeps the storage alive.
    let count = unsafe { &*std::ptr::with_exposed_provenance::<AtomicU32>(storage) };
    Some((storage, count.load(Ordering::Relaxed)))
}

/// The address alone, for which the storage is not read.
#[inline]
pub fn storage_of(value: &Variant) -> Option<usize> {
    unproved_storage(value).filter(|_| knows_containers())
}

#[inline]
fn unproved_storage(value: &Variant) -> Option<usize> {
    super::variants::storage(value).unwrap_or_else(|| storage_of_copy(value))
}

pub(super) fn storage_of_copy(value: &Variant) -> Option<usize> {
    fn bytes_of(copy: &impl GodotFfi) -> usize {
        // SAFETY: the engine's API description gives both types the size of a pointer.
        unsafe { copy.sys().cast::<usize>().read() }
    }
    match value.get_type() {
        VariantType::ARRAY => Some(bytes_of(&value.to::<AnyArray>())),
        VariantType::DICTIONARY => Some(bytes_of(&value.to::<AnyDictionary>())),
        _ => None,
    }
}

pub(super) fn prove(probes: &Probes) -> Option<Layout> {
    let is_proved = |value: &Variant| {
        let storage = unproved_storage(value);
        let count = || memory::peek::<u32>(storage?, 0);
        let (alone, copies) = (count(), [value.clone(), value.clone()]);
        (alone, count()) == (Some(1), Some(3))
            && unproved_storage(&copies[0]) == storage
            && unproved_storage(&value.call("duplicate", &[])) != storage
    };
    probes.containers.iter().all(is_proved).then_some(Layout)
}
