//! Keeps from gdext the notifications that a state node does not act on. It locks the instance for each
//! one, which costs two system calls, and a state node gets four such as it loads.
//!
//! gdext has no option for this, so it is handed the engine's interface with one function wrapped.

use godot::classes::notify::NodeNotification as Notification;
use godot::sys::*;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

/// What `WsrfStateNode::on_notification` acts on.
const WANTED: [Notification; 5] = [
    Notification::PREDELETE,
    Notification::ENTER_TREE,
    Notification::EXIT_TREE,
    Notification::PARENTED,
    Notification::UNPARENTED,
];

type Register = unsafe extern "C" fn(
    GDExtensionClassLibraryPtr,
    GDExtensionConstStringNamePtr,
    GDExtensionConstStringNamePtr,
    *const GDExtensionClassCreationInfo4,
);

static FIND: OnceLock<GDExtensionInterfaceGetProcAddress> = OnceLock::new();
static REGISTER: OnceLock<Register> = OnceLock::new();
static NOTIFY: OnceLock<GDExtensionClassNotification2> = OnceLock::new();

pub fn wrap_interface(
    engine: GDExtensionInterfaceGetProcAddress,
) -> GDExtensionInterfaceGetProcAddress {
    FIND.get_or_init(|| engine);
    Some(find)
}

unsafe extern "C" fn find(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    // SAFETY: gdext passes a C string, and the function of this name has the type `Register`.
    unsafe {
        let found = (*FIND.get()?)?(name)?;
        if CStr::from_ptr(name) != c"classdb_register_extension_class4" {
            return Some(found);
        }
        REGISTER.get_or_init(|| transmute::<unsafe extern "C" fn(), Register>(found));
        Some(transmute::<Register, unsafe extern "C" fn()>(register))
    }
}

unsafe extern "C" fn register(
    library: GDExtensionClassLibraryPtr,
    class: GDExtensionConstStringNamePtr,
    base: GDExtensionConstStringNamePtr,
    info: *const GDExtensionClassCreationInfo4,
) {
    // SAFETY: these are gdext's arguments for the engine, which copies what `info` points at.
    unsafe {
        let mut info = *info;
        if *class.cast::<godot::builtin::StringName>() == "WsrfStateNode" {
            NOTIFY.get_or_init(|| info.notification_func);
            info.notification_func = Some(notify);
            // Its one virtual method is the editor's, but gdext answers for `_ready` too.
            if cfg!(not(feature = "editor")) {
                info.get_virtual_func = None;
            }
        }
        REGISTER.get().into_iter().for_each(|register| register(library, class, base, &info));
    }
}

unsafe extern "C" fn notify(
    instance: GDExtensionClassInstancePtr,
    what: i32,
    reversed: GDExtensionBool,
) {
    if let Some(Some(notify)) = NOTIFY.get().filter(|_| WANTED.contains(&what.into())) {
        // SAFETY: the engine's arguments for that very function.
        unsafe { notify(instance, what, reversed) }
    }
}
