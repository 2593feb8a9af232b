//! Notices a variable that its actor's set-up rolls at random, and a node that it adds after an
//! `await`.
//!
//! The engine shows none of these, so this goes by the script's text.

use super::Watch;
use crate::engine::reflect;
use crate::state::capture::{Component, Field, Stage};
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::set_up::{self, Fault};

/// For each script, the variables that it sets up in such a way.
#[derive(Default)]
pub struct Scripts(FxHashMap<InstanceId, FxHashMap<String, Fault>>);

fn fault_of(script: &Gd<Script>, variable: &str) -> Option<Fault> {
    let find = || {
        let source = script.get_source_code().to_string();
        set_up::faults(&source).into_iter().map(|(name, fault)| (name.to_owned(), fault)).collect()
    };
    super::with(|watcher| {
        let known = watcher.set_ups.0.entry(script.instance_id()).or_insert_with(find);
        known.get(variable).copied()
    })
}

/// Those of the component's variables, each written as in `extra_properties`. The entry of a late
/// node is empty.
pub fn entries((component, path): (&Component, &String)) -> Vec<(String, Fault)> {
    let script = component.node().and_then(|node| reflect::script_of(&node));
    let scripts: Vec<_> = std::iter::successors(script, |it| it.get_base_script()).collect();
    let describe = |field: &Field| {
        let fault = scripts.iter().find_map(|script| fault_of(script, &field.label))?;
        let is_fixed = fault == Fault::Rolled && field.is_always_saved;
        (!is_fixed).then(|| (super::entry(path, &field.name), fault))
    };
    let fields = component.captured.fields().map(|(_, field)| field);
    let variables = fields.filter(|field| field.stage == Stage::Script).filter_map(describe);
    let is_late_node = |fault: &Fault| *fault == Fault::LateNode;
    let late_node = scripts.iter().find_map(|script| fault_of(script, "").filter(is_late_node));
    variables.chain(late_node.map(|fault| (String::new(), fault))).collect()
}

pub(super) fn check(watch: &Watch, fault: Fault) {
    for (entry, _) in watch.set_up.iter().filter(|(_, found)| *found == fault) {
        watch.warn(entry, || describe(entry, fault));
    }
}

fn describe(entry: &str, fault: Fault) -> String {
    match fault {
        Fault::Rolled => format!(
            "\"{entry}\" is rolled at random as the actor is set up, and is saved only once it has \
             changed, so the next run may roll it again. List it in extra_properties to have it \
             saved always, or list it in excluded_properties"
        ),
        Fault::LateNode => {
            "its set-up adds a node after waiting for more than a frame. WSRF takes \
             that for a node that play has added, so a return or a load \
            doubles it, and a reset frees it unless it replaces the actor. Add it before the await, or add it to the group wsrf_keep"
                .into()
        }
    }
}
