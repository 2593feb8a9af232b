//! In a multiplayer game, what a `MultiplayerSpawner` makes belongs to the spawner's authority. If
//! another peer freed it, the engine would refuse the authority's later messages about it. If another
//! peer made it, there would be two.

use super::task::Task;
use crate::build::Blueprint;
use crate::engine::{
    self,
    spawners::{self, RemoteSpawners},
};
use crate::{actor::apply, save, world};
use rustc_hash::FxHashSet;
use wsrf_core::{Goal, Key, Outcome};

/// Skips the runtime actors that another peer's spawners have made, or will make.
pub(super) fn leave_to_authority(tasks: &mut [Task]) {
    let spawners = RemoteSpawners::default();
    let mut not_spawned = FxHashSet::default();
    for task in tasks {
        let key = task.key;
        let is_part_of = |actors: &FxHashSet<_>| {
            let outer = || world::data(key, |data| data.outer()).flatten();
            !actors.is_empty() && outer().is_some_and(|(outer, _)| actors.contains(&outer))
        };
        let is_left = match task.goal() {
            goal if !wsrf_core::decide::needs_authority(goal, task.cause, task.runtime) => false,
            Goal::Respawn if is_part_of(&not_spawned) || will_be_spawned(task, &spawners) => {
                not_spawned.insert(task.id);
                // The node that the spawner makes will have a record of its own.
                world::with(|world| world.records.mark_removed(task.key));
                true
            }
            Goal::Respawn => false,
            _ => is_remote(task.key, &spawners),
        };
        if is_left {
            task.end(Outcome::Skipped);
            world::with(|world| world.records.mark_restored(task.key));
        }
    }
}

/// Whether the record is of a living runtime actor that another peer's spawner has made.
pub fn is_remote(key: Key, spawners: &RemoteSpawners) -> bool {
    let nodes = world::record(key, |record| record.nodes().filter(|_| !record.is_placed()));
    nodes.flatten().and_then(|nodes| nodes.actor.node()).is_some_and(|it| spawners.have_made(&it))
}

fn will_be_spawned(task: &Task, spawners: &RemoteSpawners) -> bool {
    let (key, target) = (task.key, task.method.target);
    let found = world::with(|world| match &*world.records.get(key)?.data.blueprint {
        Blueprint::File(scene) => Some((scene.clone(), world.root_of(key)?)),
        _ => None,
    });
    // Finding its place takes time, which a game that is offline should not pay.
    let is_online = |root| engine::node(root).is_some_and(|root| spawners::is_online(&root));
    let Some((scene, _)) = found.filter(|(_, root)| is_online(*root)) else {
        return false;
    };
    apply::place_to_respawn(key, target)
        .or_else(|| save::place_to_spawn(key, target, |_| false).ok())
        .and_then(|place| apply::parent_of(&place).ok())
        .is_some_and(|parent| spawners.can_make(&parent, &scene))
}
