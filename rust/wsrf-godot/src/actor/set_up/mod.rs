//! What set-up did, as opposed to play.
//!
//! A node's *set-up* is the code that each new copy of it runs again. That code runs in stretches:
//! from `_enter_tree` to `_ready`, then the calls that those deferred, and then whatever awaited an
//! ancestor's `ready` or the next frame. A [`Bracket`] encloses each stretch, and this is the only
//! place that watches them.
//!
//! | Set-up has | Noted by | So that |
//! |---|---|---|
//! | Made an object | [`makers`] | The object is the actor's, whoever points at it later |
//! | Added a node | [`note_added`] | The node is not doubled, nor taken for one from play |
//! | Rolled a number, written a value or spawned an actor | [`own`] | A new copy rolls the same, and is matched with the old |
//! | Begun an action | [`spans_of`] | It is not taken for one that play began |
//! | Written a value late, or connected to an exit | [`Sample`] | A respawn can [`Replay`] that |

mod bracket;
pub mod callers;
pub mod dead;
pub mod dice;
pub mod own;
mod replay;
mod sample;

pub use replay::Replay;
pub use sample::Sample;

use crate::engine::{self, Birth, name, raw};
use crate::runtime::runtime;
use crate::state::capture;
use crate::state::value::makers;
use bracket::{Bracket, Edge, Stretch};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

crate::runtime::part! {
    /// What has been seen of set-up.
    pub struct Memory {
        watch: Watch,
        callers: callers::Watched,
        dead: dead::Dead,
        dice: dice::Table,
        running: own::Running,
        samples: FxHashMap<u64, Rc<Sample>>,
        /// For each actor that was added to a running level, when its own set-up ran.
        spans: engine::IdMap<Spans>,
    }
}

/// When an actor's `_ready` and its deferred calls ran. What else was made in that frame is not
/// made again by a new copy, such as a tween that its spawner started.
#[derive(Clone, Default)]
pub struct Spans {
    all: Vec<[Birth; 2]>,
    pub is_complete: bool,
}

impl Spans {
    pub fn has(&self, birth: Birth) -> bool {
        self.all.iter().any(|[from, to]| (from..to).contains(&&birth))
    }
}

/// `None` for an actor that entered along with its parent, whose set-up is the actor's too.
pub fn spans_of(actor: InstanceId) -> Option<Spans> {
    runtime().set_up.spans.with(|spans| match spans.get(&actor)?.is_complete {
        true => spans.remove(&actor),
        false => spans.get(&actor).cloned(),
    })
}

fn watch_spans(actor: &Gd<Node>) -> Vec<Bracket> {
    let (id, is_complete) = (actor.instance_id(), !has_scripts(actor));
    runtime().set_up.spans.with(|spans| {
        if spans.len() == spans.capacity() {
            spans.retain(|actor, _| actor.lookup_validity());
            spans.reserve(spans.len());
        }
        spans.insert(id, Spans { all: Vec::new(), is_complete });
    });
    let watch = |stretch: Stretch| {
        let (is_last, start) =
            (matches!(stretch, Stretch::Deferred), std::cell::Cell::new(Birth::of(id)));
        Bracket::open(stretch, move |edge| match edge {
            Edge::Start if is_last => start.set(Birth::now()),
            Edge::Start => {}
            Edge::End => {
                let span = [start.get(), Birth::now()];
                runtime().set_up.spans.with(|spans| {
                    if let Some(own) = spans.get_mut(&id) {
                        own.all.push(span);
                        own.is_complete = is_last;
                    }
                });
            }
        })
    };
    if is_complete { Vec::new() } else { [Stretch::Now, Stretch::Deferred].map(watch).into() }
}

#[derive(Default)]
struct Watch {
    is_listening: bool,
    /// The outermost node that is entering the tree. Its brackets cover all the actors inside it.
    entering: Option<InstanceId>,
    deferred_calls: DeferredCalls,
    /// What has entered the tree during those calls.
    deferred_nodes: FxHashSet<InstanceId>,
    /// How many brackets around code that has awaited a frame are open.
    awaited_stretches: u32,
    /// What has entered the tree outside those brackets, for each later stretch that is running.
    added_later: Vec<Vec<InstanceId>>,
    /// The roots of containers, each with the end of its set-up if that has come.
    roots: FxHashMap<InstanceId, Option<Birth>>,
    has_unfinished_roots: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DeferredCalls {
    #[default]
    Over,
    Queued,
    Running,
}

fn with<T>(work: impl FnOnce(&mut Watch) -> T) -> T {
    runtime().set_up.watch.with(work)
}

/// Call when an actor enters the tree, before its `_ready`. `is_new` says that it never has before.
pub fn begin_actor(actor: &Gd<Node>, is_new: bool) {
    listen();
    let (id, mut brackets) = (actor.instance_id_unchecked(), bracket_awaits(actor, false));
    let makers = if is_new { makers::holders_in(actor) } else { Default::default() };
    makers::note(id, &makers);
    if raw::is_ready(actor) {
        return;
    }
    if !dead::is_muted(id) {
        brackets.extend(Sample::take(actor));
    }
    if is_under_ready(actor) {
        brackets.extend(watch_spans(actor));
    }
    if !brackets.is_empty() || !makers.is_empty() {
        engine::once(actor, name!("ready"), move || {
            makers::note(id, &makers);
            brackets.iter().for_each(Bracket::close);
        });
    }
}

/// Call after [`begin_actor`], once the actor has its record.
pub fn begin_own(actor: &Gd<Node>, key: wsrf_core::Key) {
    if !raw::is_ready(actor) && (has_scripts(actor) || dead::is_muted(actor.instance_id())) {
        own::watch_actor(actor, key);
    }
}

/// Call when a container's root enters the tree.
pub fn begin_container(root: &Gd<Node>, id: wsrf_core::ContainerId) {
    listen();
    if !root.is_node_ready() {
        own::watch_level(root, id);
    }
    with(|watch| {
        if watch.roots.len() == watch.roots.capacity() {
            watch.roots.retain(|root, _| root.lookup_validity());
            watch.roots.reserve(watch.roots.len());
        }
        watch.has_unfinished_roots |= watch.roots.entry(root.instance_id()).or_default().is_none();
    });
    close_when_ready(bracket_awaits(root, true), root);
}

fn close_when_ready(brackets: Vec<Bracket>, node: &Gd<Node>) {
    if !brackets.is_empty() {
        engine::once(node, name!("ready"), move || brackets.iter().for_each(Bracket::close));
    }
}

/// Call once a frame's deferred calls have run.
pub fn end_frame() {
    let now = with(|watch| std::mem::take(&mut watch.has_unfinished_roots)).then(Birth::now);
    with(|watch| {
        if watch.deferred_calls == DeferredCalls::Running {
            watch.deferred_calls = DeferredCalls::Over;
        }
        if now.is_some() {
            watch.roots.values_mut().filter(|end| end.is_none()).for_each(|end| *end = now);
        }
    });
}

/// When a container's set-up ended. A node that is made later does not come with each copy of it.
pub fn ended_at(root: InstanceId) -> Option<Birth> {
    with(|watch| *watch.roots.get(&root)?)
}

/// Whether the container's set-up is still under way.
pub fn is_in_first_frame(root: InstanceId) -> bool {
    with(|watch| watch.roots.get(&root) == Some(&None))
}

/// Whether a deferred call has added the node during the last set-up.
pub fn was_deferred(node: InstanceId) -> bool {
    with(|watch| watch.deferred_nodes.contains(&node))
}

/// Whether set-up has added the node after awaiting a frame. It comes after the baseline, but each
/// new copy makes its own.
pub fn was_awaited(node: &Gd<Node>) -> bool {
    engine::raw::has_meta(node, name!("_wsrf_set_up"))
}

/// From now on, [`was_awaited`] is true of the node.
pub fn mark_awaited(node: &Gd<Node>) {
    node.clone().set_meta(name!("_wsrf_set_up"), &true.to_variant());
}

/// Begins to note the nodes that enter the tree, and of which [`was_awaited`] is false.
pub fn watch_added() {
    with(|watch| watch.added_later.push(Vec::new()));
}

/// The nodes that have entered since the last [`watch_added`], which this ends.
pub fn take_added() -> Vec<InstanceId> {
    with(|watch| watch.added_later.pop().unwrap_or_default())
}

/// Call before a level can enter whose set-up has to be watched from its first node on.
pub fn listen() {
    if !with(|watch| std::mem::replace(&mut watch.is_listening, true))
        && let Some(mut tree) = engine::tree()
    {
        engine::internals::prove_nodes();
        let listener = Callable::from_fn("WSRF", |arguments| {
            if let Some(node) = arguments.first().and_then(|node| node.object_id_unchecked()) {
                note_added(node);
            }
        });
        tree.connect(name!("node_added"), &listener);
        if let Some(root) = tree.get_root() {
            engine::walk(&root.upcast(), |node| {
                capture::note_possible_sleeper(node.instance_id_unchecked());
                engine::in_tree(node)
            });
        }
    }
    if with(|watch| watch.deferred_calls) == DeferredCalls::Over {
        with(|watch| {
            (watch.deferred_calls, watch.deferred_nodes) = (DeferredCalls::Queued, <_>::default())
        });
        engine::defer(|| with(|watch| watch.deferred_calls = DeferredCalls::Running));
    }
}

/// WSRF's one listener of `SceneTree.node_added`.
fn note_added(id: InstanceId) {
    let is_awaited = with(|watch| {
        if let Some(added) = watch.added_later.last_mut().filter(|_| watch.awaited_stretches == 0) {
            added.push(id);
        }
        if watch.deferred_calls == DeferredCalls::Running {
            watch.deferred_nodes.insert(id);
        }
        watch.awaited_stretches > 0
    });
    let Some(node) = engine::node(id) else {
        return;
    };
    let facts = |it: engine::raw::Living| {
        (it.handle(), it.owner().is_some(), it.child_count_with_internal() > 0)
    };
    let Some((handle, has_owner, has_children)) = engine::raw::look(&node, facts) else {
        return;
    };
    crate::refs::holders::note_added(handle);
    capture::note_possible_sleeper(id);
    // Those below it come and go with it.
    if is_awaited && is_under_ready(&node) {
        mark_awaited(&node);
    }
    crate::actor::implicit::note_added(&node);
    if has_children {
        dead::note_added(&node);
    }
    if !has_owner {
        crate::actor::lifecycle::early_exit::guard(&node);
    }
}

/// Opens brackets around what the set-up of all that is entering with `node` leaves waiting for a
/// frame. Returns those that have to be closed when `node` itself is ready.
fn bracket_awaits(node: &Gd<Node>, is_container: bool) -> Vec<Bracket> {
    let is_entering =
        |node: &Gd<Node>| raw::look(node, |it| it.is_inside_tree() && !it.is_ready()) == Some(true);
    let is_covered =
        with(|watch| watch.entering).and_then(engine::node).as_ref().is_some_and(is_entering);
    let outermost = (!is_covered).then(|| engine::ancestry(node).take_while(is_entering).last());
    let is_worth_it = |it: &Gd<Node>| is_container || it != node || has_scripts(it);
    let Some(outermost) = outermost.flatten().filter(is_worth_it) else {
        return Vec::new();
    };
    with(|watch| watch.entering = Some(outermost.instance_id()));
    let count = |edge| {
        with(|watch| match edge {
            Edge::Start => watch.awaited_stretches += 1,
            Edge::End => watch.awaited_stretches -= 1,
        })
    };
    let brackets = Stretch::frames().map(|stretch| Bracket::open(stretch, count)).collect();
    if outermost == *node {
        return brackets;
    }
    close_when_ready(brackets, &outermost);
    Vec::new()
}

/// Whether the node's parent has had its `_ready`.
fn is_under_ready(node: &Gd<Node>) -> bool {
    raw::look(node, |it| it.parent().is_some_and(raw::Living::is_ready)) == Some(true)
}

fn has_scripts(root: &Gd<Node>) -> bool {
    let mut is_found = false;
    engine::raw::look(root, |root| {
        root.walk(|node| {
            is_found = is_found || node.script().is_some();
            !is_found
        })
    });
    is_found
}
