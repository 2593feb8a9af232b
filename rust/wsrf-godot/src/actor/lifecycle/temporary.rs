//! Temporary containers: scenes that code instanced, and that are no levels. Such a scene is known by its
//! file, its parent and its place. When it leaves, only its changed lasting actors are remembered.

use super::{containers, registration};
use crate::engine::{self};
use crate::refs::address::path_for_id;
use crate::world::{self, World};
use crate::{
    engine::name,
    state::capture::Change,
    world::{FirstBaseline, Record, State},
};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::StableId;
use wsrf_core::{ContainerId, ContainerKind, LocalId};

/// Without `where_it_stands`, the place is the one that it would have at its parent's origin.
pub(super) fn place_of(root: &Gd<Node>, where_it_stands: bool) -> StableId {
    let parent = root.get_parent();
    let outer = parent.as_ref().and_then(containers::locate).zip(parent);
    let (outer, path) = outer
        .map_or((ContainerId::tree_root(), String::new()), |((id, top), parent)| {
            (id, path_for_id(&top, &parent))
        });
    let position = engine::get(root, name!("position"));
    let position =
        if where_it_stands && position.booleanize() { position.to_string() } else { String::new() };
    let scene = crate::save::levels::identity(&root.get_scene_file_path().to_string());
    outer.child(&LocalId::path(format!("{path}\0{scene}\0{position}")))
}

pub(super) fn open(root: &Gd<Node>) -> ContainerId {
    let place = place_of(root, true);
    let is_free = |&id: &ContainerId| {
        containers::live_root(id)
            .filter(|&twin| engine::is_dying(twin))
            .into_iter()
            .for_each(containers::hand_over);
        let is_kept = |it: &world::LoadedContainer| {
            it.root != root.instance_id() && !engine::is_dying(it.root)
        };
        world::with(|world| {
            !world.records.is_loaded(id) && !world.containers.get(id).is_some_and(is_kept)
        })
    };
    let id = (0..)
        .map(|attempt| ContainerId::temporary(place, attempt))
        .find(is_free)
        .expect("the range is endless");
    containers::open(id, root, ContainerKind::Temporary, false);
    world::with(|world| world.containers.get_mut(id).map(|it| it.place = Some(place)));
    id
}

/// Call at the end of the frame. A game often places a scene only after it has added it.
pub(super) fn follow_moves() {
    for id in world::with(|world| world.containers.changed().to_vec()) {
        let opened = world::with(|world| {
            let container = world.loaded(id).filter(|it| it.kind == ContainerKind::Temporary)?;
            engine::node(container.root).zip(container.place.take())
        });
        if opened.is_some_and(|(root, place)| place_of(&root, true) != place) {
            give_another_id(id);
        }
    }
}

/// For a temporary container whose id has turned out to be that of another.
pub(super) fn give_another_id(id: ContainerId) {
    let root = containers::live_root(id).and_then(engine::node);
    containers::drop_root(id);
    if let Some(root) = root {
        open(&root);
        registration::register_again(&root);
    }
}

/// Forgets what need not be remembered of the containers that have left.
pub(super) fn forget_departed() {
    let has_any_left = world::with(|world| {
        let has_any_left =
            world.containers.changed().iter().any(|&id| !world.records.is_loaded(id));
        for id in world.containers.changed().to_vec() {
            let container = world.containers.get(id).filter(|_| !world.records.is_loaded(id));
            match container.map(|container| container.kind) {
                Some(ContainerKind::Temporary) => forget_unchanged(world, id),
                Some(_) if world.records.kind_of(id).is_none() => world.containers.remove(id),
                _ => {}
            }
        }
        has_any_left
    });
    if has_any_left {
        crate::state::value::table::drop_unused();
    }
}

fn is_remembered(record: &Record) -> bool {
    let is_changed = |(first, state): (&Rc<FirstBaseline>, &Rc<State>)| {
        let field = |it: &Change| {
            &first.baseline.components[it.component as usize].captured.layout.fields
                [it.field as usize]
        };
        let delta = &state.delta;
        delta.changes.iter().any(|it| !field(it).is_progress())
            || !(delta.is_intact()
                && delta.objects.is_empty()
                && state.added.is_empty()
                && state.place.is_none())
    };
    let data = &record.data;
    let has_history = record.is_destroyed()
        || record.is_consumed()
        || record.is_imported()
        || record.has_node()
        || !record.is_placed();
    !record.is_resettable()
        && (has_history
            || data.first.as_ref().zip(data.stored_state.as_ref()).is_some_and(is_changed))
}

pub(super) fn forget_unchanged(world: &mut World, id: ContainerId) {
    for key in world.records.members(id) {
        let Some(record) = world.records.get(key).filter(|it| !is_remembered(it)) else {
            continue;
        };
        // An actor that was carried out stops being one, since the next copy will have its id.
        if let Some(nodes) = record.nodes().filter(|_| record.has_node()) {
            world.registry.remove(nodes.state.id());
        }
        world.records.forget(key);
    }
    if world.records.members(id).is_empty() {
        world.records.forget_container(id);
    }
    world.containers.remove(id);
}
