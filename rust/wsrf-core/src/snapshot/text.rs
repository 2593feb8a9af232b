//! Keeps the texts of a save from making the engine load a file from outside the project. Such a
//! file could hold a script.

use super::check_resource_path;
use std::borrow::Cow;

/// The starts of the BBCode tags that load a file.
const LOADING_TAGS: [&str; 3] = ["[img", "[font", "[dropcap"];

/// The files that are scripts, or are made to hold them.
const SCRIPT_HOLDERS: [&str; 8] = ["gd", "gdc", "cs", "gdextension", "tres", "res", "tscn", "scn"];

/// Any text may end up in a `RichTextLabel`. If one of its tags would load from outside, all its
/// tags that load files are escaped, so a label shows them as they are written.
///
/// `is_own_uid` tells whether a `uid://` text stands for a file of the project.
pub fn without_outside_tags(text: &str, is_own_uid: fn(&str) -> bool) -> Cow<'_, str> {
    let mut tags = text.match_indices('[').map(|(at, _)| &text[at..]);
    let is_inside =
        |path: &str| if path.starts_with("uid://") { is_own_uid(path) } else { is_inside(path) };
    if !tags.any(|tag| loads_from_outside(tag, is_inside)) {
        return text.into();
    }
    let escape = |text: String, tag: &str| text.replace(tag, &format!("[lb]{}", &tag[1..]));
    LOADING_TAGS.into_iter().fold(text.to_owned(), escape).into()
}

/// `text` starts with a bracket. This reads a tag as `RichTextLabel::append_text` does.
fn loads_from_outside(text: &str, is_inside: impl Fn(&str) -> bool) -> bool {
    if !LOADING_TAGS.iter().any(|tag| text.starts_with(tag)) {
        return false;
    }
    let (own, next_tag) = text[1..].split_once('[').map_or((&text[1..], false), |it| (it.0, true));
    let mut quote = None;
    let is_end = |c: char| {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c == ']'
    };
    match own.split_once(is_end) {
        Some((_, path)) if text.starts_with("[img") => !is_inside(path),
        // Any option of a font may be its path.
        Some((tag, _)) => !tag.split(['=', '"', '\'', ' ']).all(is_inside),
        // No ordinary tag has a bracket inside it.
        None => next_tag,
    }
}

/// The engine takes a relative path from `res://`.
fn is_inside(path: &str) -> bool {
    let rest = path.strip_prefix("res://").unwrap_or(path);
    rest.is_empty() || check_resource_path(&format!("res://{rest}")).is_ok()
}

/// Whether the game might load the text as the path of a file outside the project. `is_a_path` says
/// that the game is known to take a path here, so that a file of any kind counts.
pub fn is_outside_file(text: &str, is_a_path: bool) -> bool {
    let Some((_, extension)) = text.trim_end_matches(['.', ' ', '/', '\\']).rsplit_once('.') else {
        return false;
    };
    let leaves = || {
        text.starts_with(['/', '\\'])
            || text.starts_with("user://")
            || text.get(1..2) == Some(":")
            || text.split(['/', '\\']).any(|part| part.trim_end() == "..")
    };
    let is_file = !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphanumeric());
    let holds_scripts = || SCRIPT_HOLDERS.iter().any(|it| extension.eq_ignore_ascii_case(it));
    is_file && (is_a_path || holds_scripts()) && leaves()
}
