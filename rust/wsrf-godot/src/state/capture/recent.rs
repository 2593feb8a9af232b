//! What was last seen of the components that have one layout. Instances of a scene mostly have the
//! same values at the same path, and then share them.

use std::cell::RefCell;

/// More kinds than this take turns.
const MOST: usize = 32;

/// Each entry is listed by [`super::scan::Found::path`].
pub(super) struct Recent<T>(RefCell<Vec<(u64, T)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Recent<T> {
    /// What that path had, or else the newest entry.
    pub fn get(&self, path: u64) -> Option<T> {
        let all = self.0.borrow();
        all.iter().find(|it| it.0 == path).or(all.last()).map(|it| it.1.clone())
    }

    pub fn set(&self, path: u64, value: T) {
        let mut all = self.0.borrow_mut();
        let old = all.iter().position(|it| it.0 == path).or((all.len() == MOST).then_some(0));
        let old = old.map(|at| all.remove(at));
        all.push((path, value));
        drop((all, old));
    }
}
