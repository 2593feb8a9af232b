//! Gives a record a new node.

use super::hidden_exit::HiddenExit;
use super::prebuilt::PrebuiltActors;
use super::{Failure, Obstacle, check_idle, make_room, owners, parent_of, remove};
use crate::actor::lifecycle::{arrival, registration};
use crate::actor::lifecycle::{scene_tiles, spawned_by_set_up};
use crate::actor::set_up::Replay;
use crate::build::Built;
use crate::engine::{self, Diagnostics, marker_index, name};
use crate::refs::connection::Connection;
use crate::refs::{connection, holders};
use crate::world::{self, Place};
use godot::prelude::*;
use wsrf_core::{Key, Return};

/// The warning for an actor that does not outlive its own set-up.
pub const FREED_ITSELF: &str = "it freed itself as it respawned. Its script may check a \
    note of its death that is kept outside it, as in an autoload or the game's own save data. \
    Clear that note before the reset, or give the actor a policy that does not respawn it";

/// Replaces the record's node, if it has one. `prepare` gets the new one before it enters the tree.
/// Returns the records that have new nodes: this one, and those of the actors inside it.
pub fn respawn(
    key: Key,
    place: &Place,
    prebuilt: &mut PrebuiltActors,
    prepare: impl FnOnce(&Gd<Node>),
    is_going: impl Fn(Key) -> bool,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Key>, Obstacle> {
    let parent = parent_of(place)?;
    check_idle(&parent)?;
    if !parent.is_inside_tree() {
        return Err(Obstacle::Inside);
    }
    world::data(key, |data| data.first.as_ref().map(|it| it.baseline.prefetch_values()));
    // The old node goes only once there is a new one, so that a failure loses nothing.
    let built = prebuilt.build(key).map_err(Failure::Build)?;
    let root = built.root.clone();
    let living = world::actor(key);
    let listeners = living.as_ref().map(HiddenExit::start).transpose();
    let entered = listeners.map_err(Obstacle::from).and_then(|listeners| {
        let taken_out = remove::take_out(key, is_going).map_err(Obstacle::from);
        if let Some(listeners) = &listeners {
            listeners.unmute();
        }
        let entered = taken_out.and_then(|()| enter(key, place, built, prepare, living.is_some()));
        if let Some(listeners) = listeners {
            listeners.end();
        }
        entered
    });
    if entered.is_ok() && (!root.is_instance_valid() || root.is_queued_for_deletion()) {
        diagnostics.warn(FREED_ITSELF);
    }
    world::with(|world| world.registry.clear_claims());
    if entered.is_err() && root.is_instance_valid() && root.get_parent().is_none() {
        root.free();
    }
    entered
}

fn enter(
    key: Key,
    place: &Place,
    built: Built,
    prepare: impl FnOnce(&Gd<Node>),
    replaces_living: bool,
) -> Result<Vec<Key>, Obstacle> {
    let Built { root, mut owned, connections } = built;
    prepare(&root);
    if root.is_instance_valid() && world::is(key, |it| it.is_implicit()) {
        if !marker_index::ACTORS.has(&root) {
            crate::actor::implicit::add_state_node(&root);
        }
        let inner =
            world::data(key, |data| data.extra().map(|it| it.nesting.inner.clone())).flatten();
        // The inner actors are claimed by their paths, before the new nodes enter.
        track_inner(&root, inner.unwrap_or_default());
    }
    let name = engine::own_name(&place.name);
    let mut parent = parent_of(place)?;
    if make_room(&parent, name.unwrap_or(&engine::raw::name(&root))) {
        parent = parent_of(place)?;
    }
    if !root.is_instance_valid() {
        return Err(Failure::FreedWhileBuilt.into());
    }
    let (start, authorities) = claim(key, &root).ok_or(Obstacle::Inside)?;
    if let Some((_, authority)) = authorities.first() {
        root.clone().set_multiplayer_authority(*authority);
    }
    let owner = place.owner.as_ref().and_then(|owner| world::with(|world| owner.node(world)));
    owned.extend(owner.map(|owner| (root.instance_id(), owner.instance_id())));
    owners::assign(&root, &parent, owned);
    // As in a scene, the editor's connections hear what `_ready` emits. But a listener that was not
    // told of the old node's exit must not be told of an entry.
    let is_early = |connection: &&Connection| {
        let is_entry = [name!("tree_entered"), name!("ready")].contains(&&connection.signal);
        connection.is_from_editor() && !(replaces_living && is_entry)
    };
    connections.iter().filter(is_early).for_each(Connection::make);
    let replay = Replay::open(key, root.instance_id());
    engine::move_under(&parent, &root, name)?;
    if root.is_instance_valid() && world::is(key, |it| !it.is_placed()) {
        scene_tiles::make_now(&root);
        if world::is(key, |it| it.is_imported()) {
            spawned_by_set_up::withdraw_lost_parts(start);
        }
    }

    let arrived = accept(start, key, &root);
    arrived.iter().copied().for_each(super::added::complete_respawned);
    if replaces_living {
        holders::finish_in_this_frame();
    }
    if let Some(replay) = replay {
        replay.close();
    }
    for (node, authority) in authorities.iter().skip(1) {
        if let Some(mut node) = node.node() {
            node.set_multiplayer_authority_ex(*authority).recursive(false).done();
        }
    }
    connections.iter().filter(|connection| !is_early(connection)).for_each(Connection::make);
    Ok(arrived)
}

fn track_inner(outer: &Gd<Node>, inner: Vec<(NodePath, Key)>) {
    for (path, key) in inner.into_iter().filter(|(_, key)| world::is(*key, |it| it.is_implicit())) {
        if let Some(node) = outer.get_node_or_null(&path) {
            if !marker_index::ACTORS.has(&node) {
                crate::actor::implicit::add_state_node(&node);
            }
            track_inner(
                &node,
                world::data(key, |data| data.extra().map(|it| it.nesting.inner.clone()))
                    .flatten()
                    .unwrap_or_default(),
            );
        }
    }
}

/// Binds the baselines to the new nodes, and notes which old node each of those replaces.
fn accept(start: usize, key: Key, root: &Gd<Node>) -> Vec<Key> {
    let keys =
        world::with(|world| world.arrivals.entered().get(start..).unwrap_or_default().to_vec());
    let old: Vec<_> = keys.iter().map(|&key| node_ids(key)).collect();
    let arrived = arrival::accept_respawned(start, key);
    let pairs = keys.iter().zip(old).flat_map(|(&key, old)| old.into_iter().zip(node_ids(key)));
    let replaced = pairs.filter_map(|(old, new)| old.filter(|_| new.is_some() && old != new));
    if root.is_instance_valid() {
        holders::note_respawn(root, &replaced.collect::<Vec<_>>());
    }
    arrived
}

/// The nodes that a record's baseline is bound to: its state node, and then its components.
fn node_ids(key: Key) -> Vec<Option<InstanceId>> {
    let ids = world::record(key, |record| {
        let old_nodes = record.data.extra().and_then(|extra| extra.respawn.old_nodes);
        let state = old_nodes.or(record.nodes())?.state;
        let components = record.data.first.as_ref()?.baseline.components.iter();
        let handles = [Some(state)].into_iter().chain(components.map(|it| it.handle()));
        Some(handles.map(|handle| Some(handle?.id())).collect())
    });
    ids.flatten().unwrap_or_default()
}

/// Tells registration which records the new nodes belong to, since their paths may have changed since their
/// ids were derived. Returns how many arrivals there are so far, and the actor's authorities.
fn claim(key: Key, root: &Gd<Node>) -> Option<(usize, Vec<(crate::state::value::NodeRef, i32)>)> {
    let mut claims = vec![(root.clone(), key)];
    let mut next = 0;
    while let Some((outer, key)) = claims.get(next).cloned() {
        let inner = world::data(key, |data| data.extra().map(|extra| extra.nesting.inner.clone()))
            .flatten()
            .unwrap_or_default();
        let found =
            inner.into_iter().filter_map(|(path, key)| Some((outer.get_node_or_null(&path)?, key)));
        claims.extend(found.filter(|(node, _)| marker_index::ACTORS.has(node)));
        next += 1;
    }
    // The old state node came from `register_actor`, so no blueprint has it.
    if !marker_index::ACTORS.has(root) {
        root.clone().add_child(&registration::new_state_node());
    }
    world::with(|world| {
        claims.iter().for_each(|(node, key)| world.registry.claim(node.instance_id(), *key));
        Some((
            world.arrivals.entered().len(),
            world.records.get_mut(key)?.data.take(|extra| &mut extra.respawn.authorities),
        ))
    })
}

/// Makes the connections again that crossed the actor's boundary. One whose other end is a dead
/// actor waits with that actor.
pub fn reconnect(key: Key) {
    let connections = world::data(key, |data| {
        data.take(|extra| &mut extra.respawn.is_noted);
        data.take(|extra| &mut extra.respawn.connections)
    });
    let mut due = Vec::new();
    for (connection, peer) in connections.unwrap_or_default().into_inner() {
        let is_placed = |&peer: &Key| world::is(peer, |it| it.is_placed());
        let peer = peer.filter(is_placed);
        let lacks_nodes = peer.is_some_and(|peer| world::nodes(peer).is_none());
        // A dead one that has come with the new nodes is about to go again.
        let waits = |&peer: &Key| lacks_nodes || world::is(peer, |it| it.due() == Return::TakeOut);
        if let Some(peer) = peer.filter(waits) {
            world::data(peer, |peer| {
                peer.extra_mut().respawn.connections.get_mut().push((connection.clone(), Some(key)))
            });
        }
        due.extend((!lacks_nodes).then_some(connection));
    }
    connection::make_missing(&due);
}
