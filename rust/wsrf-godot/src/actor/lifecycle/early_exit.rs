//! Reads a leaving actor before the nodes that code added inside it have left.
//!
//! Children leave the tree in the reverse of the order in which they were added, so these go before
//! the state node, and their `_exit_tree` may undo an effect that belongs to the state. The engine
//! gives no earlier notice. So each such node gets an internal child, which leaves before it does.

use super::state;
use crate::engine::marker_index::ACTORS;
use crate::engine::{self, name};
use crate::world;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wsrf_core::Key;

/// Call for each node without an owner that enters the tree.
pub fn guard(node: &Gd<Node>) {
    let name = name!("WsrfExitGuard");
    let minds_the_tree =
        || node.has_method(name!("_exit_tree")) || node.has_method(name!("_wsrf_capture_state"));
    let is_wanted = engine::raw::script_id(node).is_some()
        && minds_the_tree()
        && !ACTORS.has(node)
        && !node.has_node(&NodePath::from(name))
        && engine::ancestry(node).any(|above| ACTORS.has_explicit(&above));
    if is_wanted {
        let (mut guard, id) = (Node::new_alloc(), node.instance_id());
        guard.set_name(name);
        guard.connect(
            name!("tree_exiting"),
            &Callable::from_fn("WSRF", move |_| read_actor_around(id)),
        );
        node.clone().add_child_ex(&guard).internal(InternalMode::BACK).done();
    }
}

/// The actor around `node`, if it has yet to be read. From now on it counts as read.
fn claim_actor_around(node: &Gd<Node>) -> Option<Key> {
    let mut way_up = engine::ancestry(node).take_while(|above| !above.is_queued_for_deletion());
    let actor = way_up.find(|above| ACTORS.has(above))?;
    world::with(|world| {
        let key = world.key_of(actor.instance_id())?;
        let record = world.records.get(key)?;
        let is_due = record.data.first.as_ref()?.own_nodes.is_enabled()
            && record.nodes()?.state.node()?.is_inside_tree();
        (is_due && world.departures.read_early.insert(key)).then_some(key)
    })
}

fn read_actor_around(node: InstanceId) {
    let Some(node) = engine::node(node) else {
        return;
    };
    let Some(key) = claim_actor_around(&node) else {
        return;
    };
    state::take_exit_state(key, Vec::new());
    // If the state node has not left by then, the node was leaving alone.
    engine::once(&node, name!("tree_exited"), move || {
        if was_read(key) {
            world::with(|world| drop(world.departures.take_exit_state(key)));
        }
    });
}

/// Reads the actors of a level that is about to leave. Any node's exit may change another actor, as
/// a minion's changes the count of its spawner.
pub fn read_level(root: InstanceId) {
    let members =
        |world: &mut world::World| Some(world.records.members(world.containers.at(root)?));
    let actors = world::with(members).unwrap_or_default();
    state::notice_reordering(&actors);
    let has_others = world::with(|world| {
        world
            .records
            .iter()
            .any(|(_, it)| it.has_node() && world.containers.root(it.container()) != Some(root))
    });
    for key in world::by_age(&actors) {
        let is_leaving = world::with(|world| {
            let is_read = |it: &&world::Record| {
                it.has_node() && !crate::actor::implicit::is_forgotten_with_level(world, it)
            };
            let nodes = world.records.get(key).filter(is_read).and_then(|it| it.nodes());
            nodes.is_some_and(|nodes| {
                let way_up = nodes.actor.ancestry(Some(root));
                let is_inside = way_up.last().is_some_and(|(top, _)| *top == root);
                is_inside && way_up.iter().all(|&(node, is_queued)| !is_queued || node == root)
            })
        });
        if is_leaving {
            state::take_exit_state(
                key,
                if has_others { super::ties::listeners_elsewhere(key) } else { Vec::new() },
            );
            world::with(|world| {
                // One that was added after the level's watcher has left already.
                let is_in_tree = world
                    .records
                    .get(key)
                    .and_then(|it| it.nodes()?.state.node())
                    .is_some_and(|it| it.is_inside_tree());
                let was_read = is_in_tree && world.departures.exit_state(key).is_some();
                world.departures.read_early.extend(was_read.then_some(key));
            });
        }
    }
}

/// Whether the actor has been read for the departure that is under way. It answers so only once.
pub(super) fn was_read(key: Key) -> bool {
    world::with(|world| world.departures.read_early.remove(&key))
}
