//! The steps that can be undone and redone.

use std::collections::VecDeque;

/// The states before the present one, and those that undoing has left behind.
#[derive(Debug)]
pub struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new() }
    }
}

impl<T> History<T> {
    /// A move is about to be made from `present`, so nothing can be redone any more.
    pub fn record(&mut self, present: T) {
        self.past.push_back(present);
        self.future.clear();
    }

    /// Drops the oldest steps, so that at most `steps` can be undone.
    pub fn keep(&mut self, steps: usize) {
        self.past.drain(..self.past.len().saturating_sub(steps));
    }

    /// Whether [`Self::undo`] has a state to give.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether [`Self::redo`] has a state to give.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The state to go back to.
    pub fn undo(&mut self, present: T) -> Option<T> {
        self.past.pop_back().inspect(|_| self.future.push(present))
    }

    /// The state that the last undoing has left.
    pub fn redo(&mut self, present: T) -> Option<T> {
        self.future.pop().inspect(|_| self.past.push_back(present))
    }
}
