//! What went wrong with one actor, on its way to a report or the log.

use godot::prelude::*;

/// Each note is a clause with the cause, then the fix. Whoever passes it on names the actor.
#[derive(Default)]
pub struct Diagnostics {
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// The component and field of each payload that its capturer could not restore.
    pub declined: Vec<(u32, u32)>,
    /// The first error that says that a value is too large to be captured. No save may go without it.
    pub excess: Option<String>,
}

impl Diagnostics {
    pub fn error(&mut self, note: impl Into<String>) {
        self.errors.push(note.into());
    }

    pub fn past_limit(&mut self, note: String) {
        self.excess.get_or_insert_with(|| note.clone());
        self.error(note);
    }

    pub fn warn(&mut self, note: impl Into<String>) {
        self.warnings.push(note.into());
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.warnings.is_empty()
    }

    pub fn log(self, actor: impl FnOnce() -> String) {
        if self.is_empty() {
            return;
        }
        let actor = actor();
        self.errors.iter().for_each(|note| error(about(&actor, note)));
        self.warnings.iter().for_each(|note| warn(about(&actor, note)));
    }
}

pub fn about(actor: &str, note: &str) -> String {
    format!("\"{actor}\": {note}")
}

/// Gives a message its prefix and its full stop.
pub fn message(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    format!("WSRF: {}{stop}", text.trim_start_matches("WSRF: "))
}

pub fn error(text: impl AsRef<str>) {
    godot::global::push_error(&[message(text).to_variant()]);
}

pub fn warn(text: impl AsRef<str>) {
    godot::global::push_warning(&[message(text).to_variant()]);
}
