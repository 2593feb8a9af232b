//! Tells why an actor left the tree, and keeps what a return or a respawn will need.

use super::{registration, respawn_data, state};
use crate::engine::{self, name};
use crate::events;
use crate::world::{self, Arrival, Left, Nodes, World};
use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use wsrf_core::{ContainerKind, Departure, Key, Presence};

/// State nodes that were freed off the tree, on any thread, each with whether its actor was queued.
static DEATHS: Mutex<Vec<(InstanceId, bool)>> = Mutex::new(Vec::new());
static HAS_DEATHS: AtomicBool = AtomicBool::new(false);

/// `_exit_tree` is too early to tell why, but the last chance to see where the actor stood.
pub fn state_exiting(state: &Gd<Node>) {
    let id = state.instance_id();
    let leaving = world::with(|world| {
        world.registrations.get_mut(&id)?.has_left = true;
        let key = world.key_of_state(id)?;
        let record = world.records.get(key)?;
        let actor = record.data.nodes?.actor;
        let is_kept = record.outlives_its_node() || !engine::is_dying(actor.id());
        let needs_baseline = record.data.first.is_none() && is_kept;
        let may_return = record.outlives_its_node()
            && !actor.parent_status()?.queued
            && !record.data.view(false).is_some_and(|view| view.is_being_freed());
        world.leaving.push(actor);
        Some((key, actor.id(), needs_baseline, may_return))
    });
    let Some((key, actor, needs_baseline, may_return)) = leaving else {
        return;
    };
    engine::once(state, name!("tree_exited"), move || exited(id, actor));
    if needs_baseline {
        state::take_first_baseline(key);
    }
    if may_return {
        state::take_exit_state(key);
    }
}

fn exited(state: InstanceId, actor: InstanceId) {
    end_leaving_with_the_removal(actor);
    let key = world::with(|world| world.key_of_state(state));
    let is_quitting =
        engine::tree().and_then(|tree| tree.get_root()).is_none_or(|root| !root.is_inside_tree());
    let (Some(key), Some(state), false) = (key, engine::node(state), is_quitting) else {
        return;
    };
    if state.get_parent().is_none_or(|parent| parent.instance_id() != actor) {
        registration::unregister(key);
    } else if !state.is_inside_tree() {
        depart(key, None);
    }
    drop(world::with(|world| world.exit_state.remove(&key)));
}

/// The removed node's `tree_exited` comes last. Until then nothing tells `free()` from
/// `remove_child()`, and putting a node back that is being freed would crash the engine.
fn end_leaving_with_the_removal(actor: InstanceId) {
    let end = |top: InstanceId| {
        world::with(|world| {
            world.removal = None;
            world
                .leaving
                .retain(|actor| actor.ancestry(None).last().is_some_and(|(last, _)| *last != top));
        });
    };
    let Some(top) = engine::node(actor).and_then(|actor| engine::ancestry(&actor).last()) else {
        return;
    };
    let id = top.instance_id();
    if top.is_inside_tree() {
        world::with(|world| world.leaving.retain(|other| other.id() != actor));
    } else if world::with(|world| world.removal.replace(id)) != Some(id) {
        engine::once(&top, name!("tree_exited"), move || end(id));
    }
}

/// Called on any thread, as the state node is freed.
pub fn state_freed(state: &Gd<Node>) {
    if state.is_inside_tree() {
        // Only the state node is going, so its parent is no actor any more.
        let key = world::with(|world| world.key_of_state(state.instance_id()));
        key.into_iter().for_each(registration::unregister);
    }
    let queued = state.get_parent().is_some_and(|actor| actor.is_queued_for_deletion());
    DEATHS.lock().unwrap_or_else(PoisonError::into_inner).push((state.instance_id(), queued));
    HAS_DEATHS.store(true, Ordering::Release);
}

/// A node that is freed off the tree died in its own right if its parent lives. But game code can
/// call in halfway through that parent's deletion, so that is judged only when `is_settled`.
pub fn read_deaths(is_settled: bool) {
    if !HAS_DEATHS.load(Ordering::Acquire) {
        return;
    }
    let mut deaths = DEATHS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = deaths.len();
    world::with(|world| {
        deaths.retain(|&(state, queued)| !judge_death(world, state, queued, is_settled))
    });
    HAS_DEATHS.store(!deaths.is_empty(), Ordering::Release);
    if count > 0 && !world::with(|world| world.is_safe_moment) {
        events::schedule_flush();
    }
}

/// Returns false to be asked again later.
fn judge_death(world: &mut World, state: InstanceId, queued: bool, is_settled: bool) -> bool {
    if let Some((key, record)) =
        world.key_of_state(state).and_then(|key| Some((key, world.records.get_mut(key)?)))
    {
        let is_own = match record.data.left {
            Some(Left::Alone) => true,
            Some(Left::With { .. }) if queued => true,
            Some(Left::With { parent }) if parent.lookup_validity() && !is_settled => return false,
            Some(Left::With { parent }) => parent.lookup_validity(),
            Some(Left::AsRoot) | None => false,
        };
        let nodes = record.data.nodes.take();
        if record.presence() != Presence::StreamedOut {
            record.data.rare_mut().old_nodes = nodes;
        }
        world
            .records
            .depart(key, if is_own { Departure::Freed } else { Departure::FreedWithAncestor });
    }
    world.registrations.remove(&state);
    true
}

/// Whether the actor, or an ancestor inside its container, is queued for deletion.
pub fn is_queued_for_deletion(world: &World, key: Key) -> bool {
    let root = world.root_of(key);
    let record = world.records.get(key).filter(|record| record.presence() != Presence::StreamedOut);
    let nodes = record.and_then(|record| record.data.nodes);
    nodes.is_some_and(|nodes| {
        let ancestry = nodes.actor.ancestry(root);
        let inside = ancestry.iter().take_while(|(node, _)| Some(*node) != root);
        let mut own_level = inside.take_while(|(node, _)| {
            ancestry.last().is_some_and(|(top, _)| Some(*top) == root)
                || !world.roots.contains_key(node)
        });
        own_level.any(|(_, queued)| *queued)
    })
}

/// An actor whose `queue_free()` is pending counts as destroyed from here on.
pub fn notice_queued_deletion(key: Key) -> bool {
    world::with(|world| is_queued_for_deletion(world, key)) && depart(key, None)
}

#[derive(Clone, Copy, PartialEq)]
enum Why {
    Freed,
    FreedWithAncestor,
    StreamedOut,
    /// It had been carried into another level, which has left.
    Stranded,
    Detached,
}

#[derive(Clone, Copy)]
struct Verdict {
    nodes: Nodes,
    why: Why,
    left: Left,
    carrier: Option<Key>,
    is_remembered: bool,
}

/// `top` is the root of a level that counts as having left, although it is still in the tree.
/// Returns false if game code has kept the actor here after all.
pub(super) fn depart(key: Key, top: Option<InstanceId>) -> bool {
    let Some(Verdict { nodes, why, left, is_remembered, .. }) =
        world::with(|world| judge(world, key, top))
    else {
        return true;
    };
    if is_remembered && why != Why::Freed && !matches!((why, left), (Why::Detached, Left::Alone)) {
        state::keep(key);
    }
    if is_remembered && why != Why::StreamedOut {
        respawn_data::note(key);
    }
    // Those run game code, which may have moved the actor.
    let is_in_tree = nodes.actor.node().is_some_and(|actor| actor.is_inside_tree());
    let stays = world::with(|world| {
        let stays = is_in_tree
            && match top {
                Some(top) => nodes.actor.ancestry(None).iter().all(|(node, _)| *node != top),
                None => !is_queued_for_deletion(world, key),
            };
        let verdict = judge(world, key, top).filter(|now| !stays && now.nodes.actor == nodes.actor);
        verdict.and_then(|verdict| conclude(world, key, verdict));
        stays
    });
    events::schedule_flush();
    !stays
}

fn judge(world: &World, key: Key, top: Option<InstanceId>) -> Option<Verdict> {
    let (record, root) = (world.records.get(key)?, world.root_of(key));
    let nodes = record.data.nodes?;
    let mut ancestry = nodes.actor.ancestry(root);
    ancestry.truncate(
        ancestry.iter().position(|(node, _)| Some(*node) == top).map_or(usize::MAX, |at| at + 1),
    );
    let reaches_root = ancestry.last().is_some_and(|(last, _)| Some(*last) == root);
    let why = ancestry.iter().enumerate().find_map(|(height, &(node, queued))| {
        let is_level = world.roots.get(&node).and_then(|id| world.records.kind_of(*id))
            == Some(ContainerKind::Level);
        match (Some(node) == root, queued) {
            (true, _) => Some(Why::StreamedOut),
            (_, true) if height == 0 => Some(Why::Freed),
            _ if is_level && !reaches_root => Some(Why::Stranded),
            (_, true) => Some(Why::FreedWithAncestor),
            _ => None,
        }
    });
    let left = match ancestry.get(1) {
        _ if Some(nodes.actor.id()) == root => Left::AsRoot,
        Some(&(parent, _)) => Left::With { parent },
        None => Left::Alone,
    };
    let carrier =
        ancestry.iter().skip(1).find_map(|(node, _)| Some(world.registration(*node)?.key));
    let outlives = record.outlives_its_node();
    let is_temporary = world.records.kind_of(record.container()) == Some(ContainerKind::Temporary);
    let why = why.unwrap_or(Why::Detached);
    let is_remembered = outlives && !(is_temporary && why == Why::StreamedOut);
    Some(Verdict { nodes, why, left, carrier, is_remembered })
}

fn conclude(world: &mut World, key: Key, verdict: Verdict) -> Option<()> {
    let Verdict { nodes, why, left, carrier, .. } = verdict;
    let record = world.records.get_mut(key)?;
    let (outlives, data) = (record.outlives_its_node(), &mut record.data);
    data.left = Some(left);
    if !matches!(why, Why::StreamedOut | Why::Detached) {
        data.nodes = None;
        data.rare_mut().old_nodes = Some(nodes);
    }
    if why == Why::Stranded {
        state::use_baseline_place(data);
        world.duplicate_nodes.push(nodes.actor.id());
        world.recalled.push(key);
        // So that a lasting runtime actor's record is kept, as when its own level leaves.
        world.records.depart(key, Departure::StreamedOut);
    }
    world.records.depart(
        key,
        match why {
            Why::Freed => Departure::Freed,
            Why::FreedWithAncestor | Why::Stranded => Departure::FreedWithAncestor,
            Why::StreamedOut => Departure::StreamedOut,
            Why::Detached => Departure::Detached,
        },
    );
    let may_ride = matches!(why, Why::FreedWithAncestor | Why::Detached) && outlives;
    let freed_with_it =
        &mut world.records.get_mut(carrier.filter(|_| may_ride)?)?.data.rare_mut().freed_with_it;
    if !freed_with_it.iter().rev().take(64).any(|inner| *inner == key) {
        freed_with_it.push(key);
    }
    Some(())
}

/// Parts a record from its node without that counting as a departure.
pub fn disown(key: Key) -> Option<Nodes> {
    world::data(key, |data| {
        let nodes = data.nodes.take()?;
        data.arrival = None;
        data.rare_mut().old_nodes = Some(nodes);
        Some(nodes)
    })?
}

/// Undoes a registration that turns out to have been to the wrong container.
pub(super) fn withdraw(key: Key) {
    world::with(|world| {
        let record = world.records.get_mut(key)?;
        let was_known = record.is_imported()
            || matches!(record.data.arrival, Some(Arrival::Copy | Arrival::Same));
        (record.data.nodes, record.data.arrival) = (None, None);
        if was_known {
            world.records.depart(key, Departure::StreamedOut)
        } else {
            _ = world.records.forget(key)
        }
        Some(())
    });
}
