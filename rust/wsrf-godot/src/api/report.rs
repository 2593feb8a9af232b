use crate::engine::{self, diagnostics};
use crate::ops::reset::ReportSink;
use godot::prelude::*;
use wsrf_core::{Outcome, Report};

/// What a reset or an import did. Printing it gives one readable line.
///
/// An operation that cannot run at once returns a pending report, and fills in that same one later:
/// ```gdscript
/// await report.wait()
/// ```
/// A refusal has [member was_executed] false, [member failed] 1 and its cause in [member errors].
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfResetReport {
    /// A UUID that tells this operation from all others.
    #[var(no_set)]
    operation_id: GString,
    /// How many actors were selected. It is the sum of the six other counts.
    #[var(no_set)]
    scheduled: u32,
    /// Living actors that were given their state.
    #[var(no_set)]
    restored: u32,
    /// Actors that were given a new node.
    #[var(no_set)]
    respawned: u32,
    /// Actors that were taken out of the world.
    #[var(no_set)]
    removed: u32,
    /// Actors that were selected but left alone. [method WsrfSubsystem.explain_reset] says why.
    #[var(no_set)]
    skipped: u32,
    /// Actors whose level is away. They get their state when it returns.
    #[var(no_set)]
    pending_restore: u32,
    /// Actors for which something went wrong. Each has one message in [member errors].
    #[var(no_set)]
    failed: u32,
    /// The time that the work took, in milliseconds, with the game's callbacks and without waiting.
    #[var(no_set)]
    duration_ms: f64,
    /// Each names an actor, the cause and the fix. They reach Godot's log too.
    #[var(no_set)]
    errors: PackedStringArray,
    /// What was not as expected, but failed no actor.
    #[var(no_set)]
    warnings: PackedStringArray,
    /// Whether the operation had to wait its turn.
    #[var(no_set)]
    was_queued: bool,
    /// Whether the operation has run to its end.
    #[var(no_set)]
    was_executed: bool,
    /// How much of the work is done, from 0 to 1. It grows from frame to frame under a
    /// [member WsrfResetRequest.frame_budget_ms].
    #[var(no_set)]
    progress: f64,
    #[init(val = Report::new("operation"))]
    report: Report,
    base: Base<RefCounted>,
}

#[godot_api]
impl WsrfResetReport {
    /// The operation has ended. For one that ran at once, that was before its report was returned,
    /// so await [method wait] rather than this.
    #[signal]
    fn completed(report: Gd<WsrfResetReport>);

    /// Whether the operation ran and no actor failed.
    #[func]
    fn was_successful(&self) -> bool {
        self.report.was_successful()
    }

    /// Whether the operation is queued or paused, so that [signal completed] is yet to come.
    #[func]
    fn is_pending(&self) -> bool {
        self.report.is_pending
    }

    /// Gives the finished report to [code]await[/code], whether or not it is pending:
    /// [code]var report: WsrfResetReport = await
    /// WorldStateSubsystem.reset_world(WsrfTags.REST).wait()[/code].
    #[func]
    fn wait(&self) -> Variant {
        super::awaitable(&self.to_gd().upcast(), self.report.is_pending)
    }
}

#[godot_api]
impl IRefCounted for WsrfResetReport {
    fn to_string(&self) -> GString {
        (&self.report.to_string()).into()
    }
}

impl WsrfResetReport {
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub(super) fn refusal(mut report: Report, cause: &str) -> Gd<Self> {
        diagnostics::error(format!("the {} is refused: {cause}", report.title));
        report.refuse(diagnostics::message(cause));
        let object = Self::new_gd();
        object.publish(&report);
        object
    }
}

impl ReportSink for Gd<WsrfResetReport> {
    fn publish(&self, report: &Report) {
        let mut object = self.clone();
        let mut shown = object.bind_mut();
        shown.operation_id = (&report.operation_id.to_string()).into();
        shown.scheduled = report.scheduled();
        shown.restored = report.count(Outcome::Restored);
        shown.respawned = report.count(Outcome::Respawned);
        shown.removed = report.count(Outcome::Removed);
        shown.skipped = report.count(Outcome::Skipped);
        shown.pending_restore = report.count(Outcome::PendingRestore);
        shown.failed = report.count(Outcome::Failed);
        shown.duration_ms = report.duration.as_secs_f64() * 1000.0;
        shown.errors = engine::packed(&report.errors);
        shown.warnings = engine::packed(&report.warnings);
        shown.progress = report.progress;
        shown.was_queued = report.was_queued;
        shown.was_executed = report.was_executed;
        shown.report = report.clone();
    }

    fn object(&self) -> Variant {
        self.to_variant()
    }
}
