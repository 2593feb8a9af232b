//! Counts seconds by frames, so that the time in which a device sleeps does not count.

use crate::engine;
use godot::classes::{Engine, Time};
use godot::prelude::*;

/// The most seconds that one frame counts.
const LONGEST_FRAME: f64 = 1.0;

/// Neither of its times depends on `Engine.time_scale`.
#[derive(Default)]
pub struct Clock {
    /// The seconds since the game started.
    pub now: f64,
    /// The seconds in which the tree was not paused, with those of the loaded save.
    pub play_time: f64,
    last_frame_usec: u64,
}

impl Clock {
    /// Adds one frame. `delta` is the argument of `_process`.
    pub fn advance(&mut self, delta: f64) {
        let usec = Time::singleton().get_ticks_usec();
        let measured = (usec - std::mem::replace(&mut self.last_frame_usec, usec)) as f64 / 1e6;
        let unscaled = delta / Engine::singleton().get_time_scale();
        let is_usable = unscaled.is_finite() && unscaled > 0.0;
        let seconds = if is_usable { unscaled } else { measured }.min(LONGEST_FRAME);
        self.now += seconds;
        if engine::tree().is_some_and(|tree| !tree.is_paused()) {
            self.play_time += seconds;
        }
    }
}
