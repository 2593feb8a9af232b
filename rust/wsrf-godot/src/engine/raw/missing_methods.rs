//! Lets the library load in an engine that was built without some classes, such as the 3D ones.
//!
//! gdext looks up every method that it knows at start, and panics if one is missing. For such a
//! method it gets a harmless one instead. WSRF calls a class's methods only for a node of that
//! class, so the replacement is never called. A method that the engine has with another signature
//! gets no replacement, since WSRF would call it. The engine and gdext then refuse to load WSRF.

use super::interface::originals;
use super::method::{Method, at};
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use std::sync::LazyLock;

pub(super) type Find = unsafe extern "C" fn(
    sys::GDExtensionConstStringNamePtr,
    sys::GDExtensionConstStringNamePtr,
    sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr;

/// `ClassDB.class_has_method()`, and the replacement. That takes nothing and returns nothing, so it
/// can be called in place of any method of any object.
static METHODS: LazyLock<[Method; 2]> = LazyLock::new(|| {
    [("ClassDB", "class_has_method"), ("Object", "notify_property_list_changed")]
        .map(|(class, method)| Method::of_every_engine(class, method))
});

pub(super) unsafe extern "C" fn find_or_replace(
    class: sys::GDExtensionConstStringNamePtr,
    method: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: these are gdext's arguments for the engine: two names and a hash.
    unsafe {
        // The engine logs an error when it is asked for a method that it lacks.
        match exists(&*class.cast(), &*method.cast()) {
            true => (originals().find_method)(class, method, hash),
            false => METHODS[1].bind,
        }
    }
}

/// This runs before gdext can call any method, and before the engine has its `ClassDB` singleton.
/// That class has no state, so any object of it can answer.
fn exists(class: &StringName, method: &StringName) -> bool {
    let name = StringName::from("ClassDB");
    // SAFETY: every engine has this class, and its method takes two names and a bool.
    unsafe {
        let class_db = interface_fn!(classdb_construct_object2)(name.string_sys());
        let answer = METHODS[0].call(class_db, &[class.sys(), method.sys(), at(&false)], 0_u8);
        interface_fn!(object_destroy)(class_db);
        answer != 0
    }
}
