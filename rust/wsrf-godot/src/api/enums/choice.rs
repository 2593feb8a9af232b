//! Lets a property have a named enum as its type, in scripts and in the help.

use super::Named;
use crate::engine::diagnostics;
use godot::meta::conv::ByValue;
use godot::meta::shape::{EnumeratorShape, GodotShape};
use godot::prelude::*;
use godot::register::property::SimpleVar;
use std::marker::PhantomData;

/// Any integer converts, so that [`Self::set`] can say what is wrong with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice<E>(i64, PhantomData<E>);

impl<E: Named> Choice<E> {
    pub fn number(self) -> i64 {
        self.0
    }

    /// Takes `value`, unless it is none of the enum's constants.
    pub fn set(&mut self, value: Self, property: &str) {
        if let Some(name) = usize::try_from(value.0).ok().and_then(|at| E::NAMES.get(at)) {
            self.0 = if name.is_empty() { 0 } else { value.0 };
        } else {
            let names = Vec::from_iter(E::constants().map(|(_, name)| name)).join(", ");
            diagnostics::error(format!("{property} cannot be {}. Use one of {names}", value.0));
        }
    }
}

impl<E: Named> GodotConvert for Choice<E> {
    type Via = i64;

    fn godot_shape() -> GodotShape {
        // The inspector shows `MODE_ONE_SHOT` as "One Shot".
        let label = |(value, name): (usize, &str)| {
            let words = GString::from(name.split_once('_').unwrap_or_default().1);
            EnumeratorShape {
                name: words.capitalize().to_string().into(),
                value: Some(value as i64),
            }
        };
        GodotShape::Enum {
            variant_type: VariantType::INT,
            enumerators: E::constants().map(label).collect(),
            godot_name: Some(format!("{}.{}", E::Class::class_id(), E::NAME).into()),
            is_bitfield: false,
        }
    }
}

impl<E: Named> ToGodot for Choice<E> {
    type Pass = ByValue;

    fn to_godot(&self) -> i64 {
        self.0
    }
}

impl<E: Named> FromGodot for Choice<E> {
    fn try_from_godot(number: i64) -> Result<Self, ConvertError> {
        Ok(Self(number, PhantomData))
    }
}

impl<E: Named> SimpleVar for Choice<E> {}
impl<E: Named> Export for Choice<E> {}
