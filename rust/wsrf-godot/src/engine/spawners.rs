//! Tells which nodes a `MultiplayerSpawner` makes on the orders of another peer.
//!
//! The engine may lack the multiplayer module, so its classes are used by name only.

use super::{ancestry, call, marker_index, name, tree};
use crate::engine::IsA;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// The spawners of which this peer is not the authority. They are searched for only when a node of
/// an online game is asked about, and then once, so keep this no longer than one operation's plan.
#[derive(Default)]
pub struct RemoteSpawners {
    by_parent: OnceCell<FxHashMap<InstanceId, Vec<Gd<Node>>>>,
}

impl RemoteSpawners {
    /// Whether one of them made `node`, or an actor around it.
    pub fn have_made(&self, node: &Gd<Node>) -> bool {
        let is_made = |actor: Gd<Node>| {
            let is_theirs = |parent| self.can_make(&parent, &actor.get_scene_file_path());
            actor.get_owner().is_none()
                && actor.get_parent().is_some_and(is_theirs)
                && is_replicated(&actor)
        };
        is_online(node) && ancestry(node).filter(|it| marker_index::ACTORS.has(it)).any(is_made)
    }

    /// Whether an instance of `scene` under `parent` is for one of them to make.
    pub fn can_make(&self, parent: &Gd<Node>, scene: &GString) -> bool {
        let makes_it = |spawner: &Gd<Node>| {
            let count = call(spawner, name!("get_spawnable_scene_count"), &[]).to::<i64>();
            let listed = |at: i64| call(spawner, name!("get_spawnable_scene"), &[at.to_variant()]);
            // Nothing tells what a spawn function makes.
            call(spawner, name!("get_spawn_function"), &[]).to::<Callable>().is_valid()
                || (0..count).any(|at| listed(at).stringify() == *scene)
        };
        is_online(parent) && {
            let spawners = self.by_parent.get_or_init(find).get(&parent.instance_id());
            spawners.is_some_and(|spawners| spawners.iter().any(makes_it))
        }
    }
}

/// Whether the node is in a game that has other peers.
pub fn is_online(node: &Gd<Node>) -> bool {
    let multiplayer = node.get_multiplayer();
    multiplayer.is_some_and(|it| it.has_multiplayer_peer() && !it.get_peers().is_empty())
}

/// No method tells which nodes a spawner made, but the engine watches each of them leave the tree.
fn is_replicated(node: &Gd<Node>) -> bool {
    super::signals::listeners(node.instance_id(), name!("tree_exited")).iter().any(|link| {
        let listener = link.callable.object();
        listener.is_some_and(|listener| listener.is_a("SceneReplicationInterface"))
    })
}

fn find() -> FxHashMap<InstanceId, Vec<Gd<Node>>> {
    let mut by_parent = FxHashMap::<_, Vec<_>>::default();
    let Some(root) = tree().and_then(|tree| tree.get_root()) else {
        return by_parent;
    };
    let spawners = root.find_children_ex("*").type_("MultiplayerSpawner").owned(false).done();
    for spawner in spawners.iter_shared() {
        let path = call(&spawner, name!("get_spawn_path"), &[]).to::<NodePath>();
        let is_remote = is_online(&spawner) && !spawner.is_multiplayer_authority();
        if let Some(parent) = spawner.get_node_or_null(&path).filter(|_| is_remote) {
            by_parent.entry(parent.instance_id()).or_default().push(spawner);
        }
    }
    by_parent
}
