//! Reads what a state node, its policy and the metadata around it say.

use super::authored::{self, Settings};
use crate::engine::{self, Diagnostics, name};
use crate::runtime::runtime;
use crate::world::{self, Overrides};
use godot::prelude::*;
use wsrf_core::{Key, Policy, Profile, TagKind, Tags};

pub use wsrf_core::identity::ActorOrigin;

const MAX_RECENT: usize = 16;

fn tags(kind: TagKind, written: &[GString], diagnostics: &mut Diagnostics) -> Tags {
    runtime().lifecycle.recent_tags.with(|recent| {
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
    if own.is_implicit {
        return Profile {
            policy: Policy::implicit(),
            regions: Tags::default().or_default_region(),
            priority: 0,
        };
    }
    let Overrides { policy, regions, priority } = key.map(overrides_of).unwrap_or_default();
    let listed = key.and_then(|key| world::data(key, |data| data.extra()?.listing.policy.clone())?);
    // A load has set the regions before any node could show those that were authored.
    if let Some(key) =
        key.filter(|&key| world::is(key, |it| it.data.root.is_none() && regions.is_some()))
    {
        let authored = read_profile(
            actor,
            Settings { regions: own.regions.clone(), ..Settings::default() },
            None,
            diagnostics,
        )
        .regions;
        let before = Some((authored, None, own.regions.clone()));
        world::data(key, |data| data.extra_mut().regions_before_play = before);
    }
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

pub(super) fn overrides_of(key: Key) -> Overrides {
    world::data(key, |data| Some(data.extra()?.overrides.clone())).flatten().unwrap_or_default()
}

/// Writes the settings to a state node, so that the game reads there what holds.
pub(super) fn show_overrides(overrides: &Overrides, state: &Gd<Node>) {
    let properties = [
        (name!("reset_policy"), overrides.policy.clone()),
        (name!("regions"), overrides.regions.as_ref().map(ToGodot::to_variant)),
        (name!("reset_priority"), overrides.priority.as_ref().map(ToGodot::to_variant)),
    ];
    for (property, value) in properties {
        if let Some(value) = value {
            engine::set(state, property, &value);
        }
    }
}

pub(super) fn set_overrides(key: Key, overrides: Overrides) {
    if let Some(policy) = overrides.policy {
        set_policy(key, policy);
    }
    if let Some(regions) = &overrides.regions {
        set_regions(key, regions);
    }
    if let Some(priority) = overrides.priority {
        set_priority(key, priority);
    }
}

pub fn set_policy(key: Key, resource: Variant) {
    let mut diagnostics = Diagnostics::default();
    let policy = read_policy(&resource, &mut diagnostics).unwrap_or_default();
    let old =
        world::data(key, |data| data.extra_mut().overrides.get_mut().policy.replace(resource));
    update(key, diagnostics, |profile| profile.policy = policy);
    drop(old);
}

pub fn set_regions(key: Key, regions: &PackedStringArray) {
    let mut diagnostics = Diagnostics::default();
    let parsed = tags(TagKind::Region, regions.as_slice(), &mut diagnostics);
    world::data(key, |data| data.extra_mut().overrides.get_mut().regions = Some(regions.clone()));
    update(key, diagnostics, |profile| profile.regions = parsed.or_default_region());
}

/// Regions that play sets are saved. `None` gives the actor those back that it had before.
pub fn set_regions_of_play(key: Key, regions: Option<PackedStringArray>) {
    let state = world::nodes(key).and_then(|nodes| nodes.state.node());
    let shown = state.as_ref().map(|state| authored::settings(state).regions).unwrap_or_default();
    let before = world::record(key, |record| {
        let (tags, extra) = (record.profile().regions.clone(), record.data.extra_mut());
        match regions {
            Some(_) => Some(
                extra
                    .regions_before_play
                    .get_or_insert((tags, extra.overrides.regions.clone(), shown))
                    .clone(),
            ),
            None => extra.regions_before_play.take(),
        }
    });
    let Some((tags, old_override, shown)) = before.flatten() else {
        return;
    };
    if let Some(state) = &state {
        engine::set(state, name!("regions"), &regions.as_ref().unwrap_or(&shown).to_variant());
    }
    match regions {
        Some(regions) => set_regions(key, &regions),
        None => {
            world::data(key, |data| data.extra_mut().overrides.get_mut().regions = old_override);
            update(key, Diagnostics::default(), |profile| profile.regions = tags);
        }
    }
}

pub fn set_priority(key: Key, priority: i64) {
    world::data(key, |data| data.extra_mut().overrides.get_mut().priority = Some(priority));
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
