//! The operations on many actors at once: resets, returns and loads, and the save slots.

pub mod manifest;
pub mod reset;
pub mod slots;
