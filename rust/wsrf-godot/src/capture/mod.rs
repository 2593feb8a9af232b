//! Reading an actor's state, comparing it and writing it back.
//!
//! A *family* names the properties of some classes. The families that match a node make up its
//! *layout*, and its values are a *sheet*. A [`Baseline`] has one sheet per component, and every
//! other state of the actor is a [`Delta`] against it.

mod baseline;
mod delta;
pub mod external;
mod families;
mod family;
mod field;
mod layout;
mod need;
mod reading;
mod references;
mod restore;
mod scan;
mod selection;
mod sheet;
mod variables;

pub use baseline::{Baseline, Component};
pub use delta::{Change, Delta};
pub use families::{ANIMATED, CUSTOM, EXTRA, NODE, SPATIAL, is_placement, wake_unsupported};
pub use field::{Field, Stage};
pub use need::Need;
pub use reading::is_reading;
pub use restore::Pace;
#[cfg(feature = "editor")]
pub use selection::unmatched_paths;
pub use selection::{Scope, Selection};

/// Lets go of every engine object that the caches hold.
pub fn clear() {
    layout::clear();
    families::clear();
    external::clear();
}
