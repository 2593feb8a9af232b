//! The commands that run one script of the test project: `bench`, `chaos` and `api`.

use anyhow::Result;

use crate::game::{Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::library::{Builder, Library};
use crate::log;
use crate::process::{Outcome, Watch};
use crate::project::Project;
use crate::workspace::{self, TESTS};

pub fn bench(builder: Builder, arguments: &[String]) -> Result<()> {
    let project = stage(builder, &[Library::Debug, Library::Template], "bench")?;
    run(&project.export()?, "bench/bench.gd", arguments, Watch::Patiently)?.ensure_clean()
}

pub fn chaos(builder: Builder, resets: u64, seed: u64) -> Result<()> {
    let project = stage(builder, &[Library::Debug, Library::Template], "chaos")?;
    let arguments = [format!("--resets={resets}"), format!("--seed={seed}")];
    for (library, game) in [("debug", project.game()), ("release", project.export()?)] {
        println!("On the {library} library:");
        let outcome = run(&game, "chaos/long_run.gd", &arguments, Watch::Patiently)?;
        // It provokes errors on purpose, and the runner has checked those.
        let mut complaints = log::faults(&outcome.text);
        complaints.extend(log::leaks(&outcome.text));
        outcome.ensure_ended_well(&complaints)?;
    }
    run(&project.game(), "chaos/random_play.gd", &[format!("--seed={seed}")], Watch::Patiently)?
        .ensure_clean()
}

pub fn api(builder: Builder) -> Result<()> {
    let project = stage(builder, &[Library::Debug], "api")?;
    let dump = workspace::root().join(TESTS).join("api/api.txt").display().to_string();
    run(&project.game(), "api/write_dump.gd", &[dump], Watch::Aloud)?.ensure_clean()
}

pub fn stage(builder: Builder, libraries: &[Library], purpose: &str) -> Result<Project> {
    let godot = Godot::find()?;
    builder.provide(libraries)?;
    Project::stage(&godot, TESTS, purpose)
}

pub fn run(game: &Game, script: &str, arguments: &[String], watch: Watch) -> Result<Outcome> {
    let script = format!("--script=res://{script}");
    let mut all = [&STEADY_FRAMES[..], &["--no-header", "--", &script]].concat();
    all.extend(arguments.iter().map(String::as_str));
    game.session("script")?.run(&all, watch)
}
