//! Tells a state against another baseline of the same actor.

use super::{Baseline, Change, Delta};
use crate::refs::connection;

/// Where the components and fields of one baseline lie in another.
pub struct Translation<'a> {
    old: &'a Baseline,
    new: &'a Baseline,
    components: Vec<Option<u32>>,
}

impl<'a> Translation<'a> {
    /// A component is known by its path and its class.
    pub fn new(old: &'a Baseline, new: &'a Baseline) -> Self {
        let paths = new.paths();
        let find = |(path, own): (&String, &super::Component)| {
            let is_alike = |&at: &usize| new.components[at].handle.class() == own.handle.class();
            paths.position(path).filter(is_alike).map(|at| at as u32)
        };
        Self { old, new, components: old.paths().iter().zip(&old.components).map(find).collect() }
    }

    pub fn component(&self, at: u32) -> Option<u32> {
        self.components[at as usize]
    }

    /// Whether the old baseline has this component of the new one.
    pub fn had(&self, at: u32) -> bool {
        self.components.contains(&Some(at))
    }

    pub fn field(&self, at: u32, field: u32) -> Option<(u32, u32)> {
        let (own, at) = (
            &self.old.components[at as usize].captured.layout.fields[field as usize],
            self.component(at)?,
        );
        let mut fields = self.new.components[at as usize].captured.fields();
        let (field, _) =
            fields.find(|(_, it)| it.label == own.label && it.capturer == own.capturer)?;
        Some((at, field as u32))
    }

    /// What the new baseline has no place for is left out.
    pub fn delta(&self, delta: &Delta) -> Delta {
        let change = |change: &Change| {
            let (component, field) = self.field(change.component, change.field)?;
            Some(Change { component, field, ..change.clone() })
        };
        let cut = delta.cut.iter().map(|&at| &self.old.connections[at as usize]);
        let cut = connection::compare(cut, &self.new.connections, |_| true).partners;
        let mut rebased = Delta {
            changes: delta.changes.iter().filter_map(change).collect(),
            missing: delta.missing.iter().filter_map(|&at| self.component(at)).collect(),
            moved: delta
                .moved
                .iter()
                .filter_map(|&(at, to)| self.component(at).zip(self.component(to)))
                .collect(),
            cut: cut.into_iter().flatten().map(|at| at as u32).collect(),
            connected: delta.connected.clone(),
            objects: delta.objects.clone(),
        };
        rebased.sort();
        rebased
    }
}
