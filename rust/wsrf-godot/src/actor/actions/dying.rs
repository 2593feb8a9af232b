//! Tells an animation that ends in `queue_free()` although no coroutine awaits it.
//!
//! An actor that returns as it was left plays such an animation on. Any other would come back to
//! life, so there it counts as an action.

use super::{action, awaitable, with_memory};
use crate::engine::{self, Handle, name, reflect};
use crate::refs::connection::Connection;
use crate::{tools::missed, world};
use godot::classes::AnimationPlayer;
use godot::classes::animation::TrackType;
use godot::prelude::*;
use wsrf_core::{Key, Mode, freeing};

/// A method that an animation leads to, and the node that it is called on.
type Call = (Option<Gd<Node>>, StringName);

/// Whether a reset or a return would undo a death of the actor that is under way.
pub fn can_be_undone(actor: Key) -> bool {
    !world::returns_as_left(actor) || is_until_destroyed(actor)
}

pub fn is_until_destroyed(actor: Key) -> bool {
    world::record(actor, |record| record.policy().mode) == Some(Mode::UntilDestroyed)
}

/// Whether the animation that `node` plays has a key that calls `queue_free`, or its end does.
pub fn ends_in_free(node: &Gd<Node>) -> bool {
    calls(node).iter().any(|(_, method)| method == name!("queue_free"))
}

/// Warns of each animation that is playing and leads to a script's method that frees the actor. An
/// export has no script text to tell that from, so such a death cannot count as an action.
pub fn check_missed_deaths(actors: &[Key], is_wanted: impl Fn(Key) -> bool) {
    if !missed::is_on() {
        return;
    }
    for (actor, node) in with_memory(|memory| memory.awaitable(actors)) {
        let found = (is_wanted(actor) && can_be_undone(actor)).then(|| freeing_method(node));
        if let Some((method, actor)) = found.flatten().zip(action::node_of(actor)) {
            missed::warn_of_death(actor.id(), &method);
        }
    }
}

fn freeing_method(handle: Handle) -> Option<String> {
    let (node, rule) = (handle.node()?, awaitable::rule_for(handle)?);
    (rule.seconds_left)(&node).filter(|_| (rule.signal)() == name!("animation_finished"))?;
    let playing = playing(&node).to_string();
    calls(&node).into_iter().find_map(|(target, method)| {
        let method = method.to_string();
        std::iter::successors(reflect::script_of(&target?), |script| script.get_base_script())
            .any(|it| freeing::frees_after(&it.get_source_code().to_string(), &method, &playing))
            .then_some(method)
    })
}

fn playing(node: &Gd<Node>) -> GString {
    let is_player = engine::cast::<AnimationPlayer>(node).is_some();
    let property = if is_player { name!("assigned_animation") } else { name!("animation") };
    engine::get(node, property).stringify()
}

/// What the keys of the animation that `node` plays call, and what its end does.
fn calls(node: &Gd<Node>) -> Vec<Call> {
    let signal = name!("animation_finished");
    let mut calls = key_calls(node).unwrap_or_default();
    if Handle::of(node).has_listeners(signal) {
        let at_end = Connection::outgoing(node).into_iter().filter(|it| it.signal == *signal);
        calls.extend(
            at_end.filter_map(|it| Some((engine::node(it.target.id()), it.method()?.clone()))),
        );
    }
    calls
}

fn key_calls(node: &Gd<Node>) -> Option<Vec<Call>> {
    let player = engine::cast::<AnimationPlayer>(node)?;
    let animation = player.get_animation(&StringName::from(&playing(node)))?;
    let mut calls = Vec::new();
    for track in 0..animation.get_track_count() {
        if animation.track_get_type(track) == TrackType::METHOD && animation.track_is_enabled(track)
        {
            let root = node.get_node_or_null(&player.get_root_node());
            let target = root.and_then(|it| it.get_node_or_null(&animation.track_get_path(track)));
            let keys = 0..animation.track_get_key_count(track);
            calls.extend(
                keys.map(|key| (target.clone(), animation.method_track_get_name(track, key))),
            );
        }
    }
    Some(calls)
}
