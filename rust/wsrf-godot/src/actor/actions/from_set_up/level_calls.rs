//! The waiting functions that a level's set-up has called in an actor, as by `$Guard.patrol()`.
//!
//! The level's set-up does not run again for a respawn, so WSRF calls them in the new copy. Nothing
//! tells what arguments a call had, so that takes a function without parameters.

use super::long_lines;
use crate::actor::actions::action::{Action, Kind};
use crate::actor::actions::{node_of, replay};
use crate::actor::set_up;
use crate::engine::{self, Birth, internals};
use crate::world;
use godot::prelude::*;
use wsrf_core::Key;

/// Each function with the path of its component.
pub type LevelCalls = Vec<(String, StringName)>;

/// Whether the actor's nodes came after its level's set-up.
pub(super) fn is_respawned(actor: Key) -> bool {
    let ended = world::with(|world| world.root_of(actor)).and_then(set_up::ended_at);
    ended.zip(node_of(actor)).is_some_and(|(ended, node)| Birth::of(node.id()) > ended)
}

/// Remembers the calls among the actions that the level has begun.
pub(super) fn note<'a>(actor: Key, actions: impl Iterator<Item = &'a Action>) {
    let call = |action: &Action| {
        let Kind::Coroutine { host, state, .. } = action.kind else {
            return None;
        };
        let (node, function) = (engine::node(host)?, internals::function_of(state));
        let path = crate::refs::address::path_below(&world::actor(actor)?, &node);
        (replay::is_outermost(action) && replay::can_be_called(&node.upcast(), &function))
            .then_some((path, function))
    };
    let calls: LevelCalls = actions.filter_map(call).collect();
    world::data(actor, |data| {
        data.take(|extra| &mut extra.level_calls);
        if !calls.is_empty() {
            data.extra_mut().level_calls = calls;
        }
    });
}

/// Makes those calls in a respawned actor, unless something else has.
pub(super) fn repeat(actor: Key) {
    let calls = world::data(actor, |data| Some(data.extra()?.level_calls.clone())).flatten();
    for (path, function) in calls.into_iter().flatten().filter(|_| is_respawned(actor)) {
        let is_due = |node: &Gd<Node>| {
            let mut waiting = internals::coroutines(node.instance_id()).into_iter();
            node.is_inside_tree()
                && node.has_method(&function)
                && waiting.all(|it| internals::function_of(it) != function)
        };
        if let Some(node) = world::actor(actor)
            .and_then(|it| crate::refs::address::follow(&it, &path))
            .filter(is_due)
        {
            long_lines::begin_line(actor, true, || drop(engine::call(&node, &function, &[])));
        }
    }
}
