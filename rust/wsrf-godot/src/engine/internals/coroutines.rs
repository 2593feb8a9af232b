//! Lists the functions of an object that wait at an `await`.
//!
//! A script's instance has a linked list of their `GDScriptFunctionState`s, the newest first. Each
//! state holds its own link, which points at the list, at the state, and at the next link.

use super::memory::{self, WORD, address_of, fields, peek};
use super::{Probes, instances, proofs};
use godot::prelude::*;
use smallvec::SmallVec;

const STATE: usize = WORD;
const NEXT: usize = 2 * WORD;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    instances: instances::Layout,
    /// Where an instance points at the first link.
    list: usize,
}

pub fn knows_coroutines() -> bool {
    proofs().coroutines.is_some()
}

/// The states of the object's waiting functions, the oldest first.
#[inline]
pub fn coroutines(object: InstanceId) -> SmallVec<[InstanceId; 2]> {
    let mut states = SmallVec::new();
    if let Some(layout) = proofs().coroutines
        && let Some(instance) = layout.instances.instance_of(object)
    {
        // SAFETY: the proof has shown these fields, and a state leaves the list as it is freed.
        unsafe {
            let mut link: usize = memory::read(instance + layout.list);
            while link != 0 {
                states.push(memory::id_at(memory::read(link + STATE)));
                link = memory::read(link + NEXT);
            }
        }
    }
    states.reverse();
    states
}

pub(super) fn prove(probes: &Probes, instances: instances::Layout) -> Option<Layout> {
    let is_list = |list: usize, probe: usize| {
        let [older, newer] = probes.coroutines[probe].map(address_of);
        let first = peek(instances.peek_instance(probes.objects[probe])?, list)?;
        let second = peek(first, NEXT)?;
        let found = [peek(first, STATE), peek(second, STATE), peek(second, NEXT)];
        Some(found == [Some(newer?), Some(older?), Some(0)])
    };
    let mut offsets = fields(instances.peek_instance(probes.objects[0])?).map(|(at, _)| at);
    let list = offsets.find(|&list| (0..2).all(|probe| is_list(list, probe).unwrap_or(false)))?;
    Some(Layout { instances, list })
}
