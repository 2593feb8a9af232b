//! The ranks of a node's children, which put actors back in order however many siblings come and go.

use super::{Anchor, World};
use crate::engine::{self, marker_index, name};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use wsrf_core::siblings::{self, Child};

/// The order of a node's children when the first of them had its baseline taken.
pub(super) struct Order {
    batch: u64,
    /// The ranks of those that are not actors, by name, since that outlasts a reload.
    others: FxHashMap<StringName, f64>,
    highest: Cell<f64>,
    /// The last run of children without a rank, so that a batch goes through it only once.
    unranked: RefCell<Option<Run>>,
    last_look: RefCell<Option<Look>>,
}

struct Run {
    batch: u64,
    indices: Range<i32>,
    /// The rank of the child after the run, if there is one.
    next: Option<f64>,
}

/// The children as they stood when they were last compared with their ranks. It serves until the
/// end of that frame, for as long as children are only taken out.
struct Look {
    parent: InstanceId,
    count: i32,
    /// How often a child has been added, moved or removed since.
    changes: Arc<AtomicI32>,
    /// Each actor's new rank, if the children were out of order.
    ranks: FxHashMap<InstanceId, f64>,
}

impl Look {
    fn is_valid_for(&self, parent: &Gd<Node>) -> bool {
        self.parent == parent.instance_id()
            && self.changes.load(Relaxed) == self.count - child_count(parent)
    }
}

/// Counts the changes among `parent`'s children until the end of the frame.
fn count_changes(parent: &Gd<Node>) -> Arc<AtomicI32> {
    let (changes, id) = (Arc::new(AtomicI32::new(0)), parent.instance_id());
    let (counted, ended) = (changes.clone(), changes.clone());
    let listener = Callable::from_sync_fn("WSRF", move |_| _ = counted.fetch_add(1, Relaxed));
    parent.clone().connect(name!("child_order_changed"), &listener);
    let stop = move |_: &[&Variant]| {
        ended.store(i32::MIN, Relaxed);
        if let Some(mut parent) = engine::node(id) {
            parent.disconnect(name!("child_order_changed"), &listener);
        }
    };
    Callable::from_fn("WSRF", stop).call_deferred(&[]);
    changes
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
            None => {
                // A load may have given the child before it a higher rank than any that this run has.
                let before = (index > 0).then(|| rank_at(index - 1)).flatten();
                order.highest.set(order.highest.get().max(before.unwrap_or(0.0)).floor() + 1.0);
                order.highest.get()
            }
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

    /// Whether [`Self::reordered`] can answer without a look at the children. Asking a child for its
    /// index after a removal makes the engine sort them all, so that is worth knowing first.
    pub fn is_order_known(&self) -> bool {
        let look = self.order.get().map(|order| order.last_look.borrow());
        let is_valid =
            |look: &Look| engine::node(self.id()).is_some_and(|it| look.is_valid_for(&it));
        look.is_some_and(|look| look.as_ref().is_some_and(is_valid))
    }

    /// The rank that keeps `actor` where it is, if the game has reordered its siblings.
    pub fn reordered(&self, world: &World, parent: &Gd<Node>, actor: InstanceId) -> Option<f64> {
        let mut look = self.order.get()?.last_look.borrow_mut();
        let valid = look.take().filter(|look| look.is_valid_for(parent));
        let look = look.insert(valid.unwrap_or_else(|| {
            let nodes: Vec<_> = engine::children(parent).collect();
            let describe = |node| Child {
                rank: self.rank_of(world, node),
                is_actor: marker_index::ACTORS.has(node),
            };
            let children: Vec<_> = nodes.iter().map(describe).collect();
            let ranks = siblings::ranks_that_keep(&children).into_iter().flatten();
            Look {
                parent: parent.instance_id(),
                count: child_count(parent),
                changes: count_changes(parent),
                ranks: nodes.iter().map(Gd::instance_id).zip(ranks).collect(),
            }
        }));
        look.ranks.get(&actor).copied()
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
