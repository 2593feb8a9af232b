//! How long an operation may work in one frame.

use std::time::{Duration, Instant};

/// The default has no limit.
#[derive(Clone, Copy, Default)]
pub struct Budget(Option<Duration>);

#[derive(Debug, thiserror::Error)]
#[error("its frame_budget_ms is {0}. Use a number of milliseconds, or 0 to do it all at once")]
pub struct BadBudget(f64);

impl Budget {
    /// 0 stands for no limit.
    pub fn from_milliseconds(milliseconds: f64) -> Result<Self, BadBudget> {
        if milliseconds.is_nan() || milliseconds < 0.0 {
            return Err(BadBudget(milliseconds));
        }
        // A time that is too long for a `Duration` is no limit either.
        let time = Duration::try_from_secs_f64(milliseconds / 1000.0).ok();
        Ok(Self(time.filter(|_| milliseconds > 0.0)))
    }

    /// The same way of working, with time for all of it.
    pub(super) fn endless(self) -> Self {
        Self(self.0.map(|_| Duration::from_secs(24 * 60 * 60)))
    }

    pub fn is_limited(self) -> bool {
        self.0.is_some()
    }

    pub(super) fn start(self) -> Deadline {
        Deadline(self.0.and_then(|time| Instant::now().checked_add(time)))
    }
}

/// The end of one frame's share of the work.
#[derive(Clone, Copy, Default)]
pub(super) struct Deadline(Option<Instant>);

impl Deadline {
    pub fn is_limited(self) -> bool {
        self.0.is_some()
    }

    pub fn has_passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}
