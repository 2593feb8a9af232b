//! Remembers a node without keeping it alive, and reads from it.

use super::method::{NODE, Pointer, Words, address_of, at};
use super::object::{class_of, look_up, wrap};
use super::{Class, Getter, Probe};
use godot::prelude::*;
use godot::sys::{GodotFfi, interface_fn};
use smallvec::SmallVec;

/// Only ever made of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    id: InstanceId,
    class: Class,
    /// Only for [`Self::prefetch`].
    address: usize,
}

/// A node's parent, and whether the node is queued for deletion.
#[derive(Clone, Copy, Debug)]
pub struct ParentStatus {
    pub parent: Option<InstanceId>,
    pub queued: bool,
}

// SAFETY, throughout: the node has been looked up in the same function, and only getters have run since.
impl Handle {
    pub fn of(node: &Gd<Node>) -> Self {
        unsafe { Self::at(look_up(node.instance_id_unchecked()).expect("the node is alive")) }
    }

    /// # Safety
    /// `node` is a living node.
    pub(super) unsafe fn at(node: Pointer) -> Self {
        unsafe { Self { id: id_of(node), class: class_of(node), address: node.addr() } }
    }

    pub fn id(self) -> InstanceId {
        self.id
    }

    pub fn class(self) -> Class {
        self.class
    }

    pub fn node(self) -> Option<Gd<Node>> {
        unsafe { wrap(look_up(self.id)?) }
    }

    /// Fetches what `probe` is about to read.
    #[inline]
    pub fn prefetch(self, probe: &Probe) {
        super::prefetch(self.address, probe.reach);
    }

    /// Fetches the part that every object has, with its script and its connections.
    #[inline]
    pub fn prefetch_object(self) {
        const OBJECT_BYTES: usize = 256;
        super::prefetch(self.address, OBJECT_BYTES);
    }

    /// `None` for a freed node.
    pub fn authority(self) -> Option<i32> {
        Some(unsafe { NODE.get_multiplayer_authority.word(look_up(self.id)?, 0) } as i32)
    }

    /// False only if it is sure to have none.
    pub fn has_script(self) -> bool {
        look_up(self.id).is_some_and(|node| unsafe {
            crate::engine::internals::may_have_script(node.expose_provenance())
        })
    }

    pub fn is_alive(self) -> bool {
        look_up(self.id).is_some()
    }

    pub fn has_listeners(self, signal: &StringName) -> bool {
        look_up(self.id).is_some_and(|node| unsafe {
            NODE.has_connections.call(node, &[signal.sys()], 0_u8) != 0
        })
    }

    pub fn read(self, getter: &Getter) -> Option<Words> {
        let mut words = Words::default();
        unsafe {
            getter.call(look_up(self.id)?, self.class, |read| {
                words[..read.len()].copy_from_slice(read)
            })
        };
        Some(words)
    }

    /// The readings of all its getters, one after another.
    pub fn read_all(self, probe: &Probe) -> Option<SmallVec<[u64; 96]>> {
        Some(unsafe { probe.read_all(look_up(self.id)?, self.class) })
    }

    /// Whether the getter reads as `expected` starts, which it has read before. True for a freed node.
    #[inline]
    pub fn reads_as(self, getter: &Getter, expected: &[u64]) -> bool {
        assert!(getter.class == self.class);
        look_up(self.id).is_none_or(|node| unsafe {
            getter.spot.is_some_and(|spot| spot.holds(node.expose_provenance(), expected))
                || getter
                    .call(node, self.class, |words| words.iter().zip(expected).all(|(a, b)| a == b))
        })
    }

    /// The node's parent status, and the marks of the getters that no longer read as `expected`.
    pub fn examine(self, probe: &Probe, expected: &[u64]) -> Option<(ParentStatus, u16)> {
        let node = look_up(self.id)?;
        Some(unsafe { (parent_status(node), probe.compare(node, self.class, expected)) })
    }

    pub fn parent_status(self) -> Option<ParentStatus> {
        Some(unsafe { parent_status(look_up(self.id)?) })
    }

    pub fn owner(self) -> Option<InstanceId> {
        InstanceId::try_from_i64(unsafe { NODE.get_owner.word(look_up(self.id)?, 0) } as i64)
    }

    pub fn is_named(self, name: &StringName) -> bool {
        look_up(self.id)
            .is_some_and(|node| unsafe { NODE.get_name.word(node, 0) } == address_of(name))
    }

    /// Leaves out internal children. A freed node has none.
    pub fn child_count(self) -> usize {
        let count = |node| unsafe { NODE.get_child_count.call(node, &[at(&false)], 0_i64) };
        look_up(self.id).map_or(0, count) as usize
    }

    pub fn child_count_with_internal(self) -> usize {
        let count = |node| unsafe { NODE.get_child_count.call(node, &[at(&true)], 0_i64) };
        look_up(self.id).map_or(0, count) as usize
    }

    /// Counts internal children too, since the engine refuses to leave them out for one of them.
    pub fn index(self) -> Option<i32> {
        Some(unsafe { NODE.get_index.call(look_up(self.id)?, &[at(&true)], 0_i64) } as i32)
    }

    /// The node and its ancestors, each with whether it is queued for deletion, up to and
    /// including `top`. Empty for a freed node.
    pub fn ancestry(self, top: Option<InstanceId>) -> SmallVec<[(InstanceId, bool); 8]> {
        let mut ancestry = SmallVec::new();
        let mut next = look_up(self.id);
        // SAFETY: a living node's parent is a living node.
        while let Some(node) = next {
            let id = unsafe { id_of(node) };
            ancestry.push((id, unsafe { NODE.is_queued_for_deletion.word(node, 0) } != 0));
            let parent: Pointer = unsafe { NODE.get_parent.call(node, &[], std::ptr::null_mut()) };
            next = (Some(id) != top && !parent.is_null()).then_some(parent);
        }
        ancestry
    }
}

/// # Safety
/// `node` is a living node.
unsafe fn id_of(node: Pointer) -> InstanceId {
    InstanceId::from_i64(unsafe { interface_fn!(object_get_instance_id)(node) } as i64)
}

/// # Safety
/// `node` is a living node.
#[inline]
unsafe fn parent_status(node: Pointer) -> ParentStatus {
    let methods = &*NODE;
    let parent = InstanceId::try_from_i64(unsafe { methods.get_parent.word(node, 0) } as i64);
    ParentStatus { parent, queued: unsafe { methods.is_queued_for_deletion.word(node, 0) } != 0 }
}
