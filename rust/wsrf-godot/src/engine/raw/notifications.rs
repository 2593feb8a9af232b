//! Keeps from gdext the notifications and virtual methods that a state node has no use for.
//!
//! gdext locks the node for each, which takes a system call, and a node gets about ten as it loads.

use super::interface::originals;
use crate::api::WsrfStateNode;
use godot::builtin::StringName;
use godot::sys::{
    GDExtensionBool, GDExtensionClassCreationInfo4, GDExtensionClassInstancePtr,
    GDExtensionClassLibraryPtr, GDExtensionConstStringNamePtr,
};
use std::sync::OnceLock;

pub(super) type Register = unsafe extern "C" fn(
    GDExtensionClassLibraryPtr,
    GDExtensionConstStringNamePtr,
    GDExtensionConstStringNamePtr,
    *const GDExtensionClassCreationInfo4,
);

type Notify = unsafe extern "C" fn(GDExtensionClassInstancePtr, i32, GDExtensionBool);

static NOTIFY: OnceLock<Notify> = OnceLock::new();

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
            info.notification_func.filter(|_| *class.cast::<StringName>() == "WsrfStateNode")
        {
            NOTIFY.get_or_init(|| own);
            info.notification_func = Some(notify);
            if crate::engine::is_game() {
                // Its only one is for the editor. gdext adds a `_ready`, and is slow to answer for any.
                info.get_virtual_func = None;
            }
        }
        (originals().register_class)(library, class, parent, &raw const info);
    }
}

unsafe extern "C" fn notify(
    node: GDExtensionClassInstancePtr,
    what: i32,
    is_reversed: GDExtensionBool,
) {
    if let Some(own) = NOTIFY.get().filter(|_| WsrfStateNode::NOTIFICATIONS.contains(&what.into()))
    {
        // SAFETY: these are the engine's arguments for that very function.
        unsafe { own(node, what, is_reversed) };
    }
}
