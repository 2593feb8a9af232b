//! Knows which nodes of the tree can refer to an actor, so that a respawn need not read them all.
//!
//! Nothing tells when a variable is assigned. So a respawn reads the holders that referred to the
//! actor when they were last read, the nodes that have entered since, and a fixed amount of the
//! others. In most games that is all of them. The rest are read in the frames that follow.

use super::cached_nodes::{PathSearch, place_key};
use super::rewrite::{self, Follows, Rewriter};
use crate::engine::raw::Living;
use crate::engine::{self, Handle, marker_index, name};
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// How many values one turn reads from each queue.
const BUDGET: usize = 2048;
/// How many nodes a repair reads before it lets a reset look at the clock.
const STEP: usize = 64;
/// What a holder costs before its first value, counted in values.
const HOLDER_COST: usize = 4;
/// At least this many nodes may enter between respawns before the index is given up.
const MIN_ENTERED: usize = 4096;

#[derive(Default)]
pub struct Holders {
    /// `None` until the first respawn, and once it has been given up.
    index: Option<Index>,
    /// The roots of the new actors, each with the round that made it.
    respawned: FxHashMap<InstanceId, u64>,
    /// The keys under which this round's holders are listed.
    due: Vec<u64>,
    /// Counts the repairs.
    round: u64,
    repair: Option<Repair>,
    is_finish_scheduled: bool,
    is_next_turn_scheduled: bool,
}

/// A repair that has begun.
struct Repair {
    reader: Reader,
    first_round: u64,
    /// The keys whose holders have not been looked up.
    keys: Vec<u64>,
    /// The holders that have been looked up and not read.
    known: Vec<InstanceId>,
}

struct Index {
    /// The round in which each holder was last read.
    read_in: engine::IdMap<u64>,
    /// Each holder under the ids of its variables' targets, and under the places on its paths.
    by_target: FxHashMap<u64, Listed>,
    /// Holders outside actors, holders inside actors, and holders that exceed the budget alone.
    /// Each has the round in which it was queued, so those that are due are at the front.
    queues: [VecDeque<(InstanceId, u64)>; 3],
    /// What is left to read of the tree as it was when the index was begun.
    unread_branches: Vec<Handle>,
    /// The nodes that have entered the tree and have not been read.
    entered: Vec<Handle>,
    /// How many more may enter. After that, reading the whole tree costs no more than they did, and
    /// it also drops what is out of date.
    allowance: usize,
}

/// Most targets have one holder.
struct Listed {
    first: InstanceId,
    others: Option<Box<FxHashSet<InstanceId>>>,
}

const LARGE: usize = 2;

/// `work` must not run game code.
fn with<T>(work: impl FnOnce(&mut Holders) -> T) -> T {
    runtime().refs.holders.with(work)
}

fn with_index<T>(work: impl FnOnce(&mut Index) -> T) -> Option<T> {
    with(|holders| holders.index.as_mut().map(work))
}

/// Notes that `actor` has respawned. `replaced` has the nodes that it had before.
pub fn note_respawn(actor: &Gd<Node>, replaced: &[InstanceId]) {
    let (name, parent) = (actor.get_name(), actor.get_parent().map(|parent| parent.instance_id()));
    with(|holders| {
        holders.respawned.insert(actor.instance_id(), holders.round + 1);
        holders.due.extend(replaced.iter().map(|old| old.to_i64() as u64));
        holders.due.push(place_key(parent, &name));
        holders.due.extend(actor.is_unique_name_in_owner().then(|| place_key(None, &name)));
    });
}

/// Repairs some of what refers to the actors that have respawned. Returns whether it has to be
/// called again. Runs game code.
pub fn repair_some_holders() -> bool {
    let Some(mut repair) = with(Holders::take_repair) else {
        return false;
    };
    let entered = with(|holders| {
        let index = holders.index.get_or_insert_with(Index::new);
        Vec::from_iter(std::iter::from_fn(|| index.next_entered()).take(STEP))
    });
    engine::signals::prefetch(entered.iter().map(|it| it.id()));
    entered.iter().for_each(|it| engine::internals::visit_memory(it.id(), engine::raw::prefetch));
    entered.iter().for_each(|&node| repair.reader.read_entered(node, repair.first_round - 1));
    // Reading may have made more of them enter.
    for _ in (0..STEP).take_while(|_| entered.is_empty()) {
        if with_index(|index| index.entered.is_empty()) != Some(true) {
            break;
        } else if let Some(holder) = repair.known.pop() {
            repair.reader.read_once(holder);
        } else if let Some(key) = repair.keys.pop() {
            with_index(|index| repair.known.extend(index.listed_under(key)));
        } else {
            repair.reader.take_turn(LARGE);
            return with(|holders| !holders.due.is_empty());
        }
    }
    with(|holders| holders.repair = Some(repair));
    true
}

/// A replaced node is freed when the frame ends. So even a reset that is spread over frames has to
/// repair its holders before then.
pub fn finish_in_this_frame() {
    if !with(|holders| std::mem::replace(&mut holders.is_finish_scheduled, true)) {
        engine::defer(|| {
            with(|holders| holders.is_finish_scheduled = false);
            while repair_some_holders() {}
        });
    }
}

impl Index {
    fn new() -> Self {
        let tree = engine::tree();
        Self {
            read_in: Default::default(),
            by_target: FxHashMap::default(),
            queues: Default::default(),
            unread_branches: Vec::from_iter(
                tree.and_then(|tree| Some(Handle::of(&tree.get_root()?.upcast()))),
            ),
            entered: Vec::new(),
            allowance: MIN_ENTERED,
        }
    }

    /// The next node that has not been read since it entered the tree.
    fn next_entered(&mut self) -> Option<Handle> {
        let Some(node) = self.unread_branches.pop() else {
            return self.entered.pop().inspect(|node| node.prefetch_node());
        };
        node.look(|it| {
            self.unread_branches.extend(it.children().into_iter().rev().map(Living::handle))
        });
        self.allowance += 1;
        Some(node)
    }

    fn listed_under(&self, key: u64) -> impl Iterator<Item = InstanceId> {
        let listed = self.by_target.get(&key).into_iter();
        listed
            .flat_map(|it| it.others.iter().flat_map(|all| all.iter()).chain([&it.first]))
            .copied()
    }

    fn list(&mut self, key: u64, holder: InstanceId) {
        let listed = self.by_target.entry(key).or_insert(Listed { first: holder, others: None });
        if listed.first != holder {
            listed.others.get_or_insert_default().insert(holder);
        }
    }

    fn is_due(&self, queue: usize, round: u64) -> bool {
        self.queues[queue].front().is_some_and(|&(_, queued_in)| queued_in < round)
    }
}

/// Whether every holder has been read since the last respawn.
pub(super) fn is_done() -> bool {
    with(|holders| holders.respawned.is_empty())
}

/// Call for each node that enters the tree.
pub fn note_added(node: Handle) {
    with(|holders| {
        let Some(index) = &mut holders.index else {
            return;
        };
        index.entered.push(node);
        index.allowance = index.allowance.saturating_sub(1);
        // The holders that are still due would be lost with it.
        if index.allowance == 0 && !holders.is_next_turn_scheduled {
            holders.index = None;
        }
    });
}

struct Reader {
    round: u64,
    variables: Rewriter,
    paths: PathSearch,
}

impl Reader {
    fn new(round: u64) -> Self {
        Self { round, variables: Rewriter::new(Follows::Nodes), paths: PathSearch::default() }
    }

    fn read_entered(&mut self, node: Handle, last: u64) {
        let id = node.id();
        if with_index(|index| !index.read_in.contains_key(&id)).unwrap_or(false)
            && let Some(cost) = node.node().and_then(|node| self.read(&node, last))
        {
            let is_in_actor =
                node.ancestry(None).iter().any(|(it, _)| marker_index::ACTORS.of(*it).is_some());
            let queue = if cost > BUDGET { LARGE } else { usize::from(is_in_actor) };
            with_index(|index| index.queues[queue].push_back((id, self.round)));
        }
    }

    /// Reads a holder unless this round has. Returns the cost, or `None` if it is no longer a holder.
    fn read_once(&mut self, id: InstanceId) -> Option<usize> {
        match with_index(|index| index.read_in.get(&id).copied())?? {
            last if last >= self.round => Some(1),
            last => engine::node(id).and_then(|node| self.read(&node, last)).or_else(|| {
                with_index(|index| index.read_in.remove(&id));
                None
            }),
        }
    }

    /// `last` is the round in which the node was last read.
    fn read(&mut self, node: &Gd<Node>, last: u64) -> Option<usize> {
        let (id, has_variables) = (node.instance_id_unchecked(), rewrite::can_hold_nodes(node));
        // The variables of a replaced actor must go on pointing at its own nodes.
        if has_variables && engine::is_dying(id) {
            return None;
        }
        let is_new = |actor| with(|holders| holders.respawned.get(&actor) > Some(&last));
        let has_relays = super::relays::repair(node);
        if !self.paths.repair(node, &is_new) && !has_variables && !has_relays
            || !node.is_instance_valid()
        {
            return None;
        }
        self.variables.rewrite_node(node);
        let targets = self.variables.targets.iter().map(|target| target.to_i64() as u64);
        with_index(|index| {
            index.read_in.insert(id, self.round);
            let keys = targets.chain(self.paths.places.iter().copied());
            keys.for_each(|key| index.list(key, id));
        });
        Some(HOLDER_COST * (1 + self.paths.places.len()) + self.variables.cost)
    }

    /// Reads holders from the first `queues` queues, and leaves the rest to the next frame.
    fn take_turn(&mut self, queues: usize) {
        for queue in 0..queues {
            let mut spent = 0;
            while spent < BUDGET
                && let Some(holder) = self.pop_due(queue)
            {
                let cost = self.read_once(holder);
                spent += cost.unwrap_or(1);
                let queue = if cost > Some(BUDGET) { LARGE } else { queue };
                cost.and_then(|_| {
                    with_index(|index| index.queues[queue].push_back((holder, self.round)))
                });
            }
        }
        with(Holders::end_turn);
    }

    fn pop_due(&self, queue: usize) -> Option<InstanceId> {
        let due = with_index(|index| {
            index.is_due(queue, self.round).then(|| index.queues[queue].pop_front())
        });
        Some(due???.0)
    }
}

impl Holders {
    /// The repair that has begun, with whatever has respawned since.
    fn take_repair(&mut self) -> Option<Repair> {
        if self.due.is_empty() {
            return self.repair.take();
        }
        self.round += 1;
        let (first_round, mut keys, known) = match self.repair.take() {
            Some(begun) => (begun.first_round, begun.keys, begun.known),
            None => (self.round, Vec::new(), Vec::new()),
        };
        keys.append(&mut self.due);
        Some(Repair { reader: Reader::new(self.round), first_round, keys, known })
    }

    fn end_turn(&mut self) {
        let is_due = |index: &Index| (0..=LARGE).any(|queue| index.is_due(queue, self.round));
        if !self.index.as_ref().is_some_and(is_due) {
            // An operation that is under way has yet to repair what it has respawned.
            if self.due.is_empty() && self.repair.is_none() {
                self.respawned = FxHashMap::default();
                super::successors::forget_nodes();
            }
        } else if !std::mem::replace(&mut self.is_next_turn_scheduled, true) {
            let next_turn = Callable::from_fn("WSRF", |_| {
                with(|holders| holders.is_next_turn_scheduled = false);
                Reader::new(with(|holders| holders.round)).take_turn(LARGE + 1);
            });
            let once = godot::classes::object::ConnectFlags::ONE_SHOT;
            engine::tree()
                .map(|mut tree| tree.connect_flags(name!("process_frame"), &next_turn, once));
        }
    }
}
