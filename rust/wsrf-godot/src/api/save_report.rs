use super::arguments;
use crate::engine::{self, diagnostics, name};
use crate::ops::slots::{SaveError, SaveOutcome};
use godot::global::Error;
use godot::prelude::*;

/// How a call of [method WsrfSubsystem.save_game] went.
///
/// It is pending until the file is on the disk. Only a call that is refused at once is never
/// pending:
/// ```gdscript
/// await report.wait()
/// ```
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfSaveReport {
    /// [constant OK] once the save is on the disk, and [constant ERR_BUSY] while it is pending. The
    /// cause of any other error is in Godot's log.
    #[var(no_set)]
    #[init(val = Error::OK)]
    error: Error,
    /// What the save does not hold as it should, such as a coroutine that was still waiting. If no
    /// script keeps this report, they go to Godot's log instead.
    #[var(no_set)]
    warnings: PackedStringArray,
    is_pending: bool,
    base: Base<RefCounted>,
}

#[godot_api]
impl WsrfSaveReport {
    /// The save is on the disk, or has failed.
    #[signal]
    fn completed(report: Gd<WsrfSaveReport>);

    /// Whether the save is waiting or being written, so that [signal completed] is yet to come.
    #[func]
    fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// Gives the finished report to [code]await[/code], whether or not it is pending:
    /// [code]var report: WsrfSaveReport = await WorldStateSubsystem.save_game(path).wait()[/code].
    #[func]
    fn wait(&self) -> Variant {
        super::awaitable(&self.to_gd().upcast(), self.is_pending)
    }
}

#[godot_api]
impl IRefCounted for WsrfSaveReport {
    fn to_string(&self) -> GString {
        let outcome = match self.error {
            _ if self.is_pending => "pending".into(),
            Error::OK => "done".into(),
            error => format!("failed: {}", godot::global::error_string(error.ord().into())),
        };
        let warnings = Vec::from_iter(self.warnings.as_slice().iter().map(GString::to_string));
        (&format!("WSRF save: {outcome}{}", wsrf_core::report::first_warning(&warnings))).into()
    }
}

impl WsrfSaveReport {
    pub(super) fn pending() -> Gd<Self> {
        let mut report = Self::new_gd();
        report.bind_mut().error = Error::ERR_BUSY;
        report.bind_mut().is_pending = true;
        report
    }

    pub(super) fn refusal(error: &SaveError) -> Gd<Self> {
        let mut report = Self::new_gd();
        report.bind_mut().error = arguments::refuse_save("save_game", error);
        report
    }

    pub(super) fn complete(mut report: Gd<Self>, SaveOutcome { result, warnings }: SaveOutcome) {
        // An autosave often drops its report, and its warnings must not get lost with it.
        if report.get_reference_count() == 1 && !report.has_connections(name!("completed")) {
            warnings.iter().for_each(diagnostics::warn);
        }
        let error =
            result.map_or_else(|error| arguments::refuse_save("save_game", &error), |()| Error::OK);
        {
            let mut shown = report.bind_mut();
            (shown.error, shown.is_pending) = (error, false);
            shown.warnings = engine::packed(warnings);
        }
        let argument = report.to_variant();
        report.emit_signal(name!("completed"), std::slice::from_ref(&argument));
        crate::events::emit(name!("save_completed"), &[argument]);
    }

    /// Logs and announces a save that was written within its call, and returns how it went.
    pub(super) fn announce(result: Result<Vec<String>, SaveError>) -> Error {
        let mut report = Self::new_gd();
        match result {
            Ok(warnings) => {
                warnings.iter().for_each(diagnostics::warn);
                report.bind_mut().warnings = engine::packed(warnings);
            }
            Err(error) => report.bind_mut().error = arguments::refuse_save("save_to_file", &error),
        }
        let error = report.bind().error;
        crate::events::emit(name!("save_completed"), &[report.to_variant()]);
        error
    }
}
