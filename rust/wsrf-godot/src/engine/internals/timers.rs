//! Lists the timers that `SceneTree.create_timer()` has made and that have not run out.

use super::memory::{self, Images, WORD, address_of, peek};
use super::tree_proofs;
use godot::classes::SceneTreeTimer;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where the tree has its list of timers.
    list: usize,
    /// Where a timer has its flags.
    flags: usize,
}

/// The flags of the two timers that the proof is given.
pub(super) const FLAGS: [[bool; 3]; 2] = [[true, false, true], [true, true, false]];

/// The last three arguments that `create_timer()` was given.
pub fn timer_flags(timer: &Gd<SceneTreeTimer>) -> Option<[bool; 3]> {
    let at = address_of(timer.instance_id())? + tree_proofs().timers?.flags;
    // SAFETY: the proof has shown that every timer has these bytes.
    Some(unsafe { memory::read::<[u8; 3]>(at) }.map(|flag| flag != 0))
}

pub fn timers(tree: &Gd<SceneTree>) -> Vec<InstanceId> {
    let (Some(layout), Some(tree)) = (tree_proofs().timers, address_of(tree.instance_id())) else {
        return Vec::new();
    };
    // SAFETY: the proof has shown the list, and it keeps each timer in it alive.
    unsafe {
        let timers = memory::list(tree + layout.list, |at| Some(memory::read(at)));
        timers.into_iter().flatten().map(|timer| super::id_at(timer)).collect()
    }
}

/// `newest` are the last two timers that the tree has made.
pub(super) fn prove(tree: InstanceId, newest: [InstanceId; 2]) -> Option<Layout> {
    let flags = find_flags(newest)?;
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
    Images::of([tree])?.find_by(0, is_list).map(|list| Layout { list, flags })
}

/// They follow the time that is left.
fn find_flags(timers: [InstanceId; 2]) -> Option<usize> {
    let set_times = |times: [f64; 2]| {
        let set = |(id, time)| {
            Gd::<SceneTreeTimer>::try_from_instance_id(id).ok().map(|mut it| it.set_time_left(time))
        };
        timers.into_iter().zip(times).try_for_each(set)
    };
    let images = set_times([0.75, 0.375]).and_then(|()| Images::of(timers));
    set_times([0.0; 2]);
    let images = images?;
    let at = images.find(0, [0.75_f64, 0.375])? + size_of::<f64>();
    (0..3)
        .all(|flag| images.get(at + flag) == Some(FLAGS.map(|it| u8::from(it[flag]))))
        .then_some(at)
}
