//! The files of the addon.

use std::path::Path;

use anyhow::Result;

use crate::files::{self, Tree};
use crate::notices;
use crate::workspace::{self, ADDON, DEMO, TESTS};

/// The addon's folder as it stands, libraries included.
pub fn working_files() -> Result<Tree> {
    files::list(&workspace::root().join(ADDON), &[])
}

/// What users get: that folder, with the documents that must travel with it.
pub fn shipped_files() -> Result<Tree> {
    let mut tree = working_files()?;
    tree.insert("LICENSE".into(), workspace::root().join("LICENSE"));
    let name = "THIRD-PARTY-NOTICES.md";
    files::write(&workspace::scratch(name), notices::compose()?)?;
    tree.insert(name.into(), workspace::scratch(name));
    let name = "CHANGELOG.md";
    let changes = files::read_text(&workspace::root().join(name))?;
    files::write(&workspace::scratch(name), changes.replace("](docs/", "](manual/docs/"))?;
    tree.insert(name.into(), workspace::scratch(name));
    tree.extend(manual()?.into_iter().map(|(name, path)| (Path::new("manual").join(name), path)));
    Ok(tree)
}

/// The manual and its examples, laid out as in the repository so that its links work.
fn manual() -> Result<Tree> {
    let mut tree = Tree::new();
    for name in ["README.md", "CHANGELOG.md", "LICENSE", "godot-project/README.md"] {
        tree.insert(name.into(), workspace::root().join(name));
    }
    for folder in ["docs", "tests/examples"] {
        let found = files::list(&workspace::root().join(folder), &[])?.into_iter();
        let sources = found.filter(|(name, _)| !files::is_sidecar(name));
        tree.extend(sources.map(|(name, path)| (Path::new(folder).join(name), path)));
    }
    // Godot must not import the pictures, nor add the examples' classes to the user's project.
    files::write(&workspace::scratch("gdignore"), "")?;
    tree.insert(".gdignore".into(), workspace::scratch("gdignore"));
    Ok(tree)
}

/// Lets the demo and the tests be opened in the editor.
pub fn copy_into_projects() -> Result<()> {
    let tree = working_files()?;
    for project in [DEMO, TESTS] {
        let folder = workspace::root().join(project);
        files::mirror(&tree, &folder.join(ADDON))?;
        announce(&folder)?;
    }
    Ok(())
}

/// Lists the extension in a project's cache, as the editor's first scan would.
///
/// Without this, a game that was never imported does not load the extension, and Godot 4.6 crashes
/// at the end of a first headless import.
pub fn announce(project: &Path) -> Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    let entry = format!("res://{ADDON}/wsrf.gdextension");
    let listed = if list.exists() { files::read_text(&list)? } else { String::new() };
    if listed.lines().any(|line| line == entry) {
        return Ok(());
    }
    files::write(&list, format!("{entry}\n{listed}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::VERSION;

    #[test]
    fn the_addon_and_the_changelog_name_the_version_of_the_crates() {
        let read = |name: &str| files::read_text(&workspace::root().join(name)).unwrap();
        assert_eq!(read("addons/wsrf/version.txt").trim(), VERSION);
        assert!(read("CHANGELOG.md").contains(&format!("\n## {VERSION}\n")));
    }
}
