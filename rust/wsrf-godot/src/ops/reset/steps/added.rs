//! Writes an actor's state together with the nodes that were added inside it.

use crate::actor::apply::added::AddedRestore;
use crate::engine::{Busy, Diagnostics};
use crate::save;
use crate::state::capture::Pace;
use crate::world::{self, View};
use wsrf_core::{Key, Target};

/// Has `write` give the actor its automatic state once it has the right nodes.
pub(super) fn restore_with_added(
    (key, target, pace): (Key, Target, Pace),
    view: &View,
    diagnostics: &mut Diagnostics,
    write: impl Fn(&View, &mut Diagnostics),
) -> Result<(), Busy> {
    let Some(added) = AddedRestore::of(key, view, target, pace) else {
        write(view, diagnostics);
        return Ok(());
    };
    added.restore_nodes(&save::AddedReader(key), diagnostics)?;
    // The baseline may have been bound to new nodes since `view` was taken.
    let write = |found: &mut Diagnostics| {
        if let Some(view) = world::view(key, target) {
            write(&view, found);
        }
    };
    write(diagnostics);
    if added.accept_twins(diagnostics) {
        // The first pass has reported whatever is wrong.
        write(&mut Diagnostics::default());
    }
    Ok(())
}

/// Call after setters or `_wsrf_restore_state` have run. Returns whether they replaced a node.
pub(super) fn accept_twins(
    (key, target, pace): (Key, Target, Pace),
    view: &View,
    diagnostics: &mut Diagnostics,
) -> bool {
    let can_have_twins =
        !view.added().is_empty() || !view.first.own_nodes.made_in_code().is_empty();
    let added = can_have_twins.then(|| AddedRestore::of(key, view, target, pace)).flatten();
    added.is_some_and(|added| added.accept_twins(diagnostics))
}

/// A setter may add a node each time that it runs, as for an upgrade. If it has freed a component,
/// its new node may be all that stands for that.
pub(super) fn remove_what_setters_added(task: &super::Task) {
    // An older save lacks such nodes, so there the setter has the last word.
    let is_complete = task.method.target == Target::Baseline || !save::has_unnamed_spawns();
    let is_due = is_complete && task.method.writes_automatic_state();
    let has_extras = |view: &View| {
        let (baseline, own) = (&view.first.baseline, &view.first.own_nodes);
        baseline.is_scripted()
            && own.has_extras(baseline)
            && !(0..baseline.components.len()).any(|at| baseline.has_lost(at))
    };
    let view = super::view_of(task).filter(|view| is_due && has_extras(view));
    if let Some(added) =
        view.and_then(|view| AddedRestore::of(task.key, &view, task.method.target, task.pace()))
    {
        // A node that cannot go now is queued for deletion.
        _ = added.remove_extras(&mut Diagnostics::default());
    }
}
