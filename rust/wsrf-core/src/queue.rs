//! Operations that wait their turn, and the cap that ends a loop of them.

use std::collections::VecDeque;

/// How many operations in a row may have been asked for from within others.
pub const MAX_CHAIN: u32 = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum Turn<T> {
    Run(T),
    /// The chain is over its cap.
    Refuse(T),
}

#[derive(Debug)]
pub struct Queue<T> {
    waiting: VecDeque<(T, bool)>,
    chain: u32,
    refusing: bool,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), chain: 0, refusing: false }
    }
}

impl<T> Queue<T> {
    /// `nested` says that another operation's callback asks. Gives `item` back if that callback
    /// belongs to a refusal, since queueing it would carry the loop on.
    pub fn push(&mut self, item: T, nested: bool) -> Result<(), T> {
        if nested && self.refusing {
            return Err(item);
        }
        self.waiting.push_back((item, nested));
        Ok(())
    }

    /// Call once the previous turn has wholly finished.
    pub fn next_turn(&mut self) -> Option<Turn<T>> {
        let next = self.waiting.pop_front();
        let nested = next.as_ref().is_some_and(|(_, nested)| *nested);
        self.chain = if nested { self.chain + 1 } else { 0 };
        self.refusing = self.chain > MAX_CHAIN;
        let (item, _) = next?;
        Some(if self.refusing { Turn::Refuse(item) } else { Turn::Run(item) })
    }

    pub fn waiting(&self) -> impl Iterator<Item = &T> {
        self.waiting.iter().map(|(item, _)| item)
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}
