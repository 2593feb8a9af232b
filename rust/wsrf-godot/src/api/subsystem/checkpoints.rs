//! Checkpoints.

use super::WsrfSubsystem;
use crate::api::WsrfResetReport;
use crate::api::arguments::{self, answer};
use crate::api::checkpoint::{self, WsrfCheckpoint};
use crate::ops::slots::checkpoints;
use godot::prelude::*;

#[godot_api(secondary)]
impl WsrfSubsystem {
    /// Takes all that a save holds into memory, for [method restore_checkpoint].
    ///
    /// Actions that end within five seconds are finished first, unless [param finish_actions] is off.
    /// During a reset or a load it logs an error, and returns null.
    #[func(gd_self)]
    fn take_checkpoint(
        _this: Gd<Self>,
        #[opt(default = true)] finish_actions: bool,
    ) -> Option<Gd<WsrfCheckpoint>> {
        answer("take_checkpoint", || {
            let checkpoint =
                checkpoints::take(finish_actions).map_err(|error| error.to_string())?;
            Ok(Some(Gd::from_object(WsrfCheckpoint { checkpoint: Some(checkpoint) })))
        })
    }

    /// Puts the game back to a checkpoint, as a load does. If that was taken in another scene, it
    /// changes to that one as [method continue_game] does, and the report is pending.
    #[func(gd_self)]
    fn restore_checkpoint(
        _this: Gd<Self>,
        checkpoint: Option<Gd<WsrfCheckpoint>>,
    ) -> Gd<WsrfResetReport> {
        checkpoint::restore(arguments::enter().and_then(|()| {
            let taken = checkpoint.and_then(|it| it.bind().checkpoint.clone());
            taken.ok_or_else(|| {
                "the checkpoint is null or empty. Pass one from take_checkpoint()".into()
            })
        }))
    }
}
