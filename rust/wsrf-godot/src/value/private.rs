//! A resource that belongs to one actor, captured along with its own properties.

use super::{Budget, TooBig, Value, items_of};
use crate::engine::{self, reflect};
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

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

pub struct Private {
    /// The actor's copy. A value that came from a save may have none until it is first written.
    pub instance: RefCell<Option<Gd<Resource>>>,
    pub class: StringName,
    pub script: Option<Gd<Script>>,
    pub fields: Box<[(StringName, Value)]>,
    /// Its fields may name properties that are not to be written.
    pub is_from_save: bool,
}

pub fn is_private(resource: &Gd<Resource>) -> bool {
    resource.is_local_to_scene() || resource.get_path().is_empty()
}

pub fn is_bulk(class: &StringName) -> bool {
    thread_local!(static KNOWN: RefCell<FxHashMap<String, bool>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        *known.entry(class.to_string()).or_insert_with(|| {
            let is = |base: &str| ClassDb::singleton().is_parent_class(class, base);
            // An atlas is a rectangle that games move about.
            BULK.into_iter().any(is) && !is("AtlasTexture")
        })
    })
}

impl Private {
    pub(super) fn capture(resource: Gd<Resource>, budget: &mut Budget) -> Result<Self, TooBig> {
        let class = StringName::from(&resource.get_class());
        let names = Self::captured_names(&resource, &class);
        let fields = budget.within(names.len(), |budget| {
            let capture =
                |name| Ok((Value::capture_within(&engine::get(&resource, &name), budget)?, name));
            names
                .into_iter()
                .map(capture)
                .map(|field| field.map(|(value, name)| (name, value)))
                .collect()
        })?;
        Ok(Self {
            script: reflect::script_of(&resource),
            instance: Some(resource).into(),
            class,
            fields,
            is_from_save: false,
        })
    }

    fn captured_names(resource: &Gd<Resource>, class: &StringName) -> Vec<StringName> {
        if is_bulk(class) {
            return Vec::new();
        }
        // Only the instance knows a shader's parameters, or a curve's points.
        let dynamic = ["ShaderMaterial", "Curve", "Curve2D", "Curve3D", "Theme"]
            .iter()
            .any(|name| class == name);
        let mut stored = if dynamic {
            reflect::properties(resource)
        } else {
            reflect::stored_by_class(class).to_vec()
        };
        stored.retain(|property| property.is_stored() && !property.is_variable());
        let variables = reflect::script_of(resource).map(|script| reflect::variables(&script));
        let all = stored.iter().chain(variables.iter().flat_map(|variables| variables.iter()));
        all.map(|property| property.name.clone()).collect()
    }

    pub(super) fn matches(&self, live: &Variant) -> bool {
        let own = self.instance.borrow().clone();
        let own = own.filter(|own| live.object_id_unchecked() == Some(own.instance_id_unchecked()));
        own.is_some_and(|own| {
            self.fields.iter().all(|(name, value)| value.matches(&engine::get(&own, name)))
        })
    }

    pub(super) fn build(&self, live: &Variant) -> Variant {
        let known = self.instance.borrow().clone();
        let Some(own) = known.or_else(|| self.own_copy(live)).or_else(|| self.create()) else {
            return live.clone();
        };
        self.instance.replace(Some(own.clone()));
        for (name, value) in &self.fields {
            // Listed anew for each, since a shader that was just written brings its parameters.
            if !self.is_from_save || Self::captured_names(&own, &self.class).contains(name) {
                value.restore(&own, name);
            }
        }
        own.to_variant()
    }

    /// `live`, if it is a private resource of the same kind.
    fn own_copy(&self, live: &Variant) -> Option<Gd<Resource>> {
        let resource = live.try_to::<Gd<Resource>>().ok().filter(is_private)?;
        let alike = StringName::from(&resource.get_class()) == self.class
            && reflect::script_of(&resource) == self.script;
        alike.then_some(resource)
    }

    fn create(&self) -> Option<Gd<Resource>> {
        let mut resource: Gd<Resource> =
            ClassDb::singleton().instantiate(&self.class).try_to().ok()?;
        if let Some(script) = &self.script {
            resource.set_script(script);
        }
        Some(resource)
    }
}

/// For each private resource of an actor's old nodes, the new nodes' copy.
#[derive(Default)]
pub struct Copies(FxHashMap<InstanceId, Gd<Resource>>);

impl Copies {
    /// Pairs the private resources in `value` with those at the same places in `live`.
    pub fn find(&mut self, value: &Value, live: &Variant) {
        match value {
            Value::Private(private) => {
                let old = private.instance.borrow().as_ref().map(Gd::instance_id);
                if let (Some(old), Some(copy)) = (old, private.own_copy(live)) {
                    for (name, field) in
                        private.fields.iter().filter(|(_, field)| field.has_private())
                    {
                        self.find(field, &engine::get(&copy, name));
                    }
                    self.0.entry(old).or_insert(copy);
                }
            }
            Value::Array(items) | Value::Dictionary(items) => {
                items
                    .values
                    .iter()
                    .zip(&items_of(live))
                    .for_each(|(value, live)| self.find(value, live));
            }
            _ => {}
        }
    }

    /// Makes `value` write into the new copies from now on.
    pub fn use_copies(&self, value: &Value) {
        value.visit(&mut |value| {
            if let Value::Private(private) = value {
                let old = private.instance.borrow().as_ref().map(Gd::instance_id);
                if let Some(copy) = old.and_then(|old| self.0.get(&old)) {
                    private.instance.replace(Some(copy.clone()));
                }
            }
        });
    }
}

impl Value {
    pub fn has_private(&self) -> bool {
        self.any(|value| matches!(value, Self::Private(_)))
    }
}
