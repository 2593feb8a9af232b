//! Gathers the evidence by which the core ties a spawned actor to its owner.

mod find;
pub mod first_wave;

use super::moving;
use crate::engine::Handle;
use crate::engine::diagnostics;
use crate::refs::connection::Connection;
use crate::refs::{NodeRef, connection, successors};
use crate::world::{self, Record, World};
use find::Link;
use std::collections::BTreeSet;
use wsrf_core::ownership::Evidence;
use wsrf_core::{Key, Request};

/// Call this when a runtime actor has entered and has had its first frame. Its owner may be dead by
/// the time that the tie matters, and then shows no evidence.
pub fn note_spawn(key: Key) {
    if let Some(spawn) = readable_spawn(key) {
        let evidence = find::evidence_at(spawn);
        world::with(|world| world.records.weigh(key, evidence));
    }
}

fn readable_spawn(key: Key) -> Option<Handle> {
    world::record(key, |it| it.nodes().filter(|_| it.can_be_tied() && it.is_readable()))?
        .map(|it| it.actor)
}

/// Whether it is a spawn whose ties can be looked at. An old copy of its level shows nothing of the
/// actors that have had new nodes since.
fn can_be_weighed(world: &World, key: Key) -> bool {
    world.records.get(key).is_some_and(|it| {
        it.can_be_tied()
            && (it.presence() != wsrf_core::Presence::StreamedOut
                || it.data.root == world.root_of(key))
    })
}

fn spawns(is_wanted: impl Fn(&World, Key, &Record) -> bool) -> Vec<Key> {
    world::with(|world| {
        let mut keys = world.spawned.living(&world.records);
        keys.retain(|&key| {
            can_be_weighed(world, key)
                && world.records.get(key).is_some_and(|it| is_wanted(world, key, it))
        });
        keys
    })
}

/// Looks at the ties of the runtime actors that `is_wanted` accepts.
/// A game connects and stores its actors at any time, so this is done just before it matters.
pub fn update(is_wanted: impl Fn(Key, &Record) -> bool) {
    let spawns = spawns(|_, key, record| is_wanted(key, record));
    let neighbours = world::with(|world| {
        let records = spawns.iter().filter_map(|&key| world.records.get(key));
        let levels: BTreeSet<_> = records.map(Record::container).collect();
        levels.into_iter().flat_map(|level| world.records.members(level)).collect()
    });
    weigh(&spawns, neighbours);
}

/// Looks at the ties that decide what a reset takes along and what it leaves.
pub fn update_for(request: &Request) {
    let is_named = |world: &World, key| world.records.matches(key, request).is_ok();
    let spawns = spawns(|world, key, record| record.owner().is_none() || is_named(world, key));
    // Only the selected actors are read, so that a reset costs what it selects.
    let holders = world::with(|world| {
        let may_follow = spawns.iter().any(|&key| !is_named(world, key));
        if may_follow { world.records.select(request) } else { Vec::new() }
    });
    weigh(&spawns, holders);
    // An owner that is queued for deletion will not miss its minions.
    for owner in spawns.iter().filter_map(|&key| world::record(key, |it| it.owner())?) {
        super::departure::notice_queued_deletion(owner);
    }
}

/// Call when these actors have been put back to their baselines, which may hold fewer spawns.
pub fn update_around(owners: impl Iterator<Item = Key>) {
    let spawns: Vec<_> = world::with(|world| {
        let owners = owners.take_while(|_| world.records.has_ties());
        let tied = owners.flat_map(|owner| world.records.tied_to(owner));
        tied.filter(|&key| can_be_weighed(world, key)).collect()
    });
    weigh(&spawns, Vec::new());
}

/// The variables of `holders` are read, and those of the actors for which there is other evidence.
fn weigh(spawns: &[Key], holders: Vec<Key>) {
    let evidence_of =
        |&key: &Key| (key, readable_spawn(key).map(find::evidence_at).unwrap_or_default());
    let all: Vec<_> = spawns.iter().map(evidence_of).collect();
    let candidates = all.iter().flat_map(|(_, evidence)| evidence).map(|(actor, _)| *actor);
    let owners = spawns.iter().filter_map(|&key| world::record(key, |it| it.owner())?);
    let mut holders = find::holders_among(candidates.chain(holders).chain(owners));
    world::with(|world| {
        for (key, evidence) in all {
            let held = holders.remove(&key).into_iter().flatten().map(|it| (it, Evidence::HOLDS));
            world.records.weigh_all(key, evidence.into_iter().chain(held).collect());
        }
    });
}

/// Call this as an actor dies, which is the last moment to read its variables. `heard` are the
/// connections to it.
pub(super) fn note_death(key: Key, heard: &[Connection]) {
    if world::with(|world| !world.spawned.is_empty()) {
        let held = find::holders_among([key]).into_keys().map(|spawn| (spawn, Evidence::HOLDS));
        let heard = heard
            .iter()
            .filter_map(|it| Some((world::actor_around(it.source.id())?, find::evidence_of(it))));
        for (spawn, evidence) in held.chain(heard) {
            world::with(|world| world.records.weigh(spawn, [(key, evidence)]));
        }
    }
}

/// Call this as an actor leaves with its level. The first of a level's actors does the work for all.
pub(super) fn note_level_leaving(key: Key) {
    let level = world::with(|world| {
        let level = world.records.get(key).filter(|record| record.can_be_tied())?.container();
        world.departures.note_level(level).then_some(level)
    });
    if let Some(level) = level {
        update(|_, record| record.container() == level);
    }
}

/// Takes out an actor that a set-up has spawned once too often. Nobody takes its exit for a death.
pub fn withdraw(key: Key) {
    if let Some(nodes) = world::nodes(key) {
        find::connected(nodes.actor).iter().for_each(|link| link.connection.cut());
        super::registration::unregister(key);
        // Its parent may be on its way out, and cannot let go of it then.
        nodes.actor.node().inspect(|actor| actor.clone().queue_free());
        world::with(|world| world.registry.add_duplicate(nodes.actor.id()));
    }
}

/// Withdraws a spawn, and gives its place in its owner's variables and connections to the actor
/// that it would have doubled.
fn withdraw_for(spawn: Key, kept: Key, owner: Key) {
    if let (Some(old), Some(new)) = (world::nodes(spawn), world::nodes(kept)) {
        let (old, new) = (old.actor, new.actor);
        let swap =
            |it: &NodeRef| if it.id() == old.id() { NodeRef::new(new.id()) } else { it.clone() };
        let links = find::connected(old).into_iter().map(|it| it.connection.with_nodes(&swap));
        connection::make_missing(&links.collect::<Vec<_>>());
        withdraw(spawn);
        replace_in_owner(owner, old.id(), new.id());
    } else {
        withdraw(spawn);
    }
}

/// Points the owner's variables at `new` where they hold `old`. Runs game code.
fn replace_in_owner(owner: Key, old: godot::obj::InstanceId, new: godot::obj::InstanceId) {
    let holders = world::nodes(owner).map(|it| find::scripted_nodes(it.actor));
    successors::replace_in(&holders.unwrap_or_default(), old, new);
}

/// For the first wave of an owner that comes back at its baseline: it is as it was first spawned.
pub fn start_over(world: &mut World, key: Key) {
    moving::send_home(world, key);
    world.records.revive(key);
    if let Some(Record { data, .. }) = world.records.get_mut(key) {
        data.stored_state.set(data.replaced_baseline.clone());
        data.take(|extra| &mut extra.imported.content);
    }
}

/// The connections from an actor that code spawned to other actors. They are part of its state too,
/// since no scene makes them again.
pub(super) fn connections(key: Key) -> Vec<Connection> {
    let found = world::record(key, |record| {
        let is_spawned = !record.is_placed() || record.owner().is_some();
        Some((record.nodes().filter(|_| is_spawned)?.actor, record.is_placed()))
    });
    let Some((actor, is_placed)) = found.flatten() else {
        return Vec::new();
    };
    // The code that made any other lambda runs again, as the actor or its first wave is made.
    let is_kept = |link: &Link| link.is_outgoing && (!link.connection.is_lambda() || !is_placed);
    find::connected(actor).into_iter().filter(is_kept).map(|link| link.connection).collect()
}

/// The connections from a placed actor to those that stay when its level leaves. Their receivers
/// get no state as it returns, so it has to bring them.
pub(super) fn listeners_elsewhere(key: Key) -> Vec<Connection> {
    let found = world::record(key, |it| {
        Some((it.nodes().filter(|_| it.is_placed() && it.owner().is_none())?.actor, it.container()))
    });
    let Some((actor, level)) = found.flatten() else {
        return Vec::new();
    };
    let is_kept = |link: &Link| {
        link.is_outgoing
            && link.connection.method().is_some()
            && world::is(link.other, |it| it.container() != level)
    };
    let kept = find::connected(actor).into_iter().filter(is_kept).map(|link| link.connection);
    kept.inspect(Connection::locate).collect()
}

/// For a spawned actor that has come back at its baseline. It is still its owner's, so it gets the
/// connections to other actors that it left with.
pub fn reconnect(key: Key) {
    let states = world::data(key, |data| data.stored_state.clone().zip(data.first.clone()));
    let Some((stored, first)) = states.flatten() else {
        return;
    };
    let own = first.baseline.positions();
    let is_inner =
        |it: &&Connection| [&it.source, &it.target].iter().all(|end| own.contains_key(&end.id()));
    stored.delta.connected.iter().filter(|it| !is_inner(it)).for_each(Connection::make);
}

/// Call this for an actor that its level has returned without.
pub(super) fn warn_of_dead_lambdas(world: &World, key: Key) {
    let stored = world.records.get(key).and_then(|record| record.data.stored_state.as_ref());
    let mut connected = stored.into_iter().flat_map(|stored| &stored.delta.connected);
    let Some(Connection { signal, .. }) = connected.find(|it| it.is_dead_lambda()) else {
        return;
    };
    let note = format!(
        "the signal {signal} was connected to a lambda, which ended with its level, so it is not \
         connected again. Connect a method, and bind() what the lambda captured"
    );
    diagnostics::warn(diagnostics::about(&world.label(key), &note));
}
