//! With `wsrf/tracking/everything`, the nodes that have no state node are *implicit* actors: saves
//! hold them, no reset selects them, and a level that is left forgets them.
//!
//! Each has a hidden state node, so that all else treats it as it does any actor.

mod choose;
pub mod game_pause;
pub mod ignored;
pub mod pause_menus;

use crate::actor::lifecycle::{departure, registration};
use crate::api::WsrfStateNode;
use crate::engine::marker_index::ACTORS;
use crate::engine::{self, name, signals};
use crate::runtime::runtime;
use crate::world::{self, Record, World};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::ContainerId;

pub const SETTING: &str = "wsrf/tracking/everything";

crate::runtime::part! {
    /// What is known of the nodes that have no state node.
    pub struct Memory {
        is_on: bool,
        game_pause: game_pause::GamePause,
        ignored: ignored::Ignored,
        pause_menus: pause_menus::PauseMenus,
        /// The levels that have left the tree, and whose roots were not freed when last seen.
        left: Vec<(ContainerId, InstanceId)>,
    }
}

#[inline]
pub fn is_on() -> bool {
    runtime().implicit.is_on.get()
}

/// Call as the subsystem enters the tree. The autoloads before it have entered already.
pub fn start(window: &Gd<Node>) {
    if engine::setting(SETTING).booleanize() {
        runtime().implicit.is_on.set(true);
        ignored::read_setting();
        crate::actor::set_up::listen();
        engine::children(window).filter(engine::in_tree).for_each(|it| track(&it));
    }
}

/// Call for each node that enters the tree. Its children have not entered yet.
pub fn note_added(node: &Gd<Node>) {
    if is_on() {
        pause_menus::note_added(node);
        // A node that has an owner came with that, or has been here before.
        if engine::Handle::of(node).owner().is_none() && !node.is_node_ready() {
            track(node);
        }
    }
}

/// Call when no node is busy. A scene that the game adds by itself is made current only later.
pub fn track_current_scene() {
    let scene = is_on().then(engine::current_scene).flatten();
    scene.iter().filter(|it| !ACTORS.has(it)).for_each(track);
}

fn track(top: &Gd<Node>) {
    if let Some(parent) = top.get_parent() {
        track_under(top, &parent);
    }
}

/// Makes implicit actors of `top` and the nodes below it, as far as they are to be. `parent` is the
/// one that it has, or is about to get.
pub fn track_under(top: &Gd<Node>, parent: &Gd<Node>) {
    if is_on() {
        // Only `top` can be in the tree yet, and it must find the others marked as it registers.
        choose::actors(top, parent).iter().rev().for_each(add_state_node);
    }
}

pub fn add_state_node(actor: &Gd<Node>) {
    let (state, mut tree) =
        (WsrfStateNode::new_implicit(), engine::tree().filter(|_| actor.is_inside_tree()));
    let mut actor = actor.clone();
    let was_blocking =
        [actor.is_blocking_signals(), tree.as_ref().is_some_and(|it| it.is_blocking_signals())];
    actor.set_block_signals(true);
    tree.iter_mut().for_each(|it| it.set_block_signals(true));
    actor.add_child_ex(&state).internal(InternalMode::BACK).done();
    tree.iter_mut().for_each(|it| it.set_block_signals(was_blocking[1]));
    if actor.is_instance_valid() {
        actor.set_block_signals(was_blocking[0]);
    }
}

/// Call as a hidden state node enters or leaves. Its parent is about to emit `signal` for it, which
/// the game must not hear.
pub fn hide_from_listeners(state: &Gd<Node>, signal: &StringName) {
    let is_heard =
        |it: &Gd<Node>| engine::Handle::of(it).has_listeners(signal) && !it.is_blocking_signals();
    if let Some(parent) = engine::raw::parent(state).filter(is_heard) {
        let links = signals::listeners(parent.instance_id(), signal);
        links.iter().for_each(signals::Link::mute);
        engine::once(&parent, signal, move || links.iter().for_each(signals::Link::unmute));
    }
}

/// `top` and the nodes below it stop being implicit actors: they are ignored, or `top` has got a
/// state node whose components they are.
pub fn release(top: &Gd<Node>) {
    engine::walk(top, |node| {
        let marker = ACTORS.of(node.instance_id_unchecked()).filter(|it| it.is_implicit);
        if let Some(state) = marker.and_then(|it| engine::node(it.node)) {
            if let Some(key) = world::with(|world| world.key_of_state(state.instance_id())) {
                departure::withdraw(key);
            }
            world::with(|world| world.registry.remove(state.instance_id()));
            ACTORS.remove(Some(node.instance_id()), state.instance_id());
            WsrfStateNode::retire(&state);
        }
        is_on()
    });
}

/// Whether nothing need be read of the actor as its level leaves. A game that loads and then changes
/// the scene by itself means the new copy to be as saved.
pub fn is_forgotten_with_level(world: &World, record: &Record) -> bool {
    let frame = || godot::classes::Engine::singleton().get_process_frames();
    record.is_implicit() && !world.containers.is_just_loaded(record.container(), frame())
}

pub fn note_left(level: ContainerId, root: InstanceId) {
    if is_on() {
        runtime().implicit.left.with(|left| left.push((level, root)));
    }
}

/// Forgets the implicit actors of the levels that have been freed. One that is kept off the tree
/// may come back with the same nodes.
pub fn forget_freed_levels() {
    if !is_on() {
        return;
    }
    let is_over = |&mut (level, root): &mut (ContainerId, InstanceId)| {
        !engine::raw::is_alive(root) || world::with(|world| world.records.is_loaded(level))
    };
    for (level, _) in
        runtime().implicit.left.with(|left| Vec::from_iter(left.extract_if(.., is_over)))
    {
        if !world::with(|world| world.records.is_loaded(level)) {
            forget(level);
        }
    }
}

/// Call for a level whose last copy will not come back. What a load has brought for the next stays.
pub fn forget(level: ContainerId) {
    let keys = world::with(|world| {
        let is_due = is_on() && world.containers.saved(level).is_none();
        let mut keys = if is_due { world.records.members(level) } else { Vec::new() };
        keys.retain(|&key| world.records.get(key).is_some_and(Record::is_implicit));
        keys
    });
    keys.into_iter().for_each(registration::unregister);
}

/// Whether a save may spawn the scene at `path` as an actor.
pub fn can_be_spawned(path: &str) -> bool {
    crate::build::is_actor_scene(path).is_some_and(|it| it || (is_on() && !ignored::is_scene(path)))
}

/// The signal of its parent that tells of a node's entry, and the one that tells of its exit.
pub fn child_signals() -> [&'static StringName; 2] {
    [name!("child_entered_tree"), name!("child_exiting_tree")]
}
