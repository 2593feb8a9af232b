//! What has been found out about resources while many actors are captured in one go. Nothing tells
//! when a resource is edited, so it is kept no longer than that.

use super::layout::Source;
use super::scan::Found;
use crate::runtime::runtime;
use godot::classes::AnimationMixer;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

type Properties = Vec<(StringName, Source)>;
/// Each with the component that has it.
type Animated = Rc<[(usize, StringName)]>;

#[derive(Default)]
pub struct Findings {
    is_open: bool,
    by_mesh: FxHashMap<u64, Properties>,
    animated: FxHashMap<u64, Animated>,
}

/// Runs `work`, which captures many actors.
pub fn capturing_many(work: impl FnOnce()) {
    let outer = runtime().capture.batch.replace(Findings { is_open: true, ..Findings::default() });
    work();
    runtime().capture.batch.set(outer);
}

fn remembered<T: Clone>(
    map: fn(&mut Findings) -> &mut FxHashMap<u64, T>,
    key: impl FnOnce() -> u64,
    find: impl FnOnce() -> T,
    is_lasting: impl FnOnce(&T) -> bool,
) -> T {
    let batch = &runtime().capture.batch;
    let Some(key) = batch.read(|it| it.is_open).then(key) else {
        return find();
    };
    batch.with(|it| map(it).get(&key).cloned()).unwrap_or_else(|| {
        let found = find();
        if is_lasting(&found) {
            batch.with(|it| map(it).insert(key, found.clone()));
        }
        found
    })
}

/// What a node has beyond its class that has this mesh, and no material of its own.
pub(super) fn of_mesh(
    mesh: u64,
    find: impl FnOnce() -> Properties,
    is_lasting: impl FnOnce(&[(StringName, Source)]) -> bool,
) -> Properties {
    remembered(|it| &mut it.by_mesh, || mesh, find, |found| is_lasting(found))
}

/// The properties that the component `at` animates. They are the same in an actor that has the same
/// nodes, if that one has the same libraries and bones.
pub(super) fn animated(
    found: &[Found],
    at: usize,
    mixer: &Gd<Node>,
    find: impl FnOnce() -> Animated,
) -> Animated {
    let key = || {
        let (mut hasher, mixer) = (FxHasher::default(), mixer.clone().cast::<AnimationMixer>());
        found.iter().for_each(|it| (it.path, it.handle.class()).hash(&mut hasher));
        let skeletons = found
            .iter()
            .filter(|it| crate::engine::raw::is_of_class(it.handle.id(), "Skeleton3D"))
            .filter_map(|it| it.handle.node());
        skeletons
            .flat_map(|it| super::builtin::bones::names(&it))
            .for_each(|it| it.hash_u32().hash(&mut hasher));
        (at, mixer.get_root_node().hash_u32()).hash(&mut hasher);
        for name in mixer.get_animation_library_list().iter_shared() {
            mixer
                .get_animation_library(&name)
                .map(|it| it.instance_id_unchecked())
                .hash(&mut hasher);
        }
        hasher.finish()
    };
    remembered(|it| &mut it.animated, key, find, |_| true)
}
