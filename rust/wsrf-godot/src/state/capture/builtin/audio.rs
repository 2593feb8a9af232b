//! Sound players.

use crate::engine::{self, name};
use crate::state::capture::rules::{BuiltinCapturer, ClassRule, Target, When, computed, property};
use crate::state::capture::{Field, Pace, Stage};
use godot::classes::{AudioStream, AudioStreamRandomizer, AudioStreamSynchronized};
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
        ],
    )
    .finish(finish, When::Target(|target| target.get("playing") == Some(true)))],
};

fn finish(node: &Gd<Node>, target: &Target) {
    let Some(playing) = target.get::<bool>("playing") else {
        return;
    };
    let stream = engine::get(node, name!("stream")).try_to::<Gd<AudioStream>>().ok();
    let resumes = target.pace == Pace::Resume;
    // `None` if the property is excluded, and then a sound that plays on is left as it is.
    let paused = (target.values)("stream_paused").map(|paused| paused.booleanize());
    let is_looping = || {
        let by_player = engine::get(node, name!("parameters/looping")).try_to::<bool>();
        by_player.unwrap_or_else(|_| stream.as_ref().is_some_and(loops))
    };
    let goes_on = playing && (!resumes || paused == Some(true) || is_looping());
    let plays_on = goes_on
        && (resumes || stream.as_ref().is_some_and(is_filled_by_game))
        && engine::call(node, name!("has_stream_playback"), &[]).booleanize();
    if !plays_on {
        engine::call(node, name!("stop"), &[]);
        if goes_on {
            engine::call(node, name!("play"), &[]);
        }
    }
    if goes_on && engine::in_tree(node) && (paused.is_some() || !plays_on) {
        // The engine pauses only the sounds that are playing as a pause begins.
        let paused = paused == Some(true) || !node.can_process();
        engine::set(node, name!("stream_paused"), &paused.to_variant());
    }
}

/// An animation's audio track gives its player a polyphonic stream, and makes a new one whenever
/// that is missing. So a save loses nothing by leaving it out.
pub fn is_animations_stream(field: &Field, value: &Variant) -> bool {
    let is_polyphonic = |stream: Gd<Resource>| stream.is_class("AudioStreamPolyphonic");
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
    stream.is_class("AudioStreamGenerator") || stream.is_class("AudioStreamPolyphonic")
}

fn loops(stream: &Gd<AudioStream>) -> bool {
    if let Ok(layers) = stream.clone().try_cast::<AudioStreamSynchronized>() {
        let mut layers = (0..layers.get_stream_count()).filter_map(|at| layers.get_sync_stream(at));
        return layers.any(|layer| is_endless(&layer));
    }
    if let Ok(pool) = stream.clone().try_cast::<AudioStreamRandomizer>() {
        let mut choices = (0..pool.get_streams_count()).filter_map(|at| pool.get_stream(at));
        return choices.all(|choice| is_endless(&choice));
    }
    is_endless(stream)
}

/// Each kind of stream has its own way to say so. One without a length, such as a generator, is endless.
fn is_endless(stream: &Gd<AudioStream>) -> bool {
    let has_no_end = stream.get_length() <= 0.0 && !stream.is_class("AudioStreamRandomizer");
    stream.get("loop").booleanize() || stream.get("loop_mode").booleanize() || has_no_end
}
