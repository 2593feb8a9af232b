//! Captured values, which can be compared with live ones and written back.
//!
//! An actor's state is a graph. A [`Value`] only refers to an object, and what the object holds is
//! a row of a table. Rows are compared and written one by one, so cycles need no special care.

mod callable;
mod claims;
mod contents;
mod data_nodes;
pub mod files;
pub mod identity;
mod items;
pub mod makers;
mod members;
mod objects;
pub mod outside;
mod path_finding;
mod pictures;
mod rebind;
pub mod table;
mod walker;

pub use crate::refs::NodeRef;
pub use callable::{Method, Opaque};
pub use claims::{Claimant, Claims};
pub use contents::{Contents, is_read_only, live_values};
pub use data_nodes::is_data_node;
pub use identity::{LiveKey, ObjectRef, WeakObjectRef, count_holders, is_alike};
pub use items::{Items, emptied, filled, is_container, items_of, len_of, with_items};
pub use members::{
    Member, has_path, is_bulk, is_data, is_dynamic, is_reference_only, members_of, path_of,
};
pub use objects::{ObjectChanges, Objects};
pub use table::Table;
pub use walker::{MAX_VALUES, TooBig, Walker};

use crate::engine::IsA;
use crate::engine::{self, name, variables};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::rc::Weak;

crate::runtime::part! {
    /// Which objects and nodes the captured values refer to.
    pub struct Memory {
        identities: FxHashMap<LiveKey, Weak<identity::Identity>>,
        /// Holds the objects of each actor until it has a baseline.
        made: crate::engine::IdMap<Vec<ObjectRef>>,
        is_bulk: FxHashMap<StringName, bool>,
        members: members::Known,
        outside: Option<outside::Found>,
        /// The engine may keep a file's resource after the last actor has gone, and then only its
        /// table knows what it was.
        file_tables: Vec<Rc<Table>>,
        /// Whether any table has ever been a file's, or had two actors.
        is_any_shared: bool,
        holders_made: u64,
    }
}

#[derive(Clone, Default)]
pub enum Value {
    /// Something that is not captured, such as a tween. The live value is left alone.
    #[default]
    Skipped,
    /// Never a container or an object.
    Plain(Variant),
    /// A resource of a file whose contents are not captured, such as a texture.
    Shared(Gd<Resource>),
    /// A script object, a resource that is state, or a container that is restored in place.
    Object(ObjectRef),
    Node(NodeRef),
    Method(Rc<Method>),
    Opaque(Rc<Opaque>),
    Array(Rc<Items>),
    /// Each key is followed by its value.
    Dictionary(Rc<Items>),
}

/// A value that refers to a node which is gone cannot be written. But if the game has put something
/// else in its place, or has erased it from a list, that is a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// Would writing the value change anything?
    ToWrite,
    /// Has the game left the value as it was?
    ToCapture,
}

pub fn too_big(cause: &TooBig) -> String {
    format!(
        "one of its objects {cause}, so that is left alone. List its variable in excluded_properties"
    )
}

fn too_many() -> String {
    let limit = claims::MAX_OBJECTS;
    format!(
        "it holds more than {limit} objects, so the rest are left alone. List a variable in excluded_properties"
    )
}

/// What stands for a dictionary's key in an object's name. `at` serves for a key that has no text
/// which lasts from run to run.
pub fn key_text(key: &Variant, at: usize) -> String {
    if key.get_type().ord() < VariantType::RID.ord() { format!("={key}") } else { at.to_string() }
}

impl Value {
    /// A value that stands alone: containers are copied, and resources only referred to.
    pub fn capture(live: &Variant) -> Result<Self, TooBig> {
        Walker::flat().member(live, false, false)
    }

    /// An argument that is bound to a connection. What cannot be captured is held on to.
    pub fn of_argument(live: &Variant) -> Self {
        let values = Walker::deep().items(std::slice::from_ref(live));
        values.ok().and_then(|mut values| values.pop()).unwrap_or_default()
    }

    /// Whether writing this would change nothing. What an object holds does not count.
    pub fn matches(&self, live: &Variant) -> bool {
        self.compare(live, Comparison::ToWrite)
    }

    #[inline]
    pub fn compare(&self, live: &Variant, comparison: Comparison) -> bool {
        matches!(self, Self::Plain(value) if engine::internals::is_same_value(value, live))
            || self.compare_closely(live, comparison)
    }

    fn compare_closely(&self, live: &Variant, comparison: Comparison) -> bool {
        let skips_gone = comparison == Comparison::ToWrite;
        match self {
            Self::Skipped => true,
            Self::Plain(value) => {
                identical(value, live) || (value.is_nil() && is_uncapturable(live))
            }
            Self::Shared(resource) => {
                engine::internals::object_id(live) == Some(resource.instance_id_unchecked())
            }
            Self::Object(object) => object.is(live) && !object.is_freed(),
            Self::Node(target) => {
                let held = engine::internals::object_id(live);
                // No node has the id of a reference from a save. Only one that has an address can lead to
                // another node than its own.
                let is_same = held == Some(target.id());
                (is_same && (!target.has_address() || engine::raw::is_alive(target.id())))
                    || target.find().map_or(is_same || skips_gone, |id| held == Some(id))
            }
            Self::Method(method) if self.is_gone() => skips_gone || !method.is_replaced_in(live),
            Self::Method(method) => method.matches(live),
            Self::Opaque(opaque) => opaque.live().is_none_or(|value| identical(&value, live)),
            Self::Array(items) | Self::Dictionary(items) => items.compare(live, comparison),
        }
    }

    /// What to assign where `live` is now.
    pub fn build(&self, live: &Variant) -> Variant {
        let built = match self {
            Self::Skipped => None,
            Self::Plain(value) => Some(unshared(value)),
            Self::Shared(resource) => Some(resource.to_variant()),
            Self::Object(object) => object.hand_over(),
            Self::Node(target) => target.find().map(|id| engine::node(id).to_variant()),
            Self::Method(method) => (!self.is_gone()).then(|| method.build()),
            Self::Opaque(opaque) => opaque.live(),
            Self::Array(items) | Self::Dictionary(items) => Some(items.build(live)),
        };
        built.unwrap_or_else(|| live.clone())
    }

    /// The live value that this stands for. Nil for what is gone or was not captured.
    pub fn to_variant(&self) -> Variant {
        self.build(&Variant::nil())
    }

    /// Whether it refers to a node that is freed or about to be, or to a method of one.
    pub fn is_gone(&self) -> bool {
        match self {
            Self::Node(target) => target.find().is_none(),
            Self::Method(method) => method.is_void(),
            Self::Object(object) => object.is_freed(),
            _ => false,
        }
    }

    /// Writes a property if it differs.
    pub fn restore<T: Inherits<Object>>(&self, object: &Gd<T>, property: &StringName) {
        let live = variables::read(object, property);
        if !self.matches(&live) {
            self.assign(&live, |value| engine::set(object, property, value));
        }
    }

    /// The resource that is there already is not assigned again, since that stops a sound.
    pub fn assign(&self, live: &Variant, set: impl FnOnce(&Variant)) {
        if items::holds_unmanaged(live)
            || (matches!(self, Self::Object(_)) && is_uncapturable(live))
        {
            return;
        }
        let built = self.build(live);
        if built.get_type() != VariantType::OBJECT
            || built.object_id_unchecked() != live.object_id_unchecked()
        {
            set(&built);
        }
    }

    /// Shows `see` this value and those within it, but not what objects hold.
    pub fn visit(&self, see: &mut impl FnMut(&Self)) {
        see(self);
        match self {
            Self::Array(items) | Self::Dictionary(items) => {
                items.values.iter().for_each(|value| value.visit(see))
            }
            Self::Method(method) => {
                [&method.target].into_iter().chain(&method.bound).for_each(|value| value.visit(see))
            }
            _ => {}
        }
    }

    /// Shows `see` the address and the size of what comparing it reads beyond the value itself.
    pub fn visit_memory(&self, see: &mut impl FnMut(usize, usize)) {
        match self {
            Self::Node(node) => see(node.memory(), 1),
            Self::Object(object) => see(object.memory(), 1),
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
}

/// Whether `live` is an object that could not be made again, such as a running thread. A tween or a
/// timer is not, since it is ended along with the state that it belongs to.
fn is_uncapturable(live: &Variant) -> bool {
    let object = live.object_id_unchecked().filter(|&id| engine::node(id).is_none());
    object.and_then(engine::signals::object).is_some_and(|object| {
        let is_captured = live.try_to().is_ok_and(|it| members::is_script_object(&it));
        let others = [
            "Resource",
            "Tween",
            "Tweener",
            "SceneTreeTimer",
            "WeakRef",
            "KinematicCollision2D",
            "KinematicCollision3D",
        ];
        !is_captured && !others.iter().any(|class| object.is_a(class))
    })
}

/// The object, if `live` is a `T`. A conversion that fails is slow, and most values are no objects.
#[inline]
pub fn counted<T: Inherits<godot::classes::RefCounted>>(live: &Variant) -> Option<Gd<T>> {
    engine::internals::object_id(live)
        .filter(|id| id.is_ref_counted())
        .and_then(|_| live.try_to().ok())
}

/// Whether the object is captured with what it holds, and not as a reference to a node.
#[inline]
pub fn is_object(id: InstanceId) -> bool {
    id.is_ref_counted() || is_data_node(id)
}

/// The object that `live` is, unless that is freed.
#[inline]
pub fn object(live: &Variant) -> Option<Gd<Object>> {
    engine::signals::object(engine::internals::object_id(live)?)
}

/// Equal and of one type. NaN equals itself here, or it would count as a change for ever.
pub fn identical(a: &Variant, b: &Variant) -> bool {
    if crate::engine::internals::is_same_value(a, b) {
        return true;
    }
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
