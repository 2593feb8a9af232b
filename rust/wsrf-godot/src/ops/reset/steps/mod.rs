//! What each phase does to one actor. Game code may have done anything since the step before, so
//! each step reads the record again.

mod added;
mod attachments;
mod prepare;
mod remove;
mod respawn;
mod restore;
mod settle;

pub(super) use attachments::Attachments;

use super::task::Task;
use crate::engine::{Diagnostics, name};
use crate::ops::reset::task::Marks;
use crate::world::{self, View};

fn view_of(task: &Task) -> Option<View> {
    world::view(task.key, task.method.target)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notice {
    Started,
    Completed,
}

/// Emits the state node's signal, and calls the scripts' callbacks. Nodes are told of the
/// completion only if they were told of the start.
fn notify_actor(task: &mut Task, notice: Notice, diagnostics: &mut Diagnostics) {
    let completed = notice == Notice::Completed;
    let is_due = task.is(Marks::STARTED) && task.is(Marks::STARTED_LOCALLY) == completed;
    let Some((request, view)) =
        task.request.as_ref().filter(|_| is_due).and_then(|it| Some((it, view_of(task)?)))
    else {
        return;
    };
    task.marks |= Marks::STARTED_LOCALLY;
    let signal = if completed { name!("reset_completed") } else { name!("reset_started") };
    crate::engine::emit(view.nodes.state, signal, std::slice::from_ref(request));
    if view.first.baseline.has_interface {
        view.first.baseline.notify(completed, request, diagnostics);
    }
}
