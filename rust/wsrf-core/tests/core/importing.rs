//! What a snapshot holds of a store, and what importing one does to it.

use crate::support::*;
use wsrf_core::snapshot::{Content, Snapshot};
use wsrf_core::store::Import;
use wsrf_core::*;

/// For worlds of placed actors.
fn export(world: &World, covers_resettable: bool) -> Snapshot {
    let keys = world.store.stored(covers_resettable).into_iter();
    let records = keys.map(|key| world[key].to_saved(Content::default()));
    Snapshot { covers_resettable, records: records.collect(), objects: Vec::new() }
}

fn import(world: &mut World, snapshot: Snapshot) -> Import {
    world.store.import(snapshot, |&authored| authored)
}

fn new_game(world: &mut World) -> Import {
    import(world, export(&World::default(), true))
}

/// A save in which the OneShot actor `id(1)` has been taken.
fn relic_taken() -> Snapshot {
    let mut world = World::new();
    let key = world.add(PLACED, with_mode(Mode::OneShot));
    world.store.depart(key, Departure::Freed);
    export(&world, false)
}

#[test]
fn a_snapshot_holds_what_lasts_and_a_checkpoint_the_rest_too() {
    let mut world = World::new();
    let held = [
        world.add(PLACED, with_mode(Mode::Persistent)),
        world.add(UNNAMED, with_mode(Mode::OneShot)),
        world.add(PLACED, with_runtime(RuntimeBehavior::Ignore)),
        world.add(UNNAMED, profile(&[])),
    ];
    world.add(UNNAMED, with_runtime(RuntimeBehavior::Ignore));
    let removed = world.add(UNNAMED, profile(&[]));
    world.store.mark_removed(removed);
    assert_eq!(world.store.stored(false), held[..2]);
    assert_eq!(world.store.stored(true), held);
    assert_eq!(new_game(&mut world).surplus, [held[1], held[3]]);
}

#[test]
fn a_temporary_container_is_saved_and_imported_into() {
    let mut world = World::default();
    (world.store).open_container(level(0), ContainerKind::Temporary);
    let key = world.add(PLACED, with_mode(Mode::OneShot));
    assert_eq!(world.store.stored(true), [key]);
    assert_eq!(import(&mut world, relic_taken()).changed.len(), 1);
    assert!(world[key].is_consumed());
}

#[test]
fn a_listed_actor_is_saved_only_once_a_reset_has_selected_it() {
    let mut world = World::default();
    world.store.list(id(1), level(0), profile(&[]), false);
    assert_eq!(world.store.stored(true), []);
    let key = world.store.select(&rest_in(""))[0];
    world.store.defer(key, reason("Rest"));
    assert_eq!(world.store.stored(true), [key]);
}

#[test]
fn a_covered_actor_that_is_not_mentioned_starts_afresh() {
    let mut world = World::new();
    let relic = world.add(PLACED, with_mode(Mode::OneShot));
    let rat = world.add(PLACED, profile(&[]));
    world.store.depart(relic, Departure::Freed);
    world.store.depart(rat, Departure::Freed);
    assert_eq!(import(&mut world, Snapshot::default()).changed.len(), 1);
    assert!(!world[relic].is_consumed() && !world[relic].is_destroyed());
    assert!(world[rat].is_destroyed());
    new_game(&mut world);
    assert!(!world[rat].is_destroyed());
}

#[test]
fn a_record_that_this_build_lacks_is_written_out_again_until_a_new_game() {
    let mut saved = relic_taken();
    saved.records[0].depth = 3;
    let mut world = World::new();
    let key = import(&mut world, saved.clone()).changed[0].key;
    world.store.mark_absent(key);
    assert_eq!(export(&world, false), saved);
    new_game(&mut world);
    assert_eq!(world.store.iter().len(), 0);
}

#[test]
fn the_authored_mode_wins_in_a_live_world() {
    let mut world = World::new();
    let key = world.add(PLACED, with_mode(Mode::Persistent));
    let changed = import(&mut world, relic_taken()).changed;
    assert_eq!(changed[0].overruled, Some(Mode::OneShot));
    assert_eq!(world[key].policy().mode, Mode::Persistent);
    assert!(world[key].is_destroyed() && !world[key].is_consumed());
}

#[test]
fn the_authored_mode_wins_when_the_level_loads_later() {
    for (mode, overruled) in [(Mode::Resettable, Some(Mode::OneShot)), (Mode::OneShot, None)] {
        let mut world = World::default();
        let key = import(&mut world, relic_taken()).changed[0].key;
        assert_eq!(world.presence(key), Presence::StreamedOut);
        assert_eq!(world.store.author(key, with_mode(mode)), overruled);
        assert!(world[key].is_consumed(), "its `_ready` may yet set the saved mode");
        world.store.apply_authored_mode(key);
        assert_eq!(world[key].is_consumed(), mode == Mode::OneShot);
    }
}

#[test]
fn a_pending_reset_is_dropped_for_an_actor_that_now_lasts() {
    let mut before = World::new();
    let key = before.add(PLACED, profile(&[]));
    before.store.defer(key, reason("Rest"));
    let mut world = World::new();
    let key = world.add(PLACED, with_mode(Mode::Persistent));
    import(&mut world, export(&before, true));
    assert_eq!(world[key].pending_reason(), None);
}

#[test]
fn a_listed_actor_is_still_known_after_a_load_and_a_new_game() {
    let mut world = World::default();
    (world.store).list(id(1), level(0), with_mode(Mode::OneShot), false);
    import(&mut world, relic_taken());
    new_game(&mut world);
    assert_eq!(world.store.ids_in(None, true), [id(1)]);
}
