//! Remembers the actors that a finishing action makes, and that the leaving level cannot take.
//!
//! A root refuses children while it leaves. So such an actor enters under the level's watcher for
//! a moment, and gets the record that it would have had if it had left with the level.

use super::{authored, baseline, departure, registration};
use crate::engine::marker_index::ACTORS;
use crate::engine::{self, name};
use crate::world::{self, Anchor};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::Key;

/// Call when a state node is given a parent.
pub fn note_state_node(state: InstanceId) {
    if godot::init::is_main_thread() && crate::actor::actions::is_finishing_level() {
        world::with(|world| world.added.made_while_leaving.push(state));
    }
}

/// Call once the level's actions are finished, while `watcher` is still in the tree.
pub fn remember(root: &Gd<Node>, watcher: &Gd<Node>) {
    let states = world::with(|world| std::mem::take(&mut world.added.made_while_leaving));
    for state in states.into_iter().filter_map(engine::node) {
        let Some(actor) =
            state.get_parent().filter(|it| it.get_parent().is_none() && ACTORS.has(it))
        else {
            continue;
        };
        let policy = authored::settings(&state).policy.try_to::<Gd<Object>>();
        let is_lasting =
            policy.is_ok_and(|it| engine::get(&it, name!("persistence_mode")).booleanize());
        let key = (is_lasting && !actor.is_queued_for_deletion())
            .then(|| record(&actor, root, watcher))
            .flatten();
        let id = actor.instance_id_unchecked();
        engine::defer(move || settle(id, key));
    }
}

fn record(actor: &Gd<Node>, root: &Gd<Node>, watcher: &Gd<Node>) -> Option<Key> {
    engine::move_under(watcher, actor, None).ok()?;
    let key = world::with(|world| world.key_of(actor.instance_id_unchecked()));
    if let Some(key) = key {
        baseline::ensure_first(key);
        world::with(|world| {
            world.records.apply_authored_mode(key);
            let anchor = Anchor::of(world, root);
            let record = world.records.get_mut(key)?;
            let home = Rc::make_mut(record.data.first.get_mut().as_mut()?).home.as_mut()?;
            (home.rank, home.parent) = (i32::MAX.into(), anchor);
            Some(world.records.accept(key, false))
        });
        if let Some(nodes) = departure::release(key) {
            world::with(|world| {
                world.registry.remove(nodes.state.id());
                world.records.mark_away(key);
            });
        }
    }
    engine::detach(actor).ok()?;
    key
}

/// The game may have deferred its own `add_child`, which has run by now.
fn settle(actor: InstanceId, key: Option<Key>) {
    let Some(node) = engine::node(actor) else {
        return;
    };
    if !node.is_inside_tree() {
        // A level that is kept has room for one that nothing remembers.
        if key.is_some() || node.get_parent().is_none() {
            _ = engine::discard(actor);
        }
    } else if let Some(key) = key.filter(|&key| world::nodes(key).is_none()) {
        registration::unregister(key);
    }
}
