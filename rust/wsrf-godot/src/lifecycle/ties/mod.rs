//! Runtime actors that are *tied* to another actor, their owner: they are inside it, held by its
//! variables or connected to it. They are reset, remembered and saved along with that owner.

mod find;
pub mod first_wave;

use super::moving;
use crate::engine::diagnostics;
use crate::value::connection::Connection;
use crate::world::{self, Record, World};
use find::Link;
use rustc_hash::FxHashSet;
use wsrf_core::{ContainerId, Key, Presence, Request, RuntimeBehavior};

/// Whether the record would be forgotten with its level, unless it is tied.
fn can_be_tied(record: &Record) -> bool {
    !record.is_placed()
        && record.is_resettable()
        && record.policy().runtime != RuntimeBehavior::Ignore
}

/// An owner is in the same container, and is remembered when that leaves.
fn can_own(world: &World, owner: Key, key: Key) -> bool {
    world.records.get(owner).zip(world.records.get(key)).is_some_and(|(record, tied)| {
        let is_remembered = record.is_placed() || !record.is_resettable();
        owner != key && is_remembered && record.container() == tied.container()
    })
}

/// Call this when a runtime actor has entered and has had its first frame.
pub(super) fn note_spawn(key: Key) {
    let is_candidate = world::record(key, |record| can_be_tied(record)) == Some(true);
    if is_candidate {
        world::with(|world| world.spawned.add(key, &world.records));
        update_one(key);
    }
}

/// Looks at the ties of the runtime actors that `is_wanted` accepts.
/// A game connects and stores its actors at any time, so this is done just before it matters.
pub fn update(is_wanted: impl Fn(Key, &Record) -> bool) {
    let keys = world::with(|world| {
        let mut keys = world.spawned.living(&world.records);
        keys.retain(|&key| {
            world.records.get(key).is_some_and(|it| can_be_tied(it) && is_wanted(key, it))
        });
        keys
    });
    keys.iter().copied().for_each(update_one);
    let owners = world::with(|world| {
        let untied = keys.iter().filter_map(|&key| world.records.get(key));
        let mut levels: Vec<ContainerId> =
            untied.filter(|it| it.owner().is_none()).map(Record::container).collect();
        levels.sort_unstable();
        levels.dedup();
        levels.into_iter().flat_map(|level| world.records.members(level)).collect::<Vec<_>>()
    });
    tie_held(&owners);
}

fn update_one(key: Key) {
    let is_loose = |record: &Record| record.owner().is_none() && record.is_readable();
    let Some(nodes) = world::record(key, |it| it.nodes().filter(|_| is_loose(it))).flatten() else {
        return;
    };
    let links = find::connected(nodes.actor);
    world::with(|world| {
        let mut all = links.iter().map(|link| link.other).chain(find::around(world, nodes.actor));
        all.find(|&owner| can_own(world, owner, key)).map(|owner| world.records.tie(key, owner))
    });
}

/// Ties the runtime actors that the variables of these actors hold.
fn tie_held(owners: &[Key]) {
    for &owner in owners {
        for key in find::held_by(owner) {
            world::with(|world| {
                let record = world.records.get(key)?;
                let is_free = can_be_tied(record) && record.owner().is_none();
                (is_free && can_own(world, owner, key)).then(|| world.records.tie(key, owner))
            });
        }
    }
}

/// Call this as an actor leaves with its level. The first of a level's actors does the work for all.
pub(super) fn note_level_leaving(key: Key) {
    let level = world::with(|world| {
        let level = world.records.get(key).filter(|record| can_be_tied(record))?.container();
        world.departures.note_level(level).then_some(level)
    });
    if let Some(level) = level {
        update(|_, record| record.container() == level);
    }
}

/// The actors that a reset takes along with `selected`, although it does not select them itself.
pub fn followers(selected: impl FnOnce() -> Vec<Key>, request: &Request) -> Vec<Key> {
    let is_extra = |world: &World, key| {
        world.records.would_select(key, request).is_err()
            && world.records.get(key).is_some_and(|it| it.is_resettable() && !is_removed(it))
    };
    let (loose, has_ties) = world::with(|world| {
        let mut loose = world.spawned.living(&world.records);
        let is_loose = |key| world.records.get(key).is_some_and(|it| it.owner().is_none());
        loose.retain(|&key| is_loose(key) && is_extra(world, key));
        (loose, world.records.has_ties())
    });
    if loose.is_empty() && !has_ties {
        return Vec::new();
    }
    let mut owners = selected();
    if !loose.is_empty() {
        loose.into_iter().for_each(update_one);
        tie_held(&owners);
    }
    let mut found = FxHashSet::default();
    world::with(|world| {
        while let Some(owner) = owners.pop() {
            let tied = world.records.tied_to(owner);
            owners.extend(tied.filter(|&key| is_extra(world, key) && found.insert(key)));
        }
    });
    found.into_iter().collect()
}

fn is_removed(record: &Record) -> bool {
    record.presence() == Presence::Removed
}

/// For the first wave of an owner that comes back at its baseline: it is as it was first spawned.
pub fn start_over(world: &mut World, key: Key) -> Option<()> {
    moving::send_home(world, key);
    world.records.revive(key);
    let data = &mut world.records.get_mut(key)?.data;
    data.stored_state.set(data.replaced_baseline.clone());
    data.take(|extra| &mut extra.imported.content);
    Some(())
}

/// The connections between an actor that code spawned and other actors. They are part of its state,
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
    let is_kept = |link: &Link| !link.connection.is_lambda() || (link.is_outgoing && !is_placed);
    find::connected(actor).into_iter().filter(is_kept).map(|link| link.connection).collect()
}

/// For a spawned actor that has come back at its baseline. It is still its owner's, so it gets the
/// connections to other actors that it left with.
pub fn reconnect(key: Key) -> Option<()> {
    let (stored, first) =
        world::data(key, |data| data.stored_state.clone().zip(data.first.clone()))??;
    let own = first.baseline.positions();
    let is_inner =
        |it: &&Connection| [&it.source, &it.target].iter().all(|end| own.contains_key(&end.id()));
    stored.delta.connected.iter().filter(|it| !is_inner(it)).for_each(Connection::make);
    Some(())
}

/// Call this for an actor that its level has returned without.
pub(super) fn warn_of_dead_lambdas(world: &World, key: Key) -> Option<()> {
    let stored = world.records.get(key)?.data.stored_state.as_ref()?;
    let signal = &stored.delta.connected.iter().find(|it| it.is_dead_lambda())?.signal;
    let note = format!(
        "the signal {signal} was connected to a lambda, which ended with its level, so it is not \
         connected again. Connect a method, and bind() what the lambda captured"
    );
    diagnostics::warn(diagnostics::about(&world.label(key), &note));
    Some(())
}
