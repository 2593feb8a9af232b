//! Takes an actor's node out of the world.

use super::{check_idle, parent_of};
use crate::actor::lifecycle::{departure, respawn_data};
use crate::engine::discard;
use crate::engine::{self, Busy, marker_index, name};
use crate::refs::connection::Connection;

use crate::world::{self, World};
use godot::prelude::*;
use wsrf_core::{Key, Target};

/// Discards the nodes that stand for no record.
pub fn discard_duplicates() -> Result<(), Busy> {
    while let Some(duplicate) = world::with(|world| world.registry.take_duplicate()) {
        // An actor that its scene puts inside the duplicate may have been left somewhere else.
        let known = world::with(|world| world.registration(duplicate)).zip(engine::node(duplicate));
        known
            .map_or(Ok(()), |(known, node)| move_out_carried(known.key, &node, |_| false))
            .and_then(|()| discard(duplicate))
            .inspect_err(|Busy| world::with(|world| world.registry.add_duplicate(duplicate)))?;
    }
    Ok(())
}

/// Parts the record from its node, and discards that. `is_going` tells the actors inside it that
/// the operation removes as well. May be called again after [`Busy`].
pub fn take_out(key: Key, is_going: impl Fn(Key) -> bool) -> Result<(), Busy> {
    part_with(key, is_going, discard)
}

/// As [`take_out`], with `dispose` in place of discarding the node.
pub fn part_with(
    key: Key,
    is_going: impl Fn(Key) -> bool,
    dispose: impl FnOnce(InstanceId) -> Result<(), Busy>,
) -> Result<(), Busy> {
    let mut incoming = Vec::new();
    if let Some(actor) = world::actor(key) {
        actor.get_parent().iter().chain([&actor]).try_for_each(check_idle)?;
        engine::tree_busy::check_movable(&actor)?;
        incoming = respawn_data::note(key);
        move_out_carried(key, &actor, is_going)?;
        departure::release(key);
    }
    let old_nodes = world::data(key, |data| data.extra()?.respawn.old_nodes).flatten();
    old_nodes.map_or(Ok(()), |old_nodes| dispose(old_nodes.actor.id()))?;
    // It lives until the frame ends, and must not answer signals beside its replacement.
    incoming.iter().for_each(Connection::cut);
    Ok(())
}

/// The actors that were carried into `outer`, and those inside it that `is_going` accepts.
fn carried_in(
    outer_key: Key,
    outer: &Gd<Node>,
    is_going: impl Fn(Key) -> bool,
) -> (Vec<(Key, Gd<Node>)>, Vec<Key>) {
    let (mut carried, mut going) = (Vec::new(), Vec::new());
    engine::walk(outer, |node| {
        let inner = (node != outer && marker_index::ACTORS.has(node))
            .then(|| world::with(|world| world.key_of(node.instance_id())));
        match inner.flatten() {
            Some(inner) if is_going(inner) => going.push(inner),
            Some(inner)
                if !node.is_queued_for_deletion()
                    && !world::with(|world| {
                        belongs(world, inner, outer_key) || is_in_its_outer(world, inner)
                    }) =>
            {
                carried.push((inner, node.clone()));
                return false;
            }
            // One that has been parted from its record has given up what it carried.
            None if inner.is_some() && node.is_queued_for_deletion() => return false,
            _ => {}
        }
        true
    });
    (carried, going)
}

/// Moves the actors that were carried into `old` to the same places in the record's present nodes.
pub fn hand_over_carried(key: Key, old: &Gd<Node>) {
    for (_, node) in carried_in(key, old, |_| false).0 {
        let path = node.is_instance_valid().then(|| node.get_parent()).flatten();
        let path = path.filter(|_| old.is_instance_valid()).map(|it| engine::path_from(old, &it));
        if let Some(parent) =
            world::actor(key).zip(path).and_then(|(new, path)| new.get_node_or_null(&path))
        {
            // One that cannot move now is moved out as the old nodes go.
            _ = engine::move_under(&parent, &node, None);
        }
    }
}

/// Moves out the actors that were carried into `outer`.
pub fn move_out_carried(
    outer_key: Key,
    outer: &Gd<Node>,
    is_going: impl Fn(Key) -> bool,
) -> Result<(), Busy> {
    if !outer.is_instance_valid() {
        return Ok(());
    }
    let (carried, going) = carried_in(outer_key, outer, is_going);
    for (inner, node) in carried {
        let (home, root) = world::with(|world| {
            let record = world.records.get(inner);
            let home = record
                .filter(|record| record.is_placed())
                .and_then(|record| record.data.home().cloned());
            (home, [inner, outer_key].map(|key| world.root_of(key).and_then(engine::node)))
        });
        // New nodes get their state in their own level, so they wait there.
        let is_entering = world::is(inner, |it| it.is_placed() && it.is_entering());
        let is_abroad = |parent: &Gd<Node>| !engine::ancestry(parent).any(|it| Some(it) == root[0]);
        let home = home
            .map(|home| parent_of(&home).ok())
            .filter(|home| !(is_entering && home.as_ref().is_some_and(is_abroad)));

        let is_safe = |new_parent: &Gd<Node>| {
            engine::in_tree(new_parent)
                && outer.is_instance_valid()
                && new_parent != outer
                && !outer.is_ancestor_of(new_parent)
        };
        if home.as_ref().is_some_and(|home| !home.as_ref().is_some_and(is_safe)) {
            world::with(|world| world.homeless.push(inner));
        }
        let new_parents = home.flatten().into_iter().chain(root.into_iter().flatten());
        if let Some(new_parent) =
            new_parents.into_iter().find(is_safe).filter(|_| engine::in_tree(&node))
        {
            check_idle(&new_parent)?;
            engine::tree_busy::check_movable(&node)?;
            // New nodes have yet to give their baseline, which has the transform that their scene gave them.
            let stays_in_place = !is_entering;
            engine::call(
                &node,
                name!("reparent"),
                &[new_parent.to_variant(), stays_in_place.to_variant()],
            );
        }
    }
    for inner in going {
        departure::release(inner);
        world::with(|world| world.records.mark_removed(inner));
    }
    Ok(())
}

/// Moves those that were moved out to their baseline parents, if these are back by now.
pub fn send_homeless_home() -> Result<(), Busy> {
    while let Some(key) = world::with(|world| world.homeless.last().copied()) {
        let is_placed_by_state = |data: &world::ActorData| {
            data.stored_state.as_ref().is_some_and(|it| it.place.is_some())
        };
        let home =
            world::data(key, |data| data.home().filter(|_| !is_placed_by_state(data)).cloned());
        let parent = home.flatten().and_then(|home| parent_of(&home).ok()).filter(engine::in_tree);
        // One that has left the level's root since is where play wants it.
        let root = world::with(|world| world.root_of(key));
        if let Some((node, parent)) = world::actor(key).filter(engine::in_tree).zip(parent)
            && node.get_parent().is_some_and(|it| it != parent && Some(it.instance_id()) == root)
            && !node.is_ancestor_of(&parent)
        {
            check_idle(&parent)?;
            engine::tree_busy::check_movable(&node)?;
            engine::call(&node, name!("reparent"), &[parent.to_variant()]);
        }
        world::with(|world| world.homeless.pop());
    }
    Ok(())
}

/// Whether `inner` is part of `outer`, and comes and goes with it.
fn belongs(world: &World, inner: Key, outer: Key) -> bool {
    let Some(record) = world.records.get(inner) else {
        return true;
    };
    if world.root_of(inner) != world.root_of(outer)
        && world
            .root_of(inner)
            .and_then(engine::node)
            .is_some_and(|root| is_within(world, &root, outer))
    {
        return true;
    }
    // New nodes stand where their scene puts them, but the actor stands where it was left or saved.
    let is_saved_elsewhere = record.is_placed() && record.data.is_saved_elsewhere();
    let around = |key: &Key, as_due: bool| {
        let record = world.records.get(*key)?;
        let starts_over = record.is_resettable()
            && record.policy().returns_at_baseline()
            && !world.is_as_saved(record);
        let is_due = record.is_imported()
            || ((record.needs_state()
                || (record.is_entering() && record.data.stored_state.is_some()))
                && !starts_over);
        world.outer_of(record.data.place(if is_due && as_due {
            Target::Stored
        } else {
            Target::Baseline
        })?)
    };
    let came_inside =
        record.is_placed() || record.data.extra().is_some_and(|extra| extra.nesting.came_inside);
    // A replaced baseline can make a cycle, which the count ends.
    let is_inside = |as_due| {
        let enclosing = std::iter::successors(around(&inner, as_due), |it| around(it, as_due));
        enclosing.take(record.depth as usize + 1).any(|key| key == outer)
    };
    let is_placed_inside = record.data.first.is_none() || (is_inside(true) && is_inside(false));
    came_inside && (record.is_destroyed() || (!is_saved_elsewhere && is_placed_inside))
}

/// Whether a living actor is part of the nearest actor around it.
pub fn is_in_its_outer(world: &World, key: Key) -> bool {
    let nodes = world.records.get(key).and_then(|record| record.nodes());
    let mut above = nodes.into_iter().flat_map(|nodes| nodes.actor.ancestry(None)).skip(1);
    above.find_map(|(node, _)| world.key_of(node)).is_some_and(|outer| belongs(world, key, outer))
}

fn is_within(world: &World, node: &Gd<Node>, actor: Key) -> bool {
    engine::ancestry(node).any(|above| {
        world.registration(above.instance_id()).is_some_and(|found| found.key == actor)
    })
}
