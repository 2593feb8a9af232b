//! Records to and from snapshots.

mod entries;
mod export;
mod import;
mod migration;
mod plain;
mod resources;
mod values;

pub use export::export;
pub use import::{
    apply_saved, awaits_parent, import, keep_declined, place_to_spawn, prepare_spawn, read,
};
