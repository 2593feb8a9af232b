//! Tells the script in which an inner class is written. Such a class has no path, but points at
//! the class around it.

use super::memory::{self, address_of, fields, peek};
use super::{Probes, proofs};
use crate::engine::IsA;
use godot::classes::Script;
use godot::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where a class points at the one around it.
    outer: usize,
}

/// The class of the file in which `class` is written, which may be `class` itself.
pub fn outermost_class(class: &Gd<Script>) -> Gd<Script> {
    let outer_of = |class: &Gd<Script>| {
        let layout = proofs().inner_classes.filter(|_| class.is_a("GDScript"))?;
        // SAFETY: the proof has shown the field, which the outer class clears as it is freed.
        let outer: usize = unsafe { memory::read(address_of(class.instance_id())? + layout.outer) };
        Gd::try_from_instance_id((outer != 0).then(|| unsafe { super::id_at(outer) })?).ok()
    };
    std::iter::successors(Some(class.clone()), outer_of).last().unwrap_or_else(|| class.clone())
}

pub(super) fn prove(probes: &Probes) -> Option<Layout> {
    let (script, other) = (address_of(probes.outer)?, address_of(probes.classes[1])?);
    let is_outer = |&(at, found): &(usize, usize)| {
        found == script && peek(other, at) == Some(script) && peek(script, at) == Some(0_usize)
    };
    let (outer, _) = fields(address_of(probes.classes[0])?).find(is_outer)?;
    Some(Layout { outer })
}
