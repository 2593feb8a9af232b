//! Random evidence of who owns a spawn, weighed by a store and by the rules as the manual words them.

use crate::support::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Strategy;
use wsrf_core::departure::{Ancestor, why_it_left};
use wsrf_core::ownership::Evidence;
use wsrf_core::*;

const REGIONS: [&str; 2] = ["Keep", "Wood"];
/// From the weightiest down.
const SIGNS: [Evidence; 4] =
    [Evidence::HOLDS, Evidence::LISTENS, Evidence::HEARS_EXIT, Evidence::CONTAINS];

/// Which of `SIGNS` an actor shows. Arrays compare from their first entry on, as the signs do.
type Signs = [bool; 4];

#[derive(Clone, Debug)]
struct Actor {
    is_placed: bool,
    region: usize,
    is_dead: bool,
    owner: Option<(usize, Signs)>,
}

fn any_actor() -> impl Strategy<Value = Actor> {
    (any::<bool>(), 0..REGIONS.len(), prop::bool::weighted(0.2)).prop_map(
        |(is_placed, region, dies)| Actor {
            is_placed,
            region,
            is_dead: is_placed && dies,
            owner: None,
        },
    )
}

fn weigh(actors: &mut [Actor], spawn: usize, shown: &[(usize, usize)]) {
    let mut best: Option<(usize, Signs)> = None;
    for &(who, _) in shown.iter().filter(|(who, _)| actors[*who].is_placed) {
        let signs = std::array::from_fn(|sign| shown.contains(&(who, sign)));
        if best.is_none_or(|(_, most)| signs > most) {
            best = Some((who, signs));
        }
    }
    let spawn = &mut actors[spawn];
    if let Some((who, signs)) = best.filter(|_| !spawn.is_placed)
        && spawn.owner.is_none_or(|(known, had)| known == who || signs > had)
    {
        spawn.owner = best;
    }
}

/// Whether a rest in the region changes the actor.
fn is_reset(actors: &[Actor], actor: &Actor, region: usize) -> bool {
    let Some((owner, [_, listens, hears_exit, _])) = actor.owner else {
        return actor.region == region;
    };
    let is_counted = listens && !hears_exit && !actors[owner].is_dead;
    actors[owner].region == region || (actor.region == region && !is_counted)
}

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn owners_and_what_follows_them_agree_with_the_reference(
        mut actors in prop::collection::vec(any_actor(), 1..10),
        looks in prop::collection::vec(
            (any::<Index>(), prop::collection::vec((any::<Index>(), 0..SIGNS.len()), 0..5)),
            0..16,
        ),
    ) {
        let mut world = World::new();
        let add = |actor: &Actor| {
            let origin = if actor.is_placed { PLACED } else { UNNAMED };
            world.add(origin, profile(&[REGIONS[actor.region]]))
        };
        let keys: Vec<Key> = actors.iter().map(add).collect();
        for (spawn, shown) in looks {
            let spawn = spawn.index(keys.len());
            let shown: Vec<_> = shown.iter().map(|(who, at)| (who.index(keys.len()), *at)).collect();
            world.store.weigh(keys[spawn], shown.iter().map(|&(who, at)| (keys[who], SIGNS[at])));
            weigh(&mut actors, spawn, &shown);
            prop_assert_eq!(world[keys[spawn]].owner(), actors[spawn].owner.map(|it| keys[it.0]));
        }
        for (&key, _) in keys.iter().zip(&actors).filter(|(_, actor)| actor.is_dead) {
            let queued = Ancestor { is_queued_for_deletion: true, ..Ancestor::default() };
            world.store.depart(key, why_it_left(&[queued]));
        }
        for (region, name) in REGIONS.iter().enumerate() {
            let mut reset = world.store.select(&rest_in(name));
            reset.extend(world.store.followers(reset.clone(), &rest_in(name)));
            for (key, actor) in keys.iter().zip(&actors) {
                let times = reset.iter().filter(|&it| it == key).count();
                prop_assert_eq!(times, usize::from(is_reset(&actors, actor, region)));
            }
        }
        world.unload();
        for (&key, actor) in keys.iter().zip(&actors) {
            let is_remembered = world.presence(key) != Presence::Unknown;
            prop_assert_eq!(is_remembered, actor.is_placed || actor.owner.is_some());
        }
    }
}
