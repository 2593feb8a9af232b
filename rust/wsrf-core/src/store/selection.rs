//! Whom a reset selects, and what it does to each.

use super::{Key, RecordStore};
use crate::request::NotSelected;
use crate::{Presence, Record, Request, RuntimeBehavior, Tag, suggest};

/// What a reset does to a record that it selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Restore,
    Respawn,
    Remove,
    Skip,
    /// Its level is away. A node that was carried out of it is taken out meanwhile.
    Defer,
}

impl<D> RecordStore<D> {
    /// Starts a reset: the selected records, in order.
    pub fn select(&mut self, request: &Request) -> Vec<Key> {
        self.plan(request, |key, _, _| key)
    }

    /// As [`Self::select`], with what `task` makes of each record and its action.
    pub fn plan<T>(
        &mut self,
        request: &Request,
        task: impl Fn(Key, &Record<D>, Action) -> T,
    ) -> Vec<T> {
        for key in std::mem::take(&mut self.removed) {
            self.forget(key);
        }
        let groups = self.regions.groups(request.region.as_ref(), request.include_children);
        let matching = groups
            .filter(|(c, _)| request.matches_policy(&c.policy, c.placed, c.container).is_ok());
        let keys = matching.flat_map(|(_, keys)| keys).copied();
        self.map_in_order(keys, |key, record| task(key, record, self.action(key)))
    }

    /// The same rule as [`Self::select`], for one record and with the cause.
    pub fn would_select(&self, key: Key, request: &Request) -> Result<(), NotSelected> {
        let record = self.get(key).filter(|record| record.presence != Presence::Removed);
        let record = record.ok_or(NotSelected::Removed)?;
        request.matches_policy(record.policy(), record.is_placed(), record.container)?;
        let mut regions = record.profile.regions.iter();
        regions.any(|region| request.covers_region(region)).then_some(()).ok_or(NotSelected::Region)
    }

    pub fn action(&self, key: Key) -> Action {
        let Some(record) = self.get(key) else {
            return Action::Skip;
        };
        if record.is_placed() {
            return match record.presence {
                _ if !self.is_loaded(record.container) => Action::Defer,
                Presence::Loaded | Presence::Detached => Action::Restore,
                Presence::Destroyed => Action::Respawn,
                _ => Action::Defer,
            };
        }
        match (record.presence, record.policy().runtime) {
            (Presence::Loaded, RuntimeBehavior::Remove) => Action::Remove,
            (Presence::Loaded, RuntimeBehavior::Restore) => Action::Restore,
            (Presence::StreamedOut, RuntimeBehavior::Remove | RuntimeBehavior::Restore) => {
                Action::Defer
            }
            _ => Action::Skip,
        }
    }

    /// Leaves the reset for the return of the record's level. Call once it has no node in the tree.
    pub fn defer(&mut self, key: Key, reason: Tag) {
        self.set_presence(key, Presence::StreamedOut);
        if let Some(record) = self.records.get_mut(key) {
            record.pending = Some(reason);
        }
    }

    /// The record stays, as `Removed`, until the next reset starts.
    pub fn mark_removed(&mut self, key: Key) {
        if let Some(record) = self.records.get(key)
            && record.presence != Presence::Removed
        {
            self.regions.remove(key, record);
            self.removed.push(key);
            self.set_presence(key, Presence::Removed);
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
            let hint = hint(region, self.regions.tags());
            warnings.push(format!("WSRF: no actor is in the region \"{region}\".{hint}"));
        }
        let triggers = || {
            let groups = self.regions.groups(None, true);
            groups.flat_map(|(group, _)| group.policy.triggers.iter())
        };
        let reason = &request.reason;
        if !triggers().any(|trigger| trigger == reason) {
            let distinct: rustc_hash::FxHashSet<_> = triggers().collect();
            let hint = hint(reason, distinct.into_iter());
            warnings.push(format!("WSRF: no actor has the trigger \"{reason}\".{hint}"));
        }
        warnings
    }
}
