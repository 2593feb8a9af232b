//! Reads what a state node, its policy and the metadata around it say.

use super::authored::{self, Settings};
use crate::engine::{self, Notes, name};
use crate::world;
use godot::prelude::*;
use std::cell::RefCell;
use wsrf_core::{Key, Policy, Profile, TagKind, Tags};

wsrf_core::numbered!(ActorOrigin {
    #[default]
    Auto = "ORIGIN_AUTO",
    Placed = "ORIGIN_PLACED",
    RuntimeSpawned = "ORIGIN_RUNTIME_SPAWNED",
});

const MAX_RECENT: usize = 16;

thread_local! {
    /// Neighbours mostly have the same tags, and then share one parsed list.
    static RECENT: RefCell<Vec<(TagKind, Vec<GString>, Tags)>> = RefCell::default();
}

pub fn clear() {
    RECENT.take();
}

fn tags(kind: TagKind, written: &[GString], notes: &mut Notes) -> Tags {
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
        errors.iter().for_each(|error| notes.error(error.to_string()));
        tags
    })
}

/// `None` unless `resource` is a policy.
pub fn read_policy(resource: &Variant, notes: &mut Notes) -> Option<Policy> {
    let (triggers, choices) = authored::policy(resource)?;
    let policy = Policy { triggers: tags(TagKind::Reason, triggers.as_slice(), notes), ..choices };
    if policy.answers_no_reset() {
        notes.warn("its policy's reset_triggers is empty, so it answers no reset. Add a trigger, or make it Persistent");
    }
    Some(policy)
}

/// The profile that an actor's nodes give, except where `key`'s record has one that was set in play.
pub(super) fn read_profile(
    actor: &Gd<Node>,
    own: Settings,
    key: Option<Key>,
    notes: &mut Notes,
) -> Profile {
    let Overrides { policy, regions, priority } = key.map(Overrides::of).unwrap_or_default();
    let listed = key.and_then(|key| world::body(key, |body| body.rare()?.listed_policy.clone())?);
    let mut written = regions.as_ref().unwrap_or(&own.regions).to_vec();
    for above in engine::lineage(actor).take_while(|_| regions.is_none()) {
        written.extend(super::metadata::regions(&above).iter().flat_map(engine::strings));
    }
    let listed = listed.filter(|_| policy.is_none());
    Profile {
        policy: read_policy(&policy.unwrap_or(own.policy), notes).or(listed).unwrap_or_default(),
        regions: tags(TagKind::Region, &written, notes).or_default_region(),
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
        world::body(key, |body| body.rare().map(copy)).flatten().unwrap_or_default()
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
    let mut notes = Notes::default();
    let policy = read_policy(&resource, &mut notes).unwrap_or_default();
    let old = world::body(key, |body| body.rare_mut().policy.replace(resource));
    update(key, notes, |profile| profile.policy = policy);
    drop(old);
}

pub fn set_regions(key: Key, regions: &PackedStringArray) {
    let mut notes = Notes::default();
    let parsed = tags(TagKind::Region, regions.as_slice(), &mut notes);
    world::body(key, |body| body.rare_mut().regions = Some(regions.clone()));
    update(key, notes, |profile| profile.regions = parsed.or_default_region());
}

pub fn set_priority(key: Key, priority: i64) {
    world::body(key, |body| body.rare_mut().priority = Some(priority));
    update(key, Notes::default(), |profile| profile.priority = priority);
}

fn update(key: Key, notes: Notes, change: impl FnOnce(&mut Profile)) {
    world::with(|world| {
        if let Some(mut profile) = world.ledger.get(key).map(|record| record.profile().clone()) {
            change(&mut profile);
            world.ledger.set_profile(key, profile);
        }
    });
    notes.log(|| world::label(key));
}
