//! An argument that the editor's help shows by its class, and that arrives as a Variant.
//!
//! A typed call hands over even a freed node's pointer unchecked. A Variant can be checked first,
//! and refused with a message that names the fix.

use std::marker::PhantomData;
use std::ops::Deref;

use godot::classes::Engine;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};

/// Any value, where a `T` is expected.
pub struct Expected<T>(Variant, PhantomData<T>);

impl<T> Expected<T> {
    pub fn null() -> Self {
        Self(Variant::nil(), PhantomData)
    }
}

impl<T> Deref for Expected<T> {
    type Target = Variant;

    fn deref(&self) -> &Variant {
        &self.0
    }
}

impl<T> Clone for Expected<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> std::fmt::Debug for Expected<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

#[allow(unsafe_code, reason = "a marker trait")]
// SAFETY: the only default that can be made is null.
unsafe impl<T: GodotClass> GodotImmutable for Expected<T> {}

impl<T: GodotClass> GodotConvert for Expected<T> {
    type Via = Variant;

    /// The help goes by the class's name, and a call goes by the Variant type.
    fn godot_shape() -> GodotShape {
        if !Engine::singleton().is_editor_hint() {
            return GodotShape::Variant;
        }
        GodotShape::Custom {
            variant_type: VariantType::NIL,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo::none(),
            class_name: Some(T::class_id().to_cow_str()),
            usage_flags: PropertyUsageFlags::NIL_IS_VARIANT,
            metadata: ParamMetadata::NONE,
        }
    }
}

impl<T: GodotClass> ToGodot for Expected<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl<T: GodotClass> FromGodot for Expected<T> {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value, PhantomData))
    }
}
