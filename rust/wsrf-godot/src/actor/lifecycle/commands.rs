//! What a game does to records by hand, besides what entering and leaving the tree does.

use super::authored;
use super::identity::Within;
use super::settings::{self, ActorOrigin};
use super::{baseline, containers, metadata, registration};
use crate::engine::{self, marker_index, name};
use crate::world;
use godot::prelude::*;
use wsrf_core::{ContainerId, Key, LocalId, StableId};

/// Each wins over what the state node says.
#[derive(Default)]
pub struct Options {
    pub id: Option<LocalId>,
    pub regions: Option<PackedStringArray>,
    pub policy: Option<Variant>,
    pub priority: Option<i64>,
    pub origin: ActorOrigin,
}

/// Registers a node that is in the tree, and takes its baseline.
pub fn register(actor: &Gd<Node>, options: Options) -> Result<StableId, String> {
    let (id, label) = (actor.instance_id(), actor.get_name());
    crate::actor::implicit::release(actor);
    let existing = marker_index::ACTORS.of(id).and_then(|marker| engine::node(marker.node));
    let state = existing.clone().unwrap_or_else(registration::new_state_node);
    let new_id = options.id.filter(|id| metadata::id(actor).as_ref() != Some(id));
    let new_origin = Some(options.origin).filter(|&origin| {
        origin != ActorOrigin::Auto && origin != authored::settings(&state).origin
    });
    if let Some(id) = &new_id {
        actor.clone().set_meta(name!("wsrf_id"), &id.as_str().to_variant());
    }
    if let Some(origin) = new_origin {
        engine::set(&state, name!("actor_origin"), &(origin as i64).to_variant());
    }
    // The id and the origin are fixed at registration, so a new one needs a new registration.
    let key = world::with(|world| world.key_of(id));
    if let Some(key) = key.filter(|&key| is_another(key, actor, new_id.as_ref(), new_origin)) {
        registration::unregister(key);
    }
    let overrides = world::Overrides {
        policy: options.policy,
        regions: options.regions,
        priority: options.priority,
    };
    settings::show_overrides(&overrides, &state);
    if existing.is_none() && engine::move_under(actor, &state, None).is_err() {
        state.free();
        return Err(format!(
            "\"{label}\" is busy with its children. Call it from that node's _ready, or deferred"
        ));
    }
    let key = engine::in_tree(actor).then(|| registration::register_now(actor)).flatten();
    if let Some(key) = key {
        settings::set_overrides(key, overrides);
        baseline::replace(key);
    }
    let registration = world::with(|world| world.registration(id));
    registration
        .map(|found| found.id)
        .ok_or_else(|| format!("\"{label}\" is being freed. Register a living node"))
}

/// Each new node of an actor repeats the first one's options, and its record has those already.
fn is_another(
    key: Key,
    actor: &Gd<Node>,
    id: Option<&LocalId>,
    origin: Option<ActorOrigin>,
) -> bool {
    let Some((known, is_placed)) = world::record(key, |record| (record.id(), record.is_placed()))
    else {
        return true;
    };
    let derive = |id| {
        let (container, root) = containers::locate(actor)?;
        let within = Within { container, root: &root };
        Some(if is_placed { within.id_of(actor) } else { container.spawned(id) })
    };
    origin.is_some_and(|origin| (origin == ActorOrigin::Placed) != is_placed)
        || id.is_some_and(|id| derive(id) != Some(known))
}

/// Returns whether the container was known.
pub fn forget_container(id: ContainerId) -> bool {
    let (is_known, members) =
        world::with(|world| (world.records.kind_of(id).is_some(), world.records.members(id)));
    members.into_iter().for_each(registration::unregister);
    world::with(|world| world.containers.forget_saved(id));
    super::update_records();
    crate::state::value::table::drop_unused();
    is_known
}

pub fn consume(key: Key, remove_actor: bool) -> Result<(), String> {
    if let Err(mode) = world::with(|world| world.records.consume(key)) {
        let label = world::label(key);
        return Err(format!(
            "\"{label}\" is {mode:?}, and only a OneShot or UntilDestroyed actor can be consumed. Give it a policy with MODE_ONE_SHOT, or call queue_free()"
        ));
    }
    if remove_actor && let Some(mut actor) = world::actor(key) {
        actor.queue_free();
    }
    Ok(())
}

/// `None` is every outermost actor.
pub fn shift(offset: &Variant, keys: Option<Vec<Key>>) {
    let keys = world::with(|world| {
        // An implicit actor has no baseline that a reset would put it back to.
        let outer = |it: &&world::Record| world.records.get(world.outer_of(it.data.home()?)?);
        let is_outermost = |record: &world::Record| {
            let around = std::iter::successors(outer(&record), outer).take(record.depth as usize);
            !record.is_implicit()
                && around.filter(|it| it.is_implicit()).count() == record.depth as usize
        };
        let outermost = || {
            world.records.iter().filter(|(_, it)| is_outermost(it)).map(|(key, _)| key).collect()
        };
        world.records.in_order(keys.unwrap_or_else(outermost))
    });
    keys.into_iter().for_each(|key| baseline::shift(key, offset));
}
