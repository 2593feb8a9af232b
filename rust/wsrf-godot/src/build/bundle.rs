//! The tables of a `PackedScene`, as its `_bundled` property gives them.
//!
//! `SceneState` does not tell which properties hold nodes, nor the ids by which the engine finds a
//! renamed node. These tables do. They are also the format of binary scene files, so they are stable.

use crate::engine::{self, name};
use godot::prelude::*;
use std::cell::OnceCell;
use std::ops::Range;

/// The engine sets this bit on a node number that is a path, on an instance that is a
/// placeholder, and on the name of a property that holds nodes.
const FLAG: i32 = 1 << 30;
/// The class of a row whose node comes from another scene.
const INSTANTIATED: i32 = i32::MAX;
/// A row's name shares one number with its index among its siblings.
const NAME_BITS: u32 = 18;

pub(super) struct Bundle {
    pub rows: Vec<Row>,
    pub connections: Vec<ConnectionRow>,
    /// The scene that this one inherits.
    pub base: Option<Gd<PackedScene>>,
    numbers: PackedInt32Array,
    texts: PackedStringArray,
    names: Vec<OnceCell<StringName>>,
    values: VarArray,
    node_paths: VarArray,
    id_paths: VarArray,
}

/// What a scene says about one node.
pub(super) struct Row {
    pub parent: i32,
    /// Its place among its siblings, or -1 for the end.
    pub index: i32,
    /// The `unique_id` in the scene file, or 0.
    pub id: i32,
    class: i32,
    name: i32,
    instance: i32,
    properties: Range<usize>,
    groups: Range<usize>,
}

pub(super) struct ConnectionRow {
    /// The numbers of the source and of the target.
    pub ends: [i32; 2],
    pub signal: i32,
    pub method: i32,
    pub flags: i32,
    pub binds: Vec<i32>,
    pub unbinds: i32,
}

/// Where a row's node comes from.
pub(super) enum Source<'a> {
    Class(&'a StringName),
    Instance(Gd<PackedScene>),
    Placeholder(GString),
    /// An instance or the inherited scene has made it, and the row only changes it.
    Existing,
}

/// How a row or a connection names a node.
pub(super) enum NodeAddress {
    Row(usize),
    /// The ids lead to the node if the path no longer does.
    Path(NodePath, PackedInt32Array),
}

#[derive(Clone)]
pub(super) struct StoredProperty<'a> {
    pub name: &'a StringName,
    pub value: Variant,
    /// Whether the value has a path in the place of each node.
    pub holds_nodes: bool,
}

impl Row {
    pub fn makes_node(&self) -> bool {
        self.class != INSTANTIATED || self.instance >= 0
    }

    pub fn is_from_other_scene(&self) -> bool {
        self.class == INSTANTIATED
    }
}

impl Bundle {
    /// Returns `None` for an empty scene.
    pub fn of(scene: &Gd<PackedScene>) -> Option<Self> {
        let tables: VarDictionary = engine::get(scene, name!("_bundled")).try_to().ok()?;
        fn table<T: FromGodot + Default>(tables: &VarDictionary, key: &str) -> T {
            tables.get(key).and_then(|table| table.try_to().ok()).unwrap_or_default()
        }
        let numbers: PackedInt32Array = table(&tables, "nodes");
        let texts: PackedStringArray = table(&tables, "names");
        let values: VarArray = table(&tables, "variants");
        let ids: PackedInt32Array = table(&tables, "node_ids");
        let base = tables.get("base_scene").and_then(|at| values.get(at.to::<u32>() as usize));
        Some(Self {
            rows: read_rows(numbers.as_slice(), ids.as_slice()).filter(|rows| !rows.is_empty())?,
            connections: read_connections(table::<PackedInt32Array>(&tables, "conns").as_slice())?,
            base: base.and_then(|base| base.try_to().ok()),
            names: vec![OnceCell::new(); texts.len()],
            node_paths: table(&tables, "node_paths"),
            id_paths: table(&tables, "id_paths"),
            numbers,
            texts,
            values,
        })
    }

    pub fn name(&self, at: i32) -> &StringName {
        self.names[at as usize].get_or_init(|| (&self.texts[at as usize]).into())
    }

    pub fn value(&self, at: i32) -> Variant {
        self.values.at(at as usize)
    }

    pub fn node_name(&self, row: &Row) -> &StringName {
        self.name(row.name)
    }

    pub fn node_name_chars(&self, row: &Row) -> &[char] {
        self.texts[row.name as usize].chars()
    }

    pub fn address(&self, node: i32) -> NodeAddress {
        let at = (node & !FLAG) as usize;
        if node & FLAG == 0 {
            return NodeAddress::Row(at);
        }
        let ids = self.id_paths.get(at).and_then(|ids| ids.try_to().ok());
        NodeAddress::Path(self.node_paths.at(at).to(), ids.unwrap_or_default())
    }

    pub fn source(&self, row: &Row) -> Source<'_> {
        match row.instance {
            ..0 if row.class == INSTANTIATED => Source::Existing,
            ..0 => Source::Class(self.name(row.class)),
            at if at & FLAG != 0 => Source::Placeholder(self.value(at & !FLAG).stringify()),
            at => self.value(at).try_to().map_or(Source::Existing, Source::Instance),
        }
    }

    pub fn properties(&self, row: &Row) -> impl Iterator<Item = StoredProperty<'_>> {
        self.numbers.as_slice()[row.properties.clone()].chunks_exact(2).map(|pair| StoredProperty {
            name: self.name(pair[0] & !FLAG),
            value: self.value(pair[1]),
            holds_nodes: pair[0] & FLAG != 0,
        })
    }

    pub fn groups(&self, row: &Row) -> impl Iterator<Item = &StringName> {
        self.numbers.as_slice()[row.groups.clone()].iter().map(|&at| self.name(at))
    }
}

fn read_rows(numbers: &[i32], ids: &[i32]) -> Option<Vec<Row>> {
    let (mut rows, mut at) = (Vec::new(), 0);
    while let Some(&[parent, _owner, class, name, instance, count]) = numbers.get(at..at + 6) {
        let properties = at + 6..at + 6 + 2 * count as usize;
        let first_group = properties.end + 1;
        at = first_group + *numbers.get(properties.end)? as usize;
        rows.push(Row {
            parent,
            index: (name as u32 >> NAME_BITS) as i32 - 1,
            id: ids.get(rows.len()).copied().unwrap_or_default(),
            class,
            name: name & ((1 << NAME_BITS) - 1),
            instance,
            properties,
            groups: first_group..at,
        });
    }
    Some(rows)
}

fn read_connections(mut numbers: &[i32]) -> Option<Vec<ConnectionRow>> {
    let mut connections = Vec::new();
    while let &[source, target, signal, method, flags, count, ref rest @ ..] = numbers {
        let (binds, rest) = rest.split_at_checked(count as usize)?;
        let (&unbinds, rest) = rest.split_first()?;
        let (ends, binds) = ([source, target], binds.to_vec());
        connections.push(ConnectionRow { ends, signal, method, flags, binds, unbinds });
        numbers = rest;
    }
    Some(connections)
}

/// A scene whose root is an `InstancePlaceholder`. Only a scene can make one.
pub(super) fn placeholder_scene(path: &GString) -> Gd<PackedScene> {
    scene_of_one_row([0, FLAG], name!("Node"), path.to_variant(), &[])
}

/// A scene that has only a root.
pub(super) fn scene_of_class(class: &StringName, name: &StringName) -> Gd<PackedScene> {
    scene_of_one_row([1, -1], name, class.to_variant(), &[])
}

/// A scene that inherits `base`, and overrides these properties of its root.
pub(super) fn inherited_scene(
    base: &Gd<PackedScene>,
    name: &StringName,
    properties: &[StoredProperty],
) -> Gd<PackedScene> {
    scene_of_one_row([INSTANTIATED, -1], name, base.to_variant(), properties)
}

fn scene_of_one_row(
    [class, instance]: [i32; 2],
    name: &StringName,
    origin: Variant,
    properties: &[StoredProperty],
) -> Gd<PackedScene> {
    let count = properties.len() as i32;
    let pairs = (1..=count).flat_map(|at| [at, at]);
    let row = [-1, -1, class, 0, instance, count].into_iter().chain(pairs).chain([0]);
    // A root that has a class has no properties, so that class is the second name.
    let class_name = origin.try_to::<StringName>().ok().filter(|_| class == 1);
    let names =
        properties.iter().map(|property| property.name).chain(&class_name).map(GString::from);
    let values = properties.iter().map(|property| property.value.clone());
    let mut tables = vdict! {
        "names" => &[GString::from(name)].into_iter().chain(names).collect::<PackedStringArray>(),
        "variants" => &[origin].into_iter().chain(values).collect::<VarArray>(),
        "nodes" => &row.collect::<PackedInt32Array>(),
        "node_count" => 1,
        "conns" => &PackedInt32Array::new(),
        "conn_count" => 0,
    };
    if class == INSTANTIATED {
        tables.set("base_scene", 0);
    }
    let scene = PackedScene::new_gd();
    engine::set(&scene, name!("_bundled"), &tables.to_variant());
    scene
}
