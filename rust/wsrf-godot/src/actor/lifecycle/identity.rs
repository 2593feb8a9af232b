//! Shows the game's nodes to the core's rules for ids.

use super::{metadata, registration};
use crate::engine::{marker_index, raw};
use crate::refs::address::path_for_id;
use godot::prelude::*;
use wsrf_core::identity::{Container, Tree};
use wsrf_core::{ContainerId, LocalId, StableId};

/// The nodes of the running game.
struct GameTree;

impl Tree for GameTree {
    type Node = Gd<Node>;

    fn parent(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        raw::parent(node)
    }

    fn owner(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        raw::owner(node)
    }

    fn is_actor(&self, node: &Gd<Node>) -> bool {
        marker_index::ACTORS.has(node)
    }

    fn pinned_id(&self, node: &Gd<Node>) -> Option<LocalId> {
        metadata::id(node)
    }

    fn path(&self, top: &Gd<Node>, node: &Gd<Node>) -> String {
        path_for_id(top, node)
    }

    /// An outer actor's state node may not have entered yet, so this registers the actor first.
    fn given_id(&self, node: &Gd<Node>) -> Option<StableId> {
        registration::register(node)
    }

    fn is_below(&self, top: &Gd<Node>, node: &Gd<Node>) -> bool {
        top.is_ancestor_of(node)
    }
}

/// A container, with its root node.
pub struct Within<'a> {
    pub container: ContainerId,
    pub root: &'a Gd<Node>,
}

impl Within<'_> {
    /// The id that a placed node claims.
    pub fn id_of(&self, node: &Gd<Node>) -> StableId {
        self.rules().claimed_id(node)
    }

    /// What a node falls back to when its id is taken. `attempt` counts from 1.
    pub fn id_by_path(&self, node: &Gd<Node>, attempt: u32) -> StableId {
        self.rules().candidate(node, attempt).id
    }

    /// The nearest actor around `node`, within the container.
    pub fn enclosing_actor(&self, node: &Gd<Node>) -> Option<Gd<Node>> {
        self.rules().enclosing_actor(node)
    }

    fn rules(&self) -> Container<'_, GameTree> {
        Container { tree: &GameTree, id: self.container, root: self.root }
    }
}
