//! Follows an actor out of the tree, and keeps what a return or a respawn will need.

use super::{baseline, registration, respawn_data, scene_tiles, state, ties};
use crate::actor::implicit;
use crate::engine::{self, Handle, name};
use crate::events;
use crate::world::{self, Nodes, StateOwner, View, World};
use godot::prelude::*;
use smallvec::SmallVec;
use wsrf_core::departure::{Ancestor, why_it_left};
use wsrf_core::life::Stage;
use wsrf_core::{ContainerKind, Departure, Key, Left, Mode, Presence, Target};

/// `_exit_tree` is too early to tell why the actor leaves, but the last moment to read it in the tree.
pub fn state_exiting(state: &Gd<Node>) {
    let id = state.instance_id();
    // Joining a first wave gives an actor another record, so that comes first.
    if world::with(|world| world.records.get(world.key_of_state(id)?).map(|it| it.is_entering()))
        == Some(true)
    {
        ties::first_wave::adopt(0);
    }
    let leaving = world::with(|world| {
        world.registry.set_has_left(id, true)?;
        let key = world.key_of_state(id)?;
        let record = world.records.get(key)?;
        let nodes = record.nodes()?;
        let is_being_freed = nodes.actor.parent_status()?.queued
            || View::of(record, Target::Baseline).is_some_and(|view| view.is_being_freed());
        let is_kept = record.outlives_its_node() || !is_being_freed;
        // Only an owner tells that `free()` was called, which must be recorded before it returns.
        let is_sure_to_live = !is_being_freed
            && record.data.first.as_ref().is_some_and(|it| it.state_owner != StateOwner::Nobody);
        world.departures.begin(nodes.actor);
        let is_read = !implicit::is_forgotten_with_level(world, world.records.get(key)?);
        Some((key, nodes, is_kept, is_being_freed, is_sure_to_live, is_read))
    });
    let Some((key, nodes, is_kept, is_being_freed, is_sure_to_live, is_read)) = leaving else {
        return;
    };
    if !is_sure_to_live || !wait_with_level(key, nodes) {
        engine::once(state, name!("tree_exited"), move || exited(id, nodes.actor));
    }
    let is_cleared = scene_tiles::is_cleared_by_layer(key, is_being_freed)
        || (is_being_freed && lived_as_level_left(key));
    if is_cleared {
        world::with(|world| world.departures.note_spared(key));
    }
    let is_being_freed = is_being_freed && !is_cleared;
    if is_kept {
        baseline::ensure_first(key);
    }
    if !super::early_exit::was_read(key) && !is_being_freed && is_read {
        state::take_exit_state(key, Vec::new());
    }
}

/// A spawner may take the exit of its last minion for a death, and free itself, as both leave.
fn lived_as_level_left(key: Key) -> bool {
    world::with(|world| {
        world.departures.read_early.contains(&key)
            && world.root_of(key).is_some_and(|root| world.departures.is_leaving(root))
    })
}

/// Call once a level has left. What it has queued for deletion on its way out has not died, for the
/// reason that [`lived_as_level_left`] gives.
pub(super) fn forgive_queued(members: &[Key], root: InstanceId) {
    let is_queued = |record: &world::Record| {
        let actor = record.nodes().map(|it| it.actor).filter(|it| it.id() != root);
        record.presence() == Presence::StreamedOut
            && actor.and_then(Handle::parent_status).is_some_and(|it| it.queued)
    };
    for &key in members.iter().filter(|&&key| world::is(key, is_queued)) {
        release(key);
        world::with(|world| world.records.depart(key, Departure::FreedWithAncestor));
    }
}

/// The actors of a leaving level share one connection, since making one costs as much as all else
/// that happens to an actor here. Returns false if this one's level is not known to be leaving.
fn wait_with_level(key: Key, nodes: Nodes) -> bool {
    let added = world::with(|world| {
        let root = world.root_of(key)?;
        Some((root, world.departures.add_to_level(root, (key, nodes))?))
    });
    let Some((root, (watcher, is_first))) = added else {
        return false;
    };
    if is_first {
        let Some(watcher) = engine::node(watcher) else {
            return false;
        };
        engine::once(&watcher, name!("tree_exited"), move || level_exited(root));
    }
    true
}

/// Follows the actors that have waited for their level to leave.
pub(super) fn level_exited(root: InstanceId) {
    for (key, nodes) in world::with(|world| world.departures.end_level(root)) {
        if nodes.state.is_alive() {
            exited(nodes.state.id(), nodes.actor);
        } else {
            // Game code has freed the branch that it was in, while the rest of the level left.
            state::store(key);
        }
    }
}

fn exited(state: InstanceId, actor: Handle) {
    end_leaving_with_the_removal(actor);
    let key = world::with(|world| world.key_of_state(state));
    let (Some(key), Some(state)) = (key, engine::node(state)) else {
        return;
    };
    if world::with(|world| world.departures.is_spared(key)) {
        state::store(key);
    }
    if engine::tree().and_then(|tree| tree.get_root()).is_none_or(|root| !root.is_inside_tree()) {
        leave_at_quit(key);
    } else if state.get_parent().is_none_or(|parent| parent.instance_id() != actor.id()) {
        registration::unregister(key);
    } else if !state.is_inside_tree() {
        depart(key, None);
    }
    if world::with(|world| world.departures.take_spared(key)) {
        // The layer frees the node, and may make another for the same cell.
        release(key);
    }
    world::with(|world| drop(world.departures.take_exit_state(key)));
}

/// A destructor may still save the game, so the actor leaves as it would with its level.
fn leave_at_quit(key: Key) {
    state::store(key);
    world::with(|world| {
        world.departures.note_quit();
        let how = examine(world, key, None).map(|found| found.how);
        let death =
            how.filter(|how| matches!(how, Departure::Freed | Departure::FreedWithAncestor));
        world.records.depart(key, death.unwrap_or(Departure::StreamedOut(Left::WithContainer)));
    });
}

/// The removed node's `tree_exited` comes last. Until then nothing tells `free()` from
/// `remove_child()`, and putting a node back that is being freed would crash the engine.
fn end_leaving_with_the_removal(actor: Handle) {
    let Some(top) = actor.ancestry(None).last().and_then(|&(top, _)| engine::node(top)) else {
        return;
    };
    let id = top.instance_id();
    if top.is_inside_tree() {
        world::with(|world| world.departures.end_for(actor.id()));
    } else if world::with(|world| world.departures.set_removed_node(id)) {
        let end = move || world::with(|world| world.departures.end_below(id));
        engine::once(&top, name!("tree_exited"), end);
    }
}

/// Whether the actor, or an ancestor inside its container, is queued for deletion.
pub fn is_queued_for_deletion(world: &World, key: Key) -> bool {
    let record = world.records.get(key).filter(|record| record.has_node());
    let Some(nodes) = record.and_then(|record| record.nodes()) else {
        return false;
    };
    let root = world.root_of(key);
    let ancestry = nodes.actor.ancestry(root);
    let is_in_own_container = ancestry.last().is_some_and(|(top, _)| Some(*top) == root);
    let is_inside = |(node, _): &&(InstanceId, bool)| {
        Some(*node) != root && (is_in_own_container || world.containers.at(*node).is_none())
    };
    ancestry.iter().take_while(is_inside).any(|(_, is_queued)| *is_queued)
}

/// An actor whose `queue_free()` is pending counts as destroyed from here on.
pub fn notice_queued_deletion(key: Key) -> bool {
    world::with(|world| is_queued_for_deletion(world, key)) && depart(key, None)
}

/// Records every deletion that the game has queued, of levels and actors alike. An import does this
/// first, since a deletion that was recorded after it would overwrite what it brought.
pub fn notice_all_queued_deletions() {
    super::containers::close_queued_levels(|_, _| true);
    let dying: Vec<_> = world::with(|world| {
        let records = world.records.iter();
        let nodes = records.filter_map(|(key, record)| Some((key, record.nodes()?.actor)));
        let dying = nodes.filter(|(_, actor)| actor.ancestry(None).iter().any(|node| node.1));
        dying.map(|(key, _)| key).collect()
    });
    // Inner actors go first, as they do when the engine frees them.
    for key in world::with(|world| world.records.in_order(dying)).into_iter().rev() {
        if world::is(key, |record| record.has_node()) {
            depart(key, world::actor(key).and_then(|actor| queued_level_above(&actor)));
        }
        world::with(|world| {
            let is_own_death = examine(world, key, None)?.how == Departure::Freed;
            let how = if is_own_death { Departure::Freed } else { Departure::FreedWithAncestor };
            let is_away = world.records.get(key)?.presence() == Presence::StreamedOut;
            is_away.then(|| world.records.depart(key, how))
        });
    }
}

/// An UntilDestroyed actor belongs in a save from the moment that the game queues its deletion.
pub fn notice_queued_victories() {
    let keys: Vec<_> = world::with(|world| {
        let records = world.records.iter().filter(|(_, record)| record.has_node());
        let mortal = records.filter(|(_, record)| record.policy().mode == Mode::UntilDestroyed);
        mortal.map(|(key, _)| key).collect()
    });
    keys.into_iter().for_each(|key| _ = notice_queued_deletion(key));
}

fn queued_level_above(actor: &Gd<Node>) -> Option<InstanceId> {
    let queued = engine::ancestry(actor).filter(|node| node.is_queued_for_deletion());
    let mut ids = queued.map(|node| node.instance_id());
    ids.find(|&node| world::with(|world| world.containers.at(node).is_some()))
}

/// What the nodes above a leaving actor show.
#[derive(Clone, Copy)]
struct Examined {
    nodes: Nodes,
    how: Departure,
    /// The nearest actor around it.
    outer: Option<Key>,
    /// Its record may be asked for its state after this departure.
    is_remembered: bool,
}

/// `top` is the root of a level that counts as having left, although it is still in the tree.
/// Returns false if game code has kept the actor here after all.
pub(super) fn depart(key: Key, top: Option<InstanceId>) -> bool {
    let Some(before) = world::with(|world| examine(world, key, top)) else {
        return true;
    };
    let Examined { nodes, how, is_remembered, .. } = before;
    let was_read = world::with(|world| world.departures.exit_state(key).is_some());
    if matches!(how, Departure::StreamedOut(_))
        && (is_remembered || !world::is(key, |it| it.is_implicit()))
    {
        ties::note_level_leaving(key);
    }
    if is_remembered {
        // An actor that is noticed before it leaves the tree may be in its first frame.
        baseline::ensure_first(key);
        if how.keeps_state() {
            state::store(key);
        }
        if !matches!(how, Departure::StreamedOut(_)) {
            ties::note_death(key, &respawn_data::note(key));
        }
    }
    // Reading it runs game code, which may have moved the actor.
    let is_in_tree = nodes.actor.node().is_some_and(|actor| actor.is_inside_tree());
    let stays = world::with(|world| {
        let stays = is_in_tree
            && match top {
                Some(top) => nodes.actor.ancestry(None).iter().all(|(node, _)| *node != top),
                None => !is_queued_for_deletion(world, key),
            };
        let is_as_before = was_read && matches!(how, Departure::StreamedOut(_));
        let now = if is_as_before { Some(before) } else { examine(world, key, top) };
        if let Some(now) = now.filter(|now| !stays && now.nodes.actor == nodes.actor) {
            record_departure(world, key, now);
        }
        stays
    });
    events::schedule_flush();
    !stays
}

fn examine(world: &World, key: Key, top: Option<InstanceId>) -> Option<Examined> {
    let (record, root) = (world.records.get(key)?, world.root_of(key));
    let nodes = record.nodes()?;
    let mut ancestry = nodes.actor.ancestry(root);
    if let Some(at) = ancestry.iter().position(|(node, _)| Some(*node) == top) {
        ancestry.truncate(at + 1);
    }
    if let Some(own) = ancestry.first_mut().filter(|_| world.departures.is_spared(key)) {
        own.1 = false;
    }
    let kind_at = |node| world.records.kind_of(world.containers.at(node)?);
    let describe = |&(node, is_queued_for_deletion): &(InstanceId, bool)| Ancestor {
        id: node.to_i64(),
        is_queued_for_deletion,
        is_own_root: Some(node) == root,
        is_level_root: kind_at(node) == Some(ContainerKind::Level),
    };
    let how = why_it_left(&ancestry.iter().map(describe).collect::<SmallVec<[_; 8]>>());
    let outer = ancestry.iter().skip(1).find_map(|(node, _)| Some(world.registration(*node)?.key));
    let is_remembered = match how {
        Departure::StreamedOut(_) if implicit::is_forgotten_with_level(world, record) => false,
        // A checkpoint holds even a Resettable runtime actor while its level is kept off the tree.
        Departure::StreamedOut(_) => {
            !record.is_resettable()
                || world.records.kind_of(record.container()) != Some(ContainerKind::Temporary)
        }
        _ => record.outlives_its_node(),
    };
    Some(Examined { nodes, how, outer, is_remembered })
}

fn record_departure(world: &mut World, key: Key, examined: Examined) {
    let Examined { nodes, how, outer, .. } = examined;
    let Some(record) = world.records.get_mut(key) else {
        return;
    };
    let may_return_with_outer = record.outlives_its_node()
        && matches!(how, Departure::FreedWithAncestor | Departure::Detached(_));
    if !how.keeps_nodes() {
        record.data.extra_mut().respawn.old_nodes = Some(nodes);
    }
    if how == Departure::LeftWithOtherLevel {
        state::use_baseline_place(&mut record.data);
        world.registry.add_duplicate(nodes.actor.id());
        world.arrivals.recall(key);
    }
    let outer = outer.filter(|_| may_return_with_outer);
    record.data.take(|extra| &mut extra.nesting.left_with);
    if outer.is_some() {
        record.data.extra_mut().nesting.left_with = outer;
    }
    world.records.depart(key, how);
    let Some(outer) = outer.and_then(|outer| world.records.get_mut(outer)) else {
        return;
    };
    let freed_with_it = &mut outer.data.extra_mut().nesting.freed_with_it;
    // A pooled actor leaves again and again. Looking at the newest entries keeps the list short.
    if !freed_with_it.iter().rev().take(64).any(|inner| *inner == key) {
        freed_with_it.push(key);
    }
}

/// Parts a record from its nodes without that counting as a death, and returns them.
pub fn release(key: Key) -> Option<Nodes> {
    world::with(|world| {
        let nodes = world.records.release(key)?;
        world.records.get_mut(key)?.data.extra_mut().respawn.old_nodes = Some(nodes);
        Some(nodes)
    })
}

/// Has the record's nodes discarded, so that it gets new ones with the same connections.
pub fn drop_nodes(key: Key) {
    respawn_data::note(key);
    if let Some(old) = release(key) {
        world::with(|world| world.registry.add_duplicate(old.actor.id()));
    }
}

/// Undoes a registration that turns out to have been to the wrong container.
pub fn withdraw(key: Key) {
    world::with(|world| {
        let Some(record) = world.records.get(key) else {
            return;
        };
        let stage = record.life().stage();
        let was_known = matches!(stage, Some(Stage::NeedsBinding { .. } | Stage::Entered { .. }));
        if was_known || record.is_imported() {
            world.records.mark_away(key);
        } else {
            world.records.forget(key);
        }
    });
}
