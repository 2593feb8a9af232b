//! The waiting functions that a level's set-up has called in an actor, as by `$Guard.patrol()`.
//!
//! The level's set-up does not run again for a respawn, so WSRF calls them in the new copy.

use super::long_lines;
use crate::actor::actions::action::{Action, Kind};
use crate::actor::actions::{node_of, replay};
use crate::actor::set_up;
use crate::engine::{self, Birth, internals};
use crate::state::value::{self, LiveKey, Value, Walker};
use crate::world::{self, Held};
use godot::prelude::*;
use wsrf_core::Key;

pub type LevelCalls = Held<Vec<LevelCall>>;

#[derive(Clone)]
pub struct LevelCall {
    /// The path of its component.
    path: String,
    function: StringName,
    /// As they were when the level's set-up ended.
    arguments: Vec<Value>,
}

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
        let host = node.upcast();
        if !replay::is_outermost(action) || !replay::is_the_games_own(&host, &function) {
            return None;
        }
        let arguments = arguments_of(state, host.get_method_argument_count(&function) as usize)?;
        Some(LevelCall { path, function, arguments })
    };
    let calls = Vec::from_iter(actions.filter_map(call));
    world::data(actor, |data| {
        data.take(|extra| &mut extra.level_calls);
        if !calls.is_empty() {
            data.extra_mut().level_calls.set(calls.clone());
        }
    });
}

fn arguments_of(state: InstanceId, count: usize) -> Option<Vec<Value>> {
    let locals = internals::with_locals(state, <[Variant]>::to_vec)?;
    let argument = |live: &Variant| {
        // The function may use up a list that only it holds, so each new call gets a copy. Each of
        // its own references counts twice here.
        let own = locals.iter().filter(|it| LiveKey::of(it) == LiveKey::of(live)).count() as u32;
        let is_own = value::is_container(live) && value::count_holders(live) < 2 * own;
        let copy = is_own.then(|| Walker::deep().member(live, true, false).ok()).flatten();
        copy.filter(|it| !matches!(it, Value::Skipped)).unwrap_or_else(|| Value::of_argument(live))
    };
    Some(locals.get(..count)?.iter().map(argument).collect())
}

/// Makes those calls in a respawned actor, unless something else has.
pub(super) fn repeat(actor: Key) {
    let calls = world::data(actor, |data| Some(data.extra()?.level_calls.to_vec())).flatten();
    for LevelCall { path, function, arguments } in
        calls.into_iter().flatten().filter(|_| is_respawned(actor))
    {
        let is_due = |node: &Gd<Node>| {
            let mut waiting = internals::coroutines(node.instance_id()).into_iter();
            // The function would trip over a node that is gone.
            node.is_inside_tree()
                && node.has_method(&function)
                && !arguments.iter().any(Value::is_gone)
                && waiting.all(|it| internals::function_of(it) != function)
        };
        if let Some(node) = world::actor(actor)
            .and_then(|it| crate::refs::address::follow(&it, &path))
            .filter(is_due)
        {
            let arguments = Vec::from_iter(arguments.iter().map(Value::to_variant));
            long_lines::begin_line(actor, true, || {
                drop(engine::call(&node, &function, &arguments))
            });
        }
    }
}
