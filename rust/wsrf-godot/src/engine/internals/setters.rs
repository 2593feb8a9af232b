//! Tells which of a GDScript's variables have a setter, without writing to any.
//!
//! A script has a map of its variables, inherited ones too, whose entries are linked. Each has the
//! variable's name, then its slot, then the name of its setter.

use godot::builtin::StringName;
use godot::classes::Script;
use godot::obj::Gd;

use super::memory::{self, Images, WORD, address_of, name_word, peek};
use super::probes::Probes;
use crate::engine::{IsA, name};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where a script points at the first entry.
    first: usize,
}

/// An entry starts with pointers to the next one and to the one before.
const NAME: usize = 2 * WORD;
const SETTER: usize = NAME + 2 * WORD;

/// The variables that are sure to have none.
pub fn without_setters(script: &Gd<Script>) -> Vec<StringName> {
    let layout = super::proofs().setters.filter(|_| script.is_a("GDScript"));
    let mut names = Vec::new();
    if let Some((layout, script)) = layout.zip(address_of(script.instance_id())) {
        // SAFETY: the proof has shown these fields.
        unsafe {
            let mut entry: usize = memory::read(script + layout.first);
            while entry != 0 {
                if memory::read::<usize>(entry + SETTER) == 0 {
                    names.push(memory::clone(entry + NAME));
                }
                entry = memory::read(entry);
            }
        }
    }
    names
}

pub(super) fn prove(probes: &Probes) -> Option<Layout> {
    let expected =
        [(name!("first"), 0), (name!("second"), name_word(name!("take"))), (name!("third"), 0)];
    let has_entries = |first: usize, count: usize| {
        let end = expected[..count].iter().try_fold(first, |entry, (name, setter)| {
            let is_it =
                peek(entry, NAME) == Some(name_word(name)) && peek(entry, SETTER) == Some(*setter);
            is_it.then(|| peek(entry, 0))?
        });
        end == Some(0)
    };
    let is_first = |_, [small, large]: [usize; 2]| {
        small != 0 && has_entries(small, 2) && has_entries(large, 3)
    };
    Some(Layout { first: Images::of(probes.classes)?.find_by(0, is_first)? })
}
