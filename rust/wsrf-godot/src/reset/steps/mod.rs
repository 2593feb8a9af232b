//! What each phase does to one actor. Game code may have done anything since the step before, so
//! each looks at the record afresh.

mod prepare;
mod remove;
mod respawn;
mod restore;

use super::task::Task;
use crate::engine::{Diagnostics, name};
use crate::world::{self, Place, View};
use crate::{apply, events};
use wsrf_core::Key;

fn view_of(task: &Task) -> Option<View> {
    world::data(task.key, |data| data.view(task.resume))?
}

/// `None` if the record is gone.
fn is_level_away(key: Key) -> Option<bool> {
    world::with(|world| Some(!world.records.is_loaded(world.records.get(key)?.container())))
}

/// Where to respawn: where the target state has it, if that is there, else the baseline's place.
fn place_of(key: Key, resume: bool) -> Option<Place> {
    let (stored, home) = world::data(key, |data| {
        (data.target(resume).and_then(|state| state.place.clone()), data.home().cloned())
    })?;
    stored.filter(|stored| apply::parent_of(stored).is_ok()).or(home)
}

/// The state node's signal and the scripts' callbacks. Nodes hear of completion only if they heard of the start.
fn notify_actor(task: &mut Task, completed: bool, diagnostics: &mut Diagnostics) {
    let Some(request) =
        task.request.as_ref().filter(|_| task.was_started && task.was_started_locally == completed)
    else {
        return;
    };
    let Some(view) = view_of(task) else {
        return;
    };
    task.was_started_locally = true;
    let signal = if completed { name!("reset_completed") } else { name!("reset_started") };
    let state = view.nodes.state;
    if let Some(mut state) = state.has_listeners(signal).then(|| state.node()).flatten() {
        events::note_game_code_ran();
        state.emit_signal(signal, std::slice::from_ref(request));
    }
    if view.first.baseline.has_interface {
        events::note_game_code_ran();
        view.first.baseline.notify(completed, request, diagnostics);
    }
}
