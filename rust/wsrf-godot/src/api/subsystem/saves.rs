//! Snapshots and save files.

use super::WsrfSubsystem;
use crate::api::WsrfResetReport;
use crate::api::arguments::{self, Checked, answer};
use crate::engine::diagnostics;
use crate::ops::reset::{Budget, Work, scheduler};
use crate::ops::slots::storage::{self, SavePath};
use crate::ops::slots::{self, SaveError};
use crate::save;
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::Report;
use wsrf_core::snapshot::{self, Head, Snapshot};

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// The state of the Persistent and OneShot actors, loaded or not, as bytes for the game's own
    /// save file. It also holds the consumed UntilDestroyed actors, and the static variables of the
    /// actors' scripts. With [param include_resettable] it holds the other actors too, as a save
    /// does by default.
    ///
    /// Actions that end within five seconds are finished first. A game that takes a snapshot in
    /// each frame turns [param finish_actions] off.
    ///
    /// During a reset or a pending import, and until the scene of [method continue_game] has
    /// entered, it logs an error and returns no bytes.
    #[func(gd_self)]
    fn export_persistent_snapshot(
        _this: Gd<Self>,
        #[opt(default = false)] include_resettable: bool,
        #[opt(default = true)] finish_actions: bool,
    ) -> PackedByteArray {
        answer("export_persistent_snapshot", || {
            if slots::is_world_changing() {
                return Err(SaveError::Busy.to_string());
            }
            let (snapshot, warnings) = save::take_snapshot(include_resettable, finish_actions);
            warnings.iter().for_each(diagnostics::warn);
            snapshot::encode(&snapshot)
                .map(PackedByteArray::from)
                .map_err(|error| error.to_string())
        })
    }

    /// Replaces the state of what the snapshot covers, in a live world or before any level is
    /// loaded. Damaged, foreign or newer bytes are refused, and change nothing.
    #[func(gd_self)]
    fn import_persistent_snapshot(_this: Gd<Self>, bytes: PackedByteArray) -> Gd<WsrfResetReport> {
        import("import", |_| Ok((save::read(bytes.as_slice())?, None)))
    }

    /// Writes a snapshot to a [code]user://[/code] or absolute path, atomically, and keeps the
    /// previous save as [code]<path>.bak[/code]. It holds the Resettable actors too, unless
    /// [param include_resettable] is off. Returns [constant ERR_BUSY] during a reset or a pending
    /// import, and until the scene of [method continue_game] has entered.
    ///
    /// It saves at once, after it has finished the actions that end within five seconds.
    /// [method save_game] waits for a quiet moment first.
    #[func(gd_self)]
    fn save_to_file(
        _this: Gd<Self>,
        path: GString,
        #[opt(default = true)] include_resettable: bool,
    ) -> Error {
        match checked_path(&path).and_then(|path| slots::save_now(&path, include_resettable)) {
            Ok(()) => Error::OK,
            Err(error) => arguments::refuse_save("save_to_file", &error),
        }
    }

    /// Imports what [method save_to_file] or [method save_game] wrote, and changes no scene. If the
    /// file is damaged, it loads the backup, with a warning.
    #[func(gd_self)]
    fn load_from_file(_this: Gd<Self>, path: GString) -> Gd<WsrfResetReport> {
        import("load", |report| {
            read_file(&path, report).map(|(snapshot, head)| (snapshot, Some(head.play_time)))
        })
    }

    /// Starts a new game: placed actors and the static variables of their scripts are as they were
    /// first loaded, and spawned actors are removed. Regions that play has set are undone.
    #[func(gd_self)]
    fn clear_session(_this: Gd<Self>) -> Gd<WsrfResetReport> {
        import("new game", |_| {
            Ok((Snapshot { covers_resettable: true, ..Snapshot::default() }, Some(0.0)))
        })
    }
}

/// The first thing that a method with a path does.
pub(super) fn checked_path(typed: &GString) -> Result<SavePath, SaveError> {
    arguments::enter().map_err(SaveError::Unavailable)?;
    SavePath::parse(typed)
}

/// Reads and checks a save, after the saves that were asked for earlier have been written.
pub(super) fn read_file(path: &GString, report: &mut Report) -> Checked<(Snapshot, Head)> {
    let path = SavePath::parse(path).map_err(|error| error.to_string())?;
    slots::finish_saves();
    let loaded =
        storage::read(&path).map_err(|error| format!("\"{path}\" cannot be loaded: {error}"))?;
    if loaded.is_backup {
        report.warnings.push(diagnostics::message(format!(
            "\"{path}\" is damaged, so the save before it was loaded from \"{path}.bak\""
        )));
    }
    let head = Head::of(&loaded.bytes).map_err(|error| error.to_string())?;
    Ok((save::read(&loaded.bytes)?, head))
}

/// `read` gives the snapshot, and the play time that the game goes on from if that changes.
fn import(
    title: &str,
    read: impl FnOnce(&mut Report) -> Checked<(Snapshot, Option<f64>)>,
) -> Gd<WsrfResetReport> {
    let mut report = Report::new(title);
    match arguments::enter().and_then(|()| read(&mut report)) {
        Ok((snapshot, play_time)) => {
            slots::finish_saves();
            if let Some(play_time) = play_time {
                slots::set_play_time(play_time);
            }
            let sink = WsrfResetReport::new_gd();
            scheduler::submit(
                Work::Import(snapshot),
                Budget::default(),
                report,
                Box::new(sink.clone()),
            );
            sink
        }
        Err(cause) => WsrfResetReport::refusal(report, &cause),
    }
}
