//! Reading an actor's state, comparing it and writing it back.
//!
//! A *family* names the properties of some classes. The families that match a node make up its
//! *layout*. A [`Baseline`] has the values of each component, in the order of its layout, and every
//! other state of the actor is a [`Delta`] against it.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;
use wsrf_core::Key;

mod baseline;
mod batch;
mod builtin;
mod component_values;
mod connections;
mod delta;
mod diff;
pub mod external;
mod fetching;
mod field;
mod glance;
mod instance_ids;
mod layout;
mod native_fields;
mod pass;
mod paths;
mod reading;
mod rebase;
mod rebind;
mod recent;
mod references;
mod restore;
mod restore_work;
mod rules;
mod scan;
mod selection;
mod spares;
mod structure;
mod variables;

pub use baseline::{Baseline, Component};
pub use batch::capturing_many;
pub use builtin::{CUSTOM, EXTRA, NODE, SCRIPT, SPATIAL, is_placement};
pub use builtin::{note_possible_sleeper, wake_unsupported};
pub use connections::while_resetting;
pub use delta::{Change, Delta};
pub use field::{Field, Stage};
pub use glance::{Glance, Writes, Written};
pub use paths::Paths;
pub use reading::is_reading;
pub use rebase::Translation;
pub use restore::{Pace, before_settling};
pub use restore_work::RestoreWork;
#[cfg(feature = "editor")]
pub use selection::unmatched_paths;
pub use selection::{Scope, Selection};
pub use spares::SparePlace;
pub use structure::nodes_by_path;

crate::runtime::part! {
    /// The capturers, their layouts, and what they have left to do.
    pub struct Memory {
        registry: external::Registry,
        layouts: FxHashMap<layout::LayoutKey, layout::CachedLayout>,
        native_fields: FxHashMap<crate::engine::raw::Class, native_fields::NativeFields>,
        declared: builtin::stored::Declared,
        will_settle: bool,
        paths: Vec<Rc<Paths>>,
        batch: batch::Findings,
        /// The actors that the step under way resets, along with the one that it is about.
        resetting: Rc<FxHashSet<Key>>,
        /// How many actors are being read.
        readings: u32,
        tracks: FxHashMap<builtin::animated::Animations, builtin::animated::Tracks>,
        cameras: Vec<builtin::cameras::Watched>,
        /// The joints that have to connect again.
        joints: BTreeMap<InstanceId, Option<Rc<builtin::joints::Pose>>>,
        area_listeners: builtin::overlaps::Listeners,
        shape_pairs: builtin::shape_pairs::Pairs,
        /// The bodies that have been moved, each with where it was.
        teleported: Vec<(InstanceId, Variant)>,
        /// Those that have entered the tree. Some may be freed.
        rigid_bodies: Vec<InstanceId>,
    }
}
