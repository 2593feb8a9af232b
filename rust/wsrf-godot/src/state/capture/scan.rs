//! Finds an actor's components, and names them in a way that holds from run to run.

use crate::engine::raw::{self, Child};
use crate::engine::{Handle, marker_index};
use godot::prelude::*;
use smallvec::{SmallVec, smallvec};

/// A node that is one of the actor's components.
pub(super) struct Found {
    pub node: Gd<Node>,
    pub handle: Handle,
    pub name: StringName,
    /// The actor's own node is its own parent.
    pub parent: u32,
    pub index: u32,
}

/// Lists the components in tree order. It leaves out other actors, the state node, and whatever is about to be freed.
pub(super) fn scan(actor: &Gd<Node>) -> Vec<Found> {
    let state = marker_index::ACTORS.of(actor.instance_id_unchecked()).map(|marker| marker.node);
    let mut found = Vec::with_capacity(8);
    let mut waiting: SmallVec<[_; 16]> =
        smallvec![(Child { handle: Handle::of(actor), index: 0, has_children: true }, 0)];
    while let Some((Child { handle, index, has_children }, parent)) = waiting.pop() {
        let is_actor =
            has_children && !found.is_empty() && marker_index::ACTORS.of(handle.id()).is_some();
        let Some(node) = handle.node().filter(|_| Some(handle.id()) != state && !is_actor) else {
            continue;
        };
        if has_children {
            let mut children = SmallVec::<[_; 8]>::new();
            raw::children(handle, &mut children);
            waiting.extend(children.into_iter().map(|child| (child, found.len() as u32)));
        }
        found.push(Found { handle, name: raw::name(&node), node, parent, index });
    }
    found
}

/// The path of each component, given its parent and name, parents first.
pub(super) fn paths<'a>(components: impl Iterator<Item = (u32, &'a StringName)>) -> Vec<String> {
    wsrf_core::address::paths(components.map(|(parent, name)| (parent as usize, name.to_string())))
}

pub(super) fn paths_of(found: &[Found]) -> Vec<String> {
    paths(found.iter().map(|found| (found.parent, &found.name)))
}
