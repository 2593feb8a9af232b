//! Animation players, animation trees and ragdolls.

use crate::engine::{self, name, raw};
use crate::runtime::runtime;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Role, Target, When, computed, property,
};
use crate::state::capture::{Pace, Stage};
use godot::classes::AnimationPlayer;
use godot::classes::PhysicalBone3D;
use godot::classes::animation::TrackType;
use godot::prelude::*;

pub const ANIMATION: BuiltinCapturer = BuiltinCapturer {
    id: super::ANIMATION,
    rules: &[
        super::blend_tree::TREE,
        ClassRule::new(&["AnimationMixer"], Stage::Playback, &[property("active")]),
        ClassRule::new(
            &["AnimationPlayer"],
            Stage::Playback,
            &[
                property("speed_scale"),
                computed("current_animation", read_animation).written_by_finish(),
                property("playing").probe("is_playing").written_by_finish(),
                computed("custom_speed", read_custom_speed).written_by_finish(),
                computed("queue", read_queue).written_by_finish().optional(),
                computed("current_animation_position", read_position).role(Role::Progress),
            ],
        )
        .finish(
            finish_player,
            When::Target(|target| {
                target.get::<GString>("current_animation").is_some_and(|name| !name.is_empty())
            }),
        ),
        ClassRule::new(
            &["Skeleton3D", "PhysicalBoneSimulator3D"],
            Stage::Physics,
            &[computed("simulating", read_ragdoll).write(write_ragdoll)],
        ),
    ],
};

/// A player that was stopped keeps its `assigned_animation`, but has no position in it.
fn has_position(node: &Gd<Node>) -> bool {
    raw::look(node, |it| it.flag("is_playing") || it.flag("is_animation_active")) == Some(true)
}

fn read_animation(node: &Gd<Node>, _: &StringName) -> Variant {
    engine::cast::<AnimationPlayer>(node)
        .filter(|_| has_position(node))
        .map(|it| GString::from(&it.get_assigned_animation()))
        .unwrap_or_default()
        .to_variant()
}

fn read_position(node: &Gd<Node>, _: &StringName) -> Variant {
    if has_position(node) { raw::number(node, "get_current_animation_position") } else { 0.0 }
        .to_variant()
}

fn read_queue(node: &Gd<Node>, _: &StringName) -> Variant {
    let queue =
        engine::cast::<AnimationPlayer>(node).map(|it| it.get_queue()).filter(|it| !it.is_empty());
    queue.map(|it| engine::packed(engine::texts(&it.to_variant())).to_variant()).unwrap_or_default()
}

/// The speed that `play` was given; negative for `play_backwards`.
pub(super) fn read_custom_speed(node: &Gd<Node>, _: &StringName) -> Variant {
    let [playing, scale] =
        ["get_playing_speed", "get_speed_scale"].map(|it| raw::number(node, it) as f32);
    let speed = playing / scale;
    if speed.is_normal() { speed } else { 1.0 }.to_variant()
}

/// Where a player is to stand in an animation, and how fast it is to play that, if at all.
struct Playback {
    name: StringName,
    position: f64,
    speed: Option<f64>,
}

fn finish_player(node: &Gd<Node>, target: &Target) {
    let Some(name) = target.get::<GString>("current_animation") else {
        return;
    };
    let is_playing = target.get("playing") == Some(true);
    let playback = Playback {
        name: (&name).into(),
        position: target.get("current_animation_position").unwrap_or(0.0),
        speed: is_playing.then(|| target.get("custom_speed").unwrap_or(1.0)),
    };
    let player = node.clone().cast::<AnimationPlayer>();
    let animation =
        player.has_animation(&playback.name).then(|| player.get_animation(&playback.name));
    let Some(animation) = animation.flatten() else {
        return stop(node);
    };
    let has = |kinds: &[TrackType]| {
        (0..animation.get_track_count())
            .any(|track| kinds.contains(&animation.track_get_type(track)))
    };
    let only_sets_values = || !has(&[TrackType::METHOD, TrackType::AUDIO, TrackType::ANIMATION]);
    if is_playing && target.pace == Pace::Resume && only_sets_values() {
        let plays_it = player.is_playing() && player.get_assigned_animation() == playback.name;
        runtime().run_engine_code(|| playback.go_on(node, plays_it));
    } else {
        playback.start_again(node, || has(&[TrackType::AUDIO]));
    }
    for name in engine::texts(&(target.values)("queue").filter(|_| is_playing).unwrap_or_default())
    {
        let name = [name.to_variant()];
        if engine::call(node, name!("has_animation"), &name).booleanize() {
            engine::call(node, name!("queue"), &name);
        }
    }
}

/// A plain `stop` would write the first frame.
fn stop(node: &Gd<Node>) {
    engine::call(node, name!("stop"), &[true.to_variant()]);
}

impl Playback {
    fn play(&self, node: &Gd<Node>) {
        if let Some((mut player, speed)) = engine::cast::<AnimationPlayer>(node).zip(self.speed) {
            let call = player.play_ex().name(&self.name).custom_blend(0.0);
            call.custom_speed(speed as f32).from_end(speed < 0.0).done();
        }
    }

    /// For an animation that only sets values. `stop` ends the sounds of another, but costs the player
    /// its caches. Without the update, its next step would set the keys that it has passed again.
    fn go_on(&self, node: &Gd<Node>, plays_it: bool) {
        if !plays_it {
            stop(node);
        }
        self.play(node);
        if let Some(mut player) = engine::cast::<AnimationPlayer>(node) {
            player.seek_ex(self.position).update(true).update_only(true).done();
        }
    }

    /// `play` and then `seek` would fire method keys.
    fn start_again(&self, node: &Gd<Node>, has_audio: impl FnOnce() -> bool) {
        let arguments = [self.position.to_variant(), true.to_variant(), true.to_variant()];
        let seek = || engine::call(node, name!("seek"), &arguments);
        stop(node);
        engine::set(node, name!("assigned_animation"), &self.name.to_variant());
        seek();
        if self.speed.is_none() {
            return;
        }
        self.play(node);
        // `play` starts over at either end, where an animation that goes to and fro should turn.
        if read_position(node, &StringName::default()) != arguments[0] {
            seek();
        }
        if self.position > 0.0 && has_audio() {
            // A player's first step picks up the last sound before its position. Seeking takes that
            // step now, and clearing ends the sound again.
            seek();
            engine::call(node, name!("clear_caches"), &[]);
        }
    }
}

fn read_ragdoll(node: &Gd<Node>, _: &StringName) -> Variant {
    let mut bones =
        engine::children(node).filter_map(|child| child.try_cast::<PhysicalBone3D>().ok());
    bones.any(|bone| bone.is_simulating_physics()).to_variant()
}

fn write_ragdoll(node: &Gd<Node>, _: &StringName, simulating: &Variant) {
    let method = if simulating.booleanize() {
        name!("physical_bones_start_simulation")
    } else {
        name!("physical_bones_stop_simulation")
    };
    engine::call(node, method, &[]);
}
