//! Brings a waiting function back to its `await`, in a load of the whole game.
//!
//! The engine cannot make a function wait at a chosen place. So a save notes where it waited, and a
//! load runs it up to there, and undoes what it does on the way. That is sound only if all that it
//! may write to is an actor, so it is done only with `wsrf/tracking/everything`.

mod place;
mod record;
mod run;
mod undo;

pub use record::{can_be_replayed, is_record, records};
pub(super) use record::{is_outermost, is_the_games_own};
pub use run::run;

use crate::actor::implicit;
use crate::engine::internals::Birth;
use crate::runtime::runtime;
use crate::state::value::Value;
use godot::obj::InstanceId;
use rustc_hash::FxHashSet;
use wsrf_core::Key;

#[derive(Default)]
pub struct Replays {
    /// The calls that the save has noted so far, while one is being taken.
    noted: Option<FxHashSet<InstanceId>>,
    /// When the last load began.
    load_began: Birth,
    /// The records of the actors that a load has restored.
    due: Vec<(Key, Vec<Value>)>,
}

fn with<T>(work: impl FnOnce(&mut Replays) -> T) -> T {
    runtime().actions.replays.with(work)
}

/// Runs `take`, in which the states of actors have their waiting functions.
pub(super) fn while_saving<T>(take: impl FnOnce() -> T) -> T {
    let noted = implicit::is_on().then(FxHashSet::default);
    let outer = with(|replays| std::mem::replace(&mut replays.noted, noted));
    let taken = take();
    with(|replays| replays.noted = outer);
    taken
}

/// Call before a load gives any actor new nodes.
pub(super) fn note_load() {
    let now = Birth::now();
    with(|replays| replays.load_began = now);
}

fn is_saving() -> bool {
    with(|replays| replays.noted.is_some())
}

/// Call when the actor has its stored state, with the records in that. A load gives an autoload its
/// state twice, and only the objects of the last time stay.
pub(super) fn note_due(actor: Key, records: Vec<Value>) {
    if implicit::is_on() && !records.is_empty() {
        drop(with(|replays| {
            let earlier = Vec::from_iter(replays.due.extract_if(.., |it| it.0 == actor));
            replays.due.push((actor, records));
            earlier
        }));
    }
}
