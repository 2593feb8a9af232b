//! One in-engine suite: what it asks for, and what its log says.

use anyhow::Result;

use crate::process::Outcome;
use crate::tally::Score;
use crate::workspace::{self, TESTS};
use crate::{files, log};

const FOLDERS: [&str; 2] = ["suites/", "api/"];

pub struct Suite {
    /// Inside the test project.
    pub path: String,
    /// Part of the names of the tests to run.
    pub test_filter: String,
    source: String,
}

impl Suite {
    /// The suites that `filter` picks: by path, by a test's name, or by both as `path:name`.
    pub fn matching(filter: &str) -> Result<Vec<Self>> {
        let mut suites = Vec::new();
        for (name, file) in files::list(&workspace::root().join(TESTS), &[".godot", "addons"])? {
            let path = files::slashed(&name);
            let is_suite = path.rsplit('/').next().is_some_and(|name| name.starts_with("test_"));
            let is_among_suites = FOLDERS.iter().any(|folder| path.starts_with(folder))
                && !path.contains("/fixtures/");
            if is_suite && is_among_suites && path.ends_with(".gd") {
                suites.extend(Self::pick(path, files::read_text(&file)?, filter));
            }
        }
        Ok(suites)
    }

    fn pick(path: String, source: String, filter: &str) -> Option<Self> {
        let filter = filter.replace('\\', "/");
        let filter = filter.trim_start_matches("res://").trim_start_matches("tests/");
        let (path_filter, test_filter) = match filter.split_once(':') {
            Some((path_filter, test_filter)) => (path_filter.trim(), test_filter.trim()),
            None if path.contains(filter) => (filter, ""),
            None => ("", filter),
        };
        let mut names =
            source.lines().filter_map(|line| line.strip_prefix("func ")?.split('(').next());
        let has_test = test_filter.is_empty()
            || names.any(|name| name.starts_with("test_") && name.contains(test_filter));
        (has_test && path.contains(path_filter)).then(|| Self {
            path,
            test_filter: test_filter.to_owned(),
            source,
        })
    }

    /// Whether the suite declares this constant as true.
    pub fn declares(&self, constant: &str) -> bool {
        self.source.lines().any(|line| {
            let code = line.split('#').next().unwrap_or_default();
            let words: Vec<_> =
                code.split([' ', ':', '=']).filter(|word| !word.is_empty()).collect();
            matches!(words[..], ["const", name, .., "true"] if name == constant)
        })
    }
}

/// The runner judges the log from its first line to its totals. The rest is judged here.
pub fn score(outcome: &Outcome) -> Score {
    let lines: Vec<_> = outcome.text.lines().collect();
    let passed = lines.iter().filter(|line| line.starts_with("ok ")).count();
    let mut failures = log::entries(&outcome.text, |line| line.starts_with("FAIL "));
    for failure in &mut failures {
        *failure = outcome.describe(&failure["FAIL ".len()..]);
    }

    let totals = format!("{passed} passed, {} failed", failures.len());
    let first = lines.iter().position(|line| line.starts_with("suite res://"));
    let last = lines.iter().rposition(|line| *line == totals);
    let expected_code = i32::from(!failures.is_empty());
    let ended_as_it_said = outcome.status.and_then(|status| status.code()) == Some(expected_code);
    match first.zip(last) {
        Some((first, last)) if first < last && ended_as_it_said => {
            let mut complaints = log::complaints(&lines[..first].join("\n"));
            complaints.extend(log::faults(&lines[first..last].join("\n")));
            complaints.extend(log::complaints(&lines[last..].join("\n")));
            if !complaints.is_empty() {
                failures.push(outcome.describe(&complaints.join("\n")));
            }
        }
        _ => failures.push(outcome.describe_end()),
    }
    Score { passed, failures }
}

#[cfg(test)]
mod tests {
    use std::process::ExitStatus;

    use super::*;

    const GOOD_RUN: &str = "suite res://a.gd\nERROR: expected\nok test_a\n1 passed, 0 failed\n";

    fn failures(text: &str, status: Option<ExitStatus>) -> Vec<String> {
        score(&Outcome { status, text: text.to_owned(), log_file: "log.txt".into() }).failures
    }

    #[test]
    fn an_error_that_the_runner_accepted_is_no_failure() {
        assert_eq!(failures(GOOD_RUN, Some(ExitStatus::default())), [""; 0]);
    }

    #[test]
    fn what_the_runner_cannot_see_fails_the_suite() {
        for (text, sign) in [
            (format!("SCRIPT ERROR: early\n{GOOD_RUN}"), "early"),
            (format!("{GOOD_RUN}WARNING: ObjectDB instances leaked at exit"), "leaked"),
            (GOOD_RUN.replace("expected", "[panic lib.rs:1]"), "panic"),
            (GOOD_RUN.replace("1 passed, 0 failed", ""), "ended with"),
        ] {
            let found = failures(&text, Some(ExitStatus::default()));
            assert!(found.len() == 1 && found[0].contains(sign), "{found:?}");
        }
        assert!(failures(GOOD_RUN, None)[0].contains("hung"));
    }

    #[test]
    fn a_filter_picks_by_path_or_by_test_name() {
        let pick = |filter| {
            let source = "func test_door_opens():\nfunc make_crate():".to_owned();
            Suite::pick("suites/reset/test_order.gd".to_owned(), source, filter)
                .map(|suite| suite.test_filter)
        };
        for filter in
            ["", "reset/", "tests/suites/reset/test_order.gd", "res://suites", "reset\\test"]
        {
            assert_eq!(pick(filter).as_deref(), Some(""), "{filter}");
        }
        for filter in ["door", "order: door"] {
            assert_eq!(pick(filter).as_deref(), Some("door"), "{filter}");
        }
        for filter in ["crate", "saves:door", "order:lever"] {
            assert_eq!(pick(filter), None, "{filter}");
        }
    }

    #[test]
    fn a_constant_counts_only_if_it_is_true() {
        let source =
            "const A := true\nconst B: bool = true  # why\nconst C := false\n# const D := true";
        let suite = Suite::pick(String::new(), source.to_owned(), "").unwrap();
        assert_eq!(
            ["A", "B", "C", "D"].map(|name| suite.declares(name)),
            [true, true, false, false]
        );
    }
}
