//! The ranks of a node's children, which put actors back in order however many siblings come and go.

use super::{Anchor, World};
use crate::engine::{self, marker_index};
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use wsrf_core::siblings::{self, Child};

/// The order of a node's children when the first of them had its baseline taken.
pub(super) struct Order {
    batch: u64,
    /// The ranks of those that are not actors, by name, since that outlasts a reload.
    others: FxHashMap<StringName, f64>,
    highest: Cell<f64>,
    /// The last run of children without a rank, so that a batch goes through it only once.
    unranked: RefCell<Option<Run>>,
    last_look: RefCell<Look>,
}

struct Run {
    batch: u64,
    indices: Range<i32>,
    /// The rank of the child after the run, if there is one.
    next: Option<f64>,
}

/// The children as they stood when they were last compared with their ranks.
#[derive(Default)]
struct Look {
    frame: u64,
    count: i32,
    /// Each actor's index, and its new rank if the children were out of order.
    actors: FxHashMap<InstanceId, (i32, Option<f64>)>,
}

impl Anchor {
    /// The rank of a child whose baseline is being taken.
    pub fn rank(&self, world: &World, parent: &Gd<Node>, index: i32) -> f64 {
        let batch = world.arrivals.batch();
        let order = self.order.get_or_init(|| {
            let others = engine::children(parent).filter(|child| !marker_index::ACTORS.has(child));
            Order {
                batch,
                others: others.map(|child| (child.get_name(), index_of(&child).into())).collect(),
                highest: f64::from(child_count(parent)).into(),
                unranked: RefCell::default(),
                last_look: RefCell::default(),
            }
        });
        if order.batch == batch {
            return index.into();
        }
        let rank_at = |index| self.rank_of(world, &child_at(parent, index)?);
        let mut run = order.unranked.borrow_mut();
        let known = run.take().filter(|run| run.batch == batch && run.indices.contains(&index));
        let run = run.insert(known.unwrap_or_else(|| {
            let count = child_count(parent);
            let next = (index + 1..count).find_map(|at| Some((at, rank_at(at)?)));
            let end = next.map_or(count, |(at, _)| at);
            Run { batch, indices: index..end, next: next.map(|(_, rank)| rank) }
        }));
        run.indices.start = index;
        match run.next {
            Some(next) => siblings::rank_between((0..index).rev().find_map(rank_at), next),
            None => order.highest.replace(order.highest.get() + 1.0) + 1.0,
        }
    }

    /// The rank that a child has in the baseline, if it was this node's child there.
    pub fn rank_of(&self, world: &World, child: &Gd<Node>) -> Option<f64> {
        match world.key_of(child.instance_id()) {
            Some(key) => {
                let home = world.records.get(key)?.data.home()?;
                (home.parent.id() == self.id()).then_some(home.rank)
            }
            None => self.order.get()?.others.get(&child.get_name()).copied(),
        }
    }

    /// The rank that keeps `actor` at `index`, if the game has reordered its siblings.
    pub fn reordered(
        &self,
        world: &World,
        parent: &Gd<Node>,
        actor: InstanceId,
        index: i32,
    ) -> Option<f64> {
        let mut look = self.order.get()?.last_look.borrow_mut();
        let (frame, count) = (Engine::singleton().get_process_frames(), child_count(parent));
        // One look serves all the siblings, even while they are taken out one by one.
        let gone = if look.frame == frame { (look.count - count).max(0) } else { 0 };
        let is_explained = |&(seen_at, _): &(i32, _)| (seen_at - gone..=seen_at).contains(&index);
        if !look.actors.get(&actor).is_some_and(is_explained) {
            let nodes: Vec<_> = engine::children(parent).collect();
            let describe = |node| Child {
                rank: self.rank_of(world, node),
                is_actor: marker_index::ACTORS.has(node),
            };
            let children: Vec<_> = nodes.iter().map(describe).collect();
            let ranks = siblings::ranks_that_keep(&children);
            let actors = nodes.iter().enumerate().filter(|(at, _)| children[*at].is_actor);
            let actors = actors.map(|(at, node)| {
                (node.instance_id(), (index_of(node), ranks.as_ref().map(|ranks| ranks[at])))
            });
            *look = Look { frame, count, actors: actors.collect() };
        }
        look.actors.get(&actor)?.1
    }
}

fn index_of(node: &Gd<Node>) -> i32 {
    node.get_index_ex().include_internal(true).done()
}

fn child_count(parent: &Gd<Node>) -> i32 {
    parent.get_child_count_ex().include_internal(true).done()
}

fn child_at(parent: &Gd<Node>, index: i32) -> Option<Gd<Node>> {
    parent.get_child_ex(index).include_internal(true).done()
}
