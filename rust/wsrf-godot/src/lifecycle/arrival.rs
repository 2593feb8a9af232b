//! Takes in the actors that have entered: first baselines, and baselines turned to new nodes.

use super::containers;
use super::state::{self, Rebind};
use crate::engine::diagnostics;
use crate::world::{self, Arrival, World};
use wsrf_core::{Key, Presence, Return};

/// Whether an actor has entered but not had its `_ready`. A baseline would miss what that does.
pub fn has_unready() -> bool {
    world::with(|world| {
        let nodes =
            world.arrivals.iter().rev().filter_map(|&key| world.records.get(key)?.data.nodes);
        nodes
            .filter_map(|nodes| nodes.actor.node())
            .any(|actor| actor.is_inside_tree() && !actor.is_node_ready())
    })
}

/// Whether anything waits that must be done before the next physics step.
pub fn is_urgent() -> bool {
    world::with(|world| {
        let is_due = |&key: &Key| {
            world.records.get(key).is_some_and(|record| {
                record.data.is_awaiting || record.is_imported() || record.pending_reason().is_some()
            })
        };
        let is_returning = |id| {
            world.containers.get(id).is_some_and(|loaded| loaded.is_remembered)
                && world.records.is_loaded(*id)
        };
        !world.duplicate_nodes.is_empty()
            || world.arrivals.iter().any(is_due)
            || world.changed_containers.iter().any(is_returning)
    })
}

/// Takes in all arrivals. Returns the records that need more: a state, a respawn or removal.
pub fn accept_all() -> Vec<Key> {
    let mut due = Vec::new();
    // Capturing is game code, which may spawn more.
    while let Some(keys) = world::with(|world| {
        Some(std::mem::take(&mut world.arrivals)).filter(|keys| !keys.is_empty())
    }) {
        world::with(|world| world.batch += 1);
        due.extend(keys.into_iter().filter(|&key| accept(key, Rebind::Reload)));
    }
    world::with(|world| {
        due.extend(std::mem::take(&mut world.recalled));
        for container in std::mem::take(&mut world.changed_containers) {
            let Some(loaded) =
                world.containers.get_mut(&container).filter(|_| world.records.is_loaded(container))
            else {
                continue;
            };
            let (is_tentative, is_same_root) = (loaded.is_tentative, loaded.is_same_root);
            if std::mem::take(&mut loaded.is_remembered) {
                let absent = world.records.members(container).into_iter();
                due.extend(
                    absent.filter(|&key| is_missed(world, key, is_same_root)).collect::<Vec<_>>(),
                );
            }
            world.changed_containers.extend(is_tentative.then_some(container));
        }
        world.records.in_order(due)
    })
}

/// Takes the first baselines only, and leaves the rest to [`accept_all`].
pub fn take_first_baselines() {
    world::with(|world| world.batch += 1);
    for key in world::with(|world| world.arrivals.clone()) {
        if world::data(key, |data| data.arrival) == Some(Some(Arrival::First)) {
            state::replace_baseline(key);
        }
    }
}

/// Takes in what a respawn has brought of actors that had a record, from `start` on in the arrivals.
pub fn accept_respawned(start: usize, respawned: Key) -> Vec<Key> {
    let keys: Vec<_> = world::with(|world| {
        let is_copy = |key: &mut Key| {
            let record = world
                .records
                .get(*key)
                .filter(|record| !world.changed_containers.contains(&record.container()));
            *key == respawned
                || record.is_some_and(|record| record.data.arrival == Some(Arrival::Copy))
        };
        let start = start.min(world.arrivals.len());
        world.arrivals.extract_if(start.., is_copy).collect()
    });
    keys.into_iter().filter(|&key| accept(key, Rebind::Respawn)).collect()
}

/// By now `_ready` has run, so the actor's policy is the authored one.
fn apply_authored_mode(key: Key) {
    let overruled = world::with(|world| {
        world.records.apply_authored_mode(key);
        let record = world.records.get_mut(key)?;
        let saved = record.data.take(|rare| &mut rare.saved_mode)?;
        (saved != record.policy().mode).then(|| state::overruled(saved, record.policy().mode))
    });
    overruled.inspect(|note| diagnostics::warn(diagnostics::about(&world::label(key), note)));
}

fn accept(key: Key, cause: Rebind) -> bool {
    apply_authored_mode(key);
    let arrival = world::record(key, |record| {
        let is_here = record.data.nodes.is_some() && record.presence() == Presence::Loaded;
        let arrival = record.data.arrival.take();
        arrival.filter(|&arrival| is_here || arrival == Arrival::Copy)
    });
    match arrival.flatten() {
        None => return false,
        Some(Arrival::First) => state::take_first_baseline(key),
        Some(Arrival::Copy) => state::rebind(key, cause),
        Some(Arrival::Same) => {}
    }
    containers::warn_if_temporary(key);
    let is_due = world::with(|world| {
        let has_work = world.records.on_return(key)? != Return::Resume;
        let record = world.records.get_mut(key)?;
        record.data.is_awaiting |= has_work || record.is_imported();
        record.data.has_new_nodes &= record.data.is_awaiting;
        Some(record.data.is_awaiting)
    });
    is_due == Some(true)
}

/// Settles a record whose level has returned without it. Returns whether it should be made again.
fn is_missed(world: &mut World, key: Key, is_same_root: bool) -> bool {
    let Some(record) =
        world.records.get(key).filter(|record| record.presence() == Presence::StreamedOut)
    else {
        return false;
    };
    let is_due = record.is_imported() || record.pending_reason().is_some();
    if !record.is_placed() {
        let is_kept = is_due || !record.is_resettable();
        if !is_kept {
            world.records.forget(key);
        }
        return is_kept;
    }
    // One that only a save knows may be spawned yet, or belong to another version of the game.
    if record.data.first.is_some() || record.is_listed_only() {
        let is_due = is_due && is_same_root;
        world.records.mark_absent(key);
        return is_due;
    }
    false
}
