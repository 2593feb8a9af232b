//! Turns an actor's objects to the copies that its new nodes have made.

use super::LiveKey;
use super::identity::{ObjectRef, Owner, count_holders};
use super::table::{Row, Table};
use super::{Contents, Objects, Value, Walker, items_of, makers, outside, path_of};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;

/// Calls `meet` for each object in `pairs` with what lies at its place now. If that answers with
/// the object's contents, the objects inside it are paired next.
fn pair(
    pairs: Vec<(Value, Variant)>,
    mut meet: impl FnMut(&ObjectRef, &Variant) -> Option<Contents>,
) {
    let (mut waiting, mut paired) = (VecDeque::from(pairs), FxHashSet::default());
    while let Some((value, live)) = waiting.pop_front() {
        let (values, inner) = match &value {
            Value::Array(items) | Value::Dictionary(items) => {
                (items.values.to_vec(), items_of(&live))
            }
            Value::Object(object) if !paired.contains(object) => {
                let Some(contents) = meet(object, &live) else {
                    continue;
                };
                paired.insert(object.clone());
                if !contents.values.iter().any(Value::needs_rebinding) {
                    continue;
                }
                (contents.values.to_vec(), contents.counterparts(&live))
            }
            Value::Opaque(opaque) => {
                opaque.rebind(&live);
                continue;
            }
            _ => continue,
        };
        waiting.extend(values.into_iter().zip(inner).filter(|(value, _)| value.needs_rebinding()));
    }
}

/// Whether `live` can become the instance of `object`, and is nobody's yet.
fn is_new_copy(object: &ObjectRef, live: &Variant) -> bool {
    let old = object.live();
    // Nothing is written to a texture or a mesh, so one of them can stand for several.
    object.is_like(live)
        && path_of(&old) == path_of(live)
        && ObjectRef::find(live)
            .is_none_or(|known| known.row().is_none() || super::is_reference_only(live))
}

/// Turns rows that were read from a new copy of a file to the objects of the loaded resource.
pub(super) fn turn_to_loaded(rows: &[Row], first: Option<usize>, loaded: &Variant) {
    let Some(first) = first.map(|first| &rows[first].object) else {
        return;
    };
    let by_object: FxHashMap<_, _> = rows.iter().map(|row| (&row.object, &row.contents)).collect();
    pair(vec![(Value::Object(first.clone()), loaded.clone())], |object, live| {
        let contents = by_object.get(object)?;
        if !object.is(live) {
            is_new_copy(object, live).then(|| object.rebind(live))?;
        }
        Some((*contents).clone())
    });
}

impl Objects {
    /// `pairs` has each value of the baseline beside what the new nodes have in its place.
    pub fn rebind(&self, actor: &Gd<Node>, pairs: Vec<(Value, Variant)>) {
        // No actor's state has what play did to shared objects, so it moves over to the new copies.
        let mut carried = Vec::new();
        let mut movable = FxHashMap::<*const Table, bool>::default();
        pair(pairs, |object, live| {
            if object.is(live) || !is_new_copy(object, live) {
                return None;
            }
            let is_made =
                ObjectRef::find(live).is_some_and(|it| matches!(it.owner(), Owner::Maker(_)));
            let is_outside = |live| {
                super::LiveKey::of(live)
                    .and_then(|key| outside::name_of(key, Some(actor)))
                    .is_some()
            };
            let Some((table, row)) = object.row() else {
                // A level that is loaded again has made its own objects again too.
                (!is_made && is_outside(live) && !is_outside(&object.live()))
                    .then(|| object.rebind(live));
                return None;
            };
            let is_movable = *movable.entry(Rc::as_ptr(&table)).or_insert_with(|| {
                let is_movable = self.is_last_holder(&table);
                if is_movable && !self.has_alone(&table) {
                    carried.extend(table.changed_rows());
                }
                is_movable
            });
            let is_free =
                || is_made || count_holders(live) <= 1 || !table.is_exclusive || !is_outside(live);
            (is_movable && is_free()).then(|| object.rebind(live))?;
            Some(table.rows().get(row)?.contents.clone())
        });
        carried.iter().for_each(|row: &Row| _ = row.write());
        crate::refs::successors::note_stale(carried.iter().map(|row| &row.object));
        makers::forget(actor.instance_id_unchecked());
    }
}

impl Objects {
    /// The objects that the actor has made itself, and shares with no other.
    pub fn exclusive_rows(&self) -> impl Iterator<Item = &Row> {
        let own = self.tables().filter(|table| table.is_exclusive && self.has_alone(table));
        own.flat_map(|table| table.rows())
    }

    /// The actor's own objects that something else may hold, and that `held` does not lead to.
    pub fn let_go(&self, held: impl FnOnce() -> FxHashSet<LiveKey>) -> Vec<ObjectRef> {
        let held = std::cell::LazyCell::new(held);
        let objects = self.exclusive_rows().map(|row| &row.object);
        let is_let_go =
            |it: &&ObjectRef| !held.contains(&it.key()) && !super::is_reference_only(&it.live());
        objects.filter(is_let_go).filter(|it| count_holders(&it.live()) > 0).cloned().collect()
    }
}

impl Table {
    /// What play has written to its objects, without the members that are as in the baseline.
    pub fn played(&self) -> Vec<Row> {
        let only_changes = |mut row: Row| {
            let first = row.object.row().map(|(_, at)| &self.rows()[at].contents);
            if let Some(first) = first.filter(|it| {
                it.members
                    .as_ref()
                    .zip(row.contents.members.as_ref())
                    .is_some_and(|(a, b)| Rc::ptr_eq(a, b))
            }) {
                let keep = |(was, is): (&Value, &Value)| {
                    if was.matches(&is.to_variant()) { Value::Skipped } else { is.clone() }
                };
                row.contents.values =
                    first.values.iter().zip(&*row.contents.values).map(keep).collect();
            }
            row
        };
        self.changed_rows().map(only_changes).collect()
    }

    /// What the objects hold now that are not as in the baseline.
    pub fn changed_rows(&self) -> impl Iterator<Item = Row> {
        self.rows().iter().filter(|row| row.has_changed()).filter_map(|row| {
            let contents = Contents::read(&row.object.live(), &mut Walker::deep()).ok()?;
            Some(Row { object: row.object.clone(), contents })
        })
    }
}

impl Value {
    /// Whether new nodes may have their own copy of something in it.
    pub fn needs_rebinding(&self) -> bool {
        self.any(|value| matches!(value, Self::Object(_) | Self::Opaque(_)))
    }
}
