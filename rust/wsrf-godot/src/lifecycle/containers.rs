//! Finds the container that a node is in, and follows containers in and out of the tree.

use super::identity::{Within, steady_path};
use super::{departure, registration};
use crate::engine::{self, diagnostics, marker_index, name, reflect};
use crate::world::{self, Arrival, LoadedContainer, World};
use crate::{blueprint, events};
use godot::classes::Engine;
use godot::prelude::*;
use wsrf_core::{ContainerId, ContainerKind, LocalId, Presence};

/// The container of a node in the tree, with its root. Opens it if it is new.
pub fn locate(node: &Gd<Node>) -> Option<(ContainerId, Gd<Node>)> {
    let current = engine::tree()?.get_current_scene();
    engine::ancestry(node).find_map(|above| Some((container_at(&above, current.as_ref())?, above)))
}

/// The container of a node in the tree. An actor's is the one it first entered in.
pub fn id_around(node: &Gd<Node>) -> ContainerId {
    watch_current_scene();
    let own = world::with(|world| {
        Some(world.records.get(world.key_of(node.instance_id())?)?.container())
    });
    own.or_else(|| Some(locate(node)?.0)).unwrap_or_else(ContainerId::tree_root)
}

fn container_at(node: &Gd<Node>, current: Option<&Gd<Node>>) -> Option<ContainerId> {
    if let Some(id) = world::with(|world| world.roots.get(&node.instance_id()).copied()) {
        // A temporary container that comes straight back, as in `reparent`, has never left.
        if !world::with(|world| world.records.is_loaded(id)) {
            open(id, node, ContainerKind::Temporary, false);
        }
        return Some(id);
    }
    let is_current = current == Some(node);
    if is_current || marker_index::LEVELS.has(node) {
        let id = open_level(node);
        if is_current {
            note_current(id, node);
        }
        return Some(id);
    }
    let Some(parent) = node.get_parent() else {
        return Some(open(ContainerId::tree_root(), node, ContainerKind::Level, false));
    };
    if node.get_owner().is_some()
        || node.get_scene_file_path().is_empty()
        || marker_index::ACTORS.has(node)
        || engine::is_autoload(node)
    {
        return None;
    }
    let as_level = parent.get_parent().is_none().then(|| level_id(node));
    Some(match as_level.filter(|&id| live_root(id).is_none()) {
        Some(id) => {
            let is_remembered =
                world::with(|world| world.records.kind_of(id) == Some(ContainerKind::Level));
            open(
                id,
                node,
                if is_remembered { ContainerKind::Level } else { ContainerKind::Temporary },
                true,
            )
        }
        None => open_temporary(node),
    })
}

fn level_id(root: &Gd<Node>) -> ContainerId {
    let marker =
        marker_index::LEVELS.of(root.instance_id()).and_then(|marker| engine::node(marker.node));
    let key =
        marker.map(|marker| marker.get(name!("instance_key")).to_string()).unwrap_or_default();
    let outer = root.get_owner().and(root.get_parent()).and_then(|parent| locate(&parent));
    let place = outer.map(|(container, outer)| Within { container, root: &outer }.id_of(root));
    ContainerId::level(
        &reflect::scene_identity(&root.get_scene_file_path().to_string()),
        &key,
        place,
    )
}

fn live_root(id: ContainerId) -> Option<InstanceId> {
    world::with(|world| {
        world.containers.get(&id).filter(|_| world.records.is_loaded(id)).map(|loaded| loaded.root)
    })
}

fn open_level(root: &Gd<Node>) -> ContainerId {
    let id = level_id(root);
    match live_root(id) {
        Some(twin) if engine::is_dying(twin) => hand_over(twin),
        Some(_)
            if world::with(|world| world.records.kind_of(id)) == Some(ContainerKind::Temporary) =>
        {
            evict(id)
        }
        Some(_) => {
            // Scenes that code built have no file, so nothing says that two are copies.
            if marker_index::LEVELS.has(root) || !root.get_scene_file_path().is_empty() {
                diagnostics::warn(format!(
                    "\"{}\" is a second live copy of its level, so it is temporary and never saved. \
                     Give each copy's WsrfLevel its own instance_key",
                    root.get_path()
                ));
            }
            let id = open_temporary(root);
            world::with(|world| {
                world.containers.get_mut(&id).map(|loaded| loaded.has_warned = true)
            });
            return id;
        }
        None => {}
    }
    open(id, root, ContainerKind::Level, false)
}

fn open_temporary(root: &Gd<Node>) -> ContainerId {
    let outer = root.get_parent().and_then(|parent| locate(&parent));
    let (outer, path) = outer.map_or((ContainerId::tree_root(), String::new()), |(id, top)| {
        (id, steady_path(&top, root))
    });
    let place = outer.child(&LocalId::path(path));
    let is_free = |id: &ContainerId| world::with(|world| !world.containers.contains_key(id));
    let id = (0..)
        .map(|attempt| ContainerId::temporary(place, attempt))
        .find(is_free)
        .expect("the range is endless");
    open(id, root, ContainerKind::Temporary, false)
}

fn open(id: ContainerId, node: &Gd<Node>, kind: ContainerKind, is_tentative: bool) -> ContainerId {
    departure::read_deaths(true);
    let root = node.instance_id();
    world::with(|world| {
        let old = world.containers.get(&id).map(|loaded| (loaded.root, loaded.kind));
        if let Some((old_root, ContainerKind::Temporary)) =
            old.filter(|(old_root, _)| *old_root != root)
        {
            forget_temporary(world, id);
            world.roots.remove(&old_root);
        }
        let is_remembered = kind == ContainerKind::Level && world.records.kind_of(id).is_some();
        let is_same_root = old.is_some_and(|(old_root, _)| old_root == root);
        world.containers.insert(
            id,
            LoadedContainer {
                root,
                kind,
                is_tentative,
                is_remembered,
                is_same_root,
                has_warned: false,
                watched: Default::default(),
            },
        );
        world.roots.insert(root, id);
        world.unwatched.insert(id);
        world.records.open_container(id, kind);
        world.changed_containers.push(id);
    });
    if node.get_parent().is_some() {
        engine::once(node, name!("tree_exited"), move || close(root));
    }
    events::schedule_flush();
    id
}

fn close(root: InstanceId) {
    let node = engine::node(root);
    if node.as_ref().is_some_and(|node| node.is_inside_tree()) {
        // An earlier listener has put it back.
        return node
            .iter()
            .for_each(|node| engine::once(node, name!("tree_exited"), move || close(root)));
    }
    close_now(root);
}

fn close_now(root: InstanceId) {
    let above: Vec<_> = engine::node(root)
        .iter()
        .flat_map(engine::ancestry)
        .map(|node| node.instance_id())
        .collect();
    let kind = world::with(|world| {
        let id = *world.roots.get(&root)?;
        let kind = world.containers.get(&id)?.kind;
        if kind == ContainerKind::Level {
            world.roots.remove(&root);
        }
        world.records.close_container(id);
        world.changed_containers.push(id);
        world.unwatched.remove(&id);
        if world.scene.last.is_some_and(|(_, current)| above.contains(&current)) {
            world.scene.left_with_it.push(id);
            world.scene.left_in_frame = Some(Engine::singleton().get_process_frames());
        }
        Some(kind)
    });
    if kind == Some(ContainerKind::Level) {
        blueprint::release(root);
    }
    kind.inspect(|_| events::schedule_flush());
}

/// Streams out a level that is queued for deletion, so that its new copy can take over.
fn hand_over(root: InstanceId) {
    let mut nodes = Vec::new();
    engine::node(root).inspect(|root| {
        engine::walk(root, |node| {
            nodes.push(node.instance_id());
            true
        });
    });
    for &node in nodes.iter().rev() {
        if let Some(key) = world::with(|world| world.key_of(node))
            && departure::depart(key, Some(root))
        {
            departure::disown(key);
        }
        close_now(node);
    }
}

/// Gives another id to a temporary container that has a level's.
fn evict(id: ContainerId) {
    let root = live_root(id).and_then(engine::node);
    world::with(|world| {
        world.records.close_container(id);
        world.containers.remove(&id).map(|loaded| world.roots.remove(&loaded.root));
    });
    root.inspect(|root| {
        open_temporary(root);
        registration::register_again(root);
    });
}

/// Call when the current scene may have changed.
pub fn watch_current_scene() {
    let Some(current) = engine::tree()
        .and_then(|tree| tree.get_current_scene())
        .filter(|scene| scene.is_inside_tree())
    else {
        return;
    };
    let root = current.instance_id();
    let (is_noted, known) = world::with(|world| {
        let known = world.roots.get(&root).and_then(|id| Some((*id, world.containers.get(id)?)));
        (
            world.scene.last.is_some_and(|(_, last)| last == root),
            known.map(|(id, loaded)| {
                (id, loaded.is_tentative || loaded.kind == ContainerKind::Level)
            }),
        )
    });
    match known {
        Some(_) if is_noted => {}
        Some((id, true)) => {
            world::with(|world| {
                world.records.open_container(id, ContainerKind::Level);
                if let Some(loaded) = world.containers.get_mut(&id) {
                    (loaded.kind, loaded.is_tentative) = (ContainerKind::Level, false);
                }
            });
            note_current(id, &current);
        }
        _ => {
            if let Some((id, _)) = known {
                world::with(|world| {
                    world.records.close_container(id);
                    (world.containers.remove(&id), world.roots.remove(&root))
                });
            }
            locate(&current);
            // Its actors entered before anything said that it is a level.
            if current.is_node_ready() {
                registration::register_again(&current);
            }
        }
    }
}

/// The current scene's Resettable records restart if it replaces a copy of itself.
fn note_current(id: ContainerId, root: &Gd<Node>) {
    let dropped = world::with(|world| {
        let scene = &mut world.scene;
        let last = scene.last.replace((id, root.instance_id()));
        let (levels, left) = (std::mem::take(&mut scene.left_with_it), scene.left_in_frame.take());
        let is_reload =
            last.is_some_and(|(last, old_root)| last == id && old_root != root.instance_id());
        let is_restored = left.is_some() && scene.imported_in_frame >= left;
        let mut dropped = Vec::new();
        for level in levels.into_iter().filter(|_| is_reload && !is_restored) {
            for key in
                world.records.restart(level, |data| data.nodes.is_some() && data.arrival.is_none())
            {
                let Some(data) = world.records.get_mut(key).map(|record| &mut record.data) else {
                    continue;
                };
                data.arrival = data.arrival.map(|_| Arrival::First);
                data.nodes = data.nodes.filter(|_| data.arrival.is_some());
                data.is_awaiting = false;
                dropped.push((
                    data.drop_baseline(),
                    data.replaced_baseline.take(),
                    data.stored_state.take(),
                    data.take(|rare| &mut rare.saved),
                ));
            }
        }
        dropped
    });
    drop(dropped);
}

/// Whether a scene has entered that may yet be made current, and so must not be acted on.
pub fn is_undecided(for_import: bool) -> bool {
    world::with(|world| {
        let mut containers = world
            .changed_containers
            .iter()
            .filter_map(|id| world.containers.get(id).filter(|_| world.records.is_loaded(*id)));
        containers.any(|loaded| loaded.is_tentative && (loaded.is_remembered || for_import))
    })
}

/// The frame is over, and these scenes were not made current.
pub fn decide_tentative() {
    for id in world::with(|world| world.changed_containers.clone()) {
        let loaded = world::with(|world| {
            let loaded = world.containers.get_mut(&id).filter(|_| world.records.is_loaded(id))?;
            std::mem::take(&mut loaded.is_tentative).then_some(loaded.is_remembered)
        });
        if loaded == Some(true) {
            evict(id);
        }
    }
}

/// Forgets the temporary containers that have left.
pub(super) fn drop_departed() {
    world::with(|world| {
        for id in &world.changed_containers.clone() {
            let Some(loaded) = world.containers.get(id).filter(|_| !world.records.is_loaded(*id))
            else {
                continue;
            };
            if loaded.kind == ContainerKind::Temporary {
                world.roots.remove(&loaded.root);
                forget_temporary(world, *id);
            }
            if world.records.kind_of(*id).is_none() {
                world.containers.remove(id);
            }
        }
    });
}

/// An actor that was carried out is none from here on, since the next copy will have its id.
fn forget_temporary(world: &mut World, id: ContainerId) {
    for key in world.records.members(id) {
        let carried =
            world.records.get(key).filter(|record| record.presence() != Presence::StreamedOut);
        if let Some(nodes) = carried.and_then(|record| record.data.nodes) {
            world.registrations.remove(&nodes.state.id());
        }
    }
    world.records.forget_container(id);
}

pub(super) fn warn_if_temporary(key: wsrf_core::Key) {
    let root = world::with(|world| {
        let record = world.records.get(key).filter(|record| !record.is_resettable())?;
        let loaded = world
            .containers
            .get_mut(&record.container())
            .filter(|loaded| loaded.kind == ContainerKind::Temporary && !loaded.is_tentative)?;
        (!std::mem::replace(&mut loaded.has_warned, true)).then_some(loaded.root)
    });
    if let Some(root) = root.and_then(engine::node) {
        diagnostics::warn(format!(
            "\"{}\" is Persistent or OneShot, but \"{}\" is a temporary container that forgets it on leaving. \
             Give that scene's root a WsrfLevel child",
            world::label(key),
            root.get_name()
        ));
    }
}
