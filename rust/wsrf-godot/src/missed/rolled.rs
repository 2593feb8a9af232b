//! Notices a variable that is rolled at random as its actor is set up.
//!
//! A save has only what differs from the baseline, and the next run takes a baseline of its own.
//! Nothing shows that random numbers were used, so this goes by the script's text.

use super::Watch;
use crate::capture::{Component, Stage};
use crate::engine::reflect;
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// For each script, the variables that it rolls.
#[derive(Default)]
pub struct Scripts(FxHashMap<InstanceId, Vec<String>>);

fn rolls(script: &Gd<Script>, variable: &str) -> bool {
    let find = || {
        let source = script.get_source_code().to_string();
        wsrf_core::rolled::variables(&source).into_iter().map(str::to_owned).collect()
    };
    super::with(|watcher| {
        let rolled = watcher.rolling.0.entry(script.instance_id()).or_insert_with(find);
        rolled.iter().any(|name| name == variable)
    })
}

/// The component's rolled variables that a save may leave out, written as in `extra_properties`.
pub fn entries((component, path): (&Component, &String)) -> Vec<String> {
    let script = component.node().and_then(|node| reflect::script_of(&node));
    let scripts: Vec<_> = std::iter::successors(script, |it| it.get_base_script()).collect();
    let fields = component.captured.fields().map(|(_, field)| field);
    let variables = fields.filter(|field| field.stage == Stage::Script && !field.is_always_saved);
    let rolled = variables.filter(|field| scripts.iter().any(|it| rolls(it, &field.label)));
    rolled.map(|field| super::entry(path, &field.name)).collect()
}

/// Call this as a placed actor is saved. Any other is saved whole.
pub(super) fn check(watch: &Watch) {
    for entry in &watch.rolled {
        watch.warn(entry, || {
            format!(
                "\"{entry}\" is rolled at random as the actor is set up, and is saved only once it \
                 has changed, so the next run may roll it again. List it in extra_properties to \
                 have it saved always, or in excluded_properties"
            )
        });
    }
}
