//! The game's version, which tells the saved variables that have to be migrated.

use super::entries::migrate::is_outdated;
use crate::engine;
use std::cell::LazyCell;
use wsrf_core::snapshot::Content;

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

/// Whether an earlier version of the game wrote any of these variables.
pub(super) fn is_due(saved: &Content) -> bool {
    let version = LazyCell::new(game_version);
    saved.baseline.iter().chain(&saved.state).any(|entry| is_outdated(entry, || *version))
}
