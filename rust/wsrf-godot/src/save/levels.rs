//! Keeps saved levels and autoloads recognisable after an update, and tells of those that are gone.
//!
//! Ids are derived from a scene's UID, or from its path while it has none. A scene that has gained a
//! UID since a save goes on under the name that the save's ids come from.

use super::entries::{structure, value_of};
use super::resources;
use crate::actor::lifecycle::containers;
use crate::build::Blueprint;
use crate::engine::{self, reflect};
use crate::runtime::runtime;
use crate::world::{self, Record, World};
use godot::classes::ResourceUid;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use wsrf_core::snapshot::{Content, Entry, SavedRecord, Snapshot};
use wsrf_core::{ContainerId, StableId};

const SCENE: &str = "@scene";
const SCENE_NAMES: &str = "@scene_names";
const AUTOLOADS: &str = "@autoloads";

#[derive(Default)]
pub struct Levels {
    /// The scene of each level that has entered, or that the last load has named.
    scenes: FxHashMap<ContainerId, String>,
    /// By their present paths, the scenes whose ids come from a path, each with that path.
    names: BTreeMap<String, String>,
    /// For a level that has entered, every id that a save may know it by. Today's comes first.
    ids: FxHashMap<ContainerId, Vec<ContainerId>>,
    /// The autoloads that the last load had state for.
    autoloads: BTreeSet<String>,
}

fn with<T>(work: impl FnOnce(&mut Levels) -> T) -> T {
    runtime().save.levels.with(work)
}

/// What stands for a scene in the ids that are derived from it.
pub fn identity(path: &str) -> String {
    with(|levels| levels.names.get(path).cloned()).unwrap_or_else(|| reflect::scene_identity(path))
}

/// The container's own id, and then the others that a save may know it by.
pub fn possible_ids(id: ContainerId) -> Vec<ContainerId> {
    let others = with(|levels| levels.ids.get(&id).cloned()).unwrap_or_default();
    [id].into_iter().chain(others.into_iter().filter(|&other| other != id)).collect()
}

/// The id of a level that enters: the one that has progress, and else today's. `places` are the ids
/// that its root may have in the level around it.
pub fn choose_id(scene: &str, key: &str, places: &[Option<StableId>]) -> ContainerId {
    let mut names = vec![reflect::scene_identity(scene), identity(scene), scene.to_owned()];
    names.dedup();
    let with_names =
        |&place| names.iter().map(move |name| (ContainerId::level(name, key, place), name));
    let all: Vec<_> = places.iter().flat_map(with_names).collect();
    let &(id, name) = world::with(|world| {
        let find = |test: &dyn Fn(ContainerId) -> bool| all.iter().find(|(id, _)| test(*id));
        let has_progress = |id| {
            world
                .records
                .members(id)
                .iter()
                .any(|&it| world.records.get(it).is_some_and(has_progress))
        };
        // Nearly always only one of them is known, and then no record has to be looked at.
        let is_old_known = all[1..].iter().any(|(id, _)| {
            world.records.kind_of(*id).is_some() || world.containers.saved(*id).is_some()
        });
        let old = || {
            find(&|id| world.records.is_loaded(id)).or_else(|| find(&has_progress)).or_else(|| {
                find(&|id| {
                    world.containers.saved(id).is_some() || world.containers.get(id).is_some()
                })
            })
        };
        is_old_known.then(old).flatten().unwrap_or(&all[0])
    });
    with(|levels| {
        levels.scenes.insert(id, scene.to_owned());
        levels.ids.insert(id, all.iter().map(|(id, _)| *id).collect());
        if *name != names[0] {
            levels.names.insert(scene.to_owned(), name.clone());
        }
    });
    id
}

fn has_progress(record: &Record) -> bool {
    let data = &record.data;
    record.is_destroyed()
        || record.is_consumed()
        || data.saved().is_some()
        || data.stored_state.is_some()
}

/// The levels that have entered in this run under another id than the snapshot has their progress under.
fn with_other_ids(snapshot: &Snapshot) -> Vec<ContainerId> {
    let has_progress =
        |it: &&SavedRecord| it.destroyed || it.consumed || it.content != Content::default();
    let saved = std::cell::LazyCell::new(|| {
        HashSet::<_>::from_iter(snapshot.records.iter().filter(has_progress).map(|it| it.container))
    });
    let has_other = |(id, all): &(&ContainerId, &Vec<ContainerId>)| {
        all.len() > 1 && all.iter().find(|it| saved.contains(it)).is_some_and(|it| it != *id)
    };
    with(|levels| levels.ids.iter().filter(has_other).map(|(id, _)| *id).collect())
}

/// Whether the snapshot knows a level that is in the tree by another id.
pub fn has_other_ids(snapshot: &Snapshot) -> bool {
    with_other_ids(snapshot).into_iter().any(|id| world::with(|world| world.records.is_loaded(id)))
}

/// Forgets the levels that the snapshot knows by other ids. Returns the roots of those in the tree.
pub(super) fn retire_others(snapshot: &Snapshot) -> Vec<InstanceId> {
    let retired = with_other_ids(snapshot);
    with(|levels| levels.ids.retain(|id, _| !retired.contains(id)));
    retired.into_iter().filter_map(containers::retire).collect()
}

/// The entry that names a level's scene.
pub(super) fn write_scene(id: ContainerId) -> Option<Entry> {
    let path = with(|levels| levels.scenes.get(&id).cloned()).filter(|path| !path.is_empty())?;
    Some(structure(".", SCENE, &engine::packed([uid_text(&path), path]).to_variant()))
}

fn uid_text(path: &str) -> String {
    Some(reflect::scene_identity(path)).filter(|it| it != path).unwrap_or_default()
}

/// The scenes that the ids of these records and levels come from, as far as they have no UID.
pub(super) fn scenes_without_uid<'a>(
    world: &World,
    records: &[SavedRecord],
    levels: impl IntoIterator<Item = &'a ContainerId>,
) -> BTreeSet<String> {
    let mut scenes: BTreeSet<_> =
        with(|it| levels.into_iter().filter_map(|id| it.scenes.get(id).cloned()).collect());
    let (mut files, mut others) = (FxHashSet::default(), FxHashSet::default());
    for record in records.iter().filter_map(|it| world.records.get(world.records.find(it.id)?)) {
        let is_named_for_scene = record.owner().is_some()
            || record.data.extra().is_some_and(|it| it.wsrf_id.starts_with('@'));
        if let (Blueprint::File(file), true) = (&*record.data.blueprint, is_named_for_scene) {
            files.insert(file.clone());
        }
        others.insert(record.container());
    }
    let roots = others.into_iter().filter_map(|id| engine::node(world.containers.root(id)?));
    scenes.extend(roots.map(|root| root.get_scene_file_path()).chain(files).map(String::from));
    scenes.retain(|path| !path.is_empty() && uid_text(path).is_empty());
    scenes
}

/// The entries that speak of the whole save. `scenes` are those of [`scenes_without_uid`].
pub(super) fn write_names(
    world: &World,
    records: &[SavedRecord],
    scenes: BTreeSet<String>,
) -> Vec<Entry> {
    let (mut names, mut autoloads) = with(|it| (it.names.clone(), it.autoloads.clone()));
    let root = ContainerId::tree_root();
    for record in records.iter().filter(|it| it.container == root) {
        let node = world
            .records
            .find(record.id)
            .and_then(|key| world.records.get(key)?.nodes()?.actor.node());
        autoloads.extend(
            node.and_then(|it| engine::ancestry(&it).find(engine::is_autoload))
                .map(|it| it.get_name().to_string()),
        );
    }
    for path in scenes {
        names.entry(path.clone()).or_insert(path);
    }
    let names =
        engine::packed(names.into_iter().flat_map(|(path, name)| [uid_text(&path), path, name]));
    let lists = [(SCENE_NAMES, names), (AUTOLOADS, engine::packed(autoloads))];
    lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| structure(".", name, &list.to_variant()))
        .collect()
}

/// Takes what the notes of a save say. Returns a warning for each level or autoload that is gone.
pub(super) fn accept(notes: &[(ContainerId, Vec<Entry>)], records: &[SavedRecord]) -> Vec<String> {
    let present_path = |uid: &str, path: &str| {
        resources::resolve(ResourceUid::singleton().text_to_id(uid), path).ok()
    };
    let with_state: HashSet<_> = records.iter().map(|it| it.container).collect();
    let (mut names, mut autoloads, mut gone) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    for (id, note) in notes {
        let texts = |name| engine::texts(&value_of(note, name).unwrap_or_default());
        let name = |[uid, path, name]: &[String; 3]| Some((present_path(uid, path)?, name.clone()));
        names.extend(texts(SCENE_NAMES).as_chunks().0.iter().filter_map(name));
        autoloads.extend(texts(AUTOLOADS));
        if let [uid, path] = &texts(SCENE)[..]
            && let Some(path) = present_path(uid, path)
        {
            gone.extend(
                (with_state.contains(id) && !resources::exists(&path))
                    .then(|| format!("level \"{path}\"")),
            );
            with(|levels| levels.scenes.insert(*id, path));
        }
    }
    let is_gone = |name: &&String| engine::setting(&format!("autoload/{name}")).is_nil();
    gone.extend(autoloads.iter().filter(is_gone).map(|name| format!("autoload \"{name:.200}\"")));
    with(|levels| (levels.names, levels.autoloads) = (names, autoloads));
    let warning = |what| {
        format!(
            "the save has state for the {what}, which the game no longer has. It is passed on to later saves"
        )
    };
    gone.into_iter().map(warning).collect()
}
