//! The rules for what actors have under way: which actions are finished and in what order, and
//! which change of the game's speed an action has made.

use std::collections::BTreeMap;

/// An action that ends within this many seconds of game time is short. Of the waits that public
/// games begin in play, all but a few are.
pub const SHORT: f64 = 5.0;
/// No wait takes less than a frame, so a loop of waits runs out of time too.
pub const FRAME: f64 = 1.0 / 60.0;

/// The actions that are to be finished, by the time at which each would end.
pub struct Agenda<T> {
    now: f64,
    /// The bits of a positive float sort as the float does. The count keeps equal times in order.
    due: BTreeMap<(u64, usize), T>,
    added: usize,
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self { now: 0.0, due: BTreeMap::new(), added: 0 }
    }
}

impl<T> Agenda<T> {
    /// Leaves out an action that would end more than [`SHORT`] after the first was added.
    /// Returns whether it is listed.
    pub fn add(&mut self, action: T, seconds_left: f64) -> bool {
        let due = self.now + seconds_left.max(FRAME);
        let is_short = due <= SHORT && !seconds_left.is_nan();
        if is_short {
            self.due.insert((due.to_bits(), self.added), action);
            self.added += 1;
        }
        is_short
    }

    pub fn is_empty(&self) -> bool {
        self.due.is_empty()
    }

    /// Lets time pass until the next action ends, and takes out all that end then.
    pub fn take_next(&mut self) -> Vec<T> {
        let Some((&(due, _), _)) = self.due.first_key_value() else {
            return Vec::new();
        };
        self.now = f64::from_bits(due);
        let later = self.due.split_off(&(due + 1, 0));
        std::mem::replace(&mut self.due, later).into_values().collect()
    }
}

/// A setting of the whole game, such as its time scale, with the changes that still hold.
#[derive(Default)]
pub struct Dial<T, Moment> {
    value: Option<T>,
    /// The oldest first: the value before it, and the two looks between which it was made.
    changes: Vec<(T, [Moment; 2])>,
}

impl<T: Copy + PartialEq, Moment: Copy> Dial<T, Moment> {
    /// A smooth slow-down changes the value in each frame, and only its start matters.
    const MOST_CHANGES: usize = 32;

    /// Takes the present value, which has come about since the look before.
    pub fn look(&mut self, value: T, between: [Moment; 2]) {
        let Some(old) = self.value.replace(value).filter(|&old| old != value) else {
            return;
        };
        match self.changes.iter().position(|(before, _)| *before == value) {
            Some(undone) => self.changes.truncate(undone),
            None if self.changes.len() < Self::MOST_CHANGES => self.changes.push((old, between)),
            None => {}
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    /// The value from before the oldest change that `is_meant` accepts.
    pub fn before(&self, is_meant: impl Fn([Moment; 2]) -> bool) -> Option<T> {
        self.changes.iter().find(|(_, between)| is_meant(*between)).map(|(before, _)| *before)
    }
}
