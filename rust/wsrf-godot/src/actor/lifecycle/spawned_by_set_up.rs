//! Matches the actors that a set-up spawns with those that were stored, so that there are never both.
//!
//! Such an actor gets a name from its spawner, its scene and its order, as if it had a `wsrf_id`.

use crate::engine::name;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::{ContainerId, Key, LocalId, RuntimeBehavior};

use super::ties::first_wave;
use crate::actor::set_up::{self, dead, own};
use crate::engine::{self, Birth, variables};
use crate::world::{self, Record, World};

/// The name of a runtime actor that a variable of an autoload holds, if the autoload has made it.
pub(super) fn global_name(
    actor: &Gd<Node>,
    (container, root): (ContainerId, &Gd<Node>),
) -> Option<LocalId> {
    let is_older = container == ContainerId::tree_root()
        || Birth::of(actor.instance_id()) < Birth::of(root.instance_id());
    let window = is_older.then(|| actor.get_tree().get_root())??;
    engine::children(&window.upcast()).filter(engine::is_autoload).find_map(|autoload| {
        let declared = engine::reflect::variables(&engine::reflect::script_of(&autoload)?);
        let holder = declared.iter().find(|it| {
            variables::read(&autoload, &it.name).object_id_unchecked() == Some(actor.instance_id())
        })?;
        Some(LocalId::path(format!("@held@{}@{}", autoload.get_name(), holder.name)))
    })
}

/// `None` unless a set-up is spawning the actor.
pub(super) fn name(
    actor: &Gd<Node>,
    (container, root): (ContainerId, &Gd<Node>),
) -> Option<LocalId> {
    let is_first_frame =
        container != ContainerId::tree_root() && set_up::is_in_first_frame(root.instance_id());
    if actor.is_node_ready() || !(is_first_frame || own::spawning("").is_some()) {
        return None;
    }
    let kind = first_wave::kind_of(actor);
    if let Some((owner, number)) = own::spawning(&kind) {
        dead::mute_spawn(actor, first_wave::id_in_wave(owner, &kind, number));
    }
    let name =
        LocalId::path(own::name_for_spawn(&kind, is_first_frame.then(|| root.instance_id()))?);
    dead::mute_spawn(actor, container.spawned(&name));
    Some(name)
}

/// Has the actors among `nodes` stand for the last of their kinds that the set-up of `level` had
/// spawned by `moment`. It is for a part of that set-up which has just been run again.
pub fn name_again(nodes: &[InstanceId], level: InstanceId, moment: Birth) {
    let is_unnamed =
        |it: &Record| !it.is_placed() && it.data.extra().is_none_or(|it| it.wsrf_id.is_empty());
    let (mut counts, mut named) = (FxHashMap::<_, usize>::default(), Vec::new());
    for &node in nodes.iter().rev() {
        let key = world::with(|world| world.key_of(node)).filter(|&key| world::is(key, is_unnamed));
        if let Some(actor) = key.and_then(world::actor) {
            let kind = first_wave::kind_of(&actor);
            let count = counts.entry(kind.clone()).or_default();
            let name = own::name_before(level, &kind, moment, std::mem::replace(count, *count + 1));
            named.extend(name.map(|name| (actor, name)));
        }
    }
    for (mut actor, name) in named.into_iter().rev().filter(|(it, _)| it.is_instance_valid()) {
        actor.set_meta(name!("wsrf_id"), &name.to_variant());
        super::registration::register_again(&actor);
        actor.remove_meta(name!("wsrf_id"));
    }
}

fn is_named_by_set_up(record: &Record) -> bool {
    record.data.extra().is_some_and(|extra| extra.wsrf_id.starts_with(own::SPAWNED))
}

/// A stored actor of the same scene that the spawn stands for, although that has another name: the
/// set-up of another level spawned it, as it does a player, or an older save gave it none.
pub(super) fn stored_twin(actor: &Gd<Node>, container: ContainerId) -> Option<Key> {
    world::with(|world| world.containers.get(container)?.is_remembered.then_some(()))?;
    let (file, has_unnamed) = (actor.get_scene_file_path(), crate::save::has_unnamed_spawns());
    let is_twin = |record: &Record| {
        let name = record.data.extra().map(|extra| LocalId::path(&*extra.wsrf_id));
        let is_foreign = is_named_by_set_up(record)
            && name.is_some_and(|name| container.spawned(&name) != record.id());
        let is_unnamed = has_unnamed
            && record.is_imported()
            && record.origin() == wsrf_core::Origin::Runtime { named: false };
        (is_foreign || is_unnamed)
            && record.presence() == wsrf_core::Presence::StreamedOut
            && record.nodes().is_none()
            && (record.is_imported() || (record.outlives_its_node() && !record.can_be_tied()))
            && !record.is_destroyed()
            && record
                .data
                .blueprint
                .origin()
                .is_some_and(|(scene, path)| path.is_empty() && file == &*scene)
    };
    let kind = first_wave::kind_of(actor);
    let in_wave = own::spawning(&kind).and_then(|(owner, count)| {
        Some(first_wave::id_in_wave(owner, &kind, count.checked_sub(1)?))
    });
    world::with(|world| {
        // One of a first wave has a record of its own, which it joins at the end of the frame.
        in_wave.is_none_or(|id| world.records.find(id).is_none()).then_some(())?;
        let twins = world
            .records
            .members(container)
            .into_iter()
            .filter(|&key| world.records.get(key).is_some_and(is_twin));
        world.records.in_order(twins).first().copied()
    })
}

/// Whether the record is of a new spawn in a level that comes back as it was saved, and without it.
pub(super) fn is_surplus(world: &World, record: &Record) -> bool {
    let is_entering = world.containers.get(record.container()).is_some_and(|it| it.is_new);
    is_entering && is_named_by_set_up(record) && is_not_in_save(world, record)
}

/// Whether the save that its level is being given would hold the runtime actor, and does not.
fn is_not_in_save(world: &World, record: &Record) -> bool {
    !record.is_placed()
        && !record.is_imported()
        && record.is_resettable()
        && record.policy().runtime != RuntimeBehavior::Ignore
        && world.is_as_saved(record)
}

/// Call when a load has made a runtime actor. Those of the arrivals from `start` on that came as its
/// parts, and that the save lacks, had been freed.
pub fn withdraw_lost_parts(start: usize) {
    let lost: Vec<_> = world::with(|world| {
        let is_lost = |it: &Record| it.data.outer().is_some() && is_not_in_save(world, it);
        let entered = world.arrivals.entered().iter().skip(start).copied();
        entered.filter(|&key| world.records.get(key).is_some_and(is_lost)).collect()
    });
    lost.into_iter().for_each(super::ties::withdraw);
}
