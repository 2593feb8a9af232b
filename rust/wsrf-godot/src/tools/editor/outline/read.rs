//! The two sources of an outline.

use std::rc::Rc;

use godot::classes::SceneState;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{At, Item, Outline, ROOT};
use crate::engine;

const OF_ANY_NODE: [&str; 3] = ["script", "metadata/wsrf_id", "metadata/wsrf_regions"];
const OF_WSRF_NODES: [&str; 8] = [
    "regions",
    "reset_policy",
    "reset_priority",
    "actor_origin",
    "extra_properties",
    "excluded_properties",
    "owned_resources",
    "instance_key",
];

impl Outline {
    /// The nodes that saving `root` would keep, with those of its scene instances. An instance
    /// that loads as a placeholder is left out: the game adds it as it would any other scene.
    pub fn of_nodes(root: &Gd<Node>) -> Self {
        let mut items: Vec<Item> = Vec::new();
        let mut places = FxHashMap::default();
        let mut pending = vec![(root.clone(), None::<At>)];
        while let Some((node, parent)) = pending.pop() {
            let owner = node.get_owner();
            let owner = owner.and_then(|owner| places.get(&owner.instance_id()).copied());
            let at = items.len();
            match parent {
                Some(_) if owner.is_none() || node.get_scene_instance_load_placeholder() => {
                    continue;
                }
                Some(parent) => items[parent].children.push(at),
                None => {}
            }
            places.insert(node.instance_id(), at);
            pending.extend(engine::children(&node).rev().map(|child| (child, Some(at))));
            items.push(Item { parent, owner, ..item_of(node) });
        }
        Self::new(items)
    }
}

fn item_of(node: Gd<Node>) -> Item {
    let mut item = Item {
        name: node.get_name().to_string(),
        class: node.get_class().to_string(),
        scene: node.get_scene_file_path().to_string(),
        ..Item::default()
    };
    let is_ours = item.is_state_node() || item.is_level_marker();
    let names = OF_ANY_NODE.iter().chain(OF_WSRF_NODES.iter().filter(|_| is_ours));
    let values = names.map(|&name| (name, node.get(name)));
    item.properties = values.filter(|(_, value)| !value.is_nil()).collect();
    item.node = Some(node);
    item
}

/// Outlines scene files, reading each once however often it is instanced.
#[derive(Default)]
pub struct Files {
    rows: FxHashMap<Gd<PackedScene>, Rc<[Row]>>,
}

/// One node of a scene file: a new one, or changes to one that another scene brings.
struct Row {
    name: String,
    parent: String,
    /// Empty for an instance, an inherited root and a changed node.
    class: String,
    /// The instanced scene or, for the root, the inherited one.
    instance: Option<Gd<PackedScene>>,
    index: Option<usize>,
    properties: Vec<(&'static str, Variant)>,
}

#[derive(Default)]
struct Draft {
    items: Vec<Item>,
    by_name: FxHashMap<(At, String), At>,
}

impl Files {
    /// `None` if the file does not load as a scene.
    pub fn outline(&mut self, path: &str) -> Option<Outline> {
        let scene = try_load::<PackedScene>(path).ok()?;
        let mut draft = Draft::default();
        draft.items.push(Item::default());
        self.lay_out(&scene, ROOT, &mut draft);
        Some(Outline::new(draft.items))
    }

    fn lay_out(&mut self, scene: &Gd<PackedScene>, root: At, draft: &mut Draft) {
        let rows = self.rows.entry(scene.clone());
        let rows = rows.or_insert_with(|| rows_of(scene).into()).clone();
        for (number, row) in rows.iter().enumerate() {
            let at = if number == 0 { Some(root) } else { draft.place(root, row) };
            // The engine also skips a change to a node that is gone.
            let Some(at) = at else { continue };
            if let Some(instance) = &row.instance {
                self.lay_out(instance, at, draft);
            }
            let item = &mut draft.items[at];
            if !row.class.is_empty() {
                item.class.clone_from(&row.class);
            }
            if at == ROOT {
                item.name.clone_from(&row.name);
            }
            for (name, value) in &row.properties {
                if value.is_nil() {
                    item.properties.remove(name);
                } else {
                    item.properties.insert(name, value.clone());
                }
            }
        }
        draft.items[root].scene = scene.get_path().to_string();
    }
}

impl Draft {
    fn place(&mut self, root: At, row: &Row) -> Option<At> {
        let child = |parent: At, name: &str| self.by_name.get(&(parent, name.to_owned())).copied();
        let mut steps = row.parent.split('/').filter(|step| *step != ".");
        let parent = steps.try_fold(root, child)?;
        if row.class.is_empty() && row.instance.is_none() {
            return child(parent, &row.name);
        }
        let at = self.items.len();
        self.items.push(Item {
            name: row.name.clone(),
            parent: Some(parent),
            owner: Some(root),
            ..Item::default()
        });
        self.by_name.insert((parent, row.name.clone()), at);
        let siblings = &mut self.items[parent].children;
        siblings.insert(row.index.unwrap_or(usize::MAX).min(siblings.len()), at);
        Some(at)
    }
}

fn rows_of(scene: &Gd<PackedScene>) -> Vec<Row> {
    let Some(state) = scene.get_state() else {
        return Vec::new();
    };
    (0..state.get_node_count()).map(|number| row_of(&state, number)).collect()
}

fn row_of(state: &Gd<SceneState>, number: i32) -> Row {
    let properties = (0..state.get_node_property_count(number)).filter_map(|property| {
        let name = state.get_node_property_name(number, property).to_string();
        let read = OF_ANY_NODE.iter().chain(&OF_WSRF_NODES).find(|read| **read == name)?;
        Some((*read, state.get_node_property_value(number, property)))
    });
    let parent = state.get_node_path_ex(number).for_parent(true).done();
    Row {
        name: state.get_node_name(number).to_string(),
        parent: parent.to_string(),
        class: state.get_node_type(number).to_string(),
        instance: state.get_node_instance(number),
        index: state.get_node_index(number).try_into().ok(),
        properties: properties.collect(),
    }
}
