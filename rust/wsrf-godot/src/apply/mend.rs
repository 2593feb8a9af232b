//! Points other nodes' references at the nodes that have replaced their targets.

use crate::engine::{self, reflect};
use crate::value::tracked::{self, Holder, Stale};
use crate::value::{self, Tracked, Value};
use crate::world;
use godot::prelude::*;
use wsrf_core::Key;

/// Finds the exported references of the whole scene around a record, once per load of its
/// container. A freed node's id stays in a variable, so it is not too late for that.
pub fn watch_exports(key: Key) {
    let site = world::with(|world| {
        let id = world.ledger.get(key)?.container();
        let site = world.sites.get(&id).filter(|site| site.exported.is_none())?;
        Some((id, engine::node(site.root)?))
    });
    let Some((container, root)) = site else {
        return;
    };
    let is_scene =
        |node: &Gd<Node>| node.get_parent().is_none_or(|parent| parent.get_parent().is_none());
    let may_hold = [VariantType::OBJECT, VariantType::ARRAY, VariantType::DICTIONARY];
    let mut exports = Vec::new();
    engine::walk(&engine::lineage(&root).find(is_scene).unwrap_or(root), |node| {
        for variable in
            reflect::script_of(node).iter().flat_map(|script| reflect::variables(script).to_vec())
        {
            if variable.is_stored() && may_hold.contains(&variable.declared) {
                exports.push((node.clone(), variable.name));
            }
        }
        true
    });
    let mut targets: Vec<Tracked> = Vec::new();
    for (node, property) in exports {
        let live = engine::get(&node, &property);
        for id in value::items_of(&live)
            .iter()
            .chain([&live])
            .filter_map(Variant::object_id_unchecked)
            .filter(|id| !id.is_ref_counted())
        {
            let target = Tracked::new(id);
            target.add_holder(Holder {
                node: node.instance_id_unchecked(),
                property: property.clone(),
                missed_it: false,
            });
            targets.push(target);
        }
    }
    world::with(|world| world.sites.get_mut(&container).map(|site| site.exported = Some(targets)));
}

pub fn mend_references() {
    let stale = tracked::take_stale();
    let moves: rustc_hash::FxHashMap<_, _> =
        stale.iter().map(|stale| (stale.old, stale.new)).collect();
    let mut mended = rustc_hash::FxHashSet::default();
    for Stale { holder, new, .. } in stale {
        // An array that points at a thousand actors is gone through once.
        let Some(node) = engine::node(holder.node)
            .filter(|_| mended.insert((holder.node, holder.property.clone())))
        else {
            continue;
        };
        let live = engine::get(&node, &holder.property);
        let is_null = live.is_nil()
            || (live.get_type() == VariantType::OBJECT && live.object_id_unchecked().is_none());
        let value = match Value::capture(&live) {
            _ if is_null && holder.missed_it => Value::Node(Tracked::new(new)),
            Ok(value) => value.with_nodes(&|old| {
                moves.get(&old.id()).map_or_else(|| old.clone(), |new| Tracked::new(*new))
            }),
            Err(_) => continue,
        };
        value.restore(&node, &holder.property);
    }
}
