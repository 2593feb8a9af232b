//! The phases of an operation, and the account of what it did.

use crate::numbered;
use std::{fmt, time::Duration};
use uuid::Uuid;

numbered!(Phase {
    #[default]
    Idle = "PHASE_IDLE",
    Preparing = "PHASE_PREPARING",
    RemovingRuntimeActors = "PHASE_REMOVING_RUNTIME_ACTORS",
    RespawningMissingActors = "PHASE_RESPAWNING_MISSING_ACTORS",
    RestoringAutomaticState = "PHASE_RESTORING_AUTOMATIC_STATE",
    RestoringAttachments = "PHASE_RESTORING_ATTACHMENTS",
    RestoringCustomState = "PHASE_RESTORING_CUSTOM_STATE",
    Finalizing = "PHASE_FINALIZING",
});

impl Phase {
    pub fn next(self) -> Option<Self> {
        Self::from_number(self as i64 + 1)
    }
}

/// What became of one scheduled actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Restored,
    Respawned,
    Removed,
    Skipped,
    PendingRestore,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub operation_id: Uuid,
    /// What was asked, as in `reset of "Dungeon" for "Rest"`.
    pub title: String,
    counts: [u32; 6],
    pub phase_times: [Duration; Phase::ALL.len()],
    pub duration: Duration,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub was_queued: bool,
    pub was_executed: bool,
    pub is_pending: bool,
    /// From 0 to 1.
    pub progress: f64,
}

impl Report {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            operation_id: Uuid::new_v4(),
            title: title.into(),
            counts: Default::default(),
            phase_times: Default::default(),
            duration: Duration::ZERO,
            errors: Vec::new(),
            warnings: Vec::new(),
            was_queued: false,
            was_executed: false,
            is_pending: false,
            progress: 0.0,
        }
    }

    pub fn add(&mut self, outcome: Outcome) {
        self.counts[outcome as usize] += 1;
    }

    pub fn count(&self, outcome: Outcome) -> u32 {
        self.counts[outcome as usize]
    }

    pub fn scheduled(&self) -> u32 {
        if self.was_executed { self.counts.iter().sum() } else { 0 }
    }

    /// `done` of the phase's `total` tasks are over. A respawn can add tasks, but progress never falls.
    pub fn note_progress(&mut self, phase: Phase, done: usize, total: usize) {
        let phases_done = f64::from(phase as u8 - 1) + done as f64 / (total + 1) as f64;
        self.progress = self.progress.max(phases_done / (Phase::ALL.len() - 1) as f64);
    }

    /// The last phase is over, and every actor has been counted.
    pub fn finish(&mut self) {
        self.duration += self.phase_times.iter().sum();
        (self.was_executed, self.is_pending, self.progress) = (true, false, 1.0);
    }

    /// Takes in what a level's return has made of the actors that this operation left pending.
    pub fn add_return(&mut self, of_return: &Self) {
        let pending = Outcome::PendingRestore as usize;
        let ended = of_return.counts.iter().sum::<u32>();
        self.counts[pending] = self.counts[pending].saturating_sub(ended);
        self.counts.iter_mut().zip(of_return.counts).for_each(|(own, more)| *own += more);
        self.duration += of_return.duration;
        self.errors.extend_from_slice(&of_return.errors);
        self.warnings.extend_from_slice(&of_return.warnings);
    }

    pub fn refuse(&mut self, error: String) {
        self.is_pending = false;
        self.add(Outcome::Failed);
        self.errors.push(error);
    }

    pub fn was_successful(&self) -> bool {
        self.was_executed && self.count(Outcome::Failed) == 0
    }

    /// The title and the counts, without the time or any message.
    pub fn summary(&self) -> String {
        if self.is_pending || !self.was_executed {
            let state = if self.is_pending { "pending" } else { "refused" };
            return format!("{}: {state}", self.title);
        }
        let labels = ["restored", "respawned", "removed", "skipped", "pending", "failed"];
        let counts = self.counts.iter().zip(labels).filter(|(count, _)| **count > 0);
        let counts: String = counts.map(|(count, label)| format!(", {count} {label}")).collect();
        format!("{}: {} scheduled{counts}", self.title, self.scheduled())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WSRF {}", self.summary())?;
        if self.is_pending {
            return Ok(());
        }
        if !self.was_executed {
            return write!(f, ": {}", in_line(&self.errors.join(" ")));
        }
        let milliseconds = self.duration.as_secs_f64() * 1000.0;
        write!(f, " in {milliseconds:.2} ms{}", first_warning(&self.warnings))
    }
}

/// The end of a report's line. Unlike errors, warnings do not reach the log, so this may be all that
/// anyone sees of them.
pub fn first_warning(warnings: &[String]) -> String {
    match warnings {
        [] => String::new(),
        [only] => format!(". Warning: {}", in_line(only)),
        [first, ..] => format!(". First of {} warnings: {}", warnings.len(), in_line(first)),
    }
}

fn in_line(message: &str) -> String {
    message.trim_start_matches("WSRF: ").replace(['\r', '\n'], " ")
}
