//! Remembers a node without keeping it alive, and reads from it.

use super::method::{Method, NODE, Words, address_of, at};
use super::object::{is_class_of, look, look_up};
use super::{Class, Getter, Living, Probe, Readings, ReturnKind};
use godot::prelude::*;
use smallvec::SmallVec;
use std::sync::OnceLock;

/// Only ever made of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    id: InstanceId,
    class: Class,
    /// Only for [`Self::prefetch`].
    address: usize,
}

/// The fields of the getters that have no spot mostly lie within so many more bytes.
const BEYOND_SPOTS: usize = 256;

/// A node's parent, and whether the node is queued for deletion.
#[derive(Clone, Copy, Debug)]
pub struct ParentStatus {
    pub parent: Option<InstanceId>,
    pub queued: bool,
}

// SAFETY, throughout: the node has been looked up in the same function, and only getters have run since.
impl Handle {
    pub fn of(node: &Gd<Node>) -> Self {
        look(node, |it| it.handle()).expect("the node is alive")
    }

    pub(super) fn new(id: InstanceId, class: Class, address: usize) -> Self {
        Self { id, class, address }
    }

    /// Lends `see` the node, unless it has been freed. It must not run game code.
    #[inline(always)]
    pub fn look<T>(self, see: impl FnOnce(Living) -> T) -> Option<T> {
        unsafe { Living::at(look_up(self.id)?) }.map(see)
    }

    pub fn id(self) -> InstanceId {
        self.id
    }

    pub fn class(self) -> Class {
        self.class
    }

    pub fn node(self) -> Option<Gd<Node>> {
        self.look(|it| it.node())
    }

    /// Fetches what `probe` is about to read.
    #[inline]
    pub fn prefetch(self, probe: &Probe) {
        super::prefetch(self.address, probe.reach() + BEYOND_SPOTS);
    }

    /// Fetches all of it, if it is of the usual size.
    #[inline]
    pub fn prefetch_node(self) {
        super::prefetch(self.address, super::living::NODE_BYTES);
    }

    /// Fetches these nodes and the first of their descendants.
    pub fn prefetch_branches(tops: &[Self]) {
        tops.iter().for_each(|it| it.prefetch_node());
        Living::prefetch_below(tops.iter().filter_map(|it| unsafe { Living::at(look_up(it.id)?) }));
    }

    /// Fetches the part that every object has, with its script and its connections.
    #[inline]
    pub fn prefetch_object(self) {
        const OBJECT_BYTES: usize = 256;
        super::prefetch(self.address, OBJECT_BYTES);
    }

    /// Fetches that part, and what a node has about its parent and its children.
    #[inline]
    pub fn prefetch_place(self) {
        const PLACE_BYTES: usize = 640;
        super::prefetch(self.address, PLACE_BYTES);
    }

    /// `None` for a freed node.
    pub fn authority(self) -> Option<i32> {
        Some(unsafe { NODE.get_multiplayer_authority.word(look_up(self.id)?, 0) } as i32)
    }

    /// Has a node in the tree pass on a transform that it has been given. That may run game code.
    pub fn flush_transform(self) {
        // Each is looked up only for a node of its class, since the engine may be built without 3D.
        static METHODS: [OnceLock<Option<Method>>; 2] = [const { OnceLock::new() }; 2];
        let Some(node) =
            look_up(self.id).filter(|&it| unsafe { NODE.is_inside_tree.word(it, 0) } != 0)
        else {
            return;
        };
        let mut classes = ["Node3D", "CanvasItem"].into_iter().zip(&METHODS);
        if let Some((class, method)) =
            classes.find(|(class, _)| unsafe { is_class_of(node, class) })
            && let Some(method) =
                method.get_or_init(|| Method::find(&[class], "force_update_transform"))
        {
            unsafe { method.call(node, &[], ()) };
        }
    }

    pub fn is_alive(self) -> bool {
        look_up(self.id).is_some()
    }

    pub fn has_listeners(self, signal: &StringName) -> bool {
        self.look(|it| it.has_listeners(signal)).unwrap_or(false)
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

    /// What a getter of a name or a path gives. `None` for any other getter, and for a freed node.
    pub fn read_text(self, getter: &Getter) -> Option<Variant> {
        let node = look_up(self.id).filter(|_| getter.class == self.class)?;
        let arguments = [at(&getter.method.argument)];
        Some(unsafe {
            match getter.kind() {
                ReturnKind::StringName => {
                    getter.method.owned::<StringName>(node, &arguments).to_variant()
                }
                ReturnKind::NodePath => {
                    getter.method.owned::<NodePath>(node, &arguments).to_variant()
                }
                _ => return None,
            }
        })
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

    /// The marks among `wanted` of the getters that no longer read as `expected`. `node` is this one.
    #[inline]
    pub fn compare(self, node: Living, probe: &Probe, expected: &Readings, wanted: u16) -> u16 {
        assert!(node.0.addr() == self.address && node.id() == self.id);
        unsafe { probe.compare(node.0, self.class, expected, wanted) }
    }

    pub fn parent_status(self) -> Option<ParentStatus> {
        self.look(|it| it.parent_status())
    }

    pub fn owner(self) -> Option<InstanceId> {
        self.look(|it| Some(it.owner()?.id()))?
    }

    pub fn is_named(self, name: &StringName) -> bool {
        self.look(|it| it.name_word()) == Some(address_of(name))
    }

    /// See [`Living::index`].
    pub fn index(self) -> Option<i32> {
        self.look(|it| it.index())
    }

    /// The node and its ancestors, each with whether it is queued for deletion, up to and
    /// including `top`. Empty for a freed node.
    pub fn ancestry(self, top: Option<InstanceId>) -> SmallVec<[(InstanceId, bool); 8]> {
        let mut ancestry = SmallVec::new();
        self.look(|node| {
            for above in node.ancestry() {
                ancestry.push((above.id(), above.is_queued()));
                if Some(above.id()) == top {
                    break;
                }
            }
        });
        ancestry
    }
}
