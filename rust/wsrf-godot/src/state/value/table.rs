//! The baselines of objects, and the actors that they belong to.

use super::Walker;
use super::identity::{ObjectRef, Owner};
use super::{Contents, NodeRef, Value};
use crate::runtime::runtime;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use wsrf_core::StableId;

/// One object, and what it held.
#[derive(Clone)]
pub struct Row {
    pub object: ObjectRef,
    pub contents: Contents,
}

impl Row {
    /// The object, if it has a script.
    pub(super) fn scripted(&self) -> Option<godot::obj::InstanceId> {
        let id = self.object.with_live(crate::engine::internals::object_id)?;
        crate::engine::raw::script_id_of(id).map(|_| id)
    }

    /// Whether the game has changed the object since.
    pub fn has_changed(&self) -> bool {
        !self.object.with_live(|live| self.contents.compare(live, super::Comparison::ToCapture))
    }

    /// Whether writing it would change nothing.
    pub fn matches(&self) -> bool {
        self.object.with_live(|live| self.contents.matches(live))
    }

    /// Writes what differs, in place. Returns whether anything did.
    pub fn write(&self) -> bool {
        let is_done = self.object.is_container() && !self.contents.is_read_only && self.matches();
        !is_done && self.contents.write(&self.object.live())
    }
}

/// Objects that belong to the same actors, as they were when the first of those had its baseline
/// taken. A table is stored once, however many actors share it.
#[derive(Default)]
pub struct Table {
    rows: OnceCell<Box<[Row]>>,
    /// Its actor made these objects. Another actor that points at one does not share it.
    pub(super) is_exclusive: bool,
    /// Its first object is a resource of a file, which outlives the actors that hold it.
    pub is_in_file: bool,
    /// Some row holds a node.
    pub(super) has_nodes: Cell<bool>,
    /// Some row's object has a script.
    pub(super) has_scripts: Cell<bool>,
    /// Shared tables that its rows point into. Whoever shares this one shares those too.
    pub(super) links: RefCell<Vec<Weak<Table>>>,
    /// The nodes that play has put into its objects. Holding them keeps their addresses for a reload.
    pub(super) located: RefCell<Vec<NodeRef>>,
    /// The rows and members in which its file differs from it. That is found out for the first save.
    pub(super) unlike_file: OnceCell<FxHashSet<(usize, usize)>>,
    /// The operation under way must not write to it, because of somebody who holds it.
    pub is_withheld: Cell<bool>,
    holders: RefCell<Holders>,
}

/// A table mostly has one holder, which then needs no map.
#[derive(Default)]
struct Holders {
    first: Option<Holder>,
    others: FxHashMap<u64, Holder>,
}

/// One baseline that has a table.
#[derive(Clone)]
pub struct Holder {
    number: u64,
    /// `None` for nodes that are not an actor of their own.
    pub actor: Option<StableId>,
    pub(super) root: NodeRef,
}

impl Holder {
    pub(super) fn new(actor: Option<StableId>, root: NodeRef) -> Self {
        Self {
            number: runtime().value.holders_made.replace(runtime().value.holders_made.get() + 1),
            actor,
            root,
        }
    }

    /// Whether both stand for one actor.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.number == other.number || self.root.id() == other.root.id()
    }
}

/// False if no operation needs to look for shared tables.
pub fn is_any_shared() -> bool {
    runtime().value.is_any_shared.get()
}

/// The tables of files' resources that no actor holds.
pub fn unheld() -> Vec<Rc<Table>> {
    runtime()
        .value
        .file_tables
        .read(|all| all.iter().filter(|it| it.all_holders(|_| false)).cloned().collect())
}

/// Lets go of the files that no actor holds, unless play has changed them.
pub fn drop_unused() {
    let mut unused = unheld();
    // Play may yet change one that the game still has.
    let is_in_use = |table: &Table| {
        table.rows().first().is_some_and(|it| super::count_holders(&it.object.live()) > 0)
    };
    unused
        .retain(|table| Rc::strong_count(table) == 2 && !is_in_use(table) && !table.has_changed());
    let unused: FxHashSet<_> = unused.iter().map(Rc::as_ptr).collect();
    drop(
        runtime()
            .value
            .file_tables
            .with(|all| Vec::from_iter(all.extract_if(.., |it| unused.contains(&Rc::as_ptr(it))))),
    );
}

impl Table {
    pub(super) fn new(is_exclusive: bool, is_in_file: bool) -> Rc<Self> {
        let table = Rc::new(Self { is_exclusive, is_in_file, ..Self::default() });
        if is_in_file {
            runtime().value.is_any_shared.set(true);
            runtime().value.file_tables.with(|all| all.push(table.clone()));
        }
        table
    }

    pub fn rows(&self) -> &[Row] {
        self.rows.get().map_or(&[], |rows| rows)
    }

    pub(super) fn fill(&self, rows: Vec<Row>) {
        for value in rows.iter().flat_map(|row| &*row.contents.values) {
            value.visit(&mut |value| {
                if let Value::Node(node) = value {
                    self.has_nodes.set(true);
                    // An actor locates those of its own objects' nodes that are not its components.
                    if !self.is_exclusive && !node.has_address() {
                        node.locate();
                    }
                }
            });
        }
        self.has_scripts.set(rows.iter().any(|row| row.scripted().is_some()));
        self.rows.get_or_init(|| rows.into());
    }

    /// Whether `test` holds for each baseline that has this table.
    pub fn all_holders(&self, test: impl FnMut(&Holder) -> bool) -> bool {
        let holders = self.holders.borrow();
        holders.first.iter().chain(holders.others.values()).all(test)
    }

    /// The actor that has it, or the first of those.
    pub fn actor(&self) -> Option<StableId> {
        let holders = self.holders.borrow();
        holders.first.iter().chain(holders.others.values()).find_map(|holder| holder.actor)
    }

    pub(super) fn has(&self, holder: &Holder) -> bool {
        let holders = self.holders.borrow();
        holders.first.as_ref().is_some_and(|first| first.number == holder.number)
            || holders.others.contains_key(&holder.number)
    }

    /// The first of its holders that still has its nodes. That one does what is needed only once.
    pub(super) fn is_led_by(&self, holder: &Holder) -> bool {
        let holders = self.holders.borrow();
        let mut all = holders.first.iter().chain(holders.others.values());
        all.find(|it| it.root.id().lookup_validity()).is_some_and(|it| it.number == holder.number)
    }

    /// Whether the nodes of all its actors have been freed.
    pub(super) fn is_abandoned(&self) -> bool {
        !self.is_in_file && self.all_holders(|holder| !holder.root.id().lookup_validity())
    }

    /// Whether some object is not as its row says.
    pub fn has_changed(&self) -> bool {
        self.rows().iter().any(Row::has_changed)
    }

    /// As [`Self::is_worth_saving`], with the tables that it points into.
    pub fn leads_to_change(self: &Rc<Self>) -> bool {
        let (mut waiting, mut seen) = (vec![self.clone()], FxHashSet::default());
        while let Some(table) = waiting.pop() {
            if table.is_worth_saving() {
                return true;
            }
            let links = table.links.borrow();
            waiting.extend(
                links.iter().filter(|it| seen.insert(it.as_ptr())).filter_map(Weak::upgrade),
            );
        }
        false
    }

    /// Notes where the nodes are that play has put into its objects, or into new ones in those.
    pub(super) fn locate_nodes(&self) {
        let changed = self.rows().iter().filter(|row| row.has_changed());
        let mut waiting: Vec<_> = changed.map(|row| row.object.clone()).collect();
        let (mut seen, mut nodes) = (FxHashSet::default(), Vec::new());
        while let Some(object) = waiting.pop().filter(|_| seen.len() < super::claims::MAX_OBJECTS) {
            let contents = Contents::read(&object.live(), &mut Walker::deep()).unwrap_or_default();
            for value in &*contents.values {
                value.visit(&mut |value| match value {
                    Value::Node(node) => nodes.extend(node.locate().map(|_| node.clone())),
                    Value::Object(inner) if inner.row().is_none() && seen.insert(inner.clone()) => {
                        waiting.push(inner.clone())
                    }
                    _ => {}
                });
            }
        }
        self.located.replace(nodes);
    }

    /// Returns every object to its baseline.
    pub fn restore(&self) {
        self.rows().iter().for_each(|row| _ = row.write());
    }
}

/// A baseline's hold on its tables.
pub(super) struct Membership {
    pub holder: Holder,
    pub tables: SmallVec<[Rc<Table>; 1]>,
    /// `Some` once its objects have been named for a save, with whether the shared ones were too.
    pub named: Cell<Option<bool>>,
    /// The files that the actor's reset writes to, whoever else holds them.
    pub owned: Vec<ObjectRef>,
}

impl Membership {
    /// Becomes a holder of `table`, and of those that it links to.
    pub fn join(&mut self, table: Rc<Table>) {
        let mut waiting: SmallVec<[_; 4]> = smallvec::smallvec![table];
        while let Some(table) = waiting.pop() {
            if table.has(&self.holder) {
                continue;
            }
            let mut holders = table.holders.borrow_mut();
            if holders.first.is_none() && holders.others.is_empty() {
                holders.first = Some(self.holder.clone());
            } else {
                runtime().value.is_any_shared.set(true);
                holders.others.insert(self.holder.number, self.holder.clone());
            }
            drop(holders);
            waiting.extend(table.links.borrow().iter().filter_map(Weak::upgrade));
            self.tables.push(table);
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        for table in &self.tables {
            let mut holders = table.holders.borrow_mut();
            holders.first.take_if(|first| first.number == self.holder.number);
            holders.others.remove(&self.holder.number);
        }
    }
}

/// Whether a baseline has the object, or it is known to be somebody else's.
pub(super) fn is_spoken_for(object: &ObjectRef) -> bool {
    object.row().is_some() || matches!(object.owner(), Owner::Outside)
}
