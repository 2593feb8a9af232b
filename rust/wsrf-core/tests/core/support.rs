//! Short ways to make what the tests need.

use proptest::test_runner::{Config, RngSeed};
use wsrf_core::*;

pub const PLACED: Origin = Origin::Placed;
pub const UNNAMED: Origin = Origin::Runtime { named: false };
pub const NAMED: Origin = Origin::Runtime { named: true };

/// The same cases in every run, and no file left behind.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x5753_5246),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn region(written: &str) -> Tag {
    Tag::parse(TagKind::Region, written).unwrap()
}

pub fn reason(written: &str) -> Tag {
    Tag::parse(TagKind::Reason, written).unwrap()
}

pub fn tags(kind: TagKind, written: &[impl AsRef<str>]) -> Tags {
    let (tags, errors) = Tags::parse(kind, written);
    assert_eq!(errors, []);
    tags
}

/// Ids that sort as their numbers do.
pub fn id(number: u32) -> StableId {
    StableId::from_bytes(u128::from(number).to_be_bytes())
}

pub fn level(number: u32) -> ContainerId {
    ContainerId::from_bytes(u128::from(number).to_le_bytes())
}

pub fn profile(regions: &[&str]) -> Profile {
    Profile {
        policy: Policy::default(),
        regions: tags(TagKind::Region, regions).or_default_region(),
        priority: 0,
    }
}

pub fn with_mode(mode: Mode) -> Profile {
    let mut profile = profile(&[]);
    profile.policy.mode = mode;
    profile
}

pub fn with_runtime(runtime: RuntimeBehavior) -> Profile {
    let mut profile = profile(&[]);
    profile.policy.runtime = runtime;
    profile
}

pub fn rest_in(region: &str) -> Request {
    Request::parse("Rest", region, true, "").unwrap()
}

/// A store whose data says whether a node has shown the record's authored profile.
#[derive(Default)]
pub struct World {
    pub store: RecordStore<bool>,
    made: u32,
}

impl World {
    /// With level 0 loaded.
    pub fn new() -> Self {
        let mut world = Self::default();
        world.store.open_container(level(0), ContainerKind::Level);
        world
    }

    /// A loaded actor of level 0. The first has `id(1)`.
    pub fn add(&mut self, origin: Origin, profile: Profile) -> Key {
        self.add_to(level(0), origin, profile)
    }

    pub fn add_to(&mut self, container: ContainerId, origin: Origin, profile: Profile) -> Key {
        self.made += 1;
        let key = (self.store).insert(id(self.made), container, origin, profile, true);
        self.store.enter(key);
        key
    }

    /// Level 0 leaves the tree and is freed.
    pub fn unload(&mut self) {
        let mut loaded = self.store.members(level(0));
        loaded.retain(|&key| self.presence(key) == Presence::Loaded);
        for &key in &loaded {
            self.store.depart(key, STREAMED_OUT);
        }
        self.store.close_container(level(0));
        for &key in &loaded {
            self.store.depart(key, Departure::FreedWithAncestor);
        }
    }

    pub fn presence(&self, key: Key) -> Presence {
        let record = self.store.get(key);
        record.map_or(Presence::Unknown, Record::presence)
    }
}

impl std::ops::Index<Key> for World {
    type Output = Record<bool>;

    fn index(&self, key: Key) -> &Record<bool> {
        self.store.get(key).expect("the record is kept")
    }
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

pub const STREAMED_OUT: Departure = Departure::StreamedOut(Left::WithContainer);
pub const DETACHED: Departure = Departure::Detached(Left::Alone);

/// Short ways to do and ask what the engine's side does.
pub trait Play {
    /// New nodes enter, and are accepted at once.
    fn enter(&mut self, key: Key);
    /// What a reset that selects the record does to it, going by the record alone.
    fn reset_goal(&self, key: Key) -> Goal;
    fn due(&self, key: Key) -> Option<Return>;
}

impl<D> Play for RecordStore<D> {
    fn enter(&mut self, key: Key) {
        self.bind(key, (), life::Binding::First);
        self.accept(key, false);
    }

    fn reset_goal(&self, key: Key) -> Goal {
        let facts = self.facts(key, Cause::Reset);
        facts.map_or(Goal::Ended(Outcome::Skipped), |facts| {
            decide::decide(&facts, &mut decide::NotExamined)
        })
    }

    fn due(&self, key: Key) -> Option<Return> {
        self.get(key).filter(|record| record.presence() != Presence::Removed).map(Record::due)
    }
}
