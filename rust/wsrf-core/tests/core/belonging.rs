//! Actors that are tied to another, and actors that change level.

use crate::support::*;
use wsrf_core::ownership::Evidence;
use wsrf_core::snapshot::{Content, Snapshot};
use wsrf_core::*;

fn export(world: &World) -> Snapshot {
    let keys = world.store.stored(false).into_iter();
    let records = keys.map(|key| world[key].to_saved(Content::default()));
    Snapshot { records: records.collect(), ..Snapshot::default() }
}

fn with_town() -> World {
    let mut world = World::new();
    world.store.open_container(level(1), ContainerKind::Level);
    world
}

#[test]
fn a_tied_actor_outlasts_its_level_and_a_loose_one_does_not() {
    let mut world = World::new();
    let [owner, tied, loose] = [PLACED, UNNAMED, UNNAMED].map(|it| world.add(it, profile(&[])));
    world.store.tie(tied, owner, Evidence::HOLDS);
    world.unload();
    assert_eq!(
        [tied, loose].map(|key| world.presence(key)),
        [Presence::StreamedOut, Presence::Unknown]
    );
}

#[test]
fn a_save_holds_a_tied_actor_whenever_it_holds_its_owner() {
    let mut world = World::new();
    let owners =
        [Mode::Persistent, Mode::Resettable].map(|mode| world.add(PLACED, with_mode(mode)));
    let tied = owners.map(|owner| {
        let key = world.add(UNNAMED, profile(&[]));
        world.store.tie(key, owner, Evidence::HOLDS);
        key
    });
    assert_eq!(world.store.stored(false), [owners[0], tied[0]]);
}

#[test]
fn a_reset_takes_along_a_chain_of_tied_actors_and_ends_on_a_cycle() {
    let mut world = World::new();
    let [owner, first, second] = ["Cave", "Far", "Far"].map(|it| world.add(PLACED, profile(&[it])));
    world.store.tie(first, owner, Evidence::HOLDS);
    world.store.tie(second, first, Evidence::HOLDS);
    assert!(world.store.would_select(second, &rest_in("Cave")).is_err());
    assert!(world.store.would_take_along(second, &rest_in("Cave")).is_ok());
    world.store.tie(first, second, Evidence::HOLDS);
    assert!(world.store.would_take_along(second, &rest_in("Cave")).is_err());
}

#[test]
fn forgetting_either_end_ends_a_tie() {
    for forgotten in 0..2 {
        let mut world = World::new();
        let ends = [PLACED, UNNAMED].map(|origin| world.add(origin, profile(&[])));
        world.store.tie(ends[1], ends[0], Evidence::HOLDS);
        world.store.forget(ends[forgotten]);
        assert!(!world.store.has_ties());
        assert!(world.store.get(ends[1]).is_none_or(|tied| tied.owner().is_none()));
    }
}

#[test]
fn a_placed_actor_remembers_the_level_that_placed_it_until_it_is_back() {
    let mut world = with_town();
    let key = world.add(PLACED, profile(&[]));
    for (to, home) in [(1, Some(level(0))), (2, Some(level(0))), (0, None)] {
        world.store.move_to(key, level(to));
        assert_eq!((world[key].container(), world[key].home_container()), (level(to), home));
        assert_eq!(world.store.members(level(to)), [key]);
        assert_eq!(world.store.abroad().count(), usize::from(home.is_some()));
    }
}

#[test]
fn a_load_puts_an_actor_in_the_level_that_it_was_saved_in_and_a_new_game_at_home() {
    let mut world = with_town();
    let key = world.add(PLACED, with_mode(Mode::Persistent));
    world.store.move_to(key, level(1));
    let abroad = export(&world);
    for (snapshot, expected) in [(Snapshot::default(), level(0)), (abroad, level(1))] {
        let import = world.store.import(snapshot, |&authored| authored);
        assert_eq!(import.moved, [(key, None)]);
        assert_eq!(world[key].container(), expected);
    }
}

#[test]
fn a_tie_ends_with_its_evidence_unless_the_owner_can_show_none() {
    for (evidence, is_dead, stays) in [
        (Evidence::HOLDS, false, false),
        (Evidence::HOLDS, true, true),
        (Evidence::CONTAINS, true, false),
    ] {
        let mut world = World::new();
        let [owner, spawn] = [PLACED, UNNAMED].map(|origin| world.add(origin, profile(&[])));
        world.store.tie(spawn, owner, evidence);
        if is_dead {
            world.store.depart(owner, wsrf_core::departure::Departure::Freed);
        }
        world.store.weigh_all(spawn, Vec::new());
        assert_eq!(world[spawn].owner().is_some(), stays, "{evidence:?}, {is_dead}");
    }
}

#[test]
fn a_change_to_a_record_that_is_away_names_its_level() {
    let mut world = World::new();
    let key = world.add(PLACED, profile(&[]));
    world.unload();
    world.store.take_changed_containers();
    world.store.stored(true);
    assert!(world.store.take_changed_containers().is_empty());
    world.store.defer(key, reason("Rest"));
    assert!(world.store.take_changed_containers().contains(&level(0)));
}
