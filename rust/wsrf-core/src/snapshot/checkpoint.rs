//! Snapshots that stay in memory, and share what has not changed from one to the next.

use super::{SavedObject, SavedRecord, Snapshot};
use crate::id::{ContainerId, StableId};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// How many records or objects are shared as one piece.
const PIECE: usize = 32;

/// A snapshot as it is taken. The records of levels that are away were written for an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Taken {
    /// All else.
    pub fresh: Snapshot,
    pub kept: Vec<Arc<Kept>>,
}

/// What was written of one level that is away.
#[derive(Debug, Default)]
pub struct Kept {
    pub records: Vec<SavedRecord>,
    /// The objects that its actors alone may write to, so that no fresh row overrules them.
    pub own: Vec<SavedObject>,
    /// The objects that a load has brought for it. Whoever shares one may have changed it since.
    pub loaded: Vec<SavedObject>,
}

impl Taken {
    /// Puts the records and objects in the order that gives the same world the same bytes.
    pub fn into_whole(self) -> Snapshot {
        let (mut whole, notes) = (self.fresh, ContainerId::of_notes());
        if !self.kept.is_empty() {
            whole.records.extend(self.kept.iter().flat_map(|level| level.records.iter().cloned()));
            whole.records.sort_by_key(|it| (it.container == notes, it.id));
            whole.objects.splice(..0, self.kept.iter().flat_map(|level| level.own.iter().cloned()));
            whole.objects.extend(self.kept.iter().flat_map(|level| level.loaded.iter().cloned()));
        }
        // The sort is stable, so the first row of each name stays.
        whole.objects.sort_by_key(SavedObject::key);
        whole.objects.dedup_by_key(|it| it.key());
        whole
    }
}

/// A record whose values lie apart from the rest, which stays the same while an actor moves.
#[derive(Clone, Debug)]
struct Packed {
    shape: Rc<SavedRecord>,
    /// Each value after its length.
    values: Rc<[u8]>,
}

/// A snapshot in memory.
#[derive(Debug, Default)]
pub struct Checkpoint {
    covers_resettable: bool,
    kept: Rc<[Arc<Kept>]>,
    records: Box<[Rc<[Packed]>]>,
    objects: Box<[Rc<[Rc<SavedObject>]>]>,
}

fn values_of(record: &mut SavedRecord) -> impl Iterator<Item = &mut Vec<u8>> {
    record.content.baseline.iter_mut().chain(&mut record.content.state).map(|it| &mut it.value)
}

impl Packed {
    fn new(mut record: SavedRecord, before: Option<&Self>) -> Self {
        let mut values = Vec::new();
        for value in values_of(&mut record).map(std::mem::take) {
            values.extend((value.len() as u32).to_le_bytes());
            values.extend(value);
        }
        let shape = before.map(|it| &it.shape).filter(|it| ***it == record).cloned();
        let same_values = before.map(|it| &it.values).filter(|it| ***it == *values).cloned();
        Self {
            shape: shape.unwrap_or_else(|| Rc::new(record)),
            values: same_values.unwrap_or_else(|| values.into()),
        }
    }

    fn unpack(&self) -> SavedRecord {
        let (mut record, mut rest) = (SavedRecord::clone(&self.shape), &*self.values);
        for value in values_of(&mut record) {
            let (length, after) = rest.split_first_chunk().expect("each value has its length");
            let (own, after) = after.split_at(u32::from_le_bytes(*length) as usize);
            (*value, rest) = (own.to_vec(), after);
        }
        record
    }

    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.shape, &other.shape) && Rc::ptr_eq(&self.values, &other.values)
    }
}

/// `items` in pieces, of which each is that of `before` in its place if it has the same items.
fn in_pieces<T: Clone>(
    items: &[T],
    before: &[Rc<[T]>],
    is_same: fn(&T, &T) -> bool,
) -> Box<[Rc<[T]>]> {
    let piece = |(at, new): (usize, &[T])| {
        let is_equal = |old: &&Rc<[T]>| {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same(a, b))
        };
        before.get(at).filter(is_equal).cloned().unwrap_or_else(|| new.into())
    };
    items.chunks(PIECE).enumerate().map(piece).collect()
}

impl Checkpoint {
    /// It shares with `before` whatever is equal in the two.
    pub fn new(Taken { fresh, kept }: Taken, before: &Self) -> Self {
        let records = before.records.iter().flat_map(|it| it.iter());
        let old: HashMap<StableId, _> = records.map(|it| (it.shape.id, it)).collect();
        let pack = |it: SavedRecord| {
            let before = old.get(&it.id).copied();
            Packed::new(it, before)
        };
        let records = Vec::from_iter(fresh.records.into_iter().map(pack));

        let objects = before.objects.iter().flat_map(|it| it.iter());
        let old: HashMap<_, _> = objects.map(|it| (it.key(), it)).collect();
        let share = |it: SavedObject| match old.get(&it.key()) {
            Some(&old) if **old == it => old.clone(),
            _ => Rc::new(it),
        };
        let objects = Vec::from_iter(fresh.objects.into_iter().map(share));

        let is_same = before.kept.len() == kept.len()
            && before.kept.iter().zip(&kept).all(|(a, b)| Arc::ptr_eq(a, b));
        Self {
            covers_resettable: fresh.covers_resettable,
            kept: if is_same { before.kept.clone() } else { kept.into() },
            records: in_pieces(&records, &before.records, Packed::is),
            objects: in_pieces(&objects, &before.objects, Rc::ptr_eq),
        }
    }

    /// What it was made of.
    pub fn to_snapshot(&self) -> Snapshot {
        let fresh = Snapshot {
            covers_resettable: self.covers_resettable,
            records: self.records.iter().flat_map(|it| it.iter()).map(Packed::unpack).collect(),
            objects: self
                .objects
                .iter()
                .flat_map(|it| it.iter())
                .map(|it| SavedObject::clone(it))
                .collect(),
        };
        Taken { fresh, kept: self.kept.to_vec() }.into_whole()
    }
}
