//! Counts a test run's results, and shows each as it comes.

use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;

/// The results of one process or check.
#[derive(Debug, Default, PartialEq)]
pub struct Score {
    pub passed: usize,
    /// One description for each failure.
    pub failures: Vec<String>,
}

impl Score {
    /// For a check that counts as one test.
    pub fn one_pass((): ()) -> Self {
        Self { passed: 1, failures: Vec::new() }
    }
}

#[derive(Default)]
pub struct Tally {
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    passed: usize,
    /// Each failure's first line, after its label.
    failed: Vec<String>,
}

impl Tally {
    /// Runs `work` and counts its results. An error is one failure.
    pub fn count(&self, label: &str, work: impl FnOnce() -> Result<Score>) {
        let started = Instant::now();
        let Score { passed, failures } = work()
            .unwrap_or_else(|error| Score { passed: 0, failures: vec![format!("{error:#}")] });
        if passed == 0 && failures.is_empty() {
            return;
        }
        let mut totals = self.totals.lock().expect("counting does not panic");
        let verdict = if failures.is_empty() { "ok  " } else { "FAIL" };
        let seconds = started.elapsed().as_secs_f32();
        println!("{verdict} {label}: {passed} of {} ({seconds:.1} s)", passed + failures.len());
        totals.passed += passed;
        for failure in failures {
            println!("     {}", failure.replace('\n', "\n     "));
            totals.failed.push(format!("{label}: {}", failure.lines().next().unwrap_or_default()));
        }
    }

    /// Prints the totals. True if something ran and nothing failed.
    pub fn finish(self) -> bool {
        let Totals { passed, failed } = self.totals.into_inner().expect("counting does not panic");
        println!();
        for failure in &failed {
            println!("FAIL {failure}");
        }
        if passed == 0 && failed.is_empty() {
            println!("No test matches. A filter is part of a suite's path or of a test's name.");
        }
        println!("{passed} passed, {} failed", failed.len());
        passed > 0 && failed.is_empty()
    }
}
