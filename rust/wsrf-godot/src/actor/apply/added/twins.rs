//! Game code may make a node that WSRF has brought back too: a setter that equips a weapon, a
//! `_wsrf_restore_state` that fills a list, a deferred `add_child`. The game's node is such a twin.
//! It stays, since the game has just connected it, and takes the other's place and state.

use super::{make, write_values};
use crate::actor::added::{self, AddedNode, Origin, OwnNodes};
use crate::actor::apply::rename;
use crate::actor::lifecycle::added_nodes;
use crate::build::{Part, Source, recipe};
use crate::engine::{self, Diagnostics};
use crate::state::capture::{Baseline, Pace};
use crate::world::{self, View};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::address::split;
use wsrf_core::matching::{self, Item};
use wsrf_core::{Key, Target};

/// The new nodes that could be twins.
struct Candidates(Vec<(Kind, Gd<Node>)>);

/// The parent, and what the node was made from.
type Kind = Item<(u32, GString, Option<InstanceId>), ()>;

fn kind_of(parent: u32, source: &Source) -> Kind {
    // A save does not name the script that a scene gives its root.
    let script = source.script.as_ref().filter(|_| source.scene.is_empty());
    let kind = (parent, source.kind(), script.map(Gd::instance_id));
    Item { kind, identity: None, is_exchangeable: true }
}

/// Puts `twin` where `old` is or was. Returns whether it is still there.
fn replace(old: Option<Gd<Node>>, twin: &Gd<Node>, name: &StringName, index: i32) -> bool {
    if let Some(old) = old {
        _ = engine::discard(old.instance_id_unchecked());
    }
    let Some(parent) = twin.is_instance_valid().then(|| twin.get_parent()).flatten() else {
        return false;
    };
    if let Some(name) = engine::own_name(name) {
        rename(twin, name);
    }
    recipe::place(&parent, twin, None, index, false).is_ok()
}

impl Candidates {
    fn find(baseline: &Baseline, own: &OwnNodes, known: &FxHashSet<InstanceId>) -> Self {
        let mut extras = own.extras(baseline);
        extras.retain(|it| {
            !it.is_older
                && !it.node.is_queued_for_deletion()
                && !known.contains(&it.node.instance_id())
        });
        Self(
            extras
                .into_iter()
                .map(|it| (kind_of(it.parent, &Source::of(&it.node)), it.node))
                .collect(),
        )
    }

    /// Takes out the twin of each wanted node that has one. If there are too few, the last get them.
    fn take(&mut self, mut wanted: Vec<Kind>) -> Vec<Option<Gd<Node>>> {
        let (present, nodes): (Vec<_>, Vec<_>) = self.0.drain(..).rev().unzip();
        wanted.reverse();
        let matches = matching::find(&wanted, &present);
        self.0 = matches.extra().map(|at| (present[at].clone(), nodes[at].clone())).collect();
        self.0.reverse();
        matches.partners.iter().rev().map(|at| at.map(|at| nodes[at].clone())).collect()
    }

    /// Returns the components that now have a twin in their place.
    fn replace_components(
        &mut self,
        baseline: &Baseline,
        own: &OwnNodes,
        can_yield: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let positions: FxHashMap<_, _> = baseline.paths().to_vec().into_iter().zip(0..).collect();
        let parts = added::parts_of(baseline, own, |made| can_yield(made.component));
        let kind =
            |(_, part): &(usize, Part)| kind_of(positions[split(&part.path).0], &part.source);
        let twins = self.take(parts.iter().map(kind).collect());
        let replaced = |((at, part), twin): ((usize, Part), Option<Gd<Node>>)| {
            let name = split(&part.path).1.into();
            replace(baseline.components[at].node(), &twin?, &name, part.index).then_some(at)
        };
        parts.into_iter().zip(twins).filter_map(replaced).collect()
    }
}

/// Whether WSRF has just made the node, or game code has just freed it.
fn can_yield(id: InstanceId) -> bool {
    world::with(|world| world.added.made.contains(&id)) || engine::is_dying(id)
}

/// Looks for twins of these components of a new copy, in ascending order. Returns the twins.
pub fn accept_twins_of(key: Key, components: &[usize]) -> Vec<Gd<Node>> {
    let Some(first) = world::view(key, Target::Baseline).map(|view| view.first) else {
        return Vec::new();
    };
    let (baseline, own) = (&first.baseline, &first.own_nodes);
    let mut candidates = Candidates::find(baseline, own, &FxHashSet::default());
    let mut twins = Vec::from_iter(candidates.0.iter().map(|(_, node)| node.clone()));
    candidates.replace_components(baseline, own, |at| {
        components.binary_search(&at).is_ok()
            && baseline.components[at].handle().is_some_and(|node| can_yield(node.id()))
    });
    twins.retain(|twin| candidates.0.iter().all(|(_, left)| left != twin));
    if !twins.is_empty() {
        added_nodes::rebind_lost(key, |_| true);
    }
    twins
}

/// Looks for twins of the nodes that WSRF has just made, and of those that game code has just freed.
/// Returns whether there were any.
pub(super) fn accept(key: Key, view: &View, pace: Pace, diagnostics: &mut Diagnostics) -> bool {
    let (baseline, own) = (&view.first.baseline, &view.first.own_nodes);
    let known = view.added().iter().filter_map(|added| Some(added.node()?.instance_id())).collect();
    let mut candidates = Candidates::find(baseline, own, &known);

    let replaced = candidates.replace_components(baseline, own, |at| {
        baseline.components[at].handle().is_some_and(|node| can_yield(node.id()))
            && !view.with_delta(|target| target.lacks(at))
    });
    let mut has_twins = !replaced.is_empty();
    if has_twins {
        added_nodes::rebind_lost(key, |at| !view.with_delta(|target| target.lacks(at)));
    }
    let (mut wanted, mut yielding) = (Vec::new(), Vec::new());
    for added in view.added().iter().filter(|_| !candidates.0.is_empty()) {
        if let (Origin::Made(source), Some(captured)) = (&added.origin, added.captured())
            && let Some(old) = captured.baseline.components[0].handle()
            && can_yield(old.id())
        {
            wanted.push(kind_of(added.parent, source));
            yielding.push((added, captured, old));
        }
    }
    for ((added, captured, old), twin) in yielding.into_iter().zip(candidates.take(wanted)) {
        if let Some(twin) = twin.filter(|twin| replace(old.node(), twin, &added.name, added.index))
        {
            _ = make::bind_captured(added, &captured, &twin, diagnostics);
            write_values(added, pace, diagnostics);
            has_twins = true;
        }
    }
    has_twins
}

/// Looks for twins that the deferred calls of a node that was made again have added below it.
pub(super) fn accept_inside(added: &AddedNode, diagnostics: &mut Diagnostics) {
    let Some((root, captured)) = added.node().zip(added.captured()) else {
        return;
    };
    let mut candidates = Candidates::find(&captured.baseline, &captured.own, &FxHashSet::default());
    let replaced = candidates.replace_components(&captured.baseline, &captured.own, |_| true);
    if !replaced.is_empty() && make::bind_captured(added, &captured, &root, diagnostics).is_ok() {
        write_values(added, Pace::Resume, diagnostics);
    }
}
