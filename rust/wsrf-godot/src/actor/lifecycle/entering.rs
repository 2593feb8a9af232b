//! Finds or makes the record for an actor whose nodes are new to WSRF.

use super::authored::{self, Settings};
use super::identity::Within;
use super::registration::register;
use super::spawned_by_set_up;
use super::{containers, deaths, departure, metadata, moving, scene_tiles, settings, state};
use crate::build::Blueprint;
use crate::engine::marker_index::Marker;
use crate::engine::{self, Diagnostics, Handle};
use crate::refs::address::path_for_id;
use crate::world::{self, ActorData, Nodes};
use godot::prelude::*;
use wsrf_core::identity::OriginFacts;
use wsrf_core::life::{Binding, Stage};
use wsrf_core::{ContainerId, identity::ActorOrigin};
use wsrf_core::{Key, LocalId, Mode, Origin, Presence, StableId};

pub(super) struct Entering<'a> {
    pub actor: &'a Gd<Node>,
    pub state: &'a Gd<Node>,
    pub marker: Marker,
}

/// The record that has an id already.
enum Holder {
    Nobody,
    /// It has no node in this tree.
    Waiting(Key),
    /// It has a living node, from an earlier copy of the container.
    CarriedOut(Key),
    /// It has a living node in this container.
    Neighbour(Key),
}

impl Entering<'_> {
    /// For a respawn, which knows the record already.
    pub fn claim(&self, key: Key) -> Option<(Key, StableId)> {
        let (id, has_node, level) =
            world::record(key, |it| (it.id(), it.has_node(), it.container()))?;
        // Play may have taken it out of the actor around it, and left it in a level that is away now.
        if has_node || !world::with(|world| world.records.is_loaded(level)) {
            world::with(|world| world.registry.add_duplicate(self.actor.instance_id()));
        } else {
            self.bind(key, world::with(|world| world.root_of(key)));
        }
        Some((key, id))
    }

    pub fn enter(&self, diagnostics: &mut Diagnostics) -> Option<(Key, StableId)> {
        // A duplicate that leaves and enters again with its level is still to be taken out.
        let duplicate = world::with(|world| {
            let known = world.registry.get(self.marker.node)?;
            world.registry.duplicates().contains(&self.actor.instance_id()).then_some(known)
        });
        if let Some(known) = duplicate {
            return Some((known.key, known.id));
        }
        let (mut container, mut root) = containers::locate(self.actor)?;
        let own = authored::settings(self.state);
        let has_owner = engine::raw::owner(self.actor).is_some();
        let is_spawned = !has_owner && *self.actor != root && own.origin != ActorOrigin::Placed;
        if is_spawned && crate::actor::set_up::own::is_spawner_discarded() {
            world::with(|world| world.registry.add_duplicate(self.actor.instance_id()));
            return None;
        }
        let global_name = (is_spawned && !engine::is_autoload(self.actor))
            .then(|| spawned_by_set_up::global_name(self.actor, (container, &root)))
            .flatten();
        if global_name.is_some() {
            (container, root) =
                (ContainerId::tree_root(), self.actor.get_tree().get_root()?.upcast());
        }
        let within = Within { container, root: &root };
        let outer = within.enclosing_actor(self.actor).filter(|_| global_name.is_none()).and_then(
            |outer| {
                register(&outer);
                Some((world::with(|world| world.key_of(outer.instance_id()))?, outer))
            },
        );
        let is_fixed = *self.actor == root || (!has_owner && engine::is_autoload(self.actor));
        let is_in_runtime_actor =
            outer.as_ref().is_some_and(|(key, _)| world::is(*key, |outer| !outer.is_placed()));
        let may_be_tile = !has_owner && !is_fixed && !is_in_runtime_actor;
        let tile = may_be_tile.then(|| scene_tiles::id_of(self.actor, &within)).flatten();
        let has_owner = has_owner || tile.is_some();
        let facts = OriginFacts { chosen: own.origin, is_fixed, has_owner, is_in_runtime_actor };
        let is_placed = facts.is_placed();
        let tile = tile.filter(|_| is_placed);
        let (id, holder, wsrf_id) = if let Some(id) = tile {
            (id, holder_of_cell(id), None)
        } else if is_placed {
            let (id, holder) = self.placed_id(&within, diagnostics);
            // Any level may place a player, and the one that play has brought here stands for that.
            let may_have_twin = matches!(holder, Holder::Nobody) && !has_owner && !is_fixed;
            let twin = may_have_twin
                .then(|| spawned_by_set_up::stored_twin(self.actor, container))
                .flatten();
            match twin.and_then(|key| Some((key, world::record(key, |it| it.id())?))) {
                Some((key, id)) => (id, Holder::Waiting(key), None),
                None => (id, holder, None),
            }
        } else {
            let part = outer.as_ref().and_then(|(key, outer)| self.id_as_part(*key, outer, &own));
            let pinned = metadata::id(self.actor).filter(|_| part.is_none());
            // An id that WSRF made up is nothing to warn of.
            let diagnostics =
                if pinned.is_none() { &mut Diagnostics::default() } else { &mut *diagnostics };
            let wsrf_id = part.or(pinned).or(global_name.clone());
            let of_set_up = wsrf_id
                .is_none()
                .then(|| spawned_by_set_up::name(self.actor, (container, &root)))
                .flatten();
            let is_unknown = |name: &&LocalId| {
                world::with(|world| world.records.find(container.spawned(name)).is_none())
            };
            let twin = of_set_up
                .as_ref()
                .filter(is_unknown)
                .and_then(|_| spawned_by_set_up::stored_twin(self.actor, container));
            match twin.and_then(|key| Some((key, world::record(key, |it| it.id())?))) {
                Some((key, id)) => (id, Holder::Waiting(key), None),
                None => {
                    let wsrf_id = wsrf_id.or(of_set_up);
                    let (id, holder) = self.runtime_id(&within, wsrf_id.as_ref(), diagnostics);
                    let is_used = wsrf_id.as_ref().is_some_and(|it| {
                        container.spawned(it) == id || !it.as_str().starts_with('@')
                    });
                    (id, holder, wsrf_id.filter(|_| is_used))
                }
            }
        };
        let is_elsewhere = |key| world::is(key, |it| it.container() != container);
        let waiting = match holder {
            Holder::Waiting(key) | Holder::CarriedOut(key)
                if is_elsewhere(key) && !moving::takes_home_node(key, container, is_placed) =>
            {
                if is_placed {
                    moving::note_home_copy(key, self.actor, self.marker);
                }
                world::with(|world| world.registry.add_duplicate(self.actor.instance_id()));
                if let Some((outer_key, outer)) = outer.as_ref().filter(|_| is_placed) {
                    self.note_inside(key, is_placed, *outer_key, outer);
                }
                return Some((key, id));
            }
            Holder::CarriedOut(key) => {
                world::with(|world| world.registry.add_duplicate(self.actor.instance_id()));
                world::data(key, |data| data.root = Some(root.instance_id()));
                if let Some((outer_key, outer)) = &outer {
                    self.note_inside(key, is_placed, *outer_key, outer);
                }
                return Some((key, id));
            }
            Holder::Waiting(key) => Some(key),
            Holder::Nobody | Holder::Neighbour(_) => None,
        };
        let profile = settings::read_profile(self.actor, own, waiting, diagnostics);
        let key = world::with(|world| {
            let Some(key) = waiting else {
                let named = wsrf_id.is_some();
                let origin = if is_placed { Origin::Placed } else { Origin::Runtime { named } };
                return Some(world.records.insert(
                    id,
                    container,
                    origin,
                    profile,
                    ActorData::default(),
                ));
            };
            if let Some(saved) = world.records.author(key, profile) {
                world.records.get_mut(key)?.data.extra_mut().imported.mode = Some(saved);
            }
            Some(key)
        })?;
        self.bind(key, Some(root.instance_id()));
        world::with(|world| world.registry.insert(self.marker.node, key, id));
        if let Some((outer_key, outer)) = &outer {
            self.note_inside(key, is_placed, *outer_key, outer);
        }
        let blueprint = match (is_fixed, is_placed) {
            (true, _) => Blueprint::None,
            (_, true) if tile.is_none() => Blueprint::for_placed(self.actor, self.marker),
            _ => Blueprint::for_runtime(self.actor),
        };
        world::data(key, |data| {
            if let Some(id) = wsrf_id {
                data.extra_mut().wsrf_id = id.as_str().to_owned();
            }
            if tile.is_some() || global_name.is_some() {
                (data.extra_mut().is_scene_tile, data.extra_mut().is_global) =
                    (tile.is_some(), global_name.is_some());
            }
            data.blueprint.set(blueprint.clone());
        });
        Some((key, id))
    }

    /// A runtime actor that comes with the actor around it, from its scene or its `_ready`, will
    /// come with the next copy of that too. An id that both give it lets the next take over its record.
    fn id_as_part(&self, outer_key: Key, outer: &Gd<Node>, own: &Settings) -> Option<LocalId> {
        let outer_id = world::record(outer_key, |outer| outer.is_entering().then(|| outer.id()))??;
        let pinned = metadata::id(self.actor);
        let owner = self.actor.get_owner();
        let is_owned = owner.is_some_and(|owner| owner == *outer || outer.is_ancestor_of(&owner));
        let is_lasting = authored::policy(&own.policy)
            .is_some_and(|(_, policy)| policy.mode != Mode::Resettable);
        let is_part = is_owned || (pinned.is_none() && !is_lasting);
        let local = pinned.unwrap_or_else(|| LocalId::path(path_for_id(outer, self.actor)));
        let is_inline = self.actor.get_scene_file_path().is_empty();
        is_part.then(|| LocalId::part(outer_id, &local, is_inline))
    }

    fn placed_id(&self, within: &Within, diagnostics: &mut Diagnostics) -> (StableId, Holder) {
        let mut id = within.id_of(self.actor);
        for attempt in 1.. {
            match holder_of(id, within.root) {
                Holder::Neighbour(key) if attempt == 1 => diagnostics.warn(format!(
                    "it claims the id of \"{}\", and falls back to its path. Give each its own wsrf_id",
                    world::label(key)
                )),
                Holder::Neighbour(_) => {}
                holder => return (id, holder),
            }
            id = within.id_by_path(self.actor, attempt);
        }
        unreachable!("some attempt finds a free id")
    }

    fn runtime_id(
        &self,
        within: &Within,
        wsrf_id: Option<&LocalId>,
        diagnostics: &mut Diagnostics,
    ) -> (StableId, Holder) {
        let Some(wsrf_id) = wsrf_id else {
            return (StableId::random(), Holder::Nobody);
        };
        let id = within.container.spawned(wsrf_id);
        let is_lasting = |key| {
            world::is(key, |record| {
                (record.outlives_its_node() && !record.is_implicit())
                    || record.is_imported()
                    || record.data.replaced_baseline.is_some()
            })
        };
        match holder_of(id, within.root) {
            Holder::Waiting(key) if is_lasting(key) => (id, Holder::Waiting(key)),
            // The game's own node takes over the record, so that there are never two.
            Holder::Neighbour(key) | Holder::CarriedOut(key) if is_lasting(key) => {
                give_up_nodes(key);
                (id, Holder::Waiting(key))
            }
            Holder::Neighbour(_) | Holder::CarriedOut(_) if self.marker.is_implicit => {
                (StableId::random(), Holder::Nobody)
            }
            Holder::Neighbour(key) | Holder::CarriedOut(key) => {
                diagnostics.warn(format!(
                    "it has the wsrf_id \"{}\" of \"{}\", and gets a fresh id instead. Give each its own",
                    wsrf_id.as_str(),
                    world::label(key)
                ));
                (StableId::random(), Holder::Nobody)
            }
            _ => (id, Holder::Nobody),
        }
    }

    fn bind(&self, key: Key, root: Option<InstanceId>) {
        let has_baseline = world::is(key, |record| record.data.first.is_some());
        self.bind_as(key, if has_baseline { Binding::Copy } else { Binding::First });
        if !has_baseline && world::is(key, |record| !record.is_placed()) {
            crate::actor::added::variables::note_given(key, self.actor);
        }
        world::data(key, |data| {
            let old = std::mem::replace(&mut data.root, root);
            if old != root {
                // The other ends of its connections were in the earlier copy of the container, unless
                // it comes from another container.
                if !old
                    .and_then(engine::node)
                    .is_some_and(|it| it.is_inside_tree() && !engine::is_dying(it.instance_id()))
                {
                    data.take(|extra| &mut extra.respawn.connections);
                }
                data.take(|extra| &mut extra.respawn.is_noted);
            }
            data.take(|extra| &mut extra.listing.path);
            data.take(|extra| &mut extra.wave);
        });
        settings::show_overrides(&settings::overrides_of(key), self.state);
    }

    /// For an actor whose state node the game has moved to another node, as `replace_by()` does.
    pub fn replace_node(&self, key: Key, old: Handle) {
        let fits_baseline = world::data(key, |data| {
            // A baseline says nothing about a node of another class.
            if old.class() != Handle::of(self.actor).class() {
                data.drop_baseline();
            }
            data.first.is_some()
        });
        let fits_baseline = fits_baseline.unwrap_or(false);
        self.bind_as(key, if fits_baseline { Binding::Replacement } else { Binding::First });
    }

    fn bind_as(&self, key: Key, binding: Binding) {
        let nodes = Nodes { actor: Handle::of(self.actor), state: Handle::of(self.state) };
        world::with(|world| {
            let old = world.records.bind(key, nodes, binding);
            if let Some(old) = old.filter(|old| old.state != nodes.state) {
                crate::refs::successors::note_node(old.state.id(), nodes.state.id());
            }
            world.note_arrival(key);
        });
    }

    /// Notes what the outer actor's respawn will bring along.
    fn note_inside(&self, key: Key, is_placed: bool, outer_key: Key, outer: &Gd<Node>) {
        let stage = state::stage(outer_key).filter(|stage| stage.is_entering());
        if is_placed && stage == Some(Stage::NeedsBaseline) {
            let path = outer.get_path_to(self.actor);
            world::data(outer_key, |outer| outer.extra_mut().nesting.inner.push((path, key)));
            world::with(|world| world.records.share_home(key, outer_key));
        } else if !is_placed && stage.is_some() {
            world::data(key, |data| data.extra_mut().nesting.came_inside = true);
            world::with(|world| {
                let Some(outer) = world.records.get_mut(outer_key) else {
                    return;
                };
                let mut parts = outer.data.take(|extra| &mut extra.nesting.parts);
                if parts.len() == parts.capacity() {
                    parts.retain(|&part| world.records.get(part).is_some());
                }
                parts.insert(key);
                if let Some(outer) = world.records.get_mut(outer_key) {
                    outer.data.extra_mut().nesting.parts = parts;
                }
            });
        }
    }
}

/// Stores the record's state for another node, and has its present nodes discarded.
pub(super) fn give_up_nodes(key: Key) {
    state::store(key);
    if let Some(old) = departure::release(key) {
        world::with(|world| world.registry.add_duplicate(old.actor.id()));
    }
}

/// The layer queues a cell's old node for deletion as it makes the new one, which is no death.
fn holder_of_cell(id: StableId) -> Holder {
    deaths::read(deaths::Moment::BetweenDeletions);
    let Some(key) = world::with(|world| world.records.find(id)) else {
        return Holder::Nobody;
    };
    give_up_nodes(key);
    Holder::Waiting(key)
}

fn holder_of(id: StableId, root: &Gd<Node>) -> Holder {
    let Some(key) = world::with(|world| world.records.find(id)) else {
        return Holder::Nobody;
    };
    deaths::read(deaths::Moment::BetweenDeletions);
    departure::notice_queued_deletion(key);
    let holder = world::record(key, |record| match record.presence() {
        Presence::Removed => Holder::Nobody,
        _ if !record.has_node() => Holder::Waiting(key),
        _ if record.data.root == Some(root.instance_id()) => Holder::Neighbour(key),
        _ => Holder::CarriedOut(key),
    });
    holder.unwrap_or(Holder::Nobody)
}
