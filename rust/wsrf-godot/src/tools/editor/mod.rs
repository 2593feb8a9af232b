//! The editor's tools. The rules are here; the panels are scripts in `addons/wsrf/editor/`.

use godot::obj::InstanceId;
use rustc_hash::FxHashMap;
use std::rc::Rc;

mod checks;
mod dump;
mod export;
mod manifest_builder;
mod outline;
mod pinning;
mod plugin;
mod project;
mod setup;
mod tools;
mod validation;

pub use checks::warnings_for;
pub use setup::prepare;

crate::runtime::part! {
    /// What the editor's tools remember.
    pub struct Memory {
        edited: Option<Rc<checks::Edited>>,
        pinned_scenes: FxHashMap<InstanceId, pinning::Memory>,
        /// The editor was running when the library loaded, as in a project's first scan.
        is_late: bool,
        is_autoload_unsaved: bool,
    }
}
