//! Runs the 2D suites in what looks, to the library, like an engine without 3D and optional modules.

use crate::process::Watch;
use crate::tally::Score;
use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::library::{Library, Target};
use crate::project::Project;
use crate::suite::Suite;
use crate::tally::Tally;
use crate::workspace::{self, TESTS};
use crate::{files, process, suites};

/// Suites that make no 3D node.
const SUITES: [&str; 3] = [
    "platforms/test_flat_game",
    "physics/test_rigid_bodies_2d",
    "physics/test_kinematic_bodies_2d",
];

pub fn run(godot: &Godot, tally: &Tally) -> Result<()> {
    let project = Project::stage(godot, TESTS, "test")?;
    let library = Library::Debug.path(Target::Host);
    // The next staging puts the real library back.
    let staged = project.folder().join(library.strip_prefix(workspace::root())?);
    files::remove(&staged)?;
    let mut compiler = workspace::tool("cc");
    compiler.args(["-shared", "-fPIC", "rust/xtask/scripts/trimmed_engine.c", "-ldl", "-o"]);
    process::run(compiler.arg(&staged))?;

    let mut chosen = Vec::new();
    for name in SUITES {
        chosen.extend(Suite::matching(name)?);
    }
    let game = project.game().with_environment(vec![("WSRF_LIBRARY", library.into())]);
    suites::run_on_godot_physics(&game, "trimmed engine", &Vec::from_iter(&chosen), tally);
    tally.count("a changed method", || refuses_changed_method(&project).map(Score::one_pass));
    Ok(())
}

/// A stand-in for a method that WSRF calls would give wrong results in silence.
fn refuses_changed_method(project: &Project) -> Result<()> {
    let game = project.game().with_environment(vec![
        ("WSRF_LIBRARY", Library::Debug.path(Target::Host).into()),
        ("WSRF_CHANGED_METHOD", "get_playing_speed".into()),
    ]);
    let outcome = game.session("changed method")?.run(&["--quit"], Watch::Quietly)?;
    let is_refused =
        outcome.text.contains("Failed to load class method AnimationPlayer::get_playing_speed");
    ensure!(is_refused && !outcome.text.contains("Program crashed"), outcome.describe_end());
    Ok(())
}
