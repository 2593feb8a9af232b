//! Temporary containers: scenes that code instanced, whose records go when they leave.

use super::{containers, registration};
use crate::engine::{self, diagnostics};
use crate::refs::address::path_for_id;
use crate::world::{self, World};
use godot::prelude::*;
use wsrf_core::{ContainerId, ContainerKind, Key, LocalId};

pub(super) fn open(root: &Gd<Node>) -> ContainerId {
    let outer = root.get_parent().and_then(|parent| containers::locate(&parent));
    let (outer, path) = outer.map_or((ContainerId::tree_root(), String::new()), |(id, top)| {
        (id, path_for_id(&top, root))
    });
    let place = outer.child(&LocalId::path(path));
    let is_free = |&id: &ContainerId| world::with(|world| world.containers.get(id).is_none());
    let mut ids = (0..).map(|attempt| ContainerId::temporary(place, attempt));
    let id = ids.find(is_free).expect("the range is endless");
    containers::open(id, root, ContainerKind::Temporary, false)
}

/// For a temporary container that has a level's id.
pub(super) fn give_another_id(id: ContainerId) {
    let root = containers::live_root(id).and_then(engine::node);
    containers::drop_root(id);
    if let Some(root) = root {
        open(&root);
        registration::register_again(&root);
    }
}

/// Forgets the temporary containers that have left, and the levels that left no record.
pub(super) fn forget_departed() {
    world::with(|world| {
        for id in world.containers.changed().to_vec() {
            let container = world.containers.get(id).filter(|_| !world.records.is_loaded(id));
            match container.map(|container| container.kind) {
                Some(ContainerKind::Temporary) => forget(world, id),
                Some(_) if world.records.kind_of(id).is_none() => world.containers.remove(id),
                _ => {}
            }
        }
    });
}

/// An actor that was carried out stops being one, since the next copy will have its id.
pub(super) fn forget(world: &mut World, id: ContainerId) {
    for key in world.records.members(id) {
        let carried = world.records.get(key).filter(|record| record.has_node());
        if let Some(nodes) = carried.and_then(|record| record.nodes()) {
            world.registry.remove(nodes.state.id());
        }
    }
    world.records.forget_container(id);
    world.containers.remove(id);
}

/// Warns once for each temporary container that holds an actor which is meant to be saved.
pub(super) fn warn_if_forgotten(key: Key) {
    let root = world::with(|world| {
        let record = world.records.get(key)?;
        let is_saved = record.policy().mode != wsrf_core::Mode::Resettable;
        let container = world.containers.get_mut(is_saved.then(|| record.container())?)?;
        let is_temporary = container.kind == ContainerKind::Temporary && !container.is_tentative;
        let is_first = is_temporary && !std::mem::replace(&mut container.has_warned, true);
        is_first.then_some(container.root)
    });
    if let Some(root) = root.and_then(engine::node) {
        diagnostics::warn(format!(
            "\"{}\" has a mode that is saved, such as Persistent or OneShot, but \"{}\" is a temporary \
             container that forgets it on leaving. Give that scene's root a WsrfLevel child",
            world::label(key),
            root.get_name()
        ));
    }
}
