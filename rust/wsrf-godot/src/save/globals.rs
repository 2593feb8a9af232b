//! Gives the autoloads and the static variables their saved state once more, after the set-up of each
//! level that the save had loaded. That may have written over it, and only now has the nodes that
//! they refer to.

use wsrf_core::actions::SHORT;
use wsrf_core::snapshot::Content;
use wsrf_core::{ContainerId, Key};

use super::entries;
use crate::actor::actions::game_time;
use crate::runtime::runtime;
use crate::world::{self, World};

pub struct Globals {
    actors: Vec<(Key, Content)>,
    /// When they last got their state.
    game_time: f64,
}

/// Call when a load has given the records their contents.
pub(super) fn keep(world: &World) {
    let content = |key| {
        let record = world.records.get(key).filter(|it| it.is_imported() && !it.is_destroyed())?;
        let mut content = record.data.saved().cloned().unwrap_or_default();
        // The first time has started them.
        content.state.retain(|entry| !entries::is_tween(entry));
        Some((key, content))
    };
    let actors =
        world.records.members(ContainerId::tree_root()).into_iter().filter_map(content).collect();
    runtime().save.globals.set(Some(Globals { actors, game_time: game_time() }));
}

/// Call once in each frame. A game that plays on in another level has gone on from the save.
pub fn tick() {
    let is_old = runtime()
        .save
        .globals
        .read(|it| it.as_ref().is_some_and(|it| game_time() - it.game_time > SHORT));
    let is_played = |world: &mut World| {
        let mut levels =
            world.containers.iter().map(|(id, _)| id).filter(|&id| id != ContainerId::tree_root());
        levels.any(|id| world.records.is_loaded(id) && !world.records.members(id).is_empty())
    };
    if is_old && world::with(is_played) {
        runtime().save.globals.take();
    }
}

/// Call with the levels that have entered. Returns the records that need their state again, if the
/// save had any of those loaded.
pub fn import_again(levels: &[ContainerId]) -> Option<Vec<Key>> {
    let was_loaded = |&id| world::with(|world| world.containers.saved(id).is_some());
    let actors = runtime().save.globals.with(|globals| {
        let globals = globals.as_mut().filter(|_| levels.iter().any(was_loaded))?;
        globals.game_time = game_time();
        Some(globals.actors.clone())
    })?;
    if world::with(|world| world.containers.all_saved().all(|(id, _)| world.records.is_loaded(id)))
    {
        runtime().save.globals.take();
    }
    if !actors.is_empty() {
        super::objects::imported::read_again();
    }
    let again = |(key, content): (Key, Content)| {
        world::with(|world| {
            let record = world.records.get_mut(key).filter(|it| it.has_node())?;
            record.data.extra_mut().imported.content = Some(content);
            world.records.import_again(key);
            Some(key)
        })
    };
    Some(actors.into_iter().filter_map(again).collect())
}
