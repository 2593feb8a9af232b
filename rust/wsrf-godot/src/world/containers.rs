//! The containers' root nodes, and which containers have just entered or left.

use super::Held;
use crate::{actor::set_up::dice::Rolls, state::value::table::Row};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::StableId;
use wsrf_core::{ContainerId, ContainerKind};

/// A container's node in the tree. A level keeps this while it is away.
pub struct LoadedContainer {
    pub root: InstanceId,
    pub kind: ContainerKind,
    /// It may still be made the current scene in this frame, and has that level's id meanwhile.
    pub is_tentative: bool,
    /// Its level had records before it entered, and they have not been looked through yet.
    pub is_remembered: bool,
    /// Its root is the very node that left.
    pub is_same_root: bool,
    /// It is a new copy, whose actors have not been accepted yet.
    pub is_new: bool,
    /// What a temporary container's id was made from, until the end of its first frame.
    pub place: Option<StableId>,
    /// What its set-up has rolled.
    pub rolls: Rolls,
    /// What play had written to the resource files of its actors as it came back. Their set-up may
    /// write over that.
    pub played_files: Held<Vec<Row>>,
}

/// What a save says of a container that was loaded when it was made.
#[derive(Clone, Copy)]
pub struct SavedLevel {
    pub has_resettable: bool,
    pub is_current_scene: bool,
    pub rolls: Rolls,
}

#[derive(Default)]
pub struct Containers {
    by_id: FxHashMap<ContainerId, LoadedContainer>,
    by_root: FxHashMap<InstanceId, ContainerId>,
    /// Those that have entered or left since the last flush.
    changed: Vec<ContainerId>,
    scene: CurrentScene,
    /// Each holds from a load until the container next leaves. The save has none in the older formats.
    saved: FxHashMap<ContainerId, SavedLevel>,
    /// The frame of that load.
    saved_in_frame: u64,
    /// The frame of the last load that covered the Resettable actors.
    resettable_in_frame: u64,
}

/// What tells a reload of the current scene from a change of scene.
#[derive(Default)]
struct CurrentScene {
    last: Option<(ContainerId, InstanceId)>,
    left_with_it: Vec<ContainerId>,
    left_in_frame: Option<u64>,
    /// The frame in which a snapshot that covers Resettable records was last imported.
    imported_in_frame: Option<u64>,
}

impl Containers {
    pub fn get(&self, id: ContainerId) -> Option<&LoadedContainer> {
        self.by_id.get(&id)
    }

    pub fn get_mut(&mut self, id: ContainerId) -> Option<&mut LoadedContainer> {
        self.by_id.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ContainerId, &LoadedContainer)> {
        self.by_id.iter().map(|(id, container)| (*id, container))
    }

    pub fn root(&self, id: ContainerId) -> Option<InstanceId> {
        Some(self.get(id)?.root)
    }

    /// The container whose root `node` is.
    pub fn at(&self, node: InstanceId) -> Option<ContainerId> {
        self.by_root.get(&node).copied()
    }

    pub fn open(&mut self, id: ContainerId, container: LoadedContainer) {
        self.by_root.insert(container.root, id);
        self.by_id.insert(id, container);
        self.note_change(id);
    }

    /// `ancestry` is the root that has left, with the nodes above it.
    pub fn close(&mut self, id: ContainerId, ancestry: &[InstanceId], frame: u64) {
        // A temporary container that comes straight back, as in `reparent`, must be found again.
        if let Some(level) = self.by_id.get(&id).filter(|it| it.kind == ContainerKind::Level) {
            self.by_root.remove(&level.root);
        }
        self.note_change(id);
        // A game that loads and then changes the scene by itself means the new copy to be as saved.
        if frame != self.saved_in_frame {
            self.saved.remove(&id);
        } else if let Some(saved) = self.saved.get_mut(&id) {
            saved.has_resettable &= frame == self.resettable_in_frame;
        }
        if self.scene.last.is_some_and(|(_, current)| ancestry.contains(&current)) {
            self.scene.left_with_it.push(id);
            self.scene.left_in_frame = Some(frame);
        }
    }

    pub fn remove(&mut self, id: ContainerId) {
        if let Some(container) = self.by_id.remove(&id)
            && self.at(container.root) == Some(id)
        {
            self.by_root.remove(&container.root);
        }
    }

    pub fn saved(&self, id: ContainerId) -> Option<&SavedLevel> {
        self.saved.get(&id)
    }

    /// Whether a load of this frame had the level loaded.
    pub fn is_just_loaded(&self, id: ContainerId, frame: u64) -> bool {
        self.saved_in_frame == frame && self.saved.contains_key(&id)
    }

    pub fn forget_saved(&mut self, id: ContainerId) {
        self.saved.remove(&id);
    }

    pub fn all_saved(&self) -> impl Iterator<Item = (ContainerId, SavedLevel)> {
        self.saved.iter().map(|(id, level)| (*id, *level))
    }

    pub fn set_saved(
        &mut self,
        mut levels: FxHashMap<ContainerId, SavedLevel>,
        covers_resettable: bool,
        frame: u64,
    ) {
        // A save that leaves out the Resettable actors leaves them as the last one had them.
        for (id, last) in
            self.saved.drain().filter(|(_, it)| it.has_resettable && !covers_resettable)
        {
            levels
                .entry(id)
                .or_insert(SavedLevel { is_current_scene: false, ..last })
                .has_resettable = true;
        }
        (self.saved, self.saved_in_frame) = (levels, frame);
        if covers_resettable {
            self.resettable_in_frame = frame;
        }
    }

    pub fn note_change(&mut self, id: ContainerId) {
        self.changed.push(id);
    }

    pub fn changed(&self) -> &[ContainerId] {
        &self.changed
    }

    pub fn take_changed(&mut self) -> Vec<ContainerId> {
        std::mem::take(&mut self.changed)
    }

    pub fn is_current_scene(&self, root: InstanceId) -> bool {
        self.scene.last.is_some_and(|(_, last)| last == root)
    }

    /// Notes the new current scene. If it replaces a copy of itself, this returns the levels that
    /// left with that copy and must start afresh.
    pub fn set_current_scene(&mut self, id: ContainerId, root: InstanceId) -> Vec<ContainerId> {
        let scene = &mut self.scene;
        let last = scene.last.replace((id, root));
        let (levels, left) = (std::mem::take(&mut scene.left_with_it), scene.left_in_frame.take());
        let is_reload = last.is_some_and(|(last, old_root)| last == id && old_root != root);
        let is_from_checkpoint = left.is_some() && scene.imported_in_frame >= left;
        if is_reload && !is_from_checkpoint { levels } else { Vec::new() }
    }

    /// A snapshot that covers Resettable records wins over a reload in the same frame.
    pub fn note_checkpoint(&mut self, frame: u64) {
        self.scene.imported_in_frame = Some(frame);
    }
}
