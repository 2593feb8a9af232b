//! Brings saved variables from an earlier version of the game up to date.

use crate::engine;

/// The name of the project setting.
pub const GAME_VERSION: &str = "wsrf/saves/game_version";

/// The version of the running game, which is 0 until the project sets one.
pub fn game_version() -> i64 {
    engine::setting(GAME_VERSION)
        .to_string()
        .trim()
        .parse::<f64>()
        .map_or(0, |number| number as i64)
}
