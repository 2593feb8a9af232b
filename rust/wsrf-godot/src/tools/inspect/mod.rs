//! Answers questions about records, and changes nothing.

mod explain;

pub use explain::explain;

use crate::actor::lifecycle::departure;
use crate::actor::lifecycle::settings::ActorOrigin;
use crate::engine;
use crate::world::World;
use godot::prelude::*;
use wsrf_core::{Key, Presence};

/// An actor whose `queue_free()` is pending counts as destroyed.
pub fn presence(world: &World, key: Key) -> Presence {
    match world.records.get(key) {
        Some(_) if departure::is_queued_for_deletion(world, key) => Presence::Destroyed,
        record => record.map_or(Presence::Unknown, |record| record.presence()),
    }
}

pub fn loaded_actor(world: &World, key: Key) -> Option<Gd<Node>> {
    let record = world.records.get(key).filter(|_| presence(world, key) == Presence::Loaded)?;
    record.nodes()?.actor.node()
}

fn is_queued(world: &World, key: Key) -> bool {
    let actor = world.records.get(key).and_then(|record| record.nodes()).map(|nodes| nodes.actor);
    let is_own = |actor: &engine::Handle| Some(actor.id()) != world.root_of(key);
    actor
        .filter(is_own)
        .and_then(|actor| actor.parent_status())
        .is_some_and(|parent_status| parent_status.queued)
}

pub fn is_consumed(world: &World, key: Key) -> bool {
    let record = world.records.get(key);
    record.is_some_and(|record| {
        record.is_consumed() || (record.policy().mode.can_be_consumed() && is_queued(world, key))
    })
}

pub fn record_info(world: &World, key: Key) -> VarDictionary {
    let Some(record) = world.records.get(key) else {
        return VarDictionary::new();
    };
    let origin = if record.is_placed() { ActorOrigin::Placed } else { ActorOrigin::RuntimeSpawned };
    vdict! {
        "stable_id" => record.id().to_string(),
        "path" => world.label(key),
        "container_id" => record.container().to_string(),
        "presence" => presence(world, key) as i64,
        "actor_origin" => origin as i64,
        "regions" => &engine::packed(record.profile().regions.written()),
        "persistence_mode" => record.policy().mode as i64,
        "destroyed" => record.is_destroyed() || is_queued(world, key),
        "consumed" => is_consumed(world, key),
        "pending_restore" => record.pending_reason().is_some(),
    }
}
