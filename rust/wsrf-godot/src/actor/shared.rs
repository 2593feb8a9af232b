//! Decides about the objects that others may hold too: those that several actors share, the
//! resources of files, and what an actor has given away.

use std::cell::LazyCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::Key;

use crate::engine::IsA;
use crate::engine::{self, marker_index};
use crate::state::value::table::{self, Holder};
use crate::state::value::{LiveKey, Table, outside};
use crate::world;

/// The changed tables of some actors that are about to be reset.
#[derive(Default)]
pub struct Shared {
    writable: Vec<Rc<Table>>,
    /// Somebody else holds these, so nothing writes to them until this is dropped.
    withheld: Vec<Rc<Table>>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.withheld.iter().for_each(|table| table.is_withheld.set(false));
    }
}

/// The tables that are not simply one of these actors' own, and those that `owned_resources` names.
fn tables_of(actors: &[Key]) -> (Vec<Rc<Table>>, FxHashSet<*const Table>) {
    let (mut seen, mut tables, mut owned) =
        (FxHashSet::default(), Vec::new(), FxHashSet::default());
    world::with(|world| {
        let actors = if table::is_any_shared() { actors } else { &[] };
        for first in actors.iter().filter_map(|&key| world.records.get(key)?.data.first.as_ref()) {
            let objects = &first.baseline.objects;
            let shared = objects.tables().filter(|table| !objects.writes(table, true));
            tables.extend(shared.filter(|table| seen.insert(Rc::as_ptr(table))).cloned());
            owned.extend(objects.owned_tables().map(|table| Rc::as_ptr(&table)));
        }
    });
    (tables, owned)
}

impl Shared {
    /// A table is reset only if all who hold it are among `actors`.
    pub fn for_reset(actors: &[Key]) -> Self {
        let (mut tables, owned) = tables_of(actors);
        tables.retain(|table| table.has_changed());
        let selected = LazyCell::new(|| FxHashSet::from_iter(actors.iter().copied()));
        let others = LazyCell::new(|| held_by_others(&selected));
        // An actor that stays dead has no use for the object.
        let agrees = |holder: &Holder| {
            let find = |world: &mut world::World| {
                world.records.find(holder.actor?).filter(|&it| {
                    world.records.get(it).is_some_and(|it| !it.is_destroyed() && !it.is_implicit())
                })
            };
            world::with(find).is_none_or(|key| selected.contains(&key))
        };
        let is_free = |table: &Table| {
            table
                .rows()
                .iter()
                .filter(|row| row.has_changed())
                .all(|row| !others.contains(&row.object.key()))
        };
        let is_writable = |table: &Rc<Table>| {
            owned.contains(&Rc::as_ptr(table))
                || (table.all_holders(agrees)
                    && (!(table.is_in_file || crate::actor::implicit::is_on()) || is_free(table)))
        };
        let (writable, withheld): (_, Vec<_>) = tables.into_iter().partition(is_writable);
        withheld.iter().for_each(|table| table.is_withheld.set(true));
        Self { writable, withheld }
    }

    /// A load puts back the tables of any of its actors, and then writes what the save has for them.
    pub fn for_load(actors: &[Key]) -> Self {
        for view in actors.iter().filter_map(|&key| world::view(key, wsrf_core::Target::Baseline)) {
            if view.first.baseline.is_scripted() {
                view.first.baseline.note_files();
            }
        }
        let (mut tables, _) = tables_of(actors);
        tables.extend(table::unheld());
        tables.iter().for_each(|table| table.is_withheld.set(true));
        Self { writable: tables.clone(), withheld: tables }
    }

    /// Runs game code.
    pub fn restore(&self) {
        self.writable.iter().filter(|table| table.has_changed()).for_each(|table| table.restore());
    }
}

/// All that anything holds but these actors. What is drawn, such as a HUD, only shows the data of others.
fn held_by_others(actors: &FxHashSet<Key>) -> FxHashSet<LiveKey> {
    let root = engine::tree().and_then(|tree| tree.get_root());
    let (mut waiting, mut holders) =
        (Vec::from_iter(root.map(|root| (root.upcast::<Node>(), true))), Vec::new());
    while let Some((node, is_in_holder)) = waiting.pop() {
        let key = marker_index::ACTORS
            .has_explicit(&node)
            .then(|| world::with(|world| world.key_of(node.instance_id())))
            .flatten();
        let is_view = || node.is_a("Control") || node.is_a("CanvasLayer");
        let is_holder =
            key.map_or_else(|| is_in_holder && !is_view(), |key| !actors.contains(&key));
        waiting.extend(
            engine::children(&node)
                .filter(|it| !it.is_queued_for_deletion())
                .map(|child| (child, is_holder)),
        );
        holders.extend((is_holder && engine::raw::script_id(&node).is_some()).then_some(node));
    }
    let mut stored = Vec::new();
    world::with(|world| {
        let others =
            world.records.iter().filter(|(key, it)| !actors.contains(key) && !it.is_destroyed());
        for delta in others.filter_map(|(_, it)| Some(&it.data.stored_state.as_ref()?.delta)) {
            let in_objects = delta.objects.rows().iter().flat_map(|row| &*row.contents.values);
            for value in delta.changes.iter().map(|it| &it.value).chain(in_objects) {
                value.objects(|object| stored.push(object.live()));
            }
        }
    });
    let mut held = outside::reached_from(&holders);
    held.extend(outside::reached_through(stored).into_keys());
    held
}

/// An object that one of the `givers` has given to a holder that is not among `actors` stays with
/// that, and the giver's baseline gets another. Runs game code.
pub fn renew_given_objects(givers: &[Key], actors: &[Key]) {
    let selected = LazyCell::new(|| FxHashSet::from_iter(actors.iter().copied()));
    let others = LazyCell::new(|| held_by_others(&selected));
    let firsts: Vec<_> = world::with(|world| {
        let living =
            givers.iter().filter_map(|&key| world.records.get(key)).filter(|it| it.has_node());
        living.filter_map(|it| Option::clone(&it.data.first)).collect()
    });
    let let_go: Vec<_> = firsts.iter().flat_map(|first| first.baseline.objects_let_go()).collect();
    let given: Vec<_> =
        let_go.into_iter().filter(|object| others.contains(&object.key())).collect();
    given.iter().for_each(|object| object.renew());
}

/// What play has written to the files that these actors hold.
pub fn played_files(actors: &[Key]) -> Vec<table::Row> {
    tables_of(actors)
        .0
        .iter()
        .filter(|table| table.is_in_file)
        .flat_map(|table| table.played())
        .collect()
}

/// What some shared tables held before any setter of their actors ran.
#[derive(Default)]
pub struct Noted(Vec<(Rc<Table>, Vec<table::Row>)>);

impl Noted {
    /// With `skips_withheld`, a setter has the last word on what the operation may not write itself.
    pub fn of(actors: &[Key], skips_withheld: bool) -> Self {
        let tables = tables_of(actors)
            .0
            .into_iter()
            .filter(|table| !(skips_withheld && table.is_withheld.get()));
        Self(tables.map(|table| (table.clone(), table.changed_rows().collect())).collect())
    }

    /// `later` has been written to them on purpose since. Runs game code.
    pub fn restore(self, later: Vec<table::Row>) {
        let changed = self.0.iter().flat_map(|(_, changed)| changed).chain(&later);
        let changed: rustc_hash::FxHashMap<_, _> =
            changed.map(|row| (row.object.key(), &row.contents)).collect();
        for row in self.0.iter().flat_map(|(table, _)| table.rows()) {
            changed.get(&row.object.key()).unwrap_or(&&row.contents).write(&row.object.live());
        }
    }
}
