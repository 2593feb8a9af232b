//! `cargo xtask test`.

use std::process::Command;

use anyhow::Result;

use crate::godot::Godot;
use crate::library::{Builder, Library};
use crate::platform::Platform;
use crate::process::{self, Watch};
use crate::project::Project;
use crate::suite::Suite;
use crate::tally::{Score, Tally};
use crate::update_check;
use crate::workspace::{self, DEMO, TESTS};
use crate::{
    demo, editor_pass, emulated, export_check, install_check, matrix, suites, trimmed_check,
};

const TOUR: &str = "tour";
const EDITOR_PASS: &str = "editor_pass";
const TRIMMED: &str = "trimmed_engine";
const EXPORT_MODES: &str = "export_modes";
const INSTALL: &str = "install";
const UPDATED_GAME: &str = "updated_game";

#[derive(clap::Args)]
pub struct Options {
    /// Part of a suite's path or a test's name, or `path:name`; or `tour`, `editor_pass`,
    /// `trimmed_engine`, `updated_game`, `export_modes` or `install`
    filter: Option<String>,
    /// With a filter, run the suites in a release export too. Without one they always are
    #[arg(long)]
    export: bool,
    /// Leave out the suites that need a window
    #[arg(long)]
    headless: bool,
    /// Test `windows` under Wine, `linux-arm64` under qemu or `web` in Chromium, with tools that are
    /// fetched on Debian
    #[arg(long, ignore_case = true)]
    platform: Option<Platform>,
    /// Leave out all that needs a Godot to be built. For Windows, that leaves the core's tests and
    /// loading the library; for the web, linking a debug library
    #[arg(long, requires = "platform")]
    no_engine: bool,
}

pub fn run(builder: Builder, options: &Options) -> Result<()> {
    let filter = options.filter.as_deref().unwrap_or_default().trim().to_lowercase();
    let tally = Tally::default();
    match options.platform {
        Some(platform) => {
            let plan = emulated::Plan { filter: &filter, with_engine: !options.no_engine };
            emulated::run(builder, platform, &plan, &tally)?
        }
        None => on_this_machine(builder, options, &filter, &tally)?,
    }
    // An error would be printed after the totals, which are to be the last line.
    std::process::exit(i32::from(!tally.finish()))
}

fn on_this_machine(builder: Builder, options: &Options, filter: &str, tally: &Tally) -> Result<()> {
    let wanted = |check: &str| check.starts_with(filter);
    let godot = Godot::find()?;

    tally.count("Rust", || {
        let mut cargo = workspace::tool("cargo");
        cargo.args(["test", "--workspace", "--exclude", "wsrf-godot"]);
        rust_tests(cargo, filter)
    });

    let all = Suite::matching(filter)?;
    let (mut chosen, left_out): (Vec<_>, Vec<_>) =
        all.iter().partition(|suite| !(options.headless && suite.declares("WINDOW")));
    for suite in left_out {
        println!("skip {}: it needs a window", suite.path);
    }
    if !chosen.is_empty()
        || [TOUR, EDITOR_PASS, TRIMMED, UPDATED_GAME, EXPORT_MODES].into_iter().any(wanted)
    {
        builder.provide(&[Library::Debug])?;
    }
    if !chosen.is_empty() {
        tally.count("the test project", || {
            let game = matrix::prepare(Project::stage(&godot, TESTS, "test")?, &chosen)?.game();
            suites::run(&game, "editor binary", &chosen, tally).map(|()| Score::default())
        });
    }
    if wanted(TOUR) {
        tally.count(TOUR, || {
            let game = Project::stage(&godot, DEMO, "tour")?.game();
            demo::tour(&game, Watch::Quietly).map(Score::one_pass)
        });
    }
    if wanted(EDITOR_PASS) {
        tally.count(EDITOR_PASS, || editor_pass::run(&godot));
    }
    if wanted(TRIMMED) && cfg!(target_os = "linux") {
        tally.count(TRIMMED, || trimmed_check::run(&godot, tally).map(|()| Score::default()));
    }

    if wanted(UPDATED_GAME) {
        tally.count(UPDATED_GAME, || update_check::run(&godot, false).map(Score::one_pass));
    }

    // The optimised libraries take minutes to build, so all that needs them comes last.
    chosen.retain(|suite| !suite.declares("EDITOR_BINARY_ONLY"));
    if !chosen.is_empty() && (filter.is_empty() || options.export) {
        builder.provide(&[Library::Template])?;
        tally.count("the test project's export", || {
            let game =
                matrix::prepare(Project::stage(&godot, TESTS, "test")?, &chosen)?.export()?;
            suites::run(&game, "release export", &chosen, tally).map(|()| Score::default())
        });
    }
    if wanted(UPDATED_GAME) && (filter.is_empty() || options.export) {
        builder.provide(&[Library::Template])?;
        tally.count("updated_game (release export)", || {
            update_check::run(&godot, true).map(Score::one_pass)
        });
    }
    if wanted(EXPORT_MODES) {
        builder.provide(&[Library::Template])?;
        tally.count(EXPORT_MODES, || export_check::run(&godot, tally).map(|()| Score::default()));
    }
    if wanted(INSTALL) {
        builder.provide(Library::SHIPPED)?;
        tally.count(INSTALL, || install_check::run(&godot).map(Score::one_pass));
    }
    Ok(())
}

/// Runs a `cargo test` command, and counts its tests.
pub fn rust_tests(mut cargo: Command, filter: &str) -> Result<Score> {
    cargo.args(["--no-fail-fast", "--", filter]);
    let outcome =
        process::record(&mut cargo, &workspace::scratch("rust-tests.txt"), Watch::Quietly)?;
    let ending = |verdict| {
        let lines = outcome.text.lines();
        lines.filter_map(move |line| line.strip_prefix("test ")?.strip_suffix(verdict))
    };
    let mut failures: Vec<_> =
        ending(" ... FAILED").map(|name| failure_of(name, &outcome.text)).collect();
    if failures.is_empty() && !outcome.succeeded() {
        failures.push(outcome.describe_end());
    }
    Ok(Score { passed: ending(" ... ok").count(), failures })
}

/// A failed Rust test's name, and what it printed.
fn failure_of(name: &str, log: &str) -> String {
    let after = log.split_once(&format!("---- {name} stdout ----")).unwrap_or_default().1;
    let lines = after.lines().take_while(|line| !line.starts_with("---- ") && *line != "failures:");
    [name].into_iter().chain(lines.filter(|line| !line.is_empty())).collect::<Vec<_>>().join("\n")
}
