//! Gives a component's `_wsrf_migrate` the variables that an earlier version of the game saved.

use super::describe;
use crate::engine::{self, Diagnostics, name};
use crate::save::migration::game_version;
use crate::save::objects::Reader;
use crate::save::site::Site;
use crate::save::slot::Slot;
use crate::state::capture::{self, Baseline, Change, Stage};
use crate::state::value::{self, Value, Walker};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use wsrf_core::snapshot::Entry;

/// The entries of one actor that have to be migrated.
pub(super) struct Migration<'a> {
    baseline: &'a Baseline,
    game_version: OnceCell<i64>,
    /// By component, and by the version that saved them. One component's can have several
    /// versions, since an entry that a game could not apply passes through its saves.
    groups: BTreeMap<(usize, i64), Vec<Entry>>,
}

/// The variables that one call of `_wsrf_migrate` gets.
struct Group {
    at: usize,
    from_version: i64,
    saved: Vec<(Entry, Value)>,
}

/// Where the results go.
pub(super) struct Outcome<'a> {
    pub changes: &'a mut Vec<Change>,
    pub unapplied: &'a mut Vec<Entry>,
    pub warnings: Vec<String>,
}

/// Whether the entry is a variable that an earlier version than `current` saved.
pub fn is_outdated(entry: &Entry, current: impl FnOnce() -> i64) -> bool {
    &*entry.address.capturer == capture::SCRIPT && entry.address.game_version < current()
}

impl<'a> Migration<'a> {
    pub fn new(baseline: &'a Baseline) -> Self {
        Self { baseline, game_version: OnceCell::new(), groups: BTreeMap::new() }
    }

    /// Keeps an entry of the component `at` for [`Self::run`], or gives it back.
    pub fn take(&mut self, at: usize, entry: Entry) -> Option<Entry> {
        let node = || self.baseline.components[at].node();
        let is_due = is_outdated(&entry, || *self.game_version.get_or_init(game_version))
            && node().is_some_and(|node| node.has_method(name!("_wsrf_migrate")));
        if !is_due {
            return Some(entry);
        }
        self.groups.entry((at, entry.address.game_version)).or_default().push(entry);
        None
    }

    /// Calls the scripts, and adds what they return to the changes. A value that a later version
    /// saved wins over a migrated one. This runs game code.
    pub fn run(
        mut self,
        values: &mut Reader,
        outcome: &mut Outcome,
        diagnostics: &mut Diagnostics,
    ) {
        if self.groups.is_empty() {
            return;
        }
        let groups = std::mem::take(&mut self.groups).into_iter().rev();
        let groups: Vec<_> = groups.map(|group| self.read(group, values, outcome)).collect();
        values.write_objects();
        let mut walker = Walker::deep();
        let mut written: FxHashSet<_> =
            outcome.changes.iter().map(|change| (change.component, change.field)).collect();
        for group in groups {
            match self.call(&group) {
                Ok(returned) => {
                    let changes = self.changes(group, &returned, &mut walker, outcome);
                    let is_new = |change: &Change| written.insert((change.component, change.field));
                    outcome.changes.extend(changes.into_iter().filter(is_new));
                }
                Err(cause) => {
                    diagnostics.error(cause);
                    outcome.unapplied.extend(group.saved.into_iter().map(|(entry, _)| entry));
                }
            }
        }
        values.read_objects_again(walker, diagnostics);
    }

    fn read(
        &self,
        ((at, from_version), entries): ((usize, i64), Vec<Entry>),
        values: &mut Reader,
        outcome: &mut Outcome,
    ) -> Group {
        let mut saved = Vec::new();
        for entry in entries {
            // The baseline knows the scripts that a save cannot name. Its other types may have changed.
            let field = self.field(at, &entry.address.property);
            let mut site = field
                .map(|(index, _)| Site::of_field(&self.baseline.components[at], index, true))
                .unwrap_or_default();
            if value::is_container(&site.first.to_variant()) {
                site.first = Value::Skipped;
            }
            let value = values.read_as_saved(&entry.value, from_version, &site);
            let what = describe(&entry.address.component, &entry.address.property);
            let lost = values.take_lost().into_iter().chain(value.as_ref().err().cloned());
            outcome.warnings.extend(
                lost.map(|lost| format!("the saved \"{what}\" holds {lost}, so that is left out")),
            );
            match value {
                Ok(value) => saved.push((entry, value)),
                Err(_) => outcome.unapplied.push(entry),
            }
        }
        Group { at, from_version, saved }
    }

    fn call(&self, group: &Group) -> Result<AnyDictionary, String> {
        let mut variables = VarDictionary::new();
        for (entry, value) in group.saved.iter().filter(|(_, it)| !matches!(it, Value::Skipped)) {
            variables.set(&*entry.address.property, &value.to_variant());
        }
        let node = self.baseline.components[group.at].node();
        let node =
            node.ok_or("_wsrf_migrate() freed a node of the actor. Change only its values")?;
        let (name, arguments) =
            (node.get_name(), [variables.to_variant(), group.from_version.to_variant()]);
        engine::try_call(&node, name!("_wsrf_migrate"), &arguments)?.try_to().map_err(|_| {
            format!("_wsrf_migrate() of \"{name}\" did not return a Dictionary, so its saved variables are not loaded. Return the values")
        })
    }

    fn changes(
        &self,
        Group { at, saved, .. }: Group,
        returned: &AnyDictionary,
        walker: &mut Walker,
        outcome: &mut Outcome,
    ) -> Vec<Change> {
        let component =
            saved.first().map_or_else(|| ".".into(), |(it, _)| it.address.component.clone());
        let mut saved: FxHashMap<_, _> =
            saved.into_iter().map(|it| (it.0.address.property.to_string(), it)).collect();
        let mut changes = Vec::new();
        for (name, live) in returned.iter_shared() {
            let name = name.to_string();
            let (what, before) = (describe(&component, &name), saved.remove(&name));
            let Some((index, like)) = self.field(at, &name) else {
                outcome.warnings.push(format!(
                    "_wsrf_migrate() returned \"{what}\", which is not a captured variable. Rename or erase it there"
                ));
                outcome.unapplied.extend(before.map(|(entry, _)| entry));
                continue;
            };
            let field = &self.baseline.components[at].captured.layout.fields[index];
            let value = match before {
                // The script saw null for a node that is not there yet.
                Some((_, before)) if before.is_gone() && before.to_variant() == live => {
                    Some(before)
                }
                _ => walker
                    .member(&with_type_of(&like.to_variant(), live), true, field.is_direct)
                    .ok(),
            };
            let slot = Slot::of(field.expected_type(&like));
            match value.and_then(|value| slot.coerce(value)) {
                Some(value) => {
                    changes.push(Change { component: at as u32, field: index as u32, value, version: 1 });
                }
                None => outcome.warnings.push(format!(
                    "_wsrf_migrate() returned a value for \"{what}\" that is not of the type {}, so it is left as authored",
                    slot.describe()
                )),
            }
        }
        changes
    }

    /// The index of a script's variable, and its value in the baseline.
    fn field(&self, at: usize, name: &str) -> Option<(usize, Value)> {
        let captured = &self.baseline.components[at].captured;
        let (index, _) = captured
            .fields()
            .find(|(_, field)| field.stage == Stage::Script && &*field.label == name)?;
        Some((index, Value::clone(&captured.value(index))))
    }
}

/// A typed variable takes only a container of its own type, and a literal such as `["iron"]` has none.
pub fn with_type_of(like: &Variant, live: Variant) -> Variant {
    let is_other_type = value::is_container(like)
        && like.get_type() == live.get_type()
        && like.call(name!("is_typed"), &[]).booleanize()
        && !like.call(name!("is_same_typed"), std::slice::from_ref(&live)).booleanize();
    if !is_other_type {
        return live;
    }
    let typed = value::emptied(like);
    typed.call(name!("assign"), &[live]);
    typed
}
