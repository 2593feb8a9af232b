//! Reaches an array's elements where they lie, through the engine's C interface.

use crate::engine::name;
use godot::builtin::{AnyArray, Variant};
use godot::sys::{GodotFfi, interface_fn};

/// Adds a freed object, which the array's own methods refuse if it is typed. An array that holds no
/// objects stays as it is.
pub fn push_freed(array: &Variant, freed: Variant) {
    let mut items: AnyArray = array.to();
    let at = items.len();
    array.call(name!("push_back"), &[Variant::nil()]);
    if items.len() > at {
        // SAFETY: the engine gives the place of the nil that was just added, which needs no drop.
        unsafe {
            interface_fn!(array_operator_index)(items.sys_mut(), at as i64)
                .cast::<Variant>()
                .write(freed);
        }
    }
}
