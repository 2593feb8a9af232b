//! An actor's parent, owner, name and sibling order.

use super::World;
use super::sibling_order::Order;
use crate::engine::{self, marker_index};
use crate::refs::{address, successors};
use crate::runtime::runtime;
use crate::state::value::NodeRef;
use godot::prelude::*;
use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};
use wsrf_core::ContainerId;
use wsrf_core::address::NodeAddress;

#[derive(Clone)]
pub struct Place {
    pub parent: Rc<Anchor>,
    pub owner: Option<Rc<Anchor>>,
    pub name: StringName,
    /// Orders it among its siblings, however many of them come and go.
    pub rank: f64,
}

/// A node that can be found again after the actor or level around it has been replaced.
pub struct Anchor {
    node: NodeRef,
    /// `None` if it is off the tree, with no actor or level above it.
    pub address: Option<NodeAddress>,
    /// The base's node when `node` was last found.
    base_node: Cell<InstanceId>,
    pub container: Option<ContainerId>,
    /// How many actors it and its ancestors are.
    pub depth: u32,
    label: String,
    pub(super) order: OnceCell<Order>,
}

impl Place {
    pub fn label(&self) -> String {
        if self.parent.label.is_empty() {
            self.name.to_string()
        } else {
            format!("{}/{}", self.parent.label, self.name)
        }
    }
}

impl Anchor {
    pub fn of(world: &World, node: &Gd<Node>) -> Rc<Self> {
        runtime().world.anchors.with(|anchors| {
            let id = node.instance_id_unchecked();
            if let Some(known) =
                anchors.get(&id).and_then(Weak::upgrade).filter(|known| known.id() == id)
            {
                return known;
            }
            if anchors.len() == anchors.capacity() {
                anchors.retain(|_, anchor| anchor.strong_count() > 0);
                anchors.reserve(anchors.len());
            }
            let anchor = Rc::new(Self::describe(world, node));
            anchors.insert(id, Rc::downgrade(&anchor));
            anchor
        })
    }

    /// Call when `top` has been put into another level, which its anchors do not know.
    pub fn forget_below(top: &Gd<Node>) {
        runtime().world.anchors.with(|anchors| {
            engine::walk(top, |node| {
                anchors.remove(&node.instance_id());
                true
            })
        });
    }

    fn describe(world: &World, node: &Gd<Node>) -> Self {
        let path_from = |top: &Gd<Node>| {
            if top == node { String::new() } else { top.get_path_to(node).to_string() }
        };
        let container_of = |node: &Gd<Node>| world.containers.at(node.instance_id());
        let (address, base_node) = address::describe(world, node).unzip();
        let root = engine::ancestry(node).find(|above| container_of(above).is_some());
        Self {
            node: NodeRef::new(node.instance_id()),
            address,
            base_node: base_node.unwrap_or(node.instance_id()).into(),
            container: root.as_ref().and_then(container_of),
            depth: engine::ancestry(node).filter(|above| marker_index::ACTORS.has(above)).count()
                as u32,
            label: root.as_ref().map_or_else(|| node.get_name().to_string(), path_from),
            order: OnceCell::new(),
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// Unlike [`NodeRef::find`], this leaves a node that lives on in the old base, since an actor
    /// belongs in the new one.
    pub fn node(&self, world: &World) -> Option<Gd<Node>> {
        if let Some(at) = &self.address
            && let Some(base) = address::new_base(world, at, Some(self.base_node.get()))
        {
            let is_inside = |node: &Gd<Node>| *node == base || base.is_ancestor_of(node);
            let found =
                self.node.node().filter(is_inside).or_else(|| address::follow(&base, &at.path))?;
            successors::note_node(self.id(), found.instance_id());
            self.base_node.set(base.instance_id());
        }
        self.node.node()
    }
}
