//! Takes an operation's tasks through the phases, with the signals between them.

use super::task::{Goal, Task};
use crate::apply::prebuilt::PrebuiltActors;
use crate::engine::{Busy, Diagnostics, diagnostics, name};
use crate::{events, lifecycle, world};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use wsrf_core::{Key, Outcome, Phase, Report, Tag};

pub enum JobKind {
    Reset {
        reason: Tag,
        request: Variant,
    },
    Import,
    /// Levels and actors that have entered get their state.
    Return,
}

pub struct Job {
    pub kind: JobKind,
    pub report: Report,
    pub(super) tasks: Vec<Task>,
    /// Actors that are to be replaced.
    pub(super) replaced: FxHashSet<InstanceId>,
    pub(super) prebuilt: PrebuiltActors,
    /// Tasks that take their turn in this phase before the others; the last is next.
    urgent: Vec<usize>,
    /// Made when a task is first looked for by its record.
    positions: FxHashMap<Key, usize>,
    phase: Phase,
    /// The next task, once the phase has been announced.
    cursor: Option<usize>,
    /// The count of stirs at the last survey of all tasks.
    prechecked_at: Option<u64>,
    /// The tasks before this one have been surveyed for restoring.
    prechecked_to: usize,
}

thread_local!(static PHASE: Cell<Phase> = const { Cell::new(Phase::Idle) });

pub fn current_phase() -> Phase {
    PHASE.get()
}

/// For an operation that a panic has ended.
pub(super) fn abandon() {
    PHASE.set(Phase::Idle);
}

impl Job {
    pub fn new(kind: JobKind, report: Report, tasks: Vec<Task>) -> Self {
        if !matches!(kind, JobKind::Return) {
            PHASE.set(Phase::Preparing);
        }
        Self {
            kind,
            report,
            tasks,
            replaced: FxHashSet::default(),
            prebuilt: PrebuiltActors::default(),
            urgent: Vec::new(),
            positions: FxHashMap::default(),
            phase: Phase::Preparing,
            cursor: None,
            prechecked_at: None,
            prechecked_to: 0,
        }
    }

    /// Goes on from where it paused.
    pub fn run(&mut self) -> Result<(), Busy> {
        events::note_game_code_ran();
        self.prechecked_to = 0;
        loop {
            let began = Instant::now();
            let result = self.run_phase();
            self.report.phase_times[self.phase as usize] += began.elapsed();
            result?;
            let Some(next) = self.phase.next() else {
                break;
            };
            (self.phase, self.cursor) = (next, None);
        }
        self.tasks
            .iter()
            .filter(|task| task.is_counted)
            .for_each(|task| self.report.add(task.outcome()));
        self.report.duration += self.report.phase_times.iter().sum();
        (self.report.was_executed, self.report.is_pending) = (true, false);
        PHASE.set(Phase::Idle);
        Ok(())
    }

    fn run_phase(&mut self) -> Result<(), Busy> {
        if self.cursor.is_none() {
            self.cursor = Some(0);
            if !matches!(self.kind, JobKind::Return) {
                PHASE.set(self.phase);
            }
            self.announce(name!("reset_phase_started"));
            self.look_ahead();
        }
        while let Some(&at) = self.urgent.last() {
            if self.tasks[at].takes_part_in(self.phase) {
                self.step(at)?;
            }
            self.urgent.pop();
        }
        // A respawn may add tasks, for the actors that it brings along.
        while let Some(at) = self.next_step() {
            self.cursor = Some(at);
            self.step(at)?;
            self.cursor = Some(at + 1);
        }
        self.prebuilt = PrebuiltActors::default();
        if self.phase == Phase::RestoringAttachments {
            self.restore_attachments()?;
        }
        lifecycle::update_records();
        events::announce_presence();
        self.announce(name!("reset_phase_completed"));
        Ok(())
    }

    fn look_ahead(&mut self) {
        let game_code_runs = events::game_code_runs();
        match (self.phase, &self.kind) {
            (Phase::Preparing, JobKind::Reset { .. }) => {
                self.precheck(0..self.tasks.len());
                self.prechecked_at = Some(game_code_runs);
            }
            (Phase::RespawningMissingActors, _) => {
                self.urgent = self.plan_respawns();
                self.urgent.reverse();
            }
            (Phase::Finalizing, _) if self.prechecked_at != Some(game_code_runs) => {
                self.precheck_completion();
                self.prechecked_at = Some(game_code_runs);
            }
            _ => {}
        }
    }

    /// The next task that the phase has work for.
    fn next_step(&mut self) -> Option<usize> {
        let (mut from, phase) = (self.cursor?, self.phase);
        while from < self.tasks.len() {
            let is_fresh = self.prechecked_at == Some(events::game_code_runs());
            let to = if phase == Phase::RestoringAutomaticState {
                self.precheck_rank(from, is_fresh)
            } else {
                self.tasks.len()
            };
            let has_work = |task: &mut Task| {
                task.takes_part_in(phase) && !task.can_skip(phase, is_fresh, &self.replaced)
            };
            if let Some(found) = self.tasks[from..to].iter_mut().position(has_work) {
                return Some(from + found);
            }
            from = to;
        }
        None
    }

    /// Actors of one rank come in no order that a game can rely on, but those of the next must be
    /// seen as these have left them. Returns where the rank ends.
    fn precheck_rank(&mut self, at: usize, is_fresh: bool) -> usize {
        if at >= self.prechecked_to {
            let alike = self.tasks[at..].iter().take_while(|task| task.rank == self.tasks[at].rank);
            self.prechecked_to = at + alike.count();
            if !is_fresh {
                self.precheck(at..self.prechecked_to);
            }
        }
        self.prechecked_to
    }

    /// Whatever goes wrong with one actor, the others go on.
    fn step(&mut self, at: usize) -> Result<(), Busy> {
        let mut diagnostics = Diagnostics::default();
        let phase = self.phase;
        // The other steps can tell whether they run game code.
        if !matches!(phase, Phase::Preparing | Phase::RestoringAutomaticState | Phase::Finalizing) {
            events::note_game_code_ran();
        }
        let result = catch_unwind(AssertUnwindSafe(|| match phase {
            Phase::Preparing => self.prepare(at, &mut diagnostics),
            Phase::RemovingRuntimeActors => self.remove(at),
            Phase::RespawningMissingActors => self.respawn(at, &mut diagnostics),
            Phase::RestoringAutomaticState => self.restore(at, &mut diagnostics),
            Phase::RestoringCustomState => self.restore_custom(at, &mut diagnostics),
            _ => self.finalize(at, &mut diagnostics),
        }));
        let is_stuck = matches!(result, Ok(Err(Busy))) && world::with(|world| world.is_safe_moment);
        if result.is_err() || is_stuck {
            diagnostics.error("game code freed or moved its nodes in the middle of a change. Use queue_free() in callbacks");
            self.tasks[at].goal = Goal::Ended(Outcome::Failed);
        }
        if !diagnostics.is_empty() {
            self.report_diagnostics(at, diagnostics);
        }
        if is_stuck { Ok(()) } else { result.unwrap_or(Ok(())) }
    }

    fn report_diagnostics(&mut self, at: usize, diagnostics: Diagnostics) {
        let task = &mut self.tasks[at];
        let label = Some(world::label(task.key))
            .filter(|label| !label.is_empty())
            .unwrap_or_else(|| task.id.to_string());
        self.report.warnings.extend(
            diagnostics
                .warnings
                .iter()
                .map(|note| diagnostics::message(diagnostics::about(&label, note))),
        );
        if !diagnostics.errors.is_empty() && !std::mem::replace(&mut task.has_failed, true) {
            let verb =
                if self.phase == Phase::RespawningMissingActors { "respawn" } else { "restore" };
            let error = diagnostics::message(format!(
                "cannot {verb} {}",
                diagnostics::about(&label, &diagnostics.errors.join("; "))
            ));
            diagnostics::error(&error);
            self.report.errors.push(error);
            task.is_counted = true;
        }
    }

    fn announce(&self, signal: &StringName) {
        if let JobKind::Reset { request, .. } = &self.kind {
            events::emit(signal, &[(self.phase as i64).to_variant(), request.clone()]);
        }
    }

    pub(super) fn position(&mut self, key: Key) -> Option<usize> {
        self.index();
        self.positions.get(&key).copied()
    }

    /// Tells the runtime actors that this job removes.
    pub(super) fn removals(&mut self) -> impl Fn(Key) -> bool {
        self.index();
        |key| self.positions.get(&key).is_some_and(|&at| self.tasks[at].goal == Goal::Remove)
    }

    pub(super) fn goal_of(&mut self, key: Key) -> Option<Goal> {
        self.position(key).map(|at| self.tasks[at].goal)
    }

    fn index(&mut self) {
        let known = self.positions.len();
        self.positions
            .extend(self.tasks.iter().enumerate().skip(known).map(|(at, task)| (task.key, at)));
    }
}
