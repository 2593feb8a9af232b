//! Exports for the web: playing one in Chromium, serving one, and the checks that only they need.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::game::{Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::library::{Builder, Library, Target};
use crate::platform::Platform;
use crate::process::{self, Watch};
use crate::project::{Preset, Project};
use crate::tally::{Score, Tally};
use crate::workspace::{self, DEMO, TESTS};
use crate::{demo, log, tools};

const PORT: &str = "8060";

/// The stories that `tests/web/store.gd` tells, each over several visits of the page.
const STORIES: [&str; 5] = ["reopened", "quitting", "full", "forbidden", "lost"];

/// Exports the project, for a game that runs in a browser without a window.
pub fn game(project: &Project) -> Result<Game> {
    let game = project.export_with(&preset()?)?;
    let command_line = vec![
        tools::install("playwright")?.join("python/bin/python").into(),
        workspace::root().join("rust/xtask/scripts/browser.py").into(),
        game.executable().into(),
    ];
    Ok(game.emulated(command_line, Vec::new()))
}

fn preset() -> Result<Preset> {
    Preset::for_platform("web", "wasm32", Some(tools::install("web-godot")?.join("template.zip")))
}

/// Puts the web library into the addon, and the one with which this machine's editor exports.
pub fn provide(builder: Builder) -> Result<()> {
    builder.provide_one(Library::Template, Target::Cross(Platform::Web))?;
    builder.provide(&[Library::Debug])
}

/// `cargo xtask demo --web`.
pub fn serve_demo(builder: Builder) -> Result<()> {
    provide(builder)?;
    let game = Project::stage(&Godot::find()?, DEMO, "web-demo")?.export_with(&preset()?)?;
    let folder = game.executable().parent().context("an export lies in a folder")?;
    println!("Open http://127.0.0.1:{PORT}/ to play the demo. Ctrl+C ends the server.");
    let mut server = Command::new("python3");
    server.args(["-m", "http.server", "--bind", "127.0.0.1", PORT, "--directory"]);
    process::run(server.arg(folder))
}

/// Runs the checks whose names start with `filter`.
pub fn check(builder: Builder, filter: &str, tally: &Tally) -> Result<()> {
    let [store, export, tour] =
        ["browser_store", "export_modes", "tour"].map(|name| name.starts_with(filter));
    if !(store || export || tour) {
        return Ok(());
    }
    provide(builder)?;
    let godot = Godot::find()?;
    if store {
        let game = game(&Project::stage(&godot, TESTS, "web")?)?;
        for story in STORIES {
            tally.count(&format!("browser_store: {story}"), || tell(&game, story));
        }
    }
    if export {
        tally.count("export mode: without Extensions Support", || {
            let project = Project::stage(&godot, DEMO, "web-tour")?;
            let result = project.export_with(&preset()?.without_extensions());
            let complaint = result.err().map(|error| format!("{error:#}"));
            let names_the_cause = |text: &String| text.contains("lacks Extensions Support");
            ensure!(complaint.as_ref().is_some_and(names_the_cause), "it said {complaint:?}");
            Ok(Score::one_pass(()))
        });
    }
    if tour {
        tally.count("tour (web)", || {
            let game = game(&Project::stage(&godot, DEMO, "web-tour")?)?;
            demo::tour(&game, Watch::Quietly).map(Score::one_pass)
        });
    }
    Ok(())
}

/// The script judges the errors in the log, as a suite does.
fn tell(game: &Game, story: &str) -> Result<Score> {
    let arguments = [&STEADY_FRAMES[..], &["--", "--script=res://web/store.gd", story]].concat();
    let outcome = game.session(story)?.run(&arguments, Watch::Quietly)?;
    outcome.ensure_ended_well(&[log::faults(&outcome.text), log::leaks(&outcome.text)].concat())?;
    ensure!(outcome.text.contains("The story has ended."), outcome.describe_end());
    Ok(Score::one_pass(()))
}
