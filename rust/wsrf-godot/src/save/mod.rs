//! Records to and from snapshots.

mod added;
mod classes;
mod entries;
mod export;
mod import;
pub mod info;
mod migration;
mod objects;
pub mod plain;
mod reals;
pub mod resources;
mod sizes;
mod slot;
mod values;

pub use added::AddedReader;
pub use export::{covered, take_snapshot};
pub use import::{
    apply_saved, awaits_parent, import, keep_declined, place_to_spawn, prepare_spawn, read,
};
#[cfg(feature = "editor")]
pub use migration::GAME_VERSION;
pub use migration::game_version;
pub use objects::write_pending as write_pending_objects;

crate::runtime::part! {
    /// What the last save and the last load have left behind.
    pub struct Memory {
        classes: classes::Cache,
        imported: objects::imported::Imported,
        names: objects::names::Names,
    }
}
