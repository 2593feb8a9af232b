//! What a save says beside the state of its actors. A *note* is a record of no actor: it tells of
//! one container, or holds the static variables of one script.

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::snapshot::{Content, Entry, SavedRecord, Snapshot};
use wsrf_core::{ContainerId, ContainerKind, LocalId, Profile, StableId, Tags};

use super::entries::{self, structure, value_of};
use super::levels;
use crate::world::{SavedLevel, World};

const CONTAINER: &str = "@container";
/// A container that was loaded has one, with whether the save holds its Resettable actors.
const LOADED: &str = "@loaded";
const CURRENT: &str = "@current";
const TEMPORARY: &str = "@temporary";

pub(super) fn record(id: StableId, content: Content) -> SavedRecord {
    let profile = Profile {
        policy: Default::default(),
        regions: Tags::default().or_default_region(),
        priority: 0,
    };
    SavedRecord {
        id,
        container: ContainerId::of_notes(),
        profile,
        depth: 0,
        destroyed: false,
        consumed: false,
        pending: None,
        content,
    }
}

/// The notes of the containers of `records`, and of the current scene.
pub(super) fn of_containers(
    world: &World,
    records: &[SavedRecord],
    has_resettable: bool,
    away: &super::away::AwayLevels,
) -> Vec<SavedRecord> {
    let mut levels: FxHashMap<_, _> = world.containers.all_saved().collect();
    for (id, level) in world.containers.iter().filter(|(id, _)| world.records.is_loaded(*id)) {
        let is_current_scene = world.containers.is_current_scene(level.root);
        // One that waits for its state is saved as it was left, so a load has to be its return.
        let is_returning =
            level.is_remembered && levels.get(&id).is_none_or(|it| !it.has_resettable);
        levels.insert(
            id,
            SavedLevel { has_resettable: !is_returning, is_current_scene, rolls: level.rolls },
        );
    }
    let mut ids: FxHashSet<_> = records.iter().map(|it| it.container).collect();
    ids.extend(
        levels
            .iter()
            .filter(|(_, it)| it.is_current_scene || it.rolls != [None; 2])
            .map(|(id, _)| *id),
    );
    let mut scenes = levels::scenes_without_uid(world, records, &ids);
    scenes.extend(away.scenes().cloned());
    let mut names = levels::write_names(world, records, scenes);
    names.extend(super::moment::write());
    ids.extend((!names.is_empty()).then(ContainerId::tree_root));
    let note = |id: ContainerId| {
        let mut state = if id == ContainerId::tree_root() {
            names.clone()
        } else {
            Vec::from_iter(levels::write_scene(id))
        };
        if let Some(level) = levels.get(&id) {
            state.push(structure(
                ".",
                LOADED,
                &(level.has_resettable && has_resettable).to_variant(),
            ));
            state.extend(
                (level.is_current_scene && world.records.is_loaded(id)).then(|| flag(CURRENT)),
            );
            state.extend(entries::write_rolls(level.rolls));
        }
        state.extend(
            (world.records.kind_of(id) == Some(ContainerKind::Temporary)).then(|| flag(TEMPORARY)),
        );
        (!state.is_empty()).then(|| {
            state.push(structure(
                ".",
                CONTAINER,
                &PackedByteArray::from(id.to_bytes()).to_variant(),
            ));
            record(id_of(id), Content { state, ..Content::default() })
        })
    };
    ids.into_iter().filter_map(note).collect()
}

/// The id of a container's note.
pub(super) fn id_of(container: ContainerId) -> StableId {
    container.child(&LocalId::path(CONTAINER))
}

fn flag(name: &str) -> Entry {
    structure(".", name, &true.to_variant())
}

#[derive(Default)]
pub(super) struct Notes {
    pub loaded: FxHashMap<ContainerId, SavedLevel>,
    pub temporary: Vec<ContainerId>,
    pub statics: Vec<SavedRecord>,
    /// The entries of each container's note.
    pub entries: Vec<(ContainerId, Vec<Entry>)>,
}

/// Takes the notes out of a snapshot's records.
pub(super) fn take(snapshot: &mut Snapshot) -> Notes {
    let (mut notes, container) = (Notes::default(), ContainerId::of_notes());
    for note in snapshot.records.extract_if(.., |it| it.container == container) {
        let value = |name| value_of(&note.content.state, name);
        let id = value(CONTAINER)
            .and_then(|id| id.try_to::<PackedByteArray>().ok()?.as_slice().try_into().ok());
        let Some(id) = id.map(ContainerId::from_bytes) else {
            notes.statics.push(note);
            continue;
        };
        notes.temporary.extend(value(TEMPORARY).map(|_| id));
        if let Some(has_resettable) = value(LOADED).map(|it| it.booleanize()) {
            let rolls = entries::read_rolls(&note.content.state);
            notes.loaded.insert(
                id,
                SavedLevel { has_resettable, is_current_scene: value(CURRENT).is_some(), rolls },
            );
        }
        notes.entries.push((id, note.content.state));
    }
    notes
}
