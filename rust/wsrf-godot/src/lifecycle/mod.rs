//! Follows actors and containers in and out of the tree, and keeps their records true.

pub mod arrival;
pub mod authored;
pub mod containers;
pub mod departure;
mod identity;
pub mod manual;
pub mod metadata;
pub mod registration;
pub mod remains;
pub mod settings;
pub mod state;

use crate::engine;
use crate::world::{self, Body};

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
                world.roots.values().copied().filter(|&id| world.ledger.is_loaded(id)).collect();
            here.iter().for_each(|&id| world.ledger.close_container(id));
            for listed in manifest {
                let mut body = Body::default();
                body.rare_mut().listed_path = listed.path;
                body.rare_mut().listed_policy = Some(listed.profile.policy.clone());
                world.ledger.list(listed.id, listed.container, listed.profile, body);
            }
            for id in here {
                if let Some(site) = world.sites.get_mut(&id) {
                    site.is_remembered = world.ledger.kind_of(id).is_some();
                    let kind = if site.is_remembered {
                        wsrf_core::ContainerKind::Level
                    } else {
                        site.kind
                    };
                    site.kind = kind;
                    world.ledger.open_container(id, kind);
                    world.unsettled.push(id);
                }
            }
        });
        crate::events::wake();
    }
    !is_closed
}

/// Brings the facts up to date. It runs no game code but the destructors of what records held.
pub fn settle() {
    departure::read_deaths(false);
    containers::drop_departed();
    let discarded = world::with(|world| {
        let discarded = world.ledger.take_discarded();
        // Nothing will bring back what came inside an actor that is forgotten.
        for &part in discarded.iter().filter_map(Body::rare).flat_map(|rare| &rare.parts) {
            let is_orphan = |body: &Body| {
                body.nodes.is_none()
                    && body.kept.as_ref().is_none_or(|kept| kept.place.is_none())
                    && body.outer().is_some()
            };
            if world.ledger.get(part).is_some_and(|part| is_orphan(&part.body)) {
                world.ledger.forget(part);
            }
        }
        discarded
    });
    drop(discarded);
}
