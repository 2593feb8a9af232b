//! Decides when operations run: at once if that is safe, else first in, first out.

use super::job::{self, Job, JobKind};
use super::plan;
use crate::apply::remove;
use crate::engine::{self, Busy, diagnostics, name};
use crate::lifecycle::{self, arrival, containers, departure, state};
use crate::{capture, events, save, world};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::time::Instant;
use wsrf_core::queue::{MAX_CHAIN, Queue, Turn};
use wsrf_core::snapshot::Snapshot;
use wsrf_core::{Phase, Report, Request};

pub use job::current_phase;

/// The report that the caller holds.
pub trait ReportSink {
    fn publish(&self, report: &Report);
    fn object(&self) -> Variant;
}

pub enum Work {
    Reset { request: Request, object: Variant },
    Import(Snapshot),
}

impl Work {
    fn is_import(&self) -> bool {
        matches!(self, Self::Import(_))
    }
}

struct Operation {
    work: Work,
    report: Report,
    sink: Box<dyn ReportSink>,
}

struct Active {
    job: Job,
    sink: Option<Box<dyn ReportSink>>,
    names_region: bool,
}

#[derive(Default)]
struct Scheduler {
    queue: Queue<Operation>,
    paused: Option<Active>,
}

thread_local! {
    static SCHEDULER: RefCell<Scheduler> = RefCell::default();
    static IS_RUNNING: Cell<bool> = const { Cell::new(false) };
    /// The last physics frame whose callbacks are over.
    static PHYSICS_FRAME: Cell<Option<u64>> = const { Cell::new(None) };
}

pub fn clear() {
    drop(SCHEDULER.take());
}

pub fn note_physics_frame() {
    PHYSICS_FRAME.set(Some(Engine::singleton().get_physics_frames()));
}

/// The server reports contacts before the tree's `physics_frame`, and refuses changes meanwhile.
fn in_physics_callback() -> bool {
    let engine = Engine::singleton();
    engine.is_in_physics_frame() && PHYSICS_FRAME.get() != Some(engine.get_physics_frames())
}

/// Whether a save would catch the world halfway.
pub fn is_busy() -> bool {
    let is_import = |operation: &Operation| operation.work.is_import();
    current_phase() != Phase::Idle
        || SCHEDULER.with_borrow(|scheduler| scheduler.queue.waiting().any(is_import))
}

/// Whether an operation that is asked for now is queued.
pub fn must_wait(is_import: bool) -> bool {
    if IS_RUNNING.get() || capture::is_reading() {
        return true;
    }
    containers::watch_current_scene();
    let is_first =
        SCHEDULER.with_borrow(|scheduler| scheduler.queue.is_empty() && scheduler.paused.is_none());
    let is_mid_removal = world::with(|world| !world.leaving.is_empty());
    !is_first || is_mid_removal || in_physics_callback() || !can_start(is_import)
}

pub fn submit(work: Work, mut report: Report, sink: Box<dyn ReportSink>) {
    let is_nested = IS_RUNNING.get();
    report.was_queued = must_wait(work.is_import());
    report.is_pending = true;
    sink.publish(&report);
    let waits = report.was_queued;
    let operation = Operation { work, report, sink };
    match SCHEDULER.with_borrow_mut(|scheduler| scheduler.queue.push(operation, is_nested).err()) {
        Some(refused) => refuse_loop(refused, false),
        None if waits => events::schedule_flush(),
        None => run_queue(false),
    }
}

/// A reset would take baselines of actors that have not had their `_ready`. An import needs none yet.
fn can_start(is_import: bool) -> bool {
    !containers::is_undecided(is_import) && (is_import || !arrival::has_unready())
}

/// Runs once a frame's deferred calls have, when no node can be busy.
pub fn flush() {
    if world::with(|world| world.is_closed) {
        return;
    }
    if IS_RUNNING.get() || in_physics_callback() {
        // The next `_process` or `_physics_process` asks again.
        return IS_OVERDUE.set(true);
    }
    departure::read_deaths(true);
    containers::watch_current_scene();
    containers::decide_tentative();
    run_queue(true);
}

thread_local!(static IS_OVERDUE: Cell<bool> = const { Cell::new(false) });

/// Runs before every other node's `_process` or `_physics_process`. A level that was added from
/// `physics_frame` ticks before any deferred call, and must have its state by then.
pub fn tick(is_physics: bool) {
    containers::watch_current_scene();
    if !is_physics {
        state::do_late_reads();
    }
    let is_waiting = SCHEDULER
        .with_borrow(|scheduler| !scheduler.queue.is_empty() || scheduler.paused.is_some());
    if IS_OVERDUE.take() || is_waiting || (is_physics && arrival::is_urgent()) {
        flush();
    } else {
        lifecycle::update_records();
    }
}

/// Makes sure that an exception in the middle of a pump does not block all later ones.
struct RunningGuard;

impl Drop for RunningGuard {
    fn drop(&mut self) {
        if std::thread::panicking() {
            job::abandon();
        }
        IS_RUNNING.set(false);
        world::with(|world| world.is_safe_moment = false);
    }
}

fn run_queue(is_safe_moment: bool) {
    IS_RUNNING.set(true);
    let running = RunningGuard;
    engine::tree_busy::forget_checks(is_safe_moment);
    world::with(|world| {
        world.is_safe_moment = is_safe_moment;
        if is_safe_moment {
            world.leaving.clear();
            world.removal = None;
        }
    });
    if is_safe_moment {
        drop(world::with(|world| std::mem::take(&mut world.exit_state)));
    }
    let result = run_all(is_safe_moment);
    drop(running);
    if result.is_err() {
        events::schedule_flush();
    }
}

fn run_all(is_safe_moment: bool) -> Result<(), Busy> {
    if let Some(paused) = SCHEDULER.with_borrow_mut(|scheduler| scheduler.paused.take()) {
        drive(paused)?;
    }
    let mut must_restore_arrivals = is_safe_moment;
    loop {
        let next_can_start = SCHEDULER.with_borrow(|scheduler| {
            scheduler.queue.waiting().next().map(|next| can_start(next.work.is_import()))
        });
        if next_can_start == Some(false) && !is_safe_moment {
            return Err(Busy);
        }
        // What a callback spawns has its baseline taken after its own deferred calls, if nothing hurries it.
        if std::mem::take(&mut must_restore_arrivals) || next_can_start.is_some() {
            lifecycle::update_records();
            if is_safe_moment || !arrival::has_unready() {
                restore_arrivals()?;
            }
            events::announce_presence();
        }
        match SCHEDULER.with_borrow_mut(|scheduler| scheduler.queue.next_turn()) {
            Some(Turn::Run(operation)) => drive(begin(operation))?,
            Some(Turn::Refuse(operation)) => refuse_loop(operation, true),
            None => return Ok(()),
        }
    }
}

/// Gives the actors that have entered their baselines and their state.
fn restore_arrivals() -> Result<(), Busy> {
    remove::discard_duplicates()?;
    let due = arrival::accept_all();
    let tasks: Vec<_> = world::with(|world| {
        due.into_iter().filter_map(|key| plan::returning(world, key, false)).collect()
    });
    if tasks.is_empty() {
        return Ok(());
    }
    drive(Active {
        job: Job::new(JobKind::Return, Report::new(""), tasks),
        sink: None,
        names_region: false,
    })
}

fn begin(Operation { work, mut report, sink }: Operation) -> Active {
    let began = Instant::now();
    let (kind, tasks, names_region) = match work {
        Work::Reset { request, object } => {
            let tasks = world::with(|world| plan::reset(world, &request, &object));
            if tasks.is_empty() {
                report.warnings = world::with(|world| world.records.unknown_tags(&request));
            }
            (
                JobKind::Reset { reason: request.reason, request: object },
                tasks,
                request.region.is_some(),
            )
        }
        Work::Import(snapshot) => {
            let (changed, surplus) = save::import(snapshot, &mut report);
            (JobKind::Import, world::with(|world| plan::import(world, changed, surplus)), false)
        }
    };
    report.duration += began.elapsed();
    let job = Job::new(kind, report, tasks);
    if let JobKind::Reset { request, .. } = &job.kind {
        events::emit(name!("world_reset_started"), std::slice::from_ref(request));
        if names_region {
            events::emit(name!("region_reset_started"), std::slice::from_ref(request));
        }
    }
    Active { job, sink: Some(sink), names_region }
}

fn drive(mut active: Active) -> Result<(), Busy> {
    if active.job.run().is_err() {
        SCHEDULER.with_borrow_mut(|scheduler| scheduler.paused = Some(active));
        return Err(Busy);
    }
    let Active { job, sink, names_region } = active;
    let Some(sink) = sink else {
        job.report.warnings.iter().for_each(diagnostics::warn);
        return Ok(());
    };
    sink.publish(&job.report);
    match &job.kind {
        JobKind::Reset { request, .. } => {
            let arguments = [request.clone(), sink.object()];
            if names_region {
                events::emit(name!("region_reset_completed"), &arguments);
            }
            events::emit(name!("world_reset_completed"), &arguments);
        }
        _ => events::emit(name!("snapshot_imported"), &[sink.object()]),
    }
    complete(&*sink);
    Ok(())
}

fn complete(sink: &dyn ReportSink) {
    let object = sink.object();
    object.to::<Gd<Object>>().emit_signal(name!("completed"), std::slice::from_ref(&object));
}

fn refuse_loop(Operation { mut report, sink, .. }: Operation, was_waiting: bool) {
    let error = diagnostics::message(format!(
        "the {} is refused: {MAX_CHAIN} resets in a row were asked for from within other resets, which is a loop. \
         Find the callback or signal handler that asks for one every time",
        report.title
    ));
    diagnostics::error(&error);
    report.was_queued = was_waiting;
    report.refuse(error);
    sink.publish(&report);
    if was_waiting {
        complete(&*sink);
    }
}
