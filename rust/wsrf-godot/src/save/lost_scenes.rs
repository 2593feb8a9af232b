//! Drops the saved actors whose scenes an update has deleted.

use super::{entries, resources};
use crate::runtime::runtime;
use crate::world;
use std::collections::{BTreeMap, HashSet};
use wsrf_core::StableId;
use wsrf_core::snapshot::{SavedRecord, Snapshot};

/// Returns a warning for each such scene.
pub(super) fn drop_their_actors(snapshot: &mut Snapshot) -> Vec<String> {
    let (mut scenes, mut dropped) = (BTreeMap::new(), HashSet::new());
    snapshot.records.retain(|record: &SavedRecord| {
        let Some(scene) = record.content.spawn.as_ref().map(|spawn| &spawn.scene) else {
            return true;
        };
        let exists = || {
            resources::resolve(scene.uid, &scene.path).is_ok_and(|path| resources::exists(&path))
        };
        let (exists, count) = scenes.entry(scene.clone()).or_insert_with(|| (exists(), 0));
        *count += 1;
        dropped.extend((!*exists).then_some(record.id));
        *exists
    });
    // What lay inside one of them goes under its level's root.
    for content in
        snapshot.records.iter_mut().filter(|_| !dropped.is_empty()).map(|it| &mut it.content)
    {
        for list in [&mut content.baseline, &mut content.state] {
            list.retain(|entry| {
                entries::outer_actor(entry).is_none_or(|outer| !dropped.contains(&outer))
            });
        }
    }
    runtime().save.dropped.set(dropped);
    let lost = scenes.into_iter().filter(|(_, (exists, _))| !exists);
    let warning = |path, count| {
        format!(
            "the game no longer has the scene \"{path}\", so {count} saved actor(s) of it are dropped"
        )
    };
    lost.map(|(scene, (_, count))| warning(scene.path, count)).collect()
}

/// Whether the last load names an actor that this version of the game does not have.
pub(super) fn is_gone(actor: StableId) -> bool {
    let is_unplaced = |world: &mut world::World| {
        let record = world.records.get(world.records.find(actor)?)?;
        let is_made_later =
            !record.is_placed() || record.owner().is_some() || record.data.can_be_built();
        Some(
            !is_made_later
                && record.data.root.is_none()
                && world.records.is_loaded(record.container()),
        )
    };
    runtime().save.dropped.read(|dropped| dropped.contains(&actor))
        || world::with(is_unplaced).unwrap_or(false)
}
