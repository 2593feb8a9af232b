//! The scene files that respawns have loaded and indexed.

use super::index::SceneIndex;
use crate::engine::{self, reflect};
use crate::runtime::runtime;
use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub struct CachedScene {
    scene: Gd<PackedScene>,
    index: OnceCell<Option<Rc<SceneIndex>>>,
    /// The roots of the scene's instances in which an actor has respawned.
    users: RefCell<FxHashSet<InstanceId>>,
}

/// Drops the scenes that no level needs once `level` has left. A scene keeps all of its resources
/// in memory, but indexing it again takes time in proportion to its size.
pub(super) fn release(level: InstanceId) {
    let stays = |user: &InstanceId| {
        engine::node(*user).is_some_and(|user| {
            user.is_inside_tree() && engine::ancestry(&user).all(|node| node.instance_id() != level)
        })
    };
    runtime().build.attachable_scripts.take();
    let mut scenes = runtime().build.scenes.take();
    scenes.retain(|_, cached| cached.users.borrow().iter().any(stays));
    runtime().build.scenes.set(scenes);
}

fn cached(path: &str) -> Option<Rc<CachedScene>> {
    runtime().build.scenes.read(|scenes| scenes.get(path).cloned()).or_else(|| {
        let exists = ResourceLoader::singleton().exists_ex(path).type_hint("PackedScene").done();
        let scene = exists.then(|| try_load::<PackedScene>(path).ok()).flatten()?;
        let cached = Rc::new(CachedScene { scene, index: OnceCell::new(), users: <_>::default() });
        runtime().build.scenes.with(|scenes| scenes.insert(path.to_owned(), cached.clone()));
        Some(cached)
    })
}

pub(super) fn load(path: &str) -> Option<Gd<PackedScene>> {
    Some(cached(path)?.scene.clone())
}

/// The index of the scene at `path`. It is kept while `user` is in the tree.
pub(super) fn index(path: &str, user: InstanceId) -> Option<Rc<SceneIndex>> {
    let cached = cached(path)?;
    let mut users = cached.users.borrow_mut();
    if users.len() == users.capacity() {
        users.retain(|user| user.lookup_validity());
        let living = users.len();
        users.reserve(living);
    }
    users.insert(user);
    cached.index.get_or_init(|| SceneIndex::read(&cached.scene)).clone()
}

/// As [`reflect::can_attach`], which lists all methods of the script each time.
pub(super) fn can_attach(script: &Gd<Script>) -> bool {
    let id = script.instance_id();
    runtime()
        .build
        .attachable_scripts
        .with(|known| known.contains(&id) || (reflect::can_attach(script) && known.insert(id)))
}
