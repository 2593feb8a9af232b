//! Calls native getters directly, with one liveness check per node instead of one per call.
//! This is the crate's only unsafe code.
//!
//! It is sound because:
//! - a pointer comes from the engine's object table, and is used only within one function here,
//!   on the main thread, while nothing but native getters runs. They free nothing;
//! - a getter is only called on a node of the class it was found for;
//! - its signature comes from the engine's API description (see `build.rs`), and the engine checks
//!   that signature's hash when it hands out the method.

#![allow(unsafe_code)]

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::any::TypeId;
use std::cell::RefCell;
use std::sync::LazyLock;

/// What a getter returns, and how that is told in 64-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Float,
    Vector2,
    Vector3,
    Color,
    Transform3D,
    /// Its address, which is unique while someone holds the name.
    StringName,
    /// Its instance id, or 0.
    Resource,
    /// Its instance id, or 0.
    Node,
    /// Its length.
    List,
}

impl Kind {
    pub fn words(self) -> usize {
        match self {
            Self::Vector3 | Self::Color => 2,
            Self::Transform3D => 6,
            _ => 1,
        }
    }
}

/// About how much of a node its getters read, and how much of it any node has.
const NODE_BYTES: usize = 1344;
const HEAD_BYTES: usize = 448;

pub type Words = [u64; 6];

/// Class, property or method, its getter, that getter's hash and argument; sorted.
type Row = (&'static str, &'static str, &'static str, i64, Option<i64>, Kind);
static TABLE: &[Row] = include!(concat!(env!("OUT_DIR"), "/getters.rs"));

/// A node's native class. Cheap to compare, since the engine keeps each name once and for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(u64);

/// Remembers a node without keeping it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    id: InstanceId,
    class: Class,
    /// Only ever a hint for the cache, and never read through.
    address: usize,
}

/// Where a node stands.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub parent: Option<InstanceId>,
    pub queued: bool,
}

#[derive(Clone, Copy)]
struct Method {
    bind: sys::GDExtensionMethodBindPtr,
    argument: i64,
    kind: Kind,
}

// SAFETY: a method bind is immutable, and lives as long as the engine.
unsafe impl Send for Method {}
unsafe impl Sync for Method {}

#[derive(Clone, Copy)]
pub struct Getter {
    class: Class,
    method: Method,
    /// Counts the slots that `method` indexes. The reading is then 1 if any holds a resource.
    slots: Option<Method>,
}

struct NodeMethods {
    parent: Method,
    owner: Method,
    name: Method,
    index: Method,
    queued: Method,
    has_connections: Method,
}

static NODE: LazyLock<NodeMethods> = LazyLock::new(|| {
    let find = |name| Method::find("Node".into(), name).expect("every Godot 4 has it");
    NodeMethods {
        parent: find("get_parent"),
        owner: find("get_owner"),
        name: find("get_name"),
        index: find("get_index(…)"),
        has_connections: find("has_connections(…)"),
        queued: find("is_queued_for_deletion"),
    }
});

impl Method {
    fn find(mut class: StringName, name: &str) -> Option<Self> {
        while !class.is_empty() {
            let text = class.to_string();
            if let Ok(at) = TABLE.binary_search_by(|row| (row.0, row.1).cmp(&(&text, name))) {
                return Self::bind(&TABLE[at]);
            }
            class = ClassDb::singleton().get_parent_class(&class);
        }
        None
    }

    fn bind(&(class, _, method, hash, argument, kind): &Row) -> Option<Self> {
        let (class, method) = (StringName::from(class), StringName::from(method));
        // SAFETY: both names outlive the call.
        let bind = unsafe {
            interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash)
        };
        (!bind.is_null()).then_some(Self { bind, argument: argument.unwrap_or(0), kind })
    }

    /// # Safety
    /// `object` is alive and has this method, and `out` is a zeroed place for what it returns.
    #[inline]
    unsafe fn call<T>(&self, object: sys::GDExtensionObjectPtr, argument: i64, out: *mut T) {
        unsafe { self.call_with(object, (&raw const argument).cast(), out) }
    }

    /// # Safety
    /// As `call`, and `argument` points at what the method takes.
    #[inline]
    unsafe fn call_with<T>(
        &self,
        object: sys::GDExtensionObjectPtr,
        argument: sys::GDExtensionConstTypePtr,
        out: *mut T,
    ) {
        let arguments = [argument];
        unsafe {
            interface_fn!(object_method_bind_ptrcall)(
                self.bind,
                object,
                arguments.as_ptr(),
                out.cast(),
            )
        }
    }

    /// # Safety
    /// `object` is alive and has this method.
    #[inline(always)]
    unsafe fn read(&self, object: sys::GDExtensionObjectPtr, argument: i64) -> Words {
        let mut words = Words::default();
        // SAFETY: `Words` is as large as the largest kind. All zeros is a null reference, an empty
        // name and an array that is yet to be assigned; what the engine put there is released.
        unsafe {
            match self.kind {
                Kind::StringName => {
                    let name = StringName::new_with_uninit(|out| self.fill(object, argument, out));
                    words[0] = address_of(&name);
                }
                Kind::List => {
                    let list = VarArray::new_with_uninit(|out| self.fill(object, argument, out));
                    words[0] = list.len() as u64;
                }
                Kind::Resource | Kind::Node => {
                    let mut target: sys::GDExtensionObjectPtr = std::ptr::null_mut();
                    self.call(object, argument, &raw mut target);
                    if !target.is_null() {
                        words[0] = interface_fn!(object_get_instance_id)(target);
                        if self.kind == Kind::Resource {
                            interface_fn!(ref_set_object)(
                                (&raw mut target).cast(),
                                std::ptr::null_mut(),
                            );
                        }
                    }
                }
                _ => self.call(object, argument, &raw mut words),
            }
        }
        words
    }

    /// # Safety
    /// As `call`, for a type that is one pointer.
    unsafe fn fill(
        &self,
        object: sys::GDExtensionObjectPtr,
        argument: i64,
        out: sys::GDExtensionUninitializedTypePtr,
    ) {
        unsafe {
            out.cast::<usize>().write(0);
            self.call(object, argument, out);
        }
    }
}

/// What a [`Kind::StringName`] getter reads for `name`.
pub fn address_of(name: &StringName) -> u64 {
    // SAFETY: a StringName is one pointer.
    unsafe { name.string_sys().cast::<usize>().read() as u64 }
}

pub fn class_name(node: &Gd<Node>) -> StringName {
    assert!(node.is_instance_valid());
    // SAFETY: just checked.
    unsafe { class_name_at(node.obj_sys()) }
}

/// # Safety
/// `object` is alive.
unsafe fn class_name_at(object: sys::GDExtensionObjectPtr) -> StringName {
    unsafe {
        StringName::new_with_string_uninit(|out| {
            interface_fn!(object_get_class_name)(object, sys::get_library(), out);
        })
    }
}

/// # Safety
/// `node` is a living node.
#[inline]
unsafe fn standing(node: sys::GDExtensionObjectPtr) -> Standing {
    let [parent, queued] =
        [&NODE.parent, &NODE.queued].map(|method| unsafe { method.read(node, 0) }[0]);
    Standing { parent: InstanceId::try_from_i64(parent as i64), queued: queued != 0 }
}

/// The object with this id, if it lives and is a `T`. gdext's own way compares class names as text.
pub fn find<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    thread_local!(static IS_A: RefCell<FxHashMap<(Class, TypeId), bool>> = RefCell::default());
    // SAFETY: any id may be looked up.
    let object = unsafe { interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) };
    if object.is_null() || id.is_ref_counted() {
        return None;
    }
    // SAFETY: just looked up.
    let class = unsafe { class_name_at(object) };
    let is_a = IS_A.with_borrow_mut(|known| {
        let entry = known.entry((Class(address_of(&class)), TypeId::of::<T>()));
        *entry.or_insert_with(|| {
            ClassDb::singleton().is_parent_class(&class, &T::class_id().to_string_name())
        })
    });
    // SAFETY: it lives and is a `T`, and a node has no count to raise.
    if is_a { unsafe { wrap(object) } } else { None }
}

/// # Safety
/// `node` is a living `T`.
unsafe fn wrap<T: Inherits<Node>>(node: sys::GDExtensionObjectPtr) -> Option<Gd<T>> {
    unsafe { Gd::from_sys_init_opt(|out| out.cast::<sys::GDExtensionObjectPtr>().write(node)) }
}

/// Has the processor fetch memory that will be read soon.
#[inline]
pub fn prefetch(address: usize, bytes: usize) {
    for _line in (address..address + bytes).step_by(64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_line as *const i8);
        }
    }
}

impl Getter {
    /// The getter of a property, or a getter by its own name, for nodes of `node`'s class.
    pub fn find(node: &Gd<Node>, name: &str) -> Option<Self> {
        let method = Method::find(class_name(node), name)?;
        Some(Self { class: Handle::of(node).class, method, slots: None })
    }

    pub fn find_slots(node: &Gd<Node>, count: &str, slot: &str) -> Option<Self> {
        let count = Self::find(node, count).filter(|count| count.kind() == Kind::Int)?;
        let slot = Self::find(node, slot).filter(|slot| slot.kind() == Kind::Resource)?;
        Some(Self { slots: Some(count.method), ..slot })
    }

    pub fn kind(&self) -> Kind {
        if self.slots.is_some() { Kind::List } else { self.method.kind }
    }

    /// # Safety
    /// `object` is alive, and `class` is its class.
    #[inline(always)]
    unsafe fn read(&self, object: sys::GDExtensionObjectPtr, class: Class) -> Words {
        assert!(self.class == class);
        unsafe {
            let Some(count) = &self.slots else {
                return self.method.read(object, self.method.argument);
            };
            let mut slots = 0..count.read(object, 0)[0] as i64;
            [slots.any(|slot| self.method.read(object, slot)[0] != 0).into(), 0, 0, 0, 0, 0]
        }
    }
}

impl Handle {
    pub fn of(node: &Gd<Node>) -> Self {
        Self {
            id: node.instance_id(),
            class: Class(address_of(&class_name(node))),
            address: node.obj_sys() as usize,
        }
    }

    pub fn id(self) -> InstanceId {
        self.id
    }

    pub fn class(self) -> Class {
        self.class
    }

    pub fn node(self) -> Option<Gd<Node>> {
        // SAFETY: just looked up, and a handle is only ever made of a node, which has no count to raise.
        unsafe { wrap(self.object()?) }
    }

    pub fn prefetch(self) {
        prefetch(self.address, NODE_BYTES);
    }

    /// Enough for its signals and its place in the tree.
    pub fn prefetch_head(self) {
        prefetch(self.address, HEAD_BYTES);
    }

    pub fn is_heard(self, signal: &StringName) -> bool {
        let mut is_heard = 0_u64;
        if let Some(object) = self.object() {
            // SAFETY: just looked up. The method takes one StringName, and returns a bool.
            unsafe {
                NODE.has_connections.call_with(object, signal.sys().cast(), &raw mut is_heard)
            };
        }
        is_heard != 0
    }

    pub fn is_alive(self) -> bool {
        self.object().is_some()
    }

    #[inline]
    fn object(self) -> Option<sys::GDExtensionObjectPtr> {
        // SAFETY: any id may be looked up. An id is never used again for another object.
        let object = unsafe { interface_fn!(object_get_instance_from_id)(self.id.to_i64() as u64) };
        (!object.is_null()).then_some(object)
    }

    pub fn read(self, getter: &Getter) -> Option<Words> {
        // SAFETY: just looked up.
        Some(unsafe { getter.read(self.object()?, self.class) })
    }

    /// The readings of all `getters`, one behind another.
    pub fn read_all(self, getters: &[Getter]) -> Option<SmallVec<[u64; 64]>> {
        let object = self.object()?;
        let mut all = SmallVec::new();
        for getter in getters {
            // SAFETY: looked up above, and only getters have run since.
            let words = unsafe { getter.read(object, self.class) };
            all.extend_from_slice(&words[..getter.kind().words()]);
        }
        Some(all)
    }

    /// Where the node stands, and whether [`Self::read_all`] would give `expected`.
    pub fn examine(self, getters: &[Getter], mut expected: &[u64]) -> Option<(Standing, bool)> {
        let object = self.object()?;
        let is_same = getters.iter().all(|getter| {
            // SAFETY: looked up above, and only getters have run since.
            let words = unsafe { getter.read(object, self.class) };
            let (own, rest) = expected.split_at(getter.kind().words());
            expected = rest;
            own.iter().zip(words).all(|(expected, word)| *expected == word)
        });
        // SAFETY: as above.
        Some((unsafe { standing(object) }, is_same))
    }

    fn read_node(self, method: &Method) -> Option<u64> {
        // SAFETY: just looked up, and a handle is only ever made of a node.
        Some(unsafe { method.read(self.object()?, 0) }[0])
    }

    pub fn standing(self) -> Option<Standing> {
        // SAFETY: as in `read_node`.
        Some(unsafe { standing(self.object()?) })
    }

    pub fn stands_as(self, name: &StringName, owner: Option<InstanceId>, index: i32) -> bool {
        self.is_named(name) && self.owner() == owner && self.index() == Some(index)
    }

    pub fn owner(self) -> Option<InstanceId> {
        InstanceId::try_from_i64(self.read_node(&NODE.owner)? as i64)
    }

    pub fn is_named(self, name: &StringName) -> bool {
        self.read_node(&NODE.name) == Some(address_of(name))
    }

    /// Counts internal children too, since the engine refuses to leave them out for one of them.
    pub fn index(self) -> Option<i32> {
        // SAFETY: as in `read_node`. A bool argument is read from the first byte.
        Some(unsafe { NODE.index.read(self.object()?, i64::from_ne_bytes([1; 8])) }[0] as i32)
    }

    /// The node and its ancestors, each with whether it is queued for deletion, up to and
    /// including `top`. Empty for a freed node.
    pub fn lineage(self, top: Option<InstanceId>) -> SmallVec<[(InstanceId, bool); 8]> {
        let mut lineage = SmallVec::new();
        let mut next = self.object().unwrap_or(std::ptr::null_mut());
        while !next.is_null() {
            let node = std::mem::replace(&mut next, std::ptr::null_mut());
            // SAFETY: the first was just looked up, and a living node's parent is a living node.
            unsafe {
                let id = InstanceId::from_i64(interface_fn!(object_get_instance_id)(node) as i64);
                lineage.push((id, NODE.queued.read(node, 0)[0] != 0));
                if Some(id) != top {
                    NODE.parent.call(node, 0, &raw mut next);
                }
            }
        }
        lineage
    }
}
