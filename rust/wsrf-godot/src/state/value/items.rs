//! The elements of arrays and dictionaries.

use super::Comparison;
use super::Value;
use crate::engine::name;
use crate::engine::{internals, raw};
use crate::refs::NodeRef;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::rc::Rc;
use wsrf_core::address::NodeAddress;

/// A copy of a container whose identity does not matter. Writing it makes a new container.
pub struct Items {
    /// An empty container of the same type.
    pub empty: Variant,
    /// In a dictionary, each key is followed by its value.
    pub values: Box<[Value]>,
}

impl Items {
    pub(super) fn compare(&self, live: &Variant, comparison: Comparison) -> bool {
        live.get_type() == self.empty.get_type() && all_match(&self.values, live, comparison)
    }

    pub(super) fn build(&self, live: &Variant) -> Variant {
        filled(&self.empty, build_all(&self.values, self.empty.get_type(), live))
    }
}

/// The items of a container that are nodes, or were.
struct Nodes<'a> {
    by_id: FxHashMap<InstanceId, &'a Variant>,
    by_address: FxHashMap<Rc<NodeAddress>, &'a Variant>,
}

impl<'a> Nodes<'a> {
    fn among(items: &'a [Variant]) -> Self {
        let with_id = |item| Some((Variant::object_id_unchecked(item)?, item));
        let by_id: FxHashMap<_, _> =
            items.iter().filter_map(with_id).filter(|(id, _)| !id.is_ref_counted()).collect();
        let address = |id| NodeRef::former(id).unwrap_or_else(|| NodeRef::new(id)).address();
        Self {
            by_address: by_id
                .iter()
                .filter_map(|(&id, &item)| Some((address(id)?, item)))
                .collect(),
            by_id,
        }
    }

    /// The item that is this node, or was. A save knows a node only by its address.
    fn find(&self, node: &NodeRef) -> Option<&'a Variant> {
        let by_address = || self.by_address.get(&node.address().filter(|_| node.is_from_save())?);
        self.by_id.get(&node.id()).or_else(by_address).copied()
    }
}

/// The entries that a container should have, which has `live` now. A node that is gone keeps its
/// place only while the game has not taken it out, since its respawn is put there.
fn entries<'a>(
    values: &'a [Value],
    kind: VariantType,
    live: &'a [Variant],
) -> impl Iterator<Item = &'a [Value]> {
    let (keeps_places, held) = (live.len() == values.len(), LazyCell::new(|| Nodes::among(live)));
    let is_gone = move |value: &Value| match value {
        Value::Node(node) => value.is_gone() && held.find(node).is_none(),
        Value::Opaque(opaque) => opaque.is_freed_object(),
        _ => false,
    };
    values
        .chunks_exact(if kind == VariantType::ARRAY { 1 } else { 2 })
        .filter(move |entry| keeps_places || !entry.iter().any(&is_gone))
}

pub(super) fn all_match(values: &[Value], live: &Variant, comparison: Comparison) -> bool {
    let is_same = |(value, item): (&Value, &Variant)| value.compare(item, Comparison::ToCapture);
    if with_items(live, |items| {
        items.len() == values.len() && values.iter().zip(items).all(is_same)
    }) {
        return true;
    }
    let live_items = items_of(live);
    if comparison == Comparison::ToCapture && live_items.len() != values.len() {
        return false;
    }
    let mut items = live_items.iter();
    entries(values, live.get_type(), &live_items)
        .flatten()
        .all(|value| items.next().is_some_and(|item| value.compare(item, comparison)))
        && items.next().is_none()
}

/// The items for a container of the type `kind`, where `live` is now.
pub(super) fn build_all(values: &[Value], kind: VariantType, live: &Variant) -> Vec<Variant> {
    let is_alike = live.get_type() == kind;
    let old = if is_alike { items_of(live) } else { Vec::new() };
    let mut built = Vec::with_capacity(values.len());
    let held = LazyCell::new(|| Nodes::among(&old));
    let build_item = |value: &Value, live| match value {
        Value::Node(node) if value.is_gone() => held.find(node).cloned().unwrap_or_default(),
        _ => build_item(value, live),
    };
    for entry in entries(values, kind, &old) {
        if let [key, value] = entry {
            let key = build_item(key, old.get(built.len()).cloned());
            let live = is_alike.then(|| live.to::<AnyDictionary>().get(&key)).flatten();
            built.extend([key, build_item(value, live)]);
        } else {
            built.push(build_item(&entry[0], old.get(built.len()).cloned()));
        }
    }
    built
}

/// What lies at an item's place now may be another item, so it stays only in place of what could
/// not be kept.
fn build_item(value: &Value, live: Option<Variant>) -> Variant {
    let live = live.filter(|live| match value {
        Value::Skipped | Value::Opaque(_) => {
            [VariantType::OBJECT, VariantType::CALLABLE, VariantType::RID]
                .contains(&live.get_type())
        }
        Value::Array(_) | Value::Dictionary(_) => true,
        _ => false,
    });
    value.build(&live.unwrap_or_default())
}

/// Whether a container holds an object that the game frees by hand. WSRF cannot make such an object
/// again, and to put back or drop a reference would have it freed twice or never. So the container
/// is left alone, as a variable that holds one is.
pub(super) fn holds_unmanaged(live: &Variant) -> bool {
    let is_unmanaged = |id: InstanceId| match id.is_ref_counted() {
        true => is_checkpoint(id),
        false => id.lookup_validity() && crate::engine::node(id).is_none(),
    };
    with_items(live, |items| items.filter_map(internals::object_id).any(is_unmanaged))
}

/// An undo stack that was state itself would be undone along with each move.
pub fn is_checkpoint(id: InstanceId) -> bool {
    id.is_ref_counted()
        && ["WsrfCheckpoint", "WsrfHistory"]
            .iter()
            .any(|it| crate::engine::raw::is_of_class(id, it))
}

pub fn is_container(value: &Variant) -> bool {
    [VariantType::ARRAY, VariantType::DICTIONARY].contains(&value.get_type())
}

/// How many elements or keys a container has.
pub fn len_of(container: &Variant) -> usize {
    match container.get_type() {
        VariantType::ARRAY => with_items(container, |items| items.len()),
        _ => with_items(container, |items| items.len() / 2),
    }
}

/// An array's elements, or a dictionary's keys, each followed by its value.
pub fn items_of(container: &Variant) -> Vec<Variant> {
    with_items(container, |items| items.cloned().collect())
}

/// Lends `look` what [`items_of`] gives. It must not run game code.
#[inline]
pub fn with_items<T>(container: &Variant, look: impl FnOnce(internals::Items) -> T) -> T {
    if let Some(items) = internals::items(container) {
        return look(items);
    }
    let copies: Vec<_> = match container.get_type() {
        VariantType::ARRAY => container.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => {
            container.to::<AnyDictionary>().iter_shared().flat_map(<[_; 2]>::from).collect()
        }
        _ => Vec::new(),
    };
    look(internals::Items::Row(copies.iter()))
}

/// A new, empty container of the same type.
pub fn emptied(container: &Variant) -> Variant {
    let empty = container.call(name!("duplicate"), &[]);
    empty.call(name!("clear"), &[]);
    empty
}

/// A new container of `empty`'s type. The inverse of [`items_of`].
pub fn filled(empty: &Variant, items: impl IntoIterator<Item = Variant>) -> Variant {
    let container = empty.call(name!("duplicate"), &[]);
    append(&container, items);
    container
}

pub(super) fn append(container: &Variant, items: impl IntoIterator<Item = Variant>) {
    let is_freed =
        |item: &Variant| item.object_id_unchecked().is_some_and(|id| !id.lookup_validity());
    let mut items = items.into_iter();
    while let Some(item) = items.next() {
        if container.get_type() == VariantType::DICTIONARY {
            let entry = [item, items.next().unwrap_or_default()];
            // A typed container refuses a freed object with an error.
            if !entry.iter().any(is_freed) || !container.call(name!("is_typed"), &[]).booleanize() {
                container.call(name!("set"), &entry);
            }
        } else if is_freed(&item) {
            raw::push_freed(container, item);
        } else {
            container.call(name!("push_back"), &[item]);
        }
    }
}
