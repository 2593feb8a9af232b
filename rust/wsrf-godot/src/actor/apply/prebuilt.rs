//! Gives a new actor's exported references their targets before it enters the tree. Of two actors
//! that point at each other, one is built early for that, and waits here.

use crate::build::Built;
use crate::engine::{self, reflect};
use crate::state::value::{self, NodeRef, Value};
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use wsrf_core::Key;

/// The actors that have been built and have not entered the tree yet.
#[derive(Default)]
pub struct PrebuiltActors {
    /// The old nodes of the actors that are due, each with its record and its component.
    due: FxHashMap<InstanceId, (Key, usize)>,
    waiting: FxHashMap<Key, Built>,
}

impl PrebuiltActors {
    pub fn new(due: FxHashMap<InstanceId, (Key, usize)>) -> Self {
        Self { due, waiting: FxHashMap::default() }
    }

    pub(super) fn build(&mut self, key: Key) -> Result<Built, crate::build::BuildError> {
        let waiting = self.waiting.remove(&key).filter(|built| built.root.is_instance_valid());
        let built = waiting.map_or_else(|| build(key), Ok)?;
        if !self.due.is_empty() {
            self.point_exports(key, &built.root);
        }
        Ok(built)
    }

    fn point_exports(&mut self, key: Key, root: &Gd<Node>) {
        let Some(first_baseline) = world::data(key, |data| data.first.clone()).flatten() else {
            return;
        };
        let counterpart = first_baseline.baseline.counterparts();
        for (at, property, value) in first_baseline.baseline.references() {
            let node = counterpart(at, root);
            let is_exported = |node: &Gd<Node>| {
                let variables = reflect::script_of(node).map(|script| reflect::variables(&script));
                variables.is_some_and(|all| {
                    all.iter().any(|one| one.name == *property && one.is_stored())
                })
            };
            if let Some(node) = node.filter(is_exported)
                && let Some(filled) =
                    self.fill(key, &value, &engine::variables::read(&node, property))
            {
                engine::set(&node, property, &filled);
            }
        }
    }

    /// `live`, with a node wherever it lacks the one that the baseline has. `None` if it lacks none.
    fn fill(&mut self, own: Key, baseline: &Value, live: &Variant) -> Option<Variant> {
        match baseline {
            Value::Node(target)
                if matches!(live.get_type(), VariantType::NIL | VariantType::OBJECT) =>
            {
                let lacks = live.object_id_unchecked().is_none_or(engine::is_dying);
                Some(lacks.then(|| self.successor(own, target))??.to_variant())
            }
            Value::Array(items) | Value::Dictionary(items) => {
                let old =
                    Some(value::items_of(live)).filter(|old| old.len() == items.values.len())?;
                let new: Vec<_> = items
                    .values
                    .iter()
                    .zip(&old)
                    .map(|(item, live)| self.fill(own, item, live))
                    .collect();
                let is_changed = new.iter().any(Option::is_some);
                let items = new.into_iter().zip(old).map(|(new, old)| new.unwrap_or(old));
                is_changed.then(|| value::filled(&value::emptied(live), items))
            }
            _ => None,
        }
    }

    fn successor(&mut self, own: Key, target: &NodeRef) -> Option<Gd<Node>> {
        if !engine::is_dying(target.id()) {
            return target.node();
        }
        let (key, component) = *self.due.get(&target.id()).filter(|(key, _)| *key != own)?;
        if let Entry::Vacant(place) = self.waiting.entry(key) {
            place.insert(build(key).ok()?);
        }
        let first_baseline = world::data(key, |data| data.first.clone())??;
        let counterpart = first_baseline.baseline.counterparts();
        counterpart(component, &self.waiting[&key].root)
    }
}

fn build(key: Key) -> Result<Built, crate::build::BuildError> {
    world::data(key, |data| data.blueprint.clone()).unwrap_or_default().build()
}

/// Frees the actors that were built early and then could not enter the tree.
impl Drop for PrebuiltActors {
    fn drop(&mut self) {
        let roots = self.waiting.drain().map(|(_, built)| built.root);
        roots
            .filter(|root| root.is_instance_valid() && root.get_parent().is_none())
            .for_each(Gd::free);
    }
}
