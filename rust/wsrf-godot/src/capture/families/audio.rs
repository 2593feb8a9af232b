//! Sound players.

use crate::capture::Stage;
use crate::capture::family::{Family, Part, Target, When, property};
use crate::engine::{self, name};
use godot::classes::AudioStream;
use godot::prelude::*;

pub static AUDIO: Family = Family {
    id: "WSRF.Audio",
    parts: &[Part::new(
        &["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"],
        Stage::Playback,
        &[
            property("stream"),
            property("volume_db"),
            property("pitch_scale"),
            property("bus"),
            property("autoplay"),
            // The `playing` property is false while the tree is paused.
            property("playing").probe("has_stream_playback").settled(),
        ],
    )
    .settle(settle, When::Target(|target| target.get("playing") == Some(true)))],
};

fn settle(node: &Gd<Node>, target: &Target) {
    let Some(playing) = target.get::<bool>("playing") else {
        return;
    };
    let goes_on = playing && (!target.resume || loops(node));
    if goes_on
        && target.resume
        && engine::call(node, name!("has_stream_playback"), &[]).booleanize()
    {
        return;
    }
    engine::call(node, name!("stop"), &[]);
    if goes_on {
        engine::call(node, name!("play"), &[]);
    }
}

/// Each kind of stream has its own way to say so. One without a length, such as a generator, is endless.
fn loops(node: &Gd<Node>) -> bool {
    engine::get(node, name!("stream")).try_to::<Gd<AudioStream>>().is_ok_and(|stream| {
        let has_no_end = stream.get_length() <= 0.0 && !stream.is_class("AudioStreamRandomizer");
        stream.get("loop").booleanize() || stream.get("loop_mode").booleanize() || has_no_end
    })
}
