//! The nodes that an actor has made in advance and keeps outside the tree, as in a pool of arrows.

use super::Baseline;
use crate::engine::{self, Birth, marker_index, variables};
use crate::refs::{NodeRef, successors};
use crate::state::value::{self, LiveKey, Value};
use godot::prelude::*;
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct Spare {
    pub place: SparePlace,
    node: NodeRef,
}

/// Where set-up has put a spare node.
#[derive(Clone, PartialEq)]
pub struct SparePlace {
    pub component: u32,
    pub variable: StringName,
    /// How many spare nodes come before it in that variable.
    pub nth: u32,
}

impl Baseline {
    fn is_spare(&self, node: InstanceId) -> bool {
        let is_loose = |node: Gd<Node>| {
            node.get_parent().is_none()
                && !node.is_inside_tree()
                && !marker_index::ACTORS.has(&node)
        };
        Birth::of(node) > Birth::of(self.components[0].handle.id())
            && engine::node(node).is_some_and(is_loose)
    }

    /// The spare nodes that a variable leads to now, in their order.
    fn spares_in(&self, component: u32, variable: &StringName) -> Vec<InstanceId> {
        let holder = self.components[component as usize].node();
        let mut waiting = Vec::from_iter(holder.map(|it| variables::read(&it, variable)));
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(live) = waiting.pop() {
            match LiveKey::of(&live).or(live.object_id_unchecked().map(LiveKey::Object)) {
                Some(key) if !seen.insert(key) => {}
                Some(LiveKey::Object(id)) if !id.is_ref_counted() => {
                    found.extend(self.is_spare(id).then_some(id))
                }
                Some(_) => waiting.extend(value::live_values(&live, true).into_iter().rev()),
                None => {}
            }
        }
        found
    }

    pub(super) fn find_spares(&self) -> Box<[Spare]> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        // A data node may be one that waits for its turn in the tree, as a state of a machine does.
        let has_data_nodes = self.objects.has_data_nodes();
        let has_spares = |value: &Value| {
            value.any(|it| matches!(it, Value::Node(node) if self.is_spare(node.id())))
        };
        let holders = self.references().filter(|(.., value)| has_spares(value));
        let holders = holders.map(|(component, variable, _)| (component, variable));
        let of_objects = self.variables().filter(|(.., it)| has_data_nodes && it.needs_rebinding());
        let mut holders = Vec::from_iter(holders.chain(of_objects.map(|it| (it.0, it.1))));
        holders.sort_by_key(|(component, _)| *component);
        for (component, variable) in holders {
            let nodes = (0..)
                .zip(self.spares_in(component as u32, variable))
                .filter(|(_, node)| seen.insert(*node));
            all.extend(nodes.map(|(nth, node)| Spare {
                place: SparePlace { component: component as u32, variable: variable.clone(), nth },
                node: NodeRef::new(node),
            }));
        }
        all.into()
    }

    /// Call once the components are bound to new nodes, which have made their own.
    pub(super) fn follow_spares(&self) {
        let is_same_variable = |a: &Spare, b: &Spare| {
            (a.place.component, &a.place.variable) == (b.place.component, &b.place.variable)
        };
        for spares in self.spares.chunk_by(is_same_variable) {
            let new = self.spares_in(spares[0].place.component, &spares[0].place.variable);
            for (old, &new) in
                spares.iter().filter_map(|it| Some((it.node.id(), new.get(it.place.nth as usize)?)))
            {
                successors::note_node(old, new);
            }
        }
    }

    pub fn place_of_spare(&self, node: InstanceId) -> Option<SparePlace> {
        Some(self.spares.iter().find(|it| it.node.id() == node)?.place.clone())
    }

    pub fn spare_at(&self, place: &SparePlace) -> Option<Gd<Node>> {
        self.spares.iter().find(|it| it.place == *place)?.node.node()
    }

    /// What a save calls each one. No node can have such a path.
    pub fn spare_paths(&self) -> impl Iterator<Item = (String, InstanceId)> {
        let paths = if self.spares.is_empty() { Default::default() } else { self.paths() };
        self.spares.iter().map(move |Spare { place, node }| {
            (
                format!("{}:{}:{}", paths[place.component as usize], place.variable, place.nth),
                node.id(),
            )
        })
    }
}
