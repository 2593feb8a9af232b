//! The order in which actions are finished, and the changes of the game's speed.

use crate::support::seeded;
use proptest::prelude::*;
use wsrf_core::actions::{Agenda, Dial, FRAME, SHORT};

#[test]
fn a_wait_that_another_starts_counts_from_the_end_of_that_one() {
    let mut agenda = Agenda::default();
    agenda.add("wind-up", 3.0);
    agenda.add("door", 4.0);
    agenda.add("crop", 60.0);
    assert_eq!(agenda.take_next(), ["wind-up"]);
    agenda.add("blow", 0.5);
    agenda.add("long rest", 2.5);
    assert_eq!([agenda.take_next(), agenda.take_next()], [["blow"], ["door"]]);
    assert!(agenda.is_empty());
}

#[test]
fn a_change_that_the_game_has_undone_is_not_put_back() {
    let mut scale = Dial::default();
    for (at, value) in [1.0, 0.5, 0.1].into_iter().enumerate() {
        scale.look(value, [at, at + 1]);
    }
    assert_eq!(scale.before(|[from, _]| from == 2), Some(0.5));
    assert_eq!(scale.before(|_| true), Some(1.0));
    scale.look(0.5, [3, 4]);
    assert_eq!(scale.before(|[from, _]| from == 2), None);
    scale.look(1.0, [4, 5]);
    assert!(!scale.is_changed());
}

proptest! {
    #![proptest_config(seeded(128))]
    #[test]
    fn loops_of_any_waits_end_in_the_order_of_their_times_and_stop_at_the_limit(
        waits in prop::collection::vec(prop_oneof![Just(0.0), -1.0..8.0_f64], 1..8),
    ) {
        let mut agenda = Agenda::default();
        for (at, &wait) in waits.iter().enumerate() {
            prop_assert_eq!(agenda.add(at, wait), wait <= SHORT);
        }
        let (mut clocks, mut now) = (vec![0.0; waits.len()], 0.0);
        while !agenda.is_empty() {
            for at in agenda.take_next() {
                clocks[at] += waits[at].max(FRAME);
                prop_assert!((now..=SHORT).contains(&clocks[at]));
                now = clocks[at];
                agenda.add(at, waits[at]);
            }
        }
        for (clock, wait) in clocks.iter().zip(waits) {
            prop_assert!(clock + wait.max(FRAME) > SHORT);
        }
    }
}
