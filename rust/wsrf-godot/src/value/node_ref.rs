//! References to nodes that follow their target through a respawn or a reload.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

#[derive(Clone)]
pub struct NodeRef(Rc<Slot>);

struct Slot {
    id: Cell<InstanceId>,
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

/// A holder whose target has been replaced.
pub struct Stale {
    pub holder: Holder,
    pub old: InstanceId,
    pub new: InstanceId,
}

thread_local! {
    static SLOTS: RefCell<FxHashMap<InstanceId, SmallVec<[Weak<Slot>; 1]>>> = RefCell::default();
    static STALE: RefCell<Vec<Stale>> = RefCell::default();
}

impl NodeRef {
    pub fn new(id: InstanceId) -> Self {
        SLOTS.with_borrow_mut(|slots| {
            let known = slots.entry(id).or_default();
            Self(known.first().and_then(Weak::upgrade).unwrap_or_else(|| {
                let slot = Rc::new(Slot { id: Cell::new(id), holders: RefCell::default() });
                known.push(Rc::downgrade(&slot));
                slot
            }))
        })
    }

    pub fn id(&self) -> InstanceId {
        self.0.id.get()
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        crate::engine::node(self.id())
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
        // Fails only while the thread ends, when the table is gone too.
        let _ = SLOTS.try_with(|slots| {
            let mut slots = slots.borrow_mut();
            if let Some(known) = slots.get_mut(&self.id.get()) {
                known.retain(|slot| slot.strong_count() > 0);
                if known.is_empty() {
                    slots.remove(&self.id.get());
                }
            }
        });
    }
}

/// `new` has taken the place of `old`.
pub fn forward(old: InstanceId, new: InstanceId) {
    let Some(moved) = SLOTS.with_borrow_mut(|slots| slots.remove(&old)) else {
        return;
    };
    for slot in moved.iter().filter_map(Weak::upgrade) {
        slot.id.set(new);
        let mut holders = slot.holders.borrow_mut();
        holders.retain(|holder| holder.node.lookup_validity());
        let stale = holders.iter().map(|holder| Stale { holder: holder.clone(), old, new });
        STALE.with_borrow_mut(|all| all.extend(stale));
        holders.iter_mut().for_each(|holder| holder.missed_it = false);
    }
    SLOTS.with_borrow_mut(|slots| slots.entry(new).or_default().extend(moved));
}

pub fn take_stale() -> Vec<Stale> {
    STALE.take()
}
