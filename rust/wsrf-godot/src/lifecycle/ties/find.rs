//! Finds the actors that an actor is inside of, is connected to, or holds.

use crate::engine::{self, Handle, marker_index, reflect, variables};
use crate::value::connection::Connection;
use crate::world::{self, World};
use godot::prelude::*;
use wsrf_core::Key;

/// A connection between an actor and another.
pub(super) struct Link {
    pub connection: Connection,
    pub other: Key,
    /// The signal is this actor's.
    pub is_outgoing: bool,
}

/// The nearest actor above this one.
pub(super) fn around(world: &World, actor: Handle) -> Option<Key> {
    actor.ancestry(None).iter().skip(1).find_map(|(node, _)| world.key_of(*node))
}

/// The actor's own node and those of its components that have a script. The game connects and
/// stores things only there.
fn scripted_nodes(actor: Handle) -> Vec<Gd<Node>> {
    let mut nodes = Vec::new();
    actor.node().inspect(|root| {
        engine::walk(root, |node| {
            let is_component = node == root || !marker_index::ACTORS.has(node);
            if node == root || (is_component && reflect::script_of(node).is_some()) {
                nodes.push(node.clone());
            }
            is_component
        });
    });
    nodes
}

/// Those to actors that listen to this one come first, since that is what a spawner does.
pub(super) fn connected(actor: Handle) -> Vec<Link> {
    let nodes = scripted_nodes(actor);
    let outgoing = nodes.iter().flat_map(Connection::outgoing).map(|it| (it.target.id(), it, true));
    let incoming =
        nodes.iter().flat_map(Connection::incoming).map(|it| (it.source.id(), it, false));
    let link = |(end, connection, is_outgoing): (InstanceId, Connection, bool)| {
        let owner =
            engine::ancestry(&engine::node(end)?).find(|it| marker_index::ACTORS.has(it))?;
        let owner = Some(owner.instance_id()).filter(|&owner| owner != actor.id())?;
        Some(Link { connection, is_outgoing, other: world::with(|world| world.key_of(owner))? })
    };
    outgoing.chain(incoming).filter_map(link).collect()
}

/// The actors whose own nodes the variables of `owner` point at, directly or from an array or a
/// dictionary. No getter runs, since the variables are read as they are for a baseline.
pub(super) fn held_by(owner: Key) -> Vec<Key> {
    let nodes = world::record(owner, |record| {
        let may_have_variables =
            record.data.first.as_ref().is_none_or(|it| it.baseline.is_scripted());
        record.nodes().filter(|_| may_have_variables)
    });
    let Some(nodes) = nodes.flatten() else {
        return Vec::new();
    };
    let held: Vec<_> = scripted_nodes(nodes.actor).iter().flat_map(nodes_in_variables).collect();
    world::with(|world| held.into_iter().filter_map(|node| world.key_of(node)).collect())
}

fn nodes_in_variables(node: &Gd<Node>) -> Vec<InstanceId> {
    let Some(script) = node.is_instance_valid().then(|| reflect::script_of(node)).flatten() else {
        return Vec::new();
    };
    let variables = reflect::variables(&script);
    let values = variables.iter().map(|variable| variables::read(node, &variable.name));
    let elements = |value: Variant| match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::DICTIONARY => {
            value.to::<AnyDictionary>().iter_shared().flat_map(<[_; 2]>::from).collect()
        }
        _ => vec![value],
    };
    values.flat_map(elements).filter_map(|value| value.object_id_unchecked()).collect()
}
