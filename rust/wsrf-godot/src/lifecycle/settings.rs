//! Reads what a state node, its policy and the metadata around it say.

use super::authored::{self, Settings};
use crate::engine::{self, Diagnostics, name};
use crate::world;
use godot::prelude::*;
use std::cell::RefCell;
use wsrf_core::{Key, Policy, Profile, TagKind, Tags};

pub use wsrf_core::identity::ActorOrigin;

const MAX_RECENT: usize = 16;

thread_local! {
    /// Neighbours mostly have the same tags, and then share one parsed list.
    static RECENT: RefCell<Vec<(TagKind, Vec<GString>, Tags)>> = RefCell::default();
}

pub fn clear() {
    RECENT.take();
}

fn tags(kind: TagKind, written: &[GString], diagnostics: &mut Diagnostics) -> Tags {
    RECENT.with_borrow_mut(|recent| {
        if let Some((.., tags)) = recent.iter().rfind(|known| known.0 == kind && known.1 == written)
        {
            return tags.clone();
        }
        let (tags, errors) = Tags::parse(kind, written.iter().map(String::from));
        if errors.is_empty() {
            recent.drain(..recent.len().saturating_sub(MAX_RECENT));
            recent.push((kind, written.to_vec(), tags.clone()));
        }
        errors.iter().for_each(|error| diagnostics.error(error.to_string()));
        tags
    })
}

/// `None` unless `resource` is a policy.
pub fn read_policy(resource: &Variant, diagnostics: &mut Diagnostics) -> Option<Policy> {
    let (triggers, choices) = authored::policy(resource)?;
    let policy =
        Policy { triggers: tags(TagKind::Reason, triggers.as_slice(), diagnostics), ..choices };
    if policy.answers_no_reset() {
        diagnostics.warn("its policy's reset_triggers is empty, so it answers no reset. Add a trigger, or make it Persistent");
    }
    Some(policy)
}

/// The profile that an actor's nodes give, except where `key`'s record has one that was set in play.
pub(super) fn read_profile(
    actor: &Gd<Node>,
    own: Settings,
    key: Option<Key>,
    diagnostics: &mut Diagnostics,
) -> Profile {
    let Overrides { policy, regions, priority } = key.map(Overrides::of).unwrap_or_default();
    let listed = key.and_then(|key| world::data(key, |data| data.rare()?.listed_policy.clone())?);
    let mut written = regions.as_ref().unwrap_or(&own.regions).to_vec();
    for above in engine::ancestry(actor).take_while(|_| regions.is_none()) {
        written.extend(super::metadata::regions(&above).iter().flat_map(engine::strings));
    }
    let listed = listed.filter(|_| policy.is_none());
    Profile {
        policy: read_policy(&policy.unwrap_or(own.policy), diagnostics)
            .or(listed)
            .unwrap_or_default(),
        regions: tags(TagKind::Region, &written, diagnostics).or_default_region(),
        priority: priority.unwrap_or(own.priority),
    }
}

/// What was set in play, and outranks what a new node says.
#[derive(Default)]
pub(super) struct Overrides {
    pub policy: Option<Variant>,
    pub regions: Option<PackedStringArray>,
    pub priority: Option<i64>,
}

impl Overrides {
    pub fn of(key: Key) -> Self {
        let copy = |rare: &world::Rare| Self {
            policy: rare.policy.clone(),
            regions: rare.regions.clone(),
            priority: rare.priority,
        };
        world::data(key, |data| data.rare().map(copy)).flatten().unwrap_or_default()
    }

    pub fn show_on(&self, state: &Gd<Node>) {
        self.policy.iter().for_each(|policy| engine::set(state, name!("reset_policy"), policy));
        self.regions
            .iter()
            .for_each(|regions| engine::set(state, name!("regions"), &regions.to_variant()));
        self.priority.iter().for_each(|priority| {
            engine::set(state, name!("reset_priority"), &priority.to_variant())
        });
    }

    pub fn pin(self, key: Key) {
        self.policy.into_iter().for_each(|policy| set_policy(key, policy));
        self.regions.iter().for_each(|regions| set_regions(key, regions));
        self.priority.into_iter().for_each(|priority| set_priority(key, priority));
    }
}

pub fn set_policy(key: Key, resource: Variant) {
    let mut diagnostics = Diagnostics::default();
    let policy = read_policy(&resource, &mut diagnostics).unwrap_or_default();
    let old = world::data(key, |data| data.rare_mut().policy.replace(resource));
    update(key, diagnostics, |profile| profile.policy = policy);
    drop(old);
}

pub fn set_regions(key: Key, regions: &PackedStringArray) {
    let mut diagnostics = Diagnostics::default();
    let parsed = tags(TagKind::Region, regions.as_slice(), &mut diagnostics);
    world::data(key, |data| data.rare_mut().regions = Some(regions.clone()));
    update(key, diagnostics, |profile| profile.regions = parsed.or_default_region());
}

pub fn set_priority(key: Key, priority: i64) {
    world::data(key, |data| data.rare_mut().priority = Some(priority));
    update(key, Diagnostics::default(), |profile| profile.priority = priority);
}

fn update(key: Key, diagnostics: Diagnostics, change: impl FnOnce(&mut Profile)) {
    world::with(|world| {
        if let Some(mut profile) = world.records.get(key).map(|record| record.profile().clone()) {
            change(&mut profile);
            world.records.set_profile(key, profile);
        }
    });
    diagnostics.log(|| world::label(key));
}
