//! Finds the actors that an actor is inside of, is connected to, or holds.

use crate::engine::signals;
use crate::engine::{self, Handle, marker_index, reflect, variables};
use crate::refs::connection::Connection;
use crate::world;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;
use wsrf_core::ownership::Evidence;

/// A connection between an actor and another.
pub(super) struct Link {
    pub connection: Connection,
    pub other: Key,
    /// The signal is this actor's.
    pub is_outgoing: bool,
}

/// What the actors that listen to a spawn, and the nearest one around it, do with it.
pub(super) fn evidence_at(spawn: Handle) -> Vec<(Key, Evidence)> {
    let kind = |link: Link| (link.other, evidence_of(&link.connection));
    let outgoing = scripted_nodes(spawn).iter().flat_map(Connection::outgoing).collect::<Vec<_>>();
    let listeners = outgoing.into_iter().filter_map(|it| link(spawn, it, true)).map(kind);
    let ancestry = spawn.ancestry(None);
    let around = world::with(|world| ancestry.iter().skip(1).find_map(|it| world.key_of(it.0)));
    listeners.chain(around.map(|actor| (actor, Evidence::CONTAINS))).collect()
}

/// What a connection from a spawn says of its listener.
pub(super) fn evidence_of(connection: &Connection) -> Evidence {
    if signals::exit_signals().contains(&&connection.signal) {
        Evidence::HEARS_EXIT
    } else {
        Evidence::LISTENS
    }
}

/// The actor's own node and those of its components that have a script. The game connects and
/// stores things only there.
pub(super) fn scripted_nodes(actor: Handle) -> Vec<Gd<Node>> {
    let Some(root) = &actor.node() else {
        return Vec::new();
    };
    let mut nodes = Vec::new();
    engine::walk(root, |node| {
        let is_component = node == root || !marker_index::ACTORS.has(node);
        if node == root || (is_component && reflect::script_of(node).is_some()) {
            nodes.push(node.clone());
        }
        is_component
    });
    nodes
}

/// The connections between this actor and others.
pub(super) fn connected(actor: Handle) -> Vec<Link> {
    let nodes = scripted_nodes(actor);
    let outgoing = nodes.iter().flat_map(Connection::outgoing).map(|it| (it, true));
    let incoming = nodes.iter().flat_map(Connection::incoming).map(|it| (it, false));
    outgoing.chain(incoming).filter_map(|(it, is_outgoing)| link(actor, it, is_outgoing)).collect()
}

fn link(actor: Handle, connection: Connection, is_outgoing: bool) -> Option<Link> {
    let end = if is_outgoing { connection.target.node() } else { connection.source.node() };
    let other = engine::ancestry(&end?).find(|it| marker_index::ACTORS.has(it))?.instance_id();
    let other = world::with(|world| world.key_of(other)).filter(|_| other != actor.id())?;
    Some(Link { connection, other, is_outgoing })
}

/// For each actor that one of `holders` holds, those that do.
pub(super) fn holders_among(holders: impl IntoIterator<Item = Key>) -> FxHashMap<Key, Vec<Key>> {
    let (mut found, mut asked) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    for holder in holders.into_iter().filter(|&holder| asked.insert(holder)) {
        for held in held_by(holder) {
            found.entry(held).or_default().push(holder);
        }
    }
    found
}

/// The actors whose own nodes the variables of `owner` point at, directly or from an array or a
/// dictionary. No getter runs, since the variables are read as they are for a baseline.
fn held_by(owner: Key) -> Vec<Key> {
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
