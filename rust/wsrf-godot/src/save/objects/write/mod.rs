//! Writes values, and collects the objects that they lead to into the save's table.

mod references;

use super::imported::{self, RowKey};
use super::{List, names};
use crate::actor::lifecycle::state;
use crate::engine::{Diagnostics, reflect};
use crate::save::classes::{self, ActorClasses};
use crate::save::site::Site;
use crate::save::sizes::Sizes;
use crate::save::{resources, values};
use crate::state::capture::{Baseline, Delta};
use crate::state::value::{self, Contents, ObjectRef, Table, Value, Walker, outside};
use crate::world;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;
use wsrf_core::StableId;
use wsrf_core::snapshot::{ObjectName, SavedObject, SavedRecord, Source};

/// The objects of one save.
#[derive(Default)]
pub struct ObjectWriter {
    rows: Vec<SavedObject>,
    /// Where each row lies, and whether the object's own actor has written it.
    positions: FxHashMap<RowKey, (usize, bool)>,
    names: FxHashMap<ObjectRef, (ObjectName, Option<StableId>, Source)>,
    given: FxHashSet<ObjectName>,
    /// Whether each shared table differs from its baseline.
    changed_tables: FxHashMap<*const Table, bool>,
    /// Whether each file's table is as it was authored, with those that it points into.
    untouched_tables: FxHashMap<*const Table, bool>,
    /// What each actor still holds, for those whose objects others point at.
    held: FxHashMap<StableId, FxHashSet<ObjectRef>>,
    /// The classes that no actor which holds such an object names so far, by row.
    unmakeable: FxHashMap<usize, String>,
    /// How many bytes have been written. Writing stops once that is over the limit, and encoding
    /// then refuses the save.
    size: usize,
    /// What a load would have to allocate for the properties so far.
    sizes: Sizes,
    /// The built-in resources that have a copy.
    copied: FxHashSet<InstanceId>,
    /// Why a load could not take what has been written.
    pub excess: Option<String>,
    /// How often more than an actor's own state has had a say in what was written.
    pub looks: u64,
    game_version: OnceCell<i64>,
}

/// Writes the values of one state of one actor.
pub struct StateWriter<'a> {
    all: &'a mut ObjectWriter,
    baseline: &'a Baseline,
    delta: &'a Delta,
    actor: StableId,
    list: List,
    waiting: VecDeque<(ObjectRef, List, Site)>,
    /// The built-in resources whose copies have yet to be written.
    to_copy: Vec<Gd<Resource>>,
    code: OnceCell<u32>,
    /// The list whose row or entry is being written.
    present: List,
    classes: ActorClasses,
    positions: OnceCell<FxHashMap<InstanceId, u32>>,
    paths: OnceCell<Rc<crate::state::capture::Paths>>,
    spares: OnceCell<FxHashMap<InstanceId, String>>,
    numbered: u64,
    /// A clause for each thing that could not be saved.
    lost: Vec<String>,
}

impl ObjectWriter {
    pub fn state<'a>(
        &'a mut self,
        baseline: &'a Baseline,
        delta: &'a Delta,
        actor: StableId,
        list: List,
    ) -> StateWriter<'a> {
        names::name_baseline(baseline, false);
        StateWriter {
            all: self,
            baseline,
            delta,
            actor,
            list,
            waiting: VecDeque::new(),
            to_copy: Vec::new(),
            code: OnceCell::new(),
            present: list,
            classes: ActorClasses::default(),
            positions: OnceCell::new(),
            paths: OnceCell::new(),
            spares: OnceCell::new(),
            numbered: 0,
            lost: Vec::new(),
        }
    }

    /// Whether a shared table differs from its baseline.
    pub fn is_changed(&mut self, table: &Rc<Table>) -> bool {
        *self.changed_tables.entry(Rc::as_ptr(table)).or_insert_with(|| table.is_worth_saving())
    }

    /// The table, with the rows of the last load that entries which were not read still refer to.
    /// `warn` gets a note for each class that cannot be made again.
    pub fn finish(
        mut self,
        records: &[SavedRecord],
        mut warn: impl FnMut(StableId, String),
    ) -> Vec<SavedObject> {
        self.rows.extend(super::rows::loaded_for(records, |key| self.positions.contains_key(key)));
        let mut unmakeable: Vec<_> = self.unmakeable.into_iter().collect();
        unmakeable.sort();
        let mut told = FxHashSet::default();
        for (row, class) in unmakeable.into_iter().filter(|(_, class)| told.insert(class.clone())) {
            warn(
                self.rows[row].actor,
                format!(
                    "it holds an object of the class {class}, which a load cannot make again. \
                 Give that script a class_name, or preload it in a constant of the actor's script"
                ),
            );
        }
        names::keep(self.names.into_keys().collect());
        classes::clear();
        self.rows
    }

    /// Whether the actor's present state leads to an object of its baseline.
    fn is_held_by(&mut self, actor: StableId, object: &ObjectRef) -> bool {
        self.held
            .entry(actor)
            .or_insert_with(|| held_by(actor).unwrap_or_default())
            .contains(object)
    }
}

fn held_by(actor: StableId) -> Option<FxHashSet<ObjectRef>> {
    let key = world::with(|world| world.records.find(actor))?;
    let (first, stored) = world::record(key, |record| {
        Some((
            Option::clone(&record.data.first).filter(|_| !record.is_destroyed())?,
            record.data.stored_state.clone(),
        ))
    })??;
    let delta = match stored {
        Some(stored) => stored.delta.clone(),
        None => state::present(key, &mut Diagnostics::default()).unwrap_or_default().delta,
    };
    Some(first.baseline.held_objects(&delta).into_keys().collect())
}

/// What a data node of another actor's baseline held, if it was freed when that left.
fn as_its_actor_left_it(object: &ObjectRef) -> Option<Contents> {
    let actor = object.row().filter(|_| object.is_unused())?.0.actor()?;
    world::with(|world| {
        let data = &world.records.get(world.records.find(actor)?)?.data;
        let changes = data.stored_state.as_ref().map(|it| it.delta.objects.clone());
        data.first.as_ref()?.baseline.objects.contents(object, &changes.unwrap_or_default())
    })
}

impl StateWriter<'_> {
    /// The objects that differ from the first baseline, and those that lead to one.
    pub fn changed_objects(&mut self) -> FxHashSet<ObjectRef> {
        let objects = &self.baseline.objects;
        let mut is_changed = |table: &Rc<Table>| {
            self.list == List::State && !objects.writes(table, true) && self.all.is_changed(table)
        };
        let shared: FxHashSet<_> =
            objects.tables().filter(|table| is_changed(table)).map(Rc::as_ptr).collect();
        if shared.is_empty() && self.delta.objects.is_empty() {
            return FxHashSet::default();
        }
        self.all.looks += u64::from(!shared.is_empty());
        let holders = self.baseline.held_objects(self.delta);
        let is_changed = |object: &&ObjectRef| {
            self.delta.objects.get(object).is_some()
                || object.row().is_some_and(|(table, _)| shared.contains(&Rc::as_ptr(&table)))
        };
        let (mut waiting, mut changed) =
            (holders.keys().filter(is_changed).collect::<Vec<_>>(), FxHashSet::default());
        while let Some(object) = waiting.pop() {
            if changed.insert(object.clone()) {
                waiting.extend(&holders[object]);
            }
        }
        changed
    }

    /// One entry's value, and a clause for each thing in it or in its objects that is not saved.
    pub fn write(&mut self, value: &Value, site: &Site) -> (Vec<u8>, Vec<String>) {
        // Most values fit, a transform too.
        let mut bytes = Vec::with_capacity(64);
        self.present = self.list;
        values::write(value, site, &mut bytes, self);
        self.all.size += bytes.len();
        self.write_rows();
        // A copy is written only in case its file loses the resource, so nothing is lost.
        let lost = self.lost.len();
        while let Some(resource) = self.to_copy.pop() {
            self.write_copy(&resource);
            self.write_rows();
        }
        self.lost.truncate(lost);
        self.lost.sort();
        self.lost.dedup();
        (bytes, std::mem::take(&mut self.lost))
    }

    fn write_rows(&mut self) {
        while let Some((object, list, site)) = self.waiting.pop_front() {
            self.write_row(&object, list, site);
        }
    }

    /// Writes all of a built-in resource, so that an item outlasts the chest that it was built into.
    fn write_copy(&mut self, resource: &Gd<Resource>) {
        let (live, name, mut value) = (
            resource.to_variant(),
            ObjectName::COPY.then(resource.get_path().to_string()),
            Vec::new(),
        );
        let contents = Contents::read(&live, &mut Walker::deep());
        if let Some(contents) =
            contents.ok().filter(|_| !self.all.positions.contains_key(&(name, false)))
        {
            self.present = List::State;
            let first = ObjectRef::find(&live).map(Value::Object).unwrap_or_default();
            values::write_contents(
                &live,
                &contents,
                &Site { first, ..Site::default() },
                &mut value,
                self,
            );
            self.all.size += value.len();
            self.all.positions.insert((name, false), (self.all.rows.len(), true));
            let game_version = *self.all.game_version.get_or_init(crate::save::game_version);
            self.all.rows.push(SavedObject {
                name,
                is_baseline: false,
                actor: self.actor,
                source: Source::Actor,
                game_version,
                value,
            });
        }
    }

    /// What this state says that the object holds. `None` if only the instance itself can tell.
    fn own_contents(&self, object: &ObjectRef, list: List) -> Option<Contents> {
        let (objects, changes) = (&self.baseline.objects, &self.delta.objects);
        let is_own = match object.row() {
            _ if list == List::Baseline => true,
            Some((table, _)) => objects.writes(&table, true),
            None => !changes.is_borrowed(object),
        };
        (list == self.list && is_own).then(|| objects.contents(object, changes)).flatten()
    }

    fn write_row(&mut self, object: &ObjectRef, list: List, site: Site) {
        let (name, named_by, source) = self.all.names[object].clone();
        let own = self.own_contents(object, list);
        self.present = if own.is_some() { list } else { List::State };
        self.all.looks +=
            u64::from(own.is_none() || matches!(source, Source::File(_) | Source::Outside));
        let (key, live) = ((name, self.present == List::Baseline), object.live());
        let written = self.all.positions.get(&key).copied();
        if let Some((row, _)) = written.filter(|(_, is_own)| *is_own || own.is_none()) {
            if self.all.unmakeable.contains_key(&row) && self.unmakeable_class(&live).is_none() {
                self.all.unmakeable.remove(&row);
                self.all.rows[row].actor = self.actor;
            }
            return;
        }
        let is_own = own.is_some();
        let present =
            || Contents::read(&live, &mut Walker::deep()).map(|it| it.without_authored(object));
        let known = own.or_else(|| as_its_actor_left_it(object));
        let contents = known.map_or_else(present, Ok).unwrap_or_else(|cause| {
            // What an autoload holds is not this actor's to save.
            self.all.excess = self
                .all
                .excess
                .take()
                .or((source != Source::Outside).then(|| value::too_big(&cause)));
            Contents::default()
        });
        if site.is_variable && matches!(&source, Source::File(file) if file.path.contains("::")) {
            values::References::keep_copy(self, &live.to());
        }
        let mut value = Vec::new();
        // What an autoload holds is written only in case it is not there later, so nothing is lost.
        let lost = self.lost.len();
        values::write_contents(&live, &contents, &site.of_row(object), &mut value, self);
        self.lost.truncate(if source == Source::Outside { lost } else { usize::MAX });
        self.all.size += value.len();
        let at = written.map_or(self.all.rows.len(), |(at, _)| at);
        self.all.unmakeable.remove(&at);
        if name.is_numbered()
            && let Some(class) = self.unmakeable_class(&live)
        {
            self.all.unmakeable.insert(at, class);
            self.all.looks += 1;
        }
        let row = SavedObject {
            name,
            is_baseline: key.1,
            actor: named_by.unwrap_or(self.actor),
            source,
            game_version: *self.all.game_version.get_or_init(crate::save::game_version),
            value,
        };
        self.all.positions.insert(key, (at, is_own));
        if written.is_some() { self.all.rows[at] = row } else { self.all.rows.push(row) }
    }

    fn unmakeable_class(&mut self, live: &Variant) -> Option<String> {
        let script = reflect::script_of(&value::object(live)?)?;
        crate::actor::statics::note(&script);
        let name = self.classes.name_of(&script, self.baseline);
        match self.classes.find(&name, self.baseline) {
            Some(_) => self.classes.add(&script),
            None if name.is_empty() => {
                return Some("of a script that has no file".into());
            }
            None => return Some(format!("\"{}\"", classes::shown(&name))),
        }
        None
    }

    fn name(&mut self, object: &ObjectRef) -> Option<(ObjectName, Option<StableId>, Source)> {
        let (live, table) = (object.live(), object.row().map(|(table, _)| table));
        if let Some(path) = value::path_of(&live) {
            let name = object.name().unwrap_or_else(|| ObjectName::FILE.then(&path));
            return Some((name, None, Source::File(resources::name_of(&path).ok()?)));
        }
        let source = if value::is_read_only(&live) { Source::ReadOnly } else { Source::Actor };
        let owner = table
            .as_ref()
            .filter(|table| !self.baseline.objects.has(table))
            .and_then(|table| Some((table.actor()?, table)));
        if let Some((owner, table)) = owner {
            if table.all_holders(|it| it.actor == Some(owner))
                && !self.all.is_held_by(owner, object)
            {
                // It has changed hands, so a load must not look for it in its first actor.
                return Some((self.number(), None, source));
            }
            if let Some(first) = names::baseline_of(owner) {
                names::name_baseline(&first.baseline, false);
            }
        }
        let may_be_outside = table.is_none()
            && self.delta.objects.get(object).is_none()
            && value::count_holders(&live) > 1;
        let actor = self.baseline.components[0].node();
        if let Some(name) =
            may_be_outside.then(|| outside::name_of(object.key(), actor.as_ref())).flatten()
        {
            return Some((name, None, Source::Outside));
        }
        let name = object.name().unwrap_or_else(|| self.number());
        if object.name().is_none() {
            names::give(name, object, None);
        }
        Some((name, names::find(name).and_then(|(_, actor)| actor), source))
    }

    /// A name that nothing has, in memory or in what was loaded.
    fn number(&mut self) -> ObjectName {
        loop {
            self.numbered += 1;
            let name = ObjectName::numbered(self.actor, self.numbered);
            let is_loaded = imported::with(|it| {
                [false, true].iter().any(|&list| it.rows.contains_key(&(name, list)))
            });
            if !is_loaded && names::find(name).is_none() && self.all.given.insert(name) {
                return name;
            }
        }
    }
}
