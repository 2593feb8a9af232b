//! Warns when what a level's set-up has spawned does not fit the actors that a return or a load
//! brings back.

use super::task::Task;
use crate::actor::lifecycle::authored;
use crate::engine::Birth;
use crate::ops::reset::task::Marks;
use crate::tools::missed;
use crate::world::{self, Record, World};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use wsrf_core::{ContainerId, Goal, Key};

const SMALLER_WAVE: &str = "its first wave is smaller than it was in the save, so the saved actors \
    that it lacks are missing. Give the wave a fixed size, or spawn it after an await";
const SPAWNED_AGAIN: &str = "its level's set-up has spawned it, and WSRF has brought back an earlier \
    one of its scene, so there are two. If they are meant to be one, give it wsrf_id metadata before \
    adding it. Keep one that any level may spawn, such as the player, outside the levels";

/// What two actors have in common if the game may mean them to be one.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    level: ContainerId,
    scene: String,
    wsrf_id: String,
}

/// Call this at the end of a return or a load.
pub(super) fn check(tasks: &[Task]) {
    let restored = || tasks.iter().filter(|task| task.goal() == Goal::Restore);
    let owners = restored().map(|task| task.key).filter(|&key| lacks_part_of_wave(key));
    for owner in owners.filter_map(world::actor) {
        missed::warn(owner.instance_id(), "first wave", SMALLER_WAVE);
    }
    let respawned = restored().filter(|task| task.is(Marks::RESPAWNED)).map(|task| task.key);
    for double in world::with(|world| doubles(world, respawned)) {
        missed::warn(double, "wsrf_id", SPAWNED_AGAIN);
    }
}

fn lacks_part_of_wave(owner: Key) -> bool {
    let is_missing = |it: &Record| {
        it.is_placed() && !it.is_destroyed() && it.nodes().is_none() && !it.data.can_be_built()
    };
    let lacks = |world: &mut World| {
        world.records.tied_to(owner).filter_map(|key| world.records.get(key)).any(is_missing)
    };
    world::with(lacks) && world::returns_as_left(owner)
}

/// The nodes that a level's set-up has made and that are like one of the `respawned` actors.
fn doubles(world: &World, respawned: impl Iterator<Item = Key>) -> Vec<InstanceId> {
    let is_not_from_level = |it: &&Record| !it.is_placed() || it.home_container().is_some();
    let respawned = respawned.filter_map(|key| world.records.get(key)).filter(is_not_from_level);
    let wanted: FxHashSet<_> = respawned.filter_map(likeness).collect();
    let levels: FxHashSet<_> = wanted.iter().map(|it| it.level).collect();
    let members = levels.into_iter().flat_map(|level| world.records.members(level));
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for record in members.filter_map(|key| world.records.get(key)) {
        let is_candidate = is_from_set_up(world, record) && can_double(record);
        if let Some(likeness) = likeness(record).filter(|it| is_candidate && wanted.contains(it)) {
            found.entry(likeness).or_default().push(record);
        }
    }
    // A generated level places many of one scene, and the game may well have carried in another.
    found.retain(|_, alike| alike.len() == 1 || !alike[0].is_placed());
    found.into_values().flatten().filter_map(|it| Some(it.nodes()?.actor.id())).collect()
}

/// Whether an earlier node of such an actor can come back under another id.
fn can_double(record: &Record) -> bool {
    if record.is_placed() {
        let state = record.nodes().and_then(|nodes| nodes.state.node());
        state.is_some_and(|state| authored::settings(&state).can_change_level)
    } else {
        !record.is_resettable()
    }
}

fn likeness(record: &Record) -> Option<Likeness> {
    Some(Likeness {
        level: record.container(),
        scene: record.nodes()?.actor.node()?.get_scene_file_path().to_string(),
        wsrf_id: record.data.extra().map(|extra| extra.wsrf_id.clone()).unwrap_or_default(),
    })
}

/// The time in which the level around the record's node was set up.
fn set_up_time(world: &World, record: &Record) -> Option<Range<Birth>> {
    let level = world.containers.get(record.container())?;
    Some(Birth::of(record.data.root?)..crate::actor::set_up::ended_at(level.root)?)
}

fn is_from_set_up(world: &World, record: &Record) -> bool {
    let node = record.nodes().and_then(|nodes| nodes.actor.node());
    node.zip(set_up_time(world, record)).is_some_and(|(node, set_up)| {
        node.get_owner().is_none() && set_up.contains(&Birth::of(node.instance_id()))
    })
}
