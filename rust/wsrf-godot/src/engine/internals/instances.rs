//! Reads a GDScript's variables without running their getters.
//!
//! An object points at its script's instance, which has the variables in one array of Variants.

use super::memory::{self, Images, Located, WORD, address_of, fields, peek};
use super::probes::{FIRST_VALUE, VARIABLES};
use super::variants::VALUE;
use super::{Probes, proofs};
use crate::engine::IsA;
use godot::classes::Script;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where an object has its id.
    id: usize,
    /// Where an instance points at its script.
    script: usize,
    /// Where an object points at its instance.
    instance: usize,
    /// The first word of every GDScript instance, which tells it from one of another language.
    kind: usize,
    /// Where an instance points at its variables.
    variables: usize,
    /// How far their count lies before them.
    count: usize,
    /// How many entries a class adds to its list of properties that are not variables or groups.
    headings: usize,
}

impl Layout {
    /// The address of a living object's instance, if its script is a GDScript.
    #[inline]
    pub(super) fn instance_of(self, object: impl Located) -> Option<usize> {
        // SAFETY: every object has this field, and every kind of instance starts with a pointer.
        unsafe {
            let instance: usize = memory::read(object.address()? + self.instance);
            (instance != 0 && memory::read::<usize>(instance) == self.kind).then_some(instance)
        }
    }

    /// As [`Self::instance_of`], for the proofs of other tricks.
    pub(super) fn peek_instance(self, object: InstanceId) -> Option<usize> {
        peek(address_of(object)?, self.instance)
    }
}

/// The name in each slot of the script's instances. An export group takes up a slot too.
pub fn variable_slots(script: &Gd<Script>) -> Option<Vec<StringName>> {
    let headings = proofs().instances.filter(|_| script.is_a("GDScript"))?.headings;
    let mut classes: Vec<_> =
        std::iter::successors(Some(script.clone()), |class| class.get_base_script()).collect();
    let (mut slots, mut inherited) = (Vec::new(), 0);
    // A class lists its own variables before those that it inherits, but their slots come after.
    while let Some(class) = classes.pop() {
        let list = class.get_script_property_list();
        let own = list.iter_shared().take(list.len().checked_sub(inherited)?).skip(headings);
        slots.extend(own.map(|entry| StringName::from(&entry.at("name").stringify())));
        inherited = list.len();
    }
    Some(slots)
}

/// Lends `look` the object's slots, or none if they cannot be read. It must not run game code.
#[inline]
pub fn with_variables<T>(object: impl Located, look: impl FnOnce(&[Variant]) -> T) -> T {
    let find = || {
        let layout = proofs().instances?;
        // SAFETY: the proof has shown both fields.
        unsafe {
            let first: usize = memory::read(layout.instance_of(object)? + layout.variables);
            let count = || memory::read::<i64>(first - layout.count) as usize;
            (first != 0).then(|| {
                std::slice::from_raw_parts(std::ptr::with_exposed_provenance(first), count())
            })
        }
    };
    look(find().unwrap_or_default())
}

/// # Safety
/// A living object lies at `address`.
#[inline(always)]
pub unsafe fn id_at(address: usize) -> InstanceId {
    // SAFETY: every object has this field.
    InstanceId::from_i64(unsafe {
        match super::proven().and_then(|it| it.instances.as_ref()) {
            Some(layout) => memory::read(address + layout.id),
            None => godot::sys::interface_fn!(object_get_instance_id)(
                std::ptr::with_exposed_provenance(address),
            ) as i64,
        }
    })
}

/// The object's script, if it has one. `None` if only the engine can tell.
///
/// # Safety
/// A living object lies at `address`.
#[inline]
pub unsafe fn script_at(address: usize) -> Option<Option<InstanceId>> {
    let layout = super::proven()?.instances.as_ref()?;
    // SAFETY: every object has this field, and an instance keeps its script alive.
    unsafe {
        match memory::read::<usize>(address + layout.instance) {
            0 => Some(None),
            instance if memory::read::<usize>(instance) == layout.kind => {
                let script: usize = memory::read(instance + layout.script);
                (script != 0).then(|| Some(id_at(script)))
            }
            _ => None,
        }
    }
}

pub(super) fn prove(probes: &Probes) -> Option<Layout> {
    let [small, large] = [address_of(probes.objects[0])?, address_of(probes.objects[1])?];
    let script = Gd::<Script>::try_from_instance_id(probes.classes[0]).ok()?;
    let headings = script.clone().get_script_property_list().len().checked_sub(VARIABLES[0])?;
    let id = Images::of(probes.objects)?.find(0, probes.objects.map(InstanceId::to_i64))?;
    let scripts = [address_of(probes.classes[0])?, address_of(probes.classes[1])?];
    let candidates = fields(small).filter_map(|(instance, of_small)| {
        let instances = [of_small, peek(large, instance)?];
        let kind = peek(of_small, 0).filter(|&kind| peek(instances[1], 0) == Some(kind))?;
        // An instance is small, and points back at its object.
        let near_start = || fields(of_small).take(32);
        let (owner, _) =
            near_start().find(|&(at, it)| it == small && peek(instances[1], at) == Some(large))?;
        let (variables, count) = near_start().find_map(|(at, _)| {
            let arrays = [peek(instances[0], at)?, peek(instances[1], at)?];
            Some((at, find_count(arrays)?))
        })?;
        let (script, _) = near_start().find(|&(at, it)| {
            at > owner && it == scripts[0] && peek(instances[1], at) == Some(scripts[1])
        })?;
        Some((owner, Layout { id, script, instance, kind, variables, count, headings }))
    });
    // Another field may point at a block that lies just before the instance, in both probes. The
    // same contents are then found from there, but further on.
    candidates.min_by_key(|&(owner, _)| owner).map(|(_, layout)| layout)
}

/// How far the count lies before the two probes' variables, if these are the variables.
fn find_count(arrays: [usize; 2]) -> Option<usize> {
    let probes = || arrays.into_iter().zip(VARIABLES);
    let has_values = |(array, count): (usize, usize)| {
        let value = |slot: usize| peek(array, slot * size_of::<Variant>() + VALUE);
        (0..count).all(|slot| value(slot) == Some(FIRST_VALUE + slot as i64))
    };
    let is_count = |before: &usize| {
        probes().all(|(array, count)| peek(array.wrapping_sub(*before), 0) == Some(count as i64))
    };
    probes().all(has_values).then(|| (WORD..=32).step_by(WORD).find(is_count))?
}

/// Shows `see` the address and the size of each place that leads to an object's variables.
pub fn visit_memory(object: impl Located, mut see: impl FnMut(usize, usize)) {
    if let Some((layout, instance)) =
        proofs().instances.and_then(|it| Some((it, it.instance_of(object)?)))
    {
        see(instance, layout.variables + WORD);
        with_variables(object, |all| {
            see(all.as_ptr().addr().saturating_sub(layout.count), layout.count + size_of_val(all))
        });
    }
}
