use super::WsrfResetReport;
use super::arguments::{self, Checked, answer};
use crate::ops::slots::checkpoints::{self, Checkpoint};
use crate::ops::slots::{self, Turn};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::Report;
use wsrf_core::history::History;

/// All that a save holds, at one moment and in memory.
///
/// [method WsrfSubsystem.take_checkpoint] makes one, and [method WsrfSubsystem.restore_checkpoint]
/// goes back to it, as often as you like. It shares what has not changed with the one before it.
/// No save or checkpoint holds a checkpoint, so an actor may keep it in a variable or an array.
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfCheckpoint {
    pub(super) checkpoint: Option<Rc<Checkpoint>>,
}

pub(super) fn restore(checkpoint: Checked<Rc<Checkpoint>>) -> Gd<WsrfResetReport> {
    let (report, shown) = (Report::new("restoring of a checkpoint"), WsrfResetReport::new_gd());
    match checkpoint {
        Ok(it) => checkpoints::restore(
            it,
            Turn::new(report, shown.clone(), true),
            WsrfResetReport::new_gd(),
        ),
        Err(cause) => return WsrfResetReport::refusal(report, &cause),
    }
    shown
}

/// Undo and redo for all that a save holds: the actors, or the whole game if you save that.
///
/// Call [method record] before each move. No save or checkpoint holds a history, so an actor may
/// keep it in a variable.
///
/// ```gdscript
/// var history := WsrfHistory.new()
///
/// func push(crate: Node2D, step: Vector2) -> void:
///     history.record()
///     crate.position += step
/// ```
#[derive(GodotClass)]
#[class(init)]
pub struct WsrfHistory {
    /// How many moves can be undone. The oldest are dropped. 0 means no limit.
    #[var(set)]
    #[init(val = 1000)]
    max_steps: i64,
    steps: History<Rc<Checkpoint>>,
    /// What it has asked to be restored last. That is the present until the restoring has ended.
    restoring: Option<(Rc<Checkpoint>, Gd<WsrfResetReport>)>,
}

#[godot_api]
impl WsrfHistory {
    /// Notes the game as it is, for [method undo] to go back to. What could be redone is dropped.
    /// It finishes no action.
    #[func(gd_self)]
    fn record(mut this: Gd<Self>) {
        answer("record", || {
            let present = Self::present(&this)?;
            let mut history = this.bind_mut();
            history.steps.record(present);
            history.trim();
            Ok(())
        });
    }

    /// Goes back to the last [method record], and keeps the present for [method redo].
    /// Returns false if there is nothing to undo.
    #[func(gd_self)]
    fn undo(this: Gd<Self>) -> bool {
        answer("undo", || Self::step(this, History::can_undo, History::undo))
    }

    /// Takes back the last [method undo]. Returns false if there is nothing to redo.
    #[func(gd_self)]
    fn redo(this: Gd<Self>) -> bool {
        answer("redo", || Self::step(this, History::can_redo, History::redo))
    }

    /// Forgets every step.
    #[func]
    fn clear(&mut self) {
        self.steps = History::default();
    }

    /// Sets [member max_steps].
    #[func]
    fn set_max_steps(&mut self, steps: i64) {
        if steps < 0 {
            return arguments::refuse(
                "set_max_steps",
                &format!("it is {steps}. Use 0 for no limit, or more"),
            );
        }
        self.max_steps = steps;
        self.trim();
    }
}

type Steps = History<Rc<Checkpoint>>;

impl WsrfHistory {
    fn trim(&mut self) {
        if self.max_steps > 0 {
            self.steps.keep(usize::try_from(self.max_steps).unwrap_or(usize::MAX));
        }
    }

    fn present(this: &Gd<Self>) -> Checked<Rc<Checkpoint>> {
        let restoring = this.bind().restoring.clone();
        match restoring
            .filter(|(_, report)| report.bind().report().is_pending && slots::is_world_changing())
        {
            Some((checkpoint, _)) => Ok(checkpoint),
            None => checkpoints::take(false).map_err(|error| error.to_string()),
        }
    }

    fn step(
        mut this: Gd<Self>,
        is_possible: fn(&Steps) -> bool,
        go: fn(&mut Steps, Rc<Checkpoint>) -> Option<Rc<Checkpoint>>,
    ) -> Checked<bool> {
        if !is_possible(&this.bind().steps) {
            return Ok(false);
        }
        let present = Self::present(&this)?;
        let Some(target) = go(&mut this.bind_mut().steps, present) else {
            return Ok(false);
        };
        let report = restore(Ok(target.clone()));
        this.bind_mut().restoring = Some((target, report));
        Ok(true)
    }
}
