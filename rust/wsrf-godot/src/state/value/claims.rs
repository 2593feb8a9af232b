//! Decides whose each object is when an actor's baseline is taken, and captures those that are
//! not in a table yet.

use super::identity::{ObjectRef, Owner};
use super::table::{Holder, Membership, Row, Table};
use super::walker::Met;
use super::{Contents, NodeRef, Objects, Value, Walker, contents, makers, members, outside};
use crate::engine::Diagnostics;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::rc::Rc;
use wsrf_core::StableId;
use wsrf_core::ownership::{self, ObjectEvidence, ObjectOwner, SharedHolder};

/// Stops a getter that makes a new object each time it is read.
pub(super) const MAX_OBJECTS: usize = 1_000_000;

/// The actor whose first baseline is being taken.
#[derive(Clone, Copy)]
pub struct Claimant {
    pub id: StableId,
    /// It has a baseline already, which was taken early and is being replaced.
    pub is_again: bool,
}

pub struct Claims {
    pub walker: Walker,
    actor: Gd<Node>,
    claimant: Option<Claimant>,
    membership: Option<Membership>,
    /// The new tables, with their rows so far.
    drafts: Vec<(Rc<Table>, Vec<Row>)>,
    /// Which draft is the actor's own.
    own: Option<usize>,
    /// Whether the objects are a copy of a file, which nobody else can hold.
    is_copy: bool,
    /// No set-up has met the file, so whatever its unexported variables have got is play's doing.
    is_from_play: bool,
}

impl Claims {
    pub fn new(actor: &Gd<Node>, claimant: Option<Claimant>) -> Self {
        let (actor, mut walker, drafts) = (actor.clone(), Walker::deep(), Vec::new());
        walker.is_claiming = true;
        Self {
            walker,
            actor,
            claimant,
            membership: None,
            drafts,
            own: None,
            is_copy: false,
            is_from_play: false,
        }
    }

    /// Gives a resource that has a path a table, although no baseline has it. So its authored values
    /// are known, if play has brought it or a load is about to write to it.
    pub fn note_resource(live: &Variant, actor: &Gd<Node>) {
        let (mut claims, ignored) = (Self::new(actor, None), &mut Diagnostics::default());
        claims.is_from_play = true;
        match members::path_of(live).filter(|path| !path.contains("::")) {
            Some(path) => _ = claims.own_file(live, path, ignored),
            None => _ = claims.walker.member(live, true, true),
        }
        claims.finish(ignored);
    }

    /// Makes the resource files that `live` is or holds part of the actor. Returns how many there are.
    pub fn own_files(&mut self, live: &Variant, diagnostics: &mut Diagnostics) -> usize {
        let (mut waiting, mut count) = (vec![live.clone()], 0);
        let mut seen = FxHashMap::default();
        while let Some(live) = waiting.pop() {
            match (super::LiveKey::of(&live), members::path_of(&live)) {
                (Some(key), _) if seen.insert(key, live.clone()).is_some() => {}
                (_, Some(path)) if !path.contains("::") => {
                    count += self.own_file(&live, path, diagnostics)
                }
                _ => waiting.extend(contents::live_values(&live, true)),
            }
        }
        count
    }

    fn own_file(&mut self, live: &Variant, path: String, diagnostics: &mut Diagnostics) -> usize {
        let Some(object) = ObjectRef::of(live).filter(|_| !members::is_reference_only(live)) else {
            return 0;
        };
        self.membership().owned.push(object.clone());
        if let Some((table, _)) = object.row() {
            self.membership().join(table);
            return 1;
        }
        // The game may have changed the loaded one already, so the baseline comes from a new copy.
        let copy = super::files::load_copy(&path).unwrap_or_else(|| live.clone());
        let draft = self.new_draft(false, true);
        self.drafts[draft].0.unlike_file.get_or_init(Default::default);
        let row = self.add_row(&object, draft, &copy, diagnostics);
        self.is_copy = true;
        self.follow(Some(draft), diagnostics);
        self.is_copy = false;
        let rows = &self.drafts[draft].1;
        super::rebind::turn_to_loaded(rows, row, live);
        1
    }

    fn membership(&mut self) -> &mut Membership {
        let (actor, root) = (self.claimant.map(|it| it.id), self.actor.instance_id_unchecked());
        self.membership.get_or_insert_with(|| Membership {
            holder: Holder::new(actor, NodeRef::new(root)),
            tables: Default::default(),
            named: Default::default(),
            owned: Vec::new(),
        })
    }

    fn new_draft(&mut self, is_exclusive: bool, is_in_file: bool) -> usize {
        let table = Table::new(is_exclusive, is_in_file);
        self.membership().join(table.clone());
        self.drafts.push((table, Vec::new()));
        self.drafts.len() - 1
    }

    fn own_draft(&mut self) -> usize {
        self.own = self.own.or_else(|| Some(self.new_draft(true, false)));
        self.own.unwrap_or_default()
    }

    fn add_row(
        &mut self,
        object: &ObjectRef,
        draft: usize,
        source: &Variant,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let live = if self.is_from_play { source.clone() } else { object.live() };
        let read = Contents::read_mixed(&live, source, &mut self.walker);
        let contents =
            read.inspect_err(|cause| diagnostics.past_limit(super::too_big(cause))).ok()?;
        let (table, rows) = &mut self.drafts[draft];
        object.set_owner(Owner::Table(Rc::downgrade(table), rows.len() as u32));
        rows.push(Row { object: object.clone(), contents });
        Some(rows.len() - 1)
    }

    /// Deals with the objects that have been met in a row of `first`, and all that they lead to.
    fn follow(&mut self, first: Option<usize>, diagnostics: &mut Diagnostics) {
        let mut waiting: VecDeque<_> = self.walker.met.drain(..).map(|met| (met, first)).collect();
        let mut count = 0;
        while let Some((met, parent)) = waiting.pop_front() {
            let parent = parent.filter(|_| parent != self.own);
            if let Some(draft) = self.draft_for(&met, parent) {
                count += 1;
                if count > MAX_OBJECTS {
                    return diagnostics.past_limit(super::too_many());
                }
                self.add_row(&met.object, draft, &met.object.live(), diagnostics);
                waiting.extend(self.walker.met.drain(..).map(|met| (met, Some(draft))));
            }
            if let Some((table, _)) = met.object.row().filter(|(table, _)| !table.is_exclusive) {
                let linking = parent.map(|parent| &self.drafts[parent].0);
                if let Some(linking) = linking.filter(|linking| !Rc::ptr_eq(linking, &table)) {
                    linking.links.borrow_mut().push(Rc::downgrade(&table));
                }
                self.membership().join(table);
            }
        }
    }

    /// Where an object gets its row. `None` if it has one, or is not the actor's.
    fn draft_for(&mut self, met: &Met, shared_parent: Option<usize>) -> Option<usize> {
        let (object, live) = (&met.object, met.object.live());
        if let Some((table, _)) = object.row() {
            return self.is_outdated(&table).then(|| {
                if table.is_exclusive {
                    self.own_draft()
                } else {
                    shared_parent.unwrap_or_else(|| self.new_draft(false, false))
                }
            });
        }
        // Each file has a table of its own, since others may hold it without the one that leads to it.
        let is_file = || members::path_of(&live).is_some_and(|path| !path.contains("::"));
        let holder = shared_parent.filter(|_| !is_file()).map(|parent| {
            match self.drafts[parent].0.is_in_file {
                true => SharedHolder::InFile,
                false => SharedHolder::InMemory,
            }
        });
        match ownership::owner_of_object(self.evidence(met, &live), holder) {
            ObjectOwner::Actor => Some(self.own_draft()),
            ObjectOwner::Holder => shared_parent,
            ObjectOwner::AllHolders => Some(self.new_draft(false, false)),
            ObjectOwner::File => Some(self.new_draft(false, true)),
            ObjectOwner::Others => None,
        }
    }

    fn evidence(&self, met: &Met, live: &Variant) -> ObjectEvidence {
        let may_be_foreign = || met.is_in_variable && !contents::is_read_only(live);
        match met.object.owner() {
            _ if members::has_path(live) => ObjectEvidence::InFile,
            _ if met.is_sole || self.is_copy => ObjectEvidence::SoleHolder,
            Owner::Maker(maker) if maker == self.actor.instance_id_unchecked() => {
                ObjectEvidence::MadeByActor
            }
            Owner::Maker(maker) if maker.lookup_validity() => ObjectEvidence::HeldByOthersFirst,
            Owner::Outside | Owner::OlderActor => ObjectEvidence::HeldByOthersFirst,
            _ if may_be_foreign() && self.mark_if_foreign(&met.object) => {
                ObjectEvidence::HeldByOthersFirst
            }
            _ => ObjectEvidence::Shared,
        }
    }

    /// Whether the table is that of a baseline which was taken early, and is being replaced.
    fn is_outdated(&self, table: &Table) -> bool {
        let is_filled = !table.rows().is_empty();
        let actor = self.actor.instance_id_unchecked();
        self.claimant.is_some()
            && is_filled
            && !table.is_in_file
            && table.all_holders(|it| it.root.id() == actor)
    }

    /// Returns whether somebody who was there before the actor holds the object.
    fn mark_if_foreign(&self, object: &ObjectRef) -> bool {
        let is_newcomer = self.claimant.is_none_or(|claimant| !claimant.is_again);
        if outside::name_of(object.key(), Some(&self.actor)).is_some() {
            object.set_owner(Owner::Outside);
        } else if is_newcomer && outside::is_held_by_actors(object.key()) {
            object.set_owner(Owner::OlderActor);
        } else {
            return false;
        }
        true
    }

    /// Call once all the actor's fields have been captured.
    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Objects {
        self.follow(None, diagnostics);
        makers::forget(self.actor.instance_id_unchecked());
        self.drafts.into_iter().for_each(|(table, rows)| table.fill(rows));
        Objects(self.membership.map(|membership| Rc::new(vec![Rc::new(membership)])))
    }
}

impl Value {
    /// Calls `see` for each object that this value is or holds directly.
    pub fn objects(&self, mut see: impl FnMut(&ObjectRef)) {
        self.visit(&mut |value| {
            if let Self::Object(object) = value {
                see(object);
            }
        });
    }
}
