//! Turns the values that a scene file stores into those of one new actor.

use crate::engine::{self, name, reflect};
use crate::value;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// A copy of `stored` with each item mapped. A container takes `live`'s type, since an exported
/// scene stores it without one and the property would refuse it.
pub(super) fn copy_typed(
    stored: &Variant,
    live: &Variant,
    map: &mut dyn FnMut(&Variant) -> Variant,
) -> Variant {
    if ![VariantType::ARRAY, VariantType::DICTIONARY].contains(&stored.get_type()) {
        return map(stored);
    }
    let is_typed =
        live.get_type() == stored.get_type() && live.call(name!("is_typed"), &[]).booleanize();
    let items: Vec<_> =
        value::items_of(stored).iter().map(|item| copy_typed(item, &Variant::nil(), map)).collect();
    value::filled(&value::emptied(if is_typed { live } else { stored }), items)
}

/// The new actor's copies of resources that are local to the scene: one each, however often used.
#[derive(Default)]
pub(super) struct Locals {
    copies: FxHashMap<InstanceId, Variant>,
    /// The properties that show a viewport, with its path. Only the engine can tell a copied
    /// `ViewportTexture` its scene, so these get the viewport's own texture instead.
    screens: Vec<(Gd<Object>, StringName, NodePath)>,
}

impl Locals {
    pub fn write(&mut self, holder: Gd<Object>, property: StringName, stored: &Variant) {
        let texture = stored.try_to::<Gd<Resource>>().ok();
        match texture.filter(|texture| texture.is_class("ViewportTexture")) {
            Some(texture) => {
                let path = engine::get(&texture, name!("viewport_path")).to();
                self.screens.push((holder, property, path));
            }
            None => {
                let live = engine::get(&holder, &property);
                let own = copy_typed(stored, &live, &mut |value| self.copy(value));
                engine::set(&holder, &property, &own);
            }
        }
    }

    /// Call once all nodes are there, since a viewport is often below the node that shows it.
    pub fn show_viewports(self, find: impl Fn(&NodePath) -> Option<Gd<Node>>) {
        for (holder, property, path) in self.screens {
            if let Some(viewport) = find(&path).filter(|node| node.is_class("Viewport")) {
                engine::set(
                    &holder,
                    &property,
                    &engine::call(&viewport, name!("get_texture"), &[]),
                );
            }
        }
    }

    fn copy(&mut self, value: &Variant) -> Variant {
        let Some(original) =
            value.try_to::<Gd<Resource>>().ok().filter(|resource| resource.is_local_to_scene())
        else {
            return value::unshared(value);
        };
        if let Some(copy) = self.copies.get(&original.instance_id()) {
            return copy.clone();
        }
        let copy = original.duplicate_resource();
        self.copies.insert(original.instance_id(), copy.to_variant());
        let may_nest = [VariantType::OBJECT, VariantType::ARRAY, VariantType::DICTIONARY];
        for property in reflect::properties(&copy)
            .into_iter()
            .filter(|property| property.is_stored() && may_nest.contains(&property.declared))
        {
            let inner = engine::get(&copy, &property.name);
            self.write(copy.clone().upcast(), property.name, &inner);
        }
        engine::call(&copy, name!("setup_local_to_scene"), &[]);
        copy.to_variant()
    }
}
