//! Brings saved variables from an earlier version of the game up to date.

use godot::classes::ProjectSettings;
use godot::prelude::*;

const GAME_VERSION: &str = "wsrf/saves/game_version";

/// The version of the running game, which is 0 until the project sets one.
pub fn game_version() -> i64 {
    ProjectSettings::singleton().get_setting(GAME_VERSION).try_to_relaxed().unwrap_or(0)
}
