//! A node that has been looked up once, and is then asked several things.

use super::method::{NODE, Pointer, address_of, at};
use super::object::{class_of, getter_of, script_of, wrap};
use super::{Handle, ParentStatus, Probe, Readings, ReturnKind};
use crate::engine::internals::{self, Located, NodeFields};
use godot::prelude::*;
use godot::sys::GodotFfi;
use smallvec::SmallVec;
use std::marker::PhantomData;

/// About how large the commonest nodes are.
pub(super) const NODE_BYTES: usize = 1280;
/// More nodes would not stay in the processor's cache until their turn.
const MOST_FETCHED: usize = 64;
const MOST_FETCHED_BELOW: usize = 256;

/// It is lent only for as long as no game code runs.
#[derive(Clone, Copy)]
pub struct Living<'a>(pub(super) Pointer, PhantomData<&'a Node>);

// SAFETY: the node lives.
unsafe impl Located for Living<'_> {
    #[inline(always)]
    fn address(self) -> Option<usize> {
        Some(self.0.expose_provenance())
    }
}

// SAFETY, throughout: the node lives, and so do its parent, its owner and its children.
impl Living<'_> {
    /// # Safety
    /// `node` is null or a living node.
    #[inline(always)]
    pub(super) unsafe fn at(node: Pointer) -> Option<Self> {
        (!node.is_null()).then_some(Self(node, PhantomData))
    }

    #[inline(always)]
    fn fields(self) -> Option<NodeFields> {
        unsafe { NodeFields::at(self.0.expose_provenance()) }
    }

    #[inline(always)]
    pub fn id(self) -> InstanceId {
        unsafe { internals::id_at(self.0.expose_provenance()) }
    }

    #[inline]
    pub fn handle(self) -> Handle {
        Handle::new(self.id(), unsafe { class_of(self.0) }, self.0.addr())
    }

    pub fn node(self) -> Gd<Node> {
        unsafe { wrap(self.0) }.expect("it is not null")
    }

    #[inline(always)]
    pub fn parent(self) -> Option<Self> {
        unsafe {
            Self::at(match self.fields() {
                Some(fields) => std::ptr::with_exposed_provenance_mut(fields.parent()),
                None => NODE.get_parent.call(self.0, &[], std::ptr::null_mut()),
            })
        }
    }

    #[inline(always)]
    pub fn owner(self) -> Option<Self> {
        unsafe {
            Self::at(match self.fields() {
                Some(fields) => std::ptr::with_exposed_provenance_mut(fields.owner()),
                None => NODE.get_owner.call(self.0, &[], std::ptr::null_mut()),
            })
        }
    }

    #[inline(always)]
    pub fn is_queued(self) -> bool {
        let ask = || unsafe { NODE.is_queued_for_deletion.word(self.0, 0) } != 0;
        self.fields().map_or_else(ask, NodeFields::is_queued)
    }

    #[inline(always)]
    pub fn parent_status(self) -> ParentStatus {
        ParentStatus { parent: self.parent().map(Self::id), queued: self.is_queued() }
    }

    #[inline]
    pub fn is_inside_tree(self) -> bool {
        unsafe { NODE.is_inside_tree.word(self.0, 0) != 0 }
    }

    #[inline]
    pub fn is_ready(self) -> bool {
        unsafe { NODE.is_node_ready.word(self.0, 0) != 0 }
    }

    pub fn scene_file(self) -> GString {
        unsafe { NODE.get_scene_file_path.owned(self.0, &[]) }
    }

    /// Counts internal children too, since the engine refuses to leave them out for one of them.
    pub fn index(self) -> i32 {
        (unsafe { NODE.get_index.call(self.0, &[at(&true)], 0_i64) }) as i32
    }

    pub fn has_meta(self, key: &StringName) -> bool {
        unsafe { NODE.has_meta.call(self.0, &[key.sys()], 0_u8) != 0 }
    }

    /// What the getter of that name gives. False if its class has no such getter.
    #[inline]
    pub fn flag(self, getter: &'static str) -> bool {
        self.word(getter, ReturnKind::Bool) != 0
    }

    /// As [`Self::flag`], with zero for a class that has none.
    #[inline]
    pub fn number(self, getter: &'static str) -> f64 {
        f64::from_bits(self.word(getter, ReturnKind::Float))
    }

    /// As [`Self::flag`], for whether a list is not empty.
    #[inline]
    pub fn has_any(self, getter: &'static str) -> bool {
        self.word(getter, ReturnKind::List) != 0
    }

    #[inline]
    fn word(self, getter: &'static str, kind: ReturnKind) -> u64 {
        let method = unsafe { getter_of(self.0, getter) }.filter(|it| it.kind == kind);
        method.map_or(0, |it| unsafe { it.word(self.0, it.argument) })
    }

    pub fn name(self) -> StringName {
        unsafe { NODE.get_name.owned(self.0, &[]) }
    }

    /// As [`super::name_word`] gives it.
    #[inline(always)]
    pub fn name_word(self) -> u64 {
        self.fields().map_or_else(|| address_of(&self.name()), |it| it.name() as u64)
    }

    #[inline]
    pub fn has_listeners(self, signal: &StringName) -> bool {
        let ask = || unsafe { NODE.has_connections.call(self.0, &[signal.sys()], 0_u8) != 0 };
        internals::has_listeners(self, signal).unwrap_or_else(ask)
    }

    #[inline]
    pub fn script(self) -> Option<InstanceId> {
        unsafe { script_of(self.0) }
    }

    #[inline(always)]
    pub fn child_count_with_internal(self) -> usize {
        let ask = || unsafe { NODE.get_child_count.call(self.0, &[at(&true)], 0_i64) } as usize;
        self.fields().map_or_else(ask, NodeFields::child_count)
    }

    /// Leaves out internal children.
    #[inline]
    pub fn child_count(self) -> usize {
        match self.child_count_with_internal() {
            0 => 0,
            _ => (unsafe { NODE.get_child_count.call(self.0, &[at(&false)], 0_i64) }) as usize,
        }
    }

    /// Leaves out internal children.
    #[inline]
    pub fn children(self) -> SmallVec<[Self; 16]> {
        self.list_children(self.child_count(), false)
    }

    pub fn children_with_internal(self) -> SmallVec<[Self; 16]> {
        self.list_children(self.child_count_with_internal(), true)
    }

    /// They are all fetched before any is looked at.
    #[inline]
    fn list_children(self, count: usize, with_internal: bool) -> SmallVec<[Self; 16]> {
        let mut all = SmallVec::new();
        for index in 0..count as i64 {
            let arguments = [at(&index), at(&with_internal)];
            let child: Pointer =
                unsafe { NODE.get_child.call(self.0, &arguments, std::ptr::null_mut()) };
            super::prefetch(child.addr(), if count <= MOST_FETCHED { NODE_BYTES } else { 0 });
            all.extend(unsafe { Self::at(child) });
        }
        all
    }

    /// Visits it and its descendants in tree order, except those below a node that `enter` refuses.
    #[inline]
    pub fn walk(self, mut enter: impl FnMut(Self) -> bool) {
        let mut waiting: SmallVec<[_; 32]> = smallvec::smallvec![self];
        while let Some(node) = waiting.pop() {
            if enter(node) && node.child_count_with_internal() > 0 {
                waiting.extend(node.children().into_iter().rev());
            }
        }
    }

    /// Has the processor fetch these nodes and the first of their descendants. It takes one step down
    /// from each in turn, so that it waits for many at once.
    pub fn prefetch_below(tops: impl Iterator<Item = Self>) {
        let (mut nodes, mut next) = (SmallVec::<[Self; MOST_FETCHED_BELOW]>::from_iter(tops), 0);
        while let Some(node) = nodes.get(next).filter(|_| nodes.len() < MOST_FETCHED_BELOW) {
            let count = node.child_count_with_internal();
            if (1..=MOST_FETCHED).contains(&count) {
                let children = node.list_children(count, true);
                nodes.extend(children);
            }
            next += 1;
        }
    }

    /// It and its ancestors.
    #[inline]
    pub fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// What the probes' getters read. Each gives its `like` itself if they all read the same.
    #[inline]
    pub fn read<const N: usize>(
        self,
        probes: &[Probe; N],
        like: Option<[&Readings; N]>,
    ) -> [Readings; N] {
        let class = unsafe { class_of(self.0) };
        std::array::from_fn(|at| unsafe { probes[at].read(self.0, class, like.map(|it| it[at])) })
    }
}
