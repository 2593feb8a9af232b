//! Refuses an argument of the wrong type before gdext sees it. gdext would put the value into its
//! message, and that ends the game if it is or holds a typed dictionary.

use super::interface::originals;
use crate::engine::diagnostics;
use godot::prelude::*;
use godot::sys::{self, interface_fn};
use std::ffi::c_void;

pub(super) type Register = sys::GDExtensionInterfaceClassdbRegisterExtensionClassMethod;

/// A method of WSRF's. It lives as long as the library, and so holds nothing of the engine's.
struct Checked {
    name: String,
    parameters: Vec<(String, sys::GDExtensionVariantType)>,
    call: sys::GDExtensionClassMethodCall,
}

pub(super) unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    method: *const sys::GDExtensionClassMethodInfo,
) {
    // SAFETY: these are gdext's arguments for the engine. Its functions ignore the user data.
    unsafe {
        let mut method = *method;
        let text = |name: sys::GDExtensionStringNamePtr| (*name.cast::<StringName>()).to_string();
        let parameters =
            (0..method.argument_count as usize).map(|at| &*method.arguments_info.add(at));
        let checked = Checked {
            name: text(method.name),
            parameters: parameters.map(|it| (text(it.name), it.type_)).collect(),
            call: method.call_func.replace(call),
        };
        method.method_userdata = Box::into_raw(Box::new(checked)).cast();
        (originals().register_method)(library, class, &method);
    }
}

/// The engine calls this when a script's compiler could not check the types.
unsafe extern "C" fn call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: `method` is from `register`, and the rest are the engine's arguments for a method.
    unsafe {
        let method = &*method.cast::<Checked>();
        for (at, (name, wanted)) in method.parameters.iter().enumerate().take(count as usize) {
            let given = interface_fn!(variant_get_type)(*arguments.add(at));
            let fits = given == *wanted
                || *wanted == sys::GDEXTENSION_VARIANT_TYPE_NIL
                || interface_fn!(variant_can_convert_strict)(given, *wanted) != 0;
            if !fits {
                let [given, fix] = [given, *wanted].map(|it| godot::global::type_string(it.into()));
                diagnostics::error(format!(
                    "{}() is refused: its {name} is of the type {given}. Pass one of the type {fix}",
                    method.name
                ));
                return error.write(sys::GDExtensionCallError {
                    error: sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT,
                    argument: at as i32,
                    expected: *wanted as _,
                });
            }
        }
        if let Some(call) = method.call {
            call(std::ptr::null_mut(), instance, arguments, count, result, error);
        }
    }
}
