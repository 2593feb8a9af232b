//! Tells that a level is about to leave the tree, while all of its nodes are still there.
//!
//! The engine gives no such signal. Children leave before their parent, and an actor that is leaving
//! cannot tell whether its level leaves too or it is only being moved. But children leave in the
//! reverse of the order they were added in. So each level gets an internal child that is added last.

use super::with_memory;
use crate::engine::{self, name};
use crate::{defaults, world};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::{ContainerKind, Key};

const WATCHER: &str = "WsrfExitWatcher";

/// Call when an actor has entered the tree, or been moved. It may have been added after the level's watcher.
pub fn watch_level_of(actor: Key) {
    let level_of = |world: &mut world::World| {
        let kind = world.records.kind_of(world.records.get(actor)?.container());
        world.root_of(actor).filter(|_| kind == Some(ContainerKind::Level))
    };
    let Some(level) = defaults::get().finishes_actions.then(|| world::with(level_of)).flatten()
    else {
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
                let outer = with_memory(|memory| memory.leaving_level.replace(id));
                super::finish_before_leaving(id);
                with_memory(|memory| memory.leaving_level = outer);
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

/// Call as a state node is freed inside the tree. Returns whether that is because a finishing action
/// has called `free()` on a child of the level's root. The root cannot let go of a child while it
/// leaves, and the engine would crash on the freed one. So the actor is queued for deletion instead.
pub fn postpone_free(state: &Gd<Node>) -> bool {
    let level = with_memory(|memory| memory.leaving_level);
    let is_level = |parent: Gd<Node>| Some(parent.instance_id()) == level;
    let actor = state.get_parent().filter(|actor| actor.get_parent().is_some_and(is_level));
    actor.is_some_and(|mut actor| {
        actor.cancel_free();
        actor.queue_free();
        true
    })
}

fn window() -> Option<Gd<Node>> {
    Some(engine::tree()?.get_root()?.upcast())
}

/// The window's own watcher leaves only when the game quits, and then before any level.
fn is_quitting() -> bool {
    let watcher = window().and_then(|window| window.get_node_or_null(WATCHER));
    watcher.is_some_and(|watcher| !watcher.is_inside_tree())
}
