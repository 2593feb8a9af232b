//! The actors that every level holds, and those that the game may spawn.

use crate::support::*;
use wsrf_core::{Mode::*, RuntimeBehavior::*, *};

pub const LEVELS: u32 = 2;
pub const REGIONS: &[&str] = &["Keep", "Keep.Cellar", "Wood"];
pub const REASONS: &[&str] = &["Rest", "Death"];

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub name: &'static str,
    pub origin: Origin,
    pub mode: Mode,
    pub runtime: RuntimeBehavior,
    pub region: &'static str,
    pub triggers: &'static [&'static str],
    pub priority: i64,
}

const fn part(name: &'static str, origin: Origin, mode: Mode, runtime: RuntimeBehavior) -> Part {
    // The name's length deals out the settings that only selection and order depend on.
    Part {
        name,
        origin,
        mode,
        runtime,
        region: REGIONS[name.len() % 3],
        triggers: REASONS.split_at(1 + name.len() % 2).0,
        priority: (name.len() / 2 % 2) as i64,
    }
}

pub const AUTHORED: &[Part] = &[
    part("rat", PLACED, Resettable, Remove),
    part("ogre", PLACED, Resettable, Ignore),
    part("crate", PLACED, Resettable, Remove),
    part("gate", PLACED, Persistent, Remove),
    part("relic", PLACED, OneShot, Remove),
    part("boss", PLACED, UntilDestroyed, Remove),
    part("knight", PLACED, Resettable, Remove),
];

pub const SPAWNED: &[Part] = &[
    part("add", UNNAMED, Resettable, Remove),
    part("ally", UNNAMED, Resettable, Preserve),
    part("decoy", UNNAMED, Resettable, Restore),
    part("spark", UNNAMED, Resettable, Ignore),
    part("stain", UNNAMED, Persistent, Remove),
    part("coin", UNNAMED, OneShot, Ignore),
    part("invader", NAMED, Resettable, Remove),
    part("tent", NAMED, Persistent, Remove),
    part("reward", NAMED, OneShot, Remove),
];

impl Part {
    /// `turn` stands in for the chance in a fresh id.
    pub fn id(&self, number: u32, turn: u32) -> StableId {
        let name = LocalId::path(self.name);
        match self.origin {
            PLACED => level(number).child(&name),
            NAMED => level(number).spawned(&name),
            UNNAMED => id(turn).child(&name),
        }
    }

    /// Whether its policy recreates it when it has changed, as an enemy's does.
    pub fn is_recreated(&self) -> bool {
        ["boss", "knight"].contains(&self.name)
    }

    pub fn profile(&self) -> Profile {
        let mut profile = profile(&[self.region]);
        profile.priority = self.priority;
        profile.policy.mode = self.mode;
        profile.policy.runtime = self.runtime;
        if self.is_recreated() {
            profile.policy.recreate = Recreate::IfChanged;
        }
        profile.policy.triggers = tags(TagKind::Reason, self.triggers);
        profile
    }
}
