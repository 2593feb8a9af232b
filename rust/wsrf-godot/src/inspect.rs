//! Answers questions about records, and changes nothing.

use crate::apply::{self, Obstacle};
use crate::engine;
use crate::lifecycle::departure;
use crate::lifecycle::settings::ActorOrigin;
use crate::world::{self, View, World};
use godot::prelude::*;
use wsrf_core::{Action, Key, Mode, Presence, Recreate, Request, Strategy};

/// An actor whose `queue_free()` is pending counts as destroyed.
pub fn presence(world: &World, key: Key) -> Presence {
    match world.records.get(key) {
        Some(_) if departure::is_queued_for_deletion(world, key) => Presence::Destroyed,
        record => record.map_or(Presence::Unknown, |record| record.presence()),
    }
}

pub fn loaded_actor(world: &World, key: Key) -> Option<Gd<Node>> {
    let record = world.records.get(key).filter(|_| presence(world, key) == Presence::Loaded)?;
    record.data.nodes?.actor.node()
}

fn is_queued(world: &World, key: Key) -> bool {
    let actor =
        world.records.get(key).and_then(|record| record.data.nodes).map(|nodes| nodes.actor);
    let is_own = |actor: &engine::Handle| Some(actor.id()) != world.root_of(key);
    actor
        .filter(is_own)
        .and_then(|actor| actor.parent_status())
        .is_some_and(|parent_status| parent_status.queued)
}

pub fn is_consumed(world: &World, key: Key) -> bool {
    let record = world.records.get(key);
    record.is_some_and(|record| {
        record.is_consumed() || (record.policy().mode == Mode::OneShot && is_queued(world, key))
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

/// What `request` would do to the actor, and why. Runs game code.
pub fn explain(key: Key, request: &Request) -> String {
    let Some((label, verdict, action, presence, profile, is_placed)) = world::with(|world| {
        let record = world.records.get(key)?;
        let (verdict, action) =
            (world.records.would_select(key, request), world.records.action(key));
        Some((
            world.label(key),
            verdict,
            action,
            presence(world, key),
            record.profile().clone(),
            record.is_placed(),
        ))
    }) else {
        return String::new();
    };
    let policy = &profile.policy;
    if let Err(cause) = verdict {
        return format!(
            "\"{label}\" would not be selected by a {}: {cause}. Its regions are {}; its triggers are {}.",
            request.title(),
            profile.regions,
            policy.triggers
        );
    }
    let (view, home, can_respawn) =
        world::data(key, |data| (data.view(false), data.home().cloned(), data.can_respawn()))
            .unwrap_or_default();
    let recreate =
        if is_placed && can_respawn { policy.effective_recreate() } else { Recreate::Never };
    let fate = match (action, presence) {
        (Action::Defer, _) => "would be left pending, and restored when its level returns: it is streamed out".into(),
        (_, Presence::Destroyed) if is_placed => match home.map(|home| apply::parent_of(&home)) {
            Some(Err(Obstacle::Failed(cause))) => format!("would fail to respawn: {cause}"),
            Some(Err(_)) => "would be respawned if the destroyed actor around it is selected too, and skipped if not".into(),
            _ => "would be respawned: it is destroyed".into(),
        },
        (Action::Restore, _) if view.is_some_and(|view| apply::is_recreated(&view, recreate, policy.strategy != Strategy::Automatic)) => {
            format!("would be respawned: it has changed, and its policy says {}", Recreate::CONSTANTS[recreate as usize])
        }
        (Action::Restore, Presence::Loaded | Presence::Detached) => "would be restored to its baseline: the request selects it".into(),
        (Action::Remove, Presence::Loaded) => "would be removed: it was spawned at run time".into(),
        (_, Presence::Detached) => "would be skipped: it was spawned at run time and is detached, as in a pool".into(),
        (_, Presence::Destroyed) => "would be skipped: it was spawned at run time and has been freed".into(),
        _ => "would be skipped: it was spawned at run time and its policy is RUNTIME_PRESERVE".into(),
    };
    format!("\"{label}\" {fate}.")
}

/// `None` if auditing is off. Runs game code.
pub fn audit(key: Key) -> Option<Vec<String>> {
    world::with(|world| world.audit).then(|| {
        let found =
            world::record(key, |record| Some((record.data.view(false)?, record.policy().strategy)))
                .flatten();
        let lines = |(view, strategy): (View, _)| {
            view.with_delta(|target| {
                view.first.baseline.audit(target, strategy != Strategy::InterfaceOnly)
            })
        };
        found.map(lines).unwrap_or_default()
    })
}
