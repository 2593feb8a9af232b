//! Repairs what lies between actors, once all have their nodes: references, supports and order.

use super::view_of;
use crate::actor::apply::order::{self, Placed};
use crate::actor::lifecycle::ties;
use crate::engine::{self, marker_index};
use crate::ops::reset::job::{Job, Stop};
use crate::ops::reset::surroundings::OtherGoals;
use crate::ops::reset::task::Marks;
use crate::refs::{holders, successors};
use crate::state::capture;
use crate::world::{self, Anchor};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::{Goal, Target};

/// How many tasks are gone through between two looks at the clock.
const BATCH: usize = 256;

/// What the phase has left to do.
#[derive(Default)]
pub struct Attachments {
    /// The parents whose children may be out of order, in the order they were found.
    parents: Vec<Rc<Anchor>>,
    /// For each of those parents, the actors that may be moved.
    children: FxHashMap<InstanceId, Vec<Placed>>,
    are_references_repaired: bool,
    /// The tasks before this one are among `children`, if they belong there.
    next_task: usize,
    next_parent: usize,
}

impl Job {
    pub(in crate::ops::reset) fn note_attachments(&mut self, at: usize) {
        let (task, attachments) = (&self.tasks[at], &mut self.attachments);
        if task.is(Marks::RESPAWNED) && task.method.target == Target::Baseline {
            ties::reconnect(task.key);
        }
        let Some(view) = view_of(task) else {
            return;
        };
        view.first.baseline.note_joints(task.is(Marks::RESPAWNED));
        if let Some(place) = view.place().filter(|_| task.is(Marks::DISPLACED)) {
            attachments.children.entry(place.parent.id()).or_insert_with(|| {
                attachments.parents.push(place.parent.clone());
                Vec::new()
            });
        }
    }

    /// It goes on from where it stopped, if it is called again.
    pub(in crate::ops::reset) fn restore_attachments(&mut self) -> Result<(), Stop> {
        if !self.attachments.are_references_repaired {
            self.check_time()?;
            while holders::repair_some_holders() {
                self.check_time()?;
            }
            self.attachments.are_references_repaired = true;
            self.repair_references();
        }
        while !self.attachments.parents.is_empty() && self.attachments.next_task < self.tasks.len()
        {
            self.check_time()?;
            let from = self.attachments.next_task;
            self.attachments.next_task = self.tasks.len().min(from + BATCH);
            (from..self.attachments.next_task).for_each(|at| self.note_movable(at));
        }
        while let Some(parent) = self.attachments.parents.get(self.attachments.next_parent).cloned()
        {
            self.check_time()?;
            let children = self.attachments.children.get(&parent.id());
            order::restore_order(&parent, children.map_or(&[], Vec::as_slice))?;
            self.attachments.children.remove(&parent.id());
            self.attachments.next_parent += 1;
        }
        Ok(())
    }

    fn repair_references(&mut self) {
        successors::rewrite_stale_variables();
        let is_restored = |body: &godot::obj::Gd<godot::classes::Node>| {
            let actor = engine::ancestry(body).find(|above| marker_index::ACTORS.has(above));
            let key =
                actor.and_then(|actor| world::with(|world| world.key_of(actor.instance_id())));
            key.and_then(|key| self.goal_of(key)) == Some(Goal::Restore)
        };
        crate::runtime::runtime().run_engine_code(|| capture::wake_unsupported(is_restored));
    }

    fn note_movable(&mut self, at: usize) {
        let task = &self.tasks[at];
        let is_movable = task.goal() == Goal::Restore && task.method.writes_automatic_state();
        if is_movable
            && let Some(view) = view_of(task)
            && let Some(place) = view.place()
            && let Some(siblings) = self.attachments.children.get_mut(&place.parent.id())
        {
            siblings.push(Placed { key: task.key, actor: view.nodes.actor, place: place.clone() });
        }
    }
}
