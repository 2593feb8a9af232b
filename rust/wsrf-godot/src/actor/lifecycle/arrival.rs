//! Accepts the actors that have entered: takes first baselines, and points others at new nodes.

use super::baseline::{self, Rebind};
use super::ties::{self, first_wave};
use super::{departure, new_set_up, spawned_by_set_up};
use super::{moving, state};
use crate::actor::actions;
use crate::actor::set_up;
use crate::engine::{Handle, diagnostics};
use crate::state::capture;
use crate::world::{self, Record, World};
use wsrf_core::life::Stage;
use wsrf_core::{ContainerId, ContainerKind, Key, Presence};

/// The nodes of so many actors are fetched in one go.
const FETCHED_TOGETHER: usize = 8;

/// What the end of a frame leaves to do.
#[derive(Default)]
pub struct Accepted {
    /// The records that need a state, a respawn or removal, in the order to handle them.
    pub due: Vec<Key>,
    /// The levels that have entered.
    pub levels: Vec<ContainerId>,
    /// The last load's save had one of them loaded.
    pub has_saved_level: bool,
}

/// Whether an actor has entered but not had its `_ready`. A baseline would miss what that does.
pub fn has_unready() -> bool {
    world::with(|world| {
        let entered = world.arrivals.entered().iter().rev();
        let mut actors = entered.filter_map(|&key| world.records.get(key)?.nodes()?.actor.node());
        actors.any(|actor| actor.is_inside_tree() && !actor.is_node_ready())
    })
}

/// Whether anything waits that must be done before the next physics step.
pub fn is_urgent() -> bool {
    world::with(|world| {
        let is_due = |record: &Record| {
            record.needs_state() || record.is_imported() || record.pending_reason().is_some()
        };
        let is_returning = |&id: &ContainerId| {
            world.containers.get(id).is_some_and(|it| it.is_remembered)
                && world.records.is_loaded(id)
        };
        !world.registry.duplicates().is_empty()
            || world.arrivals.entered().iter().filter_map(|&key| world.records.get(key)).any(is_due)
            || world.containers.changed().iter().any(is_returning)
    })
}

pub fn accept_all() -> Accepted {
    let (mut accepted, mut accepted_keys) = (Accepted::default(), Vec::new());
    // Nothing can refer to the nodes of a level that is on its way out, so its state waits for the next copy.
    if world::with(|world| !world.containers.changed().is_empty()) {
        super::containers::close_queued_levels(|world, id| {
            let is_imported = |&key: &Key| world.records.get(key).is_some_and(Record::is_imported);
            let is_remembered = || world.containers.get(id).is_some_and(|it| it.is_remembered);
            world.containers.changed().contains(&id)
                && (is_remembered() || world.records.members(id).iter().any(is_imported))
        });
    }
    // Capturing runs game code, which may spawn more.
    while world::with(|world| !world.arrivals.entered().is_empty()) {
        first_wave::adopt(0);
        let keys = world::with(|world| world.arrivals.take_batch());
        let mut rebound = Vec::new();
        accepted_keys.extend(&keys);
        capture::capturing_many(|| {
            for batch in keys.chunks(FETCHED_TOGETHER) {
                let actors = batch.iter().filter_map(|&key| Some(world::nodes(key)?.actor));
                Handle::prefetch_branches(&Vec::from_iter(actors));
                let is_due = |&&key: &&Key| accept(key, Rebind::Reload, &mut rebound);
                accepted.due.extend(batch.iter().filter(is_due));
            }
            for key in rebound {
                new_set_up::retake_if_changed(key);
                new_set_up::keep_own_writes(key);
            }
        });
    }
    set_up::own::end_all();
    set_up::dead::end_all();
    let changed = world::with(|world| world.containers.changed().to_vec());
    for id in changed {
        let files = world::with(|world| {
            world.containers.get_mut(id).map(|it| std::mem::take(&mut it.played_files).into_inner())
        });
        files.into_iter().flatten().for_each(|row| _ = row.write());
    }
    world::with(|world| {
        for key in
            world.arrivals.respawned().to_vec().into_iter().chain(accepted_keys.iter().copied())
        {
            if let Some(record) =
                world.records.get_mut(key).filter(|it| it.presence() == Presence::Loaded)
                && record.data.take(|extra| &mut extra.wave.is_late)
            {
                // Its deferred calls have run, and what they made is in the tree.
                record.data.take(|extra| &mut extra.early_baseline);
            }
        }
        world.arrivals.end_first_waves();
        accepted.due.extend(world.arrivals.take_recalled());
        for id in world.containers.take_changed() {
            accept_container(world, id, &mut accepted);
        }
    });
    if let Some(globals) = crate::save::globals::import_again(&accepted.levels) {
        accepted.due.extend(globals);
        accepted.has_saved_level = true;
    }
    accepted.due = world::with(|world| world.records.in_order(std::mem::take(&mut accepted.due)));
    accepted
}

fn accept_container(world: &mut World, id: ContainerId, accepted: &mut Accepted) {
    let Some(container) = world.loaded(id) else {
        return;
    };
    let (is_tentative, is_same_root) = (container.is_tentative, container.is_same_root);
    container.is_new &= is_tentative;
    let is_level = container.kind == ContainerKind::Level && id != ContainerId::tree_root();
    if std::mem::take(&mut container.is_remembered) {
        let members = world.records.members(id).into_iter();
        accepted.due.extend(members.filter(|&key| is_missing(world, key, is_same_root)));
    }
    if is_tentative {
        world.containers.note_change(id);
    } else if is_level && !accepted.levels.contains(&id) {
        accepted.levels.push(id);
    }
}

/// Takes the first baselines only, and leaves the rest to [`accept_all`].
pub fn take_first_baselines() {
    first_wave::adopt(0);
    let entered = world::with(|world| {
        world.arrivals.start_batch();
        world.arrivals.entered().to_vec()
    });
    for key in entered {
        if state::stage(key) == Some(Stage::NeedsBaseline) {
            baseline::replace(key);
        }
    }
}

/// Accepts the actors that a respawn has brought and that had a record before. They lie among the
/// arrivals from `start` on.
pub fn accept_respawned(start: usize, respawned: Key) -> Vec<Key> {
    world::with(|world| world.arrivals.note_respawn(respawned));
    first_wave::adopt(start);
    let keys = world::with(|world| {
        let is_copy = |record: &Record| {
            // The load is not over until the parts of what it has spawned have their state.
            let is_saved_part = record.data.saved().is_some() && record.data.outer().is_some();
            (is_saved_part || matches!(record.life().stage(), Some(Stage::NeedsBinding { .. })))
                && !world.containers.changed().contains(&record.container())
        };
        let is_wanted = |key| key == respawned || world.records.get(key).is_some_and(is_copy);
        world.arrivals.take_from(start, is_wanted)
    });
    keys.into_iter().filter(|&key| accept(key, Rebind::Respawn, &mut Vec::new())).collect()
}

/// By now `_ready` has run, so the actor's policy is the authored one.
fn apply_authored_mode(key: Key) {
    let overruled = world::with(|world| {
        world.records.apply_authored_mode(key);
        let record = world.records.get_mut(key)?;
        let saved = record.data.take(|extra| &mut extra.imported.mode)?;
        (saved != record.policy().mode).then(|| state::overruled(saved, record.policy().mode))
    });
    if let Some(note) = overruled {
        diagnostics::warn(diagnostics::about(&world::label(key), &note));
    }
}

/// Returns whether an operation has to give the actor a state, or take it out. The actors whose
/// level has made them anew, and otherwise than before, are added to `rebound`.
fn accept(key: Key, cause: Rebind, rebound: &mut Vec<Key>) -> bool {
    apply_authored_mode(key);
    let found = world::record(key, |record| Some((record.life().stage()?, record.presence())));
    let Some((stage, presence)) = found.flatten().filter(|(stage, _)| stage.is_entering()) else {
        return false;
    };
    let is_in_tree = presence == Presence::Loaded;
    if world::with(|world| {
        world.records.get(key).is_some_and(|it| spawned_by_set_up::is_surplus(world, it))
    }) {
        ties::withdraw(key);
        return false;
    }
    let is_muted = world::nodes(key).is_some_and(|nodes| set_up::dead::is_muted(nodes.actor.id()));
    let is_stand_in = world::is(key, |it| it.data.first.as_ref().is_some_and(|it| it.is_stand_in));
    match stage {
        Stage::NeedsBinding { keeps_values } => {
            baseline::rebind(key, cause);
            match cause {
                Rebind::Respawn => new_set_up::follow(key),
                _ if !is_in_tree || keeps_values || (is_muted && !is_stand_in) => {}
                // Its nodes are at hand now. What differs may yet be explained by the other actors.
                _ if new_set_up::is_same(key) => new_set_up::keep_own_writes(key),
                _ => rebound.push(key),
            }
        }
        // One that has left again had its baseline taken as it left.
        Stage::NeedsBaseline if is_in_tree => {
            baseline::take_first(key);
            new_set_up::keep_own_writes(key);
        }
        Stage::Entered { has_new_nodes: true, .. } => new_set_up::keep_own_writes(key),
        _ => {}
    }
    // It was taken for a dead one, or has been revived since, so it needs nodes whose scripts run.
    if is_muted && !world::is(key, |it| it.due() == wsrf_core::Return::TakeOut) {
        departure::drop_nodes(key);
        return true;
    }
    if moving::discard_if_abroad(key) {
        return false;
    }
    ties::note_spawn(key);
    let is_back = matches!(stage, Stage::Entered { has_new_nodes: false, .. });
    actions::note_arrival(key, !is_back);
    let is_due = world::with(|world| {
        let Some(record) = world.records.get(key) else {
            return false;
        };
        let starts_over = is_back && record.policy().returns_at_baseline();
        world.records.accept(key, starts_over)
    });
    // What its deferred calls have spawned off the tree is known for its first wave only once both are back.
    let awaits_wave = |it: &Record| {
        it.due() == wsrf_core::Return::TakeOut && it.data.extra().is_some_and(|it| it.wave.is_late)
    };
    is_due
        && (is_in_tree
            || matches!(stage, Stage::NeedsBinding { .. }) && !world::is(key, awaits_wave))
}

/// Handles a record whose level has returned without it. Returns whether it should be made again.
fn is_missing(world: &mut World, key: Key, is_same_root: bool) -> bool {
    let record = world.records.get(key);
    let Some(record) = record.filter(|record| record.presence() == Presence::StreamedOut) else {
        return false;
    };
    let is_due = record.is_imported() || record.pending_reason().is_some();
    if !record.is_placed() {
        // A pending reset does not bring back a runtime actor that was freed with its level.
        let is_kept = record.is_imported() || record.outlives_its_node();
        if !is_kept {
            world.records.forget(key);
        } else if !is_due && !starts_over(world, record.owner()) {
            ties::warn_of_dead_lambdas(world, key);
        }
        return is_kept;
    }
    // One that only a save knows may still be spawned, or belong to another version of the game.
    let is_not_in_scene = record.home_container().is_some() || record.owner().is_some();
    // An update may have removed the spawner of one that only a save knows.
    let owner =
        record.owner().and_then(|it| world.records.get(it)).filter(|_| record.data.first.is_none());
    let is_made_here = is_not_in_scene
        && record.due() != wsrf_core::Return::TakeOut
        && owner.is_none_or(|it| it.has_node() || it.is_destroyed());
    // One that was freed with what carried it has not died, so it can start over.
    let is_due = is_due || (!record.is_destroyed() && starts_over(world, Some(key)));
    if record.data.can_be_built() || record.is_listed_only() {
        world.records.mark_absent(key);
        return (is_due && is_same_root) || is_made_here;
    }
    false
}

fn starts_over(world: &World, actor: Option<Key>) -> bool {
    let actor = actor.and_then(|actor| world.records.get(actor));
    actor.is_some_and(|it| it.is_resettable() && it.policy().returns_at_baseline())
}
