//! A captured value: a deep copy that can be compared with a live one, and written back.

pub mod connection;
mod items;
pub mod node_ref;
mod private;

pub use items::{Items, emptied, filled, items_of};
pub use node_ref::NodeRef;
pub use private::{Copies, Private, is_bulk, is_private};

use crate::engine::{self, name};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::snapshot::MAX_NESTING;

/// Bounds the work on data that holds the same containers over and over.
const MAX_VALUES: usize = 4_000_000;

#[derive(Clone, Default)]
pub enum Value {
    /// Something that is not captured, such as a callable. The live value is left alone.
    #[default]
    Skipped,
    /// Never a container or an object.
    Plain(Variant),
    Shared(Gd<Resource>),
    Private(Rc<Private>),
    Node(NodeRef),
    Array(Rc<Items>),
    /// Each key has its value behind it.
    Dictionary(Rc<Items>),
}

#[derive(Debug, thiserror::Error)]
pub enum TooBig {
    #[error("is cyclic, or nested more than {MAX_NESTING} levels deep")]
    Depth,
    #[error("holds more than {MAX_VALUES} values")]
    Count,
}

struct Budget {
    depth: usize,
    values: usize,
}

impl Budget {
    fn within<T>(
        &mut self,
        values: usize,
        work: impl FnOnce(&mut Self) -> Result<T, TooBig>,
    ) -> Result<T, TooBig> {
        self.depth = self.depth.checked_sub(1).ok_or(TooBig::Depth)?;
        self.values = self.values.checked_sub(values).ok_or(TooBig::Count)?;
        let result = work(self);
        self.depth += 1;
        result
    }
}

impl Value {
    pub fn capture(live: &Variant) -> Result<Self, TooBig> {
        Self::capture_within(live, &mut Budget { depth: MAX_NESTING, values: MAX_VALUES })
    }

    fn capture_within(live: &Variant, budget: &mut Budget) -> Result<Self, TooBig> {
        Ok(match live.get_type() {
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Self::Skipped,
            VariantType::OBJECT => match live.object_id_unchecked() {
                None => Self::Plain(Variant::nil()),
                Some(id) if id.is_ref_counted() => match live.try_to::<Gd<Resource>>() {
                    Ok(own) if is_private(&own) => {
                        Self::Private(Rc::new(Private::capture(own, budget)?))
                    }
                    Ok(shared) => Self::Shared(shared),
                    Err(_) => Self::Skipped,
                },
                Some(id) if engine::node(id).is_some() || !id.lookup_validity() => {
                    Self::Node(NodeRef::new(id))
                }
                Some(_) => Self::Skipped,
            },
            kind @ (VariantType::ARRAY | VariantType::DICTIONARY) => {
                let items = items_of(live);
                let values: Box<[Self]> = budget.within(items.len(), |budget| {
                    items.iter().map(|item| Self::capture_within(item, budget)).collect()
                })?;
                if values.iter().any(|value| matches!(value, Self::Skipped)) {
                    return Ok(Self::Skipped);
                }
                let items = Rc::new(Items { empty: emptied(live), values });
                if kind == VariantType::ARRAY {
                    Self::Array(items)
                } else {
                    Self::Dictionary(items)
                }
            }
            _ => Self::Plain(unshared(live)),
        })
    }

    /// Whether writing this would change nothing.
    pub fn matches(&self, live: &Variant) -> bool {
        match self {
            Self::Skipped => true,
            Self::Plain(value) => identical(value, live),
            Self::Shared(resource) => {
                live.object_id_unchecked() == Some(resource.instance_id_unchecked())
            }
            Self::Private(private) => private.matches(live),
            Self::Node(target) => {
                live.object_id_unchecked() == Some(target.id()) || engine::is_dying(target.id())
            }
            Self::Array(items) | Self::Dictionary(items) => items.matches(live),
        }
    }

    /// What to assign where `live` is now. Restores private resources on the way.
    pub fn build(&self, live: &Variant) -> Variant {
        match self {
            Self::Skipped => live.clone(),
            Self::Plain(value) => unshared(value),
            Self::Shared(resource) => resource.to_variant(),
            Self::Private(private) => private.build(live),
            Self::Node(target) if engine::is_dying(target.id()) => live.clone(),
            Self::Node(target) => target.node().to_variant(),
            Self::Array(items) | Self::Dictionary(items) => items.build(live),
        }
    }

    /// Whether it is a reference to a node that is freed or about to be.
    pub fn is_gone(&self) -> bool {
        matches!(self, Self::Node(target) if engine::is_dying(target.id()))
    }

    /// A copy in which each node that is gone has been replaced by the one at its place in `live`.
    pub fn with_gone_from(&self, live: &Variant) -> Self {
        match self {
            Self::Node(_) if self.is_gone() => live
                .object_id_unchecked()
                .filter(|&id| engine::node(id).is_some())
                .map_or_else(|| self.clone(), |id| Self::Node(NodeRef::new(id))),
            Self::Array(items) => Self::Array(items.with_gone_from(live)),
            Self::Dictionary(items) => Self::Dictionary(items.with_gone_from(live)),
            other => other.clone(),
        }
    }

    /// Writes a property if it differs.
    pub fn restore<T: Inherits<Object>>(&self, object: &Gd<T>, property: &StringName) {
        let live = engine::get(object, property);
        if !self.matches(&live) {
            self.assign(&live, |value| engine::set(object, property, value));
        }
    }

    /// A resource that was restored in place is not assigned again, since that stops a sound.
    pub fn assign(&self, live: &Variant, set: impl FnOnce(&Variant)) {
        let built = self.build(live);
        if built.get_type() != VariantType::OBJECT
            || built.object_id_unchecked() != live.object_id_unchecked()
        {
            set(&built);
        }
    }

    /// This value and those within it.
    pub fn visit(&self, see: &mut impl FnMut(&Self)) {
        see(self);
        match self {
            Self::Array(items) | Self::Dictionary(items) => {
                items.values.iter().for_each(|value| value.visit(see))
            }
            Self::Private(private) => private.fields.iter().for_each(|(_, value)| value.visit(see)),
            _ => {}
        }
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.visit(&mut |value| found |= test(value));
        found
    }

    pub fn is_plain(&self) -> bool {
        !self.any(|value| !matches!(value, Self::Plain(_) | Self::Array(_) | Self::Dictionary(_)))
    }

    /// A copy whose node references, in containers too, went through `replace`.
    pub fn with_nodes(&self, replace: &impl Fn(&NodeRef) -> Self) -> Self {
        let map = |items: &Items| {
            let values = items.values.iter().map(|value| value.with_nodes(replace)).collect();
            Rc::new(Items { empty: items.empty.clone(), values })
        };
        match self {
            Self::Node(target) => replace(target),
            Self::Array(items) => Self::Array(map(items)),
            Self::Dictionary(items) => Self::Dictionary(map(items)),
            other => other.clone(),
        }
    }
}

/// Equal and of one type. NaN equals itself here, or it would count as a change for ever.
pub fn identical(a: &Variant, b: &Variant) -> bool {
    let is_nan = |value: &Variant| *value != value.clone();
    match (a.get_type(), b.get_type()) {
        (VariantType::NIL, VariantType::NIL) => true,
        (VariantType::NIL, VariantType::OBJECT) => b.object_id_unchecked().is_none(),
        (x, y) => x == y && (a == b || (is_nan(a) && a.hash_u32() == b.hash_u32())),
    }
}

/// Variants share a packed array, so that an edit in place would reach the copy.
pub fn unshared(value: &Variant) -> Variant {
    if value.get_type().ord() >= VariantType::PACKED_BYTE_ARRAY.ord() {
        value.call(name!("duplicate"), &[])
    } else {
        value.clone()
    }
}
