//! Follows actors and containers in and out of the tree, and keeps their records true.

pub mod added_nodes;
pub mod arrival;
pub mod authored;
pub mod baseline;
pub mod commands;
pub mod containers;
pub mod current_scene;
pub mod deaths;
pub mod departure;
pub mod early_exit;
mod entering;
mod identity;
pub mod metadata;
pub mod moving;
pub mod new_set_up;
pub mod pause;
pub mod refused;
pub mod registration;
pub mod respawn_data;
pub mod scene_tiles;
pub mod settings;
pub mod spawned_by_set_up;
pub mod state;
pub mod state_nodes;
pub mod taken_out;
mod temporary;
pub mod ties;

use crate::ops::manifest::{self, Listed};
use crate::runtime::runtime;
use crate::world::{self, ActorData, Record, World};
use crate::{engine, events};
use godot::builtin::GString;
use wsrf_core::ContainerKind;
use wsrf_core::{TagKind, Tags};

crate::runtime::part! {
    /// What spares entering actors some work, and the actors that are out of the tree.
    pub struct Memory {
        /// Neighbours mostly have the same tags, and then share one parsed list.
        recent_tags: Vec<(TagKind, Vec<GString>, Tags)>, taken_out: rustc_hash::FxHashMap<godot::obj::InstanceId, taken_out::TakenOut>,
    }
}

/// Reads the project's settings and manifest, at first use. Returns false once the engine shuts down.
pub fn start() -> bool {
    if runtime().is_closed() {
        return false;
    }
    if world::with(World::start) {
        engine::internals::proofs();
        let listed = manifest::load();
        world::with(|world| add_listed(world, listed));
        events::schedule_flush();
    }
    true
}

fn add_listed(world: &mut World, listed: Vec<Listed>) {
    // No actor has entered yet, so a level that is here has not shown what it holds.
    let ids = world.containers.iter().map(|(id, _)| id);
    let here: Vec<_> = ids.filter(|&id| world.records.is_loaded(id)).collect();
    here.iter().for_each(|&id| world.records.close_container(id));
    for Listed { id, container, profile, path } in listed {
        let mut data = ActorData::default();
        let listing = &mut data.extra_mut().listing;
        (listing.path, listing.policy) = (path, Some(profile.policy.clone()));
        world.records.list(id, container, profile, data);
    }
    for id in here {
        if let Some(container) = world.containers.get_mut(id) {
            container.is_remembered = world.records.kind_of(id).is_some();
            if container.is_remembered {
                container.kind = ContainerKind::Level;
            }
            world.records.open_container(id, container.kind);
            world.containers.note_change(id);
        }
    }
}

/// Brings the records up to date. The only game code that this runs is destructors.
pub fn update_records() {
    deaths::read(deaths::Moment::Any);
    crate::actor::implicit::forget_freed_levels();
    temporary::forget_departed();
    taken_out::free_with_levels();
    moving::take_along_put_away();
    world::with(|world| {
        // Nothing will bring back what came inside an actor that is forgotten.
        let is_orphan = |part: &Record| {
            let was_carried_off = part.data.stored_state.iter().any(|state| state.place.is_some());
            part.nodes().is_none() && !was_carried_off && part.data.outer().is_some()
        };
        for data in world.records.take_discarded() {
            for &part in data.extra().iter().flat_map(|extra| &extra.nesting.parts) {
                if world.records.get(part).is_some_and(is_orphan) {
                    world.records.forget(part);
                }
            }
        }
    });
}
