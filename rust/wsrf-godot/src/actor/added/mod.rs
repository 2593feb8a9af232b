//! Nodes that play has added, inside an actor or to a level, and that are not actors themselves.

pub mod in_level;
mod node;
mod own;
pub mod variables;

pub use node::{AddedNode, Captured, Contents, Origin, Saved, capture, origin_of, parts_of};
pub use own::{Extra, MadeInCode, OwnNodes};

use crate::engine::{self, marker_index, name};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::Key;

/// What the world holds for this module.
#[derive(Default)]
pub struct Tracking {
    pub levels: in_level::Levels,
    /// Respawned actors whose deferred calls may yet add nodes that their baselines have.
    pub respawned: FxHashSet<Key>,
    /// Respawned actors whose first real baseline lacks what their deferred calls do.
    pub to_retake: Vec<Key>,
    /// The state nodes that finishing actions have made while their level leaves.
    pub made_while_leaving: Vec<InstanceId>,
    /// The nodes that WSRF has made since the last deferred calls.
    pub made: FxHashSet<InstanceId>,
    /// Added nodes that have just been made again, and whose deferred calls have not run.
    pub remade: Vec<Rc<AddedNode>>,
}

/// Whether WSRF leaves the node alone: the game has asked for that, the node is part of a set-up
/// that every copy repeats, or it is a level with rules of its own.
fn is_exempt(node: &Gd<Node>) -> bool {
    node.is_in_group(name!("wsrf_keep"))
        || crate::actor::set_up::was_awaited(node)
        || marker_index::LEVELS.has(node)
        || crate::actor::implicit::ignored::is_top(node)
        || engine::current_scene().as_ref() == Some(node)
}
