//! Finds records by region, so that a reset costs what it selects.

use super::Key;
use crate::{ContainerId, Policy, Record, Tag};
use foldhash::HashMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Bound;

/// Records of one region that every request selects all or none of.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct SelectionGroup {
    pub container: ContainerId,
    pub policy: Policy,
    pub placed: bool,
}

impl SelectionGroup {
    fn of<D, N: Copy>(record: &Record<D, N>) -> Self {
        Self {
            container: record.container,
            policy: record.policy().clone(),
            placed: record.is_placed(),
        }
    }
}

#[derive(Debug)]
struct Region {
    tag: Tag,
    groups: HashMap<SelectionGroup, FxHashSet<Key>>,
}

#[derive(Debug, Default)]
pub(super) struct RegionIndex(BTreeMap<Box<str>, Region>);

impl RegionIndex {
    pub fn add<D, N: Copy>(&mut self, key: Key, record: &Record<D, N>) {
        // No reset selects an implicit actor, and no list of a region has it.
        for tag in record.profile.regions.iter().filter(|_| !record.is_implicit()) {
            let region = match self.0.get_mut(tag.key()) {
                Some(region) => region,
                None => self
                    .0
                    .entry(tag.key().into())
                    .or_insert(Region { tag: tag.clone(), groups: HashMap::default() }),
            };
            region.groups.entry(SelectionGroup::of(record)).or_default().insert(key);
        }
    }

    pub fn remove<D, N: Copy>(&mut self, key: Key, record: &Record<D, N>) {
        let group = SelectionGroup::of(record);
        for tag in record.profile.regions.iter() {
            let Some(region) = self.0.get_mut(tag.key()) else {
                continue;
            };
            if let Some(keys) = region.groups.get_mut(&group)
                && keys.remove(&key)
                && keys.is_empty()
            {
                region.groups.remove(&group);
            }
            if region.groups.is_empty() {
                self.0.remove(tag.key());
            }
        }
    }

    /// A record that is in several of the regions comes once for each.
    pub fn groups(
        &self,
        region: Option<&Tag>,
        include_children: bool,
    ) -> impl Iterator<Item = (&SelectionGroup, &FxHashSet<Key>)> {
        let prefix = region.map_or_else(String::new, |tag| format!("{}.", tag.key()));
        let exact = region.and_then(|tag| self.0.get(tag.key()));
        let wanted = include_children || region.is_none();
        let below = (self.0.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded)))
            .take_while(move |(key, _)| wanted && key.starts_with(&prefix))
            .map(|(_, region)| region);
        exact.into_iter().chain(below).flat_map(|region| &region.groups)
    }

    /// The regions that come just before and after `tag` in the alphabet. Most games have no more,
    /// and in the others a suggestion must not cost a look at them all.
    pub fn tags_near(&self, tag: &Tag) -> impl Iterator<Item = &Tag> {
        const ON_EACH_SIDE: usize = 32;
        let before = self.0.range::<str, _>((Bound::Unbounded, Bound::Excluded(tag.key())));
        let after = self.0.range::<str, _>((Bound::Included(tag.key()), Bound::Unbounded));
        let near = before.rev().take(ON_EACH_SIDE).chain(after.take(ON_EACH_SIDE));
        near.map(|(_, region)| &region.tag)
    }
}
