//! Tests the editor's tools inside the real editor.

use std::path::Path;

use anyhow::{Context, Result};

use crate::godot::Godot;
use crate::process::Watch;
use crate::project::Project;
use crate::tally::Score;
use crate::workspace::{self, ADDON, TESTS};
use crate::{addon, files, suite};

/// A Godot project with a plugin that, given `--editor-pass`, runs the tests, reports them as the
/// suites' runner does, and quits. A `.gdignore` above it keeps it out of the test project.
const PROJECT: &str = "tests/editor_pass/project";

pub fn run(godot: &Godot) -> Result<Score> {
    let mut tree = files::list(&workspace::root().join(PROJECT), &[])?;
    let runner = files::list(&workspace::root().join(TESTS).join("runner"), &[])?;
    for (folder, borrowed) in [("runner", runner), (ADDON, addon::working_files()?)] {
        tree.extend(borrowed.into_iter().map(|(name, path)| (Path::new(folder).join(name), path)));
    }
    let project = Project::new(godot, &workspace::scratch("editor-pass"));
    // Without the editor's cache of an earlier pass, which would reopen that one's scenes.
    files::make_empty_folder(&project.folder())?;
    files::copy_all(&tree, &project.folder())?;
    addon::announce(&project.folder())?;

    // One session, since an editor that has yet to cache its own help shows none of an extension's.
    let session = project.game().session("pass")?;
    session.run(&["--import"], Watch::Quietly)?.ensure_clean().context("the import failed")?;
    Ok(suite::score(&session.run(&["--editor", "--", "--editor-pass"], Watch::Quietly)?))
}
