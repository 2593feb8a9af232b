//! Timers.

use crate::engine;
use crate::state::capture::rules::{
    BuiltinCapturer, ClassRule, Role, Target, When, computed, property,
};
use crate::state::capture::{Pace, Stage};
use godot::classes::Timer;
use godot::prelude::*;

pub const TIMER: BuiltinCapturer = BuiltinCapturer {
    id: "WSRF.Timer",
    rules: &[ClassRule::new(
        &["Timer"],
        Stage::Playback,
        &[
            property("wait_time"),
            property("one_shot"),
            property("paused"),
            computed("stopped", read_stopped).written_by_finish(),
            computed("time_left", read_time_left).role(Role::Progress),
        ],
    )
    .finish(finish, When::Target(|target| target.get("stopped") == Some(false)))],
};

fn read_time_left(node: &Gd<Node>, _: &StringName) -> Variant {
    engine::raw::number(node, "get_time_left").to_variant()
}

/// A timer that is faster than the frames never has time left, so it calls itself stopped.
fn read_stopped(node: &Gd<Node>, _: &StringName) -> Variant {
    let runs = engine::raw::look(node, |timer| {
        !timer.flag("is_stopped")
            || timer.flag("is_processing_internal")
            || timer.flag("is_physics_processing_internal")
    });
    (runs != Some(true)).to_variant()
}

fn finish(node: &Gd<Node>, target: &Target) {
    let mut timer = node.clone().cast::<Timer>();
    match (target.get("stopped"), target.get::<f64>("time_left")) {
        (None, _) => {}
        (Some(true), _) => timer.stop(),
        (Some(false), Some(left)) if target.pace == Pace::Resume && left > 0.0 => {
            // `start` overwrites the wait time with its argument.
            let wait_time = timer.get_wait_time();
            timer.start_ex().time_sec(left).done();
            timer.set_wait_time(wait_time);
        }
        (Some(false), _) => timer.start(),
    }
}
