//! Notices state that a reset, a departure or a save has left out, in a run from the editor.

use std::cell::RefCell;

/// One kind of state that WSRF has warned of.
#[derive(Clone)]
pub struct Finding {
    /// The actor's scene file, or its name if it has none.
    pub scene: String,
    /// Written as in `extra_properties`. Empty if the finding is about the whole actor.
    pub property: String,
    /// What was left out, and the fix. Plain text.
    pub message: String,
}

thread_local!(static FINDINGS: RefCell<Vec<Finding>> = RefCell::default());

/// The findings of this run, oldest first. The list only grows.
pub fn list() -> Vec<Finding> {
    FINDINGS.with_borrow(Vec::clone)
}
