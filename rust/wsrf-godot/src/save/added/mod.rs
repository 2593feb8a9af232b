//! The nodes that were added inside an actor, to and from a save's entries.
//!
//! The entries of the Nth added node have the component `+N:` followed by a path from that node.
//! Those with `+:` describe the components that code gave a runtime actor before its baseline.

mod read;
mod write;

pub use read::{AddedReader, make_parts_when_ready, take_added};
pub use write::write_added;

use super::classes::ActorClasses;
use crate::build::Source;
use crate::engine::name;
use godot::classes::Script;
use godot::prelude::*;
use std::sync::Arc;
use wsrf_core::snapshot::{Address, Entry};

const CAPTURER: &str = "WSRF.Added";
const OWN_PARTS: &str = "+:";
/// Every node has one, with its index among its siblings.
const NODE: &str = "@node";
/// A node that code made has one, with the name of its script or with nothing.
const MADE: &str = "@made";
const SCENE: &str = "@scene";
const PARENT: &str = "@parent";
const NAME: &str = "@name";
/// The component and the variable that held a node which the actor made in advance, and its number there.
const HELD: &str = "@held";

fn with_component(entry: &Entry, component: &str) -> Entry {
    let address = Address { component: component.into(), ..Address::clone(&entry.address) };
    Entry { address: Arc::new(address), value: entry.value.clone() }
}

/// The script that a scene gives its root.
fn root_script(scene: &GString) -> Option<Gd<Script>> {
    let state = try_load::<PackedScene>(scene).ok()?.get_state();
    let mut states = std::iter::successors(state, |state| state.get_node_instance(0)?.get_state());
    states.find_map(|state| {
        let mut properties = 0..state.get_node_property_count(0);
        let at = properties.find(|&at| state.get_node_property_name(0, at) == *name!("script"))?;
        state.get_node_property_value(0, at).try_to().ok()
    })
}

/// From now on, the scripts that this node's script names may be named too.
fn declare(classes: &mut ActorClasses, source: &Source) {
    let of_scene = || (!source.scene.is_empty()).then(|| root_script(&source.scene))?;
    if let Some(script) = source.script.clone().or_else(of_scene) {
        classes.add(&script);
    }
}
