//! A reset or an import that the game asked for, from its plan to its last signal.

use super::budget::{Budget, Deadline};
use super::job::{Job, JobKind, Stop};
use super::task::{Marks, Task};
use super::{busy_actors, plan};
use crate::actor::actions::stale_calls::Guard;
use crate::actor::actions::{self, Doomed};
use crate::actor::lifecycle::arrival::Accepted;
use crate::actor::lifecycle::{departure, pause, ties};
use crate::engine::{diagnostics, name, panics};
use crate::{events, save, world};
use godot::prelude::*;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;
use wsrf_core::snapshot::Snapshot;
use wsrf_core::{Cause, ContainerId, Phase, Report, Request};

/// The report object that the caller holds.
pub trait ReportSink {
    fn publish(&self, report: &Report);
    fn object(&self) -> Variant;
}

/// For an import that only prepares the next one. The game is not told of it.
pub(super) struct Unseen;

impl ReportSink for Unseen {
    fn publish(&self, _: &Report) {}

    fn object(&self) -> Variant {
        Variant::nil()
    }
}

pub enum Work {
    Reset { request: Request, object: Variant },
    Import(Snapshot),
}

impl Work {
    /// The actions that it will end, if it has to wait.
    pub(super) fn doomed(&self) -> Doomed {
        match self {
            Self::Reset { request, .. } => busy_actors::doomed_by_reset(request),
            Self::Import(snapshot) => busy_actors::doomed_by_import(snapshot.covers_resettable),
        }
    }
    pub(super) fn is_import(&self) -> bool {
        matches!(self, Self::Import(_))
    }
}

/// An operation that has not begun.
pub(super) struct Operation {
    pub work: Work,
    pub doomed: Doomed,
    pub budget: Budget,
    pub report: Report,
    pub sink: Box<dyn ReportSink>,
    /// What has to come just before it.
    pub on_start: Box<dyn FnOnce()>,
}

/// A job that has begun, with what its end must announce.
pub(super) struct Active {
    job: Job,
    budget: Budget,
    ending: Ending,
}

enum Ending {
    Operation {
        sink: Box<dyn ReportSink>,
        names_region: bool,
        phase: Rc<Cell<Phase>>,
        guard: Guard,
    },
    Return {
        levels: Vec<ContainerId>,
    },
}

impl Operation {
    /// Plans the tasks, and announces a reset's start. `None` if that failed, which is reported.
    pub fn begin(mut self, phase: Rc<Cell<Phase>>) -> Option<Active> {
        (self.on_start)();
        let (began, guard) = (Instant::now(), Guard::begin());
        let names_region =
            matches!(&self.work, Work::Reset { request, .. } if request.region.is_some());
        let (kind, tasks) =
            match panics::catch(|| make_tasks(self.work, &self.doomed, &mut self.report)) {
                Ok(planned) => planned,
                Err(panic) => {
                    fail(self.report, &*self.sink, &format!("has failed: {panic}"));
                    return None;
                }
            };
        self.report.duration += began.elapsed();
        let job = Job::new(kind, self.report, tasks, phase.clone());
        if let JobKind::Reset { request, .. } = &job.kind {
            events::emit(name!("world_reset_started"), std::slice::from_ref(request));
            if names_region {
                events::emit(name!("region_reset_started"), std::slice::from_ref(request));
            }
        }
        let ending = Ending::Operation { sink: self.sink, names_region, phase, guard };
        Some(Active { job, budget: self.budget, ending })
    }
}

fn make_tasks(work: Work, doomed: &Doomed, report: &mut Report) -> (JobKind, Vec<Task>) {
    panics::panic_if_asked("plan");
    match work {
        Work::Reset { request, object } => {
            let tasks = busy_actors::plan_reset(doomed, || plan::reset(&request, &object));
            if tasks.is_empty() {
                report.warnings = world::with(|world| world.records.unknown_tags(&request));
            }
            (JobKind::Reset { checked: request, request: object }, tasks)
        }
        Work::Import(snapshot) => {
            let differences = busy_actors::before_import(snapshot.covers_resettable, doomed);
            departure::notice_all_queued_deletions();
            ties::update(|_, _| true);
            let (changed, surplus) = save::import(snapshot, report);

            let mut tasks = world::with(|world| plan::import(world, changed, surplus));
            busy_actors::mark(&mut tasks, &differences);
            (JobKind::Import, tasks)
        }
    }
}

impl Active {
    /// The job that gives returning levels and actors their state.
    pub fn of_return(Accepted { due, levels, has_saved_level }: Accepted) -> Self {
        let mut tasks = world::with(|world| plan::coming_back(world, due, Cause::Return));
        busy_actors::before_return(&mut tasks);
        // No signal tells the order within a rank, so it can be the one that suits the caches.
        tasks.sort_by_key(|task| (task.rank, task.age));
        // A return has phases too, but the game is not told of them.
        let job = Job::new(
            JobKind::Return { has_saved_level },
            Report::new("return of a level"),
            tasks,
            Rc::default(),
        );
        Self { job, budget: Budget::default(), ending: Ending::Return { levels } }
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Call this before returning levels get their state, if the job has stopped for the frame.
    pub fn defer_departed(&mut self) {
        self.job.defer_departed();
    }

    /// Does a share of the work. If the job has to stop, it is handed back with the reason.
    pub fn run(mut self, deadline: Deadline) -> Option<(Self, Stop)> {
        let result = panics::catch(|| self.job.step(deadline));
        if let Ok(Err(stop)) = result {
            if let Ending::Operation { sink, .. } = &self.ending {
                sink.publish(&self.job.report);
            }
            return Some((self, stop));
        }
        if let Err(panic) = result {
            let error = format!("the {} has stopped halfway: {panic}", self.job.report.title);
            diagnostics::error(&error);
            self.job.report.refuse(diagnostics::message(error));
        }
        self.end();
        None
    }

    fn end(self) {
        let Self { job, ending, .. } = self;
        // Under a budget, the last precheck has covered only the last few.
        let is_prechecked = !job.deadline.is_limited();
        let restored = job.tasks.iter().filter(|task| task.goal() == wsrf_core::Goal::Restore);
        let resumed =
            restored.clone().filter(|task| task.method.target == wsrf_core::Target::Stored);
        crate::actor::apply::senses::note(resumed.map(|task| task.key));
        let announce_states = || {
            let may_be_heard = |task: &&Task| {
                !(is_prechecked && task.is(Marks::UNHEARD) && job.prechecks.is_fresh())
            };
            for nodes in
                restored.clone().filter(may_be_heard).filter_map(|task| world::nodes(task.key))
            {
                crate::engine::emit(nodes.state, name!("state_restored"), &[]);
            }
        };
        let (sink, names_region) = match ending {
            Ending::Operation { sink, names_region, phase, guard } => {
                pause::resume_all();
                phase.set(Phase::Idle);
                busy_actors::guard_against_stale_calls(&job.tasks, guard);
                actions::release_outsiders();
                if matches!(job.kind, JobKind::Import) && !crate::ops::slots::is_continuing() {
                    save::moment::resume();
                }
                announce_states();
                (sink, names_region)
            }
            Ending::Return { levels } => {
                actions::release_outsiders();
                if !crate::ops::slots::is_continuing() {
                    actions::replay::run();
                }
                announce_states();
                super::scheduler::report_return(&job.report);
                for level in &levels {
                    events::emit(name!("level_restored"), &[level.to_string().to_variant()]);
                }
                if !job.tasks.is_empty() {
                    levels.into_iter().for_each(show_as_restored);
                }
                return;
            }
        };
        sink.publish(&job.report);
        if let JobKind::Reset { request, .. } = &job.kind {
            let arguments = [request.clone(), sink.object()];
            if names_region {
                events::emit(name!("region_reset_completed"), &arguments);
            }
            events::emit(name!("world_reset_completed"), &arguments);
        } else if sink.object().is_nil() {
            return;
        } else {
            events::emit(name!("snapshot_imported"), &[sink.object()]);
        }
        complete(&*sink);
    }
}

/// Without this, a level's first frame is drawn with its actors where the scene file has them.
fn show_as_restored(level: ContainerId) {
    let root = world::with(|world| world.loaded(level).map(|level| level.root));
    if let Some(root) = root.and_then(crate::engine::node) {
        crate::engine::flush_transforms(&root);
    }
}

/// Ends an operation that did not run. `outcome` completes the sentence "The reset ...".
pub fn fail(mut report: Report, sink: &dyn ReportSink, outcome: &str) {
    let error = diagnostics::message(format!("the {} {outcome}", report.title));
    diagnostics::error(&error);
    report.refuse(error);
    sink.publish(&report);
    if report.was_queued && !sink.object().is_nil() {
        complete(sink);
    }
}

fn complete(sink: &dyn ReportSink) {
    let object = sink.object();
    object.to::<Gd<Object>>().emit_signal(name!("completed"), std::slice::from_ref(&object));
}
