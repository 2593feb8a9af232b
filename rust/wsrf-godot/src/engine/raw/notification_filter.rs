//! Keeps from gdext the notifications that a state node does not act on. It locks the instance for each
//! one, and a state node gets four such as it loads.

use godot::classes::notify::NodeNotification as Notification;
use godot::sys::*;
use std::sync::OnceLock;

/// What `WsrfStateNode::on_notification` acts on.
const WANTED: [Notification; 5] = [
    Notification::PREDELETE,
    Notification::ENTER_TREE,
    Notification::EXIT_TREE,
    Notification::PARENTED,
    Notification::UNPARENTED,
];

pub(super) type Register = unsafe extern "C" fn(
    GDExtensionClassLibraryPtr,
    GDExtensionConstStringNamePtr,
    GDExtensionConstStringNamePtr,
    *const GDExtensionClassCreationInfo4,
);

static NOTIFY: OnceLock<GDExtensionClassNotification2> = OnceLock::new();

pub(super) unsafe extern "C" fn register(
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
            if !is_editor_binary() {
                info.get_virtual_func = None;
            }
        }
        (super::interface::originals().register_class)(library, class, base, &info);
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
