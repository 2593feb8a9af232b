//! The last few reports, kept so that the debugger can show what happened before it was opened.

use crate::runtime::runtime;
use std::collections::VecDeque;
use std::time::Duration;

use godot::classes::EngineDebugger;
use godot::prelude::*;
use wsrf_core::{Phase, Report};

use crate::api::WsrfResetReport;

const KEPT_REPORTS: usize = 20;
/// The debugger drops a message that is too large, and a reset can fail for every actor.
const KEPT_MESSAGES: usize = 50;

#[derive(Default)]
pub struct History {
    followed: Option<InstanceId>,
    last_reset: Duration,
    count: i64,
    recent: VecDeque<(i64, Report)>,
}

/// Starts listening to the subsystem's reports, once.
pub fn follow(subsystem: &Gd<Node>) {
    let id = Some(subsystem.instance_id());
    if runtime().debug.history.with(|history| std::mem::replace(&mut history.followed, id)) == id {
        return;
    }
    for (signal, is_reset) in [("world_reset_completed", true), ("snapshot_imported", false)] {
        let listener = Callable::from_linked_fn("wsrf_history", subsystem, move |arguments| {
            let Some(report) = arguments.last().and_then(|last| report_in(last)) else {
                return;
            };
            if is_reset {
                runtime().debug.history.with(|history| history.last_reset = report.duration);
            }
            note(report);
        });
        subsystem.clone().connect(signal, &listener);
    }
}

/// `None` unless `value` is a `WsrfResetReport`.
pub fn report_in(value: &Variant) -> Option<Report> {
    let report = value.try_to::<Gd<WsrfResetReport>>().ok()?;
    Some(report.bind().report().clone())
}

/// Keeps a report, if a debugger is attached.
pub fn note(report: Report) {
    if !EngineDebugger::singleton().is_active() {
        return;
    }
    runtime().debug.history.with(|history| {
        history.count += 1;
        history.recent.push_back((history.count, report));
        if history.recent.len() > KEPT_REPORTS {
            history.recent.pop_front();
        }
    });
}

/// How long the last reset took.
pub fn last_reset() -> Duration {
    runtime().debug.history.read(|history| history.last_reset)
}

/// The kept reports whose number is above `seen`, oldest first.
pub fn after(seen: i64) -> Array<VarDictionary> {
    runtime().debug.history.read(|history| {
        let unseen = history.recent.iter().filter(|(number, _)| *number > seen);
        unseen.map(|(number, report)| describe(*number, report)).collect()
    })
}

fn describe(number: i64, report: &Report) -> VarDictionary {
    let msec = |time: Duration| time.as_secs_f64() * 1000.0;
    let phases = Phase::CONSTANTS.iter().zip(report.phase_times).skip(1);
    let phases: Array<VarArray> = phases
        .filter(|_| report.was_executed)
        .map(|(name, time)| varray![name.trim_start_matches("PHASE_").to_lowercase(), msec(time)])
        .collect();
    vdict! {
        "number" => number,
        "summary" => report.summary(),
        "msec" => msec(report.duration),
        "errors" => &first_few(&report.errors),
        "warnings" => &first_few(&report.warnings),
        "phases" => &phases,
    }
}

fn first_few(messages: &[String]) -> PackedStringArray {
    let mut few: PackedStringArray =
        messages.iter().take(KEPT_MESSAGES).map(GString::from).collect();
    if messages.len() > KEPT_MESSAGES {
        few.push(&format!("And {} more.", messages.len() - KEPT_MESSAGES));
    }
    few
}
