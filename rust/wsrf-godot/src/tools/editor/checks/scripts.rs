//! What the checks need to know of a script.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::reflect;

/// Examines each script once.
#[derive(Default)]
pub struct Scripts(RefCell<FxHashMap<InstanceId, Rc<Facts>>>);

/// What was found in one script.
pub struct Facts {
    pub is_abstract: bool,
    pub can_attach: bool,
}

impl Scripts {
    /// Examines the script, unless that has been done.
    pub fn facts(&self, script: &Gd<Script>) -> Rc<Facts> {
        let mut known = self.0.borrow_mut();
        let facts = known.entry(script.instance_id());
        facts.or_insert_with(|| Rc::new(examine(script))).clone()
    }
}

fn examine(script: &Gd<Script>) -> Facts {
    Facts { is_abstract: script.is_abstract(), can_attach: reflect::can_attach(script) }
}
