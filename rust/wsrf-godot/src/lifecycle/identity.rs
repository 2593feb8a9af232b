//! Where a placed actor's Stable ID comes from.

use super::{metadata, registration};
use crate::engine::{self, marker_index};
use godot::prelude::*;
use wsrf_core::{ContainerId, LocalId, StableId};

/// A container, with its root node.
pub struct Within<'a> {
    pub container: ContainerId,
    pub root: &'a Gd<Node>,
}

impl Within<'_> {
    /// The id of a placed node.
    pub fn id_of(&self, node: &Gd<Node>) -> StableId {
        match metadata::id(node).filter(|_| node != self.root) {
            Some(pinned) => self.derive(self.scope_of(node).as_ref(), &pinned),
            None => self.id_by_path(node, 1),
        }
    }

    /// What a node falls back to when its id is taken. `attempt` counts from 1.
    pub fn id_by_path(&self, node: &Gd<Node>, attempt: u32) -> StableId {
        let scope = self.scope_of(node);
        let mut path = steady_path(scope.as_ref().unwrap_or(self.root), node);
        if attempt > 1 {
            path += &format!("#{attempt}");
        }
        self.derive(scope.as_ref(), &LocalId::path(path))
    }

    /// The nearest actor around `node`, within the container.
    pub fn enclosing_actor(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        let mut below = node.clone();
        while below != *self.root {
            below = below.get_parent()?;
            if marker_index::ACTORS.has(&below) {
                return Some(below);
            }
        }
        None
    }

    /// The scene instance that owns `node`, unless that is the container's root.
    fn scope_of(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        node.get_owner().filter(|owner| owner != self.root && self.root.is_ancestor_of(owner))
    }

    fn derive(&self, scope: Option<&Gd<Node>>, local: &LocalId) -> StableId {
        match scope {
            None => self.container.child(local),
            // An actor keeps the id of its first entry wherever it has been carried since.
            Some(scope) => {
                registration::register(scope).unwrap_or_else(|| self.id_of(scope)).child(local)
            }
        }
    }
}

/// A path in which the names that the engine made up are replaced by class and index.
pub fn steady_path(top: &Gd<Node>, node: &Gd<Node>) -> String {
    let path = engine::path_from(top, node);
    if !path.contains('@') {
        return path;
    }
    let part = |node: Gd<Node>| match node.get_name().to_string() {
        name if engine::is_engine_name(&name) => {
            format!("@{}@{}", node.get_class(), node.get_index_ex().include_internal(true).done())
        }
        name => name,
    };
    let mut parts: Vec<_> =
        engine::ancestry(node).take_while(|above| above != top).map(part).collect();
    parts.reverse();
    parts.join("/")
}
