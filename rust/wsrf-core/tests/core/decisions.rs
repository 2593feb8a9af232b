//! What an operation does to an actor, once its nodes have been looked at.

use crate::support::*;
use wsrf_core::decide::{Facts, Method, Surroundings, decide};
use wsrf_core::*;

#[derive(Clone, Copy, Default)]
struct Seen {
    parent_stays_destroyed: bool,
    outer_is_replaced: bool,
    must_be_recreated: bool,
}

impl Surroundings for Seen {
    fn parent_stays_destroyed(&mut self) -> bool {
        self.parent_stays_destroyed
    }

    fn outer_is_replaced(&mut self) -> bool {
        self.outer_is_replaced
    }

    fn must_be_recreated(&mut self) -> bool {
        self.must_be_recreated
    }
}

fn facts(origin: Origin, cause: Cause) -> Facts {
    let mut world = World::new();
    let key = world.add(origin, with_runtime(RuntimeBehavior::Restore));
    world.store.facts(key, cause).unwrap()
}

#[test]
fn a_living_placed_actor_follows_a_replaced_outer_one_before_its_own_policy_counts() {
    let changed = Seen { must_be_recreated: true, ..Seen::default() };
    let inside = Seen { outer_is_replaced: true, ..changed };
    for cause in [Cause::Reset, Cause::Import, Cause::Return] {
        let goals = |origin| {
            [Seen::default(), changed, inside]
                .map(|mut seen| decide(&facts(origin, cause), &mut seen))
        };
        assert_eq!(goals(PLACED), [Goal::Restore, Goal::Respawn, Goal::Follow]);
        // Only a load replaces a runtime actor.
        let if_changed = if cause == Cause::Import { Goal::Respawn } else { Goal::Restore };
        assert_eq!(goals(UNNAMED), [Goal::Restore, if_changed, if_changed]);
    }
}

#[test]
fn nothing_respawns_inside_an_actor_that_stays_destroyed() {
    let dead = Facts { presence: Presence::Destroyed, ..facts(PLACED, Cause::Reset) };
    assert_eq!(decide(&dead, &mut Seen::default()), Goal::Respawn);
    let mut inside_dead = Seen { parent_stays_destroyed: true, ..Seen::default() };
    assert_eq!(decide(&dead, &mut inside_dead), Goal::Ended(Outcome::Skipped));
}

#[test]
fn on_return_chooses_the_state_that_a_living_actor_comes_back_with() {
    use {OnReturn::*, Recreate::*, Target::*};
    for (mode, recreate, on_return, expected) in [
        (Mode::Resettable, IfChanged, Auto, Baseline),
        (Mode::UntilDestroyed, IfChanged, Auto, Baseline),
        (Mode::Resettable, IfIncomplete, Auto, Stored),
        (Mode::Resettable, IfChanged, AsLeft, Stored),
        (Mode::Persistent, IfChanged, AtBaseline, Stored),
        (Mode::Resettable, Never, AtBaseline, Baseline),
    ] {
        let policy = Policy { mode, recreate, on_return, ..Policy::default() };
        let target = |cause| {
            let facts = Facts { is_resettable: mode.answers_resets(), ..facts(PLACED, cause) };
            Method::of(&facts, &policy).target
        };
        assert_eq!([Cause::Return, Cause::Import].map(target), [expected; 2], "{policy:?}");
        assert_eq!(target(Cause::OuterRespawn), Stored);
    }
}

#[test]
fn a_reset_leaves_an_actor_that_was_consumed_after_it_was_selected() {
    let beaten =
        Facts { presence: Presence::Destroyed, is_consumed: true, ..facts(PLACED, Cause::Reset) };
    assert_eq!(decide(&beaten, &mut Seen::default()), Goal::Ended(Outcome::Skipped));
}
