use crate::support::*;
use wsrf_core::{Departure::*, *};

#[test]
fn only_freeing_that_very_actor_kills_and_consumes_it() {
    for (how, presence, dead) in [
        (Freed, Presence::Destroyed, true),
        (FreedWithAncestor, Presence::Destroyed, false),
        (STREAMED_OUT, Presence::StreamedOut, false),
        (DETACHED, Presence::Detached, false),
    ] {
        let mut world = World::new();
        let key = world.add(PLACED, with_mode(Mode::OneShot));
        world.store.depart(key, how);
        let record = &world[key];
        let facts = (record.presence(), record.is_destroyed(), record.is_consumed());
        assert_eq!(facts, (presence, dead, dead), "{how:?}");
    }
}

#[test]
fn only_a_one_shot_actor_is_consumed() {
    let mut world = World::new();
    let chest = world.add(PLACED, with_mode(Mode::OneShot));
    assert_eq!(world.store.consume(chest), Ok(()));
    assert!(world[chest].is_consumed());
    assert_eq!(world.store.due(chest), Some(Return::Resume));
    for mode in [Mode::Resettable, Mode::Persistent] {
        let key = world.add(PLACED, with_mode(mode));
        assert_eq!(world.store.consume(key), Err(mode));
        world.store.depart(key, Freed);
        assert!(!world[key].is_consumed());
    }
}

#[test]
fn a_freed_runtime_actor_is_forgotten_unless_it_lasts_and_has_a_name() {
    for &mode in Mode::ALL {
        for origin in [NAMED, UNNAMED] {
            let mut world = World::new();
            let key = world.add(origin, with_mode(mode));
            world.store.depart(key, Freed);
            let kept = origin == NAMED && mode != Mode::Resettable;
            assert_eq!(world.store.get(key).is_some(), kept, "{mode:?} {origin:?}");
        }
    }
}

#[test]
fn runtime_actors_leave_with_their_level_unless_they_last() {
    let mut world = World::new();
    let modes = [Mode::Resettable, Mode::Persistent, Mode::OneShot];
    let keys = modes.map(|mode| world.add(UNNAMED, with_mode(mode)));
    world.unload();
    assert_eq!(world.store.members(level(0)), keys[1..]);
    assert!(!world[keys[2]].is_consumed());
}

#[test]
fn leaving_and_coming_back_revives_nothing() {
    let mut world = World::new();
    let [dead, alive] = [(); 2].map(|()| world.add(PLACED, profile(&[])));
    world.store.depart(dead, Freed);
    world.unload();
    assert_eq!(world.presence(dead), Presence::StreamedOut);
    assert_eq!(world.presence(alive), Presence::StreamedOut);
    world.store.open_container(level(0), ContainerKind::Level);
    assert_eq!(world.store.due(alive), Some(Return::Resume));
    assert_eq!(world.store.due(dead), Some(Return::TakeOut));
    world.store.mark_absent(dead);
    assert_eq!(world.store.reset_goal(dead), Goal::Respawn);
}

#[test]
fn a_deferred_reset_revives_once_when_the_level_returns() {
    let mut world = World::new();
    let key = world.add(PLACED, profile(&[]));
    world.store.depart(key, Freed);
    world.unload();
    world.store.defer(key, reason("Rest"));
    assert_eq!(world[key].pending_reason(), Some(&reason("rest")));
    assert!(world[key].is_destroyed());
    assert_eq!(world.store.due(key), Some(Return::Restart));
    world.store.mark_restored(key);
    assert_eq!(world.store.due(key), Some(Return::Resume));
}

#[test]
fn a_deferred_reset_treats_a_runtime_actor_as_its_policy_says() {
    for (runtime, expected) in
        [(RuntimeBehavior::Remove, Return::Remove), (RuntimeBehavior::Restore, Return::Restart)]
    {
        let mut world = World::new();
        let key = world.add(UNNAMED, with_runtime(runtime));
        world.store.defer(key, reason("Rest"));
        assert_eq!(world.store.due(key), Some(expected));
    }
}

#[test]
fn an_actor_that_a_reset_removed_does_not_return_with_its_level() {
    let mut world = World::new();
    let key = world.add(UNNAMED, profile(&[]));
    world.store.mark_removed(key);
    world.unload();
    world.store.open_container(level(0), ContainerKind::Level);
    let members = world.store.members(level(0));
    let due = members.iter().find_map(|&key| world.store.due(key));
    assert!(matches!(due, None | Some(Return::Remove)), "{due:?}");
}

#[test]
fn reloading_the_scene_restarts_only_resettable_actors_that_left_with_it() {
    let mut world = World::new();
    let [rat, carried] = [(); 2].map(|()| world.add(PLACED, profile(&[])));
    let relic = world.add(PLACED, with_mode(Mode::OneShot));
    let summoned = world.add(UNNAMED, profile(&[]));
    world.store.depart(rat, Freed);
    world.store.depart(relic, Freed);
    world.store.depart(summoned, STREAMED_OUT);

    assert_eq!(world.store.restart(level(0)), [rat]);
    assert_eq!(world.presence(carried), Presence::Loaded);
    assert!(!world[rat].is_destroyed() && world[relic].is_destroyed());
    assert_eq!(world.presence(summoned), Presence::Unknown);
}

#[test]
fn a_listed_actor_is_counted_until_its_level_turns_out_not_to_hold_it() {
    let mut world = World::default();
    for number in [1, 2] {
        world.store.list(id(number), level(0), profile(&[]), false);
    }
    let keys = world.store.select(&rest_in(""));
    assert_eq!(world.presence(keys[0]), Presence::StreamedOut);
    assert_eq!(world.store.reset_goal(keys[0]), Goal::Defer);
    world.store.open_container(level(0), ContainerKind::Level);
    world.store.enter(keys[0]);
    keys.iter().for_each(|&key| world.store.mark_absent(key));
    assert_eq!(world.store.ids_in(None, true), [id(1)]);
}

#[test]
fn the_manifest_overrules_nothing_that_a_level_has_shown() {
    let mut world = World::new();
    let key = world.add(PLACED, profile(&[]));
    world.store.list(id(2), level(0), profile(&[]), false);
    world.unload();
    world.store.list(id(1), level(0), profile(&[]), false);
    assert_eq!(world.store.members(level(0)), [key]);
}

#[test]
fn an_id_has_one_record_and_an_old_key_never_finds_a_later_one() {
    let mut world = World::new();
    let old = world.add(PLACED, profile(&["Old"]));
    let store = &mut world.store;
    let new = store.insert(id(1), level(1), PLACED, profile(&["New"]), false);
    store.enter(old);
    store.depart(old, Freed);
    store.defer(old, reason("Rest"));
    store.mark_removed(old);
    assert!(!store.forget(old));
    assert_eq!(store.find(id(1)), Some(new));
    assert_eq!(store.in_order([old, new, new]), [new]);
    assert_eq!(store.due(new), Some(Return::Resume));
    assert_eq!(store.ids_in(Some(&region("Old")), true), []);
    assert_eq!(store.take_discarded(), [true]);
}

#[test]
fn forgetting_a_level_leaves_nothing_of_it() {
    let mut world = World::new();
    world.add(PLACED, profile(&[]));
    world.add_to(level(1), PLACED, profile(&[]));
    world.unload();
    assert!(world.store.forget_container(level(0)));
    assert_eq!(world.store.ids_in(None, true), [id(2)]);
    assert_eq!(world.store.kind_of(level(0)), None);
    assert!(!world.store.forget_container(level(0)));
}

#[test]
fn only_a_presence_that_differs_from_the_last_one_is_announced() {
    let mut world = World::new();
    let key = world.add(UNNAMED, profile(&[]));
    let fleeting = world.add(UNNAMED, profile(&[]));
    let store = &mut world.store;
    store.depart(fleeting, Freed);
    assert_eq!(store.take_presence_changes(), [(id(1), Presence::Loaded)]);
    store.depart(key, DETACHED);
    store.reenter(key);
    assert_eq!(store.take_presence_changes(), []);
    store.depart(key, Freed);
    assert_eq!(store.take_presence_changes(), [(id(1), Presence::Unknown)]);
}
