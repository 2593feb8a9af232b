//! Looks at many actors in one go, so that the phases can skip those that need nothing.
//!
//! A reset's time goes into waiting for memory. The phases take actors by Stable ID, which is a
//! random order. A precheck changes nothing, so it may take them in the order they were made in.

use super::job::{Job, JobKind};
use super::task::Task;
use crate::actor::lifecycle::{deaths, state};
use crate::engine::{Handle, name};
use crate::ops::reset::task::Marks;
use crate::runtime::runtime;
use crate::state::capture::{Delta, RestoreWork};
use crate::world::{self, Record, View};
use crate::{engine, events};
use godot::prelude::*;
use std::ops::Range;
use wsrf_core::{Goal, Phase, Presence};

/// How many tasks are prechecked between two looks at the clock, under a budget.
const BUDGETED_BATCH: usize = 64;

/// What a precheck saw of an actor that is in the tree, under its parent and complete.
#[derive(Clone, Copy)]
pub struct PrecheckResult {
    pub restore_work: RestoreWork,
    pub has_interface: bool,
    /// Restoring it runs no game code.
    pub is_silent: bool,
}

/// Which tasks have been prechecked, and when. Times are counts of the runs of game code.
#[derive(Default)]
pub struct Prechecks {
    /// The tasks before this one are covered for the present phase.
    end: usize,
    last_at: Option<u64>,
    /// When all tasks were prechecked at once. Later phases reuse that if no game code has run.
    all_at: Option<u64>,
}

impl Prechecks {
    /// Whether no game code has run since the last one.
    pub fn is_fresh(&self) -> bool {
        self.last_at == Some(runtime().game_code_runs())
    }

    pub fn start_phase(&mut self) {
        self.end = 0;
    }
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
    /// Prechecks the tasks from `from` on, if the phase has a use for that and it is not done yet.
    /// Returns where the covered tasks end, and whether no game code has run since.
    pub(super) fn precheck_from(&mut self, from: usize, phase: Phase) -> (usize, bool) {
        let (now, count) = (Some(runtime().game_code_runs()), self.tasks.len());
        let is_useful = match phase {
            Phase::Preparing => matches!(self.kind, JobKind::Reset { .. }),
            _ => matches!(phase, Phase::RestoringAutomaticState | Phase::Finalizing),
        };
        if !is_useful {
            return (count, false);
        }
        if from >= self.prechecks.end {
            let most = if self.deadline.is_limited() { BUDGETED_BATCH } else { count };
            // Actors of one rank come in no order that a game can rely on, but those of the next
            // must be seen as these have left them.
            let is_in_batch = |task: &&Task| {
                phase != Phase::RestoringAutomaticState || task.rank == self.tasks[from].rank
            };
            let end = from + self.tasks[from..].iter().take(most).take_while(is_in_batch).count();
            match phase {
                _ if self.prechecks.all_at == now => {}
                Phase::Finalizing => self.precheck_completion(from..end),
                // A getter that changes the world would be wrong at any time.
                _ => runtime().run_engine_code(|| self.precheck(from..end, phase)),
            }
            if phase == Phase::Preparing && end - from == count {
                self.prechecks.all_at = now;
            }
            (self.prechecks.end, self.prechecks.last_at) = (end, now);
        }
        (self.prechecks.end, self.prechecks.last_at == now)
    }

    fn precheck(&mut self, range: Range<usize>, phase: Phase) {
        self.tasks[range.clone()].iter_mut().for_each(|task| task.prechecked = None);
        let mut candidates = self.candidates(range);
        // By now a look could only spare a restore, which such a state needs in any case.
        candidates
            .retain(|it| phase == Phase::Preparing || it.view.with_delta(Delta::is_only_values));
        let has_start_listeners = listens(name!("actor_reset_started"), [name!("reset_started")]);
        let has_end_listeners = listens_to_end();
        let mut parents = Parents::default();
        for (at, candidate) in candidates.iter().enumerate() {
            // Each step leads to memory that the step before has fetched by then.
            let ahead = |steps: usize| candidates.get(at + steps).map(|it| &*it.view.first);
            ahead(4).into_iter().for_each(engine::raw::prefetch_value);
            ahead(3).inspect(|it| it.baseline.prefetch_lists());
            ahead(2).inspect(|it| it.baseline.prefetch_captured());
            ahead(1).inspect(|it| it.baseline.prefetch());
            candidates.get(at + 1).inspect(|it| it.view.nodes.state.prefetch_object());
            let (task, view) = (&mut self.tasks[candidate.at], &candidate.view);
            task.prechecked = candidate.examine(task, &mut parents);
            if !task.method.has_new_nodes {
                view.first.baseline.note_trail();
            }
            if !task.is(Marks::STARTED) {
                task.marks
                    .set(Marks::UNHEARD, !has_start_listeners(view) && !has_end_listeners(view));
                task.marks.set(Marks::CONCLUDED, candidate.is_marked);
            }
        }
    }

    /// Marks the actors that are still there as restored, and finds out which have listeners.
    /// The others are left to their own turn.
    fn precheck_completion(&mut self, range: Range<usize>) {
        for task in &mut self.tasks[range.clone()] {
            task.marks -= Marks::UNHEARD | Marks::CONCLUDED;
        }
        let candidates = self.candidates(range);
        let has_end_listeners = listens_to_end();
        let is_paused =
            |key| self.deadline.is_limited() && world::with(|world| world.paused.contains(key));
        let mut parents = Parents::default();
        for candidate in &candidates {
            let task = &mut self.tasks[candidate.at];
            if parents.of_living(candidate).is_some() && !is_paused(task.key) {
                if !candidate.is_marked {
                    state::mark_restored(task.key);
                }
                task.marks |= Marks::CONCLUDED;
                task.marks.set(Marks::UNHEARD, !has_end_listeners(&candidate.view));
            }
        }
    }

    fn candidates(&self, range: Range<usize>) -> Vec<Candidate> {
        deaths::read(deaths::Moment::Any);
        let living = range.filter(|&at| self.tasks[at].goal() == Goal::Restore);
        let mut order: Vec<(i64, usize)> = living.map(|at| (self.tasks[at].age, at)).collect();
        order.sort_unstable();
        let is_at_rest = |record: &&Record| {
            record.presence() == Presence::Loaded
                && !record.is_entering()
                && record.data.saved().is_none()
        };
        let mut candidates = Vec::with_capacity(order.len());
        world::with(|world| {
            let mut last_root = None;
            for &(_, at) in &order {
                let Task { key, method, .. } = self.tasks[at];
                let Some(record) = world.records.get(key).filter(is_at_rest) else {
                    continue;
                };
                let container = record.container();
                if last_root.is_none_or(|(known, _)| known != container) {
                    let root = world.root_of(key).filter(|_| world.records.is_loaded(container));
                    last_root = root.map(|root| (container, root));
                }
                if let Some(((_, root), view)) = last_root.zip(View::of(record, method.target)) {
                    let (index, is_marked) = (record.data.index, state::is_marked_restored(record));
                    candidates.push(Candidate { at, view, root, index, is_marked });
                }
            }
        });
        candidates
    }
}

fn listens_to_end() -> impl Fn(&View) -> bool {
    listens(name!("actor_reset_completed"), [name!("reset_completed"), name!("state_restored")])
}

/// Tells whether anything would learn of an actor's start or completion.
fn listens<const N: usize>(
    global: &StringName,
    local: [&'static StringName; N],
) -> impl Fn(&View) -> bool + use<N> {
    let is_global = events::has_listeners(global);
    move |view| {
        let is_heard = |signal: &&StringName| view.nodes.state.has_listeners(signal);
        is_global || view.first.baseline.has_interface || local.iter().any(is_heard)
    }
}

impl Candidate {
    fn examine(&self, task: &Task, parents: &mut Parents) -> Option<PrecheckResult> {
        let (baseline, actor, place) =
            (&self.view.first.baseline, self.view.nodes.actor, self.view.place()?);
        parents.of_living(self).filter(|&parent| parent == place.parent.id())?;
        let restore_work = self.view.with_delta(|target| baseline.restore_work(target))?;
        let owner = place.owner.as_ref().map(|owner| owner.id());
        let is_in_place = !self.view.is_elsewhere()
            && self.view.added().is_empty()
            && !self.view.first.own_nodes.has_extras(baseline)
            && actor.is_named(&place.name)
            && actor.owner() == owner
            && (task.is(Marks::DISPLACED) || actor.index() == Some(self.index));
        Some(PrecheckResult {
            restore_work: if is_in_place { restore_work } else { RestoreWork::Anything },
            has_interface: baseline.has_interface || !self.view.added().is_empty(),
            is_silent: is_in_place
                && matches!(restore_work, RestoreWork::Values(it) if !baseline.may_run_scripts(it)),
        })
    }
}

/// Remembers the last parent that is not being freed, since neighbours mostly share theirs.
#[derive(Default)]
struct Parents(Option<InstanceId>);

impl Parents {
    /// `None` if the actor or an ancestor in its container is freed or queued for deletion.
    fn of_living(&mut self, candidate: &Candidate) -> Option<InstanceId> {
        let status = candidate.view.nodes.actor.parent_status();
        let parent = status.filter(|status| !status.queued)?.parent?;
        if self.0 != Some(parent) {
            let ancestry = Handle::of(&engine::node(parent)?).ancestry(Some(candidate.root));
            self.0 = ancestry.iter().all(|(_, queued)| !queued).then_some(parent);
        }
        self.0
    }
}
