//! Takes a state node's notifications past gdext, and keeps its virtual methods from it in a game.
//!
//! gdext locks the node for each, which takes a system call, and a node gets about ten as it loads.

use super::interface::originals;
use super::object::wrap;
use crate::actor::lifecycle::state_nodes;
use crate::api::WsrfStateNode;
use crate::engine::{diagnostics, internals, is_game, panics};
use godot::builtin::StringName;
use godot::private::{Storage, as_storage};
use godot::sys::{
    GDExtensionBool, GDExtensionClassCreationInfo4, GDExtensionClassInstancePtr,
    GDExtensionClassLibraryPtr, GDExtensionConstStringNamePtr, GDExtensionObjectPtr,
};
use std::ffi::c_void;
use std::sync::OnceLock;

pub(super) type Register = unsafe extern "C" fn(
    GDExtensionClassLibraryPtr,
    GDExtensionConstStringNamePtr,
    GDExtensionConstStringNamePtr,
    *const GDExtensionClassCreationInfo4,
);

type Free = unsafe extern "C" fn(*mut c_void, GDExtensionClassInstancePtr);

static FREE: OnceLock<Free> = OnceLock::new();

pub(super) unsafe extern "C" fn register_class(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    parent: GDExtensionConstStringNamePtr,
    info: *const GDExtensionClassCreationInfo4,
) {
    // SAFETY: gdext passes a name and a description that outlive the call, and the engine copies both.
    unsafe {
        let mut info = *info;
        if let Some(own) =
            info.free_instance_func.filter(|_| *class.cast::<StringName>() == "WsrfStateNode")
        {
            FREE.get_or_init(|| own);
            info.notification_func = Some(notify);
            info.free_instance_func = Some(free);
            // Its only one is for the editor. gdext adds a `_ready`, and is slow to answer for any.
            info.get_virtual_func = info.get_virtual_func.filter(|_| !is_game());
        }
        (originals().register_class)(library, class, parent, &raw const info);
    }
}

/// # Safety
/// `instance` is what gdext has given the engine for a state node, which is still there.
unsafe fn object_of(instance: GDExtensionClassInstancePtr) -> GDExtensionObjectPtr {
    unsafe { as_storage::<WsrfStateNode>(instance) }.base().obj_sys()
}

unsafe extern "C" fn notify(instance: GDExtensionClassInstancePtr, what: i32, _: GDExtensionBool) {
    // SAFETY: the engine notifies only a living node.
    if state_nodes::NOTIFICATIONS.contains(&what.into())
        && let Some(state) = unsafe { wrap(object_of(instance)) }
        && let Err(panic) = panics::catch(|| state_nodes::notify(&state, what.into()))
    {
        diagnostics::error(panic.to_string());
    }
}

unsafe extern "C" fn free(class: *mut c_void, instance: GDExtensionClassInstancePtr) {
    // SAFETY: these are the engine's arguments for that very function, and the object has its id to the end.
    unsafe {
        state_nodes::forget(internals::id_at(object_of(instance).expose_provenance()));
        FREE.get().expect("the class is registered")(class, instance);
    }
}
