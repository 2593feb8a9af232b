//! Turns a state of an actor into a save's entries.

use super::place::write_place;
use super::set_up;
use super::{MISSING, PARENT, connections, describe, structure};
use crate::engine::Diagnostics;
use crate::save::defaults::Defaults;
use crate::save::objects::{List, ObjectWriter, StateWriter};
use crate::save::sample::{Compared, Differences};
use crate::save::site::Site;
use crate::save::values::References;
use crate::state::capture::{Baseline, Delta, Field, Stage};
use crate::state::value::Value;
use crate::world::{FirstBaseline, Place, State};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wsrf_core::snapshot::{Address, Entry};
use wsrf_core::{ContainerId, StableId};

/// Writes the entries of one save.
#[derive(Default)]
pub struct Writer {
    pub addresses: Addresses,
    pub objects: ObjectWriter,
    pub compared: Compared,
    /// Has the next list hold the values of the actor's set-up too: it has what that wrote, and
    /// whether the actor's place is among them.
    pub set_up: Option<(Option<std::rc::Rc<crate::state::capture::Writes>>, bool)>,
}

/// Which values a list has.
pub enum Extent {
    /// Those that differ from the first baseline.
    Changes,
    /// Those that differ from the first baseline or from the actor's scene.
    FromScene(Differences),
    Whole,
    /// All the static variables of a script.
    Statics,
}

impl Extent {
    fn site(&self, baseline: &Baseline, place: (usize, usize), path: &str) -> Site {
        let is_authored = self.is_authored(place);
        let defaults =
            if is_authored { Defaults::None } else { Defaults::of_field(baseline, place, path) };
        Site { defaults, ..Site::of_field(&baseline.components[place.0], place.1, is_authored) }
    }

    /// Whether a load finds this field's first value again, unless the game is updated.
    fn is_authored(&self, place: (usize, usize)) -> bool {
        match self {
            Self::Changes | Self::Statics => true,
            Self::FromScene(differences) => !differences.has(place),
            Self::Whole => false,
        }
    }
}

/// Makes each distinct address once.
#[derive(Default)]
pub struct Addresses(FxHashMap<*const Field, FxHashMap<Arc<str>, Arc<Address>>>);

impl Writer {
    /// Writes one list of the record of `actor`.
    pub fn write(
        &mut self,
        first_baseline: &FirstBaseline,
        state: &State,
        (actor, container, list): (StableId, ContainerId, List),
        extent: &Extent,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Entry> {
        let whole = !matches!(extent, Extent::Changes);
        let (baseline, mut delta) = (&first_baseline.baseline, &state.delta);
        let mut entries = Vec::with_capacity(delta.changes.len());
        baseline.prefetch_values();
        // A player that belongs to no level is saved where a level has put it.
        let is_in_other_container = |place: &Place| {
            place.parent.container != Some(container) && container != ContainerId::tree_root()
        };
        let at_home;
        if state.place.as_ref().is_some_and(is_in_other_container) {
            // Its transform is relative to a parent that is not stored.
            let mut copy = delta.clone();
            copy.take_placement_from(baseline, &Default::default());
            at_home = copy;
            delta = &at_home;
        }
        let place = state
            .place
            .as_ref()
            .filter(|place| !is_in_other_container(place))
            .or(first_baseline.home.as_ref().filter(|_| whole));
        // One that is out of the tree and of every level has no place to go back to.
        let is_nowhere = state.is_detached && container == ContainerId::tree_root() && whole;
        if let Some(place) = place.filter(|place| !is_in_other_container(place) && !is_nowhere) {
            write_place(place, first_baseline.home.as_ref().filter(|_| !whole), &mut entries);
        }
        let mut values = self.objects.state(baseline, delta, actor, list);
        let fields = fields_to_save(baseline, delta, extent, &mut values);
        let set_up = self.set_up.take().filter(|_| !whole);
        let mut set_up_fields = Vec::from_iter(set_up.iter().flat_map(|(writes, with_place)| {
            set_up::fields(baseline, delta, writes.as_deref(), *with_place)
        }));
        if matches!(extent, Extent::FromScene(_)) {
            set_up_fields = initialised_variables(baseline, delta);
        }
        set_up_fields.retain(|place| fields.binary_search(place).is_err());
        let paths = baseline.paths();
        let mut first_entries = Vec::with_capacity(set_up_fields.len());
        for (at, index) in set_up_fields {
            let (captured, field) = (
                &baseline.components[at].captured,
                &baseline.components[at].captured.layout.fields[index],
            );
            let address =
                self.addresses.of(&paths[at], &captured.layout.class, field, field.version());
            let site = extent.site(baseline, (at, index), &paths[at]);
            first_entries.push(Entry { address, value: values.write(&site.first, &site).0 });
        }
        if let Some((writes, _)) = set_up.filter(|_| !first_entries.is_empty()) {
            first_entries.push(set_up::end_of(baseline, writes.as_deref()));
        } else if let Extent::FromScene(differences) = extent {
            first_entries.push(differences.mark());
        }
        entries.splice(..0, first_entries);
        entries
            .extend(state.is_detached.then(|| structure(".", super::DETACHED, &true.to_variant())));
        entries
            .extend(state.late.iter().flat_map(|late| set_up::write_late(late, baseline, &paths)));
        entries.extend(
            delta
                .missing
                .iter()
                .map(|&at| structure(&paths[at as usize], MISSING, &true.to_variant())),
        );
        entries.extend(delta.moved.iter().map(|&(at, parent)| {
            structure(&paths[at as usize], PARENT, &paths[parent as usize].to_variant())
        }));
        entries.extend(connections::write(
            baseline,
            (delta, whole),
            &paths,
            &mut values,
            diagnostics,
        ));
        entries.extend(
            state.tweens.iter().map(|it| super::tweens::write(it, &mut values, diagnostics)),
        );
        for (at, index) in fields {
            let (captured, change) = (&baseline.components[at].captured, delta.change(at, index));
            let site = extent.site(baseline, (at, index), &paths[at]);
            let (field, first) = (&captured.layout.fields[index], &site.first);
            let (value, what) =
                (baseline.target_value(delta, at, index), || describe(&paths[at], &field.label));
            if matches!((first, &value), (Value::Array(_) | Value::Dictionary(_), Value::Skipped)) {
                diagnostics.warn(format!("\"{}\" holds an object or a callable, so none of it is saved. Use a Resource, or _wsrf_capture_state", what()));
            } else if matches!(value, Value::Skipped) {
                continue;
            }
            let is_changed = change.is_some() || !whole;
            let is_untyped = field.stage == Stage::Script
                && crate::save::values::has_other_type(&value, field.declared);
            if field.stage != Stage::Script && change.is_some() {
                values.check_size(&field.label, &value, &|| first.clone());
            }
            let (value, lost) =
                values.write(&if whole { value } else { field.to_saved(first, value) }, &site);
            for lost in lost.iter().filter(|_| is_changed) {
                diagnostics.warn(format!("\"{}\" holds {lost}", what()));
            }
            let version = if is_untyped {
                super::OF_ANY_TYPE
            } else {
                change.map_or(field.version(), |change| change.version)
            };
            entries.push(Entry {
                address: self.addresses.of(&paths[at], &captured.layout.class, field, version),
                value,
            });
        }
        let record = (actor, container, list);
        entries.extend(crate::save::added::write_added(
            self,
            first_baseline,
            state,
            record,
            whole,
            diagnostics,
        ));
        entries
    }
}

/// An initialiser may have rolled the value that the scene's sample happens to have too. So these are
/// saved, for as long as the scripts are the same.
fn initialised_variables(baseline: &Baseline, delta: &Delta) -> Vec<(usize, usize)> {
    let present = baseline.components.iter().enumerate().filter(|(at, _)| !delta.lacks(*at));
    let variables = present.flat_map(|(at, component)| {
        let variables =
            component.captured.fields().take_while(|(_, field)| field.stage == Stage::Script);
        variables
            .filter(|(index, field)| {
                !field.is_exported && !matches!(component.captured.value(*index), Value::Skipped)
            })
            .map(move |(index, _)| (at, index))
    });
    variables.collect()
}

/// Each component and field that has changed or leads to an object that has, in their order.
fn fields_to_save(
    baseline: &Baseline,
    delta: &Delta,
    extent: &Extent,
    values: &mut StateWriter,
) -> Vec<(usize, usize)> {
    let whole = matches!(extent, Extent::Whole | Extent::Statics);
    let changed = if whole { Default::default() } else { values.changed_objects() };
    let mut fields: Vec<_> =
        delta.changes.iter().map(|it| (it.component as usize, it.field as usize)).collect();
    let has_always_saved = baseline.components.iter().any(|it| it.captured.layout.has_always_saved);
    if whole || has_always_saved || !changed.is_empty() {
        let all = baseline.components.iter().enumerate().flat_map(|(at, component)| {
            component.captured.fields().map(move |(field, _)| (at, field))
        });
        let is_changed =
            |value: &Value| matches!(value, Value::Object(object) if changed.contains(object));
        let is_due = |&(at, field): &(usize, usize)| {
            whole
                || baseline.components[at].captured.layout.fields[field].is_always_saved
                || delta.change(at, field).is_some()
                || baseline.components[at].captured.value(field).any(is_changed)
        };
        fields = all.filter(is_due).collect();
    }
    if let Extent::FromScene(differences) = extent {
        fields.extend(differences.places());
        // A load makes the actor where it was last, so its new baseline does not tell where it began.
        let places = baseline.components[0].captured.fields().filter(|(_, it)| {
            it.stage == Stage::Placement && ["position", "transform"].contains(&&*it.label)
        });
        fields.extend(places.map(|(index, _)| (0, index)));
        fields.sort_unstable();
        fields.dedup();
    }
    fields.retain(|&(at, _)| at < baseline.components.len() && !delta.lacks(at));
    fields
}

impl Addresses {
    pub fn of(
        &mut self,
        path: &str,
        class: &Arc<str>,
        field: &Field,
        version: u32,
    ) -> Arc<Address> {
        let make = || {
            Arc::new(Address {
                component: path.into(),
                class: class.clone(),
                capturer: field.capturer.clone(),
                version,
                property: field.label.clone(),
                game_version: crate::save::migration::game_version(),
            })
        };
        if version != field.version() {
            return make();
        }
        let by_path = self.0.entry(field).or_default();
        by_path.get(path).cloned().unwrap_or_else(|| {
            let address = make();
            by_path.insert(address.component.clone(), address.clone());
            address
        })
    }
}

/// The entry for a change whose value is plain data. `paths` are those of the baseline.
pub fn plain_entry(
    baseline: &Baseline,
    paths: &[String],
    change: &crate::state::capture::Change,
) -> Entry {
    let (at, index) = (change.component as usize, change.field as usize);
    let captured = &baseline.components[at].captured;
    let field = &captured.layout.fields[index];
    let address =
        Addresses::default().of(&paths[at], &captured.layout.class, field, change.version);
    let value = field.to_saved(&captured.value(index), change.value.clone());
    Entry { address, value: crate::save::values::write_plain(&value) }
}
