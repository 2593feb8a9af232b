//! Calls the engine directly, with one liveness check per node instead of several per call.
//! Apart from `internals`, the entry point and one marker trait, this is the crate's only unsafe code.
//!
//! It is sound because:
//! - a pointer comes from the engine's object table, and is used only within one function here, on
//!   the main thread. Nothing but native getters runs meanwhile, and they free nothing. A call that
//!   may run game code is the function's last use of the pointer;
//! - a getter is only called on a node of the class it was found for;
//! - each method comes from the engine's API description (see `build.rs`), and the engine checks
//!   the hash of its signature when it hands the method out.

#![allow(unsafe_code)]

mod argument_types;
mod array;
mod getter;
mod handle;
pub mod interface;
mod living;
mod method;
mod missing_methods;
mod notifications;
mod object;
mod prefetch;
mod probe;
mod reading;
mod spots;

pub use array::push_freed;
pub use getter::Getter;
pub use handle::{Handle, ParentStatus};
pub use living::Living;
pub use method::ReturnKind;
pub use object::{
    Class, child_count, child_nodes, class_name, find, get, has_meta, look, name, parent,
    script_id, set,
};
pub use object::{IsA, Known, has_native_method, is_alive, is_of_class, is_same_name, name_word};
pub(super) use object::{any_object, look_up};
pub use object::{
    class_name_of, flag, is_ready, number, owner, scene_file, script_id_of, without_errors,
};
pub use prefetch::{lines, prefetch, prefetch_value};
pub use probe::{Probe, Readings};
pub use reading::{from_words, to_words};
pub use spots::Spots;

use super::internals::Spot;
