//! The values of a recorded node, kept as they were when it was recorded.

use super::property_list::{self, PropertyList};
use crate::engine::{self, name, reflect};
use crate::state::value::{self, NodeRef, identical};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::snapshot::MAX_NESTING;

/// Bounds the work on one property whose data is cyclic, or holds the same containers many times.
const MAX_VALUES: usize = 4_000_000;

/// An object's values, as their differences from those of the first object of its kind.
pub(super) struct RecordedValues {
    list: Rc<PropertyList>,
    differences: Box<[(usize, Recorded)]>,
    metadata: Box<[(StringName, Recorded)]>,
}

enum Recorded {
    /// It is too large, or it belongs to the old node, as a callable does.
    Skipped,
    Plain(Variant),
    Node(NodeRef),
    /// An empty container of the same type, and the items.
    Container(Variant, Box<[Recorded]>),
    /// A resource that no file has. Play may change it, so its values are recorded too.
    Resource(Box<RecordedResource>),
    /// An object that cannot be copied. A new node gets it unless it has made its own.
    Borrowed(Variant),
}

struct RecordedResource {
    resource: Gd<Resource>,
    values: RecordedValues,
    /// Nothing else held it, so it can be given its recorded values again.
    is_sole: bool,
}

/// What the recording of one property has passed through.
#[derive(Default)]
struct Trail {
    depth: usize,
    values: usize,
    resources: Vec<InstanceId>,
}

/// Gives the node that stands for a recorded one in the new actor.
pub(super) type Counterpart<'a> = &'a dyn Fn(&NodeRef) -> Option<Gd<Node>>;

impl RecordedValues {
    /// Runs game code.
    pub fn of(node: &Gd<Node>, class: &StringName) -> Self {
        Self::within(&node.clone().upcast(), class, None)
    }

    fn within(object: &Gd<Object>, class: &StringName, mut outer: Option<&mut Trail>) -> Self {
        let mut record = |value: Variant| {
            let recorded = match &mut outer {
                Some(trail) => Recorded::of(value, trail),
                None => Recorded::of(value, &mut Trail::default()),
            };
            recorded.unwrap_or(Recorded::Skipped)
        };
        let names = object.is_instance_valid().then(|| object.get_meta_list());
        let metadata = names.iter().flat_map(Array::iter_shared);
        let metadata: Vec<_> = metadata.map(|name| (object.get_meta(&name), name)).collect();
        let (list, differences) = property_list::read(object, class);
        Self {
            list,
            differences: differences.into_iter().map(|(at, value)| (at, record(value))).collect(),
            metadata: metadata.into_iter().map(|(value, name)| (name, record(value))).collect(),
        }
    }

    /// Writes the values that differ. `is_blank` tells that no scene has given the object any yet.
    pub fn write(&self, object: &Gd<Object>, is_blank: bool, counterpart: Counterpart) {
        let mut differences = self.differences.iter().peekable();
        for (at, entry) in self.list.entries.iter().enumerate() {
            // Reading first is an error for an item that writing adds, such as a bone.
            let is_item = is_blank && entry.name.contains("/");
            let live = if is_item { Variant::nil() } else { entry.read(object) };
            let wanted = match differences.next_if(|(next, _)| *next == at) {
                Some((_, recorded)) => recorded.build(&live, counterpart),
                None => entry.usual.clone().unwrap_or_default(),
            };
            if !is_same(&wanted, &live) {
                engine::set(object, &entry.name, &wanted);
            }
        }
        if object.is_instance_valid() {
            let mut object = object.clone();
            for name in object.get_meta_list().iter_shared() {
                if self.metadata.iter().all(|(recorded, _)| *recorded != name) {
                    object.remove_meta(&name);
                }
            }
            for (name, recorded) in &self.metadata {
                let live = object.has_meta(name).then(|| object.get_meta(name));
                object.set_meta(name, &recorded.build(&live.unwrap_or_default(), counterpart));
            }
        }
    }
}

fn is_same(a: &Variant, b: &Variant) -> bool {
    identical(a, b) || identical(b, a)
}

impl Recorded {
    /// `None` if the value is too large.
    fn of(value: Variant, trail: &mut Trail) -> Option<Self> {
        trail.values += 1;
        if trail.depth >= MAX_NESTING || trail.values > MAX_VALUES {
            return None;
        }
        Some(match value.get_type() {
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Self::Skipped,
            VariantType::ARRAY | VariantType::DICTIONARY => {
                trail.depth += 1;
                let items = value::items_of(&value).into_iter();
                let items: Option<Box<[_]>> = items.map(|item| Self::of(item, trail)).collect();
                trail.depth -= 1;
                match items? {
                    items if items.iter().any(|item| matches!(item, Self::Skipped)) => {
                        Self::Skipped
                    }
                    items => Self::Container(value::emptied(&value), items),
                }
            }
            VariantType::OBJECT => match value.object_id_unchecked() {
                None => Self::Plain(Variant::nil()),
                Some(id) if engine::node(id).is_some() || !id.lookup_validity() => {
                    Self::Node(NodeRef::new(id))
                }
                Some(_) => Self::of_object(value, trail),
            },
            _ => Self::Plain(value::unshared(&value)),
        })
    }

    fn of_object(value: Variant, trail: &mut Trail) -> Self {
        let Ok(resource) = value.try_to::<Gd<Resource>>() else {
            return Self::Borrowed(value);
        };
        let (id, class) = (resource.instance_id(), StringName::from(&resource.get_class()));
        // `_ready` rarely looks into the engine's resources, and the baseline restores them later.
        let is_own = resource.get_path().is_empty()
            && (resource.is_local_to_scene() || reflect::script_of(&resource).is_some())
            && !value::is_bulk(&class);
        if !is_own || trail.resources.contains(&id) {
            return Self::Plain(value);
        }
        // `resource` is a holder too.
        let is_sole = value::count_holders(&value) <= 2;
        trail.resources.push(id);
        trail.depth += 1;
        let values = RecordedValues::within(&resource.clone().upcast(), &class, Some(trail));
        trail.depth -= 1;
        trail.resources.pop();
        Self::Resource(Box::new(RecordedResource { resource, values, is_sole }))
    }

    /// What to assign where the new object has `live`.
    fn build(&self, live: &Variant, counterpart: Counterpart) -> Variant {
        match self {
            Self::Skipped => live.clone(),
            Self::Plain(value) => value::unshared(value),
            // As in a scene, a node that is not there yet keeps its place in a list.
            Self::Node(node) => counterpart(node).to_variant(),
            Self::Container(empty, items) => {
                let own = Some(value::items_of(live)).filter(|own| own.len() == items.len());
                let own = own.into_iter().flatten().chain(std::iter::repeat_with(Variant::nil));
                let items = items.iter().zip(own).map(|(item, own)| item.build(&own, counterpart));
                value::filled(empty, items.collect::<Vec<_>>())
            }
            Self::Resource(recorded) => recorded.build(live, counterpart).to_variant(),
            Self::Borrowed(_) if live.get_type() == VariantType::OBJECT && live.booleanize() => {
                live.clone()
            }
            Self::Borrowed(object) => object.clone(),
        }
    }
}

impl RecordedResource {
    /// Prefers the copy that the new object has from its scene or its script.
    fn build(&self, live: &Variant, counterpart: Counterpart) -> Gd<Resource> {
        let is_new_copy = |own: &Gd<Resource>| {
            *own != self.resource
                && own.get_path().is_empty()
                && own.get_class() == self.resource.get_class()
                && engine::get(own, name!("script")) == engine::get(&self.resource, name!("script"))
        };
        let own = live.try_to::<Gd<Resource>>().ok().filter(is_new_copy);
        let is_writable = own.is_some() || self.is_sole;
        let resource = own.unwrap_or_else(|| self.resource.clone());
        if is_writable {
            self.values.write(&resource.clone().upcast(), false, counterpart);
        }
        resource
    }
}
