//! `cargo xtask demo`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::files::{self, Tree};
use crate::game::{self, Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::library::{Builder, Library};
use crate::process::{self, Watch};
use crate::project::Project;
use crate::workspace::{self, DEMO, DEMO_FOLDER};

pub fn run(builder: Builder, headless: bool) -> Result<()> {
    let godot = Godot::find()?;
    builder.provide(&[Library::Debug])?;
    let game = Project::stage(&godot, DEMO, "demo")?.game();
    if headless || !game::has_display() {
        tour(&game, Watch::Aloud)
    } else {
        process::run(&mut game.command())
    }
}

/// What users get of the demo, by its place in their project.
pub fn shipped_files() -> Result<Tree> {
    let project = workspace::root().join(DEMO);
    let mut tree = files::list(&project.join(DEMO_FOLDER), &[])?;
    tree.insert("README.md".into(), project.join("README.md"));
    Ok(tree.into_iter().map(|(name, path)| (Path::new(DEMO_FOLDER).join(name), path)).collect())
}

/// Plays the scripted tour, then loads its save in a second process.
pub fn tour(game: &Game, watch: Watch) -> Result<()> {
    let session = game.session("tour")?;
    for part in ["--tour", "--tour-load"] {
        let outcome = session.run(&[&STEADY_FRAMES[..], &["--", part]].concat(), watch)?;
        outcome.ensure_clean().with_context(|| format!("the demo failed with {part}"))?;
    }
    Ok(())
}
