//! Sound players.

use crate::capture::Stage;
use crate::capture::rules::{BuiltinCapturer, ClassRule, Target, When, property};
use crate::engine::{self, name};
use godot::classes::{AudioStream, AudioStreamRandomizer, AudioStreamSynchronized};
use godot::prelude::*;

pub static AUDIO: BuiltinCapturer = BuiltinCapturer {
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
        ],
    )
    .finish(finish, When::Target(|target| target.get("playing") == Some(true)))],
};

fn finish(node: &Gd<Node>, target: &Target) {
    let Some(playing) = target.get::<bool>("playing") else {
        return;
    };
    let stream = engine::get(node, name!("stream")).try_to::<Gd<AudioStream>>().ok();
    let goes_on = playing && (!target.resume || stream.as_ref().is_some_and(loops));
    if goes_on
        && (target.resume || stream.as_ref().is_some_and(is_fed))
        && engine::call(node, name!("has_stream_playback"), &[]).booleanize()
    {
        return;
    }
    engine::call(node, name!("stop"), &[]);
    if goes_on {
        engine::call(node, name!("play"), &[]);
        // The engine pauses only the sounds that are playing as a pause begins.
        if engine::in_tree(node) && !node.can_process() {
            engine::set(node, name!("stream_paused"), &true.to_variant());
        }
    }
}

/// The game keeps such a stream's playback and puts sound into it, so a new one would be silent.
fn is_fed(stream: &Gd<AudioStream>) -> bool {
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
