//! The waiting functions that a level's set-up has called in an actor, as by `$Guard.patrol()`.
//!
//! The level's set-up does not run again for a new copy of the actor, so WSRF makes those calls.
//! They then count as the actor's own set-up.

use super::long_lines;
use crate::actor::actions::action::{Action, Kind};
use crate::actor::actions::{node_of, replay};
use crate::actor::apply::added;
use crate::actor::lifecycle::spawned_by_set_up;
use crate::actor::set_up;
use crate::engine::{self, Birth, diagnostics, internals, reflect};
use crate::refs::address;
use crate::state::value::{self, Contents, LiveKey, Value, Walker};
use crate::world::{self, Held};
use godot::prelude::*;
use wsrf_core::{Key, Target};

pub type LevelCalls = Held<Vec<LevelCall>>;

#[derive(Clone)]
pub struct LevelCall {
    /// The path of its component.
    path: String,
    function: StringName,
    /// As they were at its first `await`, since the engine shows nothing of a call before that.
    parameters: Vec<Value>,
    /// The last of them is a rest parameter.
    has_rest: bool,
    /// The components that code had added by then. The last of them may be the call's own.
    made_before: Vec<usize>,
    first_await: Birth,
}

/// Whether the actor's nodes came after its level's set-up.
pub(super) fn is_respawned(actor: Key) -> bool {
    let ended = world::with(|world| world.root_of(actor)).and_then(set_up::ended_at);
    ended.zip(node_of(actor)).is_some_and(|(ended, node)| Birth::of(node.id()) > ended)
}

/// Remembers the calls among the actions that the level has begun. Returns whether each of the
/// waiting functions among those can be called again.
pub(super) fn note<'a>(actor: Key, actions: impl Iterator<Item = &'a Action>) -> bool {
    let (mut calls, mut waits) = (Vec::new(), Vec::new());
    for action in actions {
        if let Kind::Coroutine { host, state, wait, .. } = &action.kind {
            let call = replay::is_outermost(action).then(|| LevelCall::of(actor, *host, *state));
            waits.push((wait.link.target, matches!(call, Some(Some(_)))));
            calls.extend(call.flatten());
        }
    }
    world::data(actor, |data| {
        data.take(|extra| &mut extra.level_calls);
        if !calls.is_empty() {
            data.extra_mut().level_calls.set(calls.clone());
        }
    });
    // A function and those that it awaits have one listener.
    waits.iter().all(|&(listener, _)| waits.contains(&(listener, true)))
}

/// Makes those calls in a respawned actor, unless something else has.
pub(super) fn repeat(actor: Key) {
    let calls = world::data(actor, |data| Some(data.extra()?.level_calls.to_vec())).flatten();
    for call in calls.into_iter().flatten().filter(|_| is_respawned(actor)) {
        let host = world::actor(actor).and_then(|it| address::follow(&it, &call.path));
        if let Some(host) = host.filter(|it| call.is_due(it)) {
            long_lines::begin_line(actor, true, || call.make(actor, &host));
        }
    }
}

impl LevelCall {
    fn of(actor: Key, host: InstanceId, state: InstanceId) -> Option<Self> {
        let (node, function) = (engine::node(host)?, internals::function_of(state));
        let path = address::path_below(&world::actor(actor)?, &node);
        let has_rest = reflect::has_rest_parameter(&reflect::script_of(&node)?, &function);
        let host = node.upcast::<Object>();
        let count = host.get_method_argument_count(&function) as usize + usize::from(has_rest);
        let locals = internals::with_locals(state, <[Variant]>::to_vec)?;
        let parameter = |live: &Variant| {
            // The function may use up a list that only it holds, so each new call gets a copy. Each
            // of its own references counts twice here.
            let own = locals.iter().filter(|it| LiveKey::of(it) == LiveKey::of(live)).count();
            let is_own = value::is_container(live) && value::count_holders(live) < 2 * own as u32;
            let copy = is_own.then(|| Walker::deep().member(live, true, false).ok()).flatten();
            copy.filter(|it| !matches!(it, Value::Skipped))
                .unwrap_or_else(|| Value::of_argument(live))
        };
        let parameters = locals.get(..count)?.iter().map(parameter).collect();
        let first = world::view(actor, Target::Baseline)?.first;
        let is_earlier = |&at: &usize| {
            first.baseline.components[at]
                .handle()
                .is_some_and(|it| Birth::of(it.id()) < Birth::of(state))
        };
        let made = first.own_nodes.made_in_code().iter().map(|it| it.component);
        let made_before = made.filter(is_earlier).collect();
        replay::is_the_games_own(&host, &function).then_some(Self {
            path,
            function,
            parameters,
            has_rest,
            made_before,
            first_await: Birth::of(state),
        })
    }

    fn state_in(&self, host: &Gd<Node>) -> Option<InstanceId> {
        let mut waiting = internals::coroutines(host.instance_id_unchecked()).into_iter();
        waiting.find(|&it| internals::function_of(it) == self.function)
    }

    /// The function would trip over a node that is gone.
    fn is_due(&self, host: &Gd<Node>) -> bool {
        host.is_inside_tree()
            && host.has_method(&self.function)
            && !self.parameters.iter().any(Value::is_gone)
            && self.state_in(host).is_none()
    }

    /// The baseline and the parameters have what it does before its first `await`, so that is undone.
    /// A node that it adds by then takes the place of the baseline's, since the call may hold it.
    fn make(&self, actor: Key, host: &Gd<Node>) {
        let Some(view) = world::view(actor, Target::Baseline) else {
            return;
        };
        let (baseline, mut arguments) =
            (&view.first.baseline, Vec::from_iter(self.parameters.iter().map(Value::to_variant)));
        if let Some(rest) = arguments.pop_if(|_| self.has_rest) {
            arguments.extend(value::items_of(&rest));
        }
        let (before, to_compare) = (baseline.diff_values(), baseline.diff_for_joining());
        set_up::watch_added();
        engine::call(host, &self.function, &arguments);
        let new_nodes = set_up::take_added();
        let has_written = !baseline.written_since(&to_compare).changes.is_empty();
        let twins = added::accept_twins_of(actor, &self.made_before);
        if let Some(level) = world::with(|world| world.root_of(actor)) {
            spawned_by_set_up::name_again(&new_nodes, level, self.first_await);
        }
        // The function may hold the others too, so the restore must not take them for play's.
        let others = new_nodes.into_iter().filter_map(engine::node);
        others
            .filter(|it| !engine::ancestry(it).any(|it| twins.contains(&it)))
            .for_each(|it| set_up::mark_awaited(&it));
        if let Some(view) = world::view(actor, Target::Baseline) {
            view.first.baseline.undo_changes(&before);
        }
        if self.refill_lists(host) && !has_written {
            let note = format!(
                "{}() takes from a list that its level gave it before its first await, so a new copy \
                 misses that entry. Go through the list with a for loop, or await a frame first",
                self.function
            );
            diagnostics::warn(diagnostics::about(&world::label(actor), &note));
        }
    }

    /// Returns whether the new call had changed any of its own lists.
    fn refill_lists(&self, host: &Gd<Node>) -> bool {
        let locals =
            self.state_in(host).and_then(|it| internals::with_locals(it, <[Variant]>::to_vec));
        let refill = |(parameter, live): &(&Value, Variant)| match parameter {
            Value::Array(items) | Value::Dictionary(items) => {
                live.get_type() == items.empty.get_type()
                    && Contents { values: items.values.to_vec().into(), ..Contents::default() }
                        .write(live)
            }
            _ => false,
        };
        self.parameters.iter().zip(locals.into_iter().flatten()).filter(refill).count() > 0
    }
}
