//! Records to and from snapshots.

mod added;
mod away;
mod classes;
mod defaults;
mod entries;
mod enums;
mod export;
pub mod globals;
mod import;
pub mod info;
pub mod levels;
mod lost_scenes;
mod migration;
pub mod moment;
mod notes;
mod objects;
pub mod plain;
mod reals;
pub mod resources;
mod sample;
mod site;
mod sizes;
mod slot;
mod spawning;
pub mod statics;
mod traces;
mod values;

pub use added::AddedReader;
pub use entries::digest_of_scripts;
pub use entries::with_saved_carriers;
pub use export::{PastLimit, add_deferred_writes, covered, take_snapshot};
pub use import::{apply_saved, awaits_parent, import, keep_declined, read};
#[cfg(feature = "editor")]
pub use migration::GAME_VERSION;
pub use migration::game_version;
pub use objects::{
    take_written as take_written_objects, unwrite as unwrite_objects,
    write_pending as write_pending_objects,
};
pub use spawning::{place_to_spawn, prepare_spawn, unread_place};

/// Whether the last load was of a save that does not tell which actors a set-up has spawned.
pub fn has_unnamed_spawns() -> bool {
    crate::runtime::runtime().save.is_from_release.get()
}

crate::runtime::part! {
    /// What the last save and the last load have left behind.
    pub struct Memory {
        away: away::AwayLevels,
        classes: classes::Cache,
        /// What the last load has yet to do once it has ended.
        moment: Option<moment::Moment>, defaults: defaults::Cache,
        enums: enums::Cache, levels: levels::Levels, samples: sample::Cache,
/// The actors that the last load has dropped, since their scenes are gone.
dropped: std::collections::HashSet<wsrf_core::StableId>,
        imported: objects::imported::Imported,
        names: objects::names::Names,
        globals: Option<globals::Globals>,
        statics: Vec<wsrf_core::snapshot::SavedRecord>,
        /// A digest of each script's code.
        scripts: rustc_hash::FxHashMap<godot::obj::InstanceId, u32>,
        /// The save that was loaded last has no notes, as those of the older formats have none.
        is_from_release: bool,
    }
}
