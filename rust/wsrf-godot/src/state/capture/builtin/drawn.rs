//! What only some of the nodes that are drawn have: blend shapes, the instance parameters of their
//! shaders, and the materials that are part of their mesh.

use godot::classes::{Engine, Resource};
use godot::prelude::*;

use crate::engine::IsA;
use crate::engine::{self, name};
use crate::state::capture::layout::Source;
use crate::state::capture::rules::Role;
use crate::state::capture::{Field, Stage};
use crate::state::value::items_of;

/// No property can have this name.
const MESH_MATERIALS: &str = "mesh:materials";

pub fn is_drawn(node: &Gd<Node>) -> bool {
    node.is_a("CanvasItem") || node.is_a("GeometryInstance3D")
}

fn resource(node: &Gd<Node>, property: &StringName) -> Option<Gd<Resource>> {
    Gd::try_from_instance_id(engine::get(node, property).object_id_unchecked()?).ok()
}

fn row(object: &Gd<Object>, count: &StringName, item: &StringName) -> Vec<Variant> {
    let count = engine::call(object, count, &[]).try_to::<i64>().unwrap_or(0);
    (0..count).map(|at| engine::call(object, item, &[at.to_variant()])).collect()
}

/// The mesh of a node, unless its properties tell all about it.
fn bulk_mesh(node: &Gd<Node>) -> Option<Gd<Object>> {
    resource(node, name!("mesh")).filter(|mesh| mesh.is_a("ArrayMesh")).map(Gd::upcast)
}

fn materials_of(mesh: &Gd<Object>) -> Vec<Variant> {
    let mut materials = row(mesh, name!("get_surface_count"), name!("surface_get_material"));
    materials.retain(Variant::booleanize);
    materials
}

/// The fields in which a node can have materials of its own.
pub const MATERIALS: [&str; 4] =
    ["material", "material_override", "material_overlay", "surface_material_override"];

/// The properties that this node has beyond those of its class. `materials` are its getters for
/// [`MATERIALS`]. Without any of those, only its mesh counts, and neighbours mostly share that.
pub fn properties(
    node: &Gd<Node>,
    materials: &[engine::raw::Getter],
    mesh: Option<engine::raw::Getter>,
) -> Vec<(StringName, Source)> {
    let handle = engine::Handle::of(node);
    if materials.is_empty() || !materials.iter().all(|it| handle.reads_as(it, &[0])) {
        return find_properties(node);
    }
    let Some(mesh) = mesh.and_then(|it| handle.read(&it)) else {
        return Vec::new();
    };
    // Each node has to be made to list its shader's parameters.
    let is_lasting = |found: &[(StringName, Source)]| {
        found.iter().all(|(name, _)| !name.begins_with("instance_shader"))
    };
    crate::state::capture::batch::of_mesh(mesh[0], || find_properties(node), is_lasting)
}

fn find_properties(node: &Gd<Node>) -> Vec<(StringName, Source)> {
    let is_flat = node.is_a("CanvasItem");
    let (mut found, mut materials) = (Vec::new(), Vec::new());
    if is_flat {
        materials.push(engine::get(node, name!("material")));
    } else {
        materials.extend(
            [name!("material_override"), name!("material_overlay")].map(|it| engine::get(node, it)),
        );
    }
    if !is_flat && node.is_a("MeshInstance3D") {
        let count = name!("get_surface_override_material_count");
        materials.extend(row(&node.clone().upcast(), count, name!("get_active_material")));
        if let Some(mesh) = bulk_mesh(node) {
            let shapes = row(&mesh, name!("get_blend_shape_count"), name!("get_blend_shape_name"));
            found.extend(
                shapes
                    .iter()
                    .map(|it| (format!("blend_shapes/{it}").as_str().into(), Source::Instance)),
            );
            found.extend(
                (!materials_of(&mesh).is_empty())
                    .then(|| (MESH_MATERIALS.into(), Source::MeshMaterials)),
            );
        }
    }
    let is_shader = |it: &Variant| {
        it.booleanize() && it.try_to::<Gd<Object>>().is_ok_and(|it| it.is_a("ShaderMaterial"))
    };
    if materials.iter().any(is_shader) {
        found.extend(shader_parameters(node, is_flat).map(|name| (name, Source::Instance)));
    }
    found
}

/// Asking the server spares the node's whole list of properties, which is slow to make.
fn shader_parameters(node: &Gd<Node>, is_flat: bool) -> impl Iterator<Item = StringName> {
    let (rid, list) = match is_flat {
        true => (name!("get_canvas_item"), name!("canvas_item_get_instance_shader_parameter_list")),
        false => (name!("get_instance"), name!("instance_geometry_get_shader_parameter_list")),
    };
    let server = Engine::singleton().get_singleton("RenderingServer");
    let list = server
        .map(|server| engine::call(&server, list, &[engine::call(node, rid, &[])]))
        .unwrap_or_default();
    let name = |entry: Variant| entry.try_to::<VarDictionary>().ok()?.get("name");
    let names = Vec::from_iter(items_of(&list).into_iter().filter_map(name));
    if !names.is_empty() {
        // A node learns these names only as it lists them.
        node.get_property_list();
    }
    names.into_iter().map(|name| format!("instance_shader_parameters/{name}").as_str().into())
}

pub fn mesh_materials() -> Field {
    let read = |node: &Gd<Node>, _: &StringName| {
        VarArray::from_iter(bulk_mesh(node).iter().flat_map(materials_of)).to_variant()
    };
    Field {
        read: Some(read),
        role: Role::Fixed,
        ..Field::new(MESH_MATERIALS.into(), super::STORED, Stage::Other)
    }
}
