//! What the game has declared and authored at the place where a value is held.

use super::defaults::Defaults;
use super::enums::{self, Enums};
use super::values::write_plain;
use crate::state::capture::{Component, Stage};
use crate::state::value::{Contents, ObjectRef, Value};
use godot::prelude::*;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Site {
    /// What the first baseline has there.
    pub first: Value,
    /// What stands in for that where it was not authored.
    pub defaults: Defaults,
    pub enums: Enums,
    /// A script holds it, and not a property of the engine.
    pub is_variable: bool,
    /// A load finds the same baseline unless the game is updated, so a key that only it has is the update's.
    pub is_authored: bool,
}

impl Site {
    pub fn of_field(component: &Component, index: usize, is_authored: bool) -> Self {
        let field = &component.captured.layout.fields[index];
        let is_variable = field.stage == Stage::Script;
        Self {
            first: component.captured.value(index),
            defaults: Defaults::None,
            enums: enums::of(component.script().filter(|_| is_variable), &field.label),
            is_variable,
            // A game's capturer gets back just what it gave.
            is_authored: is_authored && field.external.is_none(),
        }
    }

    /// The site of a value inside this one.
    pub fn inner(&self, first: Value, enums: Enums) -> Self {
        Self {
            first,
            defaults: Defaults::None,
            enums,
            is_variable: true,
            is_authored: self.is_authored,
        }
    }

    /// The same site, for the row of `object`. One that a baseline has stands for itself, wherever it is now.
    pub fn of_row(self, object: &ObjectRef) -> Self {
        let Some((table, row)) = object.row() else {
            return self;
        };
        let is_authored = if table.is_in_file { table.is_authored(row) } else { self.is_authored };
        Self { first: Value::Object(object.clone()), is_authored, ..self }
    }
}

/// What a baseline's object holds.
pub fn first_contents(first: &Value) -> Option<Contents> {
    let Value::Object(object) = first else {
        return None;
    };
    object.row().and_then(|(table, row)| Some(table.rows().get(row)?.contents.clone()))
}

/// The keys of a baseline's dictionary, each followed by its value. `None` for any other value.
pub fn first_pairs(first: &Value) -> Option<Rc<[Value]>> {
    match first {
        Value::Dictionary(items) => Some(items.values.to_vec().into()),
        Value::Object(object) if object.live().get_type() == VariantType::DICTIONARY => {
            Some(first_contents(first)?.values)
        }
        _ => None,
    }
}

/// Equal for two keys that a dictionary takes for the same. Only a plain key is the same in every run.
pub fn key_of(key: &Value) -> Option<Vec<u8>> {
    match key {
        Value::Plain(name) if name.get_type() == VariantType::STRING_NAME => {
            Some(write_plain(&Value::Plain(name.stringify().to_variant())))
        }
        Value::Plain(_) => Some(write_plain(key)),
        _ => None,
    }
}

/// Where each plain key lies among `pairs`. The keys may come from a save that was made to collide.
pub fn by_key(pairs: &[Value]) -> HashMap<Vec<u8>, usize> {
    (0..pairs.len()).step_by(2).filter_map(|at| Some((key_of(&pairs[at])?, at))).collect()
}
