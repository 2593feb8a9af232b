//! References to nodes that follow their target through a respawn or a reload.

use super::{address, successors};
use crate::engine;
use crate::runtime::runtime;
use crate::world;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::datum::NodeBase;

#[derive(Clone)]
pub struct NodeRef(Rc<Slot>);

/// The fields that every comparison reads come first.
#[repr(C)]
pub struct Slot {
    id: Cell<InstanceId>,
    /// Where the node was last seen, and the node that its path starts from. A reference that
    /// came from a save has seen no such node.
    address: RefCell<Option<(Rc<NodeAddress>, Option<InstanceId>)>>,
    holders: RefCell<Vec<Holder>>,
}

/// A living node's property that points at a tracked node.
#[derive(Clone)]
pub struct Holder {
    pub node: InstanceId,
    pub property: StringName,
    /// The holder came to life while its target was away, so a null there is not the game's choice.
    pub missed_it: bool,
}

impl NodeRef {
    pub fn new(id: InstanceId) -> Self {
        runtime().refs.slots.with(|slots| {
            let known = slots.entry(id).or_default();
            Self(known.first().and_then(Weak::upgrade).unwrap_or_else(|| {
                let slot = Rc::new(Slot {
                    id: Cell::new(id),
                    holders: RefCell::default(),
                    address: RefCell::default(),
                });
                known.push(Rc::downgrade(&slot));
                slot
            }))
        })
    }

    pub fn id(&self) -> InstanceId {
        self.0.id.get()
    }

    /// Where it lies, for a prefetch.
    pub fn memory(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id())
    }

    /// A reference that is looked up each time it is used, since its node may be made later.
    pub fn from_save(address: NodeAddress) -> Self {
        // No object has this id, and the engine can look it up without an error.
        let (id, address) = (InstanceId::from_i64(1 << 62), Some((Rc::new(address), None)));
        Self(Rc::new(Slot { id: id.into(), holders: RefCell::default(), address: address.into() }))
    }

    pub fn is_from_save(&self) -> bool {
        matches!(*self.0.address.borrow(), Some((_, None)))
    }

    /// The node, or the one that stands at its address in a new copy of its level or actor.
    /// `None` if that is freed or about to be.
    pub fn find(&self) -> Option<InstanceId> {
        if !self.is_from_save() && !is_going(self.id()) {
            return Some(self.id());
        }
        let (address, old_base) = self.0.address.borrow().clone()?;
        let base = world::with(|world| address::new_base(world, &address, old_base))?;
        let is_allowed =
            |it: &Gd<Node>| old_base.is_some() || !crate::actor::implicit::ignored::has(it);
        let found = address::follow(&base, &address.path).filter(is_allowed)?.instance_id();
        if old_base.is_some() && !engine::is_dying(found) {
            self.0.address.replace(Some((address, Some(base.instance_id()))));
            successors::note_node(self.id(), found);
        }
        Some(found).filter(|&found| !engine::is_dying(found))
    }

    /// Notes where the node is now, if it lives. Returns where it was last seen.
    pub fn locate(&self) -> Option<Rc<NodeAddress>> {
        // A level that is leaving is queued for deletion, and its nodes are still in their places.
        let living =
            self.node().or_else(|| engine::node(self.find().filter(|_| !self.is_from_save())?));
        if let Some((address, base)) =
            living.and_then(|node| world::with(|world| address::describe(world, &node)))
        {
            self.0.address.replace(Some((Rc::new(address), Some(base))));
            runtime().refs.former.with(|former| {
                if former.len() == former.capacity() {
                    former.retain(|_, slot| slot.strong_count() > 0);
                    former.reserve(former.len());
                }
                former.insert(self.id(), Rc::downgrade(&self.0));
            });
        }
        self.address()
    }

    /// The reference that was located while it had `freed` as its node.
    pub fn former(freed: InstanceId) -> Option<Self> {
        runtime()
            .refs
            .former
            .read(|former| former.get(&freed)?.upgrade())
            .filter(|_| !freed.lookup_validity())
            .map(Self)
    }

    /// Whether a save has it as a node of a level that is here, and that level has no such node.
    pub fn is_missing_from_level(&self) -> bool {
        let base = self.0.address.borrow().as_ref().map(|(address, _)| address.base);
        let level =
            base.filter(|base| self.is_from_save() && matches!(base, NodeBase::Container(_)));
        level.and_then(|level| world::with(|world| address::base_node(world, level))).is_some()
            && self.find().is_none()
    }

    /// Whether a save has it in an actor or a level that is known, but has left or is about to.
    pub fn is_away(&self) -> bool {
        let base = self.address().filter(|_| self.is_from_save()).map(|address| address.base);
        base.is_some_and(|base| {
            world::with(|world| {
                let is_known = base.actor().is_none_or(|actor| world.records.find(actor).is_some());
                is_known
                    && address::base_node(world, base)
                        .is_none_or(|it| engine::is_dying(it.instance_id()))
            })
        })
    }

    /// Where the node was last seen.
    pub fn address(&self) -> Option<Rc<NodeAddress>> {
        self.0.address.borrow().as_ref().map(|(address, _)| address.clone())
    }

    pub fn has_address(&self) -> bool {
        self.0.address.borrow().is_some()
    }

    pub fn add_holder(&self, holder: Holder) {
        let mut holders = self.0.holders.borrow_mut();
        // Thousands of short-lived actors may point at one player.
        if holders.len() == holders.capacity() {
            holders.retain(|holder| holder.node.lookup_validity());
            let living = holders.len();
            holders.reserve(living);
        }
        holders.push(holder);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        runtime().refs.slots.with(|slots| {
            if let Some(known) = slots.get_mut(&self.id.get()) {
                known.retain(|slot| slot.strong_count() > 0);
                if known.is_empty() {
                    slots.remove(&self.id.get());
                }
            }
        });
    }
}

/// Runs `read`, for which the nodes that are only going along with `actor` count as living. A level
/// that is queued for deletion may yet be reset, and is read as it leaves. Its references must come
/// back with it.
pub fn reading<T>(actor: impl Into<Option<InstanceId>>, read: impl FnOnce() -> T) -> T {
    let outer = runtime().refs.read_actor.replace(actor.into());
    let result = read();
    runtime().refs.read_actor.set(outer);
    result
}

fn is_going(id: InstanceId) -> bool {
    let (Some(node), Some(actor)) =
        (engine::node(id), runtime().refs.read_actor.get().and_then(engine::node))
    else {
        return engine::is_dying(id);
    };
    let queued = engine::queued_above(&node).and_then(engine::node);
    queued.is_some_and(|queued| queued != actor && !queued.is_ancestor_of(&actor))
}

/// Points the references to `old` at `new`. Returns the variables that are known to hold it.
pub(super) fn turn(old: InstanceId, new: InstanceId) -> Vec<Holder> {
    let mut stale = Vec::new();
    let Some(moved) = runtime().refs.slots.with(|slots| slots.remove(&old)) else {
        return stale;
    };
    for slot in moved.iter().filter_map(Weak::upgrade) {
        slot.id.set(new);
        let mut holders = slot.holders.borrow_mut();
        holders.retain(|holder| holder.node.lookup_validity());
        stale.extend(holders.iter().cloned());
        holders.iter_mut().for_each(|holder| holder.missed_it = false);
    }
    runtime().refs.slots.with(|slots| slots.entry(new).or_default().extend(moved));
    stale
}
