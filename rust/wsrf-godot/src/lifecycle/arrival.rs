//! Takes in the actors that have entered: first baselines, and baselines turned to new nodes.

use super::containers;
use super::state::{self, Rebind};
use crate::engine::notes;
use crate::world::{self, Arrival, World};
use wsrf_core::{Key, Presence, Return};

/// Whether an actor has entered but not had its `_ready`. A baseline would miss what that does.
pub fn has_unready() -> bool {
    world::with(|world| {
        let nodes =
            world.arrivals.iter().rev().filter_map(|&key| world.ledger.get(key)?.body.nodes);
        nodes
            .filter_map(|nodes| nodes.actor.node())
            .any(|actor| actor.is_inside_tree() && !actor.is_node_ready())
    })
}

/// Whether anything waits that must be done before the next physics step.
pub fn is_urgent() -> bool {
    world::with(|world| {
        let is_due = |&key: &Key| {
            world.ledger.get(key).is_some_and(|record| {
                record.body.is_awaiting || record.is_imported() || record.pending_reason().is_some()
            })
        };
        let is_returning = |id| {
            world.sites.get(id).is_some_and(|site| site.is_remembered)
                && world.ledger.is_loaded(*id)
        };
        !world.strays.is_empty()
            || world.arrivals.iter().any(is_due)
            || world.unsettled.iter().any(is_returning)
    })
}

/// Takes in all arrivals. Returns the records that need more: a state, a respawn or removal.
pub fn admit_all() -> Vec<Key> {
    let mut due = Vec::new();
    // Capturing is game code, which may spawn more.
    while let Some(keys) = world::with(|world| {
        Some(std::mem::take(&mut world.arrivals)).filter(|keys| !keys.is_empty())
    }) {
        world::with(|world| world.batch += 1);
        due.extend(keys.into_iter().filter(|&key| admit(key, Rebind::Reload)));
    }
    world::with(|world| {
        due.extend(std::mem::take(&mut world.recalled));
        for container in std::mem::take(&mut world.unsettled) {
            let Some(site) =
                world.sites.get_mut(&container).filter(|_| world.ledger.is_loaded(container))
            else {
                continue;
            };
            let (is_tentative, is_same_root) = (site.is_tentative, site.is_same_root);
            if std::mem::take(&mut site.is_remembered) {
                let absent = world.ledger.members(container).into_iter();
                due.extend(
                    absent.filter(|&key| is_missed(world, key, is_same_root)).collect::<Vec<_>>(),
                );
            }
            world.unsettled.extend(is_tentative.then_some(container));
        }
        world.ledger.in_order(due)
    })
}

/// Takes the first baselines only, and leaves the rest to [`admit_all`].
pub fn take_first_baselines() {
    world::with(|world| world.batch += 1);
    for key in world::with(|world| world.arrivals.clone()) {
        if world::body(key, |body| body.arrival) == Some(Some(Arrival::First)) {
            state::replace_baseline(key);
        }
    }
}

/// Takes in what a respawn has brought of actors that had a record, from `mark` on in the arrivals.
pub fn admit_respawned(mark: usize, respawned: Key) -> Vec<Key> {
    let keys: Vec<_> = world::with(|world| {
        let is_copy = |key: &mut Key| {
            let record = world
                .ledger
                .get(*key)
                .filter(|record| !world.unsettled.contains(&record.container()));
            *key == respawned
                || record.is_some_and(|record| record.body.arrival == Some(Arrival::Copy))
        };
        let mark = mark.min(world.arrivals.len());
        world.arrivals.extract_if(mark.., is_copy).collect()
    });
    keys.into_iter().filter(|&key| admit(key, Rebind::Respawn)).collect()
}

/// By now `_ready` has run, so the actor's policy is the authored one.
fn conform(key: Key) {
    let overruled = world::with(|world| {
        world.ledger.conform(key);
        let record = world.ledger.get_mut(key)?;
        let saved = record.body.take(|rare| &mut rare.saved_mode)?;
        (saved != record.policy().mode).then(|| state::overruled(saved, record.policy().mode))
    });
    overruled.inspect(|note| notes::warn(notes::about(&world::label(key), note)));
}

fn admit(key: Key, cause: Rebind) -> bool {
    conform(key);
    let arrival = world::record(key, |record| {
        let is_here = record.body.nodes.is_some() && record.presence() == Presence::Loaded;
        let arrival = record.body.arrival.take();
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
        let is_restless = world.ledger.on_return(key)? != Return::Resume;
        let record = world.ledger.get_mut(key)?;
        record.body.is_awaiting |= is_restless || record.is_imported();
        record.body.has_new_nodes &= record.body.is_awaiting;
        Some(record.body.is_awaiting)
    });
    is_due == Some(true)
}

/// Settles a record whose level has returned without it. Returns whether it should be made again.
fn is_missed(world: &mut World, key: Key, is_same_root: bool) -> bool {
    let Some(record) =
        world.ledger.get(key).filter(|record| record.presence() == Presence::StreamedOut)
    else {
        return false;
    };
    let is_due = record.is_imported() || record.pending_reason().is_some();
    if !record.is_placed() {
        let is_kept = is_due || !record.is_resettable();
        if !is_kept {
            world.ledger.forget(key);
        }
        return is_kept;
    }
    // One that only a save knows may be spawned yet, or belong to another version of the game.
    if record.body.known.is_some() || record.is_listed_only() {
        let is_due = is_due && is_same_root;
        world.ledger.mark_absent(key);
        return is_due;
    }
    false
}
