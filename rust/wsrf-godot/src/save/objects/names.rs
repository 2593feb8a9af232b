//! Names objects for a save, and finds them again by name.
//!
//! An object of a baseline is named for the way to it, so the next run of the game finds its own
//! instance, and restores that in place. Any other object is numbered.

use crate::runtime::runtime;
use crate::save::enums;
use crate::state::capture::Baseline;
use crate::state::value::{self, Contents, ObjectRef, Value, WeakObjectRef};
use crate::world::{self, FirstBaseline};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;
use wsrf_core::StableId;
use wsrf_core::snapshot::ObjectName;

#[derive(Default)]
pub struct Names {
    /// Each with the actor whose baseline has given the name.
    objects: FxHashMap<ObjectName, (WeakObjectRef, Option<StableId>)>,
    /// The objects of the last save. They keep their names, so that loading it restores them in place.
    saved: Vec<ObjectRef>,
}

pub(super) fn keep(saved: Vec<ObjectRef>) {
    drop(runtime().save.names.with(|names| std::mem::replace(&mut names.saved, saved)));
}

/// The object of that name, and the actor whose baseline has given it the name.
pub(super) fn find(name: ObjectName) -> Option<(ObjectRef, Option<StableId>)> {
    runtime().save.names.read(|names| {
        names.objects.get(&name).and_then(|(it, actor)| Some((it.upgrade()?, *actor)))
    })
}

/// Makes `name` lead to `object`. An object that has a name already keeps it for saving.
pub(super) fn give(name: ObjectName, object: &ObjectRef, actor: Option<StableId>) {
    if let Some((other, _)) = find(name).filter(|(it, _)| it != object && it.name() == Some(name)) {
        other.set_name(None);
        super::imported::merge(name, &other, object);
    }
    object.set_name(object.name().or(Some(name)));
    runtime().save.names.with(|Names { objects, .. }| {
        if objects.len() == objects.capacity() {
            objects.retain(|_, (object, _)| object.is_alive());
            objects.reserve(objects.len());
        }
        objects.insert(name, (WeakObjectRef::of(object), actor));
    });
}

pub(super) fn baseline_of(actor: StableId) -> Option<Rc<FirstBaseline>> {
    world::with(|world| world.records.get(world.records.find(actor)?)?.data.first.clone())
}

/// Names the objects of a baseline, unless that has been done. Objects that another actor shares
/// and has named are left out, except `with_shared`.
pub(super) fn name_baseline(baseline: &Baseline, with_shared: bool) {
    let Some(actor) = baseline.actor.filter(|_| baseline.objects.start_naming(with_shared)) else {
        return;
    };
    let (root, mut waiting) = (ObjectName::ACTOR.then(actor.to_bytes()), VecDeque::new());
    for (component, path) in baseline.components.iter().zip(baseline.paths().iter()) {
        let held = component.captured.held().filter(|(_, it)| it.needs_rebinding());
        let enums =
            |field: &crate::state::capture::Field| enums::of(component.script(), &field.label);
        waiting.extend(held.map(|(field, value)| {
            (root.then(path).then(&*field.label), value.clone(), enums(field))
        }));
    }
    let mut seen = FxHashSet::default();
    while let Some((name, value, [keys, _])) = waiting.pop_front() {
        let (name, contents, is_dictionary) = match &value {
            Value::Array(items) | Value::Dictionary(items) => {
                let contents =
                    Contents { values: items.values.to_vec().into(), ..Contents::default() };
                (name, contents, matches!(value, Value::Dictionary(_)))
            }
            Value::Object(object) if seen.insert(object.clone()) => {
                let is_due = |table: &value::Table| {
                    baseline.objects.has(table)
                        && (with_shared
                            || object.name().is_none()
                            || baseline.objects.has_alone(table))
                };
                let Some((table, row)) = object.row().filter(|(table, _)| is_due(table)) else {
                    continue;
                };
                let live = object.live();
                let name = value::path_of(&live).map_or(name, |path| ObjectName::FILE.then(path));
                give(name, object, Some(actor));
                (
                    name,
                    table.rows()[row].contents.clone(),
                    live.get_type() == godot::builtin::VariantType::DICTIONARY,
                )
            }
            _ => continue,
        };
        let object = contents
            .members
            .as_ref()
            .and_then(|_| value::counted::<godot::classes::RefCounted>(&value.to_variant()));
        let script = object.and_then(|it| crate::engine::raw::script_id(&it));
        for (at, value) in contents.values.iter().enumerate().filter(|(_, it)| it.needs_rebinding())
        {
            let step = match (&contents.members, at.checked_sub(1).map(|key| &contents.values[key]))
            {
                (Some(members), _) => members[at].name.to_string(),
                (_, Some(Value::Plain(key))) if is_dictionary && at % 2 == 1 => {
                    match keys.as_ref().and_then(|it| it.token(key)) {
                        Some(wsrf_core::snapshot::datum::Token::Enum { name, .. }) => {
                            format!("={name}")
                        }
                        _ => value::key_text(key, at),
                    }
                }
                _ => at.to_string(),
            };
            let enums = enums::of(script, &step);
            waiting.push_back((name.then(step), value.clone(), enums));
        }
    }
}
