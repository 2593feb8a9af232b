//! Looks at many actors in one go, so that the phases can pass by those that need nothing.
//!
//! A reset's time goes into waiting for memory. The phases take actors by Stable ID, which is a
//! random order; a survey changes nothing, so it may take them in the order they were made in.

use super::job::Job;
use super::task::{Goal, Task};
use crate::capture::RestoreWork;
use crate::engine::{Handle, name, raw};
use crate::lifecycle::{departure, state};
use crate::world::{self, ActorData, View};
use crate::{engine, events};
use godot::prelude::*;
use std::ops::Range;
use wsrf_core::{Presence, Record};

/// How many actors ahead memory is asked for.
const LOOKAHEAD: usize = 2;

/// What a survey saw of an actor that is in the tree, under its parent and complete.
#[derive(Clone, Copy)]
pub struct PrecheckResult {
    pub restore_work: RestoreWork,
    pub has_interface: bool,
}

/// An actor whose record has nothing under way.
struct Candidate {
    at: usize,
    view: View,
    root: InstanceId,
    index: i32,
    /// Marking it as restored would change nothing.
    is_marked: bool,
}

impl Job {
    pub(super) fn precheck(&mut self, range: Range<usize>) {
        self.tasks[range.clone()].iter_mut().for_each(|task| task.prechecked = None);
        let candidates = self.candidates(range);
        let has_start_listeners = listens(name!("actor_reset_started"), name!("reset_started"));
        let has_end_listeners = listens(name!("actor_reset_completed"), name!("reset_completed"));
        let mut parents = Parents::default();
        for (at, candidate) in candidates.iter().enumerate() {
            let ahead = |by| candidates.get(at + by);
            for step in 0..3 {
                ahead(LOOKAHEAD * (3 - step))
                    .inspect(|later| later.view.first.baseline.prefetch(step));
            }
            if let Some(later) = ahead(LOOKAHEAD) {
                later.view.nodes.state.prefetch_head();
                later.view.place().inspect(|place| raw::prefetch_name(&place.name));
                raw::prefetch_value(&self.tasks[later.at]);
            }
            let task = &mut self.tasks[candidate.at];
            task.prechecked = candidate.look(task, &mut parents, ahead(LOOKAHEAD));
            if !task.was_started {
                task.has_no_listeners =
                    !has_start_listeners(&candidate.view) && !has_end_listeners(&candidate.view);
                task.is_concluded = candidate.is_marked;
            }
        }
    }

    /// Marks the actors that are still there as restored, and finds out which have listeners.
    /// The others are left to their own turn.
    pub(super) fn precheck_completion(&mut self) {
        self.tasks
            .iter_mut()
            .for_each(|task| (task.has_no_listeners, task.is_concluded) = (false, false));
        let candidates = self.candidates(0..self.tasks.len());
        let has_end_listeners = listens(name!("actor_reset_completed"), name!("reset_completed"));
        let mut parents = Parents::default();
        for (next, candidate) in (4 * LOOKAHEAD..).zip(&candidates) {
            if let Some(Candidate { at, view, .. }) = candidates.get(next) {
                raw::prefetch_value(&self.tasks[*at]);
                view.nodes.actor.prefetch_head();
                view.nodes.state.prefetch_head();
            }
            if parents.of_living(candidate).is_some() {
                let task = &mut self.tasks[candidate.at];
                if !candidate.is_marked {
                    state::mark_restored(task.key);
                }
                (task.is_concluded, task.has_no_listeners) =
                    (true, !has_end_listeners(&candidate.view));
            }
        }
    }

    fn candidates(&self, range: Range<usize>) -> Vec<Candidate> {
        departure::read_deaths(false);
        let living = range.filter(|&at| self.tasks[at].goal == Goal::Restore);
        let mut order: Vec<(i64, usize)> = living.map(|at| (self.tasks[at].age, at)).collect();
        order.sort_unstable();
        let mut candidates = Vec::with_capacity(order.len());
        world::with(|world| {
            let mut loaded = None;
            for (next, &(_, at)) in (4 * LOOKAHEAD..).zip(&order) {
                order.get(next).inspect(|(_, later)| raw::prefetch_value(&self.tasks[*later]));
                let Task { key, resume, .. } = self.tasks[at];
                let is_settled = |record: &&Record<ActorData>| {
                    record.presence() == Presence::Loaded
                        && record.data.arrival.is_none()
                        && record.data.saved().is_none()
                };
                let Some(record) = world.records.get(key).filter(is_settled) else {
                    continue;
                };
                let container = record.container();
                if loaded.is_none_or(|(known, _)| known != container) {
                    loaded = world
                        .root_of(key)
                        .filter(|_| world.records.is_loaded(container))
                        .map(|root| (container, root));
                }
                let found = loaded.zip(record.data.view(resume));
                candidates.extend(found.map(|((_, root), view)| Candidate {
                    at,
                    view,
                    root,
                    index: record.data.index,
                    is_marked: state::is_marked_restored(record),
                }));
            }
        });
        candidates
    }

    /// Asks for the memory of the next actor that has values to be written.
    pub(super) fn prefetch_after(&self, at: usize) {
        let is_due = |task: &&Task| {
            task.prechecked.is_none_or(|prechecked| prechecked.restore_work != RestoreWork::Nothing)
        };
        let mut due = self.tasks[at + 1..].iter().take(64).filter(is_due);
        world::with(|world| {
            let mut next = || world.records.get(due.next()?.key);
            let (soon, later) = (next(), next());
            soon.and_then(|record| record.data.nodes).inspect(|nodes| nodes.actor.prefetch());
            soon.and_then(|record| record.data.first.as_ref())
                .inspect(|known| known.baseline.prefetch(0));
            later
                .and_then(|record| record.data.first.as_deref())
                .inspect(|known| raw::prefetch_value(*known));
        });
    }
}

/// Tells whether anyone would hear of an actor's start or completion.
fn listens(global: &StringName, local: &'static StringName) -> impl Fn(&View) -> bool + use<> {
    let has_listeners = events::has_listeners(global);
    move |view| {
        has_listeners || view.first.baseline.has_interface || view.nodes.state.has_listeners(local)
    }
}

impl Candidate {
    fn look(
        &self,
        task: &Task,
        parents: &mut Parents,
        ahead: Option<&Self>,
    ) -> Option<PrecheckResult> {
        let (baseline, actor, place) =
            (&self.view.first.baseline, self.view.nodes.actor, self.view.place()?);
        parents.of_living(self).filter(|&parent| parent == place.parent.id())?;
        let restore_work = self.view.with_delta(|target| {
            baseline.restore_work(target, ahead.map(|ahead| &ahead.view.first.baseline))
        })?;
        let owner = place.owner.as_ref().map(|owner| owner.id());
        let is_in_place = !self.view.is_elsewhere()
            && actor.is_named(&place.name)
            && actor.owner() == owner
            && (task.is_displaced || actor.index() == Some(self.index));
        Some(PrecheckResult {
            restore_work: if is_in_place { restore_work } else { RestoreWork::Anything },
            has_interface: baseline.has_interface,
        })
    }
}

/// Remembers the last parent that is not going, since neighbours mostly share theirs.
#[derive(Default)]
struct Parents(Option<InstanceId>);

impl Parents {
    /// `None` if the actor or an ancestor in its container is freed or queued for deletion.
    fn of_living(&mut self, candidate: &Candidate) -> Option<InstanceId> {
        let parent = candidate
            .view
            .nodes
            .actor
            .parent_status()
            .filter(|parent_status| !parent_status.queued)?
            .parent?;
        if self.0 != Some(parent) {
            let ancestry = Handle::of(&engine::node(parent)?).ancestry(Some(candidate.root));
            self.0 = ancestry.iter().all(|(_, queued)| !queued).then_some(parent);
        }
        self.0
    }
}
