//! Gives each actor that enters the tree its record: a new one, or the one that it stands for.

use super::entering::Entering;
use super::{containers, departure, moving};
use crate::engine::marker_index::ACTORS;
use crate::engine::marker_index::Marker;
use crate::engine::{self, Diagnostics, diagnostics, raw};
use crate::{events, world};
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::{Key, Left, Presence, StableId};

/// `is_new` says that the state node has never been in the tree before.
pub fn state_entered(state: &Gd<Node>, is_new: bool) {
    let Some(actor) = raw::parent(state).filter(|_| super::start()) else {
        return;
    };
    let (id, state) = (actor.instance_id_unchecked(), state.instance_id_unchecked());
    let (mut first, is_second) = (ACTORS.of(id), |first: Marker| first.node != state);
    if first.is_some_and(|it| if it.is_implicit { is_second(it) } else { raw::is_ready(&actor) }) {
        crate::actor::implicit::release(&actor);
        first = ACTORS.of(id);
    }
    if first.is_some_and(is_second) {
        return diagnostics::warn(format!(
            "\"{}\" has two WsrfStateNode children, and only the first counts. Remove one",
            actor.get_path()
        ));
    }
    crate::actor::set_up::begin_actor(&actor, is_new);
    register(&actor);
    if let Some(key) = world::with(|world| world.key_of_state(state)) {
        crate::actor::set_up::begin_own(&actor, key);
    }
    events::schedule_flush();
}

/// Does nothing if that is done already, so an inner actor can ask for its outer one, whose state
/// node may not have entered yet. `None` if `actor` is not an actor.
pub(super) fn register(actor: &Gd<Node>) -> Option<StableId> {
    let marker = ACTORS.of(actor.instance_id_unchecked())?;
    let (known, current, claim) = world::with(|world| {
        let claim = world.registry.take_claim(actor.instance_id_unchecked());
        let claim = claim.filter(|&key| world.records.get(key).is_some());
        (world.registry.set_has_left(marker.node, false), world.key_of_state(marker.node), claim)
    });
    // An old node can enter again below one that is about to be freed, after its record has gone
    // to a new copy.
    let is_doomed = || {
        actor.is_queued_for_deletion()
            || (current.is_none() && engine::is_dying(actor.instance_id()))
    };
    if let Some(known) = known.filter(|known| !known.has_left || is_doomed()) {
        return Some(known.id);
    }
    let entering = Entering { actor, state: &engine::node(marker.node)?, marker };
    if let Some((known, key)) = known.zip(current)
        && reenter(key, &entering)
    {
        crate::actor::actions::watch_level_of(key);
        return Some(known.id);
    }
    let mut diagnostics = Diagnostics::default();
    let (key, id) = match claim {
        Some(key) => entering.claim(key)?,
        None => entering.enter(&mut diagnostics)?,
    };
    world::with(|world| world.registry.insert(marker.node, key, id));
    diagnostics.log(|| world::label(key));
    Some(id)
}

/// Returns false if the node has come back inside a copy of its level that is another container now.
fn reenter(key: Key, entering: &Entering) -> bool {
    let actor = entering.actor;
    let Some((life, container, old_root)) =
        world::record(key, |record| (*record.life(), record.container(), record.data.root))
    else {
        return false;
    };
    if let Some(old) = life.nodes().filter(|old| old.actor.id() != actor.instance_id()) {
        entering.replace_node(key, old.actor);
        return true;
    }
    if matches!(life.left(), Some(Left::Alone | Left::WithContainer)) {
        engine::tree_busy::note_reentry(actor);
    }
    let is_abroad = || {
        containers::locate(actor).is_some_and(|(found, root)| found != container && root != *actor)
    };
    if entering.marker.is_implicit && !world::is(key, moving::is_global) && is_abroad() {
        // The level that it came from must not be changed by this, so it starts a life of its own.
        super::respawn_data::note(key);
        departure::release(key);
        world::with(|world| world.records.depart(key, wsrf_core::departure::Departure::Freed));
        return false;
    }
    let is_other_container =
        |(found, root): (_, Gd<Node>)| found != container && Some(root.instance_id()) == old_root;
    if life.presence() == Presence::StreamedOut
        && containers::locate(actor).is_some_and(is_other_container)
    {
        departure::release(key);
        return false;
    }
    // It may enter in the very frame in which it has outlived its level.
    if life.presence() == Presence::Detached && old_root.is_some_and(|it| !raw::is_alive(it)) {
        moving::take_along_put_away();
    }
    let is_known = world::with(|world| {
        if world.records.reenter(key) {
            world.note_arrival(key);
        }
        world.records.get(key).is_some()
    });
    if life.presence() != Presence::StreamedOut {
        moving::follow(key, actor);
    }
    is_known
}

/// Registers the actors below `top` afresh, because their container has turned out to be another.
pub(super) fn register_again(top: &Gd<Node>) {
    let mut actors = Vec::new();
    engine::walk(top, |node| {
        actors.extend(ACTORS.of(node.instance_id()).map(|marker| (node.clone(), marker.node)));
        true
    });
    for (_, state) in &actors {
        if let Some(key) = world::with(|world| world.key_of_state(*state)) {
            departure::withdraw(key);
        }
        world::with(|world| world.registry.remove(*state));
    }
    let ids: FxHashSet<_> = actors.iter().map(|(actor, _)| actor.instance_id()).collect();
    world::with(|world| world.registry.spare_duplicates(|actor| ids.contains(&actor)));
    for (actor, _) in actors.iter().filter(|(actor, _)| engine::in_tree(actor)) {
        register(actor);
    }
}

pub fn new_state_node() -> Gd<Node> {
    let mut state: Gd<Node> = ClassDb::singleton().instantiate("WsrfStateNode").to();
    state.set_name("WsrfStateNode");
    state
}

/// Drops a record. Its node, if it has one, is not an actor until it next enters the tree.
pub fn unregister(key: Key) {
    world::with(|world| {
        if let Some(nodes) = world.records.get(key).and_then(|record| record.nodes()) {
            world.registry.remove(nodes.state.id());
        }
        world.records.forget(key);
    });
    events::schedule_flush();
}

/// Registers an actor that is in the tree, whether or not it has been before.
pub fn register_now(actor: &Gd<Node>) -> Option<Key> {
    let (id, state) = (actor.instance_id(), ACTORS.of(actor.instance_id())?.node);
    world::with(|world| {
        let is_known =
            world.key_of_state(state).is_some() || world.registry.duplicates().contains(&id);
        if !is_known && !actor.is_queued_for_deletion() {
            world.registry.remove(state);
        }
    });
    register(actor);
    events::schedule_flush();
    world::with(|world| world.key_of(id))
}
