//! What WSRF does when a game has not asked for anything else.
//!
//! A new default could change a game that works today. So each project names a version of the
//! defaults, and this is the only place that turns that number into behaviour.

/// The choices that differ between versions of the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Defaults {
    /// Script objects, references and connections are captured, and restored in place.
    pub captures_objects: bool,
    /// Nodes are captured with their stored properties, not only with a fixed list.
    pub captures_stored_properties: bool,
    /// Nodes that play adds inside an actor are part of its state.
    pub captures_added_nodes: bool,
    /// Tweens and awaited animations finish before an actor is restored or leaves.
    pub finishes_actions: bool,
    /// `RETURN_AUTO` brings an actor that is recreated when changed back at its baseline.
    pub returns_recreated_at_baseline: bool,
    /// Runtime actors are reset and saved along with the actor that spawned them.
    pub ties_spawned_actors: bool,
    /// The scene tiles of a `TileMapLayer` are placed actors.
    pub places_scene_tiles: bool,
    /// A run from the editor warns of state that was left out.
    pub warns_of_missed_state: bool,
    /// Of a C# script's members, an exported game captures only those that the editor would.
    pub captures_only_csharp_exports: bool,
}

impl Defaults {
    /// What a project has if it names no version.
    pub const FIRST_VERSION: i64 = 1;
    /// What a new project gets.
    pub const LATEST_VERSION: i64 = 2;

    /// Returns `None` for a version that this build does not know.
    pub fn of_version(version: i64) -> Option<Self> {
        let since_2 = version >= 2;
        (Self::FIRST_VERSION..=Self::LATEST_VERSION).contains(&version).then_some(Self {
            captures_objects: since_2,
            captures_stored_properties: since_2,
            captures_added_nodes: since_2,
            finishes_actions: since_2,
            returns_recreated_at_baseline: since_2,
            ties_spawned_actors: since_2,
            places_scene_tiles: since_2,
            warns_of_missed_state: since_2,
            captures_only_csharp_exports: since_2,
        })
    }
}
