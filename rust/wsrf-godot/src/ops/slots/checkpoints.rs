//! Takes the whole game into memory, and puts it back.

use super::{SaveError, Turn, continuing, head, with};
use crate::engine::{self, diagnostics};
use crate::ops::reset::{Budget, ReportSink, Work};
use crate::save;
use rustc_hash::FxHashSet;
use std::rc::{Rc, Weak};
use wsrf_core::snapshot;

#[derive(Default)]
pub(super) struct Checkpoints {
    /// The next one shares with it what has not changed.
    last: Weak<Checkpoint>,
    /// A game may take one in each frame, so each warning is logged once.
    warned_of: FxHashSet<String>,
}

#[derive(Default)]
pub struct Checkpoint {
    state: snapshot::Checkpoint,
    /// The file of the scene that was current.
    scene: String,
}

fn current_scene() -> String {
    engine::current_scene().map(|it| it.get_scene_file_path().to_string()).unwrap_or_default()
}

pub fn take(finishes_actions: bool) -> Result<Rc<Checkpoint>, SaveError> {
    if super::is_world_changing() {
        return Err(SaveError::Busy);
    }
    // A finishing action may change the scene.
    let scene = current_scene();
    let (taken, mut warnings) = save::take_snapshot(true, finishes_actions)?;
    let new = with(|slots| {
        let Checkpoints { last, warned_of } = &mut slots.checkpoints;
        warnings.retain(|it| warned_of.insert(it.clone()));
        let new = Rc::new(Checkpoint {
            state: snapshot::Checkpoint::new(taken, &last.upgrade().unwrap_or_default().state),
            scene,
        });
        *last = Rc::downgrade(&new);
        new
    });
    warnings.iter().for_each(diagnostics::warn);
    Ok(new)
}

/// `import_sink` is the report for `snapshot_imported`, if the scene has to be changed.
pub fn restore(checkpoint: Rc<Checkpoint>, turn: Turn, import_sink: impl ReportSink + 'static) {
    turn.take(move |turn| {
        let snapshot = checkpoint.state.to_snapshot();
        if checkpoint.scene.is_empty() || checkpoint.scene == current_scene() {
            return turn.submit(Work::Import(snapshot), Budget::default(), None);
        }
        let head = head::now(&checkpoint.scene);
        match head.scene.as_ref().map(continuing::shipped_scene).transpose() {
            Ok(scene) => continuing::continue_game(
                (snapshot, head),
                scene,
                Budget::default(),
                turn,
                Box::new(import_sink),
            ),
            Err(cause) => turn.refuse(&cause),
        }
    });
}
