//! The game's version, which tells the saved variables that have to be migrated.

use super::entries::migrate::is_outdated;
use crate::{engine, world};
use wsrf_core::Key;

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

/// Whether the actor has variables to migrate, and must first get back the nodes that can do that.
pub(super) fn awaits_nodes(key: Key) -> bool {
    let found = world::data(key, |data| {
        let saved = data.saved()?;
        let variables = saved.baseline.iter().chain(&saved.state);
        let oldest = variables.filter(|it| is_outdated(it, || i64::MAX));
        Some((oldest.map(|entry| entry.address.game_version).min()?, data.first.clone()?))
    });
    found.flatten().is_some_and(|(oldest, first)| {
        oldest < game_version()
            && first.baseline.components.iter().any(|component| component.node().is_none())
    })
}
