//! Points other nodes' references at the nodes that have replaced their targets.

use crate::engine::{self, Handle, reflect};
use crate::value::node_ref::{self, Holder, Stale};
use crate::value::{self, NodeRef, Value};
use crate::world::{self, Watched};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// These find their target by its path once, and hold on to it.
const PATH_HOLDERS: [(&str, &[&str]); 4] = [
    ("Joint3D", &["node_a", "node_b"]),
    ("Joint2D", &["node_a", "node_b"]),
    ("RemoteTransform3D", &["remote_path"]),
    ("RemoteTransform2D", &["remote_path"]),
];

/// Finds the exported references in the world, once for each load of a container. A freed node's
/// id stays in a variable, so a respawn is not too late for that.
pub fn watch_exports() {
    for container in world::with(|world| world.containers.take_unwatched()) {
        let loaded = world::with(|world| {
            world.containers.get(container).and_then(|loaded| engine::node(loaded.root))
        });
        let watched = loaded.map(|root| watch(&root));
        world::with(|world| {
            Some(std::mem::replace(&mut world.containers.get_mut(container)?.watched, watched?))
        });
    }
}

fn watch(root: &Gd<Node>) -> Watched {
    let may_hold = [VariantType::OBJECT, VariantType::ARRAY, VariantType::DICTIONARY];
    let (mut watched, mut exports) = (Watched::default(), Vec::new());
    let mut path_holders = FxHashMap::default();
    engine::walk(root, |node| {
        if node != root && world::with(|world| world.containers.at(node.instance_id()).is_some()) {
            return false;
        }
        let variables =
            reflect::script_of(node).map(|script| reflect::variables(&script)).unwrap_or_default();
        let exported = variables
            .iter()
            .filter(|variable| variable.is_stored() && may_hold.contains(&variable.declared));
        exports.extend(exported.map(|variable| (node.clone(), variable.name.clone())));
        let paths = path_holders
            .entry(Handle::of(node).class())
            .or_insert_with(|| PATH_HOLDERS.iter().find(|(class, _)| node.is_class(*class)));
        watched
            .path_holders
            .extend(paths.map(|(_, paths)| (NodeRef::new(node.instance_id()), *paths)));
        true
    });
    for (node, property) in exports {
        let live = engine::get(&node, &property);
        let items = value::items_of(&live);
        for id in items
            .iter()
            .chain([&live])
            .filter_map(Variant::object_id_unchecked)
            .filter(|id| !id.is_ref_counted())
        {
            let target = NodeRef::new(id);
            target.add_holder(Holder {
                node: node.instance_id_unchecked(),
                property: property.clone(),
                missed_it: false,
            });
            watched.targets.push(target);
        }
    }
    watched
}

/// Has the joints and remote transforms whose path leads into a `respawned` actor find their target again.
pub fn repair_paths(respawned: &FxHashSet<InstanceId>) {
    let holders: Vec<_> = world::with(|world| {
        world
            .containers
            .iter()
            .flat_map(|(_, loaded)| loaded.watched.path_holders.clone())
            .collect()
    });
    for (holder, property) in
        holders.iter().flat_map(|(holder, paths)| paths.iter().map(move |path| (holder, path)))
    {
        let Some(holder) = holder.node().filter(|holder| holder.is_inside_tree()) else {
            continue;
        };
        let property = StringName::from(*property);
        let path = engine::get(&holder, &property);
        let target = path
            .try_to::<NodePath>()
            .ok()
            .filter(|path| !path.is_empty())
            .and_then(|path| holder.get_node_or_null(&path));
        if target.is_some_and(|target| {
            engine::ancestry(&target).any(|node| respawned.contains(&node.instance_id()))
        }) {
            engine::set(&holder, &property, &NodePath::default().to_variant());
            engine::set(&holder, &property, &path);
        }
    }
}

pub fn repair_references() {
    let stale = node_ref::take_stale();
    let moves: FxHashMap<_, _> = stale.iter().map(|stale| (stale.old, stale.new)).collect();
    let mut repaired = FxHashSet::default();
    for Stale { holder, new, .. } in stale {
        // An array that points at a thousand actors is gone through once.
        let Some(node) = engine::node(holder.node)
            .filter(|_| repaired.insert((holder.node, holder.property.clone())))
        else {
            continue;
        };
        let live = engine::get(&node, &holder.property);
        let is_null = live.is_nil()
            || (live.get_type() == VariantType::OBJECT && live.object_id_unchecked().is_none());
        let value = match Value::capture(&live) {
            _ if is_null && holder.missed_it => Value::Node(NodeRef::new(new)),
            Ok(value) => value.with_nodes(&|old| {
                Value::Node(
                    moves.get(&old.id()).map_or_else(|| old.clone(), |new| NodeRef::new(*new)),
                )
            }),
            Err(_) => continue,
        };
        value.restore(&node, &holder.property);
    }
}
