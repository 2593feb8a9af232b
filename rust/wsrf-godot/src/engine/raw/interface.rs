//! Hands gdext the engine's interface with some functions replaced, where gdext has no option for
//! what WSRF needs.

use super::notifications;
use super::{argument_types, missing_methods};
use godot::sys::*;
use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, transmute};
use std::sync::OnceLock;

type AnyFunction = unsafe extern "C" fn();
type Warn = unsafe extern "C" fn(*const c_char, *const c_char, *const c_char, i32, GDExtensionBool);

/// The engine's own functions, which the wrappers call.
pub(super) struct Originals {
    find: unsafe extern "C" fn(*const c_char) -> GDExtensionInterfaceFunctionPtr,
    warn: Warn,
    pub find_method: missing_methods::Find,
    pub register_method: argument_types::Register,
    pub register_class: notifications::Register,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

const WARN: &CStr = c"print_warning";
const FIND_METHOD: &CStr = c"classdb_get_method_bind";
const REGISTER_METHOD: &CStr = c"classdb_register_extension_class_method";

/// gdext looks these up and never calls them. An engine built with `deprecated=no` lacks them, and
/// logs an error if it is so much as asked.
const UNUSED: [&CStr; 11] = [
    c"array_ref",
    c"callable_custom_create",
    c"classdb_construct_object",
    c"classdb_register_extension_class",
    c"classdb_register_extension_class2",
    c"classdb_register_extension_class3",
    c"mem_alloc",
    c"mem_free",
    c"mem_realloc",
    c"script_instance_create",
    c"script_instance_create2",
];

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
            register_method: transmute::<AnyFunction, argument_types::Register>(engine(
                REGISTER_METHOD.as_ptr(),
            )?),
            register_class: transmute::<AnyFunction, notifications::Register>(engine(
                c"classdb_register_extension_class5".as_ptr(),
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
            name if name == REGISTER_METHOD => argument_types::register as *const (),
            name if name == c"get_godot_version" => version as *const (),
            // Its successor takes the same arguments, and is in every build of the engine.
            name if name == c"classdb_register_extension_class4" => {
                notifications::register_class as *const ()
            }
            name if UNUSED.contains(&name) => unused as *const (),
            _ => return (originals().find)(name),
        };
        Some(transmute::<*const (), AnyFunction>(wrapper))
    }
}

extern "C" fn unused() {
    unreachable!("gdext has called a deprecated function of the engine's interface");
}

/// Answers the deprecated call through its successor.
unsafe extern "C" fn version(answer: *mut GDExtensionGodotVersion) {
    // SAFETY: the function with this name has this type, and fills its argument.
    unsafe {
        let ask = (originals().find)(c"get_godot_version2".as_ptr()).expect("Godot 4.6 has it");
        let mut full = MaybeUninit::uninit();
        transmute::<AnyFunction, GDExtensionInterfaceGetGodotVersion2>(ask)(full.as_mut_ptr());
        let GDExtensionGodotVersion2 { major, minor, patch, string, .. } = full.assume_init();
        answer.write(GDExtensionGodotVersion { major, minor, patch, string });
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
