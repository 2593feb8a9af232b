//! Which nodes have a `WsrfStateNode` or a `WsrfLevel` child.
//!
//! The children report it as they are parented, which may be on a loading thread. Searching for
//! them instead would cost a level's every child for each actor that enters.

use godot::prelude::*;
use smallvec::SmallVec;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Copy)]
pub struct Marker {
    pub node: InstanceId,
    /// It was parented while a scene file was being instantiated, so that file describes its parent.
    pub from_scene: bool,
    /// It is a hidden state node, of an actor that only saves hold.
    pub is_implicit: bool,
}

type ByParent = super::IdMap<SmallVec<[Marker; 1]>>;

#[derive(Default)]
pub struct MarkerIndex(Mutex<ByParent>);

pub static ACTORS: LazyLock<MarkerIndex> = LazyLock::new(MarkerIndex::default);
pub static LEVELS: LazyLock<MarkerIndex> = LazyLock::new(MarkerIndex::default);

impl MarkerIndex {
    /// Returns the parent, for [`Self::remove`].
    pub fn add(&self, child: &Gd<Node>, is_implicit: bool) -> Option<InstanceId> {
        let (parent, from_scene) = super::raw::look(child, |child| {
            let parent = child.parent()?;
            // A scene's root gets its file's path only when all of its nodes have been made. A hidden
            // state node always comes after that.
            let owner = parent.owner();
            Some((parent.id(), owner.is_some_and(|it| it.scene_file().is_empty() != is_implicit)))
        })??;
        let node = child.instance_id_unchecked();
        self.lock().entry(parent).or_default().push(Marker { node, from_scene, is_implicit });
        Some(parent)
    }

    pub fn remove(&self, parent: Option<InstanceId>, child: InstanceId) {
        let Some(parent) = parent else {
            return;
        };
        let mut markers = self.lock();
        if let Some(children) = markers.get_mut(&parent) {
            children.retain(|marker| marker.node != child);
            if children.is_empty() {
                markers.remove(&parent);
            }
        }
    }

    /// The first such child of `parent`. Any further one is a mistake, and has no effect.
    pub fn of(&self, parent: InstanceId) -> Option<Marker> {
        self.lock().get(&parent)?.first().copied()
    }

    pub fn has(&self, parent: &Gd<Node>) -> bool {
        self.of(parent.instance_id_unchecked()).is_some()
    }

    /// Whether it has such a child that the game has given it.
    pub fn has_explicit(&self, parent: &Gd<Node>) -> bool {
        self.of(parent.instance_id_unchecked()).is_some_and(|it| !it.is_implicit)
    }

    fn lock(&self) -> MutexGuard<'_, ByParent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
