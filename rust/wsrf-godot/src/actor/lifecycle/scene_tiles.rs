//! The scene tiles of a `TileMapLayer` or a `TileMap`, which are placed actors that are known by their cell.
//!
//! The layer frees its tiles as it leaves the tree, is disabled or changes, and makes new ones
//! afterwards. None of that is a death.

use super::identity::Within;
use crate::engine::IsA;
use crate::engine::{self, name};
use crate::world;
use godot::prelude::*;
use wsrf_core::{Key, LocalId, StableId};

/// The id of an actor that its parent has just made for a cell.
pub(super) fn id_of(actor: &Gd<Node>, within: &Within) -> Option<StableId> {
    let parent = actor.get_parent()?;
    let id = |(number, layer): (usize, &Gd<Node>)| {
        let cell = cell_of(actor, layer)?;
        let layer = if number == 0 { String::new() } else { format!(",{number}") };
        let name = format!("@cell@{},{}{layer}", cell.x, cell.y);
        Some(within.id_of(&parent).child(&LocalId::path(name)))
    };
    // Several layers of a `TileMap` may have this scene in one cell. They make their tiles in order.
    let ids: Vec<_> = layers_of(&parent).iter().enumerate().filter_map(id).collect();
    let is_free = |id: &&StableId| {
        let holder = world::with(|world| world.records.find(**id)).and_then(world::actor);
        holder.is_none_or(|it| it.get_parent().as_ref() != Some(&parent) || !it.is_inside_tree())
    };
    ids.iter().find(is_free).or(ids.first()).copied()
}

/// Has the layers in a runtime actor's new nodes make their tiles, which they would do only at the
/// end of the frame. Those are its parts, so they have to come with it.
pub fn make_now(actor: &Gd<Node>) {
    let mut layers = Vec::new();
    engine::walk(actor, |node| {
        layers.extend(layers_of(node));
        true
    });
    for layer in layers.iter().filter(|it| engine::in_tree(it)) {
        engine::call(layer, name!("update_internals"), &[]);
    }
}

/// The layers whose tiles are the children of `parent`. A `TileMap` has its layers as internal
/// children.
fn layers_of(parent: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_layer = |node: &Gd<Node>| node.is_a("TileMapLayer");
    if parent.is_a("TileMap") {
        let children = (0..).map_while(|at| parent.get_child_ex(at).include_internal(true).done());
        children.take_while(is_layer).collect()
    } else {
        Vec::from_iter(Some(parent.clone()).filter(is_layer))
    }
}

/// The layer does not say which node it made for a cell. But it puts a tile at its cell's centre,
/// moved by the position that the tile's root has in its scene.
fn cell_of(actor: &Gd<Node>, layer: &Gd<Node>) -> Option<Vector2i> {
    let file = actor.get_scene_file_path();
    if file.is_empty() || engine::get(layer, name!("tile_set")).object_id_unchecked().is_none() {
        return None;
    }
    let position = engine::get(actor, name!("position")).try_to::<Vector2>().ok();
    // A tile that is not a `Node2D` or a `Control` has no position to tell its cell by.
    let position = position?;
    let cell_at = |centre: Vector2| {
        let cell = engine::call(layer, name!("local_to_map"), &[centre.to_variant()]);
        let found = engine::call(layer, name!("map_to_local"), std::slice::from_ref(&cell));
        let is_centre = found.try_to::<Vector2>().ok()?.distance_to(centre) < 0.01;
        (is_centre && scene_in(layer, &cell)?.get_path() == file).then(|| cell.try_to().ok())?
    };
    cell_at(position).or_else(|| cell_at(position - root_position(&try_load(&file).ok()?)?))
}

fn scene_in(layer: &Gd<Node>, cell: &Variant) -> Option<Gd<PackedScene>> {
    let ask = |method| engine::call(layer, method, std::slice::from_ref(cell));
    let tile_set: Gd<Object> = engine::get(layer, name!("tile_set")).try_to().ok()?;
    let (source, tile) =
        ([ask(name!("get_cell_source_id"))], [ask(name!("get_cell_alternative_tile"))]);
    let source = engine::call(&tile_set, name!("has_source"), &source)
        .booleanize()
        .then(|| engine::call(&tile_set, name!("get_source"), &source))?;
    let source = source.try_to::<Gd<Object>>().ok()?;
    if !source.is_a("TileSetScenesCollectionSource") {
        return None;
    }
    engine::call(&source, name!("get_scene_tile_scene"), &tile).try_to().ok()
}

fn root_position(scene: &Gd<PackedScene>) -> Option<Vector2> {
    let state = scene.get_state()?;
    let stored = |wanted: &str| {
        let mut properties = 0..state.get_node_property_count(0);
        let at = properties.find(|&at| state.get_node_property_name(0, at) == wanted)?;
        Some(state.get_node_property_value(0, at))
    };
    let offset = |side| stored(side).and_then(|offset| offset.try_to().ok());
    match (stored("position"), offset("offset_left"), offset("offset_top")) {
        (Some(position), ..) => position.try_to().ok(),
        (None, None, None) => root_position(&state.get_node_instance(0)?),
        (None, left, top) => Some(Vector2::new(left.unwrap_or(0.0), top.unwrap_or(0.0))),
    }
}

/// Call this as an actor's state node exits the tree. Returns whether it is a tile that goes
/// because of its layer: that is about to free it, or has queued it because it was disabled.
pub(super) fn is_cleared_by_layer(key: Key, is_being_freed: bool) -> bool {
    let is_tile = world::is(key, |it| it.data.extra().is_some_and(|extra| extra.is_scene_tile));
    let parent = world::actor(key).filter(|_| is_tile).and_then(|it| it.get_parent());
    let layers = parent.as_ref().map(layers_of).unwrap_or_default();
    let is_disabled = |layer: &Gd<Node>| !engine::get(layer, name!("enabled")).booleanize();
    !layers.is_empty() && (!is_being_freed || layers.iter().all(is_disabled))
}
