//! Gives each actor that enters the tree its record: a new one, or the one it stands for.

use super::authored::{self, Settings};
use super::identity::{Within, steady_path};
use super::{containers, departure, metadata, settings, state};
use crate::blueprint::Blueprint;
use crate::engine::marker_index::{self, Marker};
use crate::engine::{self, Diagnostics, Handle, diagnostics};
use crate::events;
use crate::world::{self, ActorData, Arrival, Left, Nodes, Registration};
use godot::classes::ClassDb;
use godot::prelude::*;
use wsrf_core::identity::OriginFacts;
use wsrf_core::{Key, LocalId, Mode, Origin, Presence, StableId};

pub fn state_entered(state: &Gd<Node>) {
    let Some(actor) = state.get_parent().filter(|_| super::start()) else {
        return;
    };
    if marker_index::ACTORS
        .of(actor.instance_id())
        .is_some_and(|first| first.node != state.instance_id())
    {
        return diagnostics::warn(format!(
            "\"{}\" has two WsrfStateNode children, and only the first counts. Remove one",
            actor.get_path()
        ));
    }
    register(&actor);
    events::schedule_flush();
}

/// Does nothing if that is done already, so an inner actor can ask for its outer one, whose state
/// node may not have entered yet. `None` if `actor` is none.
pub(super) fn register(actor: &Gd<Node>) -> Option<StableId> {
    let marker = marker_index::ACTORS.of(actor.instance_id())?;
    let (known, current, claim) = world::with(|world| {
        let known = world
            .registrations
            .get_mut(&marker.node)
            .map(|known| std::mem::replace(known, Registration { has_left: false, ..*known }));
        (known, world.key_of_state(marker.node), world.claims.remove(&actor.instance_id()))
    });
    match (known, current) {
        (Some(known), _) if !known.has_left || actor.is_queued_for_deletion() => {
            return Some(known.id);
        }
        (Some(known), Some(key)) if reenter(key, actor) => return Some(known.id),
        _ => {}
    }
    let state = engine::node(marker.node)?;
    let entering = Entering { actor, state: &state, marker };
    let mut diagnostics = Diagnostics::default();
    let claim = claim.filter(|&key| world::record(key, |_| ()).is_some());
    let (key, id) = match claim {
        Some(key) => entering.claim(key)?,
        None => entering.enter(&mut diagnostics)?,
    };
    world::with(|world| {
        world.registrations.insert(marker.node, Registration { key, id, has_left: false })
    });
    diagnostics.log(|| world::label(key));
    Some(id)
}

/// Returns false if the node has come back inside a copy of its level that is another container now.
fn reenter(key: Key, actor: &Gd<Node>) -> bool {
    let Some((presence, container, old_root)) =
        world::record(key, |record| (record.presence(), record.container(), record.data.root))
    else {
        return false;
    };
    if world::data(key, |data| matches!(data.left, Some(Left::Alone | Left::AsRoot))) == Some(true)
    {
        engine::tree_busy::note_reentry(actor);
    }
    let was_away = presence == Presence::StreamedOut;
    if was_away
        && containers::locate(actor)
            .is_some_and(|(found, root)| found != container && Some(root.instance_id()) == old_root)
    {
        departure::disown(key);
        return false;
    }
    world::with(|world| {
        world.records.enter(key);
        let data = &mut world.records.get_mut(key)?.data;
        (data.left, data.has_new_nodes) = (None, false);
        if was_away && data.arrival.is_none() {
            data.arrival = Some(Arrival::Same);
            world.arrivals.push(key);
        }
        Some(())
    })
    .is_some()
}

struct Entering<'a> {
    actor: &'a Gd<Node>,
    state: &'a Gd<Node>,
    marker: Marker,
}

/// Who else has a claim to an id.
enum Holder {
    Nobody,
    /// A record that has no node in this tree.
    Waiting(Key),
    /// A living node, from an earlier copy of the container.
    CarriedOut(Key),
    Neighbour(Key),
}

impl Entering<'_> {
    /// For a respawn, which knows the record already.
    fn claim(&self, key: Key) -> Option<(Key, StableId)> {
        let (id, is_alive) = world::record(key, |record| {
            (record.id(), record.data.nodes.is_some() && record.presence() != Presence::StreamedOut)
        })?;
        if is_alive {
            world::with(|world| world.duplicate_nodes.push(self.actor.instance_id()));
        } else {
            self.bind(key, world::with(|world| world.root_of(key)));
        }
        Some((key, id))
    }

    fn enter(&self, diagnostics: &mut Diagnostics) -> Option<(Key, StableId)> {
        let (container, root) = containers::locate(self.actor)?;
        let within = Within { container, root: &root };
        let outer = within.enclosing_actor(self.actor).inspect(|outer| _ = register(outer));
        let outer = outer.and_then(|outer| {
            Some((world::with(|world| world.key_of(outer.instance_id()))?, outer))
        });
        let own = authored::settings(self.state);
        let has_owner = self.actor.get_owner().is_some();
        let is_fixed = *self.actor == root || (!has_owner && engine::is_autoload(self.actor));
        let is_in_runtime_actor = outer
            .as_ref()
            .is_some_and(|(key, _)| world::record(*key, |outer| outer.is_placed()) == Some(false));
        let facts = OriginFacts { chosen: own.origin, is_fixed, has_owner, is_in_runtime_actor };
        let is_placed = facts.is_placed();
        let part = outer
            .as_ref()
            .filter(|_| !is_placed)
            .and_then(|(key, outer)| self.id_as_part(*key, outer, &own));
        let is_part = part.is_some();
        let pinned = part.or_else(|| metadata::id(self.actor).filter(|_| !is_placed));
        let mut ignored = Diagnostics::default();
        let (id, holder) = if is_placed {
            self.placed_id(&within, diagnostics)
        } else {
            // An id that WSRF made up is nothing to warn of.
            self.runtime_id(
                &within,
                pinned.as_ref(),
                if is_part { &mut ignored } else { diagnostics },
            )
        };
        if let Holder::CarriedOut(key) = holder {
            world::with(|world| world.duplicate_nodes.push(self.actor.instance_id()));
            world::data(key, |data| data.root = Some(root.instance_id()));
            return Some((key, id));
        }
        let waiting = if let Holder::Waiting(key) = holder { Some(key) } else { None };
        let profile = settings::read_profile(self.actor, own, waiting, diagnostics);
        let key = match waiting {
            Some(key) => {
                if let Some(saved) = world::with(|world| world.records.author(key, profile)) {
                    world::data(key, |data| data.rare_mut().saved_mode = Some(saved));
                }
                key
            }
            None => {
                let origin = if is_placed {
                    Origin::Placed
                } else {
                    Origin::Runtime { named: pinned.is_some() }
                };
                world::with(|world| {
                    world.records.insert(id, container, origin, profile, ActorData::default())
                })
            }
        };
        self.bind(key, Some(root.instance_id()));
        world::with(|world| {
            world.registrations.insert(self.marker.node, Registration { key, id, has_left: false })
        });
        if let Some((outer_key, outer)) = &outer {
            self.note_inside(key, is_placed, *outer_key, outer);
        }
        let blueprint = match (is_fixed, is_placed) {
            (true, _) => Blueprint::None,
            (_, true) => Blueprint::for_placed(self.actor, self.marker),
            (_, false) => Blueprint::for_runtime(self.actor),
        };
        drop(world::data(key, |data| {
            pinned.inspect(|pinned| data.rare_mut().wsrf_id = pinned.as_str().to_owned());
            std::mem::replace(&mut data.blueprint, blueprint)
        }));
        Some((key, id))
    }

    /// A runtime actor that comes with the actor around it, from its scene or its `_ready`, will
    /// come with the next copy of that too. An id that both give it lets that one take its record over.
    fn id_as_part(&self, outer_key: Key, outer: &Gd<Node>, own: &Settings) -> Option<LocalId> {
        let outer_id = world::record(outer_key, |outer| outer.data.arrival.map(|_| outer.id()))??;
        let pinned = metadata::id(self.actor);
        let is_owned = self
            .actor
            .get_owner()
            .is_some_and(|owner| owner == *outer || outer.is_ancestor_of(&owner));
        let is_lasting = authored::policy(&own.policy)
            .is_some_and(|(_, policy)| policy.mode != Mode::Resettable);
        let local = pinned.clone().unwrap_or_else(|| LocalId::path(steady_path(outer, self.actor)));
        let is_inline = self.actor.get_scene_file_path().is_empty();
        (is_owned || (pinned.is_none() && !is_lasting))
            .then(|| LocalId::part(outer_id, &local, is_inline))
    }

    fn placed_id(&self, within: &Within, diagnostics: &mut Diagnostics) -> (StableId, Holder) {
        let mut id = within.id_of(self.actor);
        for attempt in 1.. {
            match holder_of(id, within.root) {
                Holder::Neighbour(key) if attempt == 1 => {
                    let first = world::label(key);
                    diagnostics.warn(format!("it claims the id of \"{first}\", and falls back to its path. Give each its own wsrf_id"));
                }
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
        pinned: Option<&LocalId>,
        diagnostics: &mut Diagnostics,
    ) -> (StableId, Holder) {
        let Some(id) = pinned.map(|pinned| within.container.spawned(pinned)) else {
            return (StableId::random(), Holder::Nobody);
        };
        let is_lasting = |key| {
            world::record(key, |record| {
                !record.is_resettable()
                    || record.is_imported()
                    || record.data.replaced_baseline.is_some()
            }) == Some(true)
        };
        match holder_of(id, within.root) {
            Holder::Waiting(key) if is_lasting(key) => (id, Holder::Waiting(key)),
            // The game's own node takes the record over, so that there are never two.
            Holder::Neighbour(key) | Holder::CarriedOut(key) if is_lasting(key) => {
                state::keep(key);
                let old = departure::disown(key);
                world::with(|world| world.duplicate_nodes.extend(old.map(|old| old.actor.id())));
                (id, Holder::Waiting(key))
            }
            Holder::Neighbour(key) | Holder::CarriedOut(key) => {
                let first = world::label(key);
                diagnostics.warn(format!("it has the wsrf_id \"{}\" of \"{first}\", and gets a fresh id instead. Give each its own", pinned.map_or("", LocalId::as_str)));
                (StableId::random(), Holder::Nobody)
            }
            _ => (id, Holder::Nobody),
        }
    }

    fn bind(&self, key: Key, root: Option<InstanceId>) {
        let nodes = Nodes { actor: Handle::of(self.actor), state: Handle::of(self.state) };
        world::with(|world| {
            world.records.enter(key);
            let data = &mut world.records.get_mut(key)?.data;
            if let Some(old) = data.nodes.replace(nodes) {
                crate::value::node_ref::forward(old.state.id(), nodes.state.id());
            }
            if std::mem::replace(&mut data.root, root) != root {
                data.take(|rare| &mut rare.connections);
                data.take(|rare| &mut rare.has_respawn_data);
            }
            data.take(|rare| &mut rare.listed_path);
            (data.left, data.has_new_nodes) = (None, true);
            data.is_awaiting = data.first.is_some();
            data.arrival = Some(if data.first.is_some() { Arrival::Copy } else { Arrival::First });
            world.arrivals.push(key);
            Some(())
        });
        settings::Overrides::of(key).show_on(self.state);
    }

    /// Notes what the outer actor's respawn will bring along.
    fn note_inside(&self, key: Key, is_placed: bool, outer_key: Key, outer: &Gd<Node>) {
        if world::data(outer_key, |outer| outer.arrival.is_none()) != Some(false) {
            return;
        }
        if !is_placed {
            world::data(key, |data| data.rare_mut().came_inside = true);
            world::with(|world| {
                let mut parts =
                    std::mem::take(&mut world.records.get_mut(outer_key)?.data.rare_mut().parts);
                if parts.len() == parts.capacity() {
                    parts.retain(|&part| world.records.get(part).is_some());
                }
                parts.insert(key);
                world.records.get_mut(outer_key).map(|outer| outer.data.rare_mut().parts = parts)
            });
        } else if world::data(outer_key, |outer| outer.arrival) == Some(Some(Arrival::First)) {
            let path = outer.get_path_to(self.actor);
            world::data(outer_key, |outer| outer.rare_mut().inner.push((path, key)));
        }
    }
}

fn holder_of(id: StableId, root: &Gd<Node>) -> Holder {
    let Some(key) = world::with(|world| world.records.find(id)) else {
        return Holder::Nobody;
    };
    departure::read_deaths(true);
    departure::notice_queued_deletion(key);
    let holder = world::record(key, |record| match record.presence() {
        Presence::Removed => Holder::Nobody,
        Presence::Loaded | Presence::Detached if record.data.root == Some(root.instance_id()) => {
            Holder::Neighbour(key)
        }
        Presence::Loaded | Presence::Detached => Holder::CarriedOut(key),
        _ => Holder::Waiting(key),
    });
    holder.unwrap_or(Holder::Nobody)
}

/// Registers the actors below `top` afresh, because their container has turned out to be another.
pub(super) fn register_again(top: &Gd<Node>) {
    let mut actors = Vec::new();
    engine::walk(top, |node| {
        actors.extend(
            marker_index::ACTORS.of(node.instance_id()).map(|marker| (node.clone(), marker.node)),
        );
        true
    });
    for (actor, state) in &actors {
        let is_duplicate = |duplicate: &InstanceId| *duplicate == actor.instance_id();
        if let Some(key) = world::with(|world| world.key_of_state(*state)) {
            departure::withdraw(key);
        }
        world::with(|world| {
            world.registrations.remove(state);
            world.duplicate_nodes.retain(|duplicate| !is_duplicate(duplicate));
        });
    }
    actors
        .iter()
        .filter(|(actor, _)| engine::in_tree(actor))
        .for_each(|(actor, _)| _ = register(actor));
}

pub fn new_state_node() -> Gd<Node> {
    let mut state: Gd<Node> = ClassDb::singleton().instantiate("WsrfStateNode").to();
    state.set_name("WsrfStateNode");
    state
}

/// Drops a record. Its node, if it has one, is no actor until it next enters the tree.
pub fn unregister(key: Key) {
    world::with(|world| {
        let state = world
            .records
            .get(key)
            .and_then(|record| record.data.nodes)
            .map(|nodes| nodes.state.id());
        state.inspect(|state| _ = world.registrations.remove(state));
        world.records.forget(key);
    });
    events::schedule_flush();
}

/// Registers an actor that is in the tree, whether or not it has been before.
pub fn register_now(actor: &Gd<Node>) -> Option<Key> {
    world::with(|world| {
        let state = marker_index::ACTORS.of(actor.instance_id())?.node;
        let is_current = world.key_of_state(state).is_some()
            || world.duplicate_nodes.contains(&actor.instance_id());
        (!is_current && !actor.is_queued_for_deletion()).then(|| world.registrations.remove(&state))
    });
    register(actor);
    events::schedule_flush();
    world::with(|world| world.key_of(actor.instance_id()))
}
