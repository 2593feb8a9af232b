//! Which objects are captured, and which of their properties.

use super::ObjectRef;
use super::path_finding::{self, Adapter};
use crate::engine::IsA;
use crate::engine::variables::{self, Access};
use crate::engine::{internals, name, raw, reflect};
use crate::runtime::runtime;
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::LazyLock;

/// Data that is held by reference and never copied, saved or made from a save. Some of it is code.
const BULK: [&str; 27] = [
    "ArrayMesh",
    "ImmediateMesh",
    "ImporterMesh",
    "MultiMesh",
    "MeshLibrary",
    "Skin",
    "Texture",
    "Image",
    "AudioStream",
    "VideoStream",
    "Animation",
    "AnimationLibrary",
    "AnimationNode",
    "AnimationNodeStateMachinePlayback",
    "SpriteFrames",
    "Font",
    "TileSet",
    "ConcavePolygonShape3D",
    "HeightMapShape3D",
    "NavigationMesh",
    "World2D",
    "World3D",
    "PackedScene",
    "Script",
    "Shader",
    "ShaderInclude",
    "GDExtension",
];

/// Bulk data that games change as they play. It is captured if a variable holds it.
const DATA: [&str; 4] = ["Image", "MultiMesh", "HeightMapShape3D", "ConcavePolygonShape3D"];

/// Only an instance of these knows all its properties: a shader's parameters, or a curve's points.
const DYNAMIC: [&str; 5] = ["ShaderMaterial", "Curve", "Curve2D", "Curve3D", "Theme"];

/// A captured property or variable of an object.
#[derive(Clone)]
pub struct Member {
    pub name: StringName,
    pub access: Access,
    /// Nil if it may hold anything.
    pub declared: VariantType,
    pub is_variable: bool,
    /// Whether a resource's file has it.
    pub is_stored: bool,
    /// For what has methods but no property.
    adapter: Option<&'static Adapter>,
}

impl Member {
    /// A property that an object of the engine makes up as it goes.
    pub fn of_engine(name: &str) -> Self {
        Self {
            name: name.into(),
            access: Access::Accessors,
            declared: VariantType::NIL,
            is_variable: false,
            is_stored: true,
            adapter: None,
        }
    }

    pub fn read(&self, object: &Gd<Object>) -> Variant {
        match self.adapter {
            Some(adapter) => (adapter.read)(object),
            None => variables::read_as(object, &self.name, self.access),
        }
    }

    pub fn write(&self, object: &Gd<Object>, value: &Variant) {
        match self.adapter {
            Some(adapter) => (adapter.write)(object, value),
            None => crate::engine::set(object, &self.name, value),
        }
    }

    /// Whether an array or dictionary that it holds is restored in place.
    pub fn keeps_identity(&self) -> bool {
        self.access != Access::Accessors
    }
}

/// The members of each class and script, beside the variables that they were made from.
pub type Known = FxHashMap<(StringName, Option<InstanceId>), (Option<Variables>, Rc<[Member]>)>;
type Variables = Rc<[reflect::Property]>;

/// Whether the resource is Local to Scene or has no path, as after `duplicate()`.
pub fn is_private(resource: &Gd<Resource>) -> bool {
    resource.is_local_to_scene() || resource.get_path().is_empty()
}

/// Whether it has a [`path_of`].
pub fn has_path(live: &Variant) -> bool {
    super::counted::<Resource>(live).is_some_and(|it| !is_private(&it))
}

/// The path of a resource that is not private.
pub fn path_of(live: &Variant) -> Option<String> {
    let resource = super::counted::<Resource>(live).filter(|it| !it.is_local_to_scene())?;
    Some(resource.get_path()).filter(|path| !path.is_empty()).map(String::from)
}

/// Whether objects of the class are only ever held by reference.
pub fn is_bulk(class: &StringName) -> bool {
    runtime().value.is_bulk.with(|known| {
        *known.entry(class.clone()).or_insert_with(|| {
            let is = |base: &str| ClassDb::singleton().is_parent_class(class, base);
            // An atlas is a rectangle that games move about.
            BULK.into_iter().any(is) && !is("AtlasTexture")
        })
    })
}

/// Whether the class is bulk data that is captured where a variable holds it.
pub fn is_data(class: &StringName) -> bool {
    static NAMES: LazyLock<[StringName; 4]> = LazyLock::new(|| DATA.map(StringName::from));
    NAMES.iter().any(|name| raw::is_same_name(class, name))
}

/// Whether only a reference to the object is captured, and never what it holds.
pub fn is_reference_only(live: &Variant) -> bool {
    internals::object_id(live).map(raw::class_name_of).is_some_and(|class| {
        is_bulk(&class) && !ObjectRef::find(live).is_some_and(|it| it.is_data())
    })
}

/// Whether an object that is not a resource has state that can be captured.
pub fn is_script_object(object: &Gd<Object>) -> bool {
    reflect::script_of(object).is_some()
        || object.is_a("RandomNumberGenerator")
        || object.is_a("Mutex")
        || (object.is_a("Thread")
            && !crate::engine::call(object, name!("is_started"), &[]).booleanize())
        || path_finding::adapter(object).is_some()
}

/// Whether writing one property of the object may give it others.
pub fn is_dynamic(object: &Gd<Object>) -> bool {
    static NAMES: LazyLock<[StringName; 5]> = LazyLock::new(|| DYNAMIC.map(StringName::from));
    let class = raw::class_name(object);
    NAMES.iter().any(|name| raw::is_same_name(&class, name))
}

/// What is captured of `object`, in the order of writing.
pub fn members_of(object: &Gd<Object>) -> Rc<[Member]> {
    if is_reference_only(&object.to_variant()) {
        return Rc::default();
    }
    if is_dynamic(object) {
        return list(object);
    }
    let script = reflect::script_of(object);
    let key = (raw::class_name(object), script.as_ref().map(Gd::instance_id));
    let variables = script.as_ref().map(reflect::variables);
    let address = |variables: &Option<Variables>| variables.as_ref().map(|it| it.as_ptr());
    let known = runtime().value.members.read(|known| known.get(&key).cloned());
    known.filter(|(old, _)| address(old) == address(&variables)).map(|it| it.1).unwrap_or_else(
        || {
            let members = list(object);
            runtime().value.members.with(|known| known.insert(key, (variables, members.clone())));
            members
        },
    )
}

fn list(object: &Gd<Object>) -> Rc<[Member]> {
    let class = raw::class_name(object);
    let native = if is_dynamic(object) {
        reflect::properties(object)
    } else {
        reflect::stored_by_class(&class).to_vec()
    };
    let member = |property: &reflect::Property, access| Member {
        name: property.name.clone(),
        access,
        declared: property.declared,
        is_variable: property.is_variable(),
        is_stored: property.is_stored(),
        adapter: None,
    };
    let native = native
        .iter()
        .filter(|it| it.is_stored() && !it.is_variable() && it.name != *name!("script"));
    // A grid's size is a part of its region.
    let native = native.filter(|it| it.name != "size" || class != "AStarGrid2D");
    let mut members: Vec<_> = native.map(|it| member(it, Access::Accessors)).collect();
    let adapter = path_finding::adapter(object);
    members.extend(adapter.map(|it| Member { adapter, ..Member::of_engine(it.name) }));
    if let Some(script) = reflect::script_of(object) {
        let all = reflect::variables(&script);
        members.extend(all.iter().map(|it| member(it, variables::access(&script, &it.name))));
    }
    members.into()
}
