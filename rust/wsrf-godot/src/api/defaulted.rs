//! Lets a Variant or an array argument have a default value, which gdext allows only for types
//! that cannot be changed.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotImmutable, GodotType};
use godot::prelude::*;

#[derive(Clone, Debug)]
pub struct Defaulted<T>(T);

impl<T> Defaulted<T> {
    pub fn get(&self) -> &T {
        &self.0
    }
}

pub fn null() -> Defaulted<Variant> {
    Defaulted(Variant::nil())
}

pub fn empty() -> Defaulted<AnyArray> {
    Defaulted(VarArray::new().into_read_only().upcast_any_array())
}

#[allow(unsafe_code, reason = "a marker trait")]
// SAFETY: the only defaults that can be made are the two above: null, and a read-only array.
unsafe impl<T: GodotType> GodotImmutable for Defaulted<T> {}

impl<T: GodotType> GodotConvert for Defaulted<T> {
    type Via = T;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: GodotType + Clone> ToGodot for Defaulted<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> T {
        self.0.clone()
    }
}

impl<T: GodotType> FromGodot for Defaulted<T> {
    fn try_from_godot(value: T) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}
