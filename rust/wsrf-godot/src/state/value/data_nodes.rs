//! Nodes that a game uses as plain objects, as with `var stats := Stats.new()` for a script that
//! extends `Node`. They are captured as script objects are. But nothing counts who holds one, and the
//! game may free it.

use crate::engine::raw::{self, Living};
use crate::engine::{self, internals, reflect, variables};
use godot::classes::Script;
use godot::prelude::*;
use std::cell::Cell;

/// Whether it is a lone `Node` with a script, and has never been in the tree.
#[inline]
pub fn is_data_node(id: InstanceId) -> bool {
    let is_lone = |node: Living| {
        node.parent().is_none()
            && node.child_count_with_internal() == 0
            && node.script().is_some()
            && !node.is_ready()
            && !node.is_queued()
            && node.scene_file().is_empty()
    };
    engine::node(id).is_some_and(|node| {
        raw::look(&node, is_lone) == Some(true) && raw::class_name(&node) == "Node"
    })
}

/// What is remembered beside the instance.
pub(super) struct DataNode {
    pub script: Gd<Script>,
    /// WSRF has made the instance and not handed it to the game, which would otherwise free it.
    pub is_unused: Cell<bool>,
}

impl DataNode {
    pub fn of(live: &Variant) -> Option<Box<Self>> {
        let script = reflect::script_of(&engine::node(internals::object_id(live)?)?)?;
        Some(Box::new(Self { script, is_unused: Cell::new(false) }))
    }

    /// Runs game code.
    pub fn make(&self) -> Option<Variant> {
        variables::make(&"Node".into(), Some(&self.script))
    }

    /// Call when `old` is no longer the instance. Runs game code.
    pub fn release(&self, old: &Variant) {
        let node =
            internals::object_id(old).filter(|&it| self.is_unused.take() && is_data_node(it));
        node.and_then(engine::node).into_iter().for_each(Gd::free);
    }
}
