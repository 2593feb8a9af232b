//! Follows actors and containers in and out of the tree, and keeps their records true.

pub mod arrival;
pub mod authored;
pub mod commands;
pub mod containers;
pub mod departure;
mod identity;
pub mod metadata;
pub mod registration;
pub mod respawn_data;
pub mod settings;
pub mod state;

use crate::engine;
use crate::world::{self, ActorData};

/// Reads the project's settings and manifest, at first use. Returns false once the engine shuts down.
pub fn start() -> bool {
    let (is_started, is_closed) =
        world::with(|world| (std::mem::replace(&mut world.is_started, true), world.is_closed));
    if !is_started && !is_closed {
        let (audit, manifest) =
            (engine::setting("wsrf/debug/audit").booleanize(), crate::manifest::load());
        world::with(|world| {
            world.audit = audit;
            // No actor has entered yet, so a level that is here has yet to show what it holds.
            let here: Vec<_> =
                world.roots.values().copied().filter(|&id| world.records.is_loaded(id)).collect();
            here.iter().for_each(|&id| world.records.close_container(id));
            for listed in manifest {
                let mut data = ActorData::default();
                data.rare_mut().listed_path = listed.path;
                data.rare_mut().listed_policy = Some(listed.profile.policy.clone());
                world.records.list(listed.id, listed.container, listed.profile, data);
            }
            for id in here {
                if let Some(loaded) = world.containers.get_mut(&id) {
                    loaded.is_remembered = world.records.kind_of(id).is_some();
                    let kind = if loaded.is_remembered {
                        wsrf_core::ContainerKind::Level
                    } else {
                        loaded.kind
                    };
                    loaded.kind = kind;
                    world.records.open_container(id, kind);
                    world.changed_containers.push(id);
                }
            }
        });
        crate::events::schedule_flush();
    }
    !is_closed
}

/// Brings the facts up to date. It runs no game code but the destructors of what records held.
pub fn update_records() {
    departure::read_deaths(false);
    containers::drop_departed();
    let discarded = world::with(|world| {
        let discarded = world.records.take_discarded();
        // Nothing will bring back what came inside an actor that is forgotten.
        for &part in discarded.iter().filter_map(ActorData::rare).flat_map(|rare| &rare.parts) {
            let is_orphan = |data: &ActorData| {
                data.nodes.is_none()
                    && data.stored_state.as_ref().is_none_or(|kept| kept.place.is_none())
                    && data.outer().is_some()
            };
            if world.records.get(part).is_some_and(|part| is_orphan(&part.data)) {
                world.records.forget(part);
            }
        }
        discarded
    });
    drop(discarded);
}
