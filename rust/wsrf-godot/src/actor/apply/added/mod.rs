//! Gives an actor the added nodes that a state has, and no others.

mod clear_spawned;
mod make;
mod twins;

pub use clear_spawned::{clear_spawned, note_level};
pub use make::complete;
pub use twins::accept_twins_of;

use super::{check_idle, remove};
use crate::actor::added::{self, AddedNode, Extra, Origin};
use crate::actor::lifecycle::added_nodes;
use crate::engine::{self, Busy, Diagnostics};
use crate::events;
use crate::state::capture::{Delta, Pace};
use crate::world::{self, View};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::{Key, Target};

/// Reads a save's entries against the nodes that were made for them.
pub trait SavedReader {
    fn write_early(&self, saved: &added::Saved, path: &str, node: &Gd<Node>);
    fn read(
        &self,
        saved: &added::Saved,
        captured: &mut added::Captured,
        diagnostics: &mut Diagnostics,
    );
}

/// One actor on its way to a state.
pub struct AddedRestore {
    key: Key,
    target: Target,
    pace: Pace,
}

impl AddedRestore {
    /// `None` if the actor has nothing to do with added nodes.
    pub fn of(key: Key, view: &View, target: Target, pace: Pace) -> Option<Self> {
        let (own, baseline) = (&view.first.own_nodes, &view.first.baseline);
        let has_work = !view.added().is_empty()
            || !own.made_in_code().is_empty()
            || !own.extras(baseline).is_empty();
        (own.is_enabled() && has_work).then_some(Self { key, target, pace })
    }

    fn view(&self) -> Option<View> {
        world::view(self.key, self.target)
    }

    /// Call before the actor's values are written, since a node's `_exit_tree` or `_ready` may
    /// change them. May be called again after [`Busy`].
    pub fn restore_nodes(
        &self,
        reader: &dyn SavedReader,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        let Some(view) = self.view() else {
            return Ok(());
        };
        let is_waiting = world::with(|world| world.added.respawned.contains(&self.key));
        if is_waiting {
            // Some of its deferred calls may have run, and what they added is not extra.
            added_nodes::rebind_lost(self.key, |_| false);
        }
        self.remove_extras(diagnostics)?;
        let is_wanted = |made: &added::MadeInCode| {
            let may_come = is_waiting && made.is_deferred;
            !may_come && !view.with_delta(|target| target.lacks(made.component))
        };
        make::lost_components(self.key, is_wanted, diagnostics)?;
        let Some(view) = self.view() else {
            return Ok(());
        };
        let mut placed = Vec::new();
        let result = view.added().iter().try_for_each(|added| {
            placed.extend(
                make::added_node(added, &view, reader, diagnostics)?.map(|node| (added, node)),
            );
            Ok(())
        });
        // The rest comes once all of them are there, since they may refer to each other.
        for (added, node) in placed {
            make::bind(added, &node, &view, reader, diagnostics)?;
        }
        result?;
        view.added().iter().for_each(|added| write_values(added, self.pace, diagnostics));
        Ok(())
    }

    /// Call after the actor's values are written. Returns whether they must be written again,
    /// because a setter has made a node that takes the place of one that they refer to.
    pub fn accept_twins(&self, diagnostics: &mut Diagnostics) -> bool {
        self.view().is_some_and(|view| twins::accept(self.key, &view, self.pace, diagnostics))
    }

    pub fn remove_extras(&self, diagnostics: &mut Diagnostics) -> Result<(), Busy> {
        let Some(view) = self.view() else {
            return Ok(());
        };
        let (baseline, own) = (&view.first.baseline, &view.first.own_nodes);
        let wanted: FxHashSet<_> =
            view.added().iter().filter_map(|added| Some(added.node()?.instance_id())).collect();
        let components = std::cell::LazyCell::new(|| baseline.positions());
        // The newest goes first, as effects are undone in the reverse order.
        for extra in own.extras(baseline).iter().rev() {
            let id = extra.node.instance_id_unchecked();
            if !extra.node.is_instance_valid() || wanted.contains(&id) {
                continue;
            }
            match added::origin_of(extra, baseline) {
                Some(Origin::Made(_)) => {
                    discard(self.key, &extra.node, |id| components.contains_key(&id))?;
                }
                Some(Origin::Held(_)) => detach(&extra.node)?,
                None if self.target == Target::Stored => {}
                None => diagnostics.warn(moved_in(extra)),
            }
        }
        // An added node may need the name of a component that the state does not have.
        let lacking = view
            .with_delta(|target| target.missing.clone())
            .into_iter()
            .filter(|_| !view.added().is_empty());
        let mut lacking = lacking.filter_map(|at| baseline.components[at as usize].handle());
        lacking.try_for_each(|component| engine::discard(component.id()))
    }
}

fn moved_in(extra: &Extra) -> String {
    format!(
        "\"{}\" was moved into it from elsewhere and is not an actor, so it stays there. Give it a \
         WsrfStateNode so that a reset puts it back, or add it to the group wsrf_keep",
        extra.node.get_name()
    )
}

fn detach(node: &Gd<Node>) -> Result<(), Busy> {
    if node.is_instance_valid()
        && let Some(parent) = node.get_parent()
    {
        check_idle(&parent)?;
    }
    engine::detach(node)
}

/// Frees an added node, but not the actors and components that play has put inside it.
fn discard(
    key: Key,
    node: &Gd<Node>,
    is_component: impl Fn(InstanceId) -> bool,
) -> Result<(), Busy> {
    if let Some(parent) = node.get_parent() {
        check_idle(&parent)?;
    }
    let mut components = Vec::new();
    engine::walk(node, |below| {
        let is_own = is_component(below.instance_id());
        components.extend(is_own.then(|| below.clone()));
        !is_own
    });
    components.iter().try_for_each(detach)?;
    remove::move_out_carried(key, node, |_| false)?;
    engine::discard(node.instance_id_unchecked())
}

fn write_values(added: &AddedNode, pace: Pace, diagnostics: &mut Diagnostics) {
    if let Some(captured) = added.captured().filter(|_| added.node().is_some()) {
        captured.baseline.restore(&captured.delta, pace, true, true, diagnostics);
        crate::refs::connection::make_missing(&captured.connections);
    }
}

/// Calls `_wsrf_restore_state` in the added nodes of the state.
pub fn restore_custom(view: &View, diagnostics: &mut Diagnostics) {
    for captured in view
        .added()
        .iter()
        .filter(|added| added.node().is_some())
        .filter_map(|added| added.captured())
    {
        captured.baseline.restore_custom(&captured.delta, diagnostics);
    }
}

/// Whether the actor's added nodes, or their values, are not those of the state. Runs game code.
pub fn differs(view: &View, with_custom: bool) -> bool {
    let (baseline, own) = (&view.first.baseline, &view.first.own_nodes);
    let is_added = |extra: &&Extra| added::origin_of(extra, baseline).is_some();
    let is_as_captured = |added: &Rc<AddedNode>| {
        let captured =
            added.captured().filter(|_| added.node().is_some_and(|node| node.is_inside_tree()));
        captured.is_some_and(|captured| !captured.baseline.differs(&captured.delta, with_custom))
    };
    own.extras(baseline).iter().filter(is_added).count() != view.added().len()
        || !view.added().iter().all(is_as_captured)
}

/// Call when a respawn has bound the record to new nodes, before its connections are made again.
pub fn complete_respawned(key: Key) {
    let Some(first) = world::data(key, |data| data.first.clone()).flatten() else {
        return;
    };
    if first.own_nodes.made_in_code().iter().any(|made| made.is_deferred) {
        world::with(|world| world.added.respawned.insert(key));
        events::schedule_flush();
    }
    // What fails here is tried again, and reported, when the actor gets its state.
    _ = make::lost_components(key, |made| !made.is_deferred, &mut Diagnostics::default());
}

/// Call once a frame's deferred calls have run.
pub fn end_set_up() {
    // A level's call that is made again for a new copy may add a twin.
    if world::with(|world| !world.added.made.is_empty()) {
        crate::actor::actions::adopt_arrivals();
    }
    let (respawned, remade) = world::with(|world| {
        world.added.made.clear();
        let respawned = world.added.respawned.drain().collect::<Vec<_>>();
        (world.records.in_order(respawned), std::mem::take(&mut world.added.remade))
    });
    for key in respawned {
        let mut diagnostics = Diagnostics::default();
        make_what_was_deferred(key, &mut diagnostics);
        diagnostics.log(|| world::label(key));
    }
    for key in world::with(|world| std::mem::take(&mut world.added.to_retake)) {
        let waits = world::is(key, |it| it.data.saved().is_some());
        if world::is(key, |it| {
            it.presence() == wsrf_core::Presence::Loaded && (waits || it.is_readable())
        }) {
            crate::actor::lifecycle::new_set_up::retake(key);
            if waits {
                world::with(|world| world.arrivals.recall(key));
            }
        }
    }
    for added in remade {
        let mut diagnostics = Diagnostics::default();
        twins::accept_inside(&added, &mut diagnostics);
        diagnostics.log(|| added.name.to_string());
    }
}

/// Makes the nodes that another script's deferred call had added, now that it is clear that the
/// actor's own did not. Its other nodes keep what has happened to them since the respawn.
fn make_what_was_deferred(key: Key, diagnostics: &mut Diagnostics) {
    added_nodes::rebind_lost(key, |_| false);
    let Some(first) = world::view(key, Target::Baseline).map(|view| view.first) else {
        return;
    };
    let never_made = |at: usize| first.baseline.components[at].handle().is_none();
    let is_wanted = |made: &added::MadeInCode| made.is_deferred && never_made(made.component);
    if !first.own_nodes.made_in_code().iter().any(is_wanted) {
        return;
    }
    let mut present: Delta = first.baseline.diff(diagnostics);
    present.missing.retain(|&at| !never_made(at as usize));
    if make::lost_components(key, is_wanted, diagnostics).is_ok()
        && let Some(first) = world::data(key, |data| data.first.clone()).flatten()
    {
        first.baseline.restore(&present, Pace::Resume, false, true, diagnostics);
    }
}
