//! An actor's state to and from a save's entries, which go by path, class and name.

use super::plain;
use super::values::{self, Slot};
use crate::capture::{self, Baseline, Change, Field, Stage, external};
use crate::engine::{self, Diagnostics};
use crate::value::{Value, connection::Connection};
use crate::world::{self, Anchor, Base, FirstBaseline, Place, State};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Address, Entry};
use wsrf_core::{ContainerId, suggest};

// What is not a property's value goes under the node capturer, by a name that no property can have.
const STRUCTURE: &str = capture::NODE;
const PARENT: &str = "@parent";
const NAME: &str = "@name";
const ORDER: &str = "@order";
const MISSING: &str = "@missing";
const DISCONNECTED: &str = "@disconnected";

/// Makes each distinct address once.
#[derive(Default)]
pub struct Writer {
    addresses: FxHashMap<(String, *const Field), Arc<Address>>,
}

fn structure(component: &str, property: &str, value: &Variant) -> Entry {
    let address = Address {
        component: component.into(),
        class: "".into(),
        capturer: STRUCTURE.into(),
        version: 1,
        property: property.into(),
        game_version: 0,
    };
    let mut entry = Entry { address: Arc::new(address), value: Vec::new() };
    plain::write(value, &mut entry.value);
    entry
}

fn connection_name(
    connection: &Connection,
    baseline: &Baseline,
    paths: &[String],
) -> Option<String> {
    let positions = baseline.positions();
    let [source, target] = [&connection.source, &connection.target]
        .map(|end| positions.get(&end.id()).map(|&at| &paths[at as usize]));
    Some(format!(
        "{}:{} {}:{}",
        source?,
        connection.signal,
        target?,
        connection.method().cloned().unwrap_or_default()
    ))
}

impl Writer {
    /// With `whole`, every value rather than those that differ from the first baseline.
    pub fn write(
        &mut self,
        first_baseline: &FirstBaseline,
        state: &State,
        container: ContainerId,
        whole: bool,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Entry> {
        let (baseline, mut delta) = (&first_baseline.baseline, &state.delta);
        let mut entries = Vec::new();
        let is_in_other_container = |place: &Place| place.parent.container != Some(container);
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
        if let Some(place) = place.filter(|place| !is_in_other_container(place)) {
            write_place(place, first_baseline.home.as_ref().filter(|_| !whole), &mut entries);
        }
        let is_root_only =
            delta.changes.last().is_none_or(|change| change.component == 0) && delta.is_intact();
        let paths = if is_root_only && !whole { vec![".".to_owned()] } else { baseline.paths() };
        let is_first = |at: &&u32| !baseline.components[**at as usize].is_later();
        entries.extend(
            delta
                .missing
                .iter()
                .filter(is_first)
                .map(|&at| structure(&paths[at as usize], MISSING, &true.to_variant())),
        );
        entries.extend(delta.moved.iter().map(|&(at, parent)| {
            structure(&paths[at as usize], PARENT, &paths[parent as usize].to_variant())
        }));
        let cut = delta.cut.iter().filter_map(|&at| {
            connection_name(&baseline.internal_connections[at as usize], baseline, &paths)
        });
        entries
            .extend(cut.map(|connection| structure(".", DISCONNECTED, &connection.to_variant())));

        let changed =
            delta.changes.iter().map(|change| (change.component as usize, change.field as usize));
        let all = baseline.components.iter().enumerate().flat_map(|(at, component)| {
            component.captured.fields().map(move |(field, _)| (at, field))
        });
        for (at, index) in all.take_while(|_| whole).chain(changed.take_while(|_| !whole)) {
            let (component, change) = (&baseline.components[at], delta.change(at, index));
            let (field, value) =
                (&component.captured.layout.fields[index], baseline.target_value(delta, at, index));
            let was_container =
                matches!(component.captured.value(index), Value::Array(_) | Value::Dictionary(_));
            let is_lost = was_container && matches!(value, Value::Skipped);
            if field.stage == Stage::Audit
                || component.is_later()
                || delta.lacks(at)
                || (is_only_nodes(&value) && !is_lost)
            {
                continue;
            }
            if is_lost {
                let what = describe(&paths[at], &field.label);
                diagnostics.warn(format!("\"{what}\" holds an object or a callable, so none of it is saved. Use a Resource, or _wsrf_capture_state"));
            }
            let first = component.captured.value(index);
            let value = if whole { value } else { field.to_saved(&first, value) };
            let (mut bytes, mut lost) = (Vec::new(), Vec::new());
            values::write(&value, &mut bytes, &mut lost);
            for resource in lost.iter().filter(|_| change.is_some()) {
                diagnostics.warn(format!("\"{}\" holds {resource}, so that is not saved. Use a resource file under res://", describe(&paths[at], &field.label)));
            }
            let version = change.map_or(field.version(), |change| change.version);
            entries.push(Entry {
                address: self.address(&paths[at], &component.captured.layout.class, field, version),
                value: bytes,
            });
        }
        entries
    }

    pub fn address(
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
                game_version: super::migration::game_version(),
            })
        };
        if version != field.version() {
            return make();
        }
        self.addresses.entry((path.to_owned(), field)).or_insert_with(make).clone()
    }
}

/// A node reference is never saved, and a list of them would come back as a list of nulls.
fn is_only_nodes(value: &Value) -> bool {
    match value {
        Value::Node(_) | Value::Skipped => true,
        Value::Array(items) => !items.values.is_empty() && items.values.iter().all(is_only_nodes),
        _ => false,
    }
}

fn write_place(place: &Place, first: Option<&Place>, entries: &mut Vec<Entry>) {
    if first.is_none_or(|first| first.parent.id() != place.parent.id()) {
        let base =
            if let Base::Actor(id) = place.parent.base { id.to_string() } else { String::new() };
        entries.push(structure(
            ".",
            PARENT,
            &engine::packed([&base, &place.parent.path]).to_variant(),
        ));
    }
    if first.is_none_or(|first| first.name != place.name) && engine::own_name(&place.name).is_some()
    {
        entries.push(structure(".", NAME, &place.name.to_variant()));
    }
    if first.is_some_and(|first| first.rank != place.rank) {
        entries.push(structure(".", ORDER, &place.rank.to_variant()));
    }
}

fn describe(component: &str, property: &str) -> String {
    if component == "." { property.to_owned() } else { format!("{component}:{property}") }
}

pub fn plain_value(entry: &Entry) -> Option<Variant> {
    plain::read(&Token::read(&mut &entry.value[..]).ok()?)
}

fn is_structure(address: &Address) -> bool {
    &*address.capturer == STRUCTURE && address.property.starts_with('@')
}

/// The actor's own parent, name and order, as far as the entries tell them.
#[derive(Default)]
pub struct SavedPlace {
    /// `Err` with its path if it is not there.
    pub parent: Option<Result<Rc<Anchor>, String>>,
    pub name: Option<StringName>,
    rank: Option<f64>,
}

pub fn read_place(entries: &[Entry], container: ContainerId) -> SavedPlace {
    let mut place = SavedPlace::default();
    for entry in entries
        .iter()
        .filter(|entry| is_structure(&entry.address) && &*entry.address.component == ".")
    {
        let value = plain_value(entry).unwrap_or_default();
        match (&*entry.address.property, &engine::texts(&value)[..]) {
            (PARENT, [actor, path]) => {
                let base = actor.parse().map_or(Base::Container(container), Base::Actor);
                let anchor = world::with(|world| Anchor::find(world, base, path))
                    .filter(|anchor| anchor.container == Some(container));
                place.parent = Some(
                    anchor
                        .ok_or_else(|| if path.is_empty() { actor.clone() } else { path.clone() }),
                );
            }
            (NAME, [name]) if !name.is_empty() => place.name = Some(name.as_str().into()),
            (ORDER, _) => place.rank = value.try_to().ok(),
            _ => {}
        }
    }
    place
}

/// The state that `entries` tell. Those that this build cannot apply go to `unapplied`.
pub fn read(
    entries: Vec<Entry>,
    first_baseline: &FirstBaseline,
    container: ContainerId,
    unapplied: &mut Vec<Entry>,
    diagnostics: &mut Diagnostics,
) -> State {
    let baseline = &first_baseline.baseline;
    let mut state = State::default();
    let SavedPlace { parent, name, rank } = read_place(&entries, container);
    if let Some(home) = first_baseline
        .home
        .as_ref()
        .filter(|_| parent.is_some() || name.is_some() || rank.is_some())
    {
        let lost = |path: &String| {
            diagnostics.warn(format!(
                "its saved parent \"{path}\" does not exist, so it stays under its own"
            ))
        };
        let parent =
            parent.and_then(|parent| parent.inspect_err(lost).ok()).unwrap_or(home.parent.clone());
        state.place = Some(Place {
            parent,
            owner: home.owner.clone(),
            name: name.unwrap_or(home.name.clone()),
            rank: rank.unwrap_or(home.rank),
        });
    }
    let is_root_only = entries
        .iter()
        .all(|entry| &*entry.address.component == "." && !is_structure(&entry.address));
    let paths = if is_root_only { vec![".".to_owned()] } else { baseline.paths() };
    let positions: FxHashMap<&str, usize> = paths.iter().map(String::as_str).zip(0..).collect();
    for entry in entries {
        let address = &*entry.address;
        let is_alike = |&at: &usize| {
            address.class.is_empty()
                || address.class == baseline.components[at].captured.layout.class
        };
        let Some(at) = positions.get(&*address.component).copied().filter(is_alike) else {
            let hint = suggest::hint(
                &address.component,
                paths.iter().filter(|path| ***path != *address.component),
            );
            let note = format!(
                "the save has state for the component \"{}\" ({}), which it no longer has.{hint}",
                address.component, address.class
            );
            if diagnostics.warnings.last() != Some(&note) {
                diagnostics.warn(note);
            }
            unapplied.push(entry);
            continue;
        };
        if is_structure(address) {
            let text = plain_value(&entry).unwrap_or_default().to_string();
            match &*address.property {
                MISSING if at > 0 => state.delta.missing.push(at as u32),
                PARENT if at > 0 => state
                    .delta
                    .moved
                    .extend(positions.get(&*text).map(|&parent| (at as u32, parent as u32))),
                DISCONNECTED => state.delta.cut.extend(
                    (0..)
                        .zip(&baseline.internal_connections)
                        .find(|(_, connection)| {
                            connection_name(connection, baseline, &paths).as_ref() == Some(&text)
                        })
                        .map(|(at, _)| at),
                ),
                _ => {}
            }
            continue;
        }
        match read_value(&entry, baseline, at) {
            Ok(change) => state.delta.changes.push(change),
            Err((cause, is_kept)) => {
                diagnostics.warn(cause);
                unapplied.extend(is_kept.then_some(entry));
            }
        }
    }
    state.delta.sort();
    state
}

/// Fails with the cause, and with whether a later build might use the entry.
fn read_value(entry: &Entry, baseline: &Baseline, at: usize) -> Result<Change, (String, bool)> {
    let (address, captured) = (&*entry.address, &baseline.components[at].captured);
    let (capturer, component) = (&address.capturer, &address.component);
    let what = || describe(component, &address.property);
    let is_it = |field: &Field| field.label == address.property && field.is_saved_by(capturer);
    let Some((index, field)) = captured.fields().find(|(_, field)| is_it(field)) else {
        let cause = match &**capturer {
            capture::CUSTOM => format!(
                "the save has custom state for \"{component}\", which has no _wsrf_restore_state"
            ),
            _ if &**capturer != capture::EXTRA && !external::is_running(capturer) => {
                format!(
                    "the save has a payload of the capturer \"{capturer}\" for the component \"{component}\", and that capturer is absent or disabled"
                )
            }
            _ => format!(
                "the save has a value for \"{}\" ({capturer}), which is not captured any more",
                what()
            ),
        };
        return Err((cause, true));
    };
    if !field
        .external
        .as_ref()
        .map_or(address.version == 1, |external| external.accepts(address.version))
    {
        return Err((
            format!(
                "the capturer \"{capturer}\" declines version {} of its payload for the component \"{component}\"",
                address.version
            ),
            true,
        ));
    }
    let like = captured.value(index);
    let value = values::read(&mut &entry.value[..], &like).map_err(|cause| {
        (format!("the saved \"{}\" holds {cause}, so it is left as authored", what()), true)
    })?;
    let value = field.complete_saved(&like, value);
    let slot =
        Slot { kind: field.expected_type(&like), class: StringName::default(), script: None };
    let value = if matches!(value, Value::Skipped) { Some(value) } else { slot.coerce(value) };
    if field.is_plain() && value.as_ref().is_some_and(|value| !value.is_plain()) {
        return Err((
            format!("the saved \"{}\" is not plain data, so it is left as authored", what()),
            false,
        ));
    }
    let value = value.ok_or_else(|| (format!("\"{}\" is now of the type {}, which the saved value is not, so it is left as authored", what(), slot.describe()), false))?;
    Ok(Change { component: at as u32, field: index as u32, value, version: address.version })
}
