//! The contents of a captured array or dictionary.

use super::Value;
use crate::engine::name;
use godot::prelude::*;
use std::rc::Rc;

pub struct Items {
    /// An empty container of the same type.
    pub empty: Variant,
    /// In a dictionary, each key has its value behind it.
    pub values: Box<[Value]>,
}

impl Items {
    /// How many values make one entry.
    fn width(&self) -> usize {
        if self.empty.get_type() == VariantType::ARRAY { 1 } else { 2 }
    }

    /// The entries to be found in a container of `live_len` values. A node that is gone keeps its
    /// place only while the game has not taken anything out.
    fn entries(&self, live_len: usize) -> impl Iterator<Item = &[Value]> {
        let keeps_places = live_len == self.values.len();
        self.values
            .chunks_exact(self.width())
            .filter(move |entry| keeps_places || !entry.iter().any(Value::is_gone))
    }

    pub(super) fn matches(&self, live: &Variant) -> bool {
        live.get_type() == self.empty.get_type() && {
            let live = items_of(live);
            let mut items = live.iter();
            self.entries(live.len())
                .flatten()
                .all(|value| items.next().is_some_and(|item| value.matches(item)))
                && items.next().is_none()
        }
    }

    pub(super) fn build(&self, live: &Variant) -> Variant {
        let is_alike = live.get_type() == self.empty.get_type();
        let old = if is_alike { items_of(live) } else { Vec::new() };
        let mut built = Vec::with_capacity(self.values.len());
        for entry in self.entries(old.len()) {
            if let [key, value] = entry {
                let key = build_item(key, old.get(built.len()).cloned());
                let live = is_alike.then(|| live.to::<AnyDictionary>().get(&key)).flatten();
                built.extend([key, build_item(value, live)]);
            } else {
                built.push(build_item(&entry[0], old.get(built.len()).cloned()));
            }
        }
        filled(&self.empty, built)
    }

    pub(super) fn with_gone_from(self: &Rc<Self>, live: &Variant) -> Rc<Self> {
        let live = items_of(live);
        let values = self.values.iter().zip(&live).map(|(value, live)| value.with_gone_from(live));
        if live.len() == self.values.len() {
            Rc::new(Self { empty: self.empty.clone(), values: values.collect() })
        } else {
            self.clone()
        }
    }
}

/// What lies at an item's place now may be another item, so only what was never saved is taken from it.
fn build_item(value: &Value, live: Option<Variant>) -> Variant {
    let live = live.filter(|live| match value {
        Value::Skipped => [VariantType::OBJECT, VariantType::CALLABLE].contains(&live.get_type()),
        Value::Array(_) | Value::Dictionary(_) => true,
        _ => false,
    });
    value.build(&live.unwrap_or_default())
}

/// An array's elements, or a dictionary's keys with each one's value behind it.
pub fn items_of(container: &Variant) -> Vec<Variant> {
    match container.get_type() {
        VariantType::ARRAY => container.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => {
            let dictionary = container.to::<AnyDictionary>();
            let (keys, values) = (dictionary.keys_array(), dictionary.values_array());
            keys.iter_shared().zip(values.iter_shared()).flat_map(<[_; 2]>::from).collect()
        }
        _ => Vec::new(),
    }
}

pub fn emptied(container: &Variant) -> Variant {
    let empty = container.call(name!("duplicate"), &[]);
    empty.call(name!("clear"), &[]);
    empty
}

/// A new container of `empty`'s type. The inverse of [`items_of`].
pub fn filled(empty: &Variant, items: impl IntoIterator<Item = Variant>) -> Variant {
    let container = empty.call(name!("duplicate"), &[]);
    // A typed container refuses a freed object with an error.
    let freed = |item: &Variant| item.object_id_unchecked().is_some_and(|id| !id.lookup_validity());
    let mut items = items.into_iter().map(|item| if freed(&item) { Variant::nil() } else { item });
    while let Some(item) = items.next() {
        if container.get_type() == VariantType::ARRAY {
            container.call(name!("push_back"), &[item]);
        } else {
            container.call(name!("set"), &[item, items.next().unwrap_or_default()]);
        }
    }
    container
}
