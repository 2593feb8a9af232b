//! On the web, `user://` is in memory. A change to a save lasts only once the browser's database has
//! it too, which takes some frames and can fail. `browser.js` does the storing.

use godot::classes::{Engine, Json, Os};
use godot::global::Error;
use godot::prelude::*;
use std::path::Path;
use wsrf_core::snapshot::file;

/// Why a change would not outlast the page.
#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error(
        "the browser does not let this page store data. Allow cookies and site data for the page, \
         and load it again"
    )]
    Forbidden,
    #[error("a browser keeps only the files under user://. Use a path such as user://slot1.save")]
    Outside,
    #[error(
        "the browser has no room left for this page's data, so the file is as it was. Delete \
         another save, or free some space on the device"
    )]
    Full,
    #[error(
        "the browser has refused to store it ({0}), so the file is as it was. Allow site data for \
         the page, and load it again"
    )]
    Refused(String),
    #[error(
        "WSRF cannot reach the browser's database. Use a template that has javascript_eval and no \
         closure compiler, on a page whose content security policy allows 'unsafe-eval'"
    )]
    Unreachable,
}

impl BrowserError {
    pub fn code(&self) -> Error {
        match self {
            Self::Forbidden => Error::ERR_FILE_NO_PERMISSION,
            Self::Outside => Error::ERR_FILE_BAD_PATH,
            Self::Full | Self::Refused(_) => Error::ERR_FILE_CANT_WRITE,
            Self::Unreachable => Error::ERR_UNAVAILABLE,
        }
    }
}

/// A save and its backup that are about to change.
pub struct Change(());

/// A change that the browser has been given.
pub struct Storing(f64);

/// Call just before the save changes. Anywhere but on the web, it returns `None`.
pub fn prepare(save: &Path) -> Result<Option<Change>, BrowserError> {
    if !cfg!(target_family = "wasm") {
        return Ok(None);
    }
    if !Os::singleton().is_userfs_persistent() {
        return Err(BrowserError::Forbidden);
    }
    if !evaluate("'wsrf' in GodotFS").booleanize() {
        evaluate(include_str!("browser.js"));
    }
    let paths =
        [save, &file::backup_path(save)].map(|path| GString::from(&*path.to_string_lossy()));
    let paths = Json::stringify(&PackedStringArray::from(paths).to_variant());
    match evaluate(&format!("GodotFS.wsrf.note({paths})")) {
        answer if answer.is_nil() => Err(BrowserError::Unreachable),
        answer if answer.booleanize() => Ok(Some(Change(()))),
        _ => Err(BrowserError::Outside),
    }
}

impl Change {
    /// Call once the files have changed.
    pub fn store(self) -> Result<Storing, BrowserError> {
        evaluate("GodotFS.wsrf.store()")
            .try_to()
            .map(Storing)
            .map_err(|_| BrowserError::Unreachable)
    }
}

impl Storing {
    /// `None` until the browser has answered. After a failure, the files in memory are put back.
    pub fn outcome(&self) -> Option<Result<(), BrowserError>> {
        let failure: String =
            evaluate(&format!("GodotFS.wsrf.outcome({})", self.0)).try_to().ok()?;
        Some(match failure.as_str() {
            "" => Ok(()),
            "QuotaExceededError" => Err(BrowserError::Full),
            _ => Err(BrowserError::Refused(failure)),
        })
    }
}

/// The bindings have this class only when they are compiled on the web itself, so it goes by name.
fn evaluate(code: &str) -> Variant {
    let bridge = Engine::singleton().get_singleton("JavaScriptBridge");
    bridge.map_or_else(Variant::nil, |mut bridge| bridge.call("eval", vslice![code]))
}
