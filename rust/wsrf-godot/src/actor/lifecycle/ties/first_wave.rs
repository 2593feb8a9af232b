//! An actor's *first wave*: the actors that it spawns and is tied to before its baseline is taken.
//!
//! They are part of that baseline, and each new copy of the owner spawns them again. So they become
//! placed actors, with ids that follow from the owner's and from their order. A later copy's wave
//! then takes over the same records, and there is never more than one wave.

use super::find;
use crate::actor::lifecycle::baseline::{self, Rebind};
use crate::actor::lifecycle::entering::{self, Entering};
use crate::actor::lifecycle::settings::ActorOrigin;
use crate::actor::lifecycle::{authored, departure, moving};
use crate::build::Blueprint;
use crate::engine::marker_index;
use crate::world::{self, ActorData, Nodes, Record, World};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::StableId;
use wsrf_core::life::Stage;
use wsrf_core::ownership::Evidence;
use wsrf_core::{Key, LocalId, Origin, Presence, RuntimeBehavior};

/// Whether it is a runtime actor in its first frame that the next reset would remove.
fn is_candidate(record: &Record) -> bool {
    let is_new = record.life().stage().is_some_and(|it| it.is_entering() && it.has_new_nodes());
    !record.is_placed()
        && is_new
        && record.presence() == Presence::Loaded
        && record.is_readable()
        && record.owner().is_none()
        && record.is_resettable()
        && record.policy().runtime == RuntimeBehavior::Remove
}

/// Makes placed actors of those among the arrivals from `start` on that are a first wave.
pub(in crate::actor::lifecycle) fn adopt(start: usize) {
    adopt_for(start, |world| {
        let has_new_nodes =
            |record: &Record| record.life().stage().is_some_and(Stage::has_new_nodes);
        let entered = world.arrivals.entered().iter().skip(start).copied();
        let entered = entered.filter(|&key| world.records.get(key).is_some_and(has_new_nodes));
        let respawned = world.arrivals.respawned().iter().copied().filter(|_| start == 0);
        // Its level may have been kept off the tree since its first frame.
        let is_late = |key: &Key| {
            world.records.get(*key).and_then(|it| it.data.extra()).is_some_and(|it| it.wave.is_late)
        };
        entered
            .chain(respawned)
            .chain(world.arrivals.entered().iter().skip(start).copied().filter(is_late))
            .collect()
    });
}

/// For a respawned actor whose deferred set-up has just run. Its variables are about to be written
/// again, and must then lead to the new nodes of its wave.
pub fn adopt_deferred(owner: Key, start: usize, stand_ins: &[Key]) {
    // What stood in for the wave until now has not died if that set-up has cleared it away.
    let is_cleared =
        |key: &Key| world::with(|world| departure::is_queued_for_deletion(world, *key));
    stand_ins.iter().copied().filter(is_cleared).for_each(entering::give_up_nodes);
    let joined = adopt_for(start, |_| vec![owner]);
    joined.into_iter().for_each(|key| baseline::rebind(key, Rebind::Respawn));
}

/// The living actors of the owner's first wave.
pub fn living(owner: Key) -> Vec<Key> {
    world::with(|world| {
        let lives = |&key: &Key| {
            world.records.get(key).is_some_and(|it| it.is_placed() && it.has_node())
                && !departure::is_queued_for_deletion(world, key)
        };
        world.records.tied_to(owner).filter(lives).collect()
    })
}

/// Returns the records that have got nodes.
fn adopt_for(start: usize, find_owners: impl FnOnce(&World) -> Vec<Key>) -> Vec<Key> {
    let candidates = world::with(|world| {
        let entered = world.arrivals.entered().iter().skip(start).copied();
        let records = entered.filter_map(|key| Some((key, world.records.get(key)?)));
        let candidates = records.filter(|(_, record)| is_candidate(record));
        candidates.filter_map(|(key, record)| Some((key, record.nodes()?))).collect::<Vec<_>>()
    });
    let mut joined = Vec::new();
    if candidates.is_empty() {
        return joined;
    }
    let owners = world::with(|world| {
        let mut owners = find_owners(world);
        owners.retain(|&key| world.records.get(key).is_some_and(Record::is_placed));
        owners
    });
    if owners.is_empty() {
        return joined;
    }
    let mut holders = find::holders_among(owners.iter().copied());
    let mut owners: FxHashSet<_> = owners.into_iter().collect();
    for (key, nodes) in candidates {
        let chosen = nodes.state.node().map(|state| authored::settings(&state).origin);
        let mut evidence = find::evidence_at(nodes.actor);
        evidence.extend(holders.remove(&key).into_iter().flatten().map(|it| (it, Evidence::HOLDS)));
        evidence.retain(|(actor, _)| owners.contains(actor));
        let owner = world::with(|world| world.records.choose_owner(key, evidence));
        if let Some((owner, evidence)) = owner.filter(|_| chosen == Some(ActorOrigin::Auto)) {
            // It may have a first wave of its own.
            let key = join(key, nodes, owner, evidence);
            owners.extend(key);
            joined.extend(key);
        }
    }
    joined
}

/// Whether the owner's present nodes have spawned another number of actors than it has in its wave.
pub fn has_other_size(owner: Key) -> bool {
    world::with(|world| {
        let is_missing = |it: &Record| it.is_placed() && !it.has_node() && !it.is_destroyed();
        world.records.get(owner).and_then(|it| it.data.extra()).is_some_and(|it| it.wave.is_larger)
            || world.records.tied_to(owner).filter_map(|it| world.records.get(it)).any(is_missing)
    })
}

pub fn has_wave(world: &World, owner: Key) -> bool {
    world.records.tied_to(owner).any(|key| world.records.get(key).is_some_and(Record::is_placed))
}

/// Those of the actors that have connected a lambda to a dead one of their wave. Such a lambda often
/// holds that actor, and only the owner's set-up can make one that holds its successor.
pub fn with_stale_lambdas(actors: &[Key]) -> Vec<Key> {
    world::with(|world| {
        let is_stale = |owner: Key, member: &Record| {
            let mut connections =
                member.data.extra().into_iter().flat_map(|it| &*it.respawn.connections);
            member.is_placed()
                && member.nodes().is_none()
                && connections.any(|(it, peer)| it.is_lambda() && *peer == Some(owner))
        };
        let has_any = |&owner: &Key| {
            world
                .records
                .tied_to(owner)
                .filter_map(|it| world.records.get(it))
                .any(|it| is_stale(owner, it))
        };
        actors.iter().copied().take_while(|_| world.records.has_ties()).filter(has_any).collect()
    })
}

/// What two spawned actors have in common if one can stand for the other.
pub fn kind_of(actor: &Gd<Node>) -> String {
    let scene = crate::save::levels::identity(&actor.get_scene_file_path().to_string());
    if scene.is_empty() { actor.get_class().to_string() } else { scene }
}

pub fn id_in_wave(owner: StableId, kind: &str, number: u32) -> StableId {
    owner.child(&LocalId::path(format!("@spawned@{kind}@{number}")))
}

/// Moves the nodes from their own record to the next one of the owner's first wave, and returns that.
fn join(spawned: Key, nodes: Nodes, owner: Key, evidence: Evidence) -> Option<Key> {
    let (actor, state) = (nodes.actor.node()?, nodes.state.node()?);
    let (file, kind) = (actor.get_scene_file_path(), kind_of(&actor));
    let (id, known, is_first_copy, has_wave) = world::with(|world| {
        let wave = &mut world.records.get_mut(owner)?.data.extra_mut().wave;
        let (is_late, count) = (wave.is_late, wave.counts.entry(kind.clone()).or_default());
        let (number, record) = (std::mem::replace(count, *count + 1), world.records.get(owner)?);
        let id = id_in_wave(record.id(), &kind, number);
        let has_wave = has_wave(world, owner);
        Some((
            id,
            world.records.find(id),
            is_late
                || !record.is_imported()
                    && (record.data.first.is_none()
                        || matches!(
                            record.life().stage(),
                            Some(Stage::Entered { needs_state: false, .. })
                        )),
            has_wave,
        ))
    })?;
    // The owner's baseline does not have it. If that has a wave, this copy has spawned a larger one.
    let keeps_baseline = || {
        world::is(owner, |it| it.data.first.is_some())
            && !crate::actor::lifecycle::new_set_up::is_returning(owner)
    };
    if known.is_none() && !is_first_copy && (has_wave || keeps_baseline()) {
        if has_wave {
            entering::give_up_nodes(spawned);
            world::with(|world| world.records.forget(spawned));
            world::data(owner, |data| data.extra_mut().wave.is_larger = true);
        }
        return None;
    }
    // One that has died elsewhere comes back here, so its owner has to know its new nodes.
    if let Some(known) = known {
        departure::notice_queued_deletion(known);
        if world::is(known, Record::is_destroyed) {
            world::with(|world| moving::send_home(world, known));
        }
    }
    // The game has taken this one of the wave with it, and there must not be two.
    let (level, root) = world::record(spawned, |it| (it.container(), it.data.root))?;
    let is_elsewhere = |it: &Record| {
        let has_outlived_level = it.has_node() && it.data.root != root;
        it.presence() == Presence::Detached || it.container() != level || has_outlived_level
    };
    if let Some(kept) = known.filter(|&key| world::is(key, is_elsewhere)) {
        // Only the owner's set-up shows how one begins that a load makes elsewhere.
        let lacks_baseline = |it: &Record| match it.has_node() {
            true => moving::has_foreign_baseline(it) && !it.needs_state(),
            false => it.data.first.is_none(),
        };
        if world::is(kept, lacks_baseline) {
            baseline::take_from_copy(kept, nodes);
        }
        super::withdraw_for(spawned, kept, owner);
        world::with(|world| world.records.tie(kept, owner, evidence));
        if world::is(kept, |it| it.container() == level) {
            world::data(kept, |data| data.root = root);
        }
        return None;
    }
    let key = world::with(|world| {
        let record = world.records.get_mut(spawned)?;
        let (container, profile) = (record.container(), record.profile().clone());
        let overrides = record.data.take(|extra| &mut extra.overrides);
        world.records.forget(spawned);
        let key = known.unwrap_or_else(|| {
            world.records.insert(
                id,
                container,
                Origin::Placed,
                profile.clone(),
                ActorData::default(),
            )
        });
        world.records.author(key, profile);
        world.records.tie(key, owner, evidence);
        world.records.get_mut(key)?.data.extra_mut().overrides = overrides;
        Some(key)
    })?;
    let old = world::record(key, |record| record.nodes().filter(|_| record.has_node()))?;
    if let Some(old) = old {
        // The order is looked at before any new node stands for a record, or it would seem changed.
        world::with(|world| {
            let parent = &world.records.get(key)?.data.home()?.parent;
            parent.reordered(world, &crate::engine::node(parent.id())?, old.actor.id())
        });
        // The owner must not take the old node's exit for a death.
        find::connected(old.actor).iter().for_each(|link| link.connection.cut());
        entering::give_up_nodes(key);
    }
    let marker = marker_index::ACTORS.of(nodes.actor.id())?;
    Entering { actor: &actor, state: &state, marker }.claim(key)?;
    world::with(|world| world.registry.insert(marker.node, key, id));
    if let Some(old) = old.and_then(|it| it.actor.node()) {
        crate::actor::apply::remove::hand_over_carried(key, &old);
        // A load may have given the owner the old node, although its first baseline does not have it.
        super::replace_in_owner(owner, old.instance_id_unchecked(), nodes.actor.id());
    }
    // A recording would hold what `_ready` did, which a respawn does again.
    let blueprint = if file.is_empty() {
        Blueprint::for_placed(&actor, marker)
    } else {
        Blueprint::for_runtime(&actor)
    };
    world::data(key, |data| data.blueprint.set(blueprint.clone()));
    Some(key)
}
