//! Writes the records that a snapshot holds.

use super::away::AwayLevels;
use super::entries::Extent;
use super::entries::{self, Writer};
use super::import::BRANCH;
use super::objects::{self, List};
use super::resources;
use super::sample;
use crate::actor::implicit::{game_pause, pause_menus};
use crate::actor::lifecycle::{arrival, departure, state, ties};
use crate::build::Blueprint;
use crate::engine;
use crate::engine::{Diagnostics, diagnostics};
use crate::world::{self, Record, State};
use godot::classes::Node;
use godot::meta::ToGodot;
use godot::obj::Gd;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use wsrf_core::Key;
use wsrf_core::OnReturn;
use wsrf_core::snapshot::Taken;
use wsrf_core::snapshot::{Content, Entry, Snapshot, Spawn};

/// The actors whose actions matter to a snapshot. A living UntilDestroyed actor may be in the middle
/// of the death that puts it there.
pub fn covered(with_resettable: bool) -> Vec<Key> {
    world::with(|world| {
        let with_nodes = world.records.iter().filter(|(_, it)| it.has_node());
        let levels: FxHashSet<_> = with_nodes.map(|(_, it)| it.container()).collect();
        let mut keys = world.records.stored_in(with_resettable, |id| levels.contains(&id));
        let is_mortal = |record: &Record| {
            record.policy().mode == wsrf_core::Mode::UntilDestroyed
                && record.is_resettable()
                && record.owner().is_none()
        };
        if !with_resettable {
            keys.extend(world.records.iter().filter(|(_, it)| is_mortal(it)).map(|(key, _)| key));
        }
        keys.retain(|&key| world.records.get(key).is_some_and(Record::has_node));
        keys
    })
}

/// A value is too large for a save. It says which, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("no save can hold {0}")]
pub struct PastLimit(pub(super) String);

/// Takes the state of all that a snapshot covers, with a warning for each thing that is lost.
pub fn take_snapshot(
    with_resettable: bool,
    finishes_actions: bool,
) -> Result<(Taken, Vec<String>), PastLimit> {
    crate::actor::actions::settled(covered(with_resettable), finishes_actions, move || {
        let (mut warnings, mut told) = (Vec::new(), FxHashSet::default());
        let mut warn = |note: String| warnings.extend(told.insert(note.clone()).then_some(note));
        let read = || read_world(with_resettable, &mut warn);
        Ok((game_pause::while_saving(|| covered(with_resettable), read)?, warnings))
    })
}

fn read_world(with_resettable: bool, warn: &mut dyn FnMut(String)) -> Result<Taken, PastLimit> {
    crate::actor::implicit::ignored::release_all();
    arrival::take_first_baselines();
    objects::write_pending();
    crate::state::value::outside::forget();
    departure::notice_queued_victories();
    ties::update(|_, _| true);
    let (mut writer, mut unsettled) = (Writer::default(), FxHashSet::default());
    let away = match with_resettable {
        true => AwayLevels::take(|table| writer.objects.is_changed(table)),
        false => AwayLevels::default(),
    };
    let keys = world::with(|world| away.to_write(world, with_resettable));
    let mut records = Vec::with_capacity(keys.len());
    state::notice_reordering(&keys);
    let mut living = read_living(&keys);
    for key in world::fetching(keys) {
        let (present, mut diagnostics) = living.remove(&key).unwrap_or_default();
        let uncaptured = world::record(key, |it| uncaptured(it, present.as_ref())).flatten();
        let looks = writer.objects.looks;
        let content = content_of(key, present, with_resettable, &mut writer, &mut diagnostics);
        if writer.objects.looks != looks || !diagnostics.is_empty() {
            unsettled.insert(key);
        }
        if let Some(note) = diagnostics
            .excess
            .take()
            .or(writer.objects.excess.take())
            .or(uncaptured.map(String::from))
        {
            return Err(PastLimit(diagnostics::about(&world::label(key), &note)));
        }
        records.extend(
            content.and_then(|content| world::record(key, |record| record.to_saved(content))),
        );
        for note in std::mem::take(&mut diagnostics.warnings) {
            warn(diagnostics::message(diagnostics::about(&world::label(key), &note)));
        }
        diagnostics.log(|| world::label(key));
    }
    let mut notes =
        world::with(|world| super::notes::of_containers(world, &records, with_resettable, &away));
    notes.extend(super::statics::write(&mut writer)?);
    notes.sort_unstable_by_key(|note| note.id);
    records.append(&mut notes);
    let objects = writer.objects.finish(&records, |actor, note| {
        let label = world::with(|world| world.records.find(actor).map(|key| world.label(key)));
        warn(diagnostics::message(diagnostics::about(&label.unwrap_or_default(), &note)));
    });
    let mut taken = Taken {
        fresh: Snapshot { covers_resettable: with_resettable, records, objects },
        kept: Vec::new(),
    };
    if with_resettable {
        away.keep(&mut taken, &unsettled);
    }
    Ok(taken)
}

/// Why a value that the record would be saved with was too large to be captured.
fn uncaptured(record: &Record, present: Option<&State>) -> Option<Box<str>> {
    let data = Some(&record.data).filter(|it| !record.is_destroyed() && it.saved().is_none())?;
    let of_state = present.or(data.stored_state.as_deref()).and_then(|it| it.excess.clone());
    of_state.or_else(|| data.first.as_ref()?.baseline.excess.clone())
}

/// The states of the actors that have nodes, read in the order that is fastest.
fn read_living(keys: &[Key]) -> FxHashMap<Key, (Option<State>, Diagnostics)> {
    let read = |key| {
        departure::notice_queued_deletion(key);
        let is_live = |it: &Record| it.has_node() && it.is_readable() && it.data.saved().is_none();
        if !world::is(key, is_live) {
            return None;
        }
        let mut diagnostics = Diagnostics::default();
        Some((key, (state::present(key, &mut diagnostics), diagnostics)))
    };
    let mut living = FxHashMap::with_capacity_and_hasher(keys.len(), Default::default());
    living.extend(world::by_age(keys).filter_map(read));
    living
}

fn content_of(
    key: Key,
    present: Option<State>,
    with_resettable: bool,
    writer: &mut Writer,
    diagnostics: &mut Diagnostics,
) -> Option<Content> {
    let (saved, is_placed, is_dead) = world::record(key, |record| {
        (record.data.saved().cloned(), record.is_placed(), record.is_destroyed())
    })?;
    if saved.is_some() {
        return saved;
    }
    let is_menu = |it: Gd<Node>| {
        engine::ancestry(&it)
            .any(|it| it.get_owner().is_none() && pause_menus::is_made_for_pause(&it))
    };
    if !is_placed && world::is(key, Record::is_implicit) && world::actor(key).is_some_and(is_menu) {
        return None;
    }
    let spawn = if is_placed {
        spawn_abroad(key).filter(|_| !is_dead)
    } else {
        Some(spawn_of(key, with_resettable, diagnostics)?)
    };
    if is_placed && world::with(|world| has_lost_its_carrier(world, key)) {
        world::data(key, state::use_baseline_place);
    }
    let (first_baseline, replaced_baseline, stored, container, unapplied) =
        world::record(key, |record| {
            let data = &record.data;
            let unapplied =
                data.extra().map(|extra| extra.imported.unapplied.clone()).unwrap_or_default();
            (
                data.first.clone(),
                data.replaced_baseline.clone(),
                data.stored_state.clone(),
                record.container(),
                unapplied,
            )
        })?;
    let mut content = Content { spawn, ..Content::default() };
    if let Some(first_baseline) = first_baseline {
        let first = State::default();
        let whole = content.spawn.is_some() && !is_dead;
        let actor = world::record(key, |record| record.id())?;
        let scene = world::data(key, |data| match &*data.blueprint {
            Blueprint::File(scene) if whole && !is_placed => Some(scene.clone()),
            _ => None,
        })?;
        let extent = match scene.and_then(|scene| {
            sample::compare(&scene, &first_baseline.baseline, &mut writer.compared)
        }) {
            Some(differences) => Extent::FromScene(differences),
            None if whole => Extent::Whole,
            None => Extent::Changes,
        };
        if replaced_baseline.is_some() || (whole && !is_placed) {
            content.baseline = writer.write(
                &first_baseline,
                replaced_baseline.as_deref().unwrap_or(&first),
                (actor, container, List::Baseline),
                &extent,
                &mut Diagnostics::default(),
            );
        }
        if !is_dead {
            writer.set_up = world::with(|world| {
                let record = world.records.get(key).filter(|it| {
                    world.records.is_loaded(it.container())
                        || ties::first_wave::has_wave(world, key)
                })?;
                let with_place =
                    record.policy().on_return == OnReturn::WherePlaced || record.owner().is_some();
                Some((record.data.own_writes.clone(), with_place))
            });
            content.state = writer.write(
                &first_baseline,
                present.as_ref().or(stored.as_deref()).unwrap_or(&first),
                (actor, container, List::State),
                &extent,
                diagnostics,
            );
        }
    }
    let of_wave = world::record(key, |record| match &*record.data.blueprint {
        Blueprint::File(file)
            if is_placed && record.owner().is_some() && content.spawn.is_none() =>
        {
            entries::member_of_wave(&file.to_string(), record.data.home()?)
        }
        _ => None,
    });
    content.state.extend(of_wave.flatten().into_iter().flatten());
    let owner = world::with(|world| {
        let record = world.records.get(key)?;
        Some((world.records.get(record.owner()?)?.id(), record.evidence()))
    });
    content.state.extend(owner.into_iter().flat_map(entries::tie_to));
    let home = world::record(key, |it| it.home_container())?.filter(|_| content.spawn.is_some());
    content.state.extend(
        home.map(|it| entries::structure(".", entries::PLACED_BY, &it.to_string().to_variant())),
    );
    let (rolls, regions) = world::data(key, |data| {
        let extra = data.extra()?;
        Some((extra.rolls, extra.regions_before_play.as_ref().and(extra.overrides.regions.clone())))
    })?
    .unwrap_or_default();
    content.state.extend(entries::write_given(&crate::actor::added::variables::given(key)));
    content.state.extend(entries::write_rolls(rolls));
    if rolls != [None; 2] && !is_dead {
        content.state.extend(
            world::data(key, |data| data.first.clone())
                .flatten()
                .and_then(|it| entries::rolled_nodes(&it)),
        );
    }
    content.state.extend(
        world::data(key, |data| entries::write_late_rolls(&data.extra()?.late_rolls)).flatten(),
    );
    content.state.extend(
        regions.map(|regions| entries::structure(".", entries::REGIONS, &regions.to_variant())),
    );
    keep_unapplied(&mut content.state, unapplied);
    Some(content)
}

/// Whether the actor left inside a runtime actor that has been forgotten since, or that a reset has removed.
fn has_lost_its_carrier(world: &world::World, key: Key) -> bool {
    let carrier = world.records.get(key).and_then(|record| {
        record.data.stored_state.as_ref()?.place.as_ref()?.parent.address.as_ref()?.base.actor()
    });
    let is_removed = |it: &Record| it.nodes().is_none() && it.due() == wsrf_core::Return::Remove;
    carrier.is_some_and(|carrier| {
        world.records.find(carrier).and_then(|it| world.records.get(it)).is_none_or(is_removed)
    })
}

fn spawn_of(key: Key, with_resettable: bool, diagnostics: &mut Diagnostics) -> Option<Box<Spawn>> {
    let (file, wsrf_id) = world::with(|world| {
        let record = world.records.get(key)?;
        let mut source = record;
        // A part comes back with its whole. One that has no scene names that one's, and is never spawned.
        while let Some((whole, is_inline)) = source.data.outer() {
            let whole = world.records.find(whole).and_then(|whole| world.records.get(whole));
            match whole
                .filter(|whole| whole.is_placed() || with_resettable || !whole.is_resettable())
            {
                Some(whole) if is_inline && !whole.is_placed() => source = whole,
                _ if is_inline => return None,
                None if is_at_home(source) => return None,
                _ => break,
            }
        }
        let file = match &*source.data.blueprint {
            Blueprint::File(file) | Blueprint::Branch(file, _) => file.to_string(),
            _ => String::new(),
        };
        Some((file, record.data.extra().map(|extra| extra.wsrf_id.clone())))
    })?;
    let is_branch = wsrf_id.as_ref().is_some_and(|id| id.starts_with(BRANCH));
    let scene = resources::name_of(&file)
        .ok()
        .filter(|_| is_branch || crate::actor::implicit::can_be_spawned(&file));
    if scene.is_none() {
        diagnostics.warn("it was spawned at run time from no scene file whose root has a WsrfStateNode, so it cannot be saved. Give it such a scene");
    }
    Some(Box::new(Spawn { scene: scene?, wsrf_id: wsrf_id.unwrap_or_default() }))
}

/// A placed actor that has changed level is saved as if spawned there, since that level may be
/// loaded without the one that placed it.
fn spawn_abroad(key: Key) -> Option<Box<Spawn>> {
    let (file, path, name) = world::record(key, |record| {
        let extra = record.data.extra().filter(|_| record.home_container().is_some())?;
        Some((extra.own_scene.clone(), extra.path_in_scene.clone(), extra.wsrf_id.clone()))
    })??;
    let wsrf_id = if path.is_empty() { name } else { format!("{BRANCH}{path}") };
    Some(Box::new(Spawn { scene: resources::name_of(&file).ok()?, wsrf_id }))
}

fn is_at_home(record: &Record) -> bool {
    let data = &record.data;
    match record.nodes().and_then(|nodes| nodes.actor.parent_status()) {
        Some(parent_status) => {
            data.home().is_none_or(|home| parent_status.parent == Some(home.parent.id()))
        }
        None => data.stored_state.as_ref().is_none_or(|stored| stored.place.is_none()),
    }
}

/// A game's capturer gets back the very bytes that it declined. Elsewhere a new value wins.
fn keep_unapplied(entries: &mut Vec<Entry>, mut unapplied: Vec<Entry>) {
    if unapplied.is_empty() {
        return;
    }
    let place = |entry: &Entry| -> [Arc<str>; 3] {
        [&entry.address.component, &entry.address.capturer, &entry.address.property].map(Arc::clone)
    };
    let declined: FxHashSet<_> = unapplied
        .iter()
        .filter(|entry| !entry.address.capturer.starts_with("WSRF."))
        .map(place)
        .collect();
    entries.retain(|entry| !declined.contains(&place(entry)));
    let written: FxHashSet<_> = entries.iter().map(place).collect();
    unapplied.retain(|entry| !written.contains(&place(entry)));
    entries.append(&mut unapplied);
}

/// Adds what deferred calls have written to an actor since the snapshot was taken.
pub fn add_deferred_writes(
    snapshot: &mut Snapshot,
    actors: &[crate::actor::actions::deferred_calls::Finished],
) {
    for finished in actors {
        let (baseline, id) =
            (&finished.first.baseline, world::record(finished.actor, |it| it.id()));
        let Some(record) =
            snapshot.records.iter_mut().find(|it| Some(it.id) == id && !it.destroyed)
        else {
            continue;
        };
        let (paths, state) = (baseline.paths(), &mut record.content.state);
        for entry in
            finished.values.changes.iter().map(|it| entries::plain_entry(baseline, &paths, it))
        {
            state.retain(|it| it.address != entry.address);
            state.push(entry);
        }
    }
}
