use crate::support::*;
use std::time::Duration;
use wsrf_core::{Outcome, Outcome::*, Phase, Report};

fn executed(outcomes: &[Outcome]) -> Report {
    let mut report = Report::new("reset");
    report.was_executed = true;
    outcomes.iter().for_each(|&outcome| report.add(outcome));
    report
}

#[test]
fn seven_phases_follow_each_other_in_order() {
    use Phase::*;
    let phases: Vec<_> = std::iter::successors(Idle.next(), |phase| phase.next()).collect();
    let expected = [
        Preparing,
        RemovingRuntimeActors,
        RespawningMissingActors,
        RestoringAutomaticState,
        RestoringAttachments,
        RestoringCustomState,
        Finalizing,
    ];
    assert_eq!(phases, expected);
}

#[test]
fn scheduled_is_the_sum_of_the_six_counts() {
    let all = [Restored, Respawned, Removed, Skipped, PendingRestore, Failed];
    let outcomes: Vec<_> = (0..6).flat_map(|n| vec![all[n]; n + 1]).collect();
    let report = executed(&outcomes);
    assert_eq!(all.map(|outcome| report.count(outcome)), [1, 2, 3, 4, 5, 6]);
    assert_eq!(report.scheduled(), 21);
    let counts = "1 restored, 2 respawned, 3 removed, 4 skipped, 5 pending, 6 failed";
    assert_mentions(report, counts);
}

#[test]
fn success_is_execution_with_no_failure() {
    assert!(executed(&[]).was_successful());
    assert!(executed(&[Skipped, PendingRestore]).was_successful());
    assert!(!executed(&[Restored, Failed]).was_successful());
    assert!(!Report::new("reset").was_successful());
}

#[test]
fn a_refusal_has_one_failure_and_schedules_nothing() {
    let mut report = Report::new("reset");
    report.is_pending = true;
    assert_eq!(report.to_string(), "WSRF reset: pending");
    report.refuse("WSRF: no\nreason".into());
    assert!(!report.is_pending && !report.was_executed);
    assert_eq!((report.count(Failed), report.scheduled()), (1, 0));
    assert_eq!(report.to_string(), "WSRF reset: refused: no reason");
}

#[test]
fn a_report_prints_as_one_line_without_its_zeros() {
    let mut report = executed(&[Restored, Restored, Removed]);
    report.duration = Duration::from_micros(1250);
    let line = "WSRF reset: 3 scheduled, 2 restored, 1 removed in 1.25 ms";
    assert_eq!(report.to_string(), line);
    report.warnings.push("WSRF: a\ntypo".into());
    assert_eq!(report.to_string(), format!("{line}. Warning: a typo"));
    assert_eq!(report.summary(), "reset: 3 scheduled, 2 restored, 1 removed");
    report.warnings.push("another".into());
    assert_eq!(report.to_string(), format!("{line}. First of 2 warnings: a typo"));
}

#[test]
fn each_operation_has_an_id_of_its_own() {
    assert_ne!(executed(&[]).operation_id, executed(&[]).operation_id);
}
