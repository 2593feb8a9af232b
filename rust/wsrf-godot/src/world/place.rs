//! An actor's parent, owner, name and sibling order.

use super::World;
use super::sibling_order::Order;
use crate::engine::{self, marker_index};
use crate::runtime::runtime;
use crate::value::{NodeRef, node_ref};
use godot::prelude::*;
use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};
use wsrf_core::{ContainerId, StableId};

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
    pub base: Base,
    /// From the base. Empty for the base itself.
    pub path: String,
    /// The base's node when `node` was last found.
    base_node: Cell<InstanceId>,
    pub container: Option<ContainerId>,
    /// How many actors it and its ancestors are.
    pub depth: u32,
    label: String,
    pub(super) order: OnceCell<Order>,
}

/// The nearest actor or container root at or above an anchor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Actor(StableId),
    Container(ContainerId),
    /// It is off the tree, with neither above it.
    None,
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
            let id = node.instance_id();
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

    fn describe(world: &World, node: &Gd<Node>) -> Self {
        let path_from = |top: &Gd<Node>| {
            if top == node { String::new() } else { top.get_path_to(node).to_string() }
        };
        let container_of = |node: &Gd<Node>| world.containers.at(node.instance_id());
        let base = engine::ancestry(node).find_map(|above| {
            let actor = || Some(Base::Actor(world.registration(above.instance_id())?.id));
            Some((container_of(&above).map(Base::Container).or_else(actor)?, above))
        });
        let (base, base_node) = base.unwrap_or((Base::None, node.clone()));
        let root = engine::ancestry(node).find(|above| container_of(above).is_some());
        Self {
            node: NodeRef::new(node.instance_id()),
            base,
            path: path_from(&base_node),
            base_node: base_node.instance_id().into(),
            container: root.as_ref().and_then(container_of),
            depth: engine::ancestry(node).filter(|above| marker_index::ACTORS.has(above)).count()
                as u32,
            label: root.as_ref().map_or_else(|| node.get_name().to_string(), path_from),
            order: OnceCell::new(),
        }
    }

    /// For a place that a save names.
    pub fn find(world: &World, base: Base, path: &str) -> Option<Rc<Self>> {
        Some(Self::of(world, &follow(&base.node(world)?, path)?))
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// The path is followed only within a new base. In the old one, another node of that name would be a guess.
    pub fn node(&self, world: &World) -> Option<Gd<Node>> {
        if let Some(base) =
            self.base.node(world).filter(|base| base.instance_id() != self.base_node.get())
        {
            let is_inside = |node: &Gd<Node>| *node == base || base.is_ancestor_of(node);
            let found = self.node.node().filter(is_inside).or_else(|| follow(&base, &self.path))?;
            if found.instance_id() != self.id() {
                node_ref::forward(self.id(), found.instance_id());
            }
            self.base_node.set(base.instance_id());
        }
        self.node.node()
    }
}

impl Base {
    pub(super) fn node(self, world: &World) -> Option<Gd<Node>> {
        match self {
            Self::Actor(id) => world.records.get(world.records.find(id)?)?.nodes()?.actor.node(),
            Self::Container(id) => engine::node(world.containers.root(id)?),
            Self::None => None,
        }
    }
}

fn follow(base: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    let leaves = path.starts_with('/') || path.split('/').any(|part| part == "..");
    if path.is_empty() {
        Some(base.clone())
    } else {
        (!leaves).then(|| base.get_node_or_null(path)).flatten()
    }
}
