//! Lists the functions of an object that wait at an `await`.
//!
//! A script's instance has a linked list of their `GDScriptFunctionState`s, the newest first. Each
//! state holds its own link, which points at the list, at the state, and at the next link.

use super::memory::{self, WORD, address_of, fields, peek};
use super::memory::{Images, name_word};
use super::probes::FIRST_VALUE;
use super::{Probes, instances, proofs};
use crate::engine::name;
use godot::builtin::StringName;
use godot::prelude::*;
use smallvec::SmallVec;

const STATE: usize = WORD;
const NEXT: usize = 2 * WORD;
/// A function's stack starts with `self`, its class and a null.
const FIRST_LOCAL: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    instances: instances::Layout,
    /// Where an instance points at the first link.
    list: usize,
    /// Where an instance has the id of its object.
    object: usize,
    /// Where a state points at its instance, and at its function, which starts with its name.
    instance: usize,
    function: usize,
    /// Where a state has the id of the first state of its call.
    call: usize,
    /// Where a state has the position of its `await` in the code of its function.
    position: Option<usize>,
}

/// The states of the object's waiting functions, the oldest first.
#[inline]
pub fn coroutines(object: impl memory::Located) -> SmallVec<[InstanceId; 2]> {
    let mut states = SmallVec::new();
    if let Some(layout) = proofs().coroutines
        && let Some(instance) = layout.instances.instance_of(object)
    {
        // SAFETY: the proof has shown these fields, and a state leaves the list as it is freed.
        unsafe {
            let mut link: usize = memory::read(instance + layout.list);
            while link != 0 {
                states.push(super::id_at(memory::read(link + STATE)));
                link = memory::read(link + NEXT);
            }
        }
    }
    states.reverse();
    states
}

/// Each `await` makes a new state. The first one stands for the whole call of the function: it lives
/// until that returns, and the caller awaits its `completed`. `state` must be a waiting state.
pub fn call_of(state: InstanceId) -> InstanceId {
    let field =
        proofs().coroutines.zip(address_of(state)).map(|(layout, state)| state + layout.call);
    // SAFETY: the proof has shown the field.
    field
        .and_then(|field| InstanceId::try_from_i64(unsafe { memory::read(field) }))
        .unwrap_or(state)
}

/// The state in which a call waits now. `None` while it runs, and for a static function.
pub fn present_state(call: InstanceId) -> Option<InstanceId> {
    let layout = proofs().coroutines?;
    // The instance may have been freed, so it is only peeked at.
    let object = peek(peek(address_of(call)?, layout.instance)?, layout.object)?;
    let object = InstanceId::try_from_i64(object)?;
    coroutines(object).into_iter().find(|&state| call_of(state) == call)
}

/// The name of the function. `state` must be one that [`coroutines`] has just given.
pub fn function_of(state: InstanceId) -> StringName {
    let field =
        proofs().coroutines.zip(address_of(state)).map(|(layout, state)| state + layout.function);
    // SAFETY: the proof has shown both fields, and a script that goes takes its states off the list.
    field.map(|field| unsafe { memory::clone(memory::read(field)) }).unwrap_or_default()
}

/// How far into its function's compiled code the `await` lies. `state` must be a waiting state.
pub fn position_of(state: InstanceId) -> Option<i32> {
    let field = proofs().coroutines?.position? + address_of(state)?;
    // SAFETY: the proof has shown the field.
    Some(unsafe { memory::read(field) })
}

/// Lends `look` the parameters of a waiting function, followed by its other local values. It must
/// not run game code.
pub fn with_locals<T>(state: InstanceId, look: impl FnOnce(&[Variant]) -> T) -> Option<T> {
    let size = proofs().coroutines?.position? - size_of::<i32>() + address_of(state)?;
    // SAFETY: the proof has shown both fields, and a state that waits has all of these values.
    Some(look(unsafe {
        let stack: *const Variant = std::ptr::with_exposed_provenance(memory::read(size - WORD));
        let count = (memory::read::<i32>(size) as usize).checked_sub(FIRST_LOCAL)?;
        std::slice::from_raw_parts(stack.add(FIRST_LOCAL), count)
    }))
}

/// The newer function of each probe waits further down. The size of the stack lies just before the
/// position, and tells it from the number of the line. Before that lies the stack, with the argument.
fn prove_position(probes: &Probes, from: usize) -> Option<usize> {
    let [[a, b], [c, d]] = probes.coroutines;
    let images = Images::of([a, b, c, d])?;
    let is_small = |it: i32| (1..256).contains(&it);
    images.find_by(from, |at, [older, newer, other_older, other_newer]: [i32; 4]| {
        let is_size = |all: [i32; 4]| is_small(all[0]) && all == [all[0]; 4];
        let argument =
            |stack| peek::<i64>(stack, FIRST_LOCAL * size_of::<Variant>() + super::variants::VALUE);
        let has_arguments = |stacks: [usize; 4]| {
            stacks.map(argument) == [0, 1, 0, 1].map(|it| Some(FIRST_VALUE + it))
        };
        [older, newer] == [other_older, other_newer]
            && older < newer
            && [older, newer].into_iter().all(is_small)
            && images.get(at - size_of::<i32>()).is_some_and(is_size)
            && images.get(at - size_of::<i32>() - WORD).is_some_and(has_arguments)
    })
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
    let [first, second] = probes.objects.map(|object| instances.peek_instance(object));
    let (owners, states) = ([first?, second?], probes.coroutines.map(|[older, _]| older));
    let ids = probes.objects.map(|object| Some(object.to_i64()));
    let object = (0..32 * WORD).step_by(WORD).find(|&at| owners.map(|it| peek(it, at)) == ids)?;
    let images = Images::of(states)?;
    let is_function =
        |_, all: [usize; 2]| all.map(|it| peek(it, 0)) == [Some(name_word(name!("wait"))); 2];
    let is_completed = |at, names: [usize; 2]| {
        names == [name_word(name!("completed")); 2]
            && images.get(at + 8) == Some(states.map(InstanceId::to_i64))
    };
    let instance = images.find(0, owners)?;
    Some(Layout {
        instances,
        list,
        object,
        instance,
        position: prove_position(probes, instance + WORD),
        function: images.find_by(0, is_function)?,
        call: images.find_by(0, is_completed)? + 8,
    })
}
