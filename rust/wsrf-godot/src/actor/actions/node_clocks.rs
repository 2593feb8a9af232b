//! The classes whose signal says that something has ended, and how to bring that end about.
//!
//! Classes are told and called by name, since an engine may be built without some of them.

use super::action::is_games;
use crate::engine::IsA;
use crate::engine::signals::{self, Link};
use crate::engine::{self, Handle, name};
use crate::runtime::runtime;
use godot::classes::animation::LoopMode;
use godot::classes::animation::TrackType;
use godot::classes::animation_mixer::AnimationCallbackModeMethod;
use godot::classes::{Animation, AnimationMixer};
use godot::classes::{AnimationPlayer, SpriteFrames, Timer};
use godot::prelude::*;

pub struct NodeClock {
    classes: &'static [&'static str],
    pub signal: fn() -> &'static StringName,
    /// About when the signal is due. `None` if it will not come by itself.
    pub seconds_left: fn(&Gd<Node>) -> Option<f64>,
    /// Takes the node to that moment, and has it emit the signal.
    finish: fn(&Gd<Node>),
    /// What the signal will pass.
    pub argument: fn(&Gd<Node>) -> Option<Variant>,
}

impl NodeClock {
    /// As `seconds_left`, for a signal that something awaits.
    pub fn seconds_until_signal(&self, node: &Gd<Node>) -> Option<f64> {
        // Only a state machine tells which of a tree's animations will end.
        let is_blending = || node.is_a("AnimationTree") && is(node, name!("active"));
        let is_in_tree = node.is_inside_tree();
        (self.seconds_left)(node).or_else(|| is_blending().then_some(0.0)).filter(|_| is_in_tree)
    }

    pub fn name_of_animation(&self, node: &Gd<Node>) -> Variant {
        (self.argument)(node).unwrap_or_else(|| engine::get(node, name!("animation")))
    }

    pub fn finish(&self, node: Handle) {
        if let Some(node) = node.node() {
            runtime().run_game_code(|| (self.finish)(&node));
        }
    }

    /// Whether the node plays an animation that runs game code as it ends. A method key may free the
    /// actor, which counts if the animation would not be resumed.
    pub fn is_action(&self, handle: Handle, keys_count: impl FnOnce() -> bool) -> bool {
        let signal = animation_finished();
        if (self.signal)() != signal {
            return false;
        }
        let is_heard = handle.has_listeners(signal)
            && signals::listeners(handle.id(), signal).iter().any(is_games);
        let node = (is_heard || keys_count()).then(|| handle.node()).flatten();
        node.is_some_and(|node| {
            (self.seconds_left)(&node).is_some()
                && (is_heard || animation_of(&node).is_some_and(|it| has_method_keys(&it)))
        })
    }
}

fn has_method_keys(animation: &Gd<Animation>) -> bool {
    (0..animation.get_track_count()).any(|track| {
        animation.track_get_type(track) == TrackType::METHOD && animation.track_is_enabled(track)
    })
}

/// What a player, or the state machine of a tree, plays now.
fn animation_of(node: &Gd<Node>) -> Option<Gd<Animation>> {
    let name = match engine::cast::<AnimationPlayer>(node) {
        Some(player) => player.get_assigned_animation(),
        None => playing(node)?.try_to::<StringName>().ok()?,
    };
    let mixer = engine::cast::<AnimationMixer>(node)?;
    mixer.has_animation(&name).then(|| mixer.get_animation(&name))?
}

fn object(value: Variant) -> Option<Gd<Object>> {
    value.try_to().ok()
}

fn playing(node: &Gd<Node>) -> Option<Variant> {
    let name = if node.is_a("AnimationTree") {
        let playback = object(engine::get(node, name!("parameters/playback")))?;
        let state = [engine::call(&playback, name!("get_current_node"), &[])];
        let machine = object(engine::get(node, name!("tree_root")))?;
        let is_there = engine::call(&machine, name!("has_node"), &state).booleanize();
        let playing =
            is_there.then(|| object(engine::call(&machine, name!("get_node"), &state)))??;
        engine::get(&playing, name!("animation"))
    } else {
        engine::get(node, name!("assigned_animation"))
    };
    (!name.is_nil()).then(|| StringName::from(&name.stringify()).to_variant())
}

fn tree_left(node: &Gd<Node>) -> Option<f64> {
    animation_of(node)
        .filter(|it| it.get_loop_mode() == LoopMode::NONE && is(node, name!("active")))?;
    let playback = object(engine::get(node, name!("parameters/playback")))?;
    let ask = |method| engine::call(&playback, method, &[]).try_to::<f64>().ok();
    Some(ask(name!("get_current_length"))? - ask(name!("get_current_play_position"))?)
        .filter(|&left| left > 0.0)
}

const RULES: [NodeClock; 6] = [
    NodeClock {
        classes: &["Timer"],
        signal: || name!("timeout"),
        seconds_left: timer_left,
        finish: finish_timer,
        argument: |_| None,
    },
    NodeClock {
        classes: &["AnimationPlayer"],
        signal: animation_finished,
        seconds_left: animation_left,
        finish: finish_animation,
        argument: playing,
    },
    NodeClock {
        classes: &["AnimationTree"],
        signal: animation_finished,
        seconds_left: tree_left,
        finish: finish_animation_tree,
        argument: |node| playing(node).or(Some(StringName::default().to_variant())),
    },
    NodeClock {
        classes: &["AnimatedSprite2D", "AnimatedSprite3D"],
        signal: animation_finished,
        seconds_left: sprite_left,
        finish: finish_sprite,
        argument: |_| None,
    },
    NodeClock {
        classes: &["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"],
        signal: finished,
        seconds_left: sound_left,
        finish: |node| {
            engine::call(node, name!("stop"), &[]);
            emit(node, finished(), &[]);
        },
        argument: |_| None,
    },
    NodeClock {
        classes: &["CPUParticles2D", "CPUParticles3D", "GPUParticles2D", "GPUParticles3D"],
        signal: finished,
        // A burst still has its signal to come after it has stopped emitting, but does not tell.
        seconds_left: |node| is(node, name!("one_shot")).then(|| number(node, name!("lifetime"))),
        finish: |node| {
            engine::set(node, name!("emitting"), &false.to_variant());
            emit(node, finished(), &[]);
        },
        argument: |_| None,
    },
];

pub fn of(node: Handle) -> Option<&'static NodeClock> {
    runtime().actions.clocks.with(|known| {
        if let Some(&rule) = known.get(&node.class()) {
            return rule;
        }
        let object = node.node()?;
        let rule = RULES.iter().find(|rule| rule.classes.iter().any(|class| object.is_a(class)));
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
    let animation = animation_of(node)?;
    let position = player.get_current_animation_position();
    let left = if speed < 0.0 { position } else { f64::from(animation.get_length()) - position };
    (animation.get_loop_mode() == LoopMode::NONE).then_some(left / speed.abs())
}

fn finish_animation(node: &Gd<Node>) {
    advance(node, animation_left(node));
}

/// Method keys are called deferred by default, which would be after the actor's state is taken.
fn advance(node: &Gd<Node>, seconds: Option<f64>) {
    let Some((mut mixer, seconds)) = engine::cast::<AnimationMixer>(node).zip(seconds) else {
        return;
    };
    let mode = mixer.get_callback_mode_method();
    mixer.set_callback_mode_method(AnimationCallbackModeMethod::IMMEDIATE);
    mixer.advance(seconds + 0.01);
    if mixer.is_instance_valid() {
        mixer.set_callback_mode_method(mode);
    }
}

/// A tree defers its signal, which would be too late. So it is emitted now, and the listeners do
/// not hear the deferred one.
fn finish_animation_tree(node: &Gd<Node>) {
    let (id, name, left) = (node.instance_id(), playing(node), tree_left(node));
    advance(node, left);
    emit(node, animation_finished(), &[name.unwrap_or(StringName::default().to_variant())]);
    if left.is_some() {
        let listeners = signals::listeners(id, animation_finished());
        listeners.iter().for_each(Link::mute);
        engine::defer(move || listeners.iter().for_each(Link::unmute));
    }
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
