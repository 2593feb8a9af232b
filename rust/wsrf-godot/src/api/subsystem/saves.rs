//! Snapshots and save files.

use super::WsrfSubsystem;
use crate::api::WsrfResetReport;
use crate::api::arguments::{self, Checked, answer};
use crate::engine::diagnostics;
use crate::reset::scheduler::{self, Work};
use crate::save;
use godot::global::Error;
use godot::prelude::*;
use std::io::ErrorKind;
use wsrf_core::Report;
use wsrf_core::snapshot::Snapshot;
use wsrf_core::snapshot::file::{self, FileError};

const BUSY: &str = "a reset or an import is under way. Save once its report has completed";

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// The state of the Persistent and OneShot actors, loaded or not, as bytes for the game's own save file. With [param include_resettable] it holds all actors, which makes it a checkpoint.
    ///
    /// During a reset or a pending import it logs an error and returns no bytes.
    #[func(gd_self)]
    fn export_persistent_snapshot(
        _this: Gd<Self>,
        #[opt(default = false)] include_resettable: bool,
    ) -> PackedByteArray {
        answer("export_persistent_snapshot", || {
            export(include_resettable).map(PackedByteArray::from).map_err(|(_, cause)| cause)
        })
    }

    /// Replaces the state of what the snapshot covers, in a live world or before any level is loaded. Damaged, foreign or newer bytes are refused, and change nothing.
    #[func(gd_self)]
    fn import_persistent_snapshot(_this: Gd<Self>, bytes: PackedByteArray) -> Gd<WsrfResetReport> {
        import("import", |_| save::read(bytes.as_slice()))
    }

    /// Writes a snapshot to a [code]user://[/code] or absolute path, atomically, and keeps the previous save as [code]<path>.bak[/code]. Returns [constant ERR_BUSY] during a reset or a pending import.
    #[func(gd_self)]
    fn save_to_file(
        _this: Gd<Self>,
        path: GString,
        #[opt(default = false)] include_resettable: bool,
    ) -> Error {
        let write = || {
            arguments::enter().map_err(|cause| (Error::ERR_UNAVAILABLE, cause))?;
            let place =
                arguments::save_path(&path).map_err(|cause| (Error::ERR_FILE_BAD_PATH, cause))?;
            file::save(&place, &export(include_resettable)?).map_err(|error| {
                (code_of(&error), format!("\"{path}\" cannot be written: {error}"))
            })
        };
        write().map_or_else(
            |(code, cause)| {
                arguments::refuse("save_to_file", &cause);
                code
            },
            |()| Error::OK,
        )
    }

    /// Imports what [method save_to_file] wrote. If the file is damaged, it loads the backup, with a warning.
    #[func(gd_self)]
    fn load_from_file(_this: Gd<Self>, path: GString) -> Gd<WsrfResetReport> {
        import("load", |report| {
            let loaded = file::load(&arguments::save_path(&path)?)
                .map_err(|error| format!("\"{path}\" cannot be loaded: {error}"))?;
            if loaded.is_backup {
                report.warnings.push(diagnostics::message(format!(
                    "\"{path}\" is damaged, so the save before it was loaded from \"{path}.bak\""
                )));
            }
            save::read(&loaded.bytes)
        })
    }

    /// Starts a new game: every placed actor goes back to its first baseline, and spawned ones are removed.
    #[func(gd_self)]
    fn clear_session(_this: Gd<Self>) -> Gd<WsrfResetReport> {
        import("new game", |_| Ok(Snapshot { covers_resettable: true, records: Vec::new() }))
    }
}

fn export(include_resettable: bool) -> Result<Vec<u8>, (Error, String)> {
    if scheduler::is_busy() {
        return Err((Error::ERR_BUSY, BUSY.into()));
    }
    save::export(include_resettable).map_err(|error| (Error::ERR_INVALID_DATA, error.to_string()))
}

fn import(title: &str, read: impl FnOnce(&mut Report) -> Checked<Snapshot>) -> Gd<WsrfResetReport> {
    let mut report = Report::new(title);
    match arguments::enter().and_then(|()| read(&mut report)) {
        Ok(snapshot) => {
            let sink = WsrfResetReport::new_gd();
            scheduler::submit(Work::Import(snapshot), report, Box::new(sink.clone()));
            sink
        }
        Err(cause) => WsrfResetReport::refusal(report, &cause),
    }
}

fn code_of(error: &FileError) -> Error {
    match error {
        FileError::Refused(_) => Error::ERR_FILE_UNRECOGNIZED,
        FileError::Io(error) if error.kind() == ErrorKind::PermissionDenied => {
            Error::ERR_FILE_NO_PERMISSION
        }
        FileError::Io(_) | FileError::Missing => Error::ERR_FILE_CANT_WRITE,
    }
}
