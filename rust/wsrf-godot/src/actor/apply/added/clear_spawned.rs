//! Frees what play has added to the levels that list a reset's reason in `clear_spawned_on`.

use crate::actor::lifecycle::metadata;
use crate::engine::{self, diagnostics};
use crate::world::{self, World};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::{ContainerId, Request};

/// Call when a `WsrfLevel` enters the tree.
pub fn note_level(marker: InstanceId, root: &Gd<Node>, container: ContainerId) {
    let outer_regions =
        engine::ancestry(root).skip(1).flat_map(|above| regions_of(&above)).collect();
    world::with(|world| world.added.levels.enter(marker, container, outer_regions));
}

/// Returns whether any level lists the request's reason.
pub fn clear_spawned(request: &Request, warnings: &mut Vec<String>) -> bool {
    let (mut notes, mut is_listed) = (Vec::new(), false);
    for level in world::with(|world| world.added.levels.within(request)) {
        let Some(root) = level.root_to_clear(request, &mut notes) else {
            continue;
        };
        is_listed = true;
        let parts = world::with(|world| parts_of_actors(world, level.container));
        for node in level.find_spawned(&root, request, &parts, regions_of) {
            // If its parent is busy, it goes at the end of the frame.
            _ = engine::discard(node);
        }
    }
    warnings.extend(notes.iter().map(diagnostics::message));
    is_listed
}

fn regions_of(node: &Gd<Node>) -> Vec<String> {
    metadata::regions(node).iter().flat_map(engine::texts).collect()
}

/// Each component of the container's actors, with whether its actor lives.
fn parts_of_actors(world: &World, container: ContainerId) -> FxHashMap<InstanceId, bool> {
    let mut parts = FxHashMap::default();
    let records =
        world.records.members(container).into_iter().filter_map(|key| world.records.get(key));
    // A level's root that is an actor has the whole level as its components.
    let baselines = records
        .filter_map(|record| record.data.first.as_ref())
        .filter(|first| first.home.is_some());
    for first in baselines {
        let mut nodes = first.baseline.components.iter().filter_map(|component| component.handle());
        let is_alive = nodes.next().is_some_and(|actor| !engine::is_dying(actor.id()));
        parts.extend(nodes.map(|node| (node.id(), is_alive)));
    }
    parts
}
