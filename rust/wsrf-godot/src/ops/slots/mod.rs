//! Save slots: saves that wait for busy actors and are written on a worker, and loads that change
//! the scene too.

mod browser;
pub mod checkpoints;
mod clock;
mod continuing;
mod head;
mod saving;
pub mod storage;
mod thumbnail;
mod turns;
mod worker;
mod writing;

pub use continuing::{continue_game, shipped_scene};
pub use head::{Description, read_info};
pub use saving::{SaveRequest, add_deferred_writes, save_game, save_now, take_before_scene_leaves};
pub use turns::{Turn, must_wait_for_turn};
pub use writing::SaveOutcome;

use crate::engine;
use crate::ops::reset::scheduler;
use crate::runtime::runtime;
use godot::global::Error;
use wsrf_core::snapshot::Encryption;
use wsrf_core::snapshot::SnapshotError;
use wsrf_core::snapshot::file::FileError;

/// Why a save was not written or deleted.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{0}")]
    Unavailable(String),
    #[error(
        "the path \"{0}\" is neither under user:// nor absolute. Use one such as user://slot1.save"
    )]
    BadPath(String),
    #[error("a reset or an import is under way. Save once its report has completed")]
    Busy,
    #[error("its options are {0}. Pass a WsrfSaveOptions, or null")]
    BadOptions(String),
    #[error("its max_wait is {0}. Use 0 or more seconds")]
    BadWait(f64),
    #[error(transparent)]
    Info(#[from] crate::save::info::InfoError),
    #[error(transparent)]
    Encoding(#[from] SnapshotError),
    #[error(transparent)]
    PastLimit(#[from] crate::save::PastLimit),
    #[error("\"{path}\" cannot be changed: {source}")]
    File { path: String, source: FileError },
    #[error("\"{path}\" cannot be changed: {source}")]
    Browser { path: String, source: browser::BrowserError },
    #[error("WSRF failed while it wrote the file. Please report this as a bug")]
    Panic,
}

impl SaveError {
    /// The number that scripts get for it.
    pub fn code(&self) -> Error {
        match self {
            Self::Unavailable(_) => Error::ERR_UNAVAILABLE,
            Self::BadPath(_) => Error::ERR_FILE_BAD_PATH,
            Self::Busy => Error::ERR_BUSY,
            Self::BadOptions(_) | Self::BadWait(_) | Self::Info(_) => Error::ERR_INVALID_PARAMETER,
            Self::Encoding(cause) if cause.is_about_encryption() => Error::ERR_UNAUTHORIZED,
            Self::Encoding(_) | Self::PastLimit(_) => Error::ERR_INVALID_DATA,
            Self::File { source, .. } => match source {
                FileError::Refused(cause) if cause.is_about_encryption() => Error::ERR_UNAUTHORIZED,
                FileError::LongName => Error::ERR_FILE_BAD_PATH,
                FileError::Refused(_) => Error::ERR_FILE_UNRECOGNIZED,
                FileError::Missing => Error::ERR_FILE_NOT_FOUND,
                FileError::Io(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                    Error::ERR_FILE_NO_PERMISSION
                }
                FileError::Io(_) => Error::ERR_FILE_CANT_WRITE,
            },
            Self::Browser { source, .. } => source.code(),
            Self::Panic => Error::ERR_BUG,
        }
    }
}

/// Everything that this module remembers. It is never borrowed while game code can run.
#[derive(Default)]
pub struct Slots {
    clock: clock::Clock,
    saves: saving::Saves,
    writes: writing::Writes,
    load: Option<continuing::Load>,
    turns: turns::Turns,
    encryption: Encryption,
    checkpoints: checkpoints::Checkpoints,
    /// Whether there has been a current scene since the last tick.
    had_scene: bool,
}

fn with<T>(work: impl FnOnce(&mut Slots) -> T) -> T {
    runtime().slots.with(work)
}

/// Call once in each frame, after the scheduler's tick.
pub fn tick(delta: f64) {
    with(|slots| slots.clock.advance(delta));
    advance();
    saving::look_at_end_of_frame();
    with(|slots| slots.had_scene = has_scene());
}

/// Moves the waiting saves and loads on. Call only when no node is busy with its children.
pub fn advance() {
    with(|slots| slots.had_scene |= has_scene());
    continuing::advance();
    saving::advance();
}

fn has_scene() -> bool {
    engine::current_scene().is_some()
}

/// Whether a load is under way that has yet to bring in its scene.
pub fn is_continuing() -> bool {
    with(|slots| slots.load.is_some())
}

/// Whether a snapshot that is taken now would catch the world halfway.
pub fn is_world_changing() -> bool {
    scheduler::is_busy()
        || with(|slots| {
            slots.load.as_ref().is_some_and(|it| it.is_replacing_world())
                || slots.turns.has_import()
        })
}

/// Writes the saves to `path` that have been asked for. Returns false if one of them still has to wait.
pub fn finish_saves_to(path: &storage::SavePath) -> bool {
    saving::finish_if_possible(|other| other.may_be(path))
}

pub fn encryption() -> Encryption {
    with(|slots| slots.encryption.clone())
}

pub fn set_encryption(encryption: Encryption) {
    with(|slots| slots.encryption = encryption);
}

/// Deletes a save and its backup, after the saves to that path that were asked for earlier.
pub fn delete(path: &storage::SavePath) -> Result<(), SaveError> {
    saving::finish(|other| other.may_be(path));
    storage::delete(path).map(|unstored| writing::log_if_refused("delete_save", unstored))
}

/// Call when the subsystem leaves the tree. It finishes every save and reports on it.
pub fn close() {
    saving::finish(|_| true);
    writing::report_finished();
}
