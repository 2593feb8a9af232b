//! Takes an actor's node out of the world.

use super::{check_idle, parent_of};
use crate::engine::{self, Busy, marks, name};
use crate::lifecycle::{departure, remains};
use crate::value::link::Link;
use crate::world::{self, Base, World};
use godot::prelude::*;
use wsrf_core::Key;

/// Never `free()`: the actor may be inside one of its own signals.
pub fn discard(node: InstanceId) -> Result<(), Busy> {
    let Some(mut node) = engine::node(node) else {
        return Ok(());
    };
    node.queue_free();
    node.get_parent().iter().try_for_each(check_idle)?;
    engine::detach(&node)
}

/// Discards the nodes that stand for no record.
pub fn discard_strays() -> Result<(), Busy> {
    while let Some(stray) = world::with(|world| world.strays.pop()) {
        discard(stray).inspect_err(|Busy| world::with(|world| world.strays.push(stray)))?;
    }
    Ok(())
}

/// Parts the record from its node, and discards that. `is_going` tells the actors inside it that
/// the operation removes as well. May be called again after [`Busy`].
pub fn take_out(key: Key, is_going: impl Fn(Key) -> bool) -> Result<(), Busy> {
    let mut incoming = Vec::new();
    if let Some(actor) = world::body(key, |body| body.nodes?.actor.node()).flatten() {
        actor.get_parent().iter().chain([&actor]).try_for_each(check_idle)?;
        engine::transit::check_movable(&actor)?;
        incoming = remains::note(key);
        evacuate(key, &actor, is_going)?;
        departure::disown(key);
    }
    let corpse = world::body(key, |body| body.rare()?.corpse).flatten();
    corpse.map_or(Ok(()), |corpse| discard(corpse.actor.id()))?;
    // It lives until the frame ends, and must not answer signals beside its replacement.
    incoming.iter().for_each(Link::cut);
    Ok(())
}

/// Moves out the actors that were carried into `outer`.
pub fn evacuate(
    outer_key: Key,
    outer: &Gd<Node>,
    is_going: impl Fn(Key) -> bool,
) -> Result<(), Busy> {
    let (mut carried, mut going) = (Vec::new(), Vec::new());
    if !outer.is_instance_valid() {
        return Ok(());
    }
    engine::walk(outer, |node| {
        let inner = (node != outer && marks::ACTORS.has(node))
            .then(|| world::with(|world| world.key_of(node.instance_id())));
        match inner.flatten() {
            Some(inner) if is_going(inner) => going.push(inner),
            Some(inner)
                if !node.is_queued_for_deletion()
                    && !world::with(|world| belongs(world, inner, outer_key)) =>
            {
                carried.push((inner, node.clone()));
                return false;
            }
            _ => {}
        }
        true
    });
    for (inner, node) in carried {
        let (home, root) = world::with(|world| {
            let record = world.ledger.get(inner);
            let home = record
                .filter(|record| record.is_placed())
                .and_then(|record| record.body.home().cloned());
            (home, [inner, outer_key].map(|key| world.root_of(key).and_then(engine::node)))
        });
        let refuges = home
            .and_then(|home| parent_of(&home).ok())
            .into_iter()
            .chain(root.into_iter().flatten());
        let is_safe = |refuge: &Gd<Node>| {
            engine::in_tree(refuge)
                && outer.is_instance_valid()
                && refuge != outer
                && !outer.is_ancestor_of(refuge)
        };
        if let Some(refuge) = refuges.into_iter().find(is_safe).filter(|_| engine::in_tree(&node)) {
            check_idle(&refuge)?;
            engine::transit::check_movable(&node)?;
            engine::call(&node, name!("reparent"), &[refuge.to_variant()]);
        }
    }
    for inner in going {
        departure::disown(inner);
        world::with(|world| world.ledger.mark_removed(inner));
    }
    Ok(())
}

/// Whether `inner` is part of `outer`, and comes and goes with it.
fn belongs(world: &World, inner: Key, outer: Key) -> bool {
    let Some(record) = world.ledger.get(inner) else {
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
    let around = |key: &Key| match world.ledger.get(*key)?.body.home()?.parent.base {
        Base::Actor(id) => world.ledger.find(id),
        _ => None,
    };
    let came_inside = record.is_placed() || record.body.rare().is_some_and(|rare| rare.came_inside);
    // A replaced baseline can make a ring, which the count ends.
    let mut enclosing =
        std::iter::successors(around(&inner), around).take(record.depth as usize + 1);
    came_inside && (record.body.known.is_none() || enclosing.any(|key| key == outer))
}

fn is_within(world: &World, node: &Gd<Node>, actor: Key) -> bool {
    engine::lineage(node).any(|above| {
        world.registration(above.instance_id()).is_some_and(|found| found.key == actor)
    })
}
