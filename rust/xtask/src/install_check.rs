//! Does what a new user does with the zip, in a project outside the checkout.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::game::{Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::process::Watch;
use crate::project::Project;
use crate::workspace::{self, ADDON};
use crate::{addon, files, package};

pub const GAME: &str = "tests/install/game";
const DOCUMENTS: [&str; 5] = [
    "README.md",
    "LICENSE",
    "THIRD-PARTY-NOTICES.md",
    "manual/docs/tutorial.md",
    "manual/tests/examples/path_capturer.gd",
];
const SUCCESS: &str = "the crate is back";

pub fn run(godot: &Godot) -> Result<()> {
    // Kept if a step fails, for the sake of its logs.
    let home = tempfile::Builder::new().prefix("wsrf première partie ").tempdir()?.keep();
    let project = Project::new(godot, &home);
    let folder = project.folder();

    let mut zip = ZipArchive::new(Cursor::new(package::zip(&addon::shipped_files()?)?))?;
    zip.extract(&folder)?;
    let unpacked = files::list(&folder, &[])?;
    ensure!(unpacked.keys().all(|name| name.starts_with(ADDON)), "the zip holds more than {ADDON}");
    for name in DOCUMENTS {
        ensure!(folder.join(ADDON).join(name).exists(), "the zip lacks {name}");
    }

    files::copy_all(&files::list(&workspace::root().join(GAME), &[])?, &folder)?;
    project.import()?;
    ensure!(
        files::read_text(&folder.join("project.godot"))?.contains("WorldStateSubsystem="),
        "importing added no autoload"
    );

    play(&project.game()).context("in the editor binary")?;
    play(&project.export()?).context("in a release export")?;
    files::remove(&home)
}

/// Plays the game in [`GAME`], which must get its crate back, and returns the log.
pub fn play(game: &Game) -> Result<String> {
    let outcome = game.session("play")?.run(&STEADY_FRAMES, Watch::Quietly)?;
    outcome.ensure_clean()?;
    ensure!(outcome.text.contains(SUCCESS), outcome.describe_end());
    Ok(outcome.text)
}
