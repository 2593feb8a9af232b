//! The pairs of shapes that overlap in an area. It announces them, but has no list of them.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::runtime::runtime;

/// The index of the other node's shape, and that of the area's.
pub type Shapes = [i32; 2];

/// By the area and the signal that announces an entry.
pub type Pairs = FxHashMap<(InstanceId, &'static str), Vec<(InstanceId, Shapes)>>;

/// Call before the area's first physics step. It does nothing for an area that is watched already.
pub(super) fn watch(area: &Gd<Node>, entered: &'static str, exited: &'static str) {
    let key = (area.instance_id(), entered);
    let is_new = runtime().capture.shape_pairs.with(|all| {
        if all.len() == all.capacity() {
            all.retain(|(area, _), _| area.lookup_validity());
            all.reserve(all.len());
        }
        !all.contains_key(&key) && all.insert(key, Vec::new()).is_none()
    });
    for (signal, is_entry) in [(entered, true), (exited, false)].into_iter().filter(|_| is_new) {
        let note = move |arguments: &[&Variant]| {
            let [_, node, other, own] = arguments else {
                return;
            };
            let shapes = [other, own].map(|index| index.try_to().unwrap_or_default());
            let pair = node.object_id_unchecked().map(|node| (node, shapes));
            runtime().capture.shape_pairs.with(|all| {
                if let Some(pairs) = all.get_mut(&key) {
                    pairs.retain(|it| Some(*it) != pair && it.0.lookup_validity());
                    pairs.extend(pair.filter(|_| is_entry));
                }
            });
        };
        area.clone().connect(signal, &Callable::from_fn("WSRF", note));
    }
}

pub(super) fn present(area: &Gd<Node>, entered: &'static str) -> Vec<(InstanceId, Shapes)> {
    runtime()
        .capture
        .shape_pairs
        .read(|all| all.get(&(area.instance_id(), entered)).cloned())
        .unwrap_or_default()
}
