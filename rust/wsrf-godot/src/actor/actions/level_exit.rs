//! Tells that a level is about to leave the tree, while all of its nodes are still there.
//!
//! The engine gives no such signal. Children leave before their parent, and an actor that is leaving
//! cannot tell whether its level leaves too or it is only being moved. But children leave in the
//! reverse of the order they were added in. So each level gets an internal child that is added last.

use super::action::{self, Reach};
use super::from_set_up;
use super::remains::Left;
use super::{deferred_calls, ending, finish, remains};
use crate::actor::lifecycle::{early_exit, refused};
use crate::engine::internals::NextScene;
use crate::engine::{self, marker_index, name};
use crate::runtime::runtime;
use crate::world;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;
use wsrf_core::{ContainerKind, Key};

const WATCHER: &str = "WsrfExitWatcher";

#[derive(Default)]
pub struct Exits {
    /// The roots of levels that wait for their watcher.
    unwatched: FxHashSet<InstanceId>,
    /// The root of the level whose actions are being finished as it leaves.
    leaving_level: Option<InstanceId>,
    /// The root of the level whose scripts are being asked for their state as it leaves.
    guarded_level: Option<InstanceId>,
}

fn with_memory<T>(work: impl FnOnce(&mut Exits) -> T) -> T {
    runtime().actions.exits.with(work)
}

pub fn is_finishing_level() -> bool {
    with_memory(|memory| memory.leaving_level.is_some())
}

/// Finishes the actions of a level's actors, and takes their state.
fn before_leaving(level: InstanceId, watcher: InstanceId) {
    let actors = world::with(|world| {
        let mut actors = world.records.members(world.containers.at(level)?);
        let is_remembered = |it: &world::Record| it.outlives_its_node() && !it.is_implicit();
        actors.retain(|&key| world.records.get(key).is_some_and(is_remembered));
        Some(actors)
    });
    let actors = actors.unwrap_or_default();
    let find = || {
        let found = action::find(&actors, Reach::Present);
        found.iter().for_each(ending::keep_state);
        found
    };
    let outer = with_memory(|memory| memory.leaving_level.replace(level));
    let found = from_set_up::only_plays(find());
    let left = match found.is_empty() {
        true => Left::Nothing,
        // The state that is about to be loaded takes the place of this one, so nothing is lost.
        false if crate::ops::slots::is_continuing() => Left::All,
        false => Left::Long,
    };
    let has_short = !finish::short(found).is_empty();
    with_memory(|memory| memory.leaving_level = outer);
    if has_short {
        with_memory(|memory| memory.leaving_level = Some(level));
        let busy = actors.clone();
        let finish = move || {
            finish::finish(&busy, |_| true);
            busy
        };
        let finish = move || deferred_calls::keeping_their_changes(finish);
        // A change of scene would take the level out a second time, and the engine would crash. A
        // busy window refuses that, and the scene goes at the end of the frame instead.
        let finish =
            move || guarding_children(level, || engine::refused_nodes::freeing_them(finish));
        match engine::node(level).and_then(|root| root.get_parent()) == window() {
            true => finish(),
            false => engine::tree_busy::with_busy_window(finish),
        }
        with_memory(|memory| memory.leaving_level = outer);
        free_overruled_scene(level);
        if let Some((root, watcher)) = engine::node(level).zip(engine::node(watcher)) {
            refused::remember(&root, &watcher);
        }
        find();
    }
    finish::take_save_of(level);
    crate::ops::slots::take_before_scene_leaves();
    let as_left =
        Vec::from_iter(actors.iter().copied().filter(|&actor| world::returns_as_left(actor)));
    let read = || remains::reading(&as_left, left, || early_exit::read_level(level));
    let runs_game_code =
        |it: &world::Record| it.data.first.as_ref().is_some_and(|it| it.baseline.has_interface);
    if actors.iter().any(|&actor| world::is(actor, runs_game_code)) {
        let outer = with_memory(|memory| memory.guarded_level.replace(level));
        guarding_children(level, read);
        with_memory(|memory| memory.guarded_level = outer);
    } else {
        read();
    }
}

/// A finishing action may have asked for a change of scene in the middle of another. The engine goes
/// on with the first, and forgets the scene of the second without freeing it.
fn free_overruled_scene(level: InstanceId) {
    let next = engine::tree().and_then(|tree| NextScene::after(tree.instance_id(), level));

    if let Some((next, asked_for)) = next.and_then(|it| Some((it, it.get()?))) {
        engine::defer(move || {
            let scene = engine::node(asked_for).filter(|_| next.get() != Some(asked_for));
            scene.filter(|it| it.get_parent().is_none()).into_iter().for_each(Gd::free);
        });
    }
}

/// Call when an actor has entered the tree, or been moved. It may have been added after the level's watcher.
pub fn watch_level_of(actor: Key) {
    let level_of = |world: &mut world::World| {
        let record = world.records.get(actor)?;
        let is_remembered = !record.is_resettable()
            || world.records.kind_of(record.container()) == Some(ContainerKind::Level);
        world.root_of(actor).filter(|_| is_remembered)
    };
    let Some(level) = world::with(level_of) else {
        return;
    };
    // In a deferred call no node is busy with its children.
    if with_memory(|memory| memory.unwatched.insert(level) && memory.unwatched.len() == 1) {
        Callable::from_fn("WSRF", |_| add_watchers()).call_deferred(&[]);
    }
}

fn add_watchers() {
    let levels = with_memory(|memory| std::mem::take(&mut memory.unwatched));
    let Some(window) = window() else {
        return;
    };
    let levels = levels.into_iter().filter_map(engine::node);
    for level in levels.filter(|level| level.is_inside_tree() && *level != window) {
        let id = level.instance_id();
        let mut watcher = add_watcher(&level);
        let watcher_id = watcher.instance_id();
        let on_exit = move |_: &[&Variant]| {
            if !is_quitting() {
                before_leaving(id, watcher_id);
                world::with(|world| world.departures.begin_level(id, watcher_id));
            }
        };
        watcher.connect(name!("tree_exiting"), &Callable::from_fn("WSRF", on_exit));
    }
    add_watcher(&window);
}

/// The game's own listeners are not told of this node.
fn add_watcher(parent: &Gd<Node>) -> Gd<Node> {
    let mut watcher = Node::new_alloc();
    watcher.set_name(WATCHER);
    let swap = || {
        if let Some(mut old) = parent.get_node_or_null(WATCHER) {
            old.set_block_signals(true);
            old.free();
        }
        parent.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
    };
    engine::without_signals(&parent.get_tree(), || engine::without_signals(parent, swap));
    watcher
}

/// Call as a state node is freed inside the tree. Returns whether that is because game code which WSRF runs
/// has called `free()` on a child of the level's root. The root cannot let go of a child while it
/// leaves, and the engine would crash on the freed one. So the actor is queued for deletion instead.
pub fn postpone_free(state: &Gd<Node>) -> bool {
    let level = with_memory(|memory| memory.leaving_level.or(memory.guarded_level));
    let is_level = |parent: Gd<Node>| Some(parent.instance_id()) == level;
    let actor = state.get_parent().filter(|actor| actor.get_parent().is_some_and(is_level));
    actor.map(queue_instead).is_some()
}

/// Runs `work`, in which `free()` on a child of the leaving root becomes `queue_free()`, for the
/// reason that [`postpone_free`] gives. A node that is not an actor gets a child to notice that.
fn guarding_children(level: InstanceId, work: impl FnOnce()) {
    let Some((root, tree)) = engine::node(level).zip(engine::tree()) else {
        return work();
    };
    let is_guarding = Rc::new(Cell::new(true));
    let add_guard = |mut child: Gd<Node>| {
        let mut guard = Node::new_alloc();
        let on_free = KeepParent { parent: child.instance_id(), is_guarding: is_guarding.clone() };
        // A node that has left the tree emits nothing as it is freed, but it drops its metadata.
        let holder = Callable::from_fn("WSRF", move |_| _ = &on_free);
        guard.set_meta(name!("_wsrf_guard"), &holder.to_variant());
        engine::without_signals(&child.clone(), || {
            child.add_child_ex(&guard).internal(InternalMode::BACK).done();
        });
        guard
    };
    let children = engine::children(&root).filter(|child| !marker_index::ACTORS.has(child));
    let guards: Vec<_> = engine::without_signals(&tree, || children.map(add_guard).collect());
    work();
    is_guarding.set(false);
    engine::without_signals(&tree, || {
        for guard in guards.into_iter().filter(Gd::is_instance_valid) {
            guard.get_parent().inspect(|child| engine::without_signals(child, || guard.free()));
        }
    });
}

/// It is dropped while its parent is being freed, which can still be cancelled then.
struct KeepParent {
    parent: InstanceId,
    is_guarding: Rc<Cell<bool>>,
}

impl Drop for KeepParent {
    fn drop(&mut self) {
        engine::node(self.parent)
            .filter(|_| self.is_guarding.get())
            .into_iter()
            .for_each(queue_instead);
    }
}

fn queue_instead(mut node: Gd<Node>) {
    node.cancel_free();
    node.queue_free();
}

fn window() -> Option<Gd<Node>> {
    Some(engine::tree()?.get_root()?.upcast())
}

/// The window's own watcher leaves only when the game quits, and then before any level.
fn is_quitting() -> bool {
    let watcher = window().and_then(|window| window.get_node_or_null(WATCHER));
    watcher.is_some_and(|watcher| !watcher.is_inside_tree())
}
