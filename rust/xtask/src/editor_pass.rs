//! Tests the editor's tools inside the real editor.

use anyhow::Result;

use crate::godot::Godot;
use crate::project::Project;
use crate::suite;
use crate::tally::Score;

/// A Godot project with a plugin that, given `--editor-pass`, runs the tests, reports them as the
/// suites' runner does, and quits. A `.gdignore` above it keeps it out of the test project.
const PROJECT: &str = "tests/editor_pass/project";

pub fn run(godot: &Godot) -> Result<Score> {
    let project = Project::stage(godot, PROJECT, "editor-pass")?;
    Ok(suite::score(&project.edit("pass", &["--", "--editor-pass"])?))
}
