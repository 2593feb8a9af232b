//! The matrix of habits: its generated scenes, and `cargo xtask matrix`.

use anyhow::{Context, Result};

use crate::library::{Builder, Library};
use crate::process::Watch;
use crate::project::Project;
use crate::scripts;
use crate::suite::Suite;
use crate::workspace::{self, TESTS};

/// Plays the cells that `filter` picks. Shows their differences, or rewrites the list of failures.
pub fn run(builder: Builder, filter: Option<String>, rewrite: bool) -> Result<()> {
    let project = scripts::stage(builder, &[Library::Debug], "matrix")?;
    write_scenes(&project)?;
    let list = workspace::root().join(TESTS).join("matrix/known_failures.txt");
    let mut arguments = vec![filter.unwrap_or_else(|| "*".to_owned())];
    arguments.extend(rewrite.then(|| list.display().to_string()));
    scripts::run(&project.game(), "matrix/command.gd", &arguments, Watch::Patiently)?.ensure_clean()
}

/// Writes the habits' scenes into a staged project, if one of `suites` plays them.
pub fn prepare(project: Project, suites: &[&Suite]) -> Result<Project> {
    if suites.iter().any(|suite| suite.path.starts_with("suites/matrix/")) {
        write_scenes(&project)?;
    }
    Ok(project)
}

fn write_scenes(project: &Project) -> Result<()> {
    scripts::run(&project.game(), "matrix/write_scenes.gd", &[], Watch::Quietly)?
        .ensure_clean()
        .context("cannot write the scenes of the habits")
}
