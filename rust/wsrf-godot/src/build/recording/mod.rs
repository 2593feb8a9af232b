//! An actor that no scene file describes, noted node by node as it first enters the tree.

pub(super) mod property_list;
mod rebuild;
mod values;

pub(super) use property_list::clear;

use super::{Part, Recipe, Source};
use crate::engine::{self, raw, reflect};
use crate::refs::connection::Connection;
use crate::state::value::NodeRef;
use godot::classes::ResourceLoader;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use values::RecordedValues;

/// The nodes of an actor, as they were before its `_ready`.
pub struct Recording {
    root: Source,
    /// Has a part for each of the nodes but the first.
    recipe: Recipe,
    /// Parents first.
    nodes: Vec<RecordedNode>,
    positions: FxHashMap<InstanceId, usize>,
    connections: Vec<Connection>,
}

/// What a node had beyond its place in the recipe.
struct RecordedNode {
    node: NodeRef,
    name: StringName,
    /// It is set even if a node that stands for no scene file has to be made instead.
    file: GString,
    owner: Option<NodeRef>,
    is_unique: bool,
    groups: Vec<StringName>,
    /// `None` if a getter has freed the node before its turn.
    values: Option<RecordedValues>,
}

impl Recording {
    /// The scene that the actor is an instance of, if any.
    pub fn scene(&self) -> Option<String> {
        Some(self.root.scene.to_string()).filter(|it| !it.is_empty())
    }
    pub(super) fn of(actor: &Gd<Node>) -> Self {
        let mut nodes = Vec::new();
        engine::walk(actor, |node| {
            let is_authored = node == actor || !is_made_by_script(node, actor);
            nodes.extend(is_authored.then(|| node.clone()));
            is_authored
        });
        let positions: FxHashMap<_, _> = nodes.iter().map(Gd::instance_id).zip(0..).collect();
        let (root, recipe) = (source_of(actor), recipe_of(&nodes, &positions));
        let mut rows: Vec<_> = nodes.iter().map(RecordedNode::of).collect();
        let crosses = |connection: &Connection| !positions.contains_key(&connection.source.id());
        let incoming: Vec<_> = nodes.iter().flat_map(Connection::incoming).collect();
        // Only an actor that a scene owns can have the editor's connections across its boundary.
        // Asking for each of a node's signals is slow, but only that gives their listeners' order.
        let is_owned = rows[0].owner.is_some();
        let has_any = is_owned || !incoming.iter().all(crosses);
        let sources = nodes.iter().filter(|_| has_any);
        let mut connections: Vec<_> = sources.flat_map(Connection::outgoing).collect();
        connections.extend(incoming.iter().filter(|it| is_owned && crosses(it)).cloned());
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
            row.values = Some(RecordedValues::of(node, &raw::class_name(node)));
        }
        Self { root, recipe, nodes: rows, positions, connections }
    }

    pub(super) fn has(&self, node: InstanceId) -> bool {
        self.positions.contains_key(&node)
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
    // Children enter in order, so one after the state node is in the tree only if it was added there.
    let entered_early = !actor.is_node_ready()
        && parent == *actor
        && state.is_some_and(|state| state.get_index() < node.get_index());
    entered_early || (actor.is_node_ready() && !actor.get_scene_file_path().is_empty())
}

/// A scene that was packed in memory cannot be loaded, so its nodes are made one by one.
fn source_of(node: &Gd<Node>) -> Source {
    let source = Source::of(node);
    let is_lost = !source.scene.is_empty() && !ResourceLoader::singleton().exists(&source.scene);
    if is_lost { Source { scene: GString::new(), ..source } } else { source }
}

fn recipe_of(nodes: &[Gd<Node>], positions: &FxHashMap<InstanceId, usize>) -> Recipe {
    let parent_of = |node: &Gd<Node>| positions.get(&node.get_parent()?.instance_id()).copied();
    let parents: Vec<_> = nodes.iter().map(|node| parent_of(node).unwrap_or(0)).collect();
    let names = nodes.iter().map(|node| node.get_name().to_string());
    let paths = wsrf_core::address::paths(parents.iter().copied().zip(names));
    let mut counts = vec![0; nodes.len()];
    let parts = nodes.iter().zip(parents).zip(paths).skip(1).map(|((node, parent), path)| {
        counts[parent] += 1;
        Part { path, index: counts[parent] - 1, source: source_of(node) }
    });
    Recipe(parts.collect())
}

impl RecordedNode {
    fn of(node: &Gd<Node>) -> Self {
        Self {
            node: NodeRef::new(node.instance_id()),
            name: node.get_name(),
            file: node.get_scene_file_path(),
            owner: node.get_owner().map(|owner| NodeRef::new(owner.instance_id())),
            is_unique: node.is_unique_name_in_owner(),
            groups: node.get_groups().iter_shared().filter(|it| !it.begins_with("_")).collect(),
            values: None,
        }
    }
}
