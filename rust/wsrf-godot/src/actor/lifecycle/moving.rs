//! An actor belongs to whichever level it is put in.

use super::deaths::{self, Moment};
use godot::prelude::*;
use wsrf_core::{ContainerId, Key, OnReturn};

use super::containers;
use crate::build::Blueprint;
use crate::engine::{self, marker_index};
use crate::world::{self, Record, World};

/// Call this when an actor's own nodes enter the tree again.
pub(super) fn follow(key: Key, actor: &Gd<Node>) {
    let Some((level, root)) = containers::locate(actor).filter(|(_, root)| root != actor) else {
        return;
    };
    let found = world::with(|world| {
        let record =
            world.records.get(key).filter(|it| it.container() != level && !is_global(it))?;
        let outer = record.data.home().and_then(|home| world.records.get(world.outer_of(home)?));
        let outer = outer.filter(|it| {
            it.nodes().and_then(|it| it.actor.node()).is_some_and(|it| it.is_ancestor_of(actor))
        });
        Some((outer.map(Record::container), record.data.blueprint.clone(), record.is_placed()))
    });
    let Some((outer_level, blueprint, is_placed)) = found else {
        return;
    };
    // One that is parked outside the levels is on its way to another, unless an actor that
    // belongs there has it.
    let belongs_here = |it: Gd<Node>| {
        world::with(|world| world.key_of(it.instance_id()))
            .is_some_and(|key| world::is(key, |it| it.container() == level))
    };
    let is_parked =
        level == ContainerId::tree_root() && !engine::ancestry(actor).skip(1).any(belongs_here);
    // The actors that an actor's scene puts inside it go where it goes. Any other placed one has to
    // be made there by a load, which takes a scene file.
    let origin = blueprint.origin().filter(|_| outer_level.is_none());
    let can_move = outer_level.map_or(origin.is_some() || !is_placed, |outer| outer == level);
    if is_parked || !can_move {
        return;
    }
    world::Anchor::forget_below(actor);
    world::with(|world| change_level(world, key, (level, Some(root.instance_id())), origin));
}

/// `origin` is the scene, and the path in it, from which a load can make the actor.
fn change_level(
    world: &mut World,
    key: Key,
    (level, root): (ContainerId, Option<InstanceId>),
    origin: Option<(String, String)>,
) {
    world.records.move_to(key, level);
    if let Some(record) = world.records.get_mut(key) {
        let (is_placed, data) = (record.is_placed(), &mut record.data);
        data.root = root;
        if is_placed && data.home().is_some_and(|home| home.owner.is_none()) {
            data.extra_mut().wsrf_id = format!("{}placed", crate::actor::set_up::own::SPAWNED);
        }
        (data.extra_mut().own_scene, data.extra_mut().path_in_scene) = origin.unwrap_or_default();
    }
}

/// An actor that the game keeps out of the tree, and that outlives its level, belongs to no level
/// until it is put into one. So a load can give it back to whatever holds it.
pub(super) fn take_along_put_away() {
    world::with(|world| {
        let (mut survivors, mut dying) = (Vec::new(), Vec::new());
        world.put_away.retain(|&key, (root, _)| {
            let record =
                world.records.get(key).filter(|it| it.presence() == wsrf_core::Presence::Detached);
            let Some(nodes) = record.and_then(|it| it.nodes()) else {
                return false;
            };
            if root.lookup_validity() {
                return true;
            }
            // What holds such an actor may only queue it for deletion as it is freed with the level.
            // That is no death, so it is recorded before an operation can take it for one.
            let is_dying = engine::is_dying(nodes.actor.id());
            if is_dying {
                dying.push(nodes.state.id());
            } else if nodes.actor.look(|it| it.parent().is_none() || it.is_inside_tree())
                == Some(true)
            {
                survivors.push(key);
            }
            is_dying
        });
        for state in dying {
            deaths::record(world, state, true, Moment::BetweenDeletions);
        }
        for key in survivors {
            if let Some(origin) = world.records.get(key).and_then(|it| it.data.blueprint.origin()) {
                change_level(
                    world,
                    key,
                    (
                        ContainerId::tree_root(),
                        engine::tree().and_then(|it| it.get_root()).map(|it| it.instance_id()),
                    ),
                    Some(origin),
                );
            }
        }
    });
}

/// Whether the actor belongs to no level, wherever it is, as a player that an autoload has made.
pub fn is_global(record: &Record) -> bool {
    let is_own = record.is_placed() || record.data.extra().is_some_and(|extra| extra.is_global);
    is_own && record.container() == ContainerId::tree_root() && record.home_container().is_none()
}

/// Takes the global actors out of a scene that is about to be freed.
pub fn rescue_globals(scene: &Gd<Node>) {
    let (keys, root) = (
        world::with(|world| world.records.members(ContainerId::tree_root())),
        scene.get_tree().get_root(),
    );
    for key in world::with(|world| world.records.in_order(keys)) {
        let home = world::with(|world| world.records.get(key)?.data.home()?.parent.node(world));
        let is_outside = |node: &Gd<Node>| node != scene && !scene.is_ancestor_of(node);
        let parent = home
            .filter(|it| it.is_inside_tree() && is_outside(it))
            .or(root.clone().map(Gd::upcast));
        let actor = world::actor(key)
            .filter(|it| scene.is_instance_valid() && !is_outside(it) && world::is(key, is_global));
        if let Some((actor, parent)) = actor.zip(parent) {
            _ = engine::move_under(&parent, &actor, None);
        }
    }
}

/// Makes a placed actor that has changed level belong to the one that placed it again.
pub fn send_home(world: &mut World, key: Key) {
    if let Some(home) = world.records.get(key).and_then(|record| record.home_container()) {
        let left_behind = world.records.move_to(key, home);
        after_move(world, key, left_behind.map(|nodes| nodes.actor.id()));
    }
}

/// Call when an operation has given these records other levels. The actors that an actor's scene puts
/// inside it belong where it does, unless play has taken them out and `is_put_back` is false of them.
pub fn keep_parts_with_wholes(
    world: &mut World,
    moved: Vec<Key>,
    is_put_back: impl Fn(&World, Key) -> bool,
) {
    let outer_of =
        |key| world.outer_of(world.records.get(key)?.data.first.as_ref()?.home.as_ref()?);
    let wholes = moved.iter().flat_map(|&key| outer_of(key).into_iter().chain([key]));
    for whole in world.records.in_order(wholes) {
        move_parts(world, whole, &is_put_back);
    }
}

fn move_parts(world: &mut World, whole: Key, is_put_back: &dyn Fn(&World, Key) -> bool) {
    let Some(record) = world.records.get(whole) else {
        return;
    };
    let (level, inner) =
        (record.container(), record.data.extra().map(|it| it.nesting.inner.clone()));
    for (_, part) in inner.into_iter().flatten() {
        let is_left_behind = |it: &Record| {
            it.container() != level
                && !it.data.is_saved_elsewhere()
                && (is_at_home_in_outer(world, it, whole) || is_put_back(world, part))
        };
        if world.records.get(part).is_some_and(is_left_behind) {
            let left_behind = world.records.move_to(part, level);
            after_move(world, part, left_behind.map(|nodes| nodes.actor.id()));
            move_parts(world, part, is_put_back);
        }
    }
}

fn is_at_home_in_outer(world: &World, record: &Record, outer: Key) -> bool {
    match record.nodes().and_then(|it| it.actor.parent_status()).filter(|_| !record.is_imported()) {
        Some(status) => {
            record.data.home().is_some_and(|home| status.parent == Some(home.parent.id()))
        }
        None => record
            .data
            .place(wsrf_core::Target::Stored)
            .is_none_or(|it| world.outer_of(it) == Some(outer)),
    }
}

/// Call this when an operation has given a record another level. `left_behind` is its node, if that
/// is in a level which is kept off the tree.
pub fn after_move(world: &mut World, key: Key, left_behind: Option<InstanceId>) {
    if let Some(actor) = left_behind {
        world.registry.add_duplicate(actor);
    }
    // A baseline that was taken abroad says nothing of the actor in the level that placed it.
    if !world
        .records
        .get(key)
        .is_some_and(|it| it.home_container().is_none() && has_foreign_baseline(it))
    {
        return;
    }
    // The list of its parts goes with that baseline.
    move_parts(world, key, &|_, _| false);
    let Some(record) = world.records.get_mut(key) else {
        return;
    };
    let level = record.container();
    record.data.drop_baseline();
    let copy = record.data.extra().and_then(|it| it.home_copy.clone());
    record.data.blueprint.set(copy.as_ref().map(|it| it.0.clone()).unwrap_or_default());
    if let Some(nodes) = world.records.release(key) {
        world.registry.add_duplicate(nodes.actor.id());
    }
    if copy.is_none() || !world.records.is_loaded(level) {
        world.records.mark_away(key);
    }
}

/// Whether a load has made the actor in another level than the one that placed it. One that has an
/// owner came with the scene of another actor, and is the same wherever that is.
pub(super) fn has_foreign_baseline(record: &Record) -> bool {
    let home = record.home_container().unwrap_or(record.container());
    let first_place = record.data.first.as_ref().and_then(|first| first.home.as_ref());
    record.is_placed()
        && first_place.is_some_and(|it| it.owner.is_none() && it.parent.container != Some(home))
}

/// Call for a node that a level has placed in vain. If the actor is sent home, it is made like that.
pub(super) fn note_home_copy(key: Key, actor: &Gd<Node>, marker: marker_index::Marker) {
    if world::is(key, has_foreign_baseline) {
        let blueprint = Blueprint::for_placed(actor, marker);
        let copy = world::with(|world| super::baseline::place_of(world, key, actor))
            .map(|it| (blueprint, it));
        world::data(key, |data| data.extra_mut().home_copy.set(copy.clone()));
    }
}

/// What becomes of a node that `level` has placed for a record that belongs to another level now.
/// Returns whether the record takes it, which it does only to learn its baseline from it.
pub(super) fn takes_home_node(key: Key, level: ContainerId, is_placed: bool) -> bool {
    world::with(|world| {
        let Some(record) = world.records.get(key) else {
            return false;
        };
        // A level cannot be played without its player, so that one comes over from where it was left.
        if record.policy().on_return == OnReturn::WherePlaced
            && record.nodes().is_none()
            && !world.is_as_saved(record)
        {
            world.records.move_to(key, level);
            return true;
        }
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
        if world.records.get(key).is_some_and(|it| it.home_container().is_some()) {
            // A save may hold a part, and leave out the actor that had taken it along.
            keep_parts_with_wholes(world, vec![key], |_, _| false);
        }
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
