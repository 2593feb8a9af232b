//! Writes the records that a snapshot holds.

use super::entries::Writer;
use super::resources;
use crate::blueprint::{self, Blueprint};
use crate::engine::Notes;
use crate::lifecycle::{arrival, departure, state};
use crate::world::{self, Body};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use wsrf_core::snapshot::{self, Content, Entry, Snapshot, SnapshotError, Spawn};
use wsrf_core::{Key, Presence};

pub fn export(with_resettable: bool) -> Result<Vec<u8>, SnapshotError> {
    arrival::take_first_baselines();
    let keys = world::with(|world| world.ledger.stored(with_resettable));
    let mut writer = Writer::default();
    let mut records = Vec::with_capacity(keys.len());
    for key in keys {
        departure::notice_doom(key);
        let mut notes = Notes::default();
        let content = content_of(key, with_resettable, &mut writer, &mut notes);
        records.extend(
            content.and_then(|content| world::record(key, |record| record.to_saved(content))),
        );
        notes.log(|| world::label(key));
    }
    snapshot::encode(&Snapshot { covers_resettable: with_resettable, records })
}

fn content_of(
    key: Key,
    with_resettable: bool,
    writer: &mut Writer,
    notes: &mut Notes,
) -> Option<Content> {
    let (saved, is_live, is_placed, is_dead) = world::record(key, |record| {
        let body = &record.body;
        let is_live =
            body.nodes.is_some() && record.presence() != Presence::StreamedOut && !body.is_awaiting;
        (body.saved().cloned(), is_live, record.is_placed(), record.is_destroyed())
    })?;
    if saved.is_some() {
        return saved;
    }
    let spawn = if is_placed { None } else { Some(spawn_of(key, with_resettable, notes)?) };
    let present = is_live.then(|| state::present(key, notes)).flatten();
    let (known, rebased, kept, container, foreign) = world::record(key, |record| {
        let body = &record.body;
        let foreign = body.rare().map(|rare| rare.foreign.clone()).unwrap_or_default();
        (body.known.clone(), body.rebased.clone(), body.kept.clone(), record.container(), foreign)
    })?;
    let mut content = Content { spawn, ..Content::default() };
    if let Some(known) = known {
        let first = world::State::default();
        let whole = !is_placed && !is_dead;
        if rebased.is_some() || whole {
            content.baseline = writer.write(
                &known,
                rebased.as_deref().unwrap_or(&first),
                container,
                whole,
                &mut Notes::default(),
            );
        }
        if !is_dead {
            content.state = writer.write(
                &known,
                present.as_ref().or(kept.as_deref()).unwrap_or(&first),
                container,
                whole,
                notes,
            );
        }
    }
    keep_foreign(&mut content.state, foreign);
    Some(content)
}

fn spawn_of(key: Key, with_resettable: bool, notes: &mut Notes) -> Option<Box<Spawn>> {
    let (file, wsrf_id) = world::with(|world| {
        let body = &world.ledger.get(key)?.body;
        let mut source = body;
        // A part comes back with its whole. One that has no scene names that one's, and is never spawned.
        while let Some((whole, is_inline)) = source.outer() {
            let whole = world.ledger.find(whole).and_then(|whole| world.ledger.get(whole));
            match whole
                .filter(|whole| whole.is_placed() || with_resettable || !whole.is_resettable())
            {
                Some(whole) if is_inline && !whole.is_placed() => source = &whole.body,
                _ if is_inline => return None,
                None if is_at_home(source) => return None,
                _ => break,
            }
        }
        let file = if let Blueprint::File(file) = &source.blueprint {
            file.to_string()
        } else {
            String::new()
        };
        Some((file, body.rare().map(|rare| rare.wsrf_id.clone())))
    })?;
    let scene =
        resources::name_of(&file).ok().filter(|_| blueprint::is_actor_scene(&file) == Some(true));
    if scene.is_none() {
        notes.warn("it was spawned at run time from no scene file whose root has a WsrfStateNode, so it cannot be saved. Give it such a scene");
    }
    Some(Box::new(Spawn { scene: scene?, wsrf_id: wsrf_id.unwrap_or_default() }))
}

fn is_at_home(body: &Body) -> bool {
    match body.nodes.and_then(|nodes| nodes.actor.standing()) {
        Some(standing) => body.home().is_none_or(|home| standing.parent == Some(home.parent.id())),
        None => body.kept.as_ref().is_none_or(|kept| kept.place.is_none()),
    }
}

/// A game's capturer gets back the very bytes that it declined. Elsewhere a new value wins.
fn keep_foreign(entries: &mut Vec<Entry>, mut foreign: Vec<Entry>) {
    if foreign.is_empty() {
        return;
    }
    let place = |entry: &Entry| -> [Arc<str>; 3] {
        [&entry.address.component, &entry.address.capturer, &entry.address.property].map(Arc::clone)
    };
    let declined: FxHashSet<_> = foreign
        .iter()
        .filter(|entry| !entry.address.capturer.starts_with("WSRF."))
        .map(place)
        .collect();
    entries.retain(|entry| !declined.contains(&place(entry)));
    let written: FxHashSet<_> = entries.iter().map(place).collect();
    foreign.retain(|entry| !written.contains(&place(entry)));
    entries.append(&mut foreign);
}
