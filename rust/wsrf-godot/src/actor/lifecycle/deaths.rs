//! Learns of actors that are freed while they are off the tree.

use super::registration;
use crate::engine::tree_busy;
use crate::events;
use crate::world::{self, World};
use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use wsrf_core::Presence;
use wsrf_core::departure::why_it_ended;
use wsrf_core::{Departure, Key, Left};

/// State nodes that have been freed. Any thread may free one, so the list is not part of the world.
struct Deaths {
    /// Each with whether its actor was queued for deletion.
    state_nodes: Mutex<Vec<(InstanceId, bool)>>,
    /// Spares the lock while the list is empty.
    has_any: AtomicBool,
}

static DEATHS: Deaths =
    Deaths { state_nodes: Mutex::new(Vec::new()), has_any: AtomicBool::new(false) };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Game code may be calling from the middle of a parent's deletion.
    Any,
    /// A node that is alive now is not being freed.
    BetweenDeletions,
}

/// Called on any thread, as the state node is freed.
pub fn state_freed(state: &Gd<Node>) {
    if state.is_inside_tree() {
        match world::with(|world| world.key_of_state(state.instance_id())) {
            Some(key) if crate::actor::actions::postpone_free(state) => {
                super::departure::notice_queued_deletion(key);
            }
            // Only the state node is going, so its parent is not an actor any more.
            Some(key) => registration::unregister(key),
            None => {}
        }
    }
    let was_queued = state.get_parent().is_some_and(|actor| actor.is_queued_for_deletion());
    let mut deaths = DEATHS.state_nodes.lock().unwrap_or_else(PoisonError::into_inner);
    deaths.push((state.instance_id(), was_queued));
    DEATHS.has_any.store(true, Ordering::Release);
}

/// Tells the records of the deaths whose cause can be known at this moment.
pub fn read(moment: Moment) {
    if !DEATHS.has_any.load(Ordering::Acquire) {
        return;
    }
    world::with(|world| {
        let mut deaths = DEATHS.state_nodes.lock().unwrap_or_else(PoisonError::into_inner);
        deaths.retain(|&(state, was_queued)| !record(world, state, was_queued, moment));
        DEATHS.has_any.store(!deaths.is_empty(), Ordering::Release);
    });
    if !tree_busy::is_safe_moment() && !world::with(|world| world.departures.is_quitting()) {
        events::schedule_flush();
    }
}

fn leave_with_level(world: &mut World, key: Key) {
    if let Some(((_, state), record)) = world.put_away.remove(&key).zip(world.records.get_mut(key))
    {
        record.data.stored_state = state;
        world.records.depart(key, Departure::StreamedOut(Left::WithContainer));
    }
}

/// Returns false if it has to be asked again later.
pub(super) fn record(
    world: &mut World,
    state: InstanceId,
    was_queued: bool,
    moment: Moment,
) -> bool {
    // What the engine frees as the game ends is not progress, and a last save must still hold it.
    let key = world.key_of_state(state).filter(|_| !world.departures.is_quitting());
    let was_put_away = key.is_some_and(|key| world.put_away.contains_key(&key));
    if let Some((key, &(root, _))) = key.and_then(|key| Some((key, world.put_away.get(&key)?))) {
        if !root.lookup_validity() {
            leave_with_level(world, key);
        } else if moment == Moment::Any {
            return false;
        }
    }
    if let Some(key) = key
        && let Some(record) = world.records.get_mut(key)
    {
        let parent_lives = |parent| match InstanceId::from_i64(parent).lookup_validity() {
            true => (moment == Moment::BetweenDeletions).then_some(true),
            false => Some(false),
        };
        let Some(how) = why_it_ended(record.life().left(), was_queued, parent_lives) else {
            return false;
        };
        if record.presence() != Presence::StreamedOut {
            record.data.extra_mut().respawn.old_nodes = record.nodes();
        }
        world.records.depart(key, how);
        // A new copy of its level has entered before the old one took the node along.
        let is_left_out = |it: &crate::world::Record| {
            it.presence() == Presence::StreamedOut && world.records.is_loaded(it.container())
        };
        if world.records.get(key).is_some_and(is_left_out) && was_put_away {
            world.records.mark_absent(key);
        }
    }
    world.registry.remove(state);
    true
}
