//! Finds records by region, so that a reset costs what it selects.

use super::Key;
use crate::{ContainerId, Policy, Record, Tag};
use foldhash::HashMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Bound;

/// Records of one region that every request selects all or none of.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Cohort {
    pub container: ContainerId,
    pub policy: Policy,
    pub placed: bool,
}

impl Cohort {
    fn of<B>(record: &Record<B>) -> Self {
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
    cohorts: HashMap<Cohort, FxHashSet<Key>>,
}

#[derive(Debug, Default)]
pub(super) struct RegionIndex(BTreeMap<Box<str>, Region>);

impl RegionIndex {
    pub fn add<B>(&mut self, key: Key, record: &Record<B>) {
        for tag in record.profile.regions.iter() {
            let region = match self.0.get_mut(tag.key()) {
                Some(region) => region,
                None => self
                    .0
                    .entry(tag.key().into())
                    .or_insert(Region { tag: tag.clone(), cohorts: HashMap::default() }),
            };
            region.cohorts.entry(Cohort::of(record)).or_default().insert(key);
        }
    }

    pub fn remove<B>(&mut self, key: Key, record: &Record<B>) {
        let cohort = Cohort::of(record);
        for tag in record.profile.regions.iter() {
            let Some(region) = self.0.get_mut(tag.key()) else {
                continue;
            };
            if let Some(keys) = region.cohorts.get_mut(&cohort)
                && keys.remove(&key)
                && keys.is_empty()
            {
                region.cohorts.remove(&cohort);
            }
            if region.cohorts.is_empty() {
                self.0.remove(tag.key());
            }
        }
    }

    /// A record that is in several of the regions comes once for each.
    pub fn cohorts(
        &self,
        region: Option<&Tag>,
        include_children: bool,
    ) -> impl Iterator<Item = (&Cohort, &FxHashSet<Key>)> {
        let prefix = region.map_or_else(String::new, |tag| format!("{}.", tag.key()));
        let exact = region.and_then(|tag| self.0.get(tag.key()));
        let wanted = include_children || region.is_none();
        let below = (self.0.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded)))
            .take_while(move |(key, _)| wanted && key.starts_with(&prefix))
            .map(|(_, region)| region);
        exact.into_iter().chain(below).flat_map(|region| &region.cohorts)
    }

    pub fn tags(&self) -> impl Iterator<Item = &Tag> {
        self.0.values().map(|region| &region.tag)
    }
}
