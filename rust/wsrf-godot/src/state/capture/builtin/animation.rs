//! Animation players, animation trees and ragdolls.

use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Role, Target, When, computed, property,
};
use godot::classes::AnimationPlayer;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, PhysicalBone3D};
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
fn with_position(node: &Gd<Node>) -> Option<Gd<AnimationPlayer>> {
    engine::cast::<AnimationPlayer>(node).filter(|it| it.is_playing() || it.is_animation_active())
}

fn read_animation(node: &Gd<Node>, _: &StringName) -> Variant {
    with_position(node)
        .map(|it| GString::from(&it.get_assigned_animation()))
        .unwrap_or_default()
        .to_variant()
}

fn read_position(node: &Gd<Node>, _: &StringName) -> Variant {
    with_position(node).map_or(0.0, |it| it.get_current_animation_position()).to_variant()
}

fn read_queue(node: &Gd<Node>, _: &StringName) -> Variant {
    let queue =
        engine::cast::<AnimationPlayer>(node).map(|it| it.get_queue()).filter(|it| !it.is_empty());
    queue.map(|it| engine::packed(engine::texts(&it.to_variant())).to_variant()).unwrap_or_default()
}

/// The speed that `play` was given; negative for `play_backwards`.
pub(super) fn read_custom_speed(node: &Gd<Node>, _: &StringName) -> Variant {
    let by_name = || {
        [
            engine::call(node, name!("get_playing_speed"), &[]),
            engine::get(node, name!("speed_scale")),
        ]
        .map(|speed| speed.try_to::<f32>().unwrap_or_default())
    };
    let [playing, scale] = engine::cast::<AnimationPlayer>(node)
        .map_or_else(by_name, |it| [it.get_playing_speed(), it.get_speed_scale()]);
    let speed = playing / scale;
    if speed.is_normal() { speed } else { 1.0 }.to_variant()
}

/// `play` and then `seek` would fire method keys, and a plain `stop` would write the first frame.
fn finish_player(node: &Gd<Node>, target: &Target) {
    let Some(animation) = target.get::<GString>("current_animation") else {
        return;
    };
    let (yes, animation) = (true.to_variant(), animation.to_variant());
    let position = target.get("current_animation_position").unwrap_or(0.0_f64);
    let seek = [position.to_variant(), yes.clone(), yes.clone()];
    engine::call(node, name!("stop"), std::slice::from_ref(&yes));
    if !engine::call(node, name!("has_animation"), std::slice::from_ref(&animation)).booleanize() {
        return;
    }
    engine::set(node, name!("assigned_animation"), &animation);
    engine::call(node, name!("seek"), &seek);
    if target.get("playing") == Some(true) {
        let speed = target.get("custom_speed").unwrap_or(1.0_f64);
        engine::call(
            node,
            name!("play"),
            &[animation.clone(), 0.0.to_variant(), speed.to_variant(), (speed < 0.0).to_variant()],
        );
        // `play` starts over at either end, where an animation that goes to and fro should turn.
        if read_position(node, &StringName::default()) != seek[0] {
            engine::call(node, name!("seek"), &seek);
        }
        if position > 0.0 && has_audio(&engine::call(node, name!("get_animation"), &[animation])) {
            // A player's first step picks up the last sound before its position. Seeking takes that
            // step now, and clearing ends the sound again.
            engine::call(node, name!("seek"), &seek);
            engine::call(node, name!("clear_caches"), &[]);
        }
        for name in engine::texts(&(target.values)("queue").unwrap_or_default()) {
            let name = [name.to_variant()];
            if engine::call(node, name!("has_animation"), &name).booleanize() {
                engine::call(node, name!("queue"), &name);
            }
        }
    }
}

fn has_audio(animation: &Variant) -> bool {
    animation.try_to::<Gd<Animation>>().is_ok_and(|animation| {
        (0..animation.get_track_count())
            .any(|track| animation.track_get_type(track) == TrackType::AUDIO)
    })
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
