//! The commonest calls, without gdext's checks: each of those takes a lock, and a cast compares
//! class names as text. All are safe to call on a freed object.

use super::Living;
use super::method::{Method, NODE, Pointer, address_of};
use crate::engine::internals;
use crate::runtime::runtime;
use godot::classes::ClassDb;
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use std::any::TypeId;

/// A native class. Cheap to compare, since the engine keeps each name once and for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(u64);

#[inline(always)]
pub fn look_up(id: InstanceId) -> Option<Pointer> {
    // SAFETY: any id may be looked up. An id is never used again for another object.
    let object = unsafe { interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) };
    (!object.is_null()).then_some(object)
}

/// # Safety
/// `object` is alive.
unsafe fn name_of_class(object: Pointer) -> StringName {
    unsafe {
        StringName::new_with_string_uninit(|out| {
            _ = interface_fn!(object_get_class_name)(object, sys::get_library(), out)
        })
    }
}

/// # Safety
/// `object` is alive.
pub(super) unsafe fn class_of(object: Pointer) -> Class {
    let by_name = || Class(address_of(&unsafe { name_of_class(object) }));
    let Some(key) = (unsafe { internals::class_key(object.expose_provenance()) }) else {
        return by_name();
    };
    remembered(|known| &mut known.by_key, key, by_name)
}

/// The answer that `map` has for `key`. It is nearly always there, so no entry is made to look for it.
#[inline(always)]
fn remembered<K: Eq + std::hash::Hash, V: Copy>(
    map: impl Fn(&mut Known) -> &mut rustc_hash::FxHashMap<K, V>,
    key: K,
    ask: impl FnOnce() -> V,
) -> V {
    runtime().engine.classes.with(|known| match map(known).get(&key) {
        Some(answer) => *answer,
        None => *map(known).entry(key).or_insert_with(ask),
    })
}

/// What has been asked about classes.
#[derive(Default)]
pub struct Known {
    has_method: rustc_hash::FxHashMap<(Class, StringName), bool>,
    by_key: rustc_hash::FxHashMap<internals::ClassKey, Class>,
    /// Whether a class inherits the one that a Rust type stands for.
    is_type: rustc_hash::FxHashMap<(Class, TypeId), bool>,
    /// Whether it inherits one that is named, by the place and the length of that name.
    is_named: rustc_hash::FxHashMap<(internals::ClassKey, usize, usize), bool>,
    /// The getter of a class that is named in the same way.
    getters: rustc_hash::FxHashMap<(Class, usize, usize), Option<Method>>,
}

/// # Safety
/// `object` is alive.
#[inline]
pub(super) unsafe fn getter_of(object: Pointer, name: &'static str) -> Option<Method> {
    let key = (unsafe { class_of(object) }, name.as_ptr().addr(), name.len());
    let ancestry = || crate::engine::reflect::class_ancestry(&unsafe { name_of_class(object) });
    remembered(|known| &mut known.getters, key, || Method::find(&ancestry(), name))
}

pub trait IsA {
    /// As `is_class`, which compares texts. False if the object has been freed.
    fn is_a(&self, class: &'static str) -> bool;
}

impl<T: Inherits<Object>> IsA for Gd<T> {
    fn is_a(&self, class: &'static str) -> bool {
        is_of_class(self.instance_id_unchecked(), class)
    }
}

/// As [`IsA::is_a`].
pub fn is_of_class(id: InstanceId, class: &'static str) -> bool {
    // SAFETY: just looked up.
    look_up(id).is_some_and(|object| unsafe { is_class_of(object, class) })
}

/// # Safety
/// `object` is alive.
pub(super) unsafe fn is_class_of(object: Pointer, class: &'static str) -> bool {
    let id = || unsafe { internals::id_at(object.expose_provenance()) };
    let ask = || any_object(id()).is_some_and(|it| it.is_class(class));
    let Some(key) = (unsafe { internals::class_key(object.expose_provenance()) }) else {
        return ask();
    };
    remembered(|known| &mut known.is_named, (key, class.as_ptr().addr(), class.len()), ask)
}

#[inline]
pub fn is_alive(id: InstanceId) -> bool {
    look_up(id).is_some()
}

/// Two names that exist at the same time have the same one only if they are equal.
#[inline]
pub fn name_word(name: &StringName) -> u64 {
    address_of(name)
}

#[inline]
pub fn is_same_name(a: &StringName, b: &StringName) -> bool {
    address_of(a) == address_of(b)
}

/// # Safety
/// `node` is null or a living `T`. A node has no reference count to raise.
pub(super) unsafe fn wrap<T: Inherits<Node>>(node: Pointer) -> Option<Gd<T>> {
    unsafe { Gd::from_sys_init_opt(|out| out.cast::<Pointer>().write(node)) }
}

/// The object with this id, if it lives and is a `T`.
pub fn find<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    let object = look_up(id).filter(|_| !id.is_ref_counted())?;
    // SAFETY: just looked up.
    let class = unsafe { class_of(object) };
    let inherits = || {
        ClassDb::singleton()
            .is_parent_class(&unsafe { name_of_class(object) }, &T::class_id().to_string_name())
    };
    let is_a = remembered(|known| &mut known.is_type, (class, TypeId::of::<T>()), inherits);
    // SAFETY: it lives and is a `T`.
    if is_a { unsafe { wrap(object) } } else { None }
}

/// The object with this id, if it lives.
pub fn any_object(id: InstanceId) -> Option<Gd<Object>> {
    if id.is_ref_counted() {
        return Gd::try_from_instance_id(id).ok();
    }
    let object = look_up(id)?;
    // SAFETY: it lives, and has no reference count to raise.
    unsafe { Gd::from_sys_init_opt(|out| out.cast::<Pointer>().write(object)) }
}

// SAFETY, from here on: the object has just been looked up, and its type says that it has the method.

/// Nil if the object has been freed.
pub fn get<T: Inherits<Object>>(object: &Gd<T>, property: &StringName) -> Variant {
    let read = |object| unsafe { NODE.get.call(object, &[property.sys()], Variant::nil()) };
    look_up(object.instance_id_unchecked()).map(read).unwrap_or_default()
}

pub fn set<T: Inherits<Object>>(object: &Gd<T>, property: &StringName, value: &Variant) {
    if let Some(object) = look_up(object.instance_id_unchecked()) {
        unsafe { NODE.set.call(object, &[property.sys(), value.sys()], ()) };
    }
}

/// `None` if the object has no script, or has been freed.
pub fn script_id<T: Inherits<Object>>(object: &Gd<T>) -> Option<InstanceId> {
    script_id_of(object.instance_id_unchecked())
}

/// As [`script_id`].
pub fn script_id_of(object: InstanceId) -> Option<InstanceId> {
    unsafe { script_of(look_up(object)?) }
}

/// # Safety
/// `object` is alive.
#[inline]
pub(super) unsafe fn script_of(object: Pointer) -> Option<InstanceId> {
    let ask = || unsafe { NODE.get_script.call(object, &[], Variant::nil()) }.object_id_unchecked();
    unsafe { internals::script_at(object.expose_provenance()) }.unwrap_or_else(ask)
}

/// Lends `see` the node, unless it has been freed. It must not run game code.
#[inline]
pub fn look<T>(node: &Gd<Node>, see: impl FnOnce(Living) -> T) -> Option<T> {
    unsafe { Living::at(look_up(node.instance_id_unchecked())?) }.map(see)
}

pub fn class_name<T: Inherits<Object>>(object: &Gd<T>) -> StringName {
    class_name_of(object.instance_id_unchecked())
}

/// Empty if the object has been freed.
pub fn class_name_of(id: InstanceId) -> StringName {
    look_up(id).map(|object| unsafe { name_of_class(object) }).unwrap_or_default()
}

pub fn name(node: &Gd<Node>) -> StringName {
    look(node, |it| it.name()).unwrap_or_default()
}

pub fn parent(node: &Gd<Node>) -> Option<Gd<Node>> {
    look(node, |it| Some(it.parent()?.node()))?
}

pub fn owner(node: &Gd<Node>) -> Option<Gd<Node>> {
    look(node, |it| Some(it.owner()?.node()))?
}

pub fn is_ready(node: &Gd<Node>) -> bool {
    look(node, |it| it.is_ready()) == Some(true)
}

pub fn scene_file(node: &Gd<Node>) -> GString {
    look(node, |it| it.scene_file()).unwrap_or_default()
}

/// What the getter of that name gives. False if the node has none.
#[inline]
pub fn flag(node: &Gd<Node>, getter: &'static str) -> bool {
    look(node, |it| it.flag(getter)) == Some(true)
}

/// As [`flag`], with zero for a node that has none.
#[inline]
pub fn number(node: &Gd<Node>, getter: &'static str) -> f64 {
    look(node, |it| it.number(getter)).unwrap_or_default()
}

/// Runs an engine call whose errors are no fault of the game's or of WSRF's.
pub fn without_errors<R>(work: impl FnOnce() -> R) -> R {
    static ENGINE: std::sync::LazyLock<(usize, [Method; 2])> = std::sync::LazyLock::new(|| {
        let methods = ["is_printing_error_messages", "set_print_error_messages"];
        (
            godot::classes::Engine::singleton().obj_sys().expose_provenance(),
            methods.map(|name| Method::of_every_engine("Engine", name)),
        )
    });
    let (engine, [get, set]) = (std::ptr::with_exposed_provenance_mut(ENGINE.0), &ENGINE.1);
    // SAFETY: the singleton outlives every extension, and these are its methods for one flag.
    let print = |is_on: bool| unsafe { set.call(engine, &[super::method::at(&is_on)], ()) };
    let was_printing = unsafe { get.call(engine, &[], 0_u8) } != 0;
    print(false);
    let result = work();
    print(was_printing);
    result
}

pub fn has_meta(node: &Gd<Node>, key: &StringName) -> bool {
    look(node, |it| it.has_meta(key)) == Some(true)
}

/// Internal children are their parent's own business, and are left out.
pub fn child_nodes(node: &Gd<Node>) -> impl DoubleEndedIterator<Item = Gd<Node>> + use<> {
    let wrapped = |it: Living| it.children().into_iter().map(Living::node).collect();
    look::<smallvec::SmallVec<[_; 16]>>(node, wrapped).unwrap_or_default().into_iter()
}

/// Leaves out internal children.
pub fn child_count(node: &Gd<Node>) -> i64 {
    look(node, |it| it.child_count() as i64).unwrap_or(0)
}

/// Whether the object's class has the method, whatever its script has.
pub fn has_native_method(object: &Gd<Object>, method: &StringName) -> bool {
    let Some(object) = look_up(object.instance_id_unchecked()) else {
        return false;
    };
    let key = (unsafe { class_of(object) }, method.clone());
    let ask = || ClassDb::singleton().class_has_method(&unsafe { name_of_class(object) }, method);
    remembered(|known| &mut known.has_method, key, ask)
}
