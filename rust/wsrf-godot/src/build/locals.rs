//! Turns the values that a scene file stores into those of one new actor.
//!
//! The engine copies a Local to Scene resource once for each instance of a scene. So the nodes of
//! one instance share a copy, even if only some of them belong to the actor.

use super::bundle::StoredProperty;
use super::index::{LocalUse, plain};
use super::layer::Layer;
use crate::engine::IsA;
use crate::engine::{self, name, reflect};
use crate::state::value;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use wsrf_core::snapshot::MAX_NESTING;

/// The root of the instance that a copy is local to, and the copy's original.
type CopyKey = (InstanceId, InstanceId);

/// The copies that several actors of one instance use.
pub(super) type SharedLocals = RefCell<FxHashMap<CopyKey, InstanceId>>;

/// The copies that one scene's rows make for a new actor.
pub(super) struct Locals<'a> {
    layer: &'a Layer<'a>,
    root: &'a Gd<Node>,
    copies: FxHashMap<CopyKey, Gd<Resource>>,
    /// The copies that are due a call of `setup_local_to_scene`.
    new: Vec<Gd<Resource>>,
    screens: Vec<Screen>,
}

/// A property that shows a viewport. A `ViewportTexture` that we copy would not know its scene,
/// so the property gets the viewport's own texture instead.
struct Screen {
    holder: Gd<Object>,
    property: StringName,
    scene: InstanceId,
    path: NodePath,
}

fn as_local(value: &Variant) -> Option<Gd<Resource>> {
    let is_object = value.get_type() == VariantType::OBJECT;
    let resource = is_object.then(|| value.try_to::<Gd<Resource>>().ok())?;
    resource.filter(|resource| resource.is_local_to_scene())
}

fn is_container(value: &Variant) -> bool {
    matches!(value.get_type(), VariantType::ARRAY | VariantType::DICTIONARY)
}

fn stored_properties(resource: &Gd<Resource>) -> impl Iterator<Item = reflect::Property> + use<> {
    reflect::properties(resource).into_iter().filter(reflect::Property::is_stored)
}

/// The Local to Scene resources in a value, and those in them. A copy has them in the same order.
pub(super) fn within(value: &Variant) -> Vec<Gd<Resource>> {
    fn collect(value: &Variant, depth: usize, found: &mut Vec<Gd<Resource>>) {
        if let Some(local) = as_local(value).filter(|local| !found.contains(local)) {
            found.push(local.clone());
            // Bulk data, such as an image's, holds no resources and is slow to read.
            let may_nest = |property: &reflect::Property| {
                use VariantType as Type;
                matches!(
                    property.declared,
                    Type::NIL | Type::OBJECT | Type::ARRAY | Type::DICTIONARY
                )
            };
            for property in stored_properties(&local).filter(may_nest) {
                collect(&engine::get(&local, &property.name), depth, found);
            }
        } else if depth < MAX_NESTING {
            value::items_of(value).iter().for_each(|item| collect(item, depth + 1, found));
        }
    }
    let mut found = Vec::new();
    collect(value, 0, &mut found);
    found
}

/// Whether the value holds a resource that may ask for `get_local_scene()`.
pub(super) fn needs_scene(value: &Variant) -> bool {
    let may_ask =
        |local: &Gd<Resource>| reflect::script_of(local).is_some() || local.is_a("ViewportTexture");
    within(value).iter().any(may_ask)
}

/// A deep copy of `stored`, with `map` applied to whatever is not a container.
fn copy_with(stored: &Variant, map: &mut dyn FnMut(&Variant) -> Variant) -> Variant {
    if !is_container(stored) {
        return map(stored);
    }
    let items: Vec<_> = value::items_of(stored).iter().map(|item| copy_with(item, map)).collect();
    value::filled(&value::emptied(stored), items)
}

impl<'a> Locals<'a> {
    pub fn new(layer: &'a Layer<'a>, root: &'a Gd<Node>) -> Self {
        Self { layer, root, copies: FxHashMap::default(), new: Vec::new(), screens: Vec::new() }
    }

    /// Sets a property of a node. `is_override` tells that another scene has made the node.
    pub fn write(&mut self, node: &Gd<Node>, property: &StoredProperty, is_override: bool) {
        let StoredProperty { name, value: stored, .. } = property;
        if let Some(original) = as_local(stored) {
            let scene = self.scene_of(node);
            let old = is_override.then(|| engine::get(node, name));
            return self.write_local(node.clone().upcast(), name, &original, scene, old);
        }
        if !is_container(stored) {
            return engine::set(node, name, &value::unshared(stored));
        }
        let scene = self.scene_of(node);
        let items = value::items_of(stored).into_iter().map(|item| match as_local(&item) {
            Some(original) => self.copy(&original, scene).to_variant(),
            None => copy_with(&item, &mut value::unshared),
        });
        let items: Vec<_> = items.collect();
        // An exported scene stores a container without its type, and the property would refuse that.
        let live = engine::get(node, name);
        let typed = if live.get_type() == stored.get_type() { &live } else { stored };
        engine::set(node, name, &value::filled(&value::emptied(typed), items));
    }

    /// Notes the copies that the engine has made for a property, so that later rows share them.
    pub fn note_copies(&mut self, node: &Gd<Node>, property: &StoredProperty) {
        let (scene, originals) = (self.scene_of(node), within(&property.value));
        if !originals.is_empty() {
            let keys = originals.iter().map(|original| (scene, original.instance_id()));
            self.copies.extend(keys.zip(within(&engine::get(node, property.name))));
        }
    }

    /// Call once all nodes are there, since a viewport is often below the node that shows it.
    pub fn finish(self) {
        for Screen { holder, property, scene, path } in self.screens {
            let viewport = match scene == self.layer.owner {
                true => self.layer.find(self.root, &plain(&path)),
                false => engine::node(scene).and_then(|scene| scene.get_node_or_null(&path)),
            };
            if let Some(viewport) = viewport.filter(|node| node.is_a("Viewport")) {
                let texture = engine::call(&viewport, name!("get_texture"), &[]);
                engine::set(&holder, &property, &texture);
            }
        }
        for copy in self.new {
            engine::call(&copy, name!("setup_local_to_scene"), &[]);
        }
    }

    /// The root of the instance that the node's resources are local to.
    fn scene_of(&self, node: &Gd<Node>) -> InstanceId {
        let is_instance = !node.get_scene_file_path().is_empty();
        let scene = if is_instance { Some(node.clone()) } else { node.get_owner() };
        scene.map_or(self.layer.owner, |scene| scene.instance_id())
    }

    /// `old` is the value that the property is overridden from.
    fn write_local(
        &mut self,
        holder: Gd<Object>,
        property: &StringName,
        original: &Gd<Resource>,
        scene: InstanceId,
        old: Option<Variant>,
    ) {
        let key = (scene, original.instance_id());
        let reusable = old.as_ref().and_then(as_local).filter(|old| {
            old.get_class() == original.get_class()
                && !self.copies.contains_key(&key)
                && !self.copies.values().any(|copy| copy == old)
        });
        let copy = match reusable {
            Some(old) => self.overwrite(old, original, scene),
            None if original.is_a("ViewportTexture") => {
                let path = engine::get(original, name!("viewport_path")).to();
                return self.screens.push(Screen {
                    holder,
                    property: property.clone(),
                    scene,
                    path,
                });
            }
            None => self.copy(original, scene),
        };
        engine::set(&holder, property, &copy.to_variant());
    }

    /// The engine writes an override into the copy that the node has already. The other nodes that
    /// share that copy then get the override too.
    fn overwrite(
        &mut self,
        mut old: Gd<Resource>,
        original: &Gd<Resource>,
        scene: InstanceId,
    ) -> Gd<Resource> {
        self.copies.insert((scene, original.instance_id()), old.clone());
        self.new.push(old.clone());
        old.reset_state();
        engine::set(&old, name!("script"), &engine::get(original, name!("script")));
        for property in stored_properties(original) {
            let inner = engine::get(&old, &property.name);
            self.write_inner(&old, original, &property.name, scene, Some(inner));
        }
        old
    }

    fn copy(&mut self, original: &Gd<Resource>, scene: InstanceId) -> Gd<Resource> {
        let key = (scene, original.instance_id());
        if let Some(copy) = self.copies.get(&key) {
            return copy.clone();
        }
        let is_shared = scene == self.layer.owner && self.is_used_outside(original);
        if let Some(copy) = is_shared.then(|| self.find_shared(original)).flatten() {
            return copy;
        }
        let copy = original.duplicate_resource();
        if is_shared {
            self.layer.shared_locals.borrow_mut().insert(key, copy.instance_id());
        }
        self.copies.insert(key, copy.clone());
        self.new.push(copy.clone());
        // `duplicate` shares containers and resources, and also a script's packed arrays.
        let may_be_shared = |property: &reflect::Property| {
            use VariantType as Type;
            property.is_variable()
                || matches!(property.declared, Type::OBJECT | Type::ARRAY | Type::DICTIONARY)
        };
        for property in stored_properties(original).filter(may_be_shared) {
            self.write_inner(&copy, original, &property.name, scene, None);
        }
        copy
    }

    /// Gives `copy` its own copy of one property of `original`.
    fn write_inner(
        &mut self,
        copy: &Gd<Resource>,
        original: &Gd<Resource>,
        property: &StringName,
        scene: InstanceId,
        old: Option<Variant>,
    ) {
        let stored = engine::get(original, property);
        if let Some(inner) = as_local(&stored) {
            return self.write_local(copy.clone().upcast(), property, &inner, scene, old);
        }
        // For any other object, `duplicate` has already chosen between sharing and copying.
        if old.is_some() || stored.get_type() != VariantType::OBJECT {
            let own = copy_with(&stored, &mut |item| match as_local(item) {
                Some(inner) => self.copy(&inner, scene).to_variant(),
                None => value::unshared(item),
            });
            engine::set(copy, property, &own);
        }
    }

    fn is_used_outside(&self, original: &Gd<Resource>) -> bool {
        let index = &self.layer.index;
        let mut paths = index.uses_of(original.instance_id()).iter().map(|it| index.path(it.row));
        paths.any(|path| self.layer.within_actor(path).is_none())
    }

    /// The copy that the nodes outside the actor have.
    fn find_shared(&self, original: &Gd<Resource>) -> Option<Gd<Resource>> {
        let (layer, id) = (self.layer, original.instance_id());
        let known = layer.shared_locals.borrow().get(&(layer.owner, id)).copied();
        let from_node = |found: &LocalUse| {
            let path = layer.index.path(found.row);
            let node = layer.find(self.root, path).filter(|node| {
                layer.within_actor(path).is_none()
                    && (path.is_empty() || self.scene_of(node) == layer.owner)
            })?;
            let copy = within(&engine::get(&node, &found.property)).get(found.position).cloned();
            copy.filter(|copy| copy.get_class() == original.get_class())
        };
        let copy = known
            .and_then(|known| Gd::try_from_instance_id(known).ok())
            .or_else(|| layer.index.uses_of(id).iter().find_map(from_node))?;
        layer.shared_locals.borrow_mut().insert((layer.owner, id), copy.instance_id());
        Some(copy)
    }
}
