//! Callables and signals, and the values that can only be held on to.

use super::Value;
use crate::engine::IsA;
use crate::engine::signals::{BoundMethod, Callee};
use crate::engine::{self, name};
use godot::classes::ClassDb;
use godot::prelude::*;
use std::cell::RefCell;

/// A method or a signal of an object. It is made anew for whichever node or object stands for the
/// target by then.
#[derive(Clone)]
pub struct Method {
    /// Nil for an empty callable or signal.
    pub target: Value,
    pub name: StringName,
    pub bound: Box<[Value]>,
    pub unbound: u32,
    pub is_signal: bool,
    pub is_from_save: bool,
}

/// The engine's methods that a save may name. Others, such as `call` or `set`, would let it run
/// anything.
const HARMLESS: [&str; 14] = [
    "queue_free",
    "queue_redraw",
    "hide",
    "show",
    "set_visible",
    "start",
    "stop",
    "play",
    "pause",
    "restart",
    "set_process",
    "set_physics_process",
    "set_text",
    "set_value",
];

/// The name that makes a [`Method`] a `WeakRef` to its target. No method can have it.
const WEAK: &str = "@weakref";

/// A live callable, signal or `WeakRef`, taken apart.
pub(super) struct Parts {
    pub target: Variant,
    pub name: StringName,
    pub bound: Vec<Variant>,
    pub unbound: u32,
}

impl Parts {
    /// `None` for a lambda, and for any other callable that cannot be made again from its parts.
    pub(super) fn of(live: &Variant) -> Option<Self> {
        let object = |id| Gd::<Object>::try_from_instance_id(id).ok();
        let plain = |id: Option<InstanceId>, name| {
            let target = id.and_then(object).to_variant();
            Some(Self { target, name, bound: Vec::new(), unbound: 0 })
        };
        if let Some(weak) =
            live.object_id_unchecked().and_then(object).filter(|it| it.is_a("WeakRef"))
        {
            return plain(
                engine::call(&weak, name!("get_ref"), &[]).object_id_unchecked(),
                WEAK.into(),
            );
        }
        if let Ok(signal) = live.try_to::<Signal>() {
            return plain(signal.object_id(), signal.name());
        }
        let callable = live.try_to::<Callable>().ok()?;
        match Callee::of(&callable) {
            Callee::Method(BoundMethod { target, name, bound, unbound }) => {
                let target = object(target);
                let is_kept = target.is_some() || !callable.is_custom();
                let (target, unbound) = (target.to_variant(), unbound as u32);
                is_kept.then_some(Self { target, name, bound, unbound })
            }
            _ if callable.is_custom() => None,
            _ => plain(None, StringName::default()),
        }
    }

    pub(super) fn build(&self, is_signal: bool) -> Variant {
        if self.name == WEAK {
            return godot::global::weakref(&self.target);
        }
        let target = self.target.try_to::<Gd<Object>>().ok();
        match (target, is_signal) {
            (None, true) => Signal::invalid().to_variant(),
            (None, false) => Callable::invalid().to_variant(),
            (Some(target), true) => Signal::from_object_signal(&target, &self.name).to_variant(),
            (Some(target), false) => {
                let (name, bound) = (self.name.clone(), self.bound.clone());
                let (target, unbound) = (target.instance_id(), self.unbound as usize);
                let method = BoundMethod { target, name, bound, unbound };
                method.callable().unwrap_or_else(Callable::invalid).to_variant()
            }
        }
    }
}

impl Method {
    /// The type of the live value.
    pub fn variant_type(&self) -> VariantType {
        match self.is_signal {
            true => VariantType::SIGNAL,
            false if self.name == WEAK => VariantType::OBJECT,
            false => VariantType::CALLABLE,
        }
    }

    /// Whether it is a signal, a method of a script, or a harmless one of the engine.
    pub fn may_be_saved(&self) -> bool {
        let is_native = |target: Gd<Object>| {
            ClassDb::singleton()
                .class_has_method(&StringName::from(&target.get_class()), &self.name)
        };
        self.is_signal
            || HARMLESS.contains(&&*self.name.to_string())
            || !self.target.to_variant().try_to().is_ok_and(is_native)
    }

    /// Whether it is not to be written, since its target is gone or a save may not name it.
    pub(super) fn is_void(&self) -> bool {
        self.target.is_gone()
            || matches!(self.target, Value::Skipped)
            || (self.is_from_save && !self.may_be_saved())
    }

    /// For a method whose object is gone: whether `live` is one of a living object now.
    pub(super) fn is_replaced_in(&self, live: &Variant) -> bool {
        Parts::of(live).is_some_and(|live| live.target.object_id_unchecked().is_some())
    }

    pub(super) fn matches(&self, live: &Variant) -> bool {
        live.get_type() == self.variant_type()
            && Parts::of(live).is_some_and(|live| {
                self.target.matches(&live.target)
                    && (live.target.is_nil() || self.name == live.name)
                    && (self.unbound, self.bound.len()) == (live.unbound, live.bound.len())
                    && self.bound.iter().zip(&live.bound).all(|(value, live)| value.matches(live))
            })
    }

    pub(super) fn build(&self) -> Variant {
        let bound = self.bound.iter().map(Value::to_variant).collect();
        let (target, name) = (self.target.to_variant(), self.name.clone());
        Parts { target, name, bound, unbound: self.unbound }.build(self.is_signal)
    }
}

/// A lambda, an RID or an engine object such as a tween. It can be put back, but not copied or saved.
pub struct Opaque(RefCell<(Variant, Option<InstanceId>)>);

impl Opaque {
    pub(super) fn of(live: &Variant) -> Self {
        let callable = live.try_to::<Callable>().ok();
        let object = callable.and_then(|it| it.object_id()).or(live.object_id_unchecked());
        Self((live.clone(), object).into())
    }

    /// `None` once the object or the lambda's object is freed, when it must not be touched.
    pub fn live(&self) -> Option<Variant> {
        let (live, object) = &*self.0.borrow();
        object.is_none_or(|id| id.lookup_validity()).then(|| live.clone())
    }

    pub(super) fn is_freed_object(&self) -> bool {
        self.0.borrow().0.get_type() == VariantType::OBJECT && self.live().is_none()
    }

    /// Turns to what a new copy of the actor has in its place, if that is of the same type.
    pub(super) fn rebind(&self, live: &Variant) {
        let is_null = live.get_type() == VariantType::OBJECT && !live.booleanize();
        if self.0.borrow().0.get_type() == live.get_type() && !is_null {
            drop(self.0.replace(Self::of(live).0.into_inner()));
        }
    }
}
