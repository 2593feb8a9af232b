use crate::support::*;
use wsrf_core::ownership::Evidence;
use wsrf_core::{Policy, Profile, Request};

fn implicit() -> Profile {
    Profile { policy: Policy::implicit(), ..profile(&[]) }
}

#[test]
fn no_reset_selects_an_implicit_actor_and_no_region_lists_it() {
    let mut world = World::new();
    let keys = [implicit(), profile(&[])].map(|it| world.add(PLACED, it));
    assert_eq!(world.store.select(&rest_in("")), [keys[1]]);
    assert_eq!(world.store.select(&Request { actor: Some(id(1)), ..rest_in("") }), []);
    assert_eq!(world.store.ids_in(None, true), [id(2)]);
}

#[test]
fn a_save_holds_it_only_with_the_resettable_actors_and_while_its_level_is_here() {
    let mut world = World::new();
    let key = world.add(PLACED, implicit());
    assert_eq!([world.store.stored(true), world.store.stored(false)], [vec![key], vec![]]);
    world.unload();
    assert_eq!(world.store.stored(true), []);
}

#[test]
fn it_is_tied_only_to_its_like() {
    for (owner, spawn, is_tied) in [(true, true, true), (true, false, false), (false, true, false)]
    {
        let (mut world, of) = (World::new(), |it| if it { implicit() } else { profile(&[]) });
        let (owner, spawn) = (world.add(PLACED, of(owner)), world.add(UNNAMED, of(spawn)));
        world.store.weigh(spawn, [(owner, Evidence::HOLDS)]);
        assert_eq!(world[spawn].owner().is_some(), is_tied);
    }
}
