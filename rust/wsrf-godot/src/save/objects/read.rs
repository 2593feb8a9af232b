//! Reads the values of a state, and the rows of the objects that they lead to.

use super::imported::{self, RowKey};
use super::inline::Pairing;
use crate::engine::Diagnostics;
use crate::save::classes::ActorClasses;
use crate::save::defaults::Defaults;
use crate::save::enums::Enums;
use crate::save::site::Site;
use crate::save::{plain, resources};
use crate::state::capture::{Baseline, Paths};
use crate::state::value::table::Row;
use crate::state::value::{self, Method, NodeRef, ObjectChanges, ObjectRef, Value, Walker};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::{HashSet, VecDeque};
use std::rc::Rc;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::datum::{NodeBase, Token};
use wsrf_core::snapshot::text::is_outside_file;
use wsrf_core::snapshot::{ObjectName, SavedObject, Source};

const MISSING_NODE: &str = "a node that its level does not have now \
    (if play adds that node, give it a WsrfStateNode, or else exclude the variable)";

/// How the clause ends for a resource that an update has deleted.
pub(super) const NOT_FOUND: &str = "which cannot be found";

/// Which of a record's two lists of entries is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Baseline,
    State,
}

/// Reads the values of one state of one actor. Its errors are clauses that say what a value holds.
pub struct Reader<'a> {
    pub(super) baseline: &'a Baseline,
    pub(super) changes: ObjectChanges,
    pub(super) pairing: Pairing,
    /// What was left out of objects, each as a clause.
    pub(super) lost: Vec<String>,
    /// The objects that a new object has made for itself. Saved ones are restored into those.
    pub(super) spare: FxHashSet<ObjectRef>,
    /// A container of the baseline does not stand for a saved one of another element type.
    pub(super) keeps_saved_types: bool,
    /// How many of the nodes that have been read this version of the game does not have.
    pub(super) missing_nodes: usize,
    list: List,
    /// The list whose row or entry is being read.
    pub(super) present: List,
    waiting: VecDeque<Waiting>,
    /// Those of the variable or the element that is being read.
    pub(super) enums: Enums,
    pub(super) defaults: Defaults,
    /// The version of the game that wrote the row or the entry that is being read.
    pub(super) version: i64,
    pub(super) game_version: i64,
    pub(super) migrations: Vec<super::migrate::Migration>,
    taken: HashSet<ObjectName>,
    pub(super) classes: ActorClasses,
    paths: OnceCell<Rc<Paths>>,
    spares: OnceCell<FxHashMap<String, InstanceId>>,
}

/// A row that is to be read.
struct Waiting {
    row: Rc<SavedObject>,
    object: ObjectRef,
    site: Site,
    /// The object has been made for this row.
    is_new: bool,
    /// The row is this state's own.
    is_in_state: bool,
}

impl<'a> Reader<'a> {
    pub fn new(baseline: &'a Baseline, list: List) -> Self {
        let game_version = imported::with(|imported| imported.game_version);
        Self {
            baseline,
            changes: ObjectChanges::default(),
            pairing: Pairing::default(),
            lost: Vec::new(),
            spare: FxHashSet::default(),
            keeps_saved_types: false,
            missing_nodes: 0,
            list,
            present: list,
            waiting: VecDeque::new(),
            enums: Enums::default(),
            defaults: Defaults::None,
            version: game_version,
            game_version,
            migrations: Vec::new(),
            taken: HashSet::new(),
            classes: ActorClasses::default(),
            paths: OnceCell::new(),
            spares: OnceCell::new(),
        }
    }

    /// Reads an entry's value. `like` is the baseline's, which knows the types and lambdas that a
    /// save cannot name. `in_place` says that an array there keeps its identity.
    pub fn read(&mut self, bytes: &[u8], like: &Value, in_place: bool) -> Result<Value, String> {
        self.read_at(
            bytes,
            self.game_version,
            &Site { first: like.clone(), ..Site::default() },
            in_place,
        )
    }

    /// As [`Self::read`], for a value that this `version` of the game has saved.
    pub fn read_at(
        &mut self,
        mut bytes: &[u8],
        version: i64,
        site: &Site,
        in_place: bool,
    ) -> Result<Value, String> {
        (self.present, self.version, self.enums) = (self.list, version, site.enums.clone());
        self.defaults = site.defaults.clone();
        let value = self.value(&mut bytes, &site.first, in_place);
        self.read_rows();
        value
    }

    /// As [`Self::read`], for a value whose type the game may have changed since it was saved.
    pub fn read_as_saved(
        &mut self,
        bytes: &[u8],
        version: i64,
        site: &Site,
    ) -> Result<Value, String> {
        self.keeps_saved_types = true;
        self.read_at(bytes, version, site, true)
    }

    /// Reads a value that belongs to none of the baseline's fields, and fills the objects that are
    /// made for it. The baseline's own objects are not written to.
    pub fn read_alone(mut self, bytes: &[u8], defaults: Defaults) -> Option<Value> {
        let site = Site { defaults, ..Site::default() };
        let value = self.read_at(bytes, self.game_version, &site, false).ok()?;
        imported::write_pending();
        value::Objects::default().restore(&self.changes, false);
        Some(value)
    }

    /// Checks a value for one of the engine's properties against the memory that a load may ask for.
    pub fn check_size(
        &self,
        property: &str,
        saved: &Value,
        authored: &Value,
    ) -> Result<(), String> {
        imported::with(|imported| imported.sizes.allow(property, saved, authored))
    }

    /// Takes the clauses for what was left out of the objects that were read since the last call.
    pub fn take_lost(&mut self) -> Vec<String> {
        std::mem::take(&mut self.lost)
    }

    /// What the actor's own objects hold in this state.
    pub fn finish(mut self) -> ObjectChanges {
        // The way to one of them may lead through an object that another actor has read.
        let objects = &self.baseline.objects;
        let is_due = |table: &&Rc<value::Table>| objects.writes(table, self.list == List::State);
        let tables: Vec<_> =
            objects.tables().filter(|it| self.pairing.has_objects && is_due(it)).collect();
        for Row { object, .. } in tables.iter().flat_map(|table| table.rows()) {
            let row = object.name().and_then(|name| row_at((name, self.list == List::Baseline)));
            if let Some(row) = row.filter(|row| self.fits(row, &object.live())) {
                (self.enums, self.defaults) = Default::default();
                self.take(row, object, &Value::Skipped, false);
            }
        }
        self.read_rows();
        self.changes
    }

    /// Writes the objects that have been read, so that game code can look into them.
    pub fn write_objects(&mut self) {
        imported::write_pending();
        self.baseline.objects.restore(&self.changes, false);
    }

    /// Takes in what game code has made of the objects since [`Self::write_objects`]. `walker` has
    /// captured the values that it returned.
    pub fn read_objects_again(&mut self, walker: Walker, diagnostics: &mut Diagnostics) {
        if let Some(actor) = self.baseline.components[0].node() {
            self.changes = self.baseline.objects.diff(walker, &actor, diagnostics);
        }
    }

    pub(super) fn value(
        &mut self,
        bytes: &mut &[u8],
        like: &Value,
        in_place: bool,
    ) -> Result<Value, String> {
        let start = *bytes;
        Ok(match Token::read(bytes).map_err(|error| error.to_string())? {
            Token::Shared { uid, path } => {
                let resource = match find_resource(uid, path) {
                    Ok(resource) => resource,
                    Err(cause) => return self.copy_of(path, like).unwrap_or(Err(cause)),
                };
                // No copy of a built-in resource can be loaded to tell later what play has changed.
                if let Some(actor) =
                    self.baseline.components[0].node().filter(|_| path.contains("::"))
                    && ObjectRef::find(&resource.to_variant()).is_none_or(|it| it.row().is_none())
                {
                    value::Claims::note_resource(&resource.to_variant(), &actor);
                }
                Value::Shared(resource)
            }
            Token::Object(name) => self.object(name, like)?,
            Token::Node { base, path } => Value::Node(self.node(base, path)),
            Token::Enum { name, number, count } => {
                // A migration is there to say what has become of it.
                let found = self.enums[0]
                    .as_ref()
                    .map_or(Some(number), |it| it.number(name, number, count))
                    .or(self.keeps_saved_types.then_some(number));
                Value::Plain(
                    found
                        .ok_or_else(|| {
                            format!("the value {name:.64}, which its enum no longer has")
                        })?
                        .to_variant(),
                )
            }
            Token::Callable { method, bound, unbound } => {
                self.method(bytes, method, Some((bound, unbound)))?
            }
            Token::Signal(name) => self.method(bytes, name, None)?,
            Token::Unsaved if matches!(like, Value::Opaque(_)) => like.clone(),
            token @ (Token::Array { .. } | Token::Dictionary { .. } | Token::Private { .. }) => {
                self.inline(&token, start, bytes, like, in_place)?
            }
            token => {
                check_paths(&token, like)?;
                plain::read(&token).map(Value::Plain).unwrap_or_default()
            }
        })
    }

    fn node(&mut self, base: NodeBase, path: &str) -> NodeRef {
        let is_own =
            self.baseline.actor.is_some_and(|actor| base == NodeBase::Actor(actor.to_bytes()));
        let find = || {
            let component = self.paths.get_or_init(|| self.baseline.paths()).position(path);
            let spare = || {
                self.spares.get_or_init(|| self.baseline.spare_paths().collect()).get(path).copied()
            };
            component
                .and_then(|at| Some(self.baseline.components[at].handle()?.id()))
                .or_else(spare)
        };
        match is_own.then(find).flatten() {
            Some(id) => NodeRef::new(id),
            None => {
                let node = NodeRef::from_save(NodeAddress { base, path: path.to_owned() });
                if node.is_missing_from_level()
                    || base.actor().is_some_and(crate::save::lost_scenes::is_gone)
                {
                    self.missing_nodes += 1;
                }
                if node.is_missing_from_level() {
                    self.lose(MISSING_NODE.to_owned());
                }
                node
            }
        }
    }

    fn method(
        &mut self,
        bytes: &mut &[u8],
        name: &str,
        arguments: Option<(u32, u32)>,
    ) -> Result<Value, String> {
        let (bound, unbound) = arguments.unwrap_or_default();
        (self.enums, self.defaults) = Default::default();
        let target = self.value(bytes, &Value::Skipped, false)?;
        // A save chooses the method as well as its arguments, so any of those may be taken as a path.
        let like = Value::Plain("res://".to_variant());
        let bound =
            (0..bound).map(|_| self.value(bytes, &like, false)).collect::<Result<_, _>>()?;
        let (name, is_signal) = (name.into(), arguments.is_none());
        Ok(Value::Method(Rc::new(Method {
            target,
            name,
            bound,
            unbound: unbound.min(255),
            is_signal,
            is_from_save: true,
        })))
    }

    /// Has a row read, if this actor may write to its object and nobody has read it yet.
    pub(super) fn take(
        &mut self,
        row: Rc<SavedObject>,
        object: &ObjectRef,
        like: &Value,
        is_new: bool,
    ) {
        let (objects, table) = (&self.baseline.objects, object.row().map(|(table, _)| table));
        let is_of_list = row.is_baseline == (self.list == List::Baseline);
        let is_own = table.as_ref().is_some_and(|table| objects.writes(table, !row.is_baseline));
        // Whoever was given a file's resource may be the only one who still leads to its row.
        let is_due = match table {
            Some(_) if is_own => is_of_list && self.taken.insert(row.name),
            Some(table) if row.is_baseline || !(objects.has(&table) || table.is_in_file) => false,
            _ => imported::with(|imported| imported.taken.insert((row.name, row.is_baseline))),
        };
        if is_due {
            let is_in_state = is_own || row.is_baseline;
            let site = Site {
                first: like.clone(),
                enums: self.enums.clone(),
                defaults: self.defaults.clone(),
                ..Site::default()
            };
            self.waiting.push_back(Waiting {
                row,
                object: object.clone(),
                site,
                is_new,
                is_in_state,
            });
        }
    }

    fn read_rows(&mut self) {
        while let Some(Waiting { row, object, site, is_new, is_in_state }) =
            self.waiting.pop_front()
        {
            (self.version, self.enums, self.defaults) =
                (row.game_version, site.enums, site.defaults);
            self.present = if row.is_baseline { List::Baseline } else { List::State };
            let mut bytes = &row.value[..];
            let token = Token::read(&mut bytes).map_err(|error| error.to_string());
            match token.and_then(|token| {
                self.contents(&token, &mut bytes, (&object, &site.first), is_new, false)
            }) {
                Err(cause) => self.lost.push(cause),
                Ok(mut contents) => {
                    contents.is_read_only = row.source == Source::ReadOnly;
                    if is_in_state {
                        self.changes.insert(object, contents);
                    } else {
                        imported::with(|imported| imported.pending.push(Row { object, contents }));
                    }
                }
            }
        }
        self.migrate_objects();
    }
}

/// Refuses a text that the game could hand to `load()`, unless the game has that very text there.
fn check_paths(token: &Token, like: &Value) -> Result<(), String> {
    let texts = match token {
        Token::String(text) | Token::StringName(text) | Token::NodePath(text) => {
            std::slice::from_ref(text)
        }
        Token::PackedStrings(texts) => texts,
        _ => return Ok(()),
    };
    if let Some(uid) =
        texts.iter().find(|it| it.starts_with("uid://") && !resources::is_own_uid(it))
    {
        return Err(format!("the path \"{uid:.200}\", which leads out of res://"));
    }
    for text in texts.iter().filter(|text| is_outside_file(text, true)) {
        let own = if let Value::Plain(own) = like { crate::engine::texts(own) } else { Vec::new() };
        let is_a_path = own.iter().any(|it| it.starts_with("res://") || it.starts_with("uid://"));
        if is_outside_file(text, is_a_path) && own.iter().all(|own| own != text) {
            return Err(format!("the path \"{text:.200}\", which leads out of res://"));
        }
    }
    Ok(())
}

pub(super) fn row_at(key: RowKey) -> Option<Rc<SavedObject>> {
    imported::with(|imported| imported.rows.get(&key).cloned())
}

pub(super) fn find_resource(uid: i64, path: &str) -> Result<Gd<Resource>, String> {
    resources::find(uid, path).ok_or_else(|| format!("the resource \"{path}\", {NOT_FOUND}"))
}
