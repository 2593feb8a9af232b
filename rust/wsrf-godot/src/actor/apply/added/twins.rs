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
use std::collections::VecDeque;
use wsrf_core::Key;

/// The new nodes that could be twins, by parent and by what they were made from.
struct Candidates(FxHashMap<CandidateKey, VecDeque<Gd<Node>>>);

type CandidateKey = (u32, StringName, GString, Option<InstanceId>);

fn key_of(parent: u32, source: &Source) -> CandidateKey {
    // A save does not name the script that a scene gives its root.
    let script = source.script.as_ref().filter(|_| source.scene.is_empty());
    (parent, source.class.clone(), source.scene.clone(), script.map(Gd::instance_id))
}

impl Candidates {
    fn find(baseline: &Baseline, own: &OwnNodes, known: &FxHashSet<InstanceId>) -> Self {
        let mut candidates = FxHashMap::<_, VecDeque<_>>::default();
        for extra in own.extras(baseline) {
            if !extra.is_older
                && !extra.node.is_queued_for_deletion()
                && !known.contains(&extra.node.instance_id())
            {
                candidates
                    .entry(key_of(extra.parent, &Source::of(&extra.node)))
                    .or_default()
                    .push_back(extra.node);
            }
        }
        Self(candidates)
    }

    /// Puts a twin where `old` is or was, if there is one.
    fn replace(
        &mut self,
        old: Option<Gd<Node>>,
        parent: u32,
        source: &Source,
        name: &StringName,
        index: i32,
    ) -> Option<Gd<Node>> {
        let twin = self.0.get_mut(&key_of(parent, source))?.pop_front()?;
        if let Some(old) = old {
            _ = engine::discard(old.instance_id_unchecked());
        }
        let parent = twin.is_instance_valid().then(|| twin.get_parent())??;
        if let Some(name) = engine::own_name(name) {
            rename(&twin, name);
        }
        recipe::place(&parent, &twin, None, index, false).ok()?;
        Some(twin)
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
        let positions: FxHashMap<_, _> = baseline.paths().into_iter().zip(0..).collect();
        let replace = |(at, part): (usize, Part)| {
            let (parent, name) = wsrf_core::address::split(&part.path);
            self.replace(
                baseline.components[at].node(),
                positions[parent],
                &part.source,
                &name.into(),
                part.index,
            )
            .map(|_| at)
        };
        added::parts_of(baseline, own, |made| can_yield(made.component))
            .into_iter()
            .filter_map(replace)
            .collect()
    }
}

/// Looks for twins of the nodes that WSRF has just made, and of those that game code has just freed.
/// Returns whether there were any.
pub(super) fn accept(key: Key, view: &View, pace: Pace, diagnostics: &mut Diagnostics) -> bool {
    let (baseline, own) = (&view.first.baseline, &view.first.own_nodes);
    let known = view.added().iter().filter_map(|added| Some(added.node()?.instance_id())).collect();
    let mut candidates = Candidates::find(baseline, own, &known);
    let can_yield = |id: InstanceId| {
        world::with(|world| world.added.made.contains(&id)) || engine::is_dying(id)
    };
    let replaced = candidates.replace_components(baseline, own, |at| {
        baseline.components[at].handle().is_some_and(|node| can_yield(node.id()))
            && !view.with_delta(|target| target.lacks(at))
    });
    let mut has_twins = !replaced.is_empty();
    if has_twins {
        added_nodes::rebind_lost(key, |at| !view.with_delta(|target| target.lacks(at)));
    }
    for added in view.added() {
        let (Origin::Made(source), Some(captured)) = (&added.origin, added.captured()) else {
            continue;
        };
        let old = captured.baseline.components[0].handle().filter(|old| can_yield(old.id()));
        if let Some(twin) = old.and_then(|old| {
            candidates.replace(old.node(), added.parent, source, &added.name, added.index)
        }) {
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
