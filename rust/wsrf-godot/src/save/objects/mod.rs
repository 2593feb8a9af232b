//! The objects of a save: their names, and their way to and from its table.

mod contents;
pub(super) mod imported;
mod inline;
mod instances;
mod migrate;
pub(super) mod names;
mod read;
pub(super) mod rows;
mod write;

pub use imported::{accept, take_written, unwrite, write_pending};
pub use read::{List, Reader};
pub use write::{ObjectWriter, StateWriter};
