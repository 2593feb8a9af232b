//! Random play, carried out on a store and on a plain reference model, which must agree.

mod cast;
mod game;
mod owners;
mod reference;

use crate::support::*;
use cast::{LEVELS, Part, REASONS, REGIONS};
use game::Game;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use reference::Reference;
use std::collections::BTreeSet;
use wsrf_core::{Outcome, StableId};

#[derive(Clone, Debug)]
enum Step {
    LoadOrUnload(u32),
    Change(Index, u8),
    Kill(Index),
    Consume(Index),
    Spawn(u32, Index),
    Reset(Reset),
    Save {
        checkpoint: bool,
    },
    Load(Index),
    NewGame,
    /// The next process starts with nothing but the saves.
    Quit,
}

#[derive(Clone, Debug)]
struct Reset {
    reason: &'static str,
    region: Option<&'static str>,
    level: Option<u32>,
}

/// What is known of an actor. `value` stands for all its state, and is 0 in the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Facts {
    value: u8,
    dead: bool,
    consumed: bool,
    pending: bool,
}

/// All of a play that must be the same each time.
#[derive(Debug, Default, PartialEq)]
struct Trace {
    resets: Vec<Vec<(StableId, Outcome)>>,
    saves: Vec<Vec<u8>>,
}

fn any_step() -> impl Strategy<Value = Step> {
    let index = any::<Index>;
    let scope =
        (prop::option::weighted(0.4, select(REGIONS)), prop::option::weighted(0.2, 0..LEVELS));
    prop_oneof![
        6 => (0..LEVELS).prop_map(Step::LoadOrUnload),
        4 => (index(), 1..4_u8).prop_map(|(who, value)| Step::Change(who, value)),
        4 => index().prop_map(Step::Kill),
        2 => index().prop_map(Step::Consume),
        6 => (0..LEVELS, index()).prop_map(|(level, part)| Step::Spawn(level, part)),
        4 => (select(REASONS), scope)
            .prop_map(|(reason, (region, level))| Step::Reset(Reset { reason, region, level })),
        3 => any::<bool>().prop_map(|checkpoint| Step::Save { checkpoint }),
        3 => index().prop_map(Step::Load),
        1 => select(vec![Step::NewGame, Step::Quit]),
    ]
}

fn play(steps: &[Step]) -> Trace {
    let (mut game, mut model) = (Game::default(), Reference::default());
    let (mut trace, mut model_saves) = (Trace::default(), Vec::new());
    let mut consumed = BTreeSet::new();
    for (turn, step) in (0..).zip(steps) {
        let living: Vec<_> = model.nodes().into_iter().map(|(id, _)| id).collect();
        macro_rules! both {
            ($method:ident($($argument:expr),*)) => {
                (game.$method($($argument),*), model.$method($($argument),*))
            };
        }
        match step {
            Step::Change(..) | Step::Kill(_) | Step::Consume(_) if living.is_empty() => {}
            Step::Load(_) if model_saves.is_empty() => {}
            Step::LoadOrUnload(level) if model.is_loaded(*level) => _ = both!(unload(*level)),
            Step::LoadOrUnload(level) => _ = both!(load(*level)),
            Step::Change(who, value) => _ = both!(change(*who.get(&living), *value)),
            Step::Kill(who) => _ = both!(kill(*who.get(&living))),
            Step::Consume(who) => {
                let (allowed, expected) = both!(consume(*who.get(&living)));
                assert_eq!(allowed, expected);
            }
            Step::Spawn(level, _) if !model.is_loaded(*level) => {}
            Step::Spawn(level, part) => {
                let part: Part = *part.get(cast::SPAWNED);
                both!(spawn(part.id(*level, turn), *level, part));
            }
            Step::Reset(reset) => {
                let (outcomes, expected) = both!(reset(reset));
                assert_eq!(outcomes, expected, "turn {turn}");
                trace.resets.push(outcomes);
            }
            Step::Save { checkpoint } => {
                let (bytes, save) = both!(save(*checkpoint));
                trace.saves.push(bytes);
                model_saves.push(save);
            }
            Step::Load(which) => {
                game.import(which.get::<Vec<u8>>(&trace.saves));
                model.import(which.get(&model_saves));
            }
            Step::NewGame => {
                game.import(&Game::default().save(true));
                model.import(&Reference::default().save(true));
            }
            Step::Quit => (game, model) = Default::default(),
        }

        let nodes = game.nodes();
        assert!(nodes.is_sorted_by(|a, b| a.0 < b.0), "two nodes for one id");
        assert_eq!(nodes, model.nodes(), "turn {turn}");
        assert_eq!(game.records(), model.records(), "turn {turn}");

        if matches!(step, Step::Load(_) | Step::NewGame | Step::Quit) {
            consumed.clear();
        }
        let returned = nodes.iter().find(|(id, _)| consumed.contains(id));
        assert_eq!(returned, None, "a consumed actor is back in turn {turn}");
        let records = model.records().into_iter();
        let gone = records.filter(|(_, _, facts)| facts.consumed && facts.dead);
        consumed.extend(gone.map(|(id, ..)| id));
    }
    trace
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_ledger_agrees_with_the_reference(steps in prop::collection::vec(any_step(), 0..100)) {
        play(&steps);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_same_play_gives_the_same_order_and_bytes(steps in prop::collection::vec(any_step(), 60)) {
        prop_assert_eq!(play(&steps), play(&steps));
    }

    /// The second store gets its records in another order, and has never seen a node.
    #[test]
    fn a_save_that_is_loaded_and_saved_again_keeps_its_bytes(
        mut steps in prop::collection::vec(any_step(), 60),
        checkpoint: bool,
    ) {
        steps.push(Step::Save { checkpoint });
        let bytes = play(&steps).saves.pop().unwrap();
        let mut next_process = Game::default();
        next_process.import(&bytes);
        prop_assert_eq!(next_process.save(checkpoint), bytes);
    }
}
