//! Tells an animation that ends in `queue_free()` although no coroutine awaits it.
//!
//! An actor that returns as it was left plays such an animation on. Any other would come back to
//! life, so there it counts as an action.

use crate::engine::{self, Handle, name};
use crate::value::connection::Connection;
use crate::world;
use godot::classes::AnimationPlayer;
use godot::classes::animation::TrackType;
use godot::prelude::*;
use wsrf_core::{Key, Mode};

/// Whether a reset or a return would undo a death of the actor that is under way.
pub fn can_be_undone(actor: Key) -> bool {
    !world::returns_as_left(actor)
        || world::record(actor, |record| record.policy().mode) == Some(Mode::UntilDestroyed)
}

/// Whether the animation that `node` plays has a key that calls `queue_free`, or its end does.
pub fn ends_in_free(node: &Gd<Node>) -> bool {
    let signal = name!("animation_finished");
    let frees = |it: &Connection| it.signal == *signal && it.method() == Some(name!("queue_free"));
    has_free_key(node) == Some(true)
        || (Handle::of(node).has_listeners(signal) && Connection::outgoing(node).iter().any(frees))
}

fn has_free_key(node: &Gd<Node>) -> Option<bool> {
    let player = engine::cast::<AnimationPlayer>(node)?;
    let playing = engine::get(node, name!("assigned_animation")).stringify();
    let animation = player.get_animation(&StringName::from(&playing))?;
    let frees = |track| {
        let is_free = |key| animation.method_track_get_name(track, key) == *name!("queue_free");
        animation.track_get_type(track) == TrackType::METHOD
            && animation.track_is_enabled(track)
            && (0..animation.track_get_key_count(track)).any(is_free)
    };
    Some((0..animation.get_track_count()).any(frees))
}
