//! Follows the current scene, which is a level without a `WsrfLevel`.
//!
//! A scene enters the tree before it is made current. So a scene under the tree's root is
//! *tentative* until the end of that frame: it has a level's id, which it loses if it stays just a scene.

use super::{containers, registration, temporary};
use crate::engine;
use crate::world;
use godot::prelude::*;
use wsrf_core::{ContainerId, ContainerKind};

/// Call this when the current scene may have changed.
pub fn watch() {
    // One that is on its way out may have handed its records over, and must not take them back.
    let is_here = |scene: &Gd<Node>| scene.is_inside_tree() && !scene.is_queued_for_deletion();
    let Some(current) = engine::current_scene().filter(is_here) else {
        return;
    };
    let root = current.instance_id();
    let (is_noted, known) = world::with(|world| {
        let known = world.containers.at(root).and_then(|id| {
            let container = world.containers.get(id)?;
            Some((id, container.is_tentative || container.kind == ContainerKind::Level))
        });
        (world.containers.is_current_scene(root), known)
    });
    match known {
        Some(_) if is_noted => {}
        Some((id, true)) => {
            world::with(|world| {
                world.records.open_container(id, ContainerKind::Level);
                if let Some(container) = world.containers.get_mut(id) {
                    (container.kind, container.is_tentative) = (ContainerKind::Level, false);
                }
            });
            note(id, &current);
        }
        _ => {
            if let Some((id, _)) = known {
                containers::drop_root(id);
            }
            containers::locate(&current);
            // Its actors entered before anything said that it is a level.
            if current.is_node_ready() {
                registration::register_again(&current);
            }
        }
    }
}

/// The current scene's Resettable records start afresh if it replaces a copy of itself.
pub(super) fn note(id: ContainerId, root: &Gd<Node>) {
    let levels = world::with(|world| world.containers.set_current_scene(id, root.instance_id()));
    if levels.is_empty() {
        return;
    }
    let mut members: Vec<_> = world::with(|world| {
        levels.iter().flat_map(|&level| world.records.members(level)).collect()
    });
    members.iter().for_each(|&key| {
        _ = world::data(key, |data| {
            (data.take(|extra| &mut extra.rolls), data.take(|extra| &mut extra.late_rolls))
        })
    });
    members.retain(|&key| {
        world::is(key, |it| it.is_resettable() && (!it.has_node() || it.is_entering()))
    });
    crate::actor::shared::Shared::for_reset(&members).restore();
    world::with(|world| {
        for level in levels {
            if let Some(container) = world.containers.get_mut(level) {
                container.played_files.clear();
            }
            for key in world.records.restart(level) {
                if let Some(record) = world.records.get_mut(key) {
                    record.data.drop_baseline();
                    record.data.take(|extra| &mut extra.imported.content);
                }
            }
        }
    });
}

/// Whether a scene has entered that may still be made current, so that an operation has to wait.
pub fn is_undecided(for_import: bool) -> bool {
    world::with(|world| {
        let changed = world.containers.changed().iter().filter(|&&id| world.records.is_loaded(id));
        let mut containers = changed.filter_map(|&id| world.containers.get(id));
        containers.any(|it| it.is_tentative && (it.is_remembered || for_import))
    })
}

/// The frame is over, so the tentative scenes were not made current.
pub fn decide_tentative() {
    for id in world::with(|world| world.containers.changed().to_vec()) {
        let has_levels_records = world::with(|world| {
            world.loaded(id).is_some_and(|it| {
                std::mem::take(&mut it.is_tentative) && it.kind == ContainerKind::Level
            })
        });
        if has_levels_records {
            temporary::give_another_id(id);
        }
    }
    temporary::follow_moves();
}
