//! Turns live values into captured ones. It stops at each object, and notes that it has met it.

use super::callable::{Method, Opaque, Parts};
use super::identity::{ObjectRef, count_holders};
use super::members::{is_bulk, is_private, is_script_object};
use super::{Items, NodeRef, Value, emptied, items_of, unshared};
use crate::engine::{self};
use godot::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;
use wsrf_core::snapshot::MAX_NESTING;

/// Bounds the work on data that holds the same containers over and over.
pub const MAX_VALUES: usize = 4_000_000;

#[derive(Debug, thiserror::Error)]
pub enum TooBig {
    #[error("is cyclic, or nested more than {MAX_NESTING} levels deep")]
    Depth,
    #[error("holds more than {MAX_VALUES} values")]
    Count,
}

/// An object whose contents have yet to be dealt with.
pub struct Met {
    pub object: ObjectRef,
    /// Nothing but the place where it was met holds it.
    pub is_sole: bool,
    /// A script's variable holds it, rather than a property of the engine.
    pub is_in_variable: bool,
}

pub struct Walker {
    pub(super) met: VecDeque<Met>,
    /// Whether a baseline is being taken, so that every resource which it meets gets a row.
    pub(super) is_claiming: bool,
    /// Whether the objects that it meets will be looked into. Script objects and callables are
    /// captured then, and containers keep their identity.
    is_deep: bool,
    is_in_variable: bool,
    depth: usize,
    values: usize,
}

impl Walker {
    /// For an actor's state, whose objects go into a table.
    pub fn deep() -> Self {
        Self { is_deep: true, ..Self::flat() }
    }

    /// For a value that stands alone. It copies containers, and only refers to resources.
    pub fn flat() -> Self {
        Self {
            met: VecDeque::new(),
            is_claiming: false,
            is_deep: false,
            is_in_variable: false,
            depth: MAX_NESTING,
            values: MAX_VALUES,
        }
    }

    /// Leaves room for the `levels` of containers that the values will be put into.
    pub fn inside(self, levels: usize) -> Self {
        Self { depth: MAX_NESTING - levels, ..self }
    }

    /// The objects that it has met and that nothing else holds.
    pub fn sole_objects(self) -> impl Iterator<Item = ObjectRef> {
        self.met.into_iter().filter(|met| met.is_sole).map(|met| met.object)
    }

    /// For a resource in values that an earlier baseline has captured, and this one shares.
    pub fn meet_again(&mut self, object: &ObjectRef) {
        self.met.push_back(Met { object: object.clone(), is_sole: false, is_in_variable: false });
    }

    /// Captures a variable or property. `in_place` says that reading it gives the stored container.
    pub fn member(
        &mut self,
        live: &Variant,
        is_variable: bool,
        in_place: bool,
    ) -> Result<Value, TooBig> {
        (self.values, self.is_in_variable) = (MAX_VALUES, is_variable);
        let met = self.met.len();
        let value = self.value(live, in_place).inspect_err(|_| self.met.truncate(met))?;
        Ok(match value {
            // The game may still be using the tween or the RID that has taken its place.
            Value::Opaque(_) if live.get_type() != VariantType::CALLABLE => Value::Skipped,
            value => value,
        })
    }

    /// Captures a variable where it lies, if it is a small plain value or another node's child, as most are.
    #[inline]
    pub fn simple(live: &Variant) -> Option<Value> {
        match engine::internals::object_id(live) {
            Some(id) => {
                let has_parent = engine::raw::look(&engine::node(id)?, |it| it.parent().is_some())?;
                has_parent.then(|| Value::Node(NodeRef::new(id)))
            }
            None => {
                engine::internals::is_same_value(live, live).then(|| Value::Plain(live.clone()))
            }
        }
    }

    /// Captures the items of a container that keeps its identity.
    pub(super) fn items(&mut self, items: &[Variant]) -> Result<Vec<Value>, TooBig> {
        (self.values, self.is_in_variable) = (MAX_VALUES, true);
        self.within(items, true)
    }

    fn within(&mut self, items: &[Variant], in_place: bool) -> Result<Vec<Value>, TooBig> {
        self.values = self.values.checked_sub(items.len()).ok_or(TooBig::Count)?;
        self.depth = self.depth.checked_sub(1).ok_or(TooBig::Depth)?;
        let values = items.iter().map(|item| self.value(item, in_place)).collect();
        self.depth += 1;
        values
    }

    fn value(&mut self, live: &Variant, in_place: bool) -> Result<Value, TooBig> {
        Ok(match live.get_type() {
            VariantType::CALLABLE | VariantType::SIGNAL => self.method(live)?,
            VariantType::RID => self.opaque(live),
            VariantType::OBJECT => match live.object_id_unchecked() {
                None => Value::Plain(Variant::nil()),
                Some(id) if id.is_ref_counted() => self.counted(live)?,
                Some(id) if self.is_deep && super::is_data_node(id) => self.object(live),
                Some(id) if engine::node(id).is_some() => Value::Node(NodeRef::new(id)),
                Some(id) if !id.lookup_validity() => Value::Node(
                    NodeRef::former(id)
                        .filter(|_| self.is_deep)
                        .unwrap_or_else(|| NodeRef::new(id)),
                ),
                Some(_) => self.opaque(live),
            },
            VariantType::ARRAY | VariantType::DICTIONARY
                if in_place && self.is_deep && engine::internals::knows_containers() =>
            {
                self.object(live)
            }
            kind @ (VariantType::ARRAY | VariantType::DICTIONARY) => {
                let met = self.met.len();
                let values = self.within(&items_of(live), false)?;
                if values.iter().any(|value| matches!(value, Value::Skipped)) {
                    self.met.truncate(met);
                    return Ok(Value::Skipped);
                }
                let items = Rc::new(Items { empty: emptied(live), values: values.into() });
                if kind == VariantType::ARRAY {
                    Value::Array(items)
                } else {
                    Value::Dictionary(items)
                }
            }
            _ => Value::Plain(unshared(live)),
        })
    }

    fn opaque(&self, live: &Variant) -> Value {
        if self.is_deep { Value::Opaque(Rc::new(Opaque::of(live))) } else { Value::Skipped }
    }

    fn method(&mut self, live: &Variant) -> Result<Value, TooBig> {
        let Some(parts) = self.is_deep.then(|| Parts::of(live)).flatten() else {
            return Ok(self.opaque(live));
        };
        Ok(Value::Method(Rc::new(Method {
            target: self.value(&parts.target, true)?,
            bound: self.within(&parts.bound, true)?.into(),
            name: parts.name,
            unbound: parts.unbound,
            is_from_save: false,
            is_signal: live.get_type() == VariantType::SIGNAL,
        })))
    }

    fn counted(&mut self, live: &Variant) -> Result<Value, TooBig> {
        let is_captured = match live.try_to::<Gd<Resource>>() {
            Ok(shared) if !is_private(&shared) && !self.is_state(&shared, live) => {
                return Ok(Value::Shared(shared));
            }
            Ok(_) => true,
            Err(_) if self.is_deep && Parts::of(live).is_some() => return self.method(live),
            Err(_) => self.is_deep && live.try_to().is_ok_and(|it| is_script_object(&it)),
        };
        Ok(if is_captured { self.object(live) } else { self.opaque(live) })
    }

    /// Whether a resource that has a path is part of some actor's state.
    fn is_state(&self, resource: &Gd<Resource>, live: &Variant) -> bool {
        if !self.is_deep || ObjectRef::find(live).is_some_and(|it| it.row().is_some()) {
            return self.is_deep;
        }
        let (class, path) = (engine::raw::class_name(resource), resource.get_path());
        // Of what play has brought, only the game's own data is worth comparing with its file.
        let is_wanted = self.is_claiming
            || engine::raw::script_id(resource).is_some()
            || (self.is_in_variable && path.contains("::"));
        let has_contents = !is_bulk(&class) || (self.is_in_variable && super::is_data(&class));
        is_wanted && has_contents && path.begins_with("res://") && !class.begins_with("Wsrf")
    }

    fn object(&mut self, live: &Variant) -> Value {
        let is_sole = self.is_deep && count_holders(live) <= 1;
        // What an actor took from one that is gone now, such as loot, starts a life of its own.
        let is_left = |known: &ObjectRef| {
            self.is_deep && known.row().is_some_and(|(it, _)| it.is_abandoned())
        };
        let known = ObjectRef::find(live).filter(|known| !is_left(known));
        let Some(object) = known.or_else(|| ObjectRef::anew(live)) else {
            return Value::Skipped;
        };
        if self.is_deep {
            let is_in_variable = self.is_in_variable;
            let class = || engine::internals::object_id(live).map(engine::raw::class_name_of);
            if is_in_variable && class().is_some_and(|class| super::is_data(&class)) {
                object.mark_as_data();
            }
            self.met.push_back(Met { object: object.clone(), is_sole, is_in_variable });
        }
        Value::Object(object)
    }
}
