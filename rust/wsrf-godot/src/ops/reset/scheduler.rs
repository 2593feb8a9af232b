//! Decides when operations run: at once if that is safe, and else first in, first out.

use super::budget::{Budget, Deadline};
use super::job::Stop;
use super::operation::{self, Active, Operation, ReportSink, Work};
use crate::actor::actions::Doomed;
use crate::actor::apply::remove;
use crate::actor::lifecycle::{self, arrival, baseline, current_scene, deaths};
use crate::engine::{diagnostics, panics, tree_busy};
use crate::runtime::runtime;
use crate::{actor::actions, events, state::capture, world};
use godot::classes::Engine;
use godot::obj::Singleton;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wsrf_core::queue::{MAX_CHAIN, Queue, Turn};
use wsrf_core::{Phase, Report};

#[derive(Default)]
pub struct Scheduler {
    queue: Queue<Operation>,
    /// The job that met a busy parent. It goes on at the next flush.
    blocked: Option<Active>,
    /// The job that has used its budget, with the frame in which it did.
    out_of_time: Option<(Active, u64)>,
    /// The phase of the operation under way.
    phase: Rc<Cell<Phase>>,
    /// The queue is being run, so any call comes from an operation's callback.
    is_running: bool,
    /// Budgets do not count, because a save cannot wait any longer.
    is_hurried: bool,
    /// A flush came at a moment when it could not run.
    is_flush_overdue: bool,
    /// The last physics frame whose callbacks are over.
    physics_frame: Option<u64>,
    /// The report that takes the results of returning levels, while a load waits for its scene.
    returns_report: Option<Rc<RefCell<Report>>>,
}

/// `work` must not run game code.
fn with<T>(work: impl FnOnce(&mut Scheduler) -> T) -> T {
    runtime().scheduler.with(work)
}

impl Scheduler {
    fn has_work(&self) -> bool {
        !self.queue.is_empty() || self.blocked.is_some() || self.out_of_time.is_some()
    }

    /// The server reports contacts before the tree's `physics_frame`, and refuses changes meanwhile.
    fn is_in_physics_callback(&self) -> bool {
        let engine = Engine::singleton();
        engine.is_in_physics_frame() && self.physics_frame != Some(engine.get_physics_frames())
    }
}

pub fn note_physics_frame() {
    crate::actor::implicit::game_pause::note_physics_frame();
    actions::begin_callbacks();
    with(|scheduler| scheduler.physics_frame = Some(Engine::singleton().get_physics_frames()));
}

/// Has the results of returning levels added to `report`, until this is called with `None`.
pub fn collect_returns(report: Option<Rc<RefCell<Report>>>) {
    with(|scheduler| scheduler.returns_report = report);
}

/// A return has no report that the game holds, so its warnings go to the log unless they are collected.
pub(super) fn report_return(report: &Report) {
    match with(|scheduler| scheduler.returns_report.clone()) {
        Some(collected) => collected.borrow_mut().add_return(report),
        None => report.warnings.iter().for_each(diagnostics::warn),
    }
}

pub fn current_phase() -> Phase {
    with(|scheduler| scheduler.phase.get())
}

/// Whether a save would catch the world halfway.
pub fn is_busy() -> bool {
    with(|scheduler| {
        scheduler.phase.get() != Phase::Idle
            || scheduler.queue.waiting().any(|operation| operation.work.is_import())
    })
}

/// Whether an operation that is asked for now is queued.
pub fn must_wait(is_import: bool) -> bool {
    if with(|scheduler| scheduler.is_running) || capture::is_reading() || actions::is_finishing() {
        return true;
    }
    current_scene::watch();
    with(|scheduler| scheduler.has_work() || scheduler.is_in_physics_callback())
        || world::with(|world| world.departures.is_under_way())
        || !can_start(is_import)
}

pub fn submit(
    work: Work,
    budget: Budget,
    mut report: Report,
    sink: Box<dyn ReportSink>,
    mut on_start: Box<dyn FnOnce()>,
) {
    if matches!(&work, Work::Import(snapshot) if crate::save::levels::has_other_ids(snapshot)) {
        // Such a level takes new baselines under the save's ids, so it is put back as it was authored first.
        let empty = wsrf_core::snapshot::Snapshot { covers_resettable: true, ..Default::default() };
        let first = std::mem::replace(&mut on_start, Box::new(|| {}));
        submit(
            Work::Import(empty),
            Budget::default(),
            Report::new("load"),
            Box::new(operation::Unseen),
            first,
        );
    }
    let waits = must_wait(work.is_import());
    (report.was_queued, report.is_pending) = (waits || report.was_queued, true);
    sink.publish(&report);
    // While an actor is being read, its actions cannot be looked for.
    let doomed = if waits && !capture::is_reading() { work.doomed() } else { Doomed::All };
    let operation = Operation { work, doomed, budget, report, sink, on_start };
    match with(|scheduler| scheduler.queue.push(operation, scheduler.is_running).err()) {
        Some(mut refused) => {
            refused.report.was_queued = false;
            refuse_loop(refused);
        }
        None if waits => events::schedule_flush(),
        None => run_queue(false),
    }
}

/// Ends the operations that have been asked for within this call, as far as that is safe.
pub fn hurry() {
    let can_run = with(|it| it.has_work() && !it.is_running && !it.is_in_physics_callback());
    if can_run
        && !capture::is_reading()
        && !actions::is_finishing()
        && !world::with(|it| it.departures.is_under_way())
    {
        with(|scheduler| scheduler.is_hurried = true);
        run_queue(false);
        with(|scheduler| scheduler.is_hurried = false);
    }
}

fn start(budget: Budget) -> Deadline {
    if with(|scheduler| scheduler.is_hurried) { budget.endless() } else { budget }.start()
}

/// A reset would take baselines of actors that have not had their `_ready`. An import needs none yet.
fn can_start(is_import: bool) -> bool {
    !current_scene::is_undecided(is_import) && (is_import || !arrival::has_unready())
}

/// Runs after a frame's deferred calls, when no node can be busy.
pub fn flush() {
    if runtime().is_closed() {
        return;
    }
    let is_overdue = with(|scheduler| {
        // The next `_process` or `_physics_process` asks again.
        scheduler.is_flush_overdue = scheduler.is_running || scheduler.is_in_physics_callback();
        scheduler.is_flush_overdue
    });
    if !is_overdue {
        deaths::read(deaths::Moment::BetweenDeletions);
        current_scene::watch();
        crate::actor::implicit::track_current_scene();
        current_scene::decide_tentative();
        crate::actor::set_up::end_frame();
        crate::actor::apply::added::end_set_up();
        run_queue(true);
        crate::engine::free_discarded();
    }
}

/// Runs before every other node's `_process` or `_physics_process`. A level that was added from
/// `physics_frame` ticks before any deferred call, and must have its state by then.
pub fn tick(is_physics: bool, delta: f64) {
    current_scene::watch();
    if !is_physics {
        baseline::do_late_reads();
        crate::save::globals::tick();
        crate::actor::implicit::pause_menus::tick();
    }
    crate::actor::implicit::game_pause::tick();
    actions::tick(is_physics, delta);
    let is_waiting = with(|scheduler| scheduler.is_flush_overdue || scheduler.has_work());
    if is_waiting || (is_physics && arrival::is_urgent()) {
        flush();
    } else {
        lifecycle::update_records();
    }
    if is_physics {
        crate::actor::apply::senses::update();
    }
}

fn run_queue(is_safe_moment: bool) {
    with(|scheduler| scheduler.is_running = true);
    tree_busy::forget_checks(is_safe_moment);
    if is_safe_moment {
        world::with(|world| world.departures.end_all());
    }
    let result = panics::catch(|| run_all(is_safe_moment));
    tree_busy::end_safe_moment();
    with(|scheduler| scheduler.is_running = false);
    match result {
        Ok(Err(Stop::Blocked)) => events::schedule_flush(),
        // The next tick goes on with whatever is left.
        Ok(_) => {}
        Err(panic) => diagnostics::error(panic.to_string()),
    }
}

fn run_all(is_safe_moment: bool) -> Result<(), Stop> {
    if let Some(blocked) = with(|scheduler| scheduler.blocked.take()) {
        let deadline = start(blocked.budget());
        run(blocked, deadline)?;
    }
    continue_budgeted()?;
    let mut must_restore_arrivals = is_safe_moment;
    loop {
        let is_import = with(|it| it.queue.waiting().next().map(|next| next.work.is_import()));
        if !is_safe_moment && is_import.is_some_and(|is_import| !can_start(is_import)) {
            return Err(Stop::Blocked);
        }
        // What a callback spawns has its baseline taken after its own deferred calls, unless
        // another operation needs it sooner.
        if std::mem::take(&mut must_restore_arrivals) || is_import.is_some() {
            lifecycle::update_records();
            if is_safe_moment || !arrival::has_unready() {
                restore_arrivals()?;
            }
            events::announce_presence();
        }
        match with(|scheduler| scheduler.queue.next_turn()) {
            Some(Turn::Run(operation)) => {
                let deadline = start(operation.budget);
                let active = operation.begin(with(|scheduler| scheduler.phase.clone()));
                active.map_or(Ok(()), |active| run(active, deadline))?;
            }
            Some(Turn::Refuse(operation)) => refuse_loop(operation),
            None => return Ok(()),
        }
    }
}

/// Levels come and go while a job with a budget is under way. They get their state first, and then
/// the job has its share of this frame, if it has not had that yet.
fn continue_budgeted() -> Result<(), Stop> {
    let Some((mut active, last_frame)) = with(|scheduler| scheduler.out_of_time.take()) else {
        return Ok(());
    };
    if world::with(|world| !world.containers.changed().is_empty()) {
        active.defer_departed();
    }
    with(|scheduler| scheduler.out_of_time = Some((active, last_frame)));
    lifecycle::update_records();
    restore_arrivals()?;
    events::announce_presence();
    let is_hurried = with(|scheduler| scheduler.is_hurried);
    let is_due = |(_, last): &mut (Active, u64)| {
        is_hurried || *last != Engine::singleton().get_process_frames()
    };
    let (active, _) = with(|it| it.out_of_time.take_if(is_due)).ok_or(Stop::OutOfTime)?;
    let deadline = start(active.budget());
    run(active, deadline)
}

/// Gives the actors that have entered their baselines and their state.
fn restore_arrivals() -> Result<(), Stop> {
    remove::discard_duplicates()?;
    crate::actor::implicit::ignored::release_all();
    let accepted = arrival::accept_all();
    // Those that cannot go now do so at the next flush.
    _ = remove::discard_duplicates();
    actions::adopt_arrivals();
    if accepted.due.is_empty() && accepted.levels.is_empty() {
        return Ok(());
    }
    run(Active::of_return(accepted), Deadline::default())
}

fn run(active: Active, deadline: Deadline) -> Result<(), Stop> {
    let Some((active, stop)) = active.run(deadline) else {
        return Ok(());
    };
    let frame = Engine::singleton().get_process_frames();
    with(|scheduler| match stop {
        Stop::Blocked => scheduler.blocked = Some(active),
        Stop::OutOfTime => scheduler.out_of_time = Some((active, frame)),
    });
    Err(stop)
}

fn refuse_loop(Operation { report, sink, .. }: Operation) {
    let outcome = format!(
        "is refused: {MAX_CHAIN} resets in a row were asked for from within other resets, which is \
         a loop. Find the callback or signal handler that asks for one every time"
    );
    operation::fail(report, &*sink, &outcome);
}
