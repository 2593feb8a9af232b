//! The classes whose signal says that something has ended, and how to bring that end about.
//!
//! Classes are told and called by name, since an engine may be built without some of them.

use crate::engine::{self, Handle, name};
use crate::runtime::runtime;
use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::AnimationCallbackModeMethod;
use godot::classes::{AnimationPlayer, SpriteFrames, Timer};
use godot::prelude::*;

pub struct Awaitable {
    classes: &'static [&'static str],
    pub signal: fn() -> &'static StringName,
    /// About when the signal is due. `None` if it will not come by itself.
    pub seconds_left: fn(&Gd<Node>) -> Option<f64>,
    /// Takes the node to that moment, and has it emit the signal.
    pub finish: fn(&Gd<Node>),
}

const RULES: [Awaitable; 6] = [
    Awaitable {
        classes: &["Timer"],
        signal: || name!("timeout"),
        seconds_left: timer_left,
        finish: finish_timer,
    },
    Awaitable {
        classes: &["AnimationPlayer"],
        signal: animation_finished,
        seconds_left: animation_left,
        finish: finish_animation,
    },
    Awaitable {
        classes: &["AnimationTree"],
        signal: animation_finished,
        seconds_left: |node| is(node, name!("active")).then_some(0.0),
        finish: finish_animation_tree,
    },
    Awaitable {
        classes: &["AnimatedSprite2D", "AnimatedSprite3D"],
        signal: animation_finished,
        seconds_left: sprite_left,
        finish: finish_sprite,
    },
    Awaitable {
        classes: &["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"],
        signal: finished,
        seconds_left: sound_left,
        finish: |node| {
            engine::call(node, name!("stop"), &[]);
            emit(node, finished(), &[]);
        },
    },
    Awaitable {
        classes: &["CPUParticles2D", "CPUParticles3D", "GPUParticles2D", "GPUParticles3D"],
        signal: finished,
        // A burst still has its signal to come after it has stopped emitting, but does not tell.
        seconds_left: |node| is(node, name!("one_shot")).then(|| number(node, name!("lifetime"))),
        finish: |node| {
            engine::set(node, name!("emitting"), &false.to_variant());
            emit(node, finished(), &[]);
        },
    },
];

pub fn rule_for(node: Handle) -> Option<&'static Awaitable> {
    runtime().actions.rules.with(|known| {
        if let Some(&rule) = known.get(&node.class()) {
            return rule;
        }
        let object = node.node()?;
        let rule =
            RULES.iter().find(|rule| rule.classes.iter().any(|class| object.is_class(*class)));
        *known.entry(node.class()).or_insert(rule)
    })
}

fn animation_finished() -> &'static StringName {
    name!("animation_finished")
}

fn finished() -> &'static StringName {
    name!("finished")
}

fn is(node: &Gd<Node>, property: &StringName) -> bool {
    engine::get(node, property).booleanize()
}

fn number(node: &Gd<Node>, property: &StringName) -> f64 {
    engine::get(node, property).try_to_relaxed().unwrap_or_default()
}

fn emit(node: &Gd<Node>, signal: &StringName, arguments: &[Variant]) {
    if node.is_instance_valid() {
        node.clone().emit_signal(signal, arguments);
    }
}

fn timer_left(node: &Gd<Node>) -> Option<f64> {
    let timer = engine::cast::<Timer>(node)?;
    (!timer.is_stopped() && !timer.is_paused()).then(|| timer.get_time_left())
}

fn finish_timer(node: &Gd<Node>) {
    let restart_or_stop = if is(node, name!("one_shot")) { name!("stop") } else { name!("start") };
    engine::call(node, restart_or_stop, &[]);
    emit(node, name!("timeout"), &[]);
}

fn animation_left(node: &Gd<Node>) -> Option<f64> {
    let player = engine::cast::<AnimationPlayer>(node)?;
    let speed = f64::from(player.get_playing_speed());
    if speed == 0.0 || !player.is_active() {
        return None;
    }
    let name = engine::get(node, name!("assigned_animation")).stringify();
    let animation = player.get_animation(&StringName::from(&name))?;
    let position = player.get_current_animation_position();
    let left = if speed < 0.0 { position } else { f64::from(animation.get_length()) - position };
    (animation.get_loop_mode() == LoopMode::NONE).then_some(left / speed.abs())
}

/// Method keys are called deferred by default, which would be after the actor has been restored.
fn finish_animation(node: &Gd<Node>) {
    let (Some(mut player), Some(left)) =
        (engine::cast::<AnimationPlayer>(node), animation_left(node))
    else {
        return;
    };
    let mode = player.get_callback_mode_method();
    player.set_callback_mode_method(AnimationCallbackModeMethod::IMMEDIATE);
    player.advance(left + 0.01);
    if player.is_instance_valid() {
        player.set_callback_mode_method(mode);
    }
}

/// A tree emits its signal deferred, so advancing it would resume the coroutine too late.
fn finish_animation_tree(node: &Gd<Node>) {
    let object = |value: Variant| value.try_to::<Gd<Object>>().ok();
    let animation = object(engine::get(node, name!("parameters/playback"))).and_then(|playback| {
        let state = [engine::call(&playback, name!("get_current_node"), &[])];
        let machine = object(engine::get(node, name!("tree_root")))
            .filter(|machine| engine::call(machine, name!("has_node"), &state).booleanize())?;
        let playing = object(engine::call(&machine, name!("get_node"), &state))?;
        engine::get(&playing, name!("animation")).try_to::<StringName>().ok()
    });
    emit(node, animation_finished(), &[animation.unwrap_or_default().to_variant()]);
}

/// The frame at which a sprite will stop, and its frames per second.
fn sprite_end(node: &Gd<Node>) -> Option<(i32, f64)> {
    let speed = engine::call(node, name!("get_playing_speed"), &[]).try_to::<f64>().ok()?;
    let frames = engine::get(node, name!("sprite_frames")).try_to::<Gd<SpriteFrames>>().ok()?;
    let animation = engine::get(node, name!("animation")).try_to::<StringName>().ok()?;
    if speed == 0.0 || !frames.has_animation(&animation) || frames.get_animation_loop(&animation) {
        return None;
    }
    let last = if speed < 0.0 { 0 } else { frames.get_frame_count(&animation) - 1 };
    Some((last, frames.get_animation_speed(&animation) * speed))
}

fn sprite_left(node: &Gd<Node>) -> Option<f64> {
    let (last, rate) = sprite_end(node).filter(|&(_, rate)| rate != 0.0)?;
    Some(((f64::from(last) - number(node, name!("frame"))).abs() + 1.0) / rate.abs())
}

fn finish_sprite(node: &Gd<Node>) {
    let Some((last, rate)) = sprite_end(node) else {
        return;
    };
    let progress = if rate < 0.0 { 0.0 } else { 1.0 };
    let frame = [last.to_variant(), progress.to_variant()];
    engine::call(node, name!("set_frame_and_progress"), &frame);
    engine::call(node, name!("pause"), &[]);
    emit(node, animation_finished(), &[]);
}

/// `playing` is false while the tree is paused, but the sound still has its end to come.
fn sound_left(node: &Gd<Node>) -> Option<f64> {
    if !engine::call(node, name!("has_stream_playback"), &[]).booleanize() {
        return None;
    }
    let stream = engine::get(node, name!("stream")).try_to::<Gd<Object>>().ok()?;
    let length = engine::call(&stream, name!("get_length"), &[]).try_to::<f64>().ok()?;
    let played = engine::call(node, name!("get_playback_position"), &[]).try_to::<f64>().ok()?;
    Some(length - played)
}
