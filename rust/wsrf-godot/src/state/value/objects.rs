//! An actor's objects: compares them with its baseline, and writes a state back in place.

use super::claims::MAX_OBJECTS;
use super::identity::{ObjectRef, Owner};
use super::table::{self, Membership, Row, Table};
use super::{Contents, Items, Value, Walker, contents, outside};
use crate::engine::Diagnostics;
use crate::refs::successors;
use godot::obj::InstanceId;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use wsrf_core::snapshot::MAX_NESTING;

/// The tables that an actor's baseline has.
#[derive(Clone, Default)]
pub struct Objects(pub(super) Option<Rc<Vec<Rc<Membership>>>>);

/// The objects of one state that differ from the baseline, or that the baseline does not have.
#[derive(Clone, Default)]
pub struct ObjectChanges(Option<Rc<Changes>>);

#[derive(Clone, Default)]
struct Changes {
    rows: Vec<Row>,
    positions: FxHashMap<ObjectRef, usize>,
    /// Objects from play that others held too. Those may have changed them since.
    borrowed: FxHashSet<ObjectRef>,
}

impl ObjectChanges {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn rows(&self) -> &[Row] {
        self.0.as_ref().map_or(&[], |changes| &changes.rows)
    }

    pub fn get(&self, object: &ObjectRef) -> Option<&Contents> {
        let changes = self.0.as_ref()?;
        Some(&changes.rows[*changes.positions.get(object)?].contents)
    }

    pub fn insert(&mut self, object: ObjectRef, contents: Contents) {
        let changes = self.edit();
        if !changes.positions.contains_key(&object) {
            changes.positions.insert(object.clone(), changes.rows.len());
            changes.rows.push(Row { object, contents });
        }
    }

    /// Whether others may have changed the object since this state was taken. Only the state knows
    /// what was in a data node that has been freed, and where that was held.
    pub fn is_borrowed(&self, object: &ObjectRef) -> bool {
        let is_blank = |it: &ObjectRef| it.is_freed() || it.is_unused();
        let holds_blank =
            |value: &Value| value.any(|it| matches!(it, Value::Object(it) if is_blank(it)));
        self.0.as_ref().is_some_and(|changes| changes.borrowed.contains(object))
            && !is_blank(object)
            && !self.get(object).is_some_and(|contents| contents.values.iter().any(holds_blank))
    }

    fn edit(&mut self) -> &mut Changes {
        Rc::make_mut(self.0.get_or_insert_default())
    }
}

impl Objects {
    fn memberships(&self) -> impl Iterator<Item = &Membership> {
        self.0.iter().flat_map(|all| all.iter().map(|membership| &**membership))
    }

    pub fn tables(&self) -> impl Iterator<Item = &Rc<Table>> {
        self.memberships().flat_map(|membership| &membership.tables)
    }

    /// Whether the actor has the table, alone or with others.
    pub fn has(&self, table: &Table) -> bool {
        self.memberships().any(|membership| table.has(&membership.holder))
    }

    /// Whether no other actor has the table.
    pub fn has_alone(&self, table: &Table) -> bool {
        let own = self.memberships().find(|membership| table.has(&membership.holder));
        own.is_some_and(|own| table.all_holders(|holder| holder.is_same(&own.holder)))
    }

    /// Whether the table is written along with the actor. A file's resource stays in play while
    /// the actor is away, so the actor's return must not write it.
    pub fn writes(&self, table: &Table, resumes: bool) -> bool {
        !(table.is_in_file && (resumes || table.is_withheld.get())) && self.has_alone(table)
    }

    /// The tables of the files that `owned_resources` names.
    pub fn owned_tables(&self) -> impl Iterator<Item = Rc<Table>> {
        self.memberships().flat_map(|it| &it.owned).filter_map(|it| Some(it.row()?.0))
    }

    /// Whether every other actor that has the table has lost its nodes.
    pub(super) fn is_last_holder(&self, table: &Table) -> bool {
        let own = self.memberships().find(|membership| table.has(&membership.holder));
        own.is_some_and(|own| {
            table.all_holders(|it| it.is_same(&own.holder) || !it.root.id().lookup_validity())
        })
    }

    fn own_rows(&self, resumes: bool) -> impl Iterator<Item = &Row> {
        self.tables().filter(move |table| self.writes(table, resumes)).flat_map(|it| it.rows())
    }

    /// Shows `see` the address and the size of what comparing the actor's own objects reads.
    pub fn visit_memory(&self, see: &mut impl FnMut(usize, usize)) {
        const FEW: usize = 16;
        fn show<T: ?Sized>(see: &mut impl FnMut(usize, usize), value: &T) {
            see(std::ptr::from_ref(value).addr(), size_of_val(value));
        }
        self.0.iter().for_each(|all| (show(see, &**all), show(see, &all[..])).0);
        self.memberships().for_each(|it| show(see, it));
        self.tables().filter(|table| table.is_exclusive).for_each(|table| show(see, &**table));
        for row in self.own_rows(true).take(FEW) {
            show(see, row);
            show(see, &*row.contents.values);
            see(row.object.memory(), size_of::<super::identity::Identity>());
            if let super::LiveKey::Container(storage) = row.object.key() {
                see(storage, 1);
                row.object.with_live(|live| {
                    super::with_items(live, |items| items.take(FEW).for_each(|it| show(see, it)))
                });
            }
        }
    }

    /// Whether its objects have yet to be named for a save. From now on they count as named.
    pub fn start_naming(&self, with_shared: bool) -> bool {
        self.memberships().next().is_some_and(|first| {
            let before = first.named.get();
            first.named.set(before.max(Some(with_shared)));
            before < Some(with_shared)
        })
    }

    /// Whether the objects that the actor has alone are as `target` says.
    pub fn matches(&self, target: &ObjectChanges) -> bool {
        let unchanged = self.own_rows(false).filter(|row| target.get(&row.object).is_none());
        unchanged.chain(target.rows()).all(|row| !row.object.is_lost() && row.matches())
    }

    /// The objects that have changed, and the new ones that they or `walker` have met.
    pub fn diff(
        &self,
        mut walker: Walker,
        actor: &Gd<Node>,
        diagnostics: &mut Diagnostics,
    ) -> ObjectChanges {
        let mut changes = ObjectChanges::default();
        let mut add = |object: &ObjectRef, walker: &mut Walker, changes: &mut ObjectChanges| {
            match Contents::read(&object.live(), walker) {
                Ok(contents) => changes.insert(object.clone(), contents),
                Err(cause) => diagnostics.past_limit(super::too_big(&cause)),
            }
        };
        for row in self.own_rows(false).filter(|row| row.has_changed()) {
            add(&row.object, &mut walker, &mut changes);
        }
        for own in self.memberships() {
            let shared = own.tables.iter().filter(|table| !self.writes(table, true));
            shared
                .filter(|table| table.is_led_by(&own.holder))
                .for_each(|table| table.locate_nodes());
        }
        while let Some(met) = walker.met.pop_front() {
            let object = &met.object;
            if met.is_sole && matches!(object.owner(), Owner::Outside) {
                object.set_owner(Owner::Nobody);
            }
            // A save reads what is constant or in a file when it needs it.
            let is_lasting = || {
                let live = object.live();
                contents::is_read_only(&live) || super::has_path(&live)
            };
            if object.row().is_none() && object.is_in_file() {
                super::Claims::note_resource(&object.live(), actor);
            }
            if table::is_spoken_for(object) || changes.get(object).is_some() || is_lasting() {
                continue;
            }
            if changes.rows().len() >= MAX_OBJECTS {
                diagnostics.past_limit(super::too_many());
                break;
            }
            if !met.is_sole {
                if met.is_in_variable && outside::name_of(object.key(), Some(actor)).is_some() {
                    continue;
                }
                changes.edit().borrowed.insert(object.clone());
            }
            let known = walker.met.len();
            add(object, &mut walker, &mut changes);
            // Whoever else holds the object can change what is inside it too.
            walker.met.iter_mut().skip(known).for_each(|inner| inner.is_sole &= met.is_sole);
        }
        changes
    }

    /// Writes `target` to the objects, in place. Returns whether anything differed.
    pub fn restore(&self, target: &ObjectChanges, resumes: bool) -> bool {
        let is_written = |row: &&Row| match row.object.row() {
            Some((table, _)) => self.writes(&table, resumes) || row.object.is_unused(),
            None => !(resumes && target.is_borrowed(&row.object)),
        };
        let unchanged = self.own_rows(resumes).filter(|row| target.get(&row.object).is_none());
        let mut rows: smallvec::SmallVec<[_; 8]> = unchanged.collect();
        let all = rows.iter().copied().chain(target.rows()).map(|row| &row.object);
        all.filter(|object| object.is_lost()).for_each(ObjectRef::renew);
        rows.extend(target.rows().iter().filter(is_written));
        successors::note_stale(
            target.rows().iter().filter(|row| !is_written(row)).map(|row| &row.object),
        );
        successors::rewrite_stale_objects();
        // Inner objects go first, so that a setter finds the object that it is given complete.
        rows.into_iter().rev().filter(|row| row.write()).count() > 0
    }

    /// What an object of this actor holds in a state. `None` if it is not the actor's.
    pub fn contents(&self, object: &ObjectRef, target: &ObjectChanges) -> Option<Contents> {
        target.get(object).cloned().or_else(|| {
            let (table, row) = object.row().filter(|(table, _)| self.has(table))?;
            Some(table.rows().get(row)?.contents.clone())
        })
    }

    /// The actor's objects in a state that have a script, and so may listen to signals.
    pub fn scripted(&self, state: &ObjectChanges) -> Vec<InstanceId> {
        let tables = self.tables().filter(|table| table.has_scripts.get() && self.has_alone(table));
        let new = state.rows().iter().filter(|row| row.object.row().is_none());
        tables.flat_map(|table| table.rows()).chain(new).filter_map(|row| row.scripted()).collect()
    }

    pub fn has_data_nodes(&self) -> bool {
        self.scripted(&ObjectChanges::default()).iter().any(|it| !it.is_ref_counted())
    }

    /// Whether an object that the actor has alone holds a node.
    pub fn has_nodes(&self) -> bool {
        self.tables().any(|table| table.has_nodes.get() && self.has_alone(table))
    }

    /// `value`, with each of the actor's objects that is not in `seen` shown as a list of what it
    /// holds. This is for finding nodes, and is never written.
    pub fn expand(&self, value: &Value, seen: &mut FxHashSet<ObjectRef>, depth: usize) -> Value {
        let values = match value {
            _ if depth >= MAX_NESTING => None,
            Value::Array(items) | Value::Dictionary(items) => Some(items.values.to_vec()),
            Value::Object(object) => (object.row())
                .filter(|(table, _)| self.has_alone(table) && seen.insert(object.clone()))
                .and_then(|(table, row)| Some(table.rows().get(row)?.contents.values.to_vec())),
            _ => None,
        };
        values.map_or_else(
            || value.clone(),
            |values| {
                let values =
                    values.iter().map(|value| self.expand(value, seen, depth + 1)).collect();
                Value::Array(Rc::new(Items { empty: VarArray::new().to_variant(), values }))
            },
        )
    }
}
