//! Lists the timers that `SceneTree.create_timer()` has made and that have not run out.

use super::memory::{self, Images, WORD, address_of, peek};
use super::tree_proofs;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where the tree has its list of timers.
    list: usize,
}

pub fn timers(tree: &Gd<SceneTree>) -> Vec<InstanceId> {
    let (Some(layout), Some(tree)) = (tree_proofs().timers, address_of(tree.instance_id())) else {
        return Vec::new();
    };
    // SAFETY: the proof has shown the list, and it keeps each timer in it alive.
    unsafe {
        let timers = memory::list(tree + layout.list, |at| Some(memory::read(at)));
        timers.into_iter().flatten().map(|timer| memory::id_at(timer)).collect()
    }
}

/// `newest` are the last two timers that the tree has made.
pub(super) fn prove(tree: InstanceId, newest: [InstanceId; 2]) -> Option<Layout> {
    let (address, newest) = (address_of(tree)?, [address_of(newest[0])?, address_of(newest[1])?]);
    let is_list = |at: usize, [head]: [usize; 1]| {
        // Walking through something that is not a list would be slow, so its end is looked at first.
        let last = Some(head)
            .filter(|&head| head != 0)
            .and_then(|head| peek(head, WORD))
            .and_then(|last| peek(last, 0));
        last == Some(newest[1])
            && memory::list(address + at, |at| peek(at, 0)).is_some_and(|it| it.ends_with(&newest))
    };
    Images::of([tree])?.find_by(0, is_list).map(|list| Layout { list })
}
