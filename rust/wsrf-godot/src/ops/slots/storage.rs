//! The paths of saves, and the slots' only use of the file system.

use super::SaveError;
use super::browser::{self, BrowserError, Change, Storing};
use crate::engine::diagnostics;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use std::path::PathBuf;
use wsrf_core::snapshot::Encryption;
use wsrf_core::snapshot::Head;
use wsrf_core::snapshot::file::{self, FileError, Loaded};

/// The file or folder that `FileAccess` means by a path.
#[derive(Clone)]
pub struct SavePath {
    /// As the game wrote it, for messages.
    written: String,
    absolute: PathBuf,
    /// The same for all spellings of one path.
    simplified: String,
}

impl SavePath {
    /// Accepts a `user://` or an absolute path.
    pub fn parse(typed: &GString) -> Result<Self, SaveError> {
        let written = typed.to_string().trim().to_owned();
        // `FileAccess` reads a backslash as a slash on every system, but not within `user://` itself.
        let mut path = GString::from(&written.replace('\\', "/"));
        if written.starts_with("user://") {
            path = ProjectSettings::singleton().globalize_path(&path);
        }
        let absolute = PathBuf::from(path.to_string());
        if !absolute.is_absolute() {
            return Err(SaveError::BadPath(typed.to_string()));
        }
        Ok(Self { written, absolute, simplified: path.simplify_path().to_lower().to_string() })
    }

    /// Fails if no save can be written here, as the game is set up now.
    pub fn check_for_writing(&self, encryption: &Encryption) -> Result<(), SaveError> {
        encryption.check_for_writing()?;
        file::check_name(&self.absolute).map_err(|error| self.error(error))
    }

    /// Whether both could name one file, on a file system that ignores letter case.
    pub fn may_be(&self, other: &Self) -> bool {
        self.simplified == other.simplified
    }

    fn error(&self, source: FileError) -> SaveError {
        SaveError::File { path: self.written.clone(), source }
    }

    fn browser_error(&self, source: BrowserError) -> SaveError {
        SaveError::Browser { path: self.written.clone(), source }
    }
}

impl std::fmt::Display for SavePath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.fmt(f)
    }
}

/// Replaces the file atomically, and keeps the previous save as its backup. Any thread may call it.
pub fn write(path: &SavePath, bytes: &[u8], encryption: &Encryption) -> Changed {
    change(path, || file::save(&path.absolute, bytes, encryption))
}

/// Reads a whole save, or its backup if it is damaged.
pub fn read(path: &SavePath, encryption: &Encryption) -> Result<Loaded, FileError> {
    file::load(&path.absolute, encryption)
}

/// The head of the file that a load would use.
pub fn read_head(path: &SavePath, encryption: &Encryption) -> Option<Head> {
    file::load_head(&path.absolute, encryption)
        .map_err(|cause| log_wrong_key(&path.written, cause))
        .ok()
}

/// A slot that only looks empty must not go unnoticed, as a file that is no save may.
fn log_wrong_key(path: &str, cause: FileError) {
    if matches!(&cause, FileError::Refused(cause) if cause.is_about_encryption()) {
        diagnostics::error(format!("\"{path}\" cannot be read: {cause}"));
    }
}

/// The paths of the saves in a folder, newest first. Each starts as the folder's path was written.
pub fn list(folder: &SavePath, encryption: &Encryption) -> PackedStringArray {
    let start = GString::from(&folder.written.replace('\\', "/"));
    file::list(&folder.absolute, encryption, |name, cause| {
        log_wrong_key(&start.path_join(name).to_string(), cause)
    })
    .iter()
    .map(|name| start.path_join(name))
    .collect()
}

/// Deletes a save and its backup.
pub(super) fn delete(path: &SavePath) -> Changed {
    change(path, || file::delete(&path.absolute))
}

fn change(path: &SavePath, work: impl FnOnce() -> Result<(), FileError>) -> Changed {
    let change = browser::prepare(&path.absolute).map_err(|error| path.browser_error(error))?;
    work().map_err(|error| path.error(error))?;
    let storing =
        change.map(Change::store).transpose().map_err(|error| path.browser_error(error))?;
    Ok(storing.map(|storing| Unstored { path: path.clone(), storing }))
}

/// How a change of a file went. On the web, it still has to be stored.
pub type Changed = Result<Option<Unstored>, SaveError>;

/// A change that the browser has yet to store.
pub struct Unstored {
    path: SavePath,
    storing: Storing,
}

impl Unstored {
    /// `None` until the browser has answered.
    pub fn outcome(&self) -> Option<Result<(), SaveError>> {
        Some(self.storing.outcome()?.map_err(|error| self.path.browser_error(error)))
    }
}
