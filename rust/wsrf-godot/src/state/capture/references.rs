//! The nodes that an actor's variables point at.

use super::{Baseline, Stage};
use crate::engine;
use crate::refs::node_ref::Holder;
use crate::state::value::{NodeRef, Value};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

impl Baseline {
    /// Each variable that leads to a node, with its component. The actor's objects are shown as
    /// lists of what they hold.
    pub fn references(&self) -> impl Iterator<Item = (usize, &StringName, Value)> {
        let (has_nodes, mut seen) = (self.objects.has_nodes(), FxHashSet::default());
        let expanded = self.variables().map(move |(at, name, value)| {
            (
                at,
                name,
                if has_nodes { self.objects.expand(value, &mut seen, 0) } else { value.clone() },
            )
        });
        expanded.filter(|(_, _, value)| value.any(|value| matches!(value, Value::Node(_))))
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (usize, &StringName, &Value)> {
        self.components.iter().enumerate().flat_map(|(at, component)| {
            let held =
                component.captured.held().take_while(|(field, _)| field.stage == Stage::Script);
            held.map(move |(field, value)| (at, &field.name, value))
        })
    }

    /// The nodes outside the actor that it points at.
    pub fn foreign_targets(&self) -> Vec<InstanceId> {
        let mut targets = Vec::new();
        self.visit_foreign(|_, _, target| targets.push(target.id()));
        targets
    }

    /// Has the actor's variables repaired when another actor that they point at respawns.
    pub(super) fn hold_references(&self, fresh: bool) {
        for (at, property, value) in self.variables() {
            if let Value::Object(object) = value
                && !object
                    .row()
                    .is_some_and(|(table, _)| table.is_in_file || self.objects.has(&table))
            {
                object.add_watcher(self.components[at].handle.id(), property);
            }
        }
        self.visit_foreign(|at, property, target| {
            if !target.has_address() {
                target.locate();
            }
            if let Some(holder) = self.components[at].handle() {
                let missed_it = fresh && engine::is_dying(target.id());
                target.add_holder(Holder {
                    node: holder.id(),
                    property: property.clone(),
                    missed_it,
                });
            }
        });
    }

    pub(super) fn leads_outside(&self) -> bool {
        let foreign = self.foreign();
        let tables = self
            .objects
            .tables()
            .filter(|table| self.objects.has_nodes() && self.objects.has_alone(table));
        let in_objects =
            tables.flat_map(|table| table.rows()).flat_map(|row| &*row.contents.values);
        self.variables()
            .map(|(.., value)| value)
            .chain(in_objects)
            .any(|value| value.any(|it| foreign(it).is_some()))
    }

    /// Picks the references to nodes outside the actor.
    fn foreign(&self) -> impl Fn(&Value) -> Option<&NodeRef> + use<'_> {
        let own = LazyCell::new(|| self.positions());
        move |value| match value {
            Value::Node(target) if !own.contains_key(&target.id()) => Some(target),
            _ => None,
        }
    }

    fn visit_foreign(&self, mut see: impl FnMut(usize, &StringName, &NodeRef)) {
        if !self.has_foreign_targets {
            return;
        }
        let foreign = self.foreign();
        for (at, property, value) in self.references() {
            value.visit(&mut |value| {
                foreign(value).into_iter().for_each(|it| see(at, property, it))
            });
        }
    }

    /// Finds the node that has a component's path in a new copy of the actor.
    pub fn counterparts(&self) -> impl Fn(usize, &Gd<Node>) -> Option<Gd<Node>> + use<'_> {
        let paths = LazyCell::new(|| self.paths());
        move |at, actor| {
            let actor = Some(actor).filter(|actor| actor.is_instance_valid())?;
            if at == 0 {
                Some(actor.clone())
            } else {
                crate::refs::address::follow(actor, &paths[at])
            }
        }
    }
}
