//! Reaches an array's elements where they lie, through the engine's C interface.

use crate::engine::name;
use godot::builtin::{AnyArray, Variant};
use godot::sys::{GodotFfi, interface_fn};

/// Lends `look` the elements. It must not run game code, which could move them.
pub fn with_elements<T>(array: &AnyArray, look: impl FnOnce(&[Variant]) -> T) -> T {
    let count = array.len();
    if count == 0 {
        return look(&[]);
    }
    // SAFETY: the elements of an array lie in one row, and `array` keeps that alive.
    look(unsafe {
        std::slice::from_raw_parts(
            interface_fn!(array_operator_index_const)(array.sys(), 0).cast(),
            count,
        )
    })
}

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
