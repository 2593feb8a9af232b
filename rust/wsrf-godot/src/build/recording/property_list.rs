//! The stored properties of an object, without asking the engine for its list each time.
//!
//! That list takes far longer to make than its values take to read. Instances of one scene have
//! the same list and mostly the same values, so the first one's are kept for the others.

use crate::engine::IsA;
use crate::engine::raw::{Getter, Probe, Readings};
use crate::engine::variables::{self, Access};
use crate::engine::{self, Handle, name, reflect};
use crate::runtime::runtime;
use crate::state::value::identical;
use godot::classes::{ClassDb, class_db::ApiType};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many lists are kept for one class and script.
const MAX_LISTS: usize = 8;

/// The engine lists these without marking them as stored, for as long as they are not set.
const OVERRIDES: [&str; 3] =
    ["theme_override_", "instance_shader_parameters/", "shader_parameter/"];

/// Switches and numbers that often differ between instances, and never change the list.
const HARMLESS: [&str; 8] = [
    "visible",
    "frame",
    "seed",
    "z_index",
    "collision_layer",
    "collision_mask",
    "flip_h",
    "flip_v",
];

/// Classes whose list depends on something that is not a property, each with a method that tells it.
const PROBES: [(&str, &str); 8] = [
    ("AnimationMixer", "get_animation_library_list"),
    ("GraphNode", "get_child_count"),
    ("InstancePlaceholder", "get_stored_values"),
    ("MeshInstance3D", "get_blend_shape_count"),
    ("MeshInstance3D", "get_surface_override_material_count"),
    ("MultiplayerSpawner", "get_spawnable_scene_count"),
    ("Skeleton3D", "get_bone_count"),
    ("TileMap", "get_layers_count"),
];

/// The properties of the first object that had this list.
pub(super) struct PropertyList {
    pub entries: Vec<Entry>,
    probed: Vec<Variant>,
    /// A node's native getters, which are several times faster than reading by name.
    getters: Probe,
    /// What those read for the first object.
    readings: Option<Readings>,
}

pub(super) struct Entry {
    pub name: StringName,
    /// The first object's value, if that is of a kind that cannot change.
    pub usual: Option<Variant>,
    access: Access,
    /// An object with another value here may have other properties.
    decides_list: bool,
    /// The bit that is set if its getter reads differently. It shares that with some others.
    mark: Option<u16>,
}

pub struct Kind {
    probes: Vec<StringName>,
    /// Its list comes from a script or another extension, so nothing can be assumed about it.
    is_unpredictable: bool,
    /// The most recently made is first.
    lists: Vec<Rc<PropertyList>>,
}

pub type Kinds = FxHashMap<(StringName, Option<InstanceId>), Rc<Kind>>;

/// The lists keep resources in memory.
pub fn clear() {
    drop(runtime().build.property_lists.take());
}

/// An object's list, and the values that differ from the usual ones, each with its place in the
/// list. Runs game code.
pub(super) fn read(
    object: &Gd<Object>,
    class: &StringName,
) -> (Rc<PropertyList>, Vec<(usize, Variant)>) {
    let key = (class.clone(), engine::raw::script_id(object));
    let kind = runtime().build.property_lists.read(|kinds| kinds.get(&key).cloned());
    let kind = kind.unwrap_or_else(|| Rc::new(Kind::of(object, class)));
    let probed: Vec<_> = kind.probes.iter().map(|probe| engine::call(object, probe, &[])).collect();
    let mut lists = kind.lists.iter().filter(|list| list.probed == probed);
    if let Some(found) = lists.find_map(|list| Some((list.clone(), list.differences(object)?))) {
        return found;
    }
    let (list, differences) = PropertyList::of(object, probed);
    let lists = [&list].into_iter().chain(&kind.lists).cloned();
    let lists = lists.take(if kind.is_unpredictable { 0 } else { MAX_LISTS }).collect();
    let kind = Rc::new(Kind { probes: kind.probes.clone(), lists, ..*kind });
    drop(runtime().build.property_lists.with(|kinds| kinds.insert(key, kind)));
    (list, differences)
}

impl Kind {
    fn of(object: &Gd<Object>, class: &StringName) -> Self {
        let probes = PROBES.iter().filter(|(class, _)| object.is_a(class));
        let is_foreign = ClassDb::singleton().class_get_api_type(class) != ApiType::CORE
            && !class.begins_with("Wsrf");
        let has_script_list = [name!("_get_property_list"), name!("_validate_property")]
            .into_iter()
            .any(|method| object.has_method(method));
        Self {
            probes: probes.map(|&(_, method)| method.into()).collect(),
            is_unpredictable: is_foreign || has_script_list || object.is_a("SoftBody3D"),
            lists: Vec::new(),
        }
    }
}

impl PropertyList {
    fn of(object: &Gd<Object>, probed: Vec<Variant>) -> (Rc<Self>, Vec<(usize, Variant)>) {
        let is_listed = |property: &reflect::Property| {
            let is_override = OVERRIDES.iter().any(|prefix| property.name.begins_with(*prefix));
            (property.is_stored() || property.is_variable() || is_override)
                && !property.name.begins_with("metadata/")
        };
        let properties = object.is_instance_valid().then(|| reflect::properties(object));
        let script = properties.as_ref().and_then(|_| reflect::script_of(object));
        let (mut entries, mut differences, mut getters) = (Vec::new(), Vec::new(), Vec::new());
        let node = engine::node(object.instance_id_unchecked());
        for property in properties.into_iter().flatten().filter(is_listed) {
            let may_decide = [VariantType::BOOL, VariantType::INT, VariantType::OBJECT];
            let is_variable = property.is_variable();
            let mut entry = Entry {
                usual: None,
                mark: None,
                access: script
                    .as_ref()
                    .map_or(Access::Direct, |it| variables::access(it, &property.name)),
                decides_list: !is_variable
                    && may_decide.contains(&property.declared)
                    && !HARMLESS.iter().any(|name| property.name == *name),
                name: property.name,
            };
            let value = entry.read(object);
            if is_constant(&value) {
                let node = node.as_ref().filter(|_| !is_variable);
                let getter = node.and_then(|node| Getter::find(node, &entry.name.to_string()));
                let write =
                    |node: &Gd<Node>, value: &Variant| engine::set(node, &entry.name, value);
                let getter =
                    getter.filter(|it| !it.is_of_later_item()).map(|it| it.with_spot(write));
                entry.mark = getter.map(|_| 1 << (getters.len() % u16::BITS as usize));
                getters.extend(getter.zip(entry.mark));
                entry.usual = Some(value);
            } else {
                differences.push((entries.len(), value));
            }
            entries.push(entry);
        }
        let getters = Probe::new(getters);
        let read = |node: Handle| node.look(|it| it.read(std::array::from_ref(&getters), None));
        let readings = handle_of(object).and_then(read).map(|[readings]| readings);
        (Rc::new(Self { entries, probed, getters, readings }), differences)
    }

    /// `None` if the object may have another list.
    fn differences(&self, object: &Gd<Object>) -> Option<Vec<(usize, Variant)>> {
        let mut differences = Vec::new();
        let compare = |(node, readings): (Handle, &Readings)| {
            node.look(|it| node.compare(it, &self.getters, readings, u16::MAX))
        };
        let marks =
            handle_of(object).zip(self.readings.as_ref()).and_then(compare).unwrap_or(u16::MAX);
        let may_differ = |(_, entry): &(_, &Entry)| entry.mark.is_none_or(|mark| marks & mark != 0);
        for (at, entry) in self.entries.iter().enumerate().filter(may_differ) {
            let value = entry.read(object);
            if entry.usual.as_ref().is_some_and(|usual| identical(usual, &value)) {
                continue;
            }
            // Each instance has its own copy of a Local to Scene resource, and those are alike.
            let is_copy = || {
                let resource = value.try_to::<Gd<Resource>>();
                entry.usual.is_none() && resource.is_ok_and(|it| it.is_local_to_scene())
            };
            if entry.decides_list && !is_copy() {
                return None;
            }
            differences.push((at, value));
        }
        Some(differences)
    }
}

impl Entry {
    pub fn read(&self, object: &Gd<Object>) -> Variant {
        variables::read_as(object, &self.name, self.access)
    }
}

fn handle_of(object: &Gd<Object>) -> Option<Handle> {
    engine::node(object.instance_id_unchecked()).as_ref().map(Handle::of)
}

/// Whether nothing has to be copied to keep the value as it is now.
fn is_constant(value: &Variant) -> bool {
    match value.get_type() {
        VariantType::OBJECT if value.object_id_unchecked().is_none() => true,
        VariantType::OBJECT => {
            value.try_to::<Gd<Resource>>().is_ok_and(|resource| !resource.get_path().is_empty())
        }
        kind => kind.ord() <= VariantType::NODE_PATH.ord(),
    }
}
