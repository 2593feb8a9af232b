//! The containers' root nodes, and which containers have just entered or left.

use godot::prelude::*;
use rustc_hash::FxHashMap;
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
    /// The game has been told that it is temporary.
    pub has_warned: bool,
}

#[derive(Default)]
pub struct Containers {
    by_id: FxHashMap<ContainerId, LoadedContainer>,
    by_root: FxHashMap<InstanceId, ContainerId>,
    /// Those that have entered or left since the last flush.
    changed: Vec<ContainerId>,
    scene: CurrentScene,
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
