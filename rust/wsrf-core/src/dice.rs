//! Works out the state of the engine's global random number generator from what it gives, so that
//! a set-up can be made to roll the same numbers again.
//!
//! The generator is a PCG32. Its 64 bits of state go through a multiplication and an addition, and
//! each number is made from the top 37 bits of the state before.

const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
/// The number that gives 1 when multiplied by [`MULTIPLIER`].
const INVERSE: u64 = 13_877_824_140_714_322_085;
const INCREMENT: u64 = 2_885_390_081_777_926_815;
/// How many low bits of a state have no say in its number.
const HIDDEN: u32 = 27;

/// The state after one number.
pub fn next(state: u64) -> u64 {
    state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT)
}

/// The number that a state gives.
pub fn number(state: u64) -> u32 {
    ((((state >> 18) ^ state) >> HIDDEN) as u32).rotate_right((state >> 59) as u32)
}

/// What to pass to `seed()` to get this state.
pub fn seed_for(state: u64) -> u64 {
    state.wrapping_sub(INCREMENT).wrapping_mul(INVERSE).wrapping_sub(INCREMENT)
}

/// The visible bits of a state that gives `number`, for each of the 32 rotations.
fn tops(number: u32) -> [u64; 32] {
    std::array::from_fn(|rotation| {
        let mixed = (rotation as u64) << 32 | u64::from(number.rotate_left(rotation as u32));
        (mixed ^ (mixed >> 18) ^ (mixed >> 36)) << HIDDEN
    })
}

/// The state that gives these three numbers in a row. `None` if the engine has another generator.
pub fn state_of(numbers: [u32; 3]) -> Option<u64> {
    // Multiplying either of these two by `MULTIPLIER` gives a small number. Given the visible bits of
    // two states, the hidden bits are the sum of multiples of the two that best closes the gap.
    const SHORT: [f64; 2] = [-2_627_121_436.0, 2_316_313_811.0];
    const AREA: f64 = 18_446_744_073_709_551_616.0;
    const MIDDLE: [f64; 2] = [-0.021_112_954_327_691_114, 0.005_026_334_969_443_269];
    let [a, b] = SHORT;
    let (firsts, seconds) = (tops(numbers[0]), tops(numbers[1]));
    let guess = |first: u64, second: u64| {
        let gap = second.wrapping_sub(next(first)).wrapping_add(1 << (HIDDEN - 1)) as i64 as f64;
        let counts =
            [MIDDLE[0] + gap * b / AREA, MIDDLE[1] - gap * a / AREA].map(|it| it.round() as i64);
        first.wrapping_add(
            counts[0].wrapping_mul(a as i64).wrapping_add(counts[1].wrapping_mul(b as i64)) as u64,
        )
    };
    let mut guesses =
        firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| guess(first, second)));
    guesses.find(|&state| {
        number(state) == numbers[0] && [next(state), next(next(state))].map(number) == numbers[1..]
    })
}
