//! Reads values, and finds or makes the objects that they lead to.

use super::imported::{self, RowKey};
use super::inline::Pairing;
use super::names;
use crate::blueprint::Blueprint;
use crate::capture::Baseline;
use crate::engine::{Diagnostics, reflect};
use crate::save::classes::{self, ActorClasses, Class};
use crate::save::slot;
use crate::save::{plain, resources};
use crate::value::node_ref::NodeAddress;
use crate::value::table::Row;
use crate::value::{
    self, Claims, Method, NodeRef, ObjectChanges, ObjectRef, Value, Walker, outside,
};
use crate::world;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::{HashSet, VecDeque};
use std::rc::Rc;
use wsrf_core::StableId;
use wsrf_core::snapshot::datum::{self, NodeBase, Token};
use wsrf_core::snapshot::{ObjectName, SavedObject, Source};

const MISSING_NODE: &str = "a node that its level does not have now \
    (if play adds that node, give it a WsrfStateNode, or else exclude the variable)";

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
    keeps_saved_types: bool,
    list: List,
    /// The list whose row or entry is being read.
    present: List,
    /// Each row to read, its object, whether that is new, and whether it is this state's own.
    waiting: VecDeque<(Rc<SavedObject>, ObjectRef, bool, bool)>,
    taken: HashSet<ObjectName>,
    classes: ActorClasses,
    components: OnceCell<FxHashMap<String, InstanceId>>,
}

impl<'a> Reader<'a> {
    pub fn new(baseline: &'a Baseline, list: List) -> Self {
        Self {
            baseline,
            changes: ObjectChanges::default(),
            pairing: Pairing::default(),
            lost: Vec::new(),
            spare: FxHashSet::default(),
            keeps_saved_types: false,
            list,
            present: list,
            waiting: VecDeque::new(),
            taken: HashSet::new(),
            classes: ActorClasses::default(),
            components: OnceCell::new(),
        }
    }

    /// Reads an entry's value. `like` is the baseline's, which knows the types and lambdas that a
    /// save cannot name. `in_place` says that an array there keeps its identity.
    pub fn read(
        &mut self,
        mut bytes: &[u8],
        like: &Value,
        in_place: bool,
    ) -> Result<Value, String> {
        self.present = self.list;
        let value = self.value(&mut bytes, like, in_place);
        self.read_rows();
        value
    }

    /// As [`Self::read`], for a value whose type the game may have changed since it was saved.
    pub fn read_as_saved(&mut self, bytes: &[u8], like: &Value) -> Result<Value, String> {
        self.keeps_saved_types = true;
        self.read(bytes, like, true)
    }

    /// Reads a value that belongs to none of the baseline's fields, and fills the objects that are
    /// made for it. The baseline's own objects are not written to.
    pub fn read_alone(mut self, bytes: &[u8]) -> Option<Value> {
        let value = self.read(bytes, &Value::Skipped, false).ok()?;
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
            row.filter(|row| self.fits(row, &object.live()))
                .into_iter()
                .for_each(|row| self.take(row, object, false));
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
            Token::Shared { uid, path } => Value::Shared(find_resource(uid, path)?),
            Token::Object(name) => self.object(name, like)?,
            Token::Node { base, path } => Value::Node(self.node(base, path)),
            Token::Callable { method, bound, unbound } => {
                self.method(bytes, method, Some((bound, unbound)))?
            }
            Token::Signal(name) => self.method(bytes, name, None)?,
            Token::Unsaved if matches!(like, Value::Opaque(_)) => like.clone(),
            token @ (Token::Array { .. } | Token::Dictionary { .. } | Token::Private { .. }) => {
                self.inline(&token, start, bytes, like, in_place)?
            }
            token => plain::read(&token).map(Value::Plain).unwrap_or_default(),
        })
    }

    fn node(&mut self, base: NodeBase, path: &str) -> NodeRef {
        let is_own =
            self.baseline.actor.is_some_and(|actor| base == NodeBase::Actor(actor.to_bytes()));
        let components = || {
            let all = self.baseline.paths().into_iter().zip(&self.baseline.components);
            all.filter_map(|(path, component)| Some((path, component.handle()?.id()))).collect()
        };
        match is_own.then(|| self.components.get_or_init(components).get(path)).flatten() {
            Some(&id) => NodeRef::new(id),
            None => {
                let node = NodeRef::from_save(NodeAddress { base, path: path.to_owned() });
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
        let target = self.value(bytes, &Value::Skipped, false)?;
        let bound = (0..bound)
            .map(|_| self.value(bytes, &Value::Skipped, false))
            .collect::<Result<_, _>>()?;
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

    fn object(&mut self, name: ObjectName, like: &Value) -> Result<Value, String> {
        let row = row_at((name, self.present == List::Baseline)).or_else(|| row_at((name, false)));
        let row = row.ok_or("an object that the save does not have")?;
        self.pairing.has_objects = true;
        names::name_baseline(self.baseline, false);
        let known = match &row.source {
            Source::File(file) => {
                let resource = find_resource(file.uid, &file.path)?;
                let Some(known) = self.in_table(&row, &resource.to_variant()) else {
                    return Ok(Value::Shared(resource));
                };
                Some(known)
            }
            Source::Outside => {
                let live = outside::find(name, self.baseline.components[0].node().as_ref());
                match live.filter(|live| self.fits(&row, live)).as_ref().and_then(ObjectRef::of) {
                    Some(object) => return Ok(Value::Object(object)),
                    None => imported::with(|imported| imported.instances.get(&name).cloned()),
                }
            }
            Source::Actor | Source::ReadOnly => self.find(&row),
        };
        let is_new = known.is_none();
        let object = known.map_or_else(|| self.make(&row, like), Ok)?;
        drop(imported::with(|imported| imported.instances.insert(name, object.clone())));
        self.take(row, &object, is_new);
        Ok(Value::Object(object))
    }

    /// The resource of a file as an object that a load may write to, if it is one.
    fn in_table(&mut self, row: &SavedObject, live: &Variant) -> Option<ObjectRef> {
        if !self.fits(row, live) {
            return None;
        }
        let find = || ObjectRef::find(live).and_then(|it| Some((it.row()?.0, it)));
        let (table, object) = find().or_else(|| {
            // An item that was picked up may be read long before the level that it came from.
            Claims::note_built_in(live, &self.baseline.components[0].node()?);
            find()
        })?;
        if table.is_built_in() && table.all_holders(|_| false) {
            imported::with(|imported| imported.built_in.push(table));
        }
        Some(object)
    }

    fn find(&mut self, row: &SavedObject) -> Option<ObjectRef> {
        if let Some(known) = imported::with(|imported| imported.instances.get(&row.name).cloned()) {
            return Some(known);
        }
        let is_missing = || names::find(row.name).is_none_or(|(it, _)| it.row().is_none());
        if let Some(first) = (!row.name.is_numbered() && is_missing())
            .then(|| names::baseline_of(row.actor))
            .flatten()
        {
            names::name_baseline(&first.baseline, false);
            is_missing().then(|| names::name_baseline(&first.baseline, true));
        }
        let is_fixed = |it: &ObjectRef| it.row().is_none() && value::is_read_only(&it.live());
        names::find(row.name)
            .map(|(it, _)| it)
            .filter(|it| !is_fixed(it) && self.fits(row, &it.live()))
    }

    fn fits(&mut self, row: &SavedObject, live: &Variant) -> bool {
        datum::tokens(&row.value).next().is_some_and(|token| self.is_kind_of(&token, live))
    }

    /// Whether what `token` opens can be written to `live`.
    pub(super) fn is_kind_of(&mut self, token: &Token, live: &Variant) -> bool {
        match (token, live.try_to::<Gd<RefCounted>>()) {
            _ if self.keeps_saved_types && slot::has_other_types(token, live) => false,
            (Token::Array { .. }, _) => live.get_type() == VariantType::ARRAY,
            (Token::Dictionary { .. }, _) => live.get_type() == VariantType::DICTIONARY,
            (Token::Private { class, script, .. }, Ok(object)) => {
                // A script that has been renamed or moved is taken to be the one that the object has.
                let is_script = match reflect::script_of(&object) {
                    None => script.is_empty(),
                    Some(own) => {
                        !script.is_empty()
                            && self
                                .classes
                                .find(script, self.baseline)
                                .is_none_or(|it| it.script == own)
                    }
                };
                is_script && object.get_class() == *class
            }
            _ => false,
        }
    }

    fn make(&mut self, row: &SavedObject, like: &Value) -> Result<ObjectRef, String> {
        let token = datum::tokens(&row.value).next().ok_or("a damaged object")?;
        let is_spare = |like: &ObjectRef| {
            // A node that is not an actor has no names for its objects.
            let is_own = like.row().is_some_and(|(it, _)| {
                self.baseline.actor.is_none() && self.baseline.objects.writes(&it, true)
            });
            (is_own || self.spare.contains(like))
                && like.name().is_none()
                && !value::is_read_only(&like.live())
        };
        let spare = if let Value::Object(like) = like {
            Some(like).filter(|it| is_spare(it)).cloned()
        } else {
            None
        };
        let object = match spare.filter(|spare| self.is_kind_of(&token, &spare.live())) {
            Some(spare) => spare,
            None => self.instantiate(&token, like, Some(row))?,
        };
        names::give(row.name, &object, Some(row.actor).filter(|_| !row.name.is_numbered()));
        Ok(object)
    }

    /// A new object or empty container of the kind that `token` opens.
    pub(super) fn instantiate(
        &mut self,
        token: &Token,
        like: &Value,
        row: Option<&SavedObject>,
    ) -> Result<ObjectRef, String> {
        let live = match *token {
            Token::Private { class, script, len } => {
                imported::with(|imported| imported.sizes.add_object(0))?;
                let found = self.class(script, like, row);
                let made = (script.is_empty() || found.is_some())
                    .then(|| classes::make(class, found.as_ref()))
                    .flatten();
                let object = made.as_ref().and_then(|made| made.try_to::<Gd<RefCounted>>().ok());
                let unsaved = object
                    .map_or(0, |it| value::members_of(&it).len().saturating_sub(len as usize));
                imported::with(|imported| imported.sizes.add_object(unsaved))?;
                made.ok_or_else(|| format!("a {class:.64} that cannot be made again, as when its script has no class_name"))?
            }
            _ => self.empty(token, like),
        };
        ObjectRef::of(&live).ok_or_else(|| "a damaged object".to_owned())
    }

    pub(super) fn empty(&mut self, token: &Token, like: &Value) -> Variant {
        slot::make_empty(token, like, |name| {
            self.classes.find(name, self.baseline).map(|it| it.script)
        })
    }

    fn class(&mut self, name: &str, like: &Value, row: Option<&SavedObject>) -> Option<Class> {
        let of_like = || {
            Some(classes::name_of(&reflect::script_of(
                &like.to_variant().try_to::<Gd<RefCounted>>().ok()?,
            )?))
        };
        let name = if name == classes::NAMELESS { of_like()? } else { name.to_owned() };
        let of_its_actor = || class_of_actor(&name, row?.actor);
        let class = (!name.is_empty())
            .then(|| self.classes.find(&name, self.baseline).or_else(of_its_actor))??;
        self.classes.add(&class.script);
        Some(class)
    }

    /// Has a row read, if this actor may write to its object and nobody has read it yet.
    fn take(&mut self, row: Rc<SavedObject>, object: &ObjectRef, is_new: bool) {
        let (objects, table) = (&self.baseline.objects, object.row().map(|(table, _)| table));
        let is_of_list = row.is_baseline == (self.list == List::Baseline);
        let is_own = table.as_ref().is_some_and(|table| objects.writes(table, !row.is_baseline));
        // Whoever was given a built-in resource may be the only one who still leads to its row.
        let is_carried = |table: &value::Table| {
            table.is_built_in() && datum::tokens(&row.value).nth(1).is_some()
        };
        let is_due = match table {
            Some(_) if is_own => is_of_list && self.taken.insert(row.name),
            Some(table) if row.is_baseline || !(objects.has(&table) || is_carried(&table)) => false,
            _ => imported::with(|imported| imported.taken.insert((row.name, row.is_baseline))),
        };
        if is_due {
            let is_in_state = is_own || row.is_baseline;
            self.waiting.push_back((row, object.clone(), is_new, is_in_state));
        }
    }

    fn read_rows(&mut self) {
        while let Some((row, object, is_new, is_in_state)) = self.waiting.pop_front() {
            self.present = if row.is_baseline { List::Baseline } else { List::State };
            let mut bytes = &row.value[..];
            let token = Token::read(&mut bytes).map_err(|error| error.to_string());
            match token.and_then(|token| self.contents(&token, &mut bytes, &object, is_new, false))
            {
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
    }
}

/// The class, if the scripts of another actor name it. That actor may be one that the same load
/// has yet to spawn.
fn class_of_actor(name: &str, actor: StableId) -> Option<Class> {
    if let Some(first) = names::baseline_of(actor) {
        return ActorClasses::default().find(name, &first.baseline);
    }
    let scene = world::with(|world| {
        match &*world.records.get(world.records.find(actor)?)?.data.blueprint {
            Blueprint::File(scene) => Some(scene.clone()),
            _ => None,
        }
    })?;
    classes::find_in_scene(name, &scene)
}

fn row_at(key: RowKey) -> Option<Rc<SavedObject>> {
    imported::with(|imported| imported.rows.get(&key).cloned())
}

fn find_resource(uid: i64, path: &str) -> Result<Gd<Resource>, String> {
    resources::find(uid, path)
        .ok_or_else(|| format!("the resource \"{path}\", which cannot be found"))
}
