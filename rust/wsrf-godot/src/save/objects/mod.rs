//! The objects of a save: their names, and their way to and from its table.

mod contents;
mod imported;
mod inline;
mod instances;
mod names;
mod read;
mod write;

pub use imported::{accept, write_pending};
pub use read::{List, Reader};
pub use write::{ObjectWriter, StateWriter};

/// Lets go of every object that a save or a load has held on to.
pub fn clear() {
    imported::clear();
    names::clear();
}
