//! The entries for what an actor's set-up did: what it rolled, what it wrote late, and, in a level
//! that is loaded, the values that it gave the actor.
//!
//! Those values may have come from a clock or a generator, or from a constant that an update is free
//! to change. Nothing tells which. So they come first in the list, with a digest of the actor's code
//! and exported values, and are loaded only while that digest is the same.

use crate::actor::set_up::dice::LateRolls;
use godot::builtin::PackedFloat64Array;
use std::hash::{Hash, Hasher};

use godot::classes::{FileAccess, Script};
use godot::prelude::*;
use wsrf_core::snapshot::Entry;

use super::{plain_value, structure, value_of};
use crate::actor::actions::Late;
use crate::actor::set_up::dice::Rolls;
use crate::engine::raw;
use crate::runtime::runtime;
use crate::state::capture::{self, Baseline, Delta, Stage, Writes};
use crate::state::value::{LiveKey, Value};

const ROLLED: [&str; 2] = ["@rolled", "@rolled_deferred"];
const GIVEN: &str = "@given";
const ROLLED_LATE: &str = "@rolled_late";
const ROLLED_NODES: &str = "@rolled_nodes";
const END_OF_SET_UP: &str = "@set_up";
pub(super) const LATE: &str = "@late";
const LATE_LINES: &str = "@late_lines";
const LATE_TWEENS: &str = "@late_tweens";

pub fn write_given(variables: &[StringName]) -> Option<Entry> {
    let names = || PackedStringArray::from_iter(variables.iter().map(GString::from));
    (!variables.is_empty()).then(|| structure(".", GIVEN, &names().to_variant()))
}

pub fn read_given(entries: &[Entry]) -> Option<Vec<StringName>> {
    let names = value_of(entries, GIVEN)?.try_to::<PackedStringArray>().ok()?;
    Some(names.as_slice().iter().map(StringName::from).collect())
}

pub fn write_rolls(rolls: Rolls) -> impl Iterator<Item = Entry> {
    let entry = |(name, roll): (&str, Option<[u64; 2]>)| {
        Some(structure(".", name, &PackedInt64Array::from(roll?.map(|it| it as i64)).to_variant()))
    };
    ROLLED.into_iter().zip(rolls).filter_map(entry)
}

pub fn read_rolls(entries: &[Entry]) -> Rolls {
    ROLLED.map(|name| {
        let states = value_of(entries, name)
            .filter(|it| it.get_type() == VariantType::PACKED_INT64_ARRAY)?;
        Some(
            <[i64; 2]>::try_from(states.to::<PackedInt64Array>().as_slice())
                .ok()?
                .map(|it| it as u64),
        )
    })
}

/// Tells whether another set-up has made the same nodes. `None` if this one has made none.
pub fn rolled_nodes(first: &crate::world::FirstBaseline) -> Option<Entry> {
    let made = first.own_nodes.made_in_code();
    (!made.is_empty()).then(|| {
        structure(
            ".",
            ROLLED_NODES,
            &first.baseline.digest_of(made.iter().map(|it| it.component)).to_variant(),
        )
    })
}

/// Whether the saved set-up has rolled other nodes than that of `first`.
pub fn has_other_nodes(entries: &[Entry], first: &crate::world::FirstBaseline) -> bool {
    let saved = entries.iter().find(|it| &*it.address.property == ROLLED_NODES);
    saved.map(|it| &it.value) != rolled_nodes(first).as_ref().map(|it| &it.value)
}

pub fn write_late_rolls(rolls: &LateRolls) -> Option<Entry> {
    let numbers = rolls.iter().flat_map(|(&(line, stretch), &[start, end])| {
        [line.into(), stretch.into(), start as i64, end as i64]
    });
    (!rolls.is_empty())
        .then(|| structure(".", ROLLED_LATE, &PackedInt64Array::from_iter(numbers).to_variant()))
}

pub fn read_late_rolls(entries: &[Entry]) -> LateRolls {
    let Some(numbers) =
        value_of(entries, ROLLED_LATE).and_then(|it| it.try_to::<PackedInt64Array>().ok())
    else {
        return LateRolls::new();
    };
    let roll = |&[line, stretch, start, end]: &[i64; 4]| {
        ((line as u32, stretch as u32), [start as u64, end as u64])
    };
    numbers.as_slice().as_chunks().0.iter().map(roll).collect()
}

/// An export has a script's tokens in place of its text.
fn digest_of_script(script: godot::obj::InstanceId) -> u32 {
    let read = |class: Gd<Script>| match class.has_source_code() {
        true => class.get_source_code().hash_u32(),
        false => FileAccess::get_md5(&format!("{}c", class.get_path())).hash_u32(),
    };
    let classes = || {
        std::iter::successors(Gd::<Script>::try_from_instance_id(script).ok(), |it| {
            it.get_base_script()
        })
    };
    let digest = || classes().fold(0, |all: u32, class| all.rotate_left(5) ^ read(class));
    runtime().save.scripts.with(|known| *known.entry(script).or_insert_with(digest))
}

/// It changes when an update changes one of the scripts.
pub fn digest_of_scripts(scripts: impl Iterator<Item = godot::obj::InstanceId>) -> u32 {
    scripts.fold(0, |all, script| all.rotate_left(7) ^ digest_of_script(script))
}

fn digest(baseline: &Baseline, writes: Option<&Writes>) -> i64 {
    let mut hasher = rustc_hash::FxHasher::default();
    baseline.script_ids().for_each(|script| digest_of_script(script).hash(&mut hasher));
    writes.map(|it| it.start.exported).hash(&mut hasher);
    hasher.finish() as i32 as i64
}

/// The fields that a new set-up might give other values, and that `delta` does not have. With
/// `with_place`, the level may put the actor elsewhere.
pub(super) fn fields(
    baseline: &Baseline,
    delta: &Delta,
    writes: Option<&Writes>,
    with_place: bool,
) -> Vec<(usize, usize)> {
    let (mut fields, mut written) =
        (Vec::new(), Vec::from_iter(writes.iter().flat_map(|it| it.fields())));
    written.sort_unstable();
    for (at, component) in
        baseline.components.iter().enumerate().filter(|(at, _)| !delta.lacks(*at))
    {
        let written = &written
            [written.partition_point(|it| it.0 < at)..written.partition_point(|it| it.0 <= at)];
        let is_written = |index| written.contains(&(at, index));
        let is_wanted = |&(index, field): &(usize, &capture::Field)| {
            field.stage == Stage::Script
                || (at == 0 && with_place && field.stage <= Stage::Placement)
                || written.last().is_some_and(|last| index <= last.1)
        };
        for (index, field) in component.captured.fields().take_while(is_wanted) {
            let is_due = match field.stage {
                Stage::Script => match component.captured.held_value(index) {
                    Some(Value::Plain(_)) => !field.is_exported || is_written(index),
                    Some(Value::Object(it)) => match it.key() {
                        LiveKey::Container(_) => is_written(index),
                        LiveKey::Object(id) => raw::is_of_class(id, "RandomNumberGenerator"),
                    },
                    _ => false,
                },
                Stage::Placement | Stage::Looks | Stage::Physics if is_written(index) => {
                    matches!(component.captured.value(index), Value::Plain(_))
                }
                _ => at == 0 && with_place && capture::is_placement(field) && !field.is_progress(),
            };
            fields.extend((is_due && delta.change(at, index).is_none()).then_some((at, index)));
        }
    }
    fields
}

pub(super) fn end_of(baseline: &Baseline, writes: Option<&Writes>) -> Entry {
    structure(".", END_OF_SET_UP, &digest(baseline, writes).to_variant())
}

/// Drops the values of a set-up that an update has changed, and with `is_unwanted` those of any.
pub fn drop_outdated(
    entries: &mut Vec<Entry>,
    baseline: &Baseline,
    writes: Option<&Writes>,
    is_unwanted: bool,
) {
    if let Some(end) = entries.iter().position(|it| &*it.address.property == END_OF_SET_UP)
        && (is_unwanted
            || plain_value(&entries[end]) != Some(digest(baseline, writes).to_variant()))
    {
        entries.drain(..end);
    }
}

pub(super) fn write_late(late: &Late, baseline: &Baseline, paths: &[String]) -> Vec<Entry> {
    let field = |&((at, index), follows): &((u32, u32), bool)| {
        let label = &baseline.components[at as usize].captured.layout.fields[index as usize].label;
        structure(
            &paths[at as usize],
            LATE,
            &format!("{}{label}", if follows { "=" } else { "!" }).to_variant(),
        )
    };
    let lines = PackedInt64Array::from([late.lines as i64, late.has_objects.into()]).to_variant();
    let times = (!late.tween_times.is_empty()).then(|| {
        structure(".", LATE_TWEENS, &PackedFloat64Array::from(&late.tween_times[..]).to_variant())
    });
    late.fields.iter().map(field).chain([structure(".", LATE_LINES, &lines)]).chain(times).collect()
}

/// Adds what one of the entries for the component `at` says.
pub(super) fn read_late(entry: &Entry, baseline: &Baseline, at: usize, late: &mut Option<Late>) {
    let value = plain_value(entry).unwrap_or_default();
    match &*entry.address.property {
        LATE => {
            let text = value.to_string();
            let found = text.split_at_checked(1).and_then(|(mark, label)| {
                let (index, _) = baseline.components[at]
                    .captured
                    .fields()
                    .find(|(_, it)| &*it.label == label)?;
                Some(((at as u32, index as u32), mark == "="))
            });
            late.get_or_insert_default().fields.extend(found);
        }
        LATE_TWEENS if value.get_type() == VariantType::PACKED_FLOAT64_ARRAY => {
            let times = value.to::<PackedFloat64Array>().to_vec();
            late.get_or_insert_default().tween_times =
                times.into_iter().take_while(|it| it.is_finite()).collect();
        }
        LATE_LINES if value.get_type() == VariantType::PACKED_INT64_ARRAY => {
            if let &[lines, has_objects] = value.to::<PackedInt64Array>().as_slice() {
                let late = late.get_or_insert_default();
                (late.lines, late.has_objects) = (lines as u64, has_objects != 0);
            }
        }
        _ => {}
    }
}

/// Whether the actor's set-up goes on after its `_ready`.
pub fn has_late_set_up(entries: &[Entry]) -> bool {
    value_of(entries, LATE_LINES).is_some()
}
