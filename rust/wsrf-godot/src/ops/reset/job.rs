//! Takes an operation's tasks through the phases, with the signals between them. A job can stop
//! between any two actors, and go on later.

use super::budget::Deadline;
use super::busy_actors;
use super::precheck::Prechecks;
use super::steps::Attachments;
use super::surroundings::OtherGoals;
use super::task::Task;
use crate::actor::actions;
use crate::actor::apply::Failure;
use crate::actor::apply::prebuilt::PrebuiltActors;
use crate::actor::lifecycle::pause;
use crate::actor::shared::Shared;
use crate::engine::internals::Birth;
use crate::engine::{Busy, Diagnostics, diagnostics, name, panics, tree_busy};
use crate::ops::reset::task::Marks;
use crate::runtime::runtime;
use crate::{actor::lifecycle, events, world};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;
use wsrf_core::{Goal, Key, Outcome, Phase, Report, Request};

pub enum JobKind {
    Reset {
        checked: Request,
        request: Variant,
    },
    Import,
    /// Levels and actors that have entered get their state.
    Return {
        has_saved_level: bool,
    },
}

/// Why a job has stopped before its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It has used its budget for this frame.
    OutOfTime,
    /// A parent is busy with its children.
    Blocked,
}

impl From<Busy> for Stop {
    fn from(_: Busy) -> Self {
        Self::Blocked
    }
}

pub struct Job {
    pub kind: JobKind,
    pub report: Report,
    pub(super) tasks: Vec<Task>,
    /// Some living actor is to be replaced.
    pub(super) has_replacements: bool,
    /// Some actor that is to respawn points at a node outside itself.
    pub(super) has_references: bool,
    pub(super) prebuilt: PrebuiltActors,
    pub(super) attachments: Attachments,
    pub(super) prechecks: Prechecks,
    pub(super) shared: Shared,
    pub(super) before_setters: crate::actor::shared::Noted,
    /// The nodes of dead actors, which go once the others have their state.
    pub(super) dead: Vec<godot::obj::InstanceId>,
    /// Some actor that has a script has been written to.
    pub(super) has_run_scripts: bool,
    /// The actors that start over. It is filled when it is first needed.
    resetting: Option<Rc<rustc_hash::FxHashSet<Key>>>,
    pub(super) deadline: Deadline,
    /// When its second share began. The actions from before that and after its request are spared.
    resumed_at: Option<Birth>,
    /// This frame's share has done some work. Every share does, however small the budget.
    has_worked: bool,
    /// Tasks that take their turn in this phase before the others. The last is next.
    urgent: Vec<usize>,
    /// It is filled when a task is first looked for by its record.
    positions: FxHashMap<Key, usize>,
    /// The scheduler shares this, to tell the game.
    phase: Rc<Cell<Phase>>,
    /// The next task. It is `None` until the phase has been announced.
    cursor: Option<usize>,
}

impl Job {
    pub fn new(
        kind: JobKind,
        report: Report,
        mut tasks: Vec<Task>,
        phase: Rc<Cell<Phase>>,
    ) -> Self {
        super::coop::leave_to_authority(&mut tasks);
        phase.set(Phase::Preparing);
        Self {
            kind,
            report,
            tasks,
            has_replacements: false,
            has_references: false,
            prebuilt: PrebuiltActors::default(),
            attachments: Attachments::default(),
            prechecks: Prechecks::default(),
            shared: Shared::default(),
            before_setters: Default::default(),
            dead: Vec::new(),
            has_run_scripts: false,
            resetting: None,
            deadline: Deadline::default(),
            resumed_at: None,
            has_worked: false,
            urgent: Vec::new(),
            positions: FxHashMap::default(),
            phase,
            cursor: None,
        }
    }

    /// Goes on from where it stopped, until it is done or has to stop again.
    pub(super) fn step(&mut self, deadline: Deadline) -> Result<(), Stop> {
        if self.has_worked {
            self.resumed_at.get_or_insert_with(Birth::now);
        }
        (self.deadline, self.has_worked, self.prechecks) = (deadline, false, Prechecks::default());
        loop {
            let (began, phase) = (Instant::now(), self.phase.get());
            let result = self.run_phase(phase);
            self.report.phase_times[phase as usize] += began.elapsed();
            self.report.note_progress(phase, self.cursor.unwrap_or(0), self.tasks.len());
            result?;
            let Some(next) = phase.next() else {
                break;
            };
            self.phase.set(next);
            self.cursor = None;
        }
        let counted = self.tasks.iter().filter(|task| task.is(Marks::COUNTED));
        counted.for_each(|task| self.report.add(task.outcome()));
        self.report.finish();
        Ok(())
    }

    /// Call this before each piece of work.
    pub(super) fn check_time(&mut self) -> Result<(), Stop> {
        let has_worked = std::mem::replace(&mut self.has_worked, true);
        if has_worked && self.deadline.has_passed() { Err(Stop::OutOfTime) } else { Ok(()) }
    }

    fn run_phase(&mut self, phase: Phase) -> Result<(), Stop> {
        if self.cursor.is_none() {
            self.cursor = Some(0);
            self.announce(name!("reset_phase_started"));
            self.start_phase(phase);
        }
        while let Some(&at) = self.urgent.last() {
            if self.tasks[at].takes_part_in(phase) {
                self.check_time()?;
                self.run_task(at, phase)?;
            }
            self.urgent.pop();
        }
        let mut finished_to = 0;
        // A respawn may add tasks, for the actors that it brings along.
        while let Some(from) = self.cursor.filter(|&from| from < self.tasks.len()) {
            self.check_time()?;
            if from >= finished_to {
                let is_due = phase == Phase::RestoringAutomaticState && self.deadline.is_limited();
                let since = self.resumed_at.filter(|_| is_due);
                finished_to =
                    since.map_or(usize::MAX, |it| busy_actors::before_turn(&self.tasks, from, it));
            }
            let (to, is_fresh) = self.precheck_from(from, phase);
            let to = to.min(finished_to);
            let has_replacements = self.has_replacements;
            let has_work = |task: &mut Task| {
                task.takes_part_in(phase) && !task.try_skip(phase, is_fresh, has_replacements)
            };
            let found = self.tasks[from..to].iter_mut().position(has_work).map(|at| from + at);
            self.cursor = Some(found.unwrap_or(to));
            if let Some(at) = found {
                world::fetch_ahead(|steps| Some(self.tasks.get(at + steps)?.key));
                self.run_task(at, phase)?;
                self.cursor = Some(at + 1);
            }
        }
        self.end_phase(phase)?;
        lifecycle::update_records();
        events::announce_presence();
        self.announce(name!("reset_phase_completed"));
        Ok(())
    }

    fn start_phase(&mut self, phase: Phase) {
        panics::panic_if_asked("phase");
        self.prechecks.start_phase();
        if phase == Phase::Preparing {
            // An actor that has changed level may have left nodes behind, with other actors inside.
            _ = crate::actor::apply::remove::discard_duplicates();
            self.find_shared_objects();
        }
        // A new `_ready` may read them.
        if phase == Phase::RespawningMissingActors && matches!(self.kind, JobKind::Reset { .. }) {
            self.shared.restore();
        }
        if phase == Phase::RestoringAutomaticState {
            actions::adopt_arrivals();
            busy_actors::catch_up(&self.tasks);
            self.restore_shared_objects();
            self.tasks.iter().for_each(Task::join_set_up);
        }
        if phase == Phase::Finalizing {
            for at in busy_actors::after_restore(&self.tasks) {
                let mut diagnostics = Diagnostics::default();
                actions::remains::resume_tweens(self.tasks[at].key, &mut diagnostics);
                self.report_diagnostics(at, diagnostics);
            }
        }
        if phase == Phase::RespawningMissingActors {
            self.notice_deaths_by_removal();
            self.restore_globals_early();
        }
        if phase == Phase::RespawningMissingActors && self.has_references {
            self.urgent = self.plan_respawns();
            self.urgent.reverse();
        }
    }

    fn end_phase(&mut self, phase: Phase) -> Result<(), Stop> {
        match phase {
            Phase::RemovingRuntimeActors => self.clear_spawned(),
            Phase::RespawningMissingActors => self.prebuilt = PrebuiltActors::default(),
            Phase::RestoringAutomaticState => {
                crate::actor::apply::remove::send_homeless_home()?;
                let runs = runtime().game_code_runs();
                self.take_out_dead();
                self.restore_statics();
                self.has_run_scripts |= runs != runtime().game_code_runs();
                self.settle();
                self.rewind_overlaps_of_whole_game();
            }
            Phase::RestoringAttachments => self.restore_attachments()?,
            Phase::Finalizing => {
                let starts_over = |task: &&Task| task.method.target == wsrf_core::Target::Baseline;
                lifecycle::ties::update_around(
                    self.tasks.iter().filter(starts_over).map(|it| it.key),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Whatever goes wrong with one actor, the others go on.
    fn run_task(&mut self, at: usize, phase: Phase) -> Result<(), Busy> {
        let mut diagnostics = Diagnostics::default();
        let is_silent = self.is_silent(at, phase);
        let mut step = || {
            panics::catch(|| {
                panics::panic_if_asked("task");
                self.run_step(at, phase, &mut diagnostics)
            })
        };
        let result = match phase {
            _ if is_silent => runtime().run_engine_code(step),
            // These steps reach game code only through `engine`, and mostly not at all.
            Phase::Preparing | Phase::RestoringAttachments | Phase::Finalizing => step(),
            _ => runtime().run_game_code(step),
        };
        let failure = match result {
            Ok(Ok(())) => None,
            // No parent is busy at a safe moment, so waiting would not help.
            Ok(Err(Busy)) if tree_busy::is_safe_moment() => Some(Failure::TreeChanged),
            Ok(Err(Busy)) => {
                self.report_diagnostics(at, diagnostics);
                return Err(Busy);
            }
            Err(panic) => Some(Failure::Panic(panic)),
        };
        if let Some(failure) = failure {
            diagnostics.error(failure.to_string());
            self.tasks[at].end(Outcome::Failed);
        }
        self.report_diagnostics(at, diagnostics);
        Ok(())
    }

    /// Whether the step only writes values that no script hears of.
    fn is_silent(&self, at: usize, phase: Phase) -> bool {
        phase == Phase::RestoringAutomaticState
            && !self.deadline.is_limited()
            && self.tasks[at].prechecked.is_some_and(|seen| seen.is_silent)
    }

    fn run_step(&mut self, at: usize, phase: Phase, found: &mut Diagnostics) -> Result<(), Busy> {
        match phase {
            Phase::Preparing => self.prepare(at, found),
            Phase::RemovingRuntimeActors => self.remove(at)?,
            Phase::RespawningMissingActors => self.respawn(at, found)?,
            Phase::RestoringAutomaticState => self.unpaused(at, |job| job.restore(at, found))?,
            Phase::RestoringAttachments => self.note_attachments(at),
            Phase::RestoringCustomState => self.unpaused(at, |job| job.restore_custom(at, found)),
            Phase::Finalizing | Phase::Idle => self.finalize(at, found),
        }
        Ok(())
    }

    /// Under a budget, an actor that has been written to is paused until it is finalized. The pause
    /// is lifted while it is written to, because its process mode is part of its state.
    fn unpaused<T>(&mut self, at: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        if self.deadline.is_limited() {
            pause::resume(self.tasks[at].key);
        }
        let result = write(self);
        self.pause_under_budget(at);
        result
    }

    pub(super) fn pause_under_budget(&mut self, at: usize) {
        if self.deadline.is_limited() && self.tasks[at].goal() == Goal::Restore {
            pause::pause(self.tasks[at].key);
        }
    }

    fn report_diagnostics(&mut self, at: usize, found: Diagnostics) {
        if found.is_empty() {
            return;
        }
        let task = &mut self.tasks[at];
        let label = Some(world::label(task.key)).filter(|label| !label.is_empty());
        let label = label.unwrap_or_else(|| task.id.to_string());
        let about = |note: &str| diagnostics::about(&label, note);
        let warnings = found.warnings.iter().map(|note| diagnostics::message(about(note)));
        self.report.warnings.extend(warnings);
        if !found.errors.is_empty() && !task.is(Marks::FAILED) {
            let is_respawn = self.phase.get() == Phase::RespawningMissingActors;
            let verb = if is_respawn { "respawn" } else { "restore" };
            let error = format!("cannot {verb} {}", about(&found.errors.join("; ")));
            diagnostics::error(&error);
            self.report.errors.push(diagnostics::message(error));
            task.marks |= Marks::FAILED | Marks::COUNTED;
        }
    }

    fn announce(&self, signal: &StringName) {
        if let JobKind::Reset { request, .. } = &self.kind {
            events::emit(signal, &[(self.phase.get() as i64).to_variant(), request.clone()]);
        }
    }

    pub(super) fn resetting(&mut self) -> Rc<rustc_hash::FxHashSet<Key>> {
        let list = || {
            self.written(|task| task.method.target == wsrf_core::Target::Baseline)
                .into_iter()
                .collect()
        };
        let all = self.resetting.clone().unwrap_or_else(|| Rc::new(list()));
        self.resetting.insert(all).clone()
    }

    /// Where the record's task lies among the tasks.
    pub(super) fn position(&mut self, key: Key) -> Option<usize> {
        self.index_tasks();
        self.positions.get(&key).copied()
    }

    /// Tells the runtime actors that this job removes.
    pub(super) fn removals(&mut self) -> impl Fn(Key) -> bool {
        self.index_tasks();
        |key| self.positions.get(&key).is_some_and(|&at| self.tasks[at].goal() == Goal::Remove)
    }

    fn index_tasks(&mut self) {
        let new = self.tasks.iter().enumerate().skip(self.positions.len());
        self.positions.extend(new.map(|(at, task)| (task.key, at)));
    }
}

impl OtherGoals for Job {
    fn goal_of(&mut self, key: Key) -> Option<Goal> {
        self.position(key).map(|at| self.tasks[at].goal())
    }

    fn may_replace_any(&self) -> bool {
        self.has_replacements
    }
}
