//! Tells the nodes of a baseline from those that were added since, and knows which of its own
//! nodes no scene would make again.

use super::in_level::is_scene_tile;
use super::is_exempt;
use crate::build::Source;
use crate::engine::IsA;
use crate::engine::holds;
use crate::engine::{self, Birth, Handle, marker_index};
use crate::state::capture::Baseline;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// What goes with a baseline. The default one finds nothing: it is for
/// a container's root, since what is added to a level is not that one actor's state.
#[derive(Clone, Default)]
pub struct OwnNodes {
    /// When the baseline was bound to its present nodes.
    bound_at: Option<Birth>,
    /// One for an actor, unless its state node is an internal child.
    state_nodes: u8,
    lists: Option<Rc<Lists>>,
}

#[derive(Clone, Default)]
struct Lists {
    made_in_code: Vec<MadeInCode>,
    /// The children that the baseline left out on purpose, each by its parent and name.
    excluded: FxHashSet<(u32, StringName)>,
    /// What the set-up of the present nodes added, and the baseline does not have.
    surplus: FxHashSet<InstanceId>,
}

/// A component that code added before the baseline was taken.
#[derive(Clone)]
pub struct MadeInCode {
    pub component: usize,
    pub index: i32,
    pub source: Source,
    /// A deferred call added it, so a new actor's set-up may not have done so yet.
    pub is_deferred: bool,
}

/// A child of a component that is not a component itself, nor an actor, nor exempt.
pub struct Extra {
    pub node: Gd<Node>,
    /// The component that it is a child of.
    pub parent: u32,
    /// It was made before the baseline, so the game has it from elsewhere and may still need it.
    pub is_older: bool,
}

impl OwnNodes {
    /// Call when `baseline` has just been taken. `comes_with_root` tells the components that a new
    /// root is built with, and `is_deferred` those that a deferred call added.
    pub fn of(
        baseline: &Baseline,
        comes_with_root: impl Fn(Handle) -> bool,
        is_deferred: impl Fn(InstanceId) -> bool,
    ) -> Self {
        let mut lists = Lists::default();
        // An internal child is its parent's own business, so only that one makes it again.
        let handles = baseline.components.iter().map(|it| it.handle().filter(|_| !it.is_internal));
        for (component, handle) in handles.enumerate().skip(1) {
            let Some(node) =
                handle.filter(|&handle| !comes_with_root(handle)).and_then(Handle::node)
            else {
                continue;
            };
            lists.made_in_code.extend((!is_scene_tile(&node) && !is_exempt(&node)).then(|| {
                MadeInCode {
                    component,
                    index: node.get_index(),
                    source: Source::of(&node),
                    is_deferred: is_deferred(node.instance_id()),
                }
            }));
        }
        let state_nodes = count_state_nodes(baseline);
        let left_out = other_children(baseline, state_nodes.into())
            .into_iter()
            .filter(|(_, node)| !node.is_queued_for_deletion());
        lists.excluded = left_out.map(|(parent, node)| (parent, node.get_name())).collect();
        let is_empty = lists.made_in_code.is_empty() && lists.excluded.is_empty();
        Self {
            bound_at: Some(baseline.dates[1]),
            state_nodes,
            lists: (!is_empty).then(|| Rc::new(lists)),
        }
    }

    /// Call when `baseline` has just been bound to a new copy of its nodes.
    pub fn rebind(&mut self, baseline: &Baseline) {
        let (Some(_), Some(root)) = (self.bound_at, baseline.components[0].handle()) else {
            return;
        };
        self.bound_at = Some(Birth::now());
        let is_from_set_up = |node: &Gd<Node>| {
            let is_inside =
                |owner: Gd<Node>| engine::ancestry(&owner).any(|it| it.instance_id() == root.id());
            Birth::of(node.instance_id()) > Birth::of(root.id())
                && node.get_owner().is_none_or(is_inside)
        };
        let surplus = other_children(baseline, self.state_nodes.into())
            .into_iter()
            .map(|(_, node)| node)
            .filter(is_from_set_up);
        let surplus: FxHashSet<_> = surplus.map(|node| node.instance_id()).collect();
        if !surplus.is_empty() || self.lists.is_some() {
            Rc::make_mut(self.lists.get_or_insert_default()).surplus = surplus;
        }
    }

    /// Leaves it to a new set-up which nodes there are.
    pub fn forget_made_in_code(&mut self) {
        self.lists.iter_mut().for_each(|it| Rc::make_mut(it).made_in_code.clear());
    }

    pub fn is_enabled(&self) -> bool {
        self.bound_at.is_some()
    }

    pub fn has_extras(&self, baseline: &Baseline) -> bool {
        !self.extras(baseline).is_empty()
    }

    /// Parents first.
    pub fn made_in_code(&self) -> &[MadeInCode] {
        self.lists.as_ref().map_or(&[], |lists| &lists.made_in_code)
    }

    /// Includes the nodes that are queued for deletion. Runs no game code.
    pub fn extras(&self, baseline: &Baseline) -> Vec<Extra> {
        let Some(bound_at) = self.bound_at else {
            return Vec::new();
        };
        let lists = self.lists.as_deref();
        let extra = |(parent, node): (u32, Gd<Node>)| {
            let is_excluded =
                lists.is_some_and(|lists| lists.excluded.contains(&(parent, node.get_name())));
            let is_surplus = lists.is_some_and(|lists| lists.surplus.contains(&node.instance_id()));
            let is_older = !is_surplus && Birth::of(node.instance_id()) < bound_at;
            (!is_excluded && !holds(&node, is_exempt)).then_some(Extra { node, parent, is_older })
        };
        other_children(baseline, self.state_nodes.into()).into_iter().filter_map(extra).collect()
    }
}

/// The children of components that are not components, actors, state nodes or tiles.
fn other_children(baseline: &Baseline, state_nodes: isize) -> Vec<(u32, Gd<Node>)> {
    let components = &baseline.components;
    let Some(root) = components[0].handle() else {
        return Vec::new();
    };
    // In the usual actor, no other child fits into the counts of the components.
    if baseline.count_other_children() == Some(state_nodes) {
        return Vec::new();
    }
    let (own, mut others) = (baseline.positions(), Vec::new());
    for (at, parent) in (0..).zip(components).filter_map(|(at, it)| Some((at, it.node()?))) {
        if at > 0 && !engine::ancestry(&parent).any(|above| above.instance_id() == root.id()) {
            continue;
        }
        let is_other = |child: &Gd<Node>| {
            !own.contains_key(&child.instance_id())
                && !marker_index::ACTORS.has(child)
                && !child.is_a("WsrfStateNode")
                && !is_scene_tile(child)
        };
        others.extend(engine::children(&parent).filter(is_other).map(|child| (at, child)));
    }
    others
}

fn count_state_nodes(baseline: &Baseline) -> u8 {
    let root = baseline.components[0].handle();
    let is_actor = root
        .is_some_and(|root| marker_index::ACTORS.of(root.id()).is_some_and(|it| !it.is_implicit));
    u8::from(is_actor && baseline.count_other_children() != Some(0))
}
