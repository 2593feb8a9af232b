//! Hands gdext the engine's interface with two functions wrapped, where gdext has no option for
//! what WSRF needs.

use super::missing_methods;
use godot::sys::*;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

type AnyFunction = unsafe extern "C" fn();
type Warn = unsafe extern "C" fn(*const c_char, *const c_char, *const c_char, i32, GDExtensionBool);

/// The engine's own functions, which the wrappers call.
pub(super) struct Originals {
    find: unsafe extern "C" fn(*const c_char) -> GDExtensionInterfaceFunctionPtr,
    warn: Warn,
    pub find_method: missing_methods::Find,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

const WARN: &CStr = c"print_warning";
const FIND_METHOD: &CStr = c"classdb_get_method_bind";

/// # Safety
/// `engine` is what the engine passed to the entry point.
pub unsafe fn wrap(
    engine: GDExtensionInterfaceGetProcAddress,
) -> GDExtensionInterfaceGetProcAddress {
    let engine = engine?;
    // SAFETY: the functions with these names have these types.
    let originals = unsafe {
        Originals {
            find: engine,
            warn: transmute::<AnyFunction, Warn>(engine(WARN.as_ptr())?),
            find_method: transmute::<AnyFunction, missing_methods::Find>(engine(
                FIND_METHOD.as_ptr(),
            )?),
        }
    };
    ORIGINALS.get_or_init(|| originals);
    Some(find)
}

pub(super) fn originals() -> &'static Originals {
    ORIGINALS.get().expect("the entry point has wrapped the interface")
}

unsafe extern "C" fn find(name: *const c_char) -> GDExtensionInterfaceFunctionPtr {
    // SAFETY: gdext passes a C string, and each wrapper has the type of the function that it wraps.
    unsafe {
        let wrapper = match CStr::from_ptr(name) {
            name if name == WARN => warn as *const (),
            name if name == FIND_METHOD => missing_methods::find_or_replace as *const (),
            _ => return (originals().find)(name),
        };
        Some(transmute::<*const (), AnyFunction>(wrapper))
    }
}

/// One library serves the editor and exported games, which halves the build. gdext would warn every
/// player that it contains the editor's help pages.
unsafe extern "C" fn warn(
    message: *const c_char,
    function: *const c_char,
    file: *const c_char,
    line: i32,
    notify_editor: GDExtensionBool,
) {
    // SAFETY: these are gdext's arguments for that very function.
    unsafe {
        if !CStr::from_ptr(message).to_bytes().starts_with(b"Feature `register-docs`") {
            (originals().warn)(message, function, file, line, notify_editor);
        }
    }
}
