//! Save slots.

use super::WsrfSubsystem;
use super::saves::{checked_path, load};
use crate::api::WsrfResetReport;
use crate::api::arguments::{self, answer};
use crate::api::expected::Expected;
use crate::api::save_options::WsrfSaveOptions;
use crate::api::save_report::WsrfSaveReport;
use crate::ops::reset::Budget;
use crate::ops::slots::{self, SaveError, storage};
use godot::global::Error;
use godot::prelude::*;
use wsrf_core::Report;

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// Saves to a [code]user://[/code] or absolute path. Another thread writes the file.
    ///
    /// It waits until no actor that it covers is busy, for at most
    /// [member WsrfSaveOptions.max_wait] seconds. Then it finishes the short actions that are left,
    /// takes the whole world at one moment, and writes it on another thread, as safely as
    /// [method save_to_file] does. Saves to one path land in the order in which they were asked
    /// for, and quitting finishes them.
    #[func(gd_self)]
    fn save_game(
        _this: Gd<Self>,
        path: GString,
        #[opt(default = Expected::null())] options: Expected<WsrfSaveOptions>,
    ) -> Gd<WsrfSaveReport> {
        let request = checked_path(&path).and_then(|path| {
            let given = options.try_to::<Option<Gd<WsrfSaveOptions>>>();
            let given = given.map_err(|_| SaveError::BadOptions(options.to_string()))?;
            given.unwrap_or_else(WsrfSaveOptions::new_gd).bind().request(path)
        });
        match request {
            Ok(request) => {
                let report = WsrfSaveReport::pending();
                let kept = report.clone();
                slots::save_game(request, |outcome| WsrfSaveReport::complete(kept, outcome));
                report
            }
            Err(error) => WsrfSaveReport::refusal(&error),
        }
    }

    /// Forgets the running game, loads the save, and changes to the scene that it was made in. The
    /// report completes when that scene has its state.
    ///
    /// A save that cannot be loaded, or whose scene the game does not ship, is refused at once and
    /// changes nothing. Otherwise the current scene is freed, so await the report from an autoload.
    ///
    /// With a [param frame_budget_ms] above 0, the import is spread over frames, as a reset with a
    /// [member WsrfResetRequest.frame_budget_ms] is.
    #[func(gd_self)]
    fn continue_game(
        _this: Gd<Self>,
        path: GString,
        #[opt(default = 0.0)] frame_budget_ms: f64,
    ) -> Gd<WsrfResetReport> {
        let budget = match Budget::from_milliseconds(frame_budget_ms) {
            Ok(budget) => budget,
            Err(cause) => return WsrfResetReport::refusal(Report::new("load"), &cause.to_string()),
        };
        load(
            &path,
            |head| head.scene.as_ref().map(slots::shipped_scene).transpose(),
            move |turn, save, scene| {
                slots::continue_game(save, scene, budget, turn, Box::new(WsrfResetReport::new_gd()))
            },
        )
    }

    /// Describes the file that a load would use, which is the backup if the save is damaged.
    /// The dictionary is empty if the save is
    /// missing or unreadable.
    ///
    /// Its keys are [code]info[/code] (a [Dictionary]), [code]thumbnail[/code] (an [Image] or
    /// null), [code]scene[/code] (a [code]res://[/code] path, or empty), [code]saved_at[/code]
    /// (Unix time), [code]play_time[/code] (seconds) and [code]game_version[/code].
    #[func(gd_self)]
    fn read_save_info(_this: Gd<Self>, path: GString) -> VarDictionary {
        answer("read_save_info", || {
            let path = checked_path(&path).map_err(|error| error.to_string())?;
            Ok(slots::read_info(&path).unwrap_or_default())
        })
    }

    /// The paths of the saves in [param folder], newest first. Backups and unreadable files are
    /// left out.
    #[func(gd_self)]
    fn list_saves(_this: Gd<Self>, folder: GString) -> PackedStringArray {
        answer("list_saves", || {
            Ok(storage::list(
                &checked_path(&folder).map_err(|error| error.to_string())?,
                &slots::encryption(),
            ))
        })
    }

    /// Deletes a save and its backup. Returns [constant ERR_FILE_NOT_FOUND], and logs nothing, if
    /// there is neither.
    #[func(gd_self)]
    fn delete_save(_this: Gd<Self>, path: GString) -> Error {
        match checked_path(&path).and_then(|path| slots::delete(&path)) {
            Ok(()) => Error::OK,
            Err(error) if error.code() == Error::ERR_FILE_NOT_FOUND => error.code(),
            Err(error) => arguments::refuse_save("delete_save", &error),
        }
    }
}
