//! Puts restored actors back in their order among their siblings.

use super::{check_idle, rename};
use crate::engine::{self, Busy, Handle};
use crate::world::{self, Anchor, Place};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use wsrf_core::Key;
use wsrf_core::siblings::{Sibling, arrange};

/// An actor that the operation may move.
pub struct Placed {
    pub key: Key,
    pub actor: Handle,
    pub place: Place,
}

/// Goes through the children of one parent. It may be called again after [`Busy`].
pub fn restore_order(anchor: &Anchor, actors: &[Placed]) -> Result<(), Busy> {
    let Some(mut parent) = engine::node(anchor.id()) else {
        return Ok(());
    };
    let by_node: FxHashMap<_, _> =
        actors.iter().map(|placed| (placed.actor.id(), placed)).collect();
    let placed = |child: &Gd<Node>| by_node.get(&child.instance_id_unchecked());
    let children: Vec<_> = engine::children(&parent).collect();
    let siblings: Vec<_> = world::with(|world| {
        // An actor from another parent counts its index from there, and so keeps its place among these.
        let after_the_ranked = |index: i32| f64::from(i32::MAX) + f64::from(index) - 0.5;
        let describe = |(index, child)| match placed(child) {
            Some(placed) => Sibling { rank: Some(placed.place.rank), movable: true },
            None => Sibling {
                rank: anchor.rank_of(world, child).or(Some(after_the_ranked(index))),
                movable: false,
            },
        };
        (0..).zip(&children).map(describe).collect()
    });
    let order = (0..).zip(arrange(&siblings));
    for (index, at) in order.skip_while(|&(index, at)| index as usize == at) {
        let child = &children[at];
        // Moving a child runs game code, which may change the others.
        let is_there = parent.is_instance_valid()
            && child.is_instance_valid()
            && child.get_parent().as_ref() == Some(&parent);
        if is_there && index < parent.get_child_count() && child.get_index() != index {
            check_idle(&parent)?;
            parent.move_child(child, index);
        }
    }
    let mut misnamed = Vec::new();
    for (child, placed) in children.iter().filter_map(|child| Some((child, placed(child)?))) {
        let (Some(index), name) = (placed.actor.index(), &placed.place.name) else {
            continue;
        };
        world::data(placed.key, |data| data.index = index);
        if !placed.actor.is_named(name) && engine::own_name(name).is_some() {
            misnamed.push((child, name));
        }
    }
    restore_names(&misnamed);
    Ok(())
}

/// A name may have been another actor's until now, and two may have swapped theirs.
fn restore_names(misnamed: &[(&Gd<Node>, &StringName)]) {
    let wanted: FxHashSet<_> = misnamed.iter().map(|(_, name)| *name).collect();
    for (node, _) in misnamed
        .iter()
        .filter(|(node, _)| node.is_instance_valid() && wanted.contains(&node.get_name()))
    {
        rename(node, &StringName::from(&format!("{}_{}", node.get_name(), node.instance_id())));
    }
    misnamed.iter().for_each(|(node, name)| rename(node, name));
}
