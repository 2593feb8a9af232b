//! The paths of saves, and the slots' only use of the file system.

use super::SaveError;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use std::path::PathBuf;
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

    /// Whether both could name one file, on a file system that ignores letter case.
    pub fn may_be(&self, other: &Self) -> bool {
        self.simplified == other.simplified
    }

    fn error(&self, source: FileError) -> SaveError {
        SaveError::File { path: self.written.clone(), source }
    }
}

impl std::fmt::Display for SavePath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.fmt(f)
    }
}

/// Replaces the file atomically, and keeps the previous save as its backup. Any thread may call it.
pub fn write(path: &SavePath, bytes: &[u8]) -> Result<(), SaveError> {
    file::save(&path.absolute, bytes).map_err(|error| path.error(error))?;
    keep_in_browser();
    Ok(())
}

/// Reads a whole save, or its backup if it is damaged.
pub fn read(path: &SavePath) -> Result<Loaded, FileError> {
    file::load(&path.absolute)
}

/// Reads only the head of a save, or of its backup if that head is damaged.
pub fn read_head(path: &SavePath) -> Result<Head, FileError> {
    file::load_head(&path.absolute)
}

/// The paths of the saves in a folder, newest first. Each starts as the folder's path was written.
pub fn list(folder: &SavePath) -> PackedStringArray {
    let start = GString::from(&folder.written.replace('\\', "/"));
    file::list(&folder.absolute).iter().map(|name| start.path_join(name)).collect()
}

/// Deletes a save and its backup.
pub(super) fn delete(path: &SavePath) -> Result<(), SaveError> {
    file::delete(&path.absolute).map_err(|error| path.error(error))?;
    keep_in_browser();
    Ok(())
}

/// On the web, `user://` is in memory. Godot copies it to the browser's database after its own
/// writes, and must be told of ours.
fn keep_in_browser() {
    if cfg!(target_family = "wasm")
        && let Some(mut bridge) = Engine::singleton().get_singleton("JavaScriptBridge")
    {
        bridge.call_deferred("force_fs_sync", &[]);
    }
}
