//! An actor's parent, owner, name and sibling order.

use super::World;
use crate::engine::{self, marker_index};
use crate::value::{NodeRef, node_ref};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell, RefCell};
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
    order: OnceCell<Order>,
}

/// The nearest actor or container root at or above an anchor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Actor(StableId),
    Container(ContainerId),
    /// It is off the tree, with neither above it.
    None,
}

/// The order of a node's children when the first of them had its baseline taken.
struct Order {
    batch: u64,
    /// Those that are no actors, by name, since that outlasts a reload.
    others: FxHashMap<StringName, f64>,
    last: Cell<f64>,
    /// Each actor's index at the last look, and its new rank if the children were out of order.
    present: RefCell<FxHashMap<InstanceId, (i32, Option<f64>)>>,
}

thread_local!(static ANCHORS: RefCell<FxHashMap<InstanceId, Weak<Anchor>>> = RefCell::default());

pub(super) fn clear() {
    drop(ANCHORS.take());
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
        ANCHORS.with_borrow_mut(|anchors| {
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
        let container_of = |node: &Gd<Node>| world.roots.get(&node.instance_id()).copied();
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

    /// The path is followed only within a new base. In the old one, a namesake would be a guess.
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

    /// The rank of a child whose baseline is being taken.
    pub fn rank(&self, world: &World, parent: &Gd<Node>, index: i32) -> f64 {
        let order = self.order.get_or_init(|| {
            let others = engine::children(parent).filter(|child| !marker_index::ACTORS.has(child));
            let others = others.map(|child| (child.get_name(), index_of(&child).into())).collect();
            let last = f64::from(parent.get_child_count_ex().include_internal(true).done()).into();
            Order { batch: world.batch, others, last, present: RefCell::default() }
        });
        if order.batch == world.batch {
            return index.into();
        }
        let is_last = index + 1 >= parent.get_child_count_ex().include_internal(true).done();
        let next = (!is_last)
            .then(|| parent.get_child_ex(index + 1).include_internal(true).done())
            .flatten();
        match next.and_then(|next| self.rank_of(world, &next)) {
            Some(next) => next - 1.0 / 1024.0,
            None => order.last.replace(order.last.get() + 1.0) + 1.0,
        }
    }

    /// The rank that a child has in the baseline, if it was this node's child there.
    pub fn rank_of(&self, world: &World, child: &Gd<Node>) -> Option<f64> {
        match world.key_of(child.instance_id()) {
            Some(key) => world
                .records
                .get(key)?
                .data
                .home()
                .filter(|home| home.parent.id() == self.id())
                .map(|home| home.rank),
            None => self.order.get()?.others.get(&child.get_name()).copied(),
        }
    }

    /// The rank that keeps `actor` where it is now, if the game has reordered its siblings.
    pub fn reordered(
        &self,
        world: &World,
        parent: &Gd<Node>,
        actor: InstanceId,
        index: i32,
    ) -> Option<f64> {
        let mut present = self.order.get()?.present.borrow_mut();
        // One look serves all the siblings.
        if present.get(&actor).is_none_or(|(seen_at, _)| *seen_at != index) {
            let children: Vec<_> = engine::children(parent)
                .map(|child| (self.rank_of(world, &child), child))
                .collect();
            let in_order = children.iter().filter_map(|(rank, _)| *rank).is_sorted();
            let (step, mut rank) = (1.0 / (children.len() + 1) as f64, -1.0);
            present.clear();
            for (own, child) in children {
                rank += step;
                if marker_index::ACTORS.has(&child) {
                    present.insert(
                        child.instance_id(),
                        (index_of(&child), (!in_order).then_some(rank)),
                    );
                } else {
                    rank = own.unwrap_or(rank);
                }
            }
        }
        present.get(&actor)?.1
    }
}

impl Base {
    fn node(self, world: &World) -> Option<Gd<Node>> {
        match self {
            Self::Actor(id) => world.records.get(world.records.find(id)?)?.data.nodes?.actor.node(),
            Self::Container(id) => engine::node(world.containers.get(&id)?.root),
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

fn index_of(node: &Gd<Node>) -> i32 {
    node.get_index_ex().include_internal(true).done()
}
