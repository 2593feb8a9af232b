//! `cargo xtask install`: puts the addon into a user's project.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::addon;
use crate::files::{self, Tree};
use crate::library::Builder;
use crate::platform::Platform;
use crate::workspace::{ADDON, VERSION};

/// Godot skips folders whose name starts with a dot.
const SET_ASIDE: &str = ".wsrf-previous";

pub fn run(builder: Builder, project: &Path, platforms: &[Platform]) -> Result<()> {
    let project = project_folder(project)?;
    builder.provide_shipped(platforms)?;
    let set_aside = install(&addon::shipped_files()?, &project)?;
    println!("WSRF {VERSION} is in {}.", project.join(ADDON).display());
    if set_aside > 0 {
        let folder = project.join(SET_ASIDE);
        println!("Files that are not part of it ({set_aside}) were moved to {}.", folder.display());
    }
    println!("Open the project, or restart its editor: the addon sets itself up.");
    Ok(())
}

fn project_folder(given: &Path) -> Result<PathBuf> {
    let mut folder = std::path::absolute(given)?;
    if folder.ends_with("project.godot") {
        folder.pop();
    }
    ensure!(
        folder.join("project.godot").is_file(),
        "there is no project.godot in {}: name the folder of a Godot project",
        folder.display()
    );
    Ok(folder)
}

/// Returns how many files it moved out. They may be the user's own, so none is deleted.
fn install(tree: &Tree, project: &Path) -> Result<usize> {
    let folder = project.join(ADDON);
    let strays = files::strays(tree, &folder)?;
    files::copy_all(&strays, &project.join(SET_ASIDE))?;
    files::mirror(tree, &folder)?;
    addon::announce(project)?;
    Ok(strays.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::tests::{folder_with, names_in};

    #[test]
    fn an_upgrade_replaces_the_addon_and_loses_no_file() {
        let release = folder_with(&["tags.gd"], "new");
        let tree = files::list(release.path(), &[]).unwrap();
        let project = folder_with(
            &[
                "addons/wsrf/tags.gd",
                "addons/wsrf/mine.tres",
                "addons/other/a.gd",
                ".godot/extension_list.cfg",
            ],
            "old",
        );
        assert_eq!(install(&tree, project.path()).unwrap(), 1);
        assert_eq!(install(&tree, project.path()).unwrap(), 0);

        assert_eq!(
            names_in(project.path()),
            [
                ".godot/extension_list.cfg",
                ".wsrf-previous/mine.tres",
                "addons/other/a.gd",
                "addons/wsrf/tags.gd"
            ]
        );
        let read = |name| files::read_text(&project.path().join(name)).unwrap();
        assert_eq!(read("addons/wsrf/tags.gd"), "new");
        assert_eq!(read(".godot/extension_list.cfg"), "res://addons/wsrf/wsrf.gdextension\nold");
    }

    #[test]
    fn a_project_is_named_by_its_folder_or_its_file() {
        let project = folder_with(&["project.godot"], "");
        let folder = project.path();
        assert_eq!(project_folder(folder).unwrap(), folder);
        assert_eq!(project_folder(&folder.join("project.godot")).unwrap(), folder);
        let refusal = project_folder(&folder.join("levels")).unwrap_err();
        assert!(refusal.to_string().contains("no project.godot"));
    }
}
