use crate::support::*;
use proptest::prelude::{Strategy, *};
use proptest::sample::{select, subsequence};
use wsrf_core::request::{NotSelected, RequestError};
use wsrf_core::*;

#[test]
fn a_request_needs_a_reason_and_well_formed_parts() {
    let refusal = |reason, region, container| Request::parse(reason, region, true, container).err();
    assert_eq!(refusal(" ", "Cave", ""), Some(RequestError::NoReason));
    assert_mentions(refusal("A..B", "", "").unwrap(), "\"A..B\"");
    assert_mentions(refusal("Rest", "Cave.", "").unwrap(), "\"Cave.\"");
    assert_mentions(refusal("Rest", "", "hall").unwrap(), "\"hall\"");
}

#[test]
fn blank_parts_of_a_request_mean_all() {
    let request = Request::parse(" rest ", " ", true, " ").unwrap();
    assert_eq!((request.region, request.container), (None, None));
    let request = Request::parse("Rest", "", true, &format!(" {} ", level(1))).unwrap();
    assert_eq!(request.container, Some(level(1)));
}

#[test]
fn a_region_takes_those_below_it_and_no_namesake() {
    let mut world = World::new();
    // These sort on either side of `dungeon.` in the index.
    let names = ["Dungeon", "Dungeon.Cellar", "Dungeon 2", "Dungeon/", "Dungeons"];
    let keys = names.map(|name| world.add(PLACED, profile(&[name])));
    let mut request = rest_in("dungeon");
    assert_eq!(world.store.select(&request), keys[..2]);
    request.include_children = false;
    assert_eq!(world.store.select(&request), keys[..1]);
    request.region = None;
    assert_eq!(world.store.select(&request), keys);
}

#[test]
fn reasons_have_no_hierarchy() {
    let mut world = World::new();
    let mut long_rest = profile(&[]);
    long_rest.policy.triggers = tags(TagKind::Reason, &["Rest.Long"]);
    let keys = [profile(&[]), long_rest].map(|profile| world.add(PLACED, profile));
    assert_eq!(world.store.select(&rest_in("")), keys[..1]);
    let request = Request::parse("Rest.Long", "", true, "").unwrap();
    assert_eq!(world.store.select(&request), keys[1..]);
}

#[test]
fn each_actor_that_is_passed_by_has_its_cause() {
    let mut world = World::new();
    let mut deaf = profile(&[]);
    deaf.policy.triggers = Tags::default();
    let ignore = || with_runtime(RuntimeBehavior::Ignore);
    let lasting = |mode| (PLACED, with_mode(mode), Err(NotSelected::Mode(mode)));
    let mut request = rest_in("Default");
    request.container = Some(level(0));
    for (origin, profile, expected) in [
        lasting(Mode::Persistent),
        lasting(Mode::OneShot),
        (UNNAMED, ignore(), Err(NotSelected::Ignored)),
        (PLACED, ignore(), Ok(())),
        (PLACED, deaf, Err(NotSelected::Trigger)),
        (PLACED, profile(&["Cave"]), Err(NotSelected::Region)),
    ] {
        let key = world.add(origin, profile);
        assert_eq!(world.store.would_select(key, &request), expected);
    }
    let key = world.add_to(level(1), PLACED, profile(&[]));
    let cause = world.store.would_select(key, &request);
    assert_eq!(cause, Err(NotSelected::Container));
}

#[test]
fn order_is_by_depth_then_priority_then_id() {
    let mut world = World::new();
    let keys = [(1, -9), (0, 5), (0, 0), (0, 0), (0, i64::MIN)].map(|(depth, priority)| {
        let profile = profile(&["A", "A.B"]);
        let key = world.add(PLACED, Profile { priority, ..profile });
        world.store.get_mut(key).unwrap().depth = depth;
        key
    });
    let expected = [4, 2, 3, 1, 0].map(|index| keys[index]);
    assert_eq!(world.store.select(&rest_in("A")), expected);
    assert_eq!(world.store.members(level(0)), expected);
    assert_eq!(world.store.ids_in(None, true), [1, 2, 3, 4, 5].map(id));
}

#[test]
fn the_action_follows_from_origin_and_presence() {
    use {Departure::*, RuntimeBehavior::*};
    for (origin, runtime, departure, expected) in [
        (PLACED, Remove, None, Goal::Restore),
        (PLACED, Remove, Some(DETACHED), Goal::Restore),
        (PLACED, Remove, Some(Freed), Goal::Respawn),
        (PLACED, Remove, Some(FreedWithAncestor), Goal::Respawn),
        (PLACED, Remove, Some(STREAMED_OUT), Goal::Defer),
        (UNNAMED, Remove, None, Goal::Remove),
        (UNNAMED, Restore, None, Goal::Restore),
        (UNNAMED, Preserve, None, Goal::Ended(Outcome::Skipped)),
        (UNNAMED, Remove, Some(DETACHED), Goal::Ended(Outcome::Skipped)),
        (UNNAMED, Restore, Some(DETACHED), Goal::Ended(Outcome::Skipped)),
        (UNNAMED, Restore, Some(Freed), Goal::Ended(Outcome::Skipped)),
        (UNNAMED, Remove, Some(STREAMED_OUT), Goal::Defer),
        (UNNAMED, Preserve, Some(STREAMED_OUT), Goal::Ended(Outcome::Skipped)),
    ] {
        let mut world = World::new();
        let key = world.add(origin, with_runtime(runtime));
        if let Some(how) = departure {
            world.store.depart(key, how);
        }
        let case = (origin, runtime, departure);
        assert_eq!(world.store.reset_goal(key), expected, "{case:?}");
    }
}

#[test]
fn an_actor_carried_out_of_a_level_that_left_waits_for_it() {
    let mut world = World::new();
    let key = world.add(PLACED, profile(&[]));
    world.store.close_container(level(0));
    assert_eq!(world.presence(key), Presence::Loaded);
    assert_eq!(world.store.reset_goal(key), Goal::Defer);
}

#[test]
fn a_removed_actor_is_reported_until_the_next_reset_starts() {
    let mut world = World::new();
    let key = world.add(UNNAMED, profile(&[]));
    world.store.mark_removed(key);
    world.store.set_profile(key, profile(&["Cave"]));
    assert_eq!(world.presence(key), Presence::Removed);
    assert_eq!(world.store.ids_in(None, true), []);
    let cause = world.store.would_select(key, &rest_in(""));
    assert_eq!(cause, Err(NotSelected::Removed));
    assert_eq!(world.store.select(&rest_in("")), []);
    assert_eq!(world.store.find(id(1)), None);
}

#[test]
fn a_tag_that_no_record_has_earns_the_nearest_one() {
    let mut world = World::new();
    world.add(PLACED, profile(&["Dungeon.Cellar", "Forest"]));
    assert_eq!(world.store.unknown_tags(&rest_in("dungeon")), [""; 0]);
    let request = Request::parse("Rets", "Forrest", true, "").unwrap();
    let warnings = world.store.unknown_tags(&request).join("\n");
    for part in ["\"Forrest\"", "\"Forest\"", "\"Rets\"", "Reset.Rest\""] {
        assert_mentions(&warnings, part);
    }
}

const REGIONS: &[&str] = &["a", "a.b", "a.b.c", "ab", "a b", "b", "b.a", "default"];
const REASONS: &[&str] = &["rest", "rest.long", "death"];

fn any_profile() -> impl Strategy<Value = Profile> {
    let lists = (subsequence(REGIONS, 0..3), subsequence(REASONS, 0..=3));
    let modes = prop_oneof![Just(Mode::Resettable), select(Mode::ALL)];
    (lists, modes, select(RuntimeBehavior::ALL), -1..2_i64).prop_map(
        |((regions, triggers), mode, runtime, priority)| Profile {
            policy: Policy {
                triggers: tags(TagKind::Reason, &triggers),
                mode,
                runtime,
                ..Policy::default()
            },
            priority,
            ..profile(&regions)
        },
    )
}

fn any_request() -> impl Strategy<Value = Request> {
    let (regions, levels) = (prop::option::of(select(REGIONS)), prop::option::of(0..2_u32));
    (select(REASONS), regions, any::<bool>(), levels).prop_map(|parts| Request {
        actor: None,
        reason: reason(parts.0),
        region: parts.1.map(region),
        include_children: parts.2,
        container: parts.3.map(level),
    })
}

/// The rule of selection, with no index.
fn matches(record: &Record<bool>, request: &Request) -> bool {
    let parts = |tag: &Tag| tag.key().split('.').map(String::from).collect::<Vec<_>>();
    let in_region = |asked: &Tag| {
        let mut own = record.profile().regions.iter().map(parts);
        own.any(|own| {
            own == parts(asked) || request.include_children && own.starts_with(&parts(asked))
        })
    };
    let policy = record.policy();
    record.presence() != Presence::Removed
        && matches!(policy.mode, Mode::Resettable | Mode::UntilDestroyed)
        && !record.is_consumed()
        && (record.is_placed() || policy.runtime != RuntimeBehavior::Ignore)
        && policy.triggers.contains(&request.reason)
        && request.region.as_ref().is_none_or(in_region)
        && request.container.is_none_or(|id| id == record.container())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_index_selects_what_the_rule_does_whatever_changed(
        actors in prop::collection::vec(
            (0..2_u32, select(&[PLACED, UNNAMED][..]), any_profile(), 0..6, any_profile()),
            0..24,
        ),
        requests in prop::collection::vec(any_request(), 4),
    ) {
        let mut world = World::new();
        for (number, origin, first, change, second) in actors {
            let key = world.add_to(level(number), origin, first);
            match change {
                0 => world.store.set_profile(key, second),
                1 => world.store.mark_removed(key),
                2 => world.store.depart(key, Departure::Freed),
                _ => {}
            }
        }
        for request in requests {
            let mut expected = Vec::new();
            for (key, record) in world.store.iter() {
                let would = world.store.would_select(key, &request).is_ok();
                prop_assert_eq!(would, matches(record, &request));
                expected.extend(would.then_some(key));
            }
            expected.sort_by_key(|&key| (world[key].profile().priority, world[key].id()));
            prop_assert_eq!(world.store.select(&request), expected);
        }
    }
}
