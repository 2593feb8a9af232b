//! Keeps saves, loads and resets in the order in which they were asked for.
//!
//! Each gets a ticket. A save that is still waiting takes the world just before an operation with a
//! later ticket begins. An operation waits here while a `continue_game` that came first is under way.

use super::{saving, with};
use crate::events;
use crate::ops::reset::{Budget, ReportSink, Work, scheduler};
use std::collections::VecDeque;
use wsrf_core::Report;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

type Start = Box<dyn FnOnce(Turn)>;

#[derive(Default)]
pub(super) struct Turns {
    last: Ticket,
    waiting: VecDeque<(Turn, Start)>,
}

/// An operation that the game has asked for.
pub struct Turn {
    pub report: Report,
    pub sink: Box<dyn ReportSink>,
    pub(super) ticket: Ticket,
    is_import: bool,
}

impl Turns {
    pub fn next_ticket(&mut self) -> Ticket {
        self.last.0 += 1;
        self.last
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has_import(&self) -> bool {
        self.waiting.iter().any(|(turn, _)| turn.is_import)
    }
}

/// Whether an operation that is asked for now has to wait for a load.
pub fn must_wait_for_turn() -> bool {
    with(|slots| slots.load.is_some() || !slots.turns.is_empty())
}

impl Turn {
    pub fn new(report: Report, sink: impl ReportSink + 'static, is_import: bool) -> Self {
        Self {
            report,
            sink: Box::new(sink),
            ticket: with(|slots| slots.turns.next_ticket()),
            is_import,
        }
    }

    /// Runs `start` now, or else when all that was asked for earlier has ended.
    pub fn take(self, start: impl FnOnce(Self) + 'static) {
        if must_wait_for_turn() { self.postpone(start) } else { start(self) }
    }

    /// Runs `start` when all that was asked for earlier has ended, and never within this call.
    pub fn postpone(mut self, start: impl FnOnce(Self) + 'static) {
        (self.report.was_queued, self.report.is_pending) = (true, true);
        self.sink.publish(&self.report);
        with(|slots| slots.turns.waiting.push_back((self, Box::new(start))));
        events::schedule_flush();
    }

    /// Hands the work to the scheduler. The game goes on from `play_time`, if there is one.
    pub fn submit(self, work: Work, budget: Budget, play_time: Option<f64>) {
        let Self { report, sink, ticket, .. } = self;
        let on_start = move || {
            saving::take_those_before(ticket);
            with(|slots| slots.clock.play_time = play_time.unwrap_or(slots.clock.play_time));
        };
        scheduler::submit(work, budget, report, sink, Box::new(on_start));
    }

    /// For a cause that has turned up only as its turn came.
    pub fn refuse(self, cause: &str) {
        crate::ops::reset::fail(self.report, &*self.sink, &format!("is refused: {cause}"));
    }
}

/// Starts the first operation that waits. Returns whether there was one.
pub(super) fn start_next() -> bool {
    let Some((turn, start)) = with(|slots| slots.turns.waiting.pop_front()) else {
        return false;
    };
    saving::take_those_before(turn.ticket);
    start(turn);
    true
}
