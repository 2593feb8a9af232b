//! Looks at many actors in one go, so that the phases can pass by those that need nothing.
//!
//! A reset's time goes into waiting for memory. The phases take actors by Stable ID, which is a
//! random order; a survey changes nothing, so it may take them in the order they were made in.

use super::job::Job;
use super::task::{Goal, Task};
use crate::capture::Need;
use crate::engine::{Handle, name, raw};
use crate::lifecycle::{departure, state};
use crate::world::{self, Body, View};
use crate::{engine, events};
use godot::prelude::*;
use std::ops::Range;
use wsrf_core::{Presence, Record};

/// How many actors ahead memory is asked for.
const LOOKAHEAD: usize = 2;

/// What a survey saw of an actor that is in the tree, under its parent and complete.
#[derive(Clone, Copy)]
pub struct Sight {
    pub need: Need,
    pub has_interface: bool,
}

/// An actor whose record has nothing under way.
struct Subject {
    at: usize,
    view: View,
    root: InstanceId,
    index: i32,
    /// Marking it as restored would change nothing.
    is_marked: bool,
}

impl Job {
    pub(super) fn survey(&mut self, range: Range<usize>) {
        self.tasks[range.clone()].iter_mut().for_each(|task| task.sight = None);
        let subjects = self.subjects(range);
        let hears_start = listens(name!("actor_reset_started"), name!("reset_started"));
        let hears_end = listens(name!("actor_reset_completed"), name!("reset_completed"));
        let mut parents = Parents::default();
        for (at, subject) in subjects.iter().enumerate() {
            let ahead = |by| subjects.get(at + by);
            for step in 0..3 {
                ahead(LOOKAHEAD * (3 - step))
                    .inspect(|later| later.view.known.baseline.prefetch(step));
            }
            if let Some(later) = ahead(LOOKAHEAD) {
                later.view.nodes.state.prefetch_head();
                later.view.place().inspect(|place| raw::prefetch_name(&place.name));
                raw::prefetch_value(&self.tasks[later.at]);
            }
            let task = &mut self.tasks[subject.at];
            task.sight = subject.look(task, &mut parents, ahead(LOOKAHEAD));
            if !task.was_started {
                task.is_unheard = !hears_start(&subject.view) && !hears_end(&subject.view);
                task.is_concluded = subject.is_marked;
            }
        }
    }

    /// Marks the actors that are still there as restored, and finds out which have listeners.
    /// The others are left to their own turn.
    pub(super) fn survey_for_completion(&mut self) {
        self.tasks
            .iter_mut()
            .for_each(|task| (task.is_unheard, task.is_concluded) = (false, false));
        let subjects = self.subjects(0..self.tasks.len());
        let hears_end = listens(name!("actor_reset_completed"), name!("reset_completed"));
        let mut parents = Parents::default();
        for (next, subject) in (4 * LOOKAHEAD..).zip(&subjects) {
            if let Some(Subject { at, view, .. }) = subjects.get(next) {
                raw::prefetch_value(&self.tasks[*at]);
                view.nodes.actor.prefetch_head();
                view.nodes.state.prefetch_head();
            }
            if parents.of_living(subject).is_some() {
                let task = &mut self.tasks[subject.at];
                if !subject.is_marked {
                    state::mark_restored(task.key);
                }
                (task.is_concluded, task.is_unheard) = (true, !hears_end(&subject.view));
            }
        }
    }

    fn subjects(&self, range: Range<usize>) -> Vec<Subject> {
        departure::read_deaths(false);
        let living = range.filter(|&at| self.tasks[at].goal == Goal::Restore);
        let mut order: Vec<(i64, usize)> = living.map(|at| (self.tasks[at].age, at)).collect();
        order.sort_unstable();
        let mut subjects = Vec::with_capacity(order.len());
        world::with(|world| {
            let mut site = None;
            for (next, &(_, at)) in (4 * LOOKAHEAD..).zip(&order) {
                order.get(next).inspect(|(_, later)| raw::prefetch_value(&self.tasks[*later]));
                let Task { key, resume, .. } = self.tasks[at];
                let is_settled = |record: &&Record<Body>| {
                    record.presence() == Presence::Loaded
                        && record.body.arrival.is_none()
                        && record.body.saved().is_none()
                };
                let Some(record) = world.ledger.get(key).filter(is_settled) else {
                    continue;
                };
                let container = record.container();
                if site.is_none_or(|(known, _)| known != container) {
                    site = world
                        .root_of(key)
                        .filter(|_| world.ledger.is_loaded(container))
                        .map(|root| (container, root));
                }
                let found = site.zip(record.body.view(resume));
                subjects.extend(found.map(|((_, root), view)| Subject {
                    at,
                    view,
                    root,
                    index: record.body.index,
                    is_marked: state::is_marked_restored(record),
                }));
            }
        });
        subjects
    }

    /// Asks for the memory of the next actor that has values to be written.
    pub(super) fn prefetch_after(&self, at: usize) {
        let is_due = |task: &&Task| task.sight.is_none_or(|sight| sight.need != Need::Nothing);
        let mut due = self.tasks[at + 1..].iter().take(64).filter(is_due);
        world::with(|world| {
            let mut next = || world.ledger.get(due.next()?.key);
            let (soon, later) = (next(), next());
            soon.and_then(|record| record.body.nodes).inspect(|nodes| nodes.actor.prefetch());
            soon.and_then(|record| record.body.known.as_ref())
                .inspect(|known| known.baseline.prefetch(0));
            later
                .and_then(|record| record.body.known.as_deref())
                .inspect(|known| raw::prefetch_value(*known));
        });
    }
}

/// Tells whether anyone would hear of an actor's start or completion.
fn listens(global: &StringName, local: &'static StringName) -> impl Fn(&View) -> bool + use<> {
    let is_heard = events::is_heard(global);
    move |view| is_heard || view.known.baseline.has_interface || view.nodes.state.is_heard(local)
}

impl Subject {
    fn look(&self, task: &Task, parents: &mut Parents, ahead: Option<&Self>) -> Option<Sight> {
        let (baseline, actor, place) =
            (&self.view.known.baseline, self.view.nodes.actor, self.view.place()?);
        parents.of_living(self).filter(|&parent| parent == place.parent.id())?;
        let need = self.view.with_delta(|target| {
            baseline.need(target, ahead.map(|ahead| &ahead.view.known.baseline))
        })?;
        let owner = place.owner.as_ref().map(|owner| owner.id());
        let is_in_place = !self.view.is_elsewhere()
            && actor.is_named(&place.name)
            && actor.owner() == owner
            && (task.is_displaced || actor.index() == Some(self.index));
        Some(Sight {
            need: if is_in_place { need } else { Need::Anything },
            has_interface: baseline.has_interface,
        })
    }
}

/// Remembers the last parent that is not going, since neighbours mostly share theirs.
#[derive(Default)]
struct Parents(Option<InstanceId>);

impl Parents {
    /// `None` if the actor or an ancestor in its container is freed or queued for deletion.
    fn of_living(&mut self, subject: &Subject) -> Option<InstanceId> {
        let parent =
            subject.view.nodes.actor.standing().filter(|standing| !standing.queued)?.parent?;
        if self.0 != Some(parent) {
            let lineage = Handle::of(&engine::node(parent)?).lineage(Some(subject.root));
            self.0 = lineage.iter().all(|(_, queued)| !queued).then_some(parent);
        }
        self.0
    }
}
