//! Lends the items of an array or a dictionary where they lie. The engine lists a dictionary only by
//! copying it.
//!
//! An array's storage points at a row of Variants, whose count lies before them. A dictionary's has
//! the first of its entries, each of which starts with a pointer to the next.

use godot::prelude::*;

use super::memory::{self, Images, WORD, peek};
use super::probes::FIRST_VALUE;
use super::variants::{VALUE, kind_and_place, read_storage};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Where an array points at its row, and how far the count lies before that.
    row: usize,
    row_count: usize,
    /// Where a dictionary points at its first entry, and where it has their count.
    first_entry: usize,
    entry_count: usize,
    /// Where an array and a dictionary each have a pointer that only a read-only one uses.
    read_only: [usize; 2],
}

/// An entry has pointers to the next one and to the one before, then its key and its value.
const KEY: usize = 2 * WORD;

/// An array's elements, or a dictionary's keys, each followed by its value.
#[derive(Clone)]
pub enum Items<'a> {
    Row(std::slice::Iter<'a, Variant>),
    Entries(Entries),
}

#[derive(Clone)]
pub struct Entries {
    next: usize,
    /// Keys and values both count.
    left: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = &'a Variant;

    #[inline]
    fn next(&mut self) -> Option<&'a Variant> {
        let entries = match self {
            Self::Row(row) => return row.next(),
            Self::Entries(entries) => entries,
        };
        entries.left = entries.left.checked_sub(1).filter(|_| entries.next != 0)?;
        let mut at = entries.next + KEY;
        // SAFETY: the proof has shown an entry's fields, and the dictionary is as it was.
        unsafe {
            if entries.left % 2 == 0 {
                (at, entries.next) = (at + size_of::<Variant>(), memory::read(entries.next));
            }
            Some(&*std::ptr::with_exposed_provenance(at))
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Row(row) => row.size_hint(),
            Self::Entries(entries) => (entries.left, Some(entries.left)),
        }
    }
}

impl ExactSizeIterator for Items<'_> {}

/// Any other value has none. `None` if they cannot be read. No game code may run while they are in use.
#[inline]
pub fn items(container: &Variant) -> Option<Items<'_>> {
    let layout = super::proven()?.items.as_ref()?;
    let Some(storage) = read_storage(container) else {
        return Some(Items::Row([].iter()));
    };
    // SAFETY: the proof has shown these fields, and `container` keeps them alive.
    Some(unsafe {
        if kind_and_place(container).0 == VariantType::DICTIONARY {
            let left = 2 * memory::read::<u32>(storage + layout.entry_count) as usize;
            return Some(Items::Entries(Entries {
                next: memory::read(storage + layout.first_entry),
                left,
            }));
        }
        Items::Row(match memory::read::<usize>(storage + layout.row) {
            0 => [].iter(),
            row => {
                let count = memory::read::<i64>(row - layout.row_count) as usize;
                std::slice::from_raw_parts(std::ptr::with_exposed_provenance(row), count).iter()
            }
        })
    })
}

/// Whether it is a container that nobody can change. `None` if only the engine can tell.
pub fn is_read_only(value: &Variant) -> Option<bool> {
    let layout = super::proven()?.items.as_ref()?;
    let field = layout.read_only[usize::from(kind_and_place(value).0 == VariantType::DICTIONARY)];
    // SAFETY: the proof has shown the field, and `value` keeps it alive.
    Some(read_storage(value).is_some_and(|it| unsafe { memory::read::<usize>(it + field) } != 0))
}

/// Each kind has two probes of different lengths. The second is read-only, and both have had room for more.
pub(super) fn prove() -> Option<Layout> {
    const COUNTS: [usize; 2] = [3, 6];
    let number = |at: usize| (FIRST_VALUE + at as i64).to_variant();
    let arrays = COUNTS.map(|count| {
        let mut array = VarArray::from_iter((0..=count).map(number));
        array.pop();
        array.to_variant()
    });
    let dictionaries = COUNTS.map(|count| {
        VarDictionary::from_iter((0..count).map(|at| (number(2 * at), number(2 * at + 1))))
            .to_variant()
    });
    let images =
        |both: &[Variant; 2]| Images::at([read_storage(&both[0])?, read_storage(&both[1])?]);
    let find_read_only = |both: &[Variant; 2]| {
        let before = images(both)?;
        both[1].call("make_read_only", &[]);
        let after = images(both)?;
        before.find_by(0, |at, old: [usize; 2]| {
            old == [0; 2]
                && after.get::<usize>(at).is_some_and(|[one, other]| one == 0 && other != 0)
        })
    };
    let read_only = [find_read_only(&arrays)?, find_read_only(&dictionaries)?];
    let holds = |variant: usize, at: usize| peek(variant, VALUE) == Some(FIRST_VALUE + at as i64);

    let of_arrays = images(&arrays)?;
    let is_row = |(row, count): (usize, usize)| {
        (0..count).all(|at| holds(row.wrapping_add(at * size_of::<Variant>()), at))
    };
    let row =
        of_arrays.find_by(0, |_, rows: [usize; 2]| rows.into_iter().zip(COUNTS).all(is_row))?;
    let rows = of_arrays.get::<usize>(row)?;
    let row_count = (WORD..=32).step_by(WORD).find(|&before| {
        rows.map(|it| peek::<i64>(it.wrapping_sub(before), 0)) == COUNTS.map(|it| Some(it as i64))
    })?;

    let of_dictionaries = images(&dictionaries)?;
    let is_chain = |(first, count): (usize, usize)| {
        let mut entries = std::iter::successors(Some(first), |&it| peek(it, 0));
        let is_entry = |entry: usize, at: usize| {
            let key = entry.wrapping_add(KEY);
            holds(key, 2 * at) && holds(key.wrapping_add(size_of::<Variant>()), 2 * at + 1)
        };
        (0..count).all(|at| entries.next().is_some_and(|it| is_entry(it, at)))
            && entries.next() == Some(0)
    };
    let first_entry = of_dictionaries
        .find_by(0, |_, firsts: [usize; 2]| firsts.into_iter().zip(COUNTS).all(is_chain))?;
    let entry_count = of_dictionaries.find(first_entry, COUNTS.map(|it| it as u32))?;
    Some(Layout { row, row_count, first_entry, entry_count, read_only })
}
