//! Snapshots and save files.

use super::WsrfSubsystem;
use crate::api::WsrfResetReport;
use crate::api::arguments::{self, Checked, answer};
use crate::api::save_report::WsrfSaveReport;
use crate::engine::diagnostics;
use crate::ops::reset::{Budget, Work};
use crate::ops::slots::Turn;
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
            let (snapshot, warnings) = save::take_snapshot(include_resettable, finish_actions)
                .map_err(|it| it.to_string())?;
            warnings.iter().for_each(diagnostics::warn);
            snapshot::encode_with(&snapshot.into_whole(), &Head::default(), &slots::encryption())
                .map(PackedByteArray::from)
                .map_err(|error| error.to_string())
        })
    }

    /// Replaces the state of what the snapshot covers, in a live world or before any level is
    /// loaded. Damaged, foreign or newer bytes are refused, and change nothing.
    #[func(gd_self)]
    fn import_persistent_snapshot(_this: Gd<Self>, bytes: PackedByteArray) -> Gd<WsrfResetReport> {
        import("import", None, || save::read(bytes.as_slice(), &slots::encryption()))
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
        match checked_path(&path) {
            Ok(path) => WsrfSaveReport::announce(slots::save_now(&path, include_resettable)),
            Err(error) => arguments::refuse_save("save_to_file", &error),
        }
    }

    /// Imports what [method save_to_file] or [method save_game] wrote, and changes no scene. If the
    /// file is damaged, it loads the backup, with a warning.
    #[func(gd_self)]
    fn load_from_file(_this: Gd<Self>, path: GString) -> Gd<WsrfResetReport> {
        load(
            &path,
            |_| Ok(()),
            |turn, (snapshot, head), ()| {
                turn.submit(Work::Import(snapshot), Budget::default(), Some(head.play_time))
            },
        )
    }

    /// Starts a new game: placed actors and the static variables of their scripts are as they were
    /// first loaded, and spawned actors are removed. Regions that play has set are undone. If you
    /// save the whole game, the autoloads start afresh too. It changes no scene.
    #[func(gd_self)]
    fn clear_session(_this: Gd<Self>) -> Gd<WsrfResetReport> {
        import("new game", Some(0.0), || {
            Ok(Snapshot { covers_resettable: true, ..Snapshot::default() })
        })
    }
}

/// The first thing that a method with a path does.
pub(super) fn checked_path(typed: &GString) -> Result<SavePath, SaveError> {
    arguments::enter().map_err(SaveError::Unavailable)?;
    SavePath::parse(typed)
}

/// Reads a save and has `start` load it in its turn. `check` may refuse it by its head.
pub(super) fn load<T: 'static>(
    path: &GString,
    check: fn(&Head) -> Checked<T>,
    start: impl FnOnce(Turn, (Snapshot, Head), T) + 'static,
) -> Gd<WsrfResetReport> {
    let (mut report, shown) = (Report::new("load"), WsrfResetReport::new_gd());
    let path = match checked_path(path) {
        Ok(path) => path,
        Err(error) => return WsrfResetReport::refusal(report, &error.to_string()),
    };
    let is_written = slots::finish_saves_to(&path);
    let encryption = slots::encryption();
    let read = move |report: &mut Report| {
        slots::finish_saves_to(&path);
        let save = read_file(&path, &encryption, report)?;
        check(&save.1).map(|checked| (save, checked))
    };
    if !is_written {
        // A save to that file was asked for first, and is still waiting for another operation.
        Turn::new(report, shown.clone(), true).postpone(move |mut turn| {
            match read(&mut turn.report) {
                Ok((save, checked)) => start(turn, save, checked),
                Err(cause) => turn.refuse(&cause),
            }
        });
        return shown;
    }
    match read(&mut report) {
        Ok((save, checked)) => {
            Turn::new(report, shown.clone(), true).take(move |turn| start(turn, save, checked))
        }
        Err(cause) => return WsrfResetReport::refusal(report, &cause),
    }
    shown
}

fn read_file(
    path: &SavePath,
    encryption: &snapshot::Encryption,
    report: &mut Report,
) -> Checked<(Snapshot, Head)> {
    let loaded = storage::read(path, encryption)
        .map_err(|error| format!("\"{path}\" cannot be loaded: {error}"))?;
    if loaded.is_backup {
        report.warnings.push(diagnostics::message(format!(
            "\"{path}\" is damaged, so the save before it was loaded from \"{path}.bak\""
        )));
    }
    let head = Head::of(&loaded.bytes, encryption).map_err(|error| error.to_string())?;
    Ok((save::read(&loaded.bytes, encryption)?, head))
}

/// The game goes on from `play_time`, if there is one.
fn import(
    title: &str,
    play_time: Option<f64>,
    read: impl FnOnce() -> Checked<Snapshot>,
) -> Gd<WsrfResetReport> {
    let (report, shown) = (Report::new(title), WsrfResetReport::new_gd());
    match arguments::enter().and_then(|()| read()) {
        Ok(snapshot) => {
            let start =
                move |turn: Turn| turn.submit(Work::Import(snapshot), Budget::default(), play_time);
            Turn::new(report, shown.clone(), true).take(start);
            shown
        }
        Err(cause) => WsrfResetReport::refusal(report, &cause),
    }
}
