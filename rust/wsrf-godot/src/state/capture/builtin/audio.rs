//! Sound players.

use crate::engine::IsA;
use crate::engine::{self, name};
use crate::state::capture::rules::Role;
use crate::state::capture::rules::{BuiltinCapturer, ClassRule, Target, When, computed, property};
use crate::state::capture::{Field, Pace, Stage};
use godot::classes::AudioStream;
use godot::prelude::*;

pub const AUDIO: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Audio",
    rules: &[ClassRule::new(
        &["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"],
        Stage::Playback,
        &[
            property("stream"),
            property("volume_db"),
            property("pitch_scale"),
            property("bus"),
            property("autoplay"),
            // The `playing` property is false while the tree is paused.
            property("playing").probe("has_stream_playback").written_by_finish(),
            computed("stream_paused", read_paused)
                .probe("stream_paused")
                .optional()
                .written_by_finish(),
            computed("playback_position", read_position).role(Role::Progress),
        ],
    )
    .finish(finish, When::Target(|target| target.get("playing") == Some(true)))],
};

/// A sound that is within this many seconds of its position plays on, since a restart is audible.
const NEAR: f64 = 0.1;

fn finish(node: &Gd<Node>, target: &Target) {
    let Some(playing) = target.get::<bool>("playing") else {
        return;
    };
    let stream = engine::get(node, name!("stream")).try_to::<Gd<AudioStream>>().ok();
    let resumes = target.pace == Pace::Resume;
    // `None` if the property is excluded, and then a sound that plays on is left as it is.
    let paused = (target.values)("stream_paused").map(|paused| paused.booleanize());
    let position = target
        .get::<f64>("playback_position")
        .filter(|it| resumes && it.is_finite())
        .unwrap_or(0.0);
    let plays_on = playing
        && (resumes || stream.as_ref().is_some_and(is_filled_by_game))
        && engine::call(node, name!("has_stream_playback"), &[]).booleanize();
    let plays_on = plays_on
        && (stream.as_ref().is_some_and(is_filled_by_game)
            || (read_position(node, name!("")).to::<f64>() - position).abs() < NEAR);
    if !plays_on {
        engine::call(node, name!("stop"), &[]);
        if playing {
            engine::call(node, name!("play"), &[position.to_variant()]);
        }
        // No save holds a sound that code has made, but the game may be waiting for its end.
        if playing && stream.is_none() && node.is_instance_valid() {
            Callable::from_object_method(node, name!("emit_signal"))
                .call_deferred(&[name!("finished").to_variant()]);
        }
    }
    if playing && engine::in_tree(node) && (paused.is_some() || !plays_on) {
        // The engine pauses only the sounds that are playing as a pause begins.
        let paused = paused == Some(true) || !node.can_process();
        engine::set(node, name!("stream_paused"), &paused.to_variant());
    }
}

/// An animation's audio track gives its player a polyphonic stream, and makes a new one whenever
/// that is missing. So a save loses nothing by leaving it out.
pub fn is_animations_stream(field: &Field, value: &Variant) -> bool {
    let is_polyphonic = |stream: Gd<Resource>| stream.is_a("AudioStreamPolyphonic");
    *field.capturer == *AUDIO.id && value.try_to().is_ok_and(is_polyphonic)
}

/// True if the game has paused the sound, else nil. The engine also pauses it along with its node,
/// and as it leaves the tree.
fn read_paused(node: &Gd<Node>, name: &StringName) -> Variant {
    let is_paused =
        engine::get(node, name).booleanize() && node.is_inside_tree() && node.can_process();
    if is_paused { true.to_variant() } else { Variant::nil() }
}

/// The game keeps such a stream's playback and puts sound into it, so a new one would be silent.
fn is_filled_by_game(stream: &Gd<AudioStream>) -> bool {
    stream.is_a("AudioStreamGenerator") || stream.is_a("AudioStreamPolyphonic")
}

fn read_position(node: &Gd<Node>, _: &StringName) -> Variant {
    engine::raw::number(node, "get_playback_position").to_variant()
}
