//! Has a set-up roll what it rolled before, by lending it the state that the global generator had
//! then. Afterwards the generator goes on as if nothing had been rolled.

use godot::global::{randi, seed};
use wsrf_core::dice;

use crate::runtime::runtime;

/// The generator's state at the start and at the end of one stretch of set-up.
pub type Roll = [u64; 2];

/// What `_ready` and its deferred calls have rolled. Each is `None` if it has rolled nothing.
pub type Rolls = [Option<Roll>; 2];

/// What the stretches of set-up that come after a wait have rolled, by their line and their number in it.
pub type LateRolls = std::collections::BTreeMap<(u32, u32), Roll>;

#[derive(Default, Clone, Copy)]
pub struct Table {
    /// The state that was last seen, which mostly still holds.
    last: u64,
    /// How many stretches have a lent state now, and the state from before the first of them.
    lent: Option<(u32, u64)>,
}

fn put(state: u64) {
    seed(dice::seed_for(state) as i64);
    runtime().set_up.dice.with(|table| table.last = state);
}

/// Looking leaves the generator as it was.
fn look() -> Option<u64> {
    let (numbers, last) = ([(); 3].map(|()| randi() as u32), runtime().set_up.dice.get().last);
    let is_as_before = [last, dice::next(last)].map(dice::number) == numbers[..2];
    let state = if is_as_before { last } else { dice::state_of(numbers)? };
    put(state);
    Some(state)
}

/// One stretch that is running.
#[derive(Clone, Copy)]
pub enum Turn {
    Watched(u64),
    Lent(Roll),
}

impl Turn {
    /// `earlier` is what the same stretch of an earlier copy rolled.
    pub fn begin(earlier: Option<Roll>) -> Option<Self> {
        let now = look()?;
        let Some(roll) = earlier else {
            return Some(Self::Watched(now));
        };
        runtime().set_up.dice.with(|table| table.lent.get_or_insert((0, now)).0 += 1);
        put(roll[0]);
        Some(Self::Lent(roll))
    }

    /// Returns what it has rolled, if anything.
    pub fn end(self) -> Option<Roll> {
        match self {
            Self::Watched(start) => look().filter(|&end| end != start).map(|end| [start, end]),
            Self::Lent(roll) => {
                // The set-up around it goes on as it did then, even if this copy has rolled less.
                let state = runtime().set_up.dice.with(|table| {
                    let (count, own) = table.lent.take()?;
                    table.lent = (count > 1).then_some((count - 1, own));
                    (count == 1).then_some(own)
                });
                put(state.unwrap_or(roll[1]));
                Some(roll)
            }
        }
    }
}

/// Call when no set-up is running. One whose node was freed on the way has never ended its turn.
pub(super) fn take_back() {
    if let Some((_, own)) = runtime().set_up.dice.with(|table| table.lent.take()) {
        put(own);
    }
}
