//! An actor that no scene file describes, noted node by node as it first enters the tree.

use super::{Built, attach, complete, construct};
use crate::engine::{self, raw, reflect, variables};
use crate::value::{NodeRef, Value, connection::Connection, identical};
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;

pub struct Recording {
    /// Parents first.
    rows: Vec<Row>,
    positions: FxHashMap<InstanceId, usize>,
    connections: Vec<Connection>,
}

struct Row {
    node: NodeRef,
    parent: usize,
    class: StringName,
    name: StringName,
    script: Option<Gd<Script>>,
    file: GString,
    owner: Option<NodeRef>,
    is_unique: bool,
    groups: Vec<StringName>,
    values: Vec<(StringName, Value)>,
    /// Objects that cannot be copied. A new node gets them unless it has made its own.
    borrowed: Vec<(StringName, Variant)>,
}

impl Recording {
    pub(super) fn of(actor: &Gd<Node>) -> Self {
        let mut nodes = Vec::new();
        engine::walk(actor, |node| {
            let is_authored = node == actor || !is_made_by_script(node, actor);
            nodes.extend(is_authored.then(|| node.clone()));
            is_authored
        });
        let positions: FxHashMap<_, _> = nodes.iter().map(Gd::instance_id).zip(0..).collect();
        let mut rows: Vec<_> = nodes.iter().map(|node| Row::of(node, &positions)).collect();
        let crosses = |connection: &Connection| !positions.contains_key(&connection.source.id());
        let mut connections: Vec<_> = nodes.iter().flat_map(Connection::outgoing).collect();
        connections.extend(nodes.iter().flat_map(Connection::incoming).filter(crosses));
        // Those from code are either made again by that code, or noted when the actor dies.
        connections.retain(|connection| {
            connection.is_from_editor()
                || (connection.method().is_some()
                    && !crosses(connection)
                    && positions.contains_key(&connection.target.id()))
        });
        // Getters are game code, so they come last.
        for (row, node) in rows.iter_mut().zip(&nodes).filter(|(_, node)| node.is_instance_valid())
        {
            row.values = stored_values(node, &row.class);
            let skipped = row.values.iter().filter(|(_, value)| matches!(value, Value::Skipped));
            let borrowed = skipped.map(|(name, _)| (name.clone(), variables::read(node, name)));
            row.borrowed =
                borrowed.filter(|(_, value)| value.get_type() == VariantType::OBJECT).collect();
        }
        Self { rows, positions, connections }
    }

    pub(super) fn has(&self, node: InstanceId) -> bool {
        self.positions.contains_key(&node)
    }

    pub(super) fn build(&self) -> Result<Built, String> {
        complete(Built::of(construct(&self.rows[0].class)?), |built| {
            let nodes = self.make_nodes(&built.root)?;
            let new: FxHashMap<_, _> = self
                .rows
                .iter()
                .zip(&nodes)
                .map(|(row, node)| (row.node.id(), node.instance_id_unchecked()))
                .collect();
            let replace = |old: &NodeRef| {
                new.get(&old.id()).map_or_else(|| old.clone(), |new| NodeRef::new(*new))
            };
            // As in a scene, a node that is not there yet keeps its place in a list.
            let or_null = |old: &NodeRef| {
                Some(Value::Node(replace(old)))
                    .filter(|node| !node.is_gone())
                    .unwrap_or(Value::Plain(Variant::nil()))
            };
            for (at, (row, node)) in self.rows.iter().zip(&nodes).enumerate() {
                for (property, value) in &row.values {
                    let value = value.with_nodes(&or_null);
                    match value {
                        // Reading first is an error for an item that this adds, such as a bone.
                        Value::Plain(_) if property.contains("/") => {
                            engine::set(node, property, &value.build(&Variant::nil()))
                        }
                        _ => value.restore(node, property),
                    }
                }
                for (property, object) in row
                    .borrowed
                    .iter()
                    .filter(|(name, _)| !variables::read(node, name).booleanize())
                {
                    engine::set(node, property, object);
                }
                if !node.is_instance_valid() {
                    continue;
                }
                let mut node = node.clone();
                row.groups
                    .iter()
                    .for_each(|group| node.add_to_group_ex(group).persistent(true).done());
                node.set_scene_file_path(&row.file);
                node.set_unique_name_in_owner(row.is_unique);
                match row
                    .owner
                    .as_ref()
                    .filter(|_| at > 0)
                    .map(|owner| (new.contains_key(&owner.id()), replace(owner)))
                {
                    Some((true, owner)) => {
                        owner.node().iter().for_each(|owner| node.set_owner(owner))
                    }
                    Some((false, owner)) => built.owned.push((node.instance_id(), owner.id())),
                    None => {}
                }
            }
            for connection in &self.connections {
                let is_inner = new.contains_key(&connection.source.id())
                    && new.contains_key(&connection.target.id());
                let connection = connection.with_nodes(&replace);
                if is_inner && connection.is_from_editor() {
                    connection.make()
                } else {
                    built.connections.push(connection)
                }
            }
            Ok(())
        })
    }

    fn make_nodes(&self, root: &Gd<Node>) -> Result<Vec<Gd<Node>>, String> {
        let mut nodes: Vec<Gd<Node>> = Vec::with_capacity(self.rows.len());
        let mut taken = vec![0; self.rows.len()];
        for row in &self.rows {
            let mut node = match nodes.get(row.parent).cloned() {
                None => root.clone(),
                Some(parent) if !parent.is_instance_valid() => {
                    return Err("a script freed one of its nodes while it was being made".into());
                }
                Some(mut parent) => {
                    // A child that `_init` has made is the recorded one, and must not be doubled.
                    let index = taken[row.parent];
                    taken[row.parent] += 1;
                    let made = (index < parent.get_child_count())
                        .then(|| parent.get_child(index))
                        .flatten();
                    match made.filter(|made| raw::class_name(made) == row.class) {
                        Some(made) => made,
                        None => construct(&row.class).inspect(|node| parent.add_child(node))?,
                    }
                }
            };
            if engine::own_name(&row.name).is_some() {
                node.set_name(&row.name);
            }
            if let Some(script) = row
                .script
                .as_ref()
                .filter(|script| reflect::script_of(&node).as_ref() != Some(script))
            {
                attach(&node, Some(script))?;
            }
            nodes.push(node);
        }
        Ok(nodes)
    }
}

/// Whether the actor's own `_enter_tree` or `_ready` has added the node, and so will again.
fn is_made_by_script(node: &Gd<Node>, actor: &Gd<Node>) -> bool {
    let Some(parent) =
        node.get_parent().filter(|_| node.get_owner().is_none() && node.is_inside_tree())
    else {
        return false;
    };
    let state = engine::marker_index::ACTORS
        .of(actor.instance_id())
        .and_then(|marker| engine::node(marker.node));
    if reflect::script_of(&parent).is_none() || state.as_ref() == Some(node) {
        return false;
    }
    // Children enter in order, so one behind the state node is in the tree only if it was added there.
    let entered_early = !actor.is_node_ready()
        && parent == *actor
        && state.is_some_and(|state| state.get_index() < node.get_index());
    entered_early || (actor.is_node_ready() && !actor.get_scene_file_path().is_empty())
}

impl Row {
    fn of(node: &Gd<Node>, positions: &FxHashMap<InstanceId, usize>) -> Self {
        Self {
            node: NodeRef::new(node.instance_id()),
            parent: node
                .get_parent()
                .and_then(|parent| positions.get(&parent.instance_id()).copied())
                .unwrap_or(0),
            class: raw::class_name(node),
            name: node.get_name(),
            script: reflect::script_of(node),
            file: node.get_scene_file_path(),
            owner: node.get_owner().map(|owner| NodeRef::new(owner.instance_id())),
            is_unique: node.is_unique_name_in_owner(),
            groups: node
                .get_groups()
                .iter_shared()
                .filter(|group| !group.begins_with("_"))
                .collect(),
            values: Vec::new(),
            borrowed: Vec::new(),
        }
    }
}

fn stored_values(node: &Gd<Node>, class: &StringName) -> Vec<(StringName, Value)> {
    let properties = reflect::properties(node)
        .into_iter()
        .filter(|property| property.is_stored() || property.is_variable());
    let read = |property: reflect::Property| {
        let live = variables::read(node, &property.name);
        let default =
            || ClassDb::singleton().class_get_property_default_value(class, &property.name);
        let is_default = !property.is_variable() && identical(&default(), &live);
        (!is_default).then(|| Some((property.name.clone(), Value::capture(&live).ok()?))).flatten()
    };
    properties.filter_map(read).collect()
}
