//! Does what a new user does with the zip, in a project outside the checkout.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::game::{Game, STEADY_FRAMES};
use crate::godot::Godot;
use crate::process::Watch;
use crate::project::Project;
use crate::workspace::{self, ADDON, DEMO, DEMO_FOLDER};
use crate::{addon, demo, files, package};

pub const GAME: &str = "tests/install/game";
const OTHER_GAME: &str = "tests/install/other_game";
const DOCUMENTS: [&str; 7] = [
    "version.txt",
    "CHANGELOG.md",
    "README.md",
    "LICENSE",
    "THIRD-PARTY-NOTICES.md",
    "manual/docs/guide.md",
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
    let root_of =
        |name: &Path| [ADDON, DEMO_FOLDER].into_iter().find(|root| name.starts_with(root));
    let roots: BTreeSet<_> = unpacked.keys().map(|name| root_of(name)).collect();
    ensure!(roots == [Some(ADDON), Some(DEMO_FOLDER)].into(), "the zip's roots are {roots:?}");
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

    let other = Project::new(godot, &home.join("other"));
    zip.extract(other.folder())?;
    tour_the_demo(&other).context("in another game's project")?;
    files::remove(&home)
}

/// The demo must need nothing of a project's settings, and leave them alone.
fn tour_the_demo(project: &Project) -> Result<()> {
    let (root, folder) = (workspace::root(), project.folder());
    files::copy_all(&files::list(&root.join(OTHER_GAME), &[])?, &folder)?;
    files::copy_all(&files::list(&root.join(DEMO).join("tour"), &[])?, &folder.join("tour"))?;
    // Unlike `import()`, this leaves Godot to find the extension, as it does after a download.
    project.edit("import", &["--import"])?.ensure_clean().context("the first import failed")?;
    let settings = || files::read_text(&folder.join("project.godot"));
    let before = settings()?;
    demo::tour(&project.game(), Watch::Quietly)?;
    ensure!(settings()? == before, "the demo changed project.godot");
    Ok(())
}

/// Plays the game in [`GAME`], which must get its crate back, and returns the log.
pub fn play(game: &Game) -> Result<String> {
    let outcome = game.session("play")?.run(&STEADY_FRAMES, Watch::Quietly)?;
    outcome.ensure_clean()?;
    ensure!(outcome.text.contains(SUCCESS), outcome.describe_end());
    Ok(outcome.text)
}
