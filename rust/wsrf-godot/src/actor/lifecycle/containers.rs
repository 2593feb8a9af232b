//! Finds the container that a node is in, and follows containers in and out of the tree.

use super::identity::Within;
use super::{current_scene, deaths, departure, temporary};
use crate::engine::{self, diagnostics, marker_index, name};
use crate::save::levels;
use crate::world::{self, LoadedContainer};
use crate::{build, events};
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::{ContainerId, ContainerKind, Departure};

/// The container of a node in the tree, with its root. Opens it if it is new.
pub fn locate(node: &Gd<Node>) -> Option<(ContainerId, Gd<Node>)> {
    engine::ancestry(node).find_map(|above| Some((container_at(&above)?, above)))
}

/// The id that an actor will claim, whose parent has entered the tree.
pub fn id_to_come(actor: &Gd<Node>) -> Option<wsrf_core::StableId> {
    let (container, root) = locate(&actor.get_parent()?)?;
    Some(Within { container, root: &root }.id_of(actor))
}

/// The container of a node in the tree. An actor's is the one that it belongs to.
pub fn id_around(node: &Gd<Node>) -> ContainerId {
    current_scene::watch();
    let own = world::with(|world| {
        Some(world.records.get(world.key_of(node.instance_id())?)?.container())
    });
    own.or_else(|| Some(locate(node)?.0)).unwrap_or_else(ContainerId::tree_root)
}

fn container_at(node: &Gd<Node>) -> Option<ContainerId> {
    if let Some(id) = world::with(|world| world.containers.at(node.instance_id_unchecked())) {
        // A temporary container that comes straight back, as in `reparent`, has never left.
        if !world::with(|world| world.records.is_loaded(id)) {
            open(id, node, ContainerKind::Temporary, false);
        }
        return Some(id);
    }
    let (depth, has_owner) =
        engine::raw::look(node, |it| (it.ancestry().take(3).count() - 1, it.owner().is_some()))?;
    let is_current = depth == 1 && engine::current_scene().as_ref() == Some(node);
    if is_current || marker_index::LEVELS.has(node) {
        let id = open_level(node);
        if is_current {
            current_scene::note(id, node);
        }
        return Some(id);
    }
    if depth == 0 {
        return Some(open(ContainerId::tree_root(), node, ContainerKind::Level, false));
    }
    if has_owner
        || node.get_scene_file_path().is_empty()
        || marker_index::ACTORS.has(node)
        || engine::is_autoload(node)
    {
        return None;
    }
    let as_level = (depth == 1).then(|| level_id(node));
    // A scene manager queues the old room for deletion, and adds the new one at once.
    as_level
        .and_then(live_root)
        .filter(|&twin| engine::is_dying(twin))
        .into_iter()
        .for_each(hand_over);
    Some(match as_level.filter(|&id| live_root(id).is_none()) {
        Some(id) => {
            let is_remembered =
                world::with(|world| world.records.kind_of(id) == Some(ContainerKind::Level));
            open(
                id,
                node,
                if is_remembered { ContainerKind::Level } else { ContainerKind::Temporary },
                true,
            );
            let place = temporary::place_of(node, false);
            world::with(|world| world.containers.get_mut(id).map(|it| it.place = Some(place)));
            id
        }
        None => temporary::open(node),
    })
}

fn level_id(root: &Gd<Node>) -> ContainerId {
    let marker =
        marker_index::LEVELS.of(root.instance_id()).and_then(|marker| engine::node(marker.node));
    let key =
        marker.map(|marker| marker.get(name!("instance_key")).to_string()).unwrap_or_default();
    let outer = root.get_owner().and(root.get_parent()).and_then(|parent| locate(&parent));
    let places = outer.map_or(vec![None], |(container, outer)| {
        let place = |container| Some(Within { container, root: &outer }.id_of(root));
        levels::possible_ids(container).into_iter().map(place).collect()
    });
    levels::choose_id(&root.get_scene_file_path().to_string(), &key, &places)
}

/// The container's root, if it is in the tree.
pub(super) fn live_root(id: ContainerId) -> Option<InstanceId> {
    world::with(|world| Some(world.loaded(id)?.root))
}

fn open_level(root: &Gd<Node>) -> ContainerId {
    let id = level_id(root);
    match live_root(id) {
        // It has handed its records over, and a late call has spawned an actor in it.
        Some(_) if root.is_node_ready() && engine::is_dying(root.instance_id()) => {
            return temporary::open(root);
        }
        Some(twin) if engine::is_dying(twin) => hand_over(twin),
        Some(_)
            if world::with(|world| world.records.kind_of(id)) == Some(ContainerKind::Temporary) =>
        {
            temporary::give_another_id(id)
        }
        Some(_) => {
            // Scenes that code built have no file, so nothing says that two are copies.
            if marker_index::LEVELS.has(root) || !root.get_scene_file_path().is_empty() {
                diagnostics::warn(format!(
                    "\"{}\" is a second live copy of its level, so it is temporary. \
                     Give each copy's WsrfLevel its own instance_key",
                    root.get_path()
                ));
            }
            return temporary::open(root);
        }
        None => {}
    }
    open(id, root, ContainerKind::Level, false)
}

pub(super) fn open(
    id: ContainerId,
    node: &Gd<Node>,
    kind: ContainerKind,
    is_tentative: bool,
) -> ContainerId {
    deaths::read(deaths::Moment::BetweenDeletions);
    let root = node.instance_id();
    if world::with(|world| world.containers.root(id)) != Some(root) {
        crate::actor::implicit::forget(id);
    }
    let mut held = world::Held::<Vec<_>>::default();
    if !node.is_node_ready() {
        held.set(crate::actor::shared::played_files(&world::with(|world| {
            world.records.members(id)
        })));
    }
    world::with(|world| {
        let old = world.containers.get(id).map(|old| (old.root, old.kind));
        let is_same_root = old.is_some_and(|(old_root, _)| old_root == root);
        if matches!(old, Some((_, ContainerKind::Temporary))) && !is_same_root {
            temporary::forget_unchanged(world, id);
        }
        let rolls = world
            .containers
            .get(id)
            .filter(|_| is_same_root)
            .map(|old| old.rolls)
            .unwrap_or_default();
        let container = LoadedContainer {
            root,
            kind,
            is_tentative,
            is_remembered: world.records.kind_of(id).is_some(),
            is_same_root,
            is_new: !is_same_root || world.containers.get(id).is_some_and(|old| old.is_new),
            place: None,
            rolls,
            played_files: held,
        };
        world.containers.open(id, container);
        world.records.open_container(id, kind);
    });
    if node.get_parent().is_some() {
        crate::actor::set_up::begin_container(node, id);
        engine::once(node, name!("tree_exited"), move || close(root));
    }
    events::schedule_flush();
    id
}

fn close(root: InstanceId) {
    // If no actor has waited with the level, it still counts as leaving.
    departure::level_exited(root);
    if let Some(node) = engine::node(root).filter(|node| node.is_inside_tree()) {
        // An earlier listener has put it back.
        return engine::once(&node, name!("tree_exited"), move || close(root));
    }
    let members = world::with(|world| Some(world.records.members(world.containers.at(root)?)))
        .unwrap_or_default();
    super::state::note_put_away(&members, root);
    departure::forgive_queued(&members, root);
    close_now(root);
}

fn close_now(root: InstanceId) {
    let above: Vec<_> = engine::node(root)
        .iter()
        .flat_map(engine::ancestry)
        .map(|node| node.instance_id())
        .collect();
    let kind = world::with(|world| {
        let id = world.containers.at(root)?;
        world.records.close_container(id);
        world.containers.close(id, &above, Engine::singleton().get_process_frames());
        crate::actor::implicit::note_left(id, root);
        Some(world.containers.get(id)?.kind)
    });
    if kind == Some(ContainerKind::Level) {
        build::release(root);
    }
    if kind.is_some() {
        events::schedule_flush();
    }
}

/// Streams out a level that is queued for deletion, so that its records are free for what comes next.
pub(super) fn hand_over(root: InstanceId) {
    // Joining a first wave gives an actor another record, so that comes first.
    super::ties::first_wave::adopt(0);
    let mut nodes = Vec::new();
    if let Some(root) = engine::node(root) {
        engine::walk(&root, |node| {
            nodes.push(node.instance_id());
            true
        });
    }
    for &node in nodes.iter().rev() {
        if let Some(key) = world::with(|world| world.key_of(node))
            && departure::depart(key, Some(root))
        {
            departure::release(key);
            // Its node is about to be freed, which its record will no longer hear of.
            world::with(|world| world.records.depart(key, Departure::FreedWithAncestor));
        }
        close_now(node);
    }
}

/// Streams out each wanted level that is queued for deletion, as if it had left already.
pub(super) fn close_queued_levels(is_wanted: impl Fn(&world::World, ContainerId) -> bool) {
    let roots: Vec<_> = world::with(|world| {
        let containers = world
            .containers
            .iter()
            .filter(|(id, _)| world.records.is_loaded(*id) && is_wanted(world, *id));
        let levels = containers.filter(|(_, container)| container.kind == ContainerKind::Level);
        levels.map(|(_, level)| level.root).collect()
    });
    roots.into_iter().filter(|&root| engine::is_dying(root)).for_each(hand_over);
}

/// Forgets a level that a save knows by another id. Returns its root, if that is in the tree.
pub fn retire(id: ContainerId) -> Option<InstanceId> {
    let root = live_root(id);
    super::commands::forget_container(id);
    drop_root(id);
    root
}

/// Makes a level that has been retired a container again, with the actors below it.
pub fn open_again(root: InstanceId) {
    if let Some(root) = engine::node(root).filter(engine::in_tree) {
        locate(&root);
        super::registration::register_again(&root);
    }
}

/// Makes a container's root an ordinary node again. The records stay.
pub(super) fn drop_root(id: ContainerId) {
    world::with(|world| {
        world.records.close_container(id);
        world.containers.remove(id);
    });
}
