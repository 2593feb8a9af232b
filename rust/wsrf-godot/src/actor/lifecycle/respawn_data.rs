//! What a respawn will need of the node that it replaces.

use crate::engine::Handle;
use crate::engine::{self, marker_index};
use crate::refs::connection::Connection;
use crate::state::capture::Component;
use crate::state::value::NodeRef;
use crate::world;
use rustc_hash::FxHashSet;
use wsrf_core::Key;

/// Notes the connections that cross the actor's boundary, and who has authority over its nodes.
/// Finding them is slow, so it waits until the actor leaves.
/// Returns the connections from outside to the actor.
pub fn note(key: Key) -> Vec<Connection> {
    let Some(Some((nodes, first_baseline))) = world::record(key, |record| {
        let is_noted = record.data.extra().is_some_and(|extra| extra.respawn.is_noted);
        // New nodes that never had their state have none of the connections that play made.
        let is_stand_in = is_noted && record.needs_state();
        Some((record.nodes()?, record.data.first.clone().filter(|_| !is_stand_in)?))
    }) else {
        return Vec::new();
    };
    first_baseline.baseline.prefetch_scripts();
    let components = &first_baseline.baseline.components;
    let own = components.iter().filter_map(Component::handle).chain([nodes.state]);
    let own = Vec::from_iter(own.filter(|it| it.is_alive()));
    engine::signals::prefetch(own.iter().map(|it| it.id()));
    let scripted =
        Vec::from_iter(own.iter().filter_map(|it| it.look(|it| it.script().map(|_| it.node()))?));
    let scripts = scripted.iter().filter_map(engine::raw::script_id);
    // A lambda that does not use `self` belongs to its script.
    let mut inside = FxHashSet::with_capacity_and_hasher(2 * own.len(), Default::default());
    inside.extend(own.iter().map(|it| it.id()).chain(scripts));
    let from_outside = |node: &Handle| {
        engine::signals::games_incoming_where(node.id(), |source, _| !inside.contains(&source))
    };
    let incoming: Vec<_> = own.iter().flat_map(from_outside).filter_map(Connection::of).collect();
    let to_outside = |node: &Handle| {
        engine::signals::outgoing_where(node.id(), |it| it.is_none_or(|it| !inside.contains(&it)))
    };
    let outgoing =
        own.iter().flat_map(to_outside).filter_map(Connection::of).filter(|connection| {
            !inside.contains(&connection.target.id())
                || connection.relays_beyond(own.iter().map(|it| it.id()))
        });
    let mut connections: Vec<_> =
        outgoing.map(|connection| (connection.target.id(), connection)).collect();
    connections.extend(
        incoming
            .iter()
            .filter(|connection| !connection.is_lambda())
            .map(|connection| (connection.source.id(), connection.clone())),
    );
    let mut authorities: Vec<_> =
        own.iter().filter_map(|node| Some((node.id(), node.authority()?))).collect();
    if authorities.iter().all(|(_, authority)| *authority == 1) {
        authorities.clear();
    }
    let old_signals = crate::refs::relays::note_old(&scripted);
    world::with(|world| {
        let peer = |other| {
            let actor = engine::ancestry(&engine::node(other)?)
                .find(|above| marker_index::ACTORS.has(above))?;
            Some(world.registration(actor.instance_id())?.key).filter(|&peer| peer != key)
        };
        let connections =
            connections.into_iter().map(|(other, connection)| (connection, peer(other))).collect();
        let Some(record) = world.records.get_mut(key) else {
            return;
        };
        let respawn = &mut record.data.extra_mut().respawn;
        (respawn.is_noted, respawn.old_signals) = (true, Some(old_signals));
        respawn.authorities = authorities
            .into_iter()
            .map(|(node, authority)| (NodeRef::new(node), authority))
            .collect();
        respawn.connections.set(connections);
    });

    incoming
}
