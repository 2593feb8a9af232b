//! Records to and from snapshots.

mod entries;
mod export;
mod import;
pub mod info;
mod migration;
mod plain;
pub mod resources;
mod values;

pub use export::take_snapshot;
pub use import::{
    apply_saved, awaits_parent, import, keep_declined, place_to_spawn, prepare_spawn, read,
};
#[cfg(feature = "editor")]
pub use migration::GAME_VERSION;
pub use migration::game_version;
