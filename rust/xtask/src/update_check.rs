//! Plays the first version of a small game, updates its files, and goes on from the save.

use anyhow::{Result, ensure};

use crate::game::{Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::process::{Outcome, Watch};
use crate::project::Project;
use crate::{files, workspace};

const FIRST: &str = "tests/updates/first";
/// The files that the update adds or replaces.
const UPDATE: &str = "tests/updates/update";
/// The files that it deletes or moves.
const DELETED: [&str; 8] = [
    "cave.tscn",
    "charm.gd",
    "charm.gd.uid",
    "item.gd",
    "item.gd.uid",
    "potion.tres",
    "relic.tscn",
    "weather.tscn",
];

pub fn run(godot: &Godot, is_exported: bool) -> Result<()> {
    let home = workspace::scratch("updates");
    files::make_empty_folder(&home)?;
    let project = Project::stage(godot, FIRST, "updates")?;
    let game = || if is_exported { project.export() } else { Ok(project.game()) };
    let save = home.join("first.save").display().to_string();
    play(&game()?, &[&save])?.ensure_clean()?;

    DELETED
        .iter()
        .chain(&[".godot"])
        .try_for_each(|name| files::remove(&project.folder().join(name)))?;
    files::copy_all(&files::list(&workspace::root().join(UPDATE), &[])?, &project.folder())?;
    project.import()?;
    let game = game()?;
    for way in ["continue", "live", "same_version"] {
        let outcome = play(&game, &[&save, way])?;
        // An autoload gets its state again when the level opens, and the log has that time's warnings.
        let mut complaints = crate::log::complaints(&outcome.text);
        complaints.retain(|it| !(it.starts_with("WARNING") && it.contains("potion.tres")));
        outcome.ensure_ended_well(&complaints)?;
        ensure!(outcome.text.contains("nothing is lost"), outcome.describe_end());
    }
    Ok(())
}

fn play(game: &Game, arguments: &[&str]) -> Result<Outcome> {
    let limit = ["--quit-after", "600", "--"];
    game.session("play")?.run(&[&STEADY_FRAMES, &limit[..], arguments].concat(), Watch::Quietly)
}
