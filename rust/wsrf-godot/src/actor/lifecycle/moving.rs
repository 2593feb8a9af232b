//! Actors with `can_change_level`, which belong to whichever level they are put in.

use super::{authored, containers};
use crate::build::Blueprint;
use crate::engine::diagnostics;
use crate::world::{self, Record, World};
use godot::prelude::*;
use wsrf_core::{ContainerId, ContainerKind, Key};

const HAS_NO_SCENE: &str = "it has changed level, but is no instance of a scene, so a load cannot \
    make it there. Save its branch as a scene";

/// Call this when an actor's own nodes enter the tree again.
pub(super) fn follow(key: Key, actor: &Gd<Node>, state: &Gd<Node>) {
    let outer = world::with(|world| {
        let outer = world.outer_of(world.records.get(key)?.data.home()?)?;
        world.records.get(outer)?.nodes()
    });
    // The actors that an actor's scene puts inside it go where it goes.
    let is_carried = outer.is_some_and(|outer| {
        let is_around = outer.actor.node().is_some_and(|outer| outer.is_ancestor_of(actor));
        is_around && outer.state.node().is_some_and(|it| authored::settings(&it).can_change_level)
    });
    let may_move = is_carried || authored::settings(state).can_change_level;
    let Some((level, root)) = may_move.then(|| containers::locate(actor)).flatten() else {
        return;
    };
    world::with(|world| {
        // A temporary container would forget the actor, so it stays with the level that it was in.
        let is_level = world.records.kind_of(level) == Some(ContainerKind::Level);
        let is_new = world.records.get(key).is_some_and(|it| it.container() != level);
        if !is_level || !is_new || root == *actor {
            return;
        }
        world.records.move_to(key, level);
        let Some(Record { data, .. }) = world.records.get_mut(key) else {
            return;
        };
        data.root = Some(root.instance_id());
        if !is_carried {
            data.extra_mut().own_scene = actor.get_scene_file_path().to_string();
            if actor.get_scene_file_path().is_empty() {
                diagnostics::warn(diagnostics::about(&world.label(key), HAS_NO_SCENE));
            }
        }
    });
}

/// Makes a placed actor that has changed level belong to the one that placed it again.
pub fn send_home(world: &mut World, key: Key) {
    if let Some(home) = world.records.get(key).and_then(|record| record.home_container()) {
        let left_behind = world.records.move_to(key, home);
        after_move(world, key, left_behind.map(|nodes| nodes.actor.id()));
    }
}

/// Call this when an operation has given a record another level. `left_behind` is its node, if that
/// is in a level which is kept off the tree.
pub fn after_move(world: &mut World, key: Key, left_behind: Option<InstanceId>) {
    if let Some(actor) = left_behind {
        world.registry.add_duplicate(actor);
    }
    let Some(record) = world.records.get_mut(key) else {
        return;
    };
    let (level, is_at_home) = (record.container(), record.home_container().is_none());
    // A baseline that was taken abroad says nothing of the actor in the level that placed it.
    let is_foreign = |home: &world::Place| home.parent.container != Some(level);
    let first_place = record.data.first.as_ref().and_then(|first| first.home.as_ref());
    if record.is_placed() && is_at_home && first_place.is_some_and(is_foreign) {
        record.data.drop_baseline();
        record.data.blueprint.set(Blueprint::None);
        if let Some(nodes) = world.records.release(key) {
            world.registry.add_duplicate(nodes.actor.id());
        }
        world.records.mark_away(key);
    }
}

/// What becomes of a node that `level` has placed for a record that belongs to another level now.
/// Returns whether the record takes it, which it does only to learn its baseline from it.
pub(super) fn takes_home_node(key: Key, level: ContainerId, is_placed: bool) -> bool {
    world::with(|world| {
        let Some(record) = world.records.get(key) else {
            return false;
        };
        let is_taken = is_placed && record.nodes().is_none() && record.data.first.is_none();
        if is_placed {
            world.records.set_home(key, level);
        }
        is_taken
    })
}

/// Call this once an entering actor has its baseline. If it belongs to a level that is away, its
/// node goes, and this returns true.
pub(super) fn discard_if_abroad(key: Key) -> bool {
    world::with(|world| {
        let is_abroad = world.records.get(key).is_some_and(|it| {
            it.home_container().is_some()
                && it.has_node()
                && !world.records.is_loaded(it.container())
        });
        if is_abroad && let Some(nodes) = world.records.release(key) {
            world.registry.add_duplicate(nodes.actor.id());
            world.records.mark_away(key);
            return true;
        }
        false
    })
}
