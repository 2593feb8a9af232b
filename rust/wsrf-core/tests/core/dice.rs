//! The state of the global generator is found from three of its numbers.

use wsrf_core::dice;

#[test]
fn any_state_is_found_from_three_numbers() {
    let mut random = fastrand::Rng::with_seed(7);
    for state in (0..300).map(|_| random.u64(..)).chain([0, u64::MAX]) {
        let states = [state, dice::next(state), dice::next(dice::next(state))];
        assert_eq!(dice::state_of(states.map(dice::number)), Some(state));
    }
}

#[test]
fn a_seed_leads_to_its_state() {
    // The engine steps once from 0, adds the seed, and steps again.
    let seeded = |seed: u64| dice::next(dice::next(0).wrapping_add(seed));
    for state in [0, 1, 0x0123_4567_89ab_cdef, u64::MAX] {
        assert_eq!(seeded(dice::seed_for(state)), state);
    }
}

#[test]
fn the_numbers_of_another_generator_give_no_state() {
    assert_eq!(dice::state_of([1, 2, 3]), None);
}
