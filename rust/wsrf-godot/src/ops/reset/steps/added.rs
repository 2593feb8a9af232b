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
