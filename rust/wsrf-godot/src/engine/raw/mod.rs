//! Calls the engine directly, with one liveness check per node instead of several per call.
//! Apart from the entry point and one marker trait, this is the crate's only unsafe code.
//!
//! It is sound because:
//! - a pointer comes from the engine's object table, and is used only within one function here, on
//!   the main thread. Nothing but native getters runs meanwhile, and they free nothing. A call that
//!   may run game code is the function's last use of the pointer;
//! - a getter is only called on a node of the class it was found for;
//! - each method comes from the engine's API description (see `build.rs`), and the engine checks
//!   the hash of its signature when it hands the method out.

#![allow(unsafe_code)]

mod container;
mod getter;
mod handle;
pub mod interface;
mod method;
mod missing_methods;
mod notification_filter;
mod object;
mod probe;
mod reading;

pub use container::container;
pub use getter::Getter;
pub use handle::{Handle, ParentStatus};
pub use method::ReturnKind;
pub use object::{
    Child, Class, children, class_name, find, get, has_meta, name, parent, script_id, set,
};
pub use probe::Probe;
pub use reading::{from_words, to_words};

const CACHE_LINE: usize = 64;

/// Has the processor fetch memory that will be read soon.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch(address: usize, bytes: usize) {
    for _line in 0..bytes.div_ceil(CACHE_LINE) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>((address + _line * CACHE_LINE) as *const i8);
        }
    }
}

#[inline(always)]
pub fn prefetch_value<T: ?Sized>(value: &T) {
    prefetch(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// Reading a node's name writes to the reference count that is stored with its text.
pub fn prefetch_name(name: &godot::builtin::StringName) {
    prefetch(method::address_of(name) as usize, 1);
}
