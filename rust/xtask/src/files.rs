//! Listing and copying trees of files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Each file's path within a tree, and where its content is.
pub type Tree = BTreeMap<PathBuf, PathBuf>;

/// The files under `folder`, which may be missing, except those under its `skipped` entries.
pub fn list(folder: &Path, skipped: &[&str]) -> Result<Tree> {
    let mut tree = Tree::new();
    if !folder.exists() {
        return Ok(tree);
    }
    let wanted = |path: &Path| skipped.iter().all(|name| path != folder.join(name));
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| wanted(entry.path())) {
        let path = entry?.into_path();
        if path.is_file() {
            tree.insert(path.strip_prefix(folder)?.to_owned(), path);
        }
    }
    Ok(tree)
}

/// Makes `folder` hold `tree` and nothing else, apart from Godot's cache.
pub fn mirror(tree: &Tree, folder: &Path) -> Result<()> {
    for path in strays(tree, folder)?.values() {
        remove(path)?;
    }
    copy_all(tree, folder)
}

/// What `folder` holds beyond `tree` and the files that Godot has made for it.
pub fn strays(tree: &Tree, folder: &Path) -> Result<Tree> {
    let mut present = list(folder, &[".godot"])?;
    present.retain(|name, _| {
        let describes_a_file = is_sidecar(name) && tree.contains_key(&name.with_extension(""));
        !tree.contains_key(name) && !describes_a_file
    });
    Ok(present)
}

/// Whether Godot writes such a file beside a script or an asset.
pub fn is_sidecar(path: &Path) -> bool {
    has_extension(path, "uid") || has_extension(path, "import")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

pub fn copy_all(tree: &Tree, folder: &Path) -> Result<()> {
    tree.iter().try_for_each(|(name, source)| copy(source, &folder.join(name)))
}

/// Leaves an equal file untouched, so that Godot does not import it again.
pub fn copy(source: &Path, destination: &Path) -> Result<()> {
    let content = read(source)?;
    if fs::read(destination).is_ok_and(|present| present == content) {
        return Ok(());
    }
    // A running editor crashes if the library that it has mapped is written in place.
    remove(destination)?;
    write(destination, content)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

/// Makes missing folders too.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Removes a file or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .with_context(|| format!("cannot remove {}", path.display()))
}

pub fn make_empty_folder(path: &Path) -> Result<()> {
    remove(path)?;
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

/// A relative path as Godot and zip files spell it, on every system.
pub fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A temporary folder in which each named file holds `content`.
    pub fn folder_with(names: &[&str], content: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            write(&folder.path().join(name), content).unwrap();
        }
        folder
    }

    pub fn names_in(folder: &Path) -> Vec<String> {
        list(folder, &[]).unwrap().keys().map(|name| slashed(name)).collect()
    }

    #[test]
    fn a_mirror_drops_strays_but_keeps_what_godot_made_for_living_files() {
        let source = folder_with(&["a/kept.gd"], "new");
        let copy = folder_with(
            &["a/kept.gd", "a/kept.gd.uid", "gone.gd", "gone.gd.uid", ".godot/cache"],
            "old",
        );
        mirror(&list(source.path(), &[]).unwrap(), copy.path()).unwrap();
        assert_eq!(names_in(copy.path()), [".godot/cache", "a/kept.gd", "a/kept.gd.uid"]);
        assert_eq!(read_text(&copy.path().join("a/kept.gd")).unwrap(), "new");
    }

    #[test]
    fn only_top_level_entries_are_skipped() {
        let source = folder_with(&["addons/a", "level/addons/b"], "");
        let tree = list(source.path(), &["addons"]).unwrap();
        assert_eq!(Vec::from_iter(tree.keys()), [Path::new("level/addons/b")]);
    }
}
