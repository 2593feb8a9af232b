//! What the checks need to know of a script.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::source::{self, Await};
use crate::engine::reflect;

/// Examines each script once.
#[derive(Default)]
pub struct Scripts(RefCell<FxHashMap<InstanceId, Rc<Facts>>>);

/// What was found in one script.
pub struct Facts {
    pub is_abstract: bool,
    pub can_attach: bool,
    /// Its own and those it inherits, each with the path of its script.
    pub awaits: Vec<(String, Await)>,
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
    let ancestry = std::iter::successors(Some(script.clone()), |script| script.get_base_script());
    let awaits_of = |script: Gd<Script>| {
        let found = source::awaits(&script.get_source_code().to_string());
        found.into_iter().map(move |found| (script.get_path().to_string(), found))
    };
    Facts {
        is_abstract: script.is_abstract(),
        can_attach: reflect::can_attach(script),
        awaits: ancestry.flat_map(awaits_of).collect(),
    }
}
