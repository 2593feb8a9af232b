//! Keeps track of the nodes that code adds inside an actor.

use crate::actor::added::{self, AddedNode, OwnNodes};
use crate::engine::{Diagnostics, Handle};
use crate::state::capture::{Baseline, Selection};
use crate::world::{self, FirstBaseline, View, World};
use std::rc::Rc;
use wsrf_core::{Key, Target};

/// What goes with a first baseline that has just been taken. Runs no game code.
pub(super) fn own_nodes(world: &World, key: Key, baseline: &Baseline) -> OwnNodes {
    let is_root = world.root_of(key) == baseline.components[0].handle().map(Handle::id);
    let record = world.records.get(key).filter(|it| !is_root || it.is_implicit());
    record.map_or_else(OwnNodes::default, |record| {
        let is_built =
            |node: Handle| node.owner().is_some() || record.data.blueprint.has_recorded(node.id());
        OwnNodes::of(baseline, is_built, crate::actor::set_up::was_deferred)
    })
}

/// The nodes that have been added inside the actor. Runs game code.
pub(super) fn capture(view: &View, diagnostics: &mut Diagnostics) -> Vec<Rc<AddedNode>> {
    let first = &view.first;
    added::capture(&first.baseline, &first.own_nodes, || selection(view), diagnostics)
}

/// What the actor's state node asks to have captured.
pub fn selection(view: &View) -> Selection {
    super::authored::selection(view.nodes.state)
}

/// Looks for nodes for the components that never had one in this copy of the actor, and for the
/// lost ones that `is_wanted`.
pub fn rebind_lost(key: Key, is_wanted: impl Fn(usize) -> bool) {
    let Some(view) = world::view(key, Target::Baseline) else {
        return;
    };
    let Some(actor) = view.nodes.actor.node() else {
        return;
    };
    let mut first = FirstBaseline::clone(&view.first);
    first.baseline.unbind_lost(is_wanted);
    first.baseline.rebind(&actor, true);
    let first = Rc::new(first);
    world::data(key, |data| data.first.set(Some(first.clone())));
}
