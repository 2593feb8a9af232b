//! Turns a save's entries into a state of an actor.

use super::migrate::{Migration, Outcome};
use super::{
    CONNECTED, DISCONNECTED, MISSING, PARENT, connections, describe, is_structure, place,
    plain_value,
};
use crate::engine::Diagnostics;
use crate::save::defaults::Defaults;
use crate::save::objects::{List, Reader};
use crate::save::site::Site;
use crate::save::slot::Slot;
use crate::state::capture::{self, Baseline, Change, Delta, Stage, external};
use crate::state::value::Value;
use crate::world::{FirstBaseline, State};
use godot::builtin::VariantType;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::sync::Arc;
use wsrf_core::snapshot::{Address, Entry};
use wsrf_core::{ContainerId, suggest};

/// How many warnings one actor's entries may cause. A save can have any number that do not fit.
const MAX_WARNINGS: usize = 20;

/// Passes on the first warnings, and counts the rest.
struct Warnings<'a> {
    diagnostics: &'a mut Diagnostics,
    count: usize,
}

impl Warnings<'_> {
    fn add(&mut self, note: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.diagnostics.warn(note());
        }
    }
}

impl Drop for Warnings<'_> {
    fn drop(&mut self) {
        if let more @ 1.. = self.count.saturating_sub(MAX_WARNINGS) {
            self.diagnostics.warn(format!("{more} more of its saved values do not fit it either"));
        }
    }
}

/// The state that `entries` tell. Those that this build cannot apply go to `unapplied`.
pub fn read(
    mut entries: Vec<Entry>,
    first_baseline: &FirstBaseline,
    container: ContainerId,
    list: List,
    unapplied: &mut Vec<Entry>,
    diagnostics: &mut Diagnostics,
) -> State {
    let baseline = &first_baseline.baseline;
    baseline.prefetch_values();
    let added = crate::save::added::take_added(&mut entries, first_baseline, list, diagnostics);
    // Only the entry of a connection or a tween may be repeated. Of any other, the first counts.
    let mut seen = FxHashSet::with_capacity_and_hasher(entries.len(), Default::default());
    entries.retain(|entry| {
        [CONNECTED, DISCONNECTED, super::TWEEN, super::AWAIT, super::set_up::LATE]
            .contains(&&*entry.address.property)
            || seen.insert(Arc::as_ptr(&entry.address))
    });
    let place = place::read_state(&entries, first_baseline, container, diagnostics);
    let paths = baseline.paths();
    let cut = LazyCell::new(|| connections::positions(baseline, &paths));
    let (mut delta, mut values) = (Delta::default(), Reader::new(baseline, list));
    let mut warnings = Warnings { diagnostics, count: 0 };
    let (mut located, mut last_missing, mut tweens) =
        (Vec::with_capacity(entries.len()), None, Vec::new());
    let (mut migration, mut late, mut is_detached) = (Migration::new(baseline), None, false);
    for entry in entries {
        let address = &*entry.address;
        let is_alike = |&at: &usize| {
            address.class.is_empty()
                || address.class == baseline.components[at].captured.layout.class
        };
        let Some(at) = paths.position(&address.component).filter(is_alike) else {
            if last_missing.replace(address.component.clone()).as_ref() != Some(&address.component)
            {
                warnings.add(|| missing_component(address, &paths));
            }
            unapplied.push(entry);
            continue;
        };
        let Some(entry) = migration.take(at, entry) else {
            continue;
        };
        let address = &*entry.address;
        if !is_structure(address) {
            match find_field(address, baseline, at) {
                Ok(field) => located.push((at, field, entry)),
                Err(cause) => {
                    warnings.add(|| cause);
                    unapplied.push(entry);
                }
            }
            continue;
        }
        let text = || plain_value(&entry).unwrap_or_default().to_string();
        match &*address.property {
            MISSING if at > 0 => delta.missing.push(at as u32),
            PARENT if at > 0 => {
                delta.moved.extend(paths.position(&text()).map(|parent| (at as u32, parent as u32)))
            }
            super::TWEEN | super::AWAIT => match super::tweens::read(&entry, &mut values) {
                Some(tween) => tweens.push(tween),
                None => warnings.add(|| "the save has a tween that cannot be read".into()),
            },
            DISCONNECTED => delta.cut.extend(cut.get(&text())),
            CONNECTED => match connections::read(&entry, &mut values) {
                Ok(connection) => delta.connected.extend(connection),
                Err(connections::Outdated) => warnings.add(|| {
                    "the save has a connection whose signal or method it no longer has".into()
                }),
            },
            super::DETACHED => is_detached = at == 0 && first_baseline.home.is_some(),
            _ => super::set_up::read_late(&entry, baseline, at, &mut late),
        }
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(located.len(), Default::default());
    located.retain(|(at, field, _)| seen.insert((*at, *field)));
    values.expect(seen.into_iter().collect());
    delta.changes.reserve(located.len());
    for (at, field, entry) in located {
        match read_value(&entry, baseline, at, field, &mut values) {
            Ok(change) => delta.changes.push(change),
            Err((cause, is_kept)) => {
                warnings.add(|| cause);
                unapplied.extend(is_kept.then(|| entry.clone()));
            }
        }
        for lost in values.take_lost() {
            let what = describe(&entry.address.component, &entry.address.property);
            warnings.add(|| format!("the saved \"{what}\" holds {lost}, so that is left out"));
        }
    }
    let mut migrated = Outcome { changes: &mut delta.changes, unapplied, warnings: Vec::new() };
    migration.run(&mut values, &mut migrated, warnings.diagnostics);
    migrated.warnings.into_iter().for_each(|note| warnings.add(|| note));
    delta.objects = values.finish();
    delta.sort();
    State {
        delta,
        place,
        added,
        tweens,
        late: late.map(std::rc::Rc::new),
        is_detached,
        excess: None,
    }
}

fn missing_component(address: &Address, paths: &[String]) -> String {
    let Address { component, class, .. } = address;
    let hint = suggest::hint(component, paths.iter().filter(|path| ***path != **component));
    format!(
        "the save has state for the component \"{component}\" ({class}), which it no longer has.{hint}"
    )
}

/// Fails with a warning. A later build might use the entry.
fn find_field(address: &Address, baseline: &Baseline, at: usize) -> Result<usize, String> {
    let (capturer, component, version) = (&address.capturer, &address.component, address.version);
    let mut named = baseline.components[at].captured.layout.named(&address.property);
    let Some((index, field)) = named.find(|(_, field)| field.is_saved_by(capturer)) else {
        return Err(match &**capturer {
            capture::CUSTOM => format!(
                "the save has custom state for \"{component}\", which has no _wsrf_restore_state"
            ),
            _ if &**capturer != capture::EXTRA && !external::is_running(capturer) => format!(
                "the save has a payload of the capturer \"{capturer}\" for the component \"{component}\", and that capturer is absent or disabled"
            ),
            _ => format!(
                "the save has a value for \"{}\" ({capturer}), which is not captured any more",
                describe(component, &address.property)
            ),
        });
    };
    let is_known = version == 1 || (version == super::OF_ANY_TYPE && field.stage == Stage::Script);
    if field.external.as_ref().map_or(is_known, |external| external.accepts(version)) {
        Ok(index)
    } else {
        Err(format!(
            "the capturer \"{capturer}\" declines version {version} of its payload for the component \"{component}\""
        ))
    }
}

/// Fails with the cause, and with whether a later build might use the entry.
fn read_value(
    entry: &Entry,
    baseline: &Baseline,
    at: usize,
    index: usize,
    values: &mut Reader,
) -> Result<Change, (String, bool)> {
    let (address, captured) = (&*entry.address, &baseline.components[at].captured);
    let defaults = Defaults::of_field(baseline, (at, index), &address.component);
    let site = Site { defaults, ..Site::of_field(&baseline.components[at], index, true) };
    let (field, like) = (&captured.layout.fields[index], &site.first);
    let what = || describe(&address.component, &address.property);
    let holds =
        |cause| format!("the saved \"{}\" holds {cause}, so it is left as authored", what());
    let value = values
        .read_at(&entry.value, address.game_version, &site, field.is_direct)
        .map_err(|cause| (holds(cause), true))?;
    let value = field.complete_saved(like, value);
    let has_type = field.external.is_some() || address.version != super::OF_ANY_TYPE;
    let slot = Slot::of(if has_type { field.expected_type(like) } else { VariantType::NIL });
    let value = if matches!(value, Value::Skipped) { Some(value) } else { slot.coerce(value) };
    if field.is_plain() && value.as_ref().is_some_and(|value| !value.is_plain()) {
        return Err((
            format!("the saved \"{}\" is not plain data, so it is left as authored", what()),
            false,
        ));
    }
    let value = value.ok_or_else(|| (format!("\"{}\" is now of the type {}, which the saved value is not, so it is left as authored", what(), slot.describe()), false))?;
    if field.stage != Stage::Script {
        values.check_size(&field.label, &value, like).map_err(|cause| (holds(cause), false))?;
    }
    let version = if has_type { address.version } else { 1 };
    Ok(Change { component: at as u32, field: index as u32, value, version })
}
