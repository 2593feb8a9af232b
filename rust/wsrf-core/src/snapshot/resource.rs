//! The resources that a save may name.

use super::{MAX_NAME_BYTES, SnapshotError};

const CODE_EXTENSIONS: [&str; 5] = ["gd", "gdc", "gde", "cs", "gdextension"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceName {
    /// The UID of its file, which outlasts a move. -1 if it has none.
    pub uid: i64,
    /// `res://file`, or `res://file::id` for a built-in one.
    pub path: String,
}

/// Passes only data that the game ships. Call it again on a path that a UID resolved to.
pub fn check_resource_path(path: &str) -> Result<(), SnapshotError> {
    if path.len() > MAX_NAME_BYTES {
        return Err(SnapshotError::long_name());
    }
    let (file, built_in) = path.split_once("::").unwrap_or((path, ""));
    // Windows ignores spaces and dots at the end of a name, and reads a colon as a drive.
    let escapes = |part: &str| part.starts_with("..") && part.trim_matches(['.', ' ']).is_empty();
    let inside = file.strip_prefix("res://").filter(|rest| {
        !rest.is_empty()
            && !rest.starts_with(['/', '\\'])
            && !rest.contains([':', '\0'])
            && !rest.split(['/', '\\']).any(escapes)
            // Godot simplifies the whole path, so `a.tres::/../b.gd` would load `b.gd`.
            && !built_in.contains(['/', '\\', '\0'])
    });
    let Some(rest) = inside else {
        return Err(SnapshotError::Outside(path.to_owned()));
    };
    let extension =
        rest.trim_end_matches(['.', ' ', '/', '\\']).rsplit('.').next().unwrap_or_default();
    if CODE_EXTENSIONS.iter().any(|code| extension.eq_ignore_ascii_case(code)) {
        return Err(SnapshotError::Script(path.to_owned()));
    }
    Ok(())
}
