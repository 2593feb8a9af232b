//! The objects of the save that was loaded last. They are kept as bytes, since the actors that hold
//! them are read only when their levels load.

use crate::runtime::runtime;
use crate::save::sizes::Sizes;
use crate::state::value::table::{Row, Table};
use crate::state::value::{self, ObjectRef};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use wsrf_core::snapshot::{ObjectName, SavedObject};

/// A name, and whether the row belongs to the baselines.
pub(super) type RowKey = (ObjectName, bool);

/// The maps' hashes have random keys, because the names may have been made to collide.
#[derive(Default)]
pub struct Imported {
    pub rows: HashMap<RowKey, Rc<SavedObject>>,
    /// The instance for each name. An actor that is read later must get the same one.
    pub instances: HashMap<ObjectName, ObjectRef>,
    /// The rows that some actor has read. Each is read once, however many point at it.
    pub taken: HashSet<RowKey>,
    /// Contents that are no single actor's. They wait until the nodes in them have respawned.
    pub pending: Vec<Row>,
    written: Vec<Row>,
    /// The tables of the files' resources that have been read, which may have no actor yet.
    pub files: Vec<Rc<Table>>,
    pub sizes: Sizes,
    /// The version of the running game.
    pub game_version: i64,
}

/// `work` must not run game code.
pub(super) fn with<T>(work: impl FnOnce(&mut Imported) -> T) -> T {
    runtime().save.imported.with(work)
}

/// Takes the objects of a save that is being loaded, in place of those of the last one. Those of
/// the actors that `is_waiting` stay.
pub fn accept(objects: Vec<SavedObject>, is_waiting: impl Fn(wsrf_core::StableId) -> bool) {
    if objects.is_empty() {
        super::names::keep(Vec::new());
    }
    let mut rows = with(|imported| std::mem::take(&mut imported.rows));
    rows.retain(|_, row| is_waiting(row.actor));
    rows.extend(objects.into_iter().map(|it| (it.key(), Rc::new(it))));
    drop(runtime().save.imported.replace(Imported {
        rows,
        game_version: crate::save::game_version(),
        ..Imported::default()
    }));
    crate::save::classes::clear();
    value::outside::forget();
}

/// Has each row read once more, into the instance that it has.
pub fn read_again() {
    with(|imported| imported.taken.clear());
}

/// Writes the contents that have been read and belong to no single actor.
pub fn write_pending() {
    let pending = with(|imported| std::mem::take(&mut imported.pending));
    pending.iter().rev().for_each(|row| _ = row.write());
    with(|imported| imported.written.extend(pending));
}

/// How many rows have been written since the last [`take_written`].
pub(super) fn count_written() -> usize {
    with(|imported| imported.written.len())
}

/// Has `change` work on the rows that have been written, from `start` on.
pub(super) fn change_written(start: usize, change: impl FnMut(&mut Row)) {
    let mut rows = with(|imported| imported.written.split_off(start.min(imported.written.len())));
    rows.iter_mut().for_each(change);
    with(|imported| imported.written.append(&mut rows));
}

/// Makes what has been written since the last [`take_written`] pending again.
pub fn unwrite() {
    with(|imported| {
        imported.written.append(&mut imported.pending);
        std::mem::swap(&mut imported.written, &mut imported.pending)
    });
}

/// What [`write_pending`] has written since the last call.
pub fn take_written() -> Vec<Row> {
    with(|imported| std::mem::take(&mut imported.written))
}

/// `stand_in` was made for a name whose actor had no baseline yet. Now that has `own`, so those
/// who got the one are given the other.
pub(super) fn merge(name: ObjectName, stand_in: &ObjectRef, own: &ObjectRef) {
    let was_made = with(|imported| {
        imported.taken.remove(&(name, false));
        imported.instances.remove(&name)
    });
    if was_made.is_some()
        && stand_in.row().is_none()
        && value::is_alike(&stand_in.live(), &own.live())
    {
        stand_in.rebind(&own.live());
    }
}
