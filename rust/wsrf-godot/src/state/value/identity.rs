//! Which object, array or dictionary a value is, apart from what it holds.

use super::data_nodes::DataNode;
use super::table::Table;
use crate::engine::internals;
use crate::engine::{self, name, raw, reflect, variables};
use crate::runtime::runtime;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};
use wsrf_core::snapshot::ObjectName;

/// Tells living instances apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LiveKey {
    Object(InstanceId),
    Container(usize),
}

impl LiveKey {
    /// `None` unless `live` is an array, a dictionary, a `RefCounted` or a data node.
    #[inline]
    pub fn of(live: &Variant) -> Option<Self> {
        match internals::object_id(live) {
            Some(id) => super::is_object(id).then_some(Self::Object(id)),
            None => internals::storage_of(live).map(Self::Container),
        }
    }
}

/// How many of the game's variables and elements hold `live`. The caller's own copy does not count.
/// Any number may hold a data node.
pub fn count_holders(live: &Variant) -> u32 {
    let of_object = || match super::counted::<RefCounted>(live) {
        Some(object) => object.get_reference_count() - 1,
        None if live.get_type() == VariantType::OBJECT => i32::MAX,
        None => 0,
    };
    let count = internals::container(live).map_or_else(|| of_object() as u32, |(_, count)| count);
    count.saturating_sub(1 + u32::from(ObjectRef::find(live).is_some()))
}

/// Whether one of the two can stand for the other: the same class and script, or element types.
pub fn is_alike(a: &Variant, b: &Variant) -> bool {
    match (super::object(a), super::object(b)) {
        (Some(a), Some(b)) => {
            a.get_class() == b.get_class() && reflect::script_of(&a) == reflect::script_of(&b)
        }
        _ => {
            super::is_container(a)
                && a.get_type() == b.get_type()
                && a.call(name!("is_same_typed"), std::slice::from_ref(b)).booleanize()
        }
    }
}

/// A reference to an object, array or dictionary. It keeps the instance alive, and follows it to
/// the new copy that a respawn or a reload makes.
#[derive(Clone)]
pub struct ObjectRef(Rc<Identity>);

pub struct Identity {
    live: RefCell<Variant>,
    key: Cell<LiveKey>,
    owner: RefCell<Owner>,
    /// What saves call it.
    name: Cell<Option<ObjectName>>,
    /// It is bulk data, and a variable holds it.
    is_data: Cell<bool>,
    /// The variables of other actors that point at it.
    watchers: RefCell<Vec<(InstanceId, StringName)>>,
    data_node: Option<Box<DataNode>>,
}

/// Who may write to an object.
#[derive(Clone, Default)]
pub enum Owner {
    /// No baseline has it, as when it was made in play.
    #[default]
    Nobody,
    /// This actor made it, and has yet to have its baseline taken.
    Maker(InstanceId),
    /// An autoload or a level holds it. It is never written to.
    Outside,
    /// An actor made it in play, so no later baseline that points at it has it.
    OlderActor,
    /// It is this row of a baseline's table.
    Table(Weak<Table>, u32),
}

impl ObjectRef {
    /// The reference to `live`, if there is one already.
    pub fn find(live: &Variant) -> Option<Self> {
        let key = LiveKey::of(live)?;
        runtime().value.identities.read(|all| all.get(&key)?.upgrade()).map(Self)
    }

    /// `None` unless `live` has a [`LiveKey`].
    pub fn of(live: &Variant) -> Option<Self> {
        Self::find(live).or_else(|| Self::anew(live))
    }

    /// For an instance that WSRF has just made.
    pub fn of_new(live: &Variant) -> Option<Self> {
        Self::of(live).inspect(|it| it.set_unused(true))
    }

    fn set_unused(&self, is_unused: bool) {
        self.0.data_node.iter().for_each(|it| it.is_unused.set(is_unused));
    }

    /// The instance, to be given to the game. `None` if that has freed it.
    pub(super) fn hand_over(&self) -> Option<Variant> {
        self.set_unused(false);
        (!self.is_freed()).then(|| self.live())
    }

    /// Only a data node can be.
    #[inline]
    pub fn is_freed(&self) -> bool {
        let lives = |id| engine::node(id).and_then(|it| raw::look(&it, |it| !it.is_queued()));
        self.0.data_node.is_some()
            && !matches!(self.key(), LiveKey::Object(id) if lives(id) == Some(true))
    }

    /// Whether a state that holds it needs another instance. A data node from play that has been put
    /// into the tree since goes the way of its parent.
    #[inline]
    pub fn is_lost(&self) -> bool {
        let has_left = || !matches!(self.key(), LiveKey::Object(id) if super::is_data_node(id));
        self.0.data_node.is_some() && (self.is_freed() || (self.row().is_none() && has_left()))
    }

    /// Whether it is a data node that WSRF has made and the game has not got yet.
    pub fn is_unused(&self) -> bool {
        self.0.data_node.as_ref().is_some_and(|it| it.is_unused.get())
    }

    /// Whether `live` can stand for the instance.
    pub(super) fn is_like(&self, live: &Variant) -> bool {
        match (&self.0.data_node, LiveKey::of(live).and_then(|_| DataNode::of(live))) {
            (Some(own), other) => other.is_some_and(|it| it.script == own.script),
            _ => is_alike(&self.live(), live),
        }
    }

    /// Leaves the instance to whoever has it now, and turns to a new one for a state to fill. Runs
    /// game code.
    pub fn renew(&self) {
        let live = self.live();
        let made = match (&self.0.data_node, super::object(&live)) {
            (Some(node), _) => node.make(),
            (_, Some(it)) => {
                variables::make(&(&it.get_class()).into(), reflect::script_of(&it).as_ref())
            }
            _ => Some(super::emptied(&live)),
        };
        if let Some((made, key)) = made.as_ref().and_then(|it| Some((it, LiveKey::of(it)?))) {
            self.0.unlist(self.0.key.replace(key));
            runtime().value.identities.with(|all| all.insert(key, Rc::downgrade(&self.0)));
            self.0.release(&self.0.live.replace(made.clone()));
            self.set_unused(true);
        }
    }

    /// A reference that has nothing to do with earlier ones to the same instance.
    pub(super) fn anew(live: &Variant) -> Option<Self> {
        let key = LiveKey::of(live);
        if key.is_none() && !super::is_container(live) {
            return None;
        }
        // In an engine whose containers cannot be told apart, each reference stands for one of its own.
        let identity = Rc::new_cyclic(|own: &Weak<Identity>| Identity {
            live: live.clone().into(),
            key: key.unwrap_or(LiveKey::Container(own.as_ptr().addr())).into(),
            owner: RefCell::default(),
            name: Cell::new(None),
            is_data: Cell::new(false),
            watchers: RefCell::default(),
            data_node: DataNode::of(live),
        });
        let key = identity.key.get();
        runtime().value.identities.with(|all| all.insert(key, Rc::downgrade(&identity)));
        Some(Self(identity))
    }

    /// The present instance.
    pub fn live(&self) -> Variant {
        self.0.live.borrow().clone()
    }

    /// Where it lies, for a prefetch.
    pub fn memory(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// Lends `look` the present instance. For a container, it must not run game code.
    #[inline]
    pub fn with_live<T>(&self, look: impl FnOnce(&Variant) -> T) -> T {
        if self.is_container() { look(&self.0.live.borrow()) } else { look(&self.live()) }
    }

    pub fn key(&self) -> LiveKey {
        self.0.key.get()
    }

    /// Whether `live` is the present instance.
    pub fn is(&self, live: &Variant) -> bool {
        // A data node may have been put into the tree since.
        internals::object_id(live).map(LiveKey::Object).or_else(|| LiveKey::of(live))
            == Some(self.key())
    }

    pub fn is_container(&self) -> bool {
        matches!(self.key(), LiveKey::Container(_))
    }

    /// Whether it is a resource that has a path, and so the same instance for every copy of an actor.
    pub fn is_in_file(&self) -> bool {
        let is_kept = self.row().is_some_and(|(table, row)| table.is_in_file && row == 0);
        is_kept || (!self.is_container() && super::has_path(&self.0.live.borrow()))
    }

    pub(super) fn is_data(&self) -> bool {
        self.0.is_data.get()
    }

    /// Has the contents of bulk data captured. One that has a row without them stays a reference.
    pub fn mark_as_data(&self) {
        self.0.is_data.set(self.is_data() || self.row().is_none());
    }

    pub fn owner(&self) -> Owner {
        self.0.owner.borrow().clone()
    }

    pub(super) fn set_owner(&self, owner: Owner) {
        self.0.owner.replace(owner);
    }

    /// The table that has its baseline, and its row there.
    pub fn row(&self) -> Option<(Rc<Table>, usize)> {
        match &*self.0.owner.borrow() {
            Owner::Table(table, row) => Some((table.upgrade()?, *row as usize)),
            _ => None,
        }
    }

    /// What saves call it.
    pub fn name(&self) -> Option<ObjectName> {
        self.0.name.get()
    }

    pub fn set_name(&self, name: Option<ObjectName>) {
        self.0.name.set(name);
    }

    /// Has a node's variable follow when the object is replaced by a new copy.
    pub fn add_watcher(&self, node: InstanceId, variable: &StringName) {
        let mut watchers = self.0.watchers.borrow_mut();
        // Thousands of short-lived actors may point at one object.
        if watchers.len() == watchers.capacity() {
            watchers.retain(|(node, _)| node.lookup_validity());
            let living = watchers.len();
            watchers.reserve(living);
        }
        watchers.push((node, variable.clone()));
    }

    /// Makes `live` the instance. Runs game code.
    pub fn rebind(&self, live: &Variant) {
        let Some(key) = LiveKey::of(live) else {
            return;
        };
        let is_taken = Self::find(live).is_some_and(|other| other.row().is_some());
        let old_key = self.0.key.replace(key);
        self.0.unlist(old_key);
        if !is_taken {
            runtime().value.identities.with(|all| all.insert(key, Rc::downgrade(&self.0)));
        }
        let old = self.0.live.replace(live.clone());
        self.0.release(&old);
        crate::refs::successors::note_object(old, self);
        let watchers = self.0.watchers.borrow().clone();
        for (node, variable) in watchers {
            let is_stale =
                |node: &Gd<Node>| LiveKey::of(&variables::read(node, &variable)) == Some(old_key);
            if let Some(node) = engine::node(node).filter(is_stale) {
                engine::set(&node, &variable, live);
            }
        }
    }
}

impl Identity {
    fn release(&self, old: &Variant) {
        self.data_node.iter().for_each(|it| it.release(old));
    }

    fn unlist(&self, key: LiveKey) {
        runtime().value.identities.with(|all| {
            if all.get(&key).is_some_and(|listed| std::ptr::eq(listed.as_ptr(), self)) {
                all.remove(&key);
            }
        });
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        self.unlist(self.key.get());
        self.release(&self.live.borrow());
    }
}

impl PartialEq for ObjectRef {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for ObjectRef {}

impl Hash for ObjectRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

/// An [`ObjectRef`] that does not keep its object alive.
pub struct WeakObjectRef(Weak<Identity>);

impl WeakObjectRef {
    pub fn of(object: &ObjectRef) -> Self {
        Self(Rc::downgrade(&object.0))
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<ObjectRef> {
        self.0.upgrade().map(ObjectRef)
    }
}
