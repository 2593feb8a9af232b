//! Reads a node's place in the tree where it lies. Every pass over an actor asks each node for that.

use godot::prelude::*;
use std::sync::OnceLock;

use super::memory::{self, Images, address_of, name_word};

struct Layout {
    parent: usize,
    owner: usize,
    name: usize,
    /// Where a node has the number of its children, internal ones too.
    child_count: usize,
    /// The byte and the bit that say whether it is queued for deletion.
    queued: (usize, u8),
}

static LAYOUT: OnceLock<Option<Layout>> = OnceLock::new();

/// A node's fields. They are lent only for as long as no game code runs.
#[derive(Clone, Copy)]
pub struct NodeFields(usize, &'static Layout);

// SAFETY, throughout: the proof has shown these fields, and the node lives.
impl NodeFields {
    /// # Safety
    /// A living node lies at `address`.
    #[inline(always)]
    pub unsafe fn at(address: usize) -> Option<Self> {
        Some(Self(address, LAYOUT.get()?.as_ref()?))
    }

    /// Its address, or zero.
    #[inline(always)]
    pub fn parent(self) -> usize {
        unsafe { memory::read(self.0 + self.1.parent) }
    }

    /// Its address, or zero.
    #[inline(always)]
    pub fn owner(self) -> usize {
        unsafe { memory::read(self.0 + self.1.owner) }
    }

    /// As [`name_word`] gives it.
    #[inline(always)]
    pub fn name(self) -> usize {
        unsafe { memory::read(self.0 + self.1.name) }
    }

    #[inline(always)]
    pub fn child_count(self) -> usize {
        unsafe { memory::read::<u32>(self.0 + self.1.child_count) as usize }
    }

    #[inline(always)]
    pub fn is_queued(self) -> bool {
        let (byte, bit) = self.1.queued;
        unsafe { memory::read::<u8>(self.0 + byte) & bit != 0 }
    }
}

/// Call once there is a scene tree, since nothing can be queued for deletion before that.
pub fn prove_nodes() {
    LAYOUT.get_or_init(|| super::proofs().instances.and_then(|_| prove()));
}

/// Each node is a child of the one before, and the second also has leaves, of which one is internal.
fn prove() -> Option<Layout> {
    let mut nodes = ["A", "B", "C", "D"].map(|name| {
        let mut node = Node::new_alloc();
        node.set_name(name);
        node
    });
    for at in 1..nodes.len() {
        nodes[at - 1].clone().add_child(&nodes[at]);
    }
    let [top, fork, ..] = nodes.clone();
    nodes[1].add_child(&Node::new_alloc());
    let internal = godot::classes::node::InternalMode::FRONT;
    nodes[1].add_child_ex(&Node::new_alloc()).internal(internal).done();
    // The engine keeps a second list with as many children, which lags behind after this.
    nodes[2].add_child_ex(&Node::new_alloc()).internal(internal).done();
    nodes[2].set_owner(&top);
    nodes[3].set_owner(&fork);
    let ids = nodes.each_ref().map(Gd::instance_id);
    let names = nodes.each_ref().map(|node| name_word(&node.get_name()));
    let (addresses, before) = (ids.map(|id| address_of(id).unwrap_or_default()), Images::of(ids));
    nodes[1].queue_free();
    nodes[3].queue_free();
    let after = Images::of(ids);
    top.free();

    let (before, after, [a, b, c, _]) = (before?, after?, addresses);
    let parent = before.find(0, [0, a, b, c])?;
    let flipped = |at: usize| {
        let (old, new) = (before.get::<u8>(at)?, after.get::<u8>(at)?);
        let bits: [u8; 4] = std::array::from_fn(|node| old[node] ^ new[node]);
        let bit = bits[1];
        (bit.is_power_of_two() && bits == [0, bit, 0, bit] && old.iter().all(|it| it & bit == 0))
            .then_some((at, bit))
    };
    Some(Layout {
        parent,
        owner: before.find(parent, [0, 0, a, b])?,
        name: before.find(parent, names)?,
        child_count: before.find(parent, [1_u32, 3, 2, 0])?,
        queued: (0..parent).find_map(flipped)?,
    })
}
