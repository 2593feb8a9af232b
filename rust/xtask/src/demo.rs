//! `cargo xtask demo`.

use anyhow::{Context, Result};

use crate::game::{self, Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::library::{Builder, Library};
use crate::process::{self, Watch};
use crate::project::Project;
use crate::workspace::DEMO;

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

/// Plays the scripted tour, then loads its save in a second process.
pub fn tour(game: &Game, watch: Watch) -> Result<()> {
    let session = game.session("tour")?;
    for part in ["--tour", "--tour-load"] {
        let outcome = session.run(&[&STEADY_FRAMES[..], &["--", part]].concat(), watch)?;
        outcome.ensure_clean().with_context(|| format!("the demo failed with {part}"))?;
    }
    Ok(())
}
