//! What a respawn will need of the node that it replaces.

use crate::engine::{self, marks, reflect};
use crate::value::{Tracked, link::Link};
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::Key;

/// Notes the connections that cross the actor's boundary, and who has authority over its nodes.
/// Finding them is slow, so it waits until the actor leaves.
/// Returns the connections through which the actor hears from outside.
pub fn note(key: Key) -> Vec<Link> {
    let Some(Some((nodes, known))) = world::body(key, |body| {
        let is_stand_in = body.rare().is_some_and(|rare| rare.has_remains) && body.is_awaiting;
        Some((body.nodes?, body.known.clone().filter(|_| !is_stand_in)?))
    }) else {
        return Vec::new();
    };
    let components = known.baseline.components.iter().filter_map(|component| component.node());
    let own: Vec<_> = components.chain(nodes.state.node()).collect();
    let scripts = own.iter().filter_map(reflect::script_of).map(|script| script.instance_id());
    // A lambda that does not use `self` belongs to its script.
    let inside: FxHashSet<_> = own.iter().map(Gd::instance_id).chain(scripts).collect();
    let incoming: Vec<_> = own
        .iter()
        .flat_map(Link::incoming)
        .filter(|link| !inside.contains(&link.source.id()))
        .collect();
    let outgoing = own
        .iter()
        .flat_map(Link::outgoing)
        .filter(|link| !inside.contains(&link.target.id()) || link.relays_beyond(&own));
    let mut links: Vec<_> = outgoing.map(|link| (link.target.id(), link)).collect();
    links.extend(
        incoming
            .iter()
            .filter(|link| !link.is_lambda())
            .map(|link| (link.source.id(), link.clone())),
    );
    let mut authorities: Vec<_> =
        own.iter().map(|node| (node.instance_id(), node.get_multiplayer_authority())).collect();
    if authorities.iter().all(|(_, authority)| *authority == 1) {
        authorities.clear();
    }
    let old = world::with(|world| {
        let peer = |other| {
            let actor =
                engine::lineage(&engine::node(other)?).find(|above| marks::ACTORS.has(above))?;
            Some(world.registration(actor.instance_id())?.key).filter(|&peer| peer != key)
        };
        let links = links.into_iter().map(|(other, link)| (link, peer(other))).collect();
        let rare = world.ledger.get_mut(key)?.body.rare_mut();
        rare.has_remains = true;
        rare.authorities = authorities
            .into_iter()
            .map(|(node, authority)| (Tracked::new(node), authority))
            .collect();
        Some(std::mem::replace(&mut rare.links, links))
    });
    drop(old);
    incoming
}
