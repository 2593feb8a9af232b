//! Writes `wsrf_id` on the nodes that Stable IDs depend on, so that edits leave the ids alone.
//!
//! Pins are set as the scene is edited, and reach the file when it is saved. Waiting for the save
//! would not do: the editor rebuilds a scene's nodes whenever one of its sub-scenes changes, and
//! after that nothing tells a renamed node from a new one.

use crate::runtime::runtime;

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{LocalId, StableId};

use super::outline::{ID_META, Ids, Outline, ROOT};

/// The engine's list of properties to save even if the instanced scene gives the same value.
const ALWAYS_SAVED: &str = "_edit_pinned_properties_";

#[derive(Default)]
pub struct Memory {
    /// Deleted nodes stay here, since undo may bring them back.
    pins: FxHashMap<InstanceId, LocalId>,
    /// The pins of nodes that had none until an edit made them need one.
    added: FxHashSet<InstanceId>,
    /// The pinned nodes that were in the scene last time.
    present: FxHashSet<InstanceId>,
}

/// Brings the pins of an edited scene up to date. The first call changes no id.
pub fn pin(root: &Gd<Node>) {
    let known = runtime().editor.pinned_scenes.with(|scenes| {
        scenes.retain(|root, _| root.lookup_validity());
        scenes.remove(&root.instance_id())
    });
    let just_opened = known.is_none();
    let mut memory = known.unwrap_or_default();

    let outline = Outline::of_nodes(root);
    let ids = Ids::of(&outline);
    // The root is left alone, or every instance of the scene would inherit its pin.
    let order = outline.in_tree_order().into_iter();
    let owned = order.filter(|&at| outline[at].owner == Some(ROOT));
    let nodes: Vec<_> = owned.filter_map(|at| Some((at, outline[at].node.clone()?))).collect();

    let mut left = std::mem::take(&mut memory.present);
    for (_, node) in &nodes {
        left.remove(&node.instance_id());
    }
    let mut vacated: FxHashSet<_> = left.iter().map(|id| memory.pins[id].clone()).collect();

    for (at, mut node) in nodes {
        let (id, held) = (node.instance_id(), outline[at].pin());
        let remembered = memory.pins.get(&id).cloned();
        let needed = ids.get(at);
        if needed.is_none() && (held.is_none() || memory.added.contains(&id)) {
            // Undoing the edit that made it an actor leaves no trace.
            if held.is_some() {
                node.remove_meta(ID_META);
            }
            continue;
        }
        let kept = if just_opened {
            needed.map(|identity| identity.local.clone()).or(held.clone())
        } else if remembered.is_some() {
            held.clone().or(remembered)
        } else {
            // Change Type and the like swap a node for its copy in one step. Other copies are new.
            held.clone().filter(|pin| vacated.remove(pin))
        };
        let pin = kept.unwrap_or_else(|| {
            memory.added.insert(id);
            fresh()
        });
        if held.as_ref() != Some(&pin) {
            node.set_meta(ID_META, &pin.as_str().to_variant());
        } else if !outline[at].scene.is_empty() && !memory.pins.contains_key(&id) {
            keep_if_inherited(&mut node, &pin);
        }
        memory.pins.insert(id, pin);
        memory.present.insert(id);
    }
    runtime().editor.pinned_scenes.with(|scenes| scenes.insert(root.instance_id(), memory));
}

/// No path can hold a colon, so no deleted node that was pinned to its path had this.
fn fresh() -> LocalId {
    let random = StableId::random().to_string();
    let last_group = random.rsplit('-').next().unwrap_or_default();
    LocalId::path(format!("id:{last_group}"))
}

/// A pin that equals the one on the instanced scene's root would not be saved with the instance.
fn keep_if_inherited(instance: &mut Gd<Node>, pin: &LocalId) {
    let property = StringName::from(&format!("metadata/{ID_META}"));
    let scene = try_load::<PackedScene>(&instance.get_scene_file_path());
    let Some(state) = scene.ok().and_then(|scene| scene.get_state()) else {
        return;
    };
    let inherited = (0..state.get_node_property_count(0)).any(|index| {
        state.get_node_property_name(0, index) == property
            && state.get_node_property_value(0, index).stringify() == pin.as_str()
    });
    let listed = instance.get(&format!("metadata/{ALWAYS_SAVED}"));
    let mut listed = listed.try_to::<VarArray>().unwrap_or_default();
    if inherited && !listed.contains(&property.to_variant()) {
        listed.push(&property.to_variant());
        instance.set_meta(ALWAYS_SAVED, &listed.to_variant());
    }
}
