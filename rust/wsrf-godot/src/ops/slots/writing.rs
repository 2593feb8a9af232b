//! Encodes and writes a save that has taken the world, and tells the game how that has ended.

use super::storage::{self, Changed, SavePath, Unstored};
use super::worker::Worker;
use super::{SaveError, with};
use crate::engine::diagnostics;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};
use wsrf_core::snapshot::{self, Encryption, Head, Taken};

/// How a save ended.
pub struct SaveOutcome {
    pub result: Result<(), SaveError>,
    pub warnings: Vec<String>,
}

pub(super) type OnEnd = Box<dyn FnOnce(SaveOutcome)>;

/// The changes of files that have not been reported yet, oldest first.
#[derive(Default)]
pub(super) struct Writes {
    queue: VecDeque<Writing>,
    worker: Worker,
}

/// A change that the worker or the browser has been given.
struct Writing {
    place: Place,
    warnings: Vec<String>,
    on_end: OnEnd,
}

/// Who has to answer before a save has ended.
enum Place {
    Worker(Receiver<Changed>),
    Browser(Unstored),
}

impl Place {
    fn outcome(&mut self) -> Option<Result<(), SaveError>> {
        match self {
            Self::Browser(unstored) => unstored.outcome(),
            Self::Worker(result) => match result.try_recv() {
                Ok(Ok(Some(unstored))) => {
                    *self = Self::Browser(unstored);
                    self.outcome()
                }
                Ok(result) => Some(result.map(drop)),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => Some(Err(SaveError::Panic)),
            },
        }
    }
}

/// Encodes the save and replaces its file. Any thread may call it.
pub(super) fn write(
    path: &SavePath,
    world: Taken,
    head: &Head,
    encryption: &Encryption,
) -> Changed {
    storage::write(path, &snapshot::encode_with(&world.into_whole(), head, encryption)?, encryption)
}

/// Gives `work` to the worker. [`report_finished`] calls `on_end` later.
pub(super) fn start(
    warnings: Vec<String>,
    on_end: OnEnd,
    work: impl FnOnce() -> Changed + Send + 'static,
) {
    with(|slots| {
        let place = Place::Worker(slots.writes.worker.run(work));
        slots.writes.queue.push_back(Writing { place, warnings, on_end });
    });
}

/// Returns when the worker has no work left.
pub(super) fn wait() {
    with(|slots| slots.writes.worker.wait());
}

/// For a method that has to return before the browser answers.
pub(super) fn log_if_refused(method: &'static str, unstored: Option<Unstored>) {
    let Some(place) = unstored.map(Place::Browser) else { return };
    let on_end = Box::new(move |outcome: SaveOutcome| {
        if let Err(error) = outcome.result {
            diagnostics::error(format!("{method}() has been undone: {error}"));
        }
    });
    with(|slots| slots.writes.queue.push_back(Writing { place, warnings: Vec::new(), on_end }));
}

/// Tells the game about the saves that have ended.
pub(super) fn report_finished() {
    let next = |queue: &mut VecDeque<Writing>| {
        let result = queue.front_mut()?.place.outcome()?;
        Some((queue.pop_front()?, result))
    };
    // A listener may save again, and that save is left for a later frame.
    for _ in 0..with(|slots| slots.writes.queue.len()) {
        let Some((Writing { warnings, on_end, .. }, result)) =
            with(|slots| next(&mut slots.writes.queue))
        else {
            return;
        };
        on_end(SaveOutcome { result, warnings });
    }
}
