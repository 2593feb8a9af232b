//! Which records a reset selects, and the facts that an operation decides by.

use super::{Key, RecordStore};
use crate::decide::{Cause, Facts};
use crate::life::Stage;
use crate::request::NotSelected;
use crate::{Presence, Record, Request, Tag, suggest};

impl<D, N: Copy> RecordStore<D, N> {
    /// Starts a reset: the selected records, in order.
    pub fn select(&mut self, request: &Request) -> Vec<Key> {
        self.plan(request, |key, _, _| key)
    }

    /// As [`Self::select`], with what `task` makes of each record and its facts.
    pub fn plan<T>(
        &mut self,
        request: &Request,
        task: impl Fn(Key, &Record<D, N>, Facts) -> T,
    ) -> Vec<T> {
        for key in std::mem::take(&mut self.removed) {
            self.forget(key);
        }
        let groups = self.regions.groups(request.region.as_ref(), request.include_children);
        let one = request
            .actor
            .and_then(|id| self.find(id))
            .filter(|&key| self.matches(key, request).is_ok());
        let matching = groups
            .take_while(|_| request.actor.is_none())
            .filter(|(c, _)| request.matches_policy(&c.policy, c.placed, c.container).is_ok());
        let keys = matching.flat_map(|(_, keys)| keys).copied().chain(one);
        let task = |key, record: &Record<D, N>| {
            let is_selected = record.is_resettable() && !self.stays_with_owner(key, request);
            is_selected.then(|| task(key, record, self.facts_of(record, Cause::Reset)))
        };
        self.map_in_order(keys, task).into_iter().flatten().collect()
    }

    /// The same rule as [`Self::select`], for one record and with the cause.
    pub fn would_select(&self, key: Key, request: &Request) -> Result<(), NotSelected> {
        self.matches(key, request)?;
        if self.stays_with_owner(key, request) { Err(NotSelected::Owner) } else { Ok(()) }
    }

    /// Whether the request names the record, whatever it is tied to.
    pub fn matches(&self, key: Key, request: &Request) -> Result<(), NotSelected> {
        let record = self.get(key).filter(|record| record.presence() != Presence::Removed);
        let record = record.ok_or(NotSelected::Removed)?;
        request.matches_policy(record.policy(), record.is_placed(), record.container)?;
        if request.actor.is_some_and(|id| id != record.id) {
            return Err(NotSelected::Actor);
        }
        if !record.is_resettable() {
            return Err(NotSelected::Consumed);
        }
        let mut regions = record.profile.regions.iter();
        regions.any(|region| request.covers_region(region)).then_some(()).ok_or(NotSelected::Region)
    }

    /// What [`decide`](crate::decide::decide) needs. The caller corrects the facts that only the
    /// engine knows: whether there is a baseline, whether the level is still entering, and whether
    /// coroutines can be seen.
    pub fn facts(&self, key: Key, cause: Cause) -> Option<Facts> {
        Some(self.facts_of(self.get(key)?, cause))
    }

    fn facts_of(&self, record: &Record<D, N>, cause: Cause) -> Facts {
        Facts {
            cause,
            presence: record.presence(),
            is_placed: record.is_placed(),
            is_consumed: record.consumed,
            is_resettable: record.is_resettable(),
            is_level_loaded: self.is_loaded(record.container),
            is_entering: record.is_entering(),
            has_baseline: true,
            has_unseen_coroutines: false,
            has_new_nodes: record.life.stage().is_some_and(Stage::has_new_nodes),
            is_imported: record.imported,
            is_as_saved: false,
            is_level_saved: false,
            due: record.due(),
            runtime: record.policy().runtime,
        }
    }

    /// Warnings about a region or a reason that no record has. Ask when nothing was selected.
    pub fn unknown_tags(&self, request: &Request) -> Vec<String> {
        fn hint<'a>(typed: &Tag, known: impl Iterator<Item = &'a Tag>) -> String {
            suggest::hint_by_key(typed.key(), known.map(|tag| (tag.key(), tag.written())))
        }
        let mut warnings = Vec::new();
        if let Some(region) = &request.region
            && self.regions.groups(Some(region), true).next().is_none()
        {
            let hint = hint(region, self.regions.tags_near(region));
            warnings.push(format!("WSRF: no actor is in the region \"{region}\".{hint}"));
        }
        let triggers = || {
            let groups = self.regions.groups(None, true);
            groups.flat_map(|(group, _)| group.policy.triggers.iter())
        };
        let reason = &request.reason;
        if request.actor.is_none() && !triggers().any(|trigger| trigger == reason) {
            let distinct: rustc_hash::FxHashSet<_> = triggers().collect();
            let hint = hint(reason, distinct.into_iter());
            warnings.push(format!("WSRF: no actor has the trigger \"{reason}\".{hint}"));
        }
        warnings
    }
}
