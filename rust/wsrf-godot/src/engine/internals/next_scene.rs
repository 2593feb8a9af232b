//! Tells which scene the tree is going to change to.

use super::memory::Images;
use godot::prelude::*;

/// Where the tree keeps that scene.
#[derive(Clone, Copy)]
pub struct NextScene {
    tree: InstanceId,
    at: usize,
}

impl NextScene {
    /// It lies behind the scene that is being changed from, so it is found only while that is `old`.
    pub fn after(tree: InstanceId, old: InstanceId) -> Option<Self> {
        Some(Self { tree, at: Images::of([tree])?.find(0, [old.to_i64()])? + size_of::<i64>() })
    }

    pub fn get(self) -> Option<InstanceId> {
        InstanceId::try_from_i64(Images::of([self.tree])?.get::<i64>(self.at)?[0])
    }
}
