//! A state of an actor, told as what differs from its first baseline.

use super::{Baseline, Component, builtin};
use crate::refs::connection::Connection;
use crate::state::value::table::Row;
use crate::state::value::{ObjectChanges, Value};
use godot::prelude::*;

#[derive(Clone, Default)]
pub struct Delta {
    /// Sorted by component, then field.
    pub changes: Vec<Change>,
    /// Sorted. Components that are gone, with those that went along.
    pub missing: Vec<u32>,
    /// Sorted. Components that have another parent, each with that parent.
    pub moved: Vec<(u32, u32)>,
    /// Sorted. The baseline's connections that are disconnected.
    pub cut: Vec<u32>,
    /// The connections to it that play has made.
    pub connected: Vec<Connection>,
    /// What the objects hold that have changed or are new.
    pub objects: ObjectChanges,
}

#[derive(Clone)]
pub struct Change {
    pub component: u32,
    pub field: u32,
    pub value: Value,
    /// Of the capturer that made the value.
    pub version: u32,
}

impl Change {
    pub(super) fn place(&self) -> (usize, usize) {
        (self.component as usize, self.field as usize)
    }
}

impl Delta {
    /// Takes the values, objects and connections of `newer` in place of its own.
    pub fn merge(&mut self, mut newer: Self) {
        self.changes.retain(|change| newer.change(change.place().0, change.place().1).is_none());
        self.changes.append(&mut newer.changes);
        self.connected.append(&mut newer.connected);
        for Row { object, contents } in self.objects.rows() {
            newer.objects.insert(object.clone(), contents.clone());
        }
        self.objects = newer.objects;
        self.sort();
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.is_only_values()
    }

    /// Whether only values differ.
    pub fn is_intact(&self) -> bool {
        self.missing.is_empty()
            && self.moved.is_empty()
            && self.cut.is_empty()
            && self.connected.is_empty()
    }

    /// Whether only the values of components differ.
    pub fn is_only_values(&self) -> bool {
        self.is_intact() && self.objects.is_empty()
    }

    pub(super) fn is_cut(&self, connection: u32) -> bool {
        self.cut.binary_search(&connection).is_ok()
    }

    pub fn change(&self, component: usize, field: usize) -> Option<&Change> {
        let key = |change: &Change| (change.component as usize, change.field as usize);
        self.changes.binary_search_by_key(&(component, field), key).ok().map(|at| &self.changes[at])
    }

    pub(super) fn touches(&self, component: usize) -> bool {
        self.changes.binary_search_by_key(&component, |change| change.component as usize).is_ok()
    }

    /// A bit for each stage in which it changes a field of that component.
    pub(super) fn stages(&self, at: usize, component: &Component) -> u16 {
        let start = self.changes.partition_point(|change| (change.component as usize) < at);
        let own = self.changes[start..].iter().take_while(|change| change.component as usize == at);
        let fields = &component.captured.layout.fields;
        own.fold(0, |stages, change| stages | fields[change.field as usize].stage.bit())
    }

    pub fn lacks(&self, component: usize) -> bool {
        self.missing.binary_search(&(component as u32)).is_ok()
    }

    pub(super) fn parent_of(&self, at: usize, component: &Component) -> usize {
        let moved = self.moved.binary_search_by_key(&at, |(moved, _)| *moved as usize);
        moved.map_or(component.parent, |moved| self.moved[moved].1) as usize
    }

    /// Puts the actor's own transform back to what it is in `home`.
    pub fn take_placement_from(&mut self, baseline: &Baseline, home: &Self) {
        let fields = &baseline.components[0].captured.layout.fields;
        let is_placement = |change: &Change| {
            change.component == 0 && builtin::is_placement(&fields[change.field as usize])
        };
        self.changes.retain(|change| !is_placement(change));
        self.changes.extend(home.changes.iter().filter(|change| is_placement(change)).cloned());
        self.sort();
    }

    pub fn shift(&mut self, baseline: &Baseline, offset: &Variant) {
        let value = |at| self.change(0, at).map(|change| change.value.clone());
        for (at, moved) in builtin::shifted(&baseline.components[0].captured, value, offset) {
            let change = self
                .changes
                .iter_mut()
                .find(|change| (change.component, change.field) == (0, at as u32));
            if let Some(change) = change {
                change.value = Value::Plain(moved.clone());
            }
        }
    }

    pub fn sort(&mut self) {
        self.changes.sort_by_key(|change| (change.component, change.field));
        self.missing.sort_unstable();
        self.moved.sort_unstable();
        self.cut.sort_unstable();
    }

    /// Notes where the nodes are that it refers to, so that they are found after a reload. One that
    /// `is_component` is found through its baseline.
    pub fn locate_nodes(&self, is_component: impl Fn(InstanceId) -> bool) {
        let in_objects = self.objects.rows().iter().flat_map(|row| &*row.contents.values);
        for value in self.changes.iter().map(|change| &change.value).chain(in_objects) {
            value.visit(&mut |value| {
                if let Value::Node(node) = value
                    && !is_component(node.id())
                {
                    node.locate();
                }
            });
        }
    }
}
