//! Finds an actor's components, and names them in a way that holds from run to run.

use crate::engine;
use crate::engine::IsA;
use crate::engine::raw::{self, Child};
use crate::engine::{Handle, marker_index};
use godot::classes::{ClassDb, class_db::ApiType};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

/// A node that is one of the actor's components.
pub(super) struct Found {
    pub node: Gd<Node>,
    pub handle: Handle,
    pub name: StringName,
    /// The actor's own node is its own parent.
    pub parent: u32,
    pub index: u32,
    pub is_internal: bool,
}

/// Lists the components in tree order. It leaves out other actors, the state node, and whatever is about to be freed.
pub(super) fn scan(actor: &Gd<Node>) -> Vec<Found> {
    let marker = marker_index::ACTORS.of(actor.instance_id_unchecked());
    let (state, has_hidden_states) = (marker.map(|it| it.node), crate::actor::implicit::is_on());
    let mut found = Vec::with_capacity(8);
    let mut waiting: SmallVec<[_; 16]> =
        smallvec![(Child { handle: Handle::of(actor), index: 0, has_children: true }, 0, false)];
    while let Some((Child { handle, index, has_children }, parent, is_internal)) = waiting.pop() {
        // A hidden state node does not count as a child.
        let is_actor = (has_children || has_hidden_states)
            && !found.is_empty()
            && marker_index::ACTORS.of(handle.id()).is_some();
        let Some(node) = handle.node().filter(|_| Some(handle.id()) != state && !is_actor) else {
            continue;
        };
        if has_children {
            let mut children = SmallVec::<[_; 8]>::new();
            raw::children(handle, &mut children);
            let at = found.len() as u32;
            // They come last, so that the others' paths and order do not depend on them.
            let ours = usize::from(at == 0 && marker.is_some_and(|it| it.is_implicit));
            waiting.extend(
                scripts_internal_children(&node, handle, ours).map(|child| (child, at, true)),
            );
            waiting.extend(children.into_iter().map(|child| (child, at, false)));
        }
        found.push(Found { handle, name: raw::name(&node), node, parent, index, is_internal });
    }
    found
}

/// The classes to which the engine itself gives internal children, such as scroll bars.
const WITH_OWN_CHILDREN: [&str; 5] = ["Control", "Window", "TileMap", "Skeleton3D", "HTTPRequest"];

/// The internal children that a script has made, the last first.
fn scripts_internal_children(
    node: &Gd<Node>,
    handle: Handle,
    ours: usize,
) -> impl Iterator<Item = Child> + use<> {
    let count = handle.child_count_with_internal();
    if count == handle.child_count() + ours {
        return Vec::new().into_iter();
    }
    let is_addon =
        ClassDb::singleton().class_get_api_type(&raw::class_name(node)) == ApiType::EXTENSION;
    let has_own = is_addon || WITH_OWN_CHILDREN.iter().any(|class| node.is_a(class));
    let ordinary: FxHashSet<_> = engine::children(node).map(|it| it.instance_id()).collect();
    let is_scripts = |child: &Gd<Node>| {
        let is_games = raw::script_id(child).is_some() || !child.get_scene_file_path().is_empty();
        let is_ours = child.get_name().begins_with("Wsrf") || child.is_a("WsrfStateNode");
        !ordinary.contains(&child.instance_id())
            && !child.is_queued_for_deletion()
            && !is_ours
            && (is_games || !has_own)
    };
    let all = (0..count as i32)
        .rev()
        .filter_map(|at| node.get_child_ex(at).include_internal(true).done());
    let child = |it: Gd<Node>| Child { handle: Handle::of(&it), index: 0, has_children: true };
    Vec::from_iter(all.filter(is_scripts).map(child)).into_iter()
}

/// The path of each component, given its parent and name, parents first.
pub(super) fn paths<'a>(components: impl Iterator<Item = (u32, &'a StringName)>) -> Vec<String> {
    wsrf_core::address::paths(components.map(|(parent, name)| (parent as usize, name.to_string())))
}

pub(super) fn paths_of(found: &[Found]) -> Vec<String> {
    paths(found.iter().map(|found| (found.parent, &found.name)))
}
