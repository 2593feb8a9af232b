//! Tells which array or dictionary a value is, and how many hold it. The engine has no call for
//! either: `is_same()` compares only two at a time.

use godot::prelude::*;
use godot::sys::GodotFfi;
use std::sync::atomic::{AtomicU32, Ordering};

/// The address of the storage that all references to one container share, and how many references
/// there are, `value` included. `None` for any other value.
pub fn container(value: &Variant) -> Option<(usize, u32)> {
    match value.get_type() {
        VariantType::ARRAY => Some(storage(&value.to::<AnyArray>())),
        VariantType::DICTIONARY => Some(storage(&value.to::<AnyDictionary>())),
        _ => None,
    }
}

fn storage(copy: &impl GodotFfi) -> (usize, u32) {
    // SAFETY: an Array and a Dictionary are each one pointer, which is never null. It points at
    // `ArrayPrivate` or `DictionaryPrivate`, whose first field is an atomic 32-bit count.
    let count = unsafe { &**copy.sys().cast::<*const AtomicU32>() };
    (std::ptr::from_ref(count).addr(), count.load(Ordering::Relaxed).saturating_sub(1))
}
