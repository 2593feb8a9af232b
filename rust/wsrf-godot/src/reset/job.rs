//! Takes an operation's tasks through the phases, with the signals between them.

use super::task::{Goal, Task};
use crate::apply::nursery::Nursery;
use crate::engine::{Busy, Notes, name, notes};
use crate::{events, lifecycle, world};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;
use wsrf_core::{Key, Outcome, Phase, Report, Tag};

pub enum Kind {
    Reset {
        reason: Tag,
        request: Variant,
    },
    Import,
    /// Levels and actors that have entered get their state.
    Return,
}

pub struct Job {
    pub kind: Kind,
    pub report: Report,
    pub(super) tasks: Vec<Task>,
    /// Actors that are to be replaced.
    pub(super) replaced: FxHashSet<InstanceId>,
    pub(super) nursery: Nursery,
    /// Tasks that take their turn in this phase before the others; the last is next.
    urgent: Vec<usize>,
    /// Made when a task is first looked for by its record.
    positions: FxHashMap<Key, usize>,
    phase: Phase,
    /// The next task, once the phase has been announced.
    cursor: Option<usize>,
    /// The count of stirs at the last survey of all tasks.
    surveyed_at: Option<u64>,
    /// The tasks before this one have been surveyed for restoring.
    surveyed_to: usize,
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
    pub fn new(kind: Kind, report: Report, tasks: Vec<Task>) -> Self {
        if !matches!(kind, Kind::Return) {
            PHASE.set(Phase::Preparing);
        }
        Self {
            kind,
            report,
            tasks,
            replaced: FxHashSet::default(),
            nursery: Nursery::default(),
            urgent: Vec::new(),
            positions: FxHashMap::default(),
            phase: Phase::Preparing,
            cursor: None,
            surveyed_at: None,
            surveyed_to: 0,
        }
    }

    /// Goes on from where it paused.
    pub fn run(&mut self) -> Result<(), Busy> {
        events::stir();
        self.surveyed_to = 0;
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
            if !matches!(self.kind, Kind::Return) {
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
        self.nursery = Nursery::default();
        if self.phase == Phase::RestoringAttachments {
            self.settle_attachments()?;
        }
        lifecycle::settle();
        events::announce_presence();
        self.announce(name!("reset_phase_completed"));
        Ok(())
    }

    fn look_ahead(&mut self) {
        let stirs = events::stirs();
        match (self.phase, &self.kind) {
            (Phase::Preparing, Kind::Reset { .. }) => {
                self.survey(0..self.tasks.len());
                self.surveyed_at = Some(stirs);
            }
            (Phase::RespawningMissingActors, _) => {
                self.urgent = self.plan_respawns();
                self.urgent.reverse();
            }
            (Phase::Finalizing, _) if self.surveyed_at != Some(stirs) => {
                self.survey_for_completion();
                self.surveyed_at = Some(stirs);
            }
            _ => {}
        }
    }

    /// The next task that the phase has work for.
    fn next_step(&mut self) -> Option<usize> {
        let (mut from, phase) = (self.cursor?, self.phase);
        while from < self.tasks.len() {
            let is_fresh = self.surveyed_at == Some(events::stirs());
            let to = if phase == Phase::RestoringAutomaticState {
                self.survey_rank(from, is_fresh)
            } else {
                self.tasks.len()
            };
            let has_work = |task: &mut Task| {
                task.takes_part_in(phase) && !task.passes_by(phase, is_fresh, &self.replaced)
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
    fn survey_rank(&mut self, at: usize, is_fresh: bool) -> usize {
        if at >= self.surveyed_to {
            let alike = self.tasks[at..].iter().take_while(|task| task.rank == self.tasks[at].rank);
            self.surveyed_to = at + alike.count();
            if !is_fresh {
                self.survey(at..self.surveyed_to);
            }
        }
        self.surveyed_to
    }

    /// Whatever goes wrong with one actor, the others go on.
    fn step(&mut self, at: usize) -> Result<(), Busy> {
        let mut notes = Notes::default();
        let phase = self.phase;
        // The other steps can tell whether they run game code.
        if !matches!(phase, Phase::Preparing | Phase::RestoringAutomaticState | Phase::Finalizing) {
            events::stir();
        }
        let result = catch_unwind(AssertUnwindSafe(|| match phase {
            Phase::Preparing => self.prepare(at, &mut notes),
            Phase::RemovingRuntimeActors => self.remove(at),
            Phase::RespawningMissingActors => self.respawn(at, &mut notes),
            Phase::RestoringAutomaticState => self.restore(at, &mut notes),
            Phase::RestoringCustomState => self.restore_custom(at, &mut notes),
            _ => self.finalize(at, &mut notes),
        }));
        let is_stuck = matches!(result, Ok(Err(Busy))) && world::with(|world| world.is_safe_moment);
        if result.is_err() || is_stuck {
            notes.error("game code freed or moved its nodes in the middle of a change. Use queue_free() in callbacks");
            self.tasks[at].goal = Goal::Ended(Outcome::Failed);
        }
        if !notes.is_empty() {
            self.take_notes(at, notes);
        }
        if is_stuck { Ok(()) } else { result.unwrap_or(Ok(())) }
    }

    fn take_notes(&mut self, at: usize, notes: Notes) {
        let task = &mut self.tasks[at];
        let label = Some(world::label(task.key))
            .filter(|label| !label.is_empty())
            .unwrap_or_else(|| task.id.to_string());
        self.report
            .warnings
            .extend(notes.warnings.iter().map(|note| notes::message(notes::about(&label, note))));
        if !notes.errors.is_empty() && !std::mem::replace(&mut task.has_failed, true) {
            let verb =
                if self.phase == Phase::RespawningMissingActors { "respawn" } else { "restore" };
            let error = notes::message(format!(
                "cannot {verb} {}",
                notes::about(&label, &notes.errors.join("; "))
            ));
            notes::error(&error);
            self.report.errors.push(error);
            task.is_counted = true;
        }
    }

    fn announce(&self, signal: &StringName) {
        if let Kind::Reset { request, .. } = &self.kind {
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
