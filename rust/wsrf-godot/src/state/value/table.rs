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
    /// Whether the game has changed the object since.
    pub fn has_changed(&self) -> bool {
        !self.contents.compare(&self.object.live(), super::Comparison::ToCapture)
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
    /// Shared tables that its rows point into. Whoever shares this one shares those too.
    pub(super) links: RefCell<Vec<Weak<Table>>>,
    /// The nodes that play has put into its objects. Holding them keeps their addresses for a reload.
    pub(super) located: RefCell<Vec<NodeRef>>,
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

/// The tables of files' resources that no actor holds. They are given up, except those that the
/// present load is keeping.
pub fn take_unheld() -> Vec<Rc<Table>> {
    let is_unheld = |table: &Rc<Table>| table.all_holders(|_| false);
    runtime().value.file_tables.with(|all| {
        let mut unheld: Vec<_> =
            all.extract_if(.., |table| is_unheld(table) && Rc::strong_count(table) == 1).collect();
        unheld.extend(all.iter().filter(|table| is_unheld(table)).cloned());
        unheld
    })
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
                    if !node.has_address() {
                        node.locate();
                    }
                }
            });
        }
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

    /// Whether its first object is a resource that is built into a scene.
    pub fn is_built_in(&self) -> bool {
        self.first_path().is_some_and(|path| path.contains("::"))
    }

    /// Whether its first object is a resource file.
    pub(super) fn is_whole_file(&self) -> bool {
        self.first_path().is_some_and(|path| !path.contains("::"))
    }

    fn first_path(&self) -> Option<String> {
        super::path_of(&self.rows().first().filter(|_| self.is_in_file)?.object.live())
    }

    /// As [`Self::has_changed`], with the tables that it points into.
    pub fn leads_to_change(&self) -> bool {
        let linked: Vec<_> = self.links.borrow().iter().filter_map(Weak::upgrade).collect();
        self.has_changed() || linked.iter().any(|table| table.has_changed())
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
        self.rows().iter().for_each(|row| _ = row.contents.write(&row.object.live()));
    }
}

/// A baseline's hold on its tables.
pub(super) struct Membership {
    pub holder: Holder,
    pub tables: SmallVec<[Rc<Table>; 1]>,
    /// `Some` once its objects have been named for a save, with whether the shared ones were too.
    pub named: Cell<Option<bool>>,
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
