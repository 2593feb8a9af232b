//! Finds an actor's components, and names them in a way that holds from run to run.

use crate::engine;
use crate::engine::IsA;
use crate::engine::raw::{self, Living};
use crate::engine::{Handle, marker_index};
use godot::classes::{ClassDb, class_db::ApiType};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::hash::BuildHasher;

/// A node that is one of the actor's components.
pub(super) struct Found {
    pub handle: Handle,
    pub script: Option<InstanceId>,
    /// As [`raw::name_word`] gives it.
    pub name_word: u64,
    /// A hash of its path, and of the actor's class and script.
    pub path: u64,
    pub owner: Option<InstanceId>,
    /// The actor's own node is its own parent.
    pub parent: u32,
    pub index: u32,
    pub is_internal: bool,
}

impl Found {
    /// Empty if the node has been freed.
    pub fn name(&self) -> StringName {
        self.handle.look(|node| node.name()).unwrap_or_default()
    }
}

/// Lists the components in tree order. It leaves out other actors, the state node, and whatever is about to be freed.
pub(super) fn scan(actor: &Gd<Node>) -> Vec<Found> {
    raw::look(actor, scan_below).unwrap_or_default()
}

fn scan_below(actor: Living) -> Vec<Found> {
    let marker = marker_index::ACTORS.of(actor.id());
    let (state, ours) = (marker.map(|it| it.node), marker.is_some_and(|it| it.is_implicit));
    let mut found =
        Vec::<Found>::with_capacity(if actor.child_count_with_internal() > 4 { 32 } else { 8 });
    let mut waiting: SmallVec<[_; 32]> = smallvec![(actor, 0, 0, false)];
    while let Some((node, parent, index, is_internal)) = waiting.pop() {
        let (id, at, count) = (node.id(), found.len() as u32, node.child_count_with_internal());
        let is_actor = || count > 0 && marker_index::ACTORS.of(id).is_some();
        if at > 0 && (Some(id) == state || node.is_queued() || is_actor()) {
            continue;
        }
        if count > 0 {
            let children = node.children();
            // They come last, so that the others' paths and order do not depend on them.
            if count != children.len() + usize::from(at == 0 && ours) {
                waiting.extend(scripts_internal_children(node).map(|child| (child, at, 0, true)));
            }
            let numbered = children.into_iter().enumerate().rev();
            waiting.extend(numbered.map(|(index, child)| (child, at, index as u32, false)));
        }
        let (handle, script, name_word) = (node.handle(), node.script(), node.name_word());
        let path = match found.get(parent as usize) {
            Some(parent) => FxBuildHasher.hash_one((parent.path, name_word)),
            None => FxBuildHasher.hash_one((handle.class(), script)),
        };
        let owner = node.owner().map(Living::id);
        found.push(Found { handle, script, name_word, path, owner, parent, index, is_internal });
    }
    found
}

/// The classes to which the engine itself gives internal children, such as scroll bars.
const WITH_OWN_CHILDREN: [&str; 5] = ["Control", "Window", "TileMap", "Skeleton3D", "HTTPRequest"];

/// The internal children that a script has made, the last first.
fn scripts_internal_children<'a>(parent: Living<'a>) -> impl Iterator<Item = Living<'a>> {
    let node = &parent.node();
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
    let all = parent.children_with_internal().into_iter().rev();
    Vec::from_iter(all.filter(|child| is_scripts(&child.node()))).into_iter()
}

/// The path of each component, given its parent and name, parents first.
pub(super) fn paths<'a>(components: impl Iterator<Item = (u32, &'a StringName)>) -> Vec<String> {
    wsrf_core::address::paths(components.map(|(parent, name)| (parent as usize, name.to_string())))
}

pub(super) fn paths_of(found: &[Found]) -> Vec<String> {
    let names = Vec::from_iter(found.iter().map(Found::name));
    paths(found.iter().map(|found| found.parent).zip(&names))
}
