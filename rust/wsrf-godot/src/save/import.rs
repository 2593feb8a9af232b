//! Checks a snapshot, gives its facts to the records, and reads its state once they have a baseline.

use super::entries;
use super::objects::{self, List};
use super::resources;
use super::spawning::saved_entries;

use crate::actor::lifecycle::settings;
use crate::actor::lifecycle::ties::first_wave;
use crate::actor::lifecycle::{moving, state};
use crate::build::Blueprint;
use crate::engine::{self, Diagnostics, diagnostics};
use crate::world::{self, View, World};
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::snapshot::{self, Content, Snapshot};
use wsrf_core::store::Imported;
use wsrf_core::{Key, Report, Target};

/// The start of a spawn's `wsrf_id`, if the rest is the actor's path in the scene that is named.
pub(super) const BRANCH: &str = "@branch@";

/// Refuses the whole snapshot, with the cause, before anything changes.
pub fn read(bytes: &[u8], encryption: &snapshot::Encryption) -> Result<Snapshot, String> {
    let (snapshot, named) =
        snapshot::decode_with(bytes, encryption).map_err(|error| error.to_string())?;
    for name in &named {
        resources::resolve(name.uid, &name.path).map_err(|error| error.to_string())?;
    }
    let scenes: FxHashSet<_> = snapshot
        .records
        .iter()
        .filter_map(|record| {
            Some(&record.content.spawn.as_ref().filter(|it| !it.wsrf_id.starts_with(BRANCH))?.scene)
        })
        .collect();
    for scene in scenes {
        let path = resources::resolve(scene.uid, &scene.path).map_err(|error| error.to_string())?;
        // The actors of one that this build lacks are dropped.
        if resources::exists(&path) && !crate::actor::implicit::can_be_spawned(&path) {
            return Err(format!(
                "the save would spawn \"{path}\", which is not a scene whose root is an actor. Give that root a WsrfStateNode"
            ));
        }
    }
    Ok(snapshot)
}

/// Returns the records that it changed, and the runtime actors that it does not mention.
pub fn import(mut snapshot: Snapshot, report: &mut Report) -> (Vec<Key>, Vec<Key>) {
    let retired = super::levels::retire_others(&snapshot);
    let mut warnings = super::lost_scenes::drop_their_actors(&mut snapshot);
    super::sample::forget_all();
    // An actor that this save does not cover may still wait to read what the last one had for it.
    let is_waiting = |actor| {
        world::with(|world| {
            world
                .records
                .get(world.records.find(actor)?)
                .map(|it| it.is_resettable() && it.data.saved().is_some())
        })
    };
    let covers_all = snapshot.covers_resettable;
    objects::accept(std::mem::take(&mut snapshot.objects), |actor| {
        !covers_all && is_waiting(actor) == Some(true)
    });
    let notes = super::notes::take(&mut snapshot);
    crate::runtime::runtime().save.is_from_release.set(notes.loaded.is_empty());
    super::statics::accept(notes.statics);
    let of_root = notes.entries.iter().find(|(id, _)| *id == wsrf_core::ContainerId::tree_root());
    super::moment::accept(
        (!notes.loaded.is_empty()).then(|| of_root.map_or(&[][..], |(_, note)| note)),
    );
    // The menu that had paused the game is part of what is loaded, and is shut there.
    if let Some(mut tree) = engine::tree().filter(|_| covers_all && crate::actor::implicit::is_on())
    {
        tree.set_pause(false);
    }
    warnings.extend(super::levels::accept(&notes.entries, &snapshot.records));
    report.warnings.extend(warnings.iter().map(diagnostics::message));
    crate::actor::set_up::listen();
    let mut regions = Vec::new();
    let result = world::with(|world| {
        let frame = Engine::singleton().get_process_frames();
        world.containers.set_saved(notes.loaded, covers_all, frame);
        if snapshot.covers_resettable {
            world.containers.note_checkpoint(frame);
        }
        let import = world.records.import(snapshot, |data| data.root.is_some());
        let mut changed = Vec::with_capacity(import.changed.len());
        notes.temporary.into_iter().for_each(|id| world.records.mark_temporary(id));
        let moved = Vec::from_iter(import.moved.iter().map(|(key, _)| *key));
        for (key, left_behind) in import.moved {
            moving::after_move(world, key, left_behind.map(|nodes| nodes.actor.id()));
        }
        for Imported { key, content, overruled } in import.changed {
            let content = content.unwrap_or_default();
            if let Some((owner, evidence)) = entries::owner_in(&content.state)
                && let Some(owner) = world.records.find(owner)
            {
                world.records.tie(key, owner, evidence);
            } else if world.records.get(key).is_some_and(|it| !it.is_placed()) {
                world.records.untie(key);
            }
            if let Some(home) = entries::value_of(&content.state, entries::PLACED_BY)
                .and_then(|it| it.to_string().parse().ok())
                && world
                    .records
                    .get(key)
                    .is_some_and(|it| !it.is_placed() && it.container() != home)
            {
                world.records.set_home(key, home);
            }
            let saved_regions = entries::value_of(&content.state, entries::REGIONS);
            let has_own = world
                .records
                .get(key)
                .and_then(|it| it.data.extra())
                .is_some_and(|it| it.regions_before_play.is_some());
            regions.extend((has_own || saved_regions.is_some()).then_some((key, saved_regions)));
            if let Some((saved, record)) = overruled.zip(world.records.get(key)) {
                let note = state::overruled(saved, record.policy().mode);
                let warning = diagnostics::about(&world.label(key), &note);
                report.warnings.push(diagnostics::message(warning));
            }
            changed.extend(store_content(world, key, content).and_then(|is| is.then_some(key)));
        }
        moving::keep_parts_with_wholes(world, moved, |_, _| false);
        changed.iter().for_each(|&key| follow_carrier(world, key));
        // Its autoload holds it, and makes no other for a new game.
        let is_held = |key: &Key| {
            world.records.get(*key).is_some_and(|it| moving::is_global(it) && it.has_node())
        };
        let (held, surplus): (Vec<_>, _) = import.surplus.into_iter().partition(is_held);
        for key in held {
            world.records.import_again(key);
            store_content(world, key, Content::default());
            changed.push(key);
        }
        super::globals::keep(world);
        (changed, surplus)
    });
    retired.into_iter().for_each(crate::actor::lifecycle::containers::open_again);
    let is_stand_in = |it: &world::Record| {
        it.has_node()
            && !it.is_entering()
            && it.data.first.as_ref().is_some_and(|it| it.is_stand_in)
    };
    result
        .0
        .iter()
        .filter(|&&key| world::is(key, is_stand_in))
        .for_each(|&key| crate::actor::lifecycle::departure::drop_nodes(key));
    for (key, saved) in regions {
        settings::set_regions_of_play(key, saved.map(|it| engine::packed(engine::texts(&it))));
    }
    result
}

/// A carrier may be in another level than the save has it in, if that leaves out what has taken it there.
fn follow_carrier(world: &mut World, key: Key) {
    let level_of = |key| {
        Some(world.records.get(key)?.container())
            .filter(|&it| it != wsrf_core::ContainerId::tree_root())
    };
    let levels =
        level_of(key).zip(entries::with_saved_carriers(world, key).last().and_then(level_of));
    if let Some((_, level)) = levels.filter(|(own, carriers)| own != carriers) {
        let left_behind = world.records.move_to(key, level);
        moving::after_move(world, key, left_behind.map(|nodes| nodes.actor.id()));
    }
}

/// Puts what was saved in place of the record's states. Returns whether the import changed the record.
fn store_content(world: &mut World, key: Key, content: Content) -> Option<bool> {
    // A level that is kept off the tree comes back as it is, and needs the baseline for a respawn.
    let is_level_gone = !world.root_of(key).is_some_and(|root| root.lookup_validity());
    let record = world.records.get_mut(key)?;
    let (is_placed, has_nodes) = (record.is_placed(), record.nodes().is_some());
    let home = record.home_container();
    let is_at_home = home.is_none();
    let is_in_no_level = !is_at_home && record.container() == wsrf_core::ContainerId::tree_root();
    let is_replaceable = !record.is_destroyed()
        && record.data.can_respawn()
        && record.policy().effective_recreate() != wsrf_core::Recreate::Never;
    let data = &mut record.data;
    let (rolls, late_rolls) =
        (entries::read_rolls(&content.state), entries::read_late_rolls(&content.state));
    if rolls != data.extra().map(|it| it.rolls).unwrap_or_default() {
        data.extra_mut().rolls = rolls;
        // The nodes that its set-up has made are not those that the save speaks of.
        let has_rolled_nodes =
            |it: &Rc<world::FirstBaseline>| entries::has_other_nodes(&content.state, it);
        if is_replaceable
            && rolls != [None; 2]
            && let Some(first) = data.first.get_mut().as_mut().filter(|it| has_rolled_nodes(it))
        {
            let first = Rc::make_mut(first);
            first.own_nodes.forget_made_in_code();
            (first.is_stand_in, data.own_writes) = (true, Some(Rc::default()));
        }
    }
    if let Some(given) = entries::read_given(&content.state) {
        data.extra_mut().given = given;
    }
    data.take(|extra| &mut extra.late_rolls);
    if !late_rolls.is_empty() {
        data.extra_mut().late_rolls = late_rolls;
    }
    if is_placed && !has_nodes && ((is_level_gone && is_at_home) || is_in_no_level) {
        // Its level may come back from off the tree, without the node that it placed.
        if let Some(place) =
            data.home().filter(|it| is_in_no_level && it.parent.container == home).cloned()
        {
            let copy = (Blueprint::clone(&data.blueprint), place);
            data.extra_mut().home_copy.set(Some(copy));
        }
        // What `_ready` makes of the save, as by `is_consumed()`, belongs to the next baseline.
        data.drop_baseline();
    }
    if let Some(spawn) = content.spawn.as_ref().filter(|_| !is_placed || data.first.is_none()) {
        let file = resources::resolve(spawn.scene.uid, &spawn.scene.path).unwrap_or_default();
        let path = spawn.wsrf_id.strip_prefix(BRANCH);
        (data.extra_mut().own_scene, data.extra_mut().path_in_scene) =
            (file.clone(), path.unwrap_or_default().to_owned());
        data.extra_mut().wsrf_id = spawn.wsrf_id.clone();
        let is_inline = data.outer().is_some_and(|(_, is_inline)| is_inline);
        data.blueprint.set(match path {
            Some(path) => Blueprint::Branch(file.as_str().into(), path.to_owned()),
            None if is_inline => Blueprint::None,
            None => Blueprint::File(file.as_str().into()),
        });
    }
    if let Some(file) = entries::scene_of_member(&content.state).filter(|_| data.first.is_none()) {
        data.blueprint.set(Blueprint::File(file.as_str().into()));
    }
    data.replace_baseline(None);
    data.stored_state.clear();
    data.take(|extra| &mut extra.pending_request);
    data.take(|extra| &mut extra.imported.unapplied);
    data.take(|extra| &mut extra.imported.content);
    if content != Content::default() {
        data.extra_mut().imported.content = Some(content);
    }
    Some(record.is_imported())
}

/// Whether the saved parent is not there, so that reading should wait until all respawns are over.
/// That goes for connections too, which need their ends, and for variables that a script migrates.
pub fn awaits_parent(key: Key) -> bool {
    if world::is(key, |record| record.owner().is_some()) {
        return true;
    }
    let needs_nodes = world::data(key, |data| {
        let saved = data.saved()?;
        let has_connections =
            [&saved.baseline, &saved.state].map(|it| entries::has_connections(it));
        (has_connections.contains(&true) || super::migration::is_due(saved))
            .then(|| data.first.clone())?
    });
    let lacks_nodes = |first: Rc<world::FirstBaseline>| {
        (0..first.baseline.components.len()).any(|at| first.baseline.has_lost(at))
    };
    if needs_nodes.flatten().is_some_and(lacks_nodes) {
        return true;
    }
    let container =
        world::record(key, |record| record.data.is_saved_elsewhere().then(|| record.container()));
    container.flatten().is_some_and(|container| {
        matches!(
            entries::read_place(&saved_entries(key, Target::Stored), container).parent,
            Some(Err(_))
        )
    })
}

/// Reads what an import brought, if the record has a baseline to read it against.
pub fn apply_saved(key: Key, diagnostics: &mut Diagnostics) {
    let taken = world::with(|world| {
        let container = world.records.get(key)?.container();
        let is_here = world.records.is_loaded(container);
        let record =
            world.records.get_mut(key).filter(|record| is_here && !record.is_entering())?;
        // What was taken of a dead actor's nodes lacks whatever its set-up makes.
        let first_baseline = record.data.first.clone().filter(|it| !it.is_stand_in)?;
        let (writes, data) = (record.data.own_writes.clone(), &mut record.data);
        Some((data.take(|extra| &mut extra.imported.content)?, first_baseline, container, writes))
    });
    let Some((mut saved, first_baseline, container, writes)) = taken else {
        return;
    };
    // In a level that was away, the values of set-up count only where the new ones do not fit the wave.
    let follows = world::with(|world| {
        world.containers.saved(container).is_none() && first_wave::has_wave(world, key)
    });
    let follows = follows && !first_wave::has_other_size(key);
    entries::drop_outdated(&mut saved.state, &first_baseline.baseline, writes.as_deref(), follows);
    if let Some(Blueprint::File(scene)) = world::data(key, |data| Blueprint::clone(&data.blueprint))
    {
        for list in [&mut saved.baseline, &mut saved.state] {
            super::sample::complete(list, &scene, &first_baseline.baseline);
        }
    }
    let mut unapplied = Vec::new();
    // A baseline's faults are the state's too, or else of no use to anyone now.
    let replaced_baseline = (!saved.baseline.is_empty()).then(|| {
        entries::read(
            saved.baseline,
            &first_baseline,
            container,
            List::Baseline,
            &mut Vec::new(),
            &mut Diagnostics::default(),
        )
    });
    // Nothing is lost of a state that a reset is about to replace.
    let unheard = &mut Diagnostics::default();
    let diagnostics =
        if world::is(key, |it| it.pending_reason().is_some()) { unheard } else { diagnostics };
    let stored = entries::read(
        saved.state,
        &first_baseline,
        container,
        List::State,
        &mut unapplied,
        diagnostics,
    );
    // The next save would take a repeated value for the spawner's, which no update may change.
    let is_spawned = world::is(key, |it| !it.is_placed());
    let replaced_baseline = replaced_baseline.map(|state| match is_spawned {
        true => {
            world::State { delta: first_baseline.baseline.without_repeats(state.delta), ..state }
        }
        false => state,
    });
    let (replaced_baseline, stored) = (replaced_baseline.map(Rc::new), Rc::new(stored));
    world::data(key, |data| {
        data.replace_baseline(replaced_baseline.clone());
        data.stored_state.set(Some(stored.clone()));
        if !unapplied.is_empty() {
            data.extra_mut().imported.unapplied = unapplied;
        }
    });
}

/// Keeps the imported payloads that their capturers could not restore.
pub fn keep_declined(key: Key, view: &View, declined: &[(u32, u32)]) {
    if !world::is(key, |record| record.is_imported()) {
        return;
    }
    let (baseline, paths) = (&view.first.baseline, view.first.baseline.paths());
    for (at, index) in declined.iter().map(|&(at, index)| (at as usize, index as usize)) {
        let Some(change) = view.with_delta(|target| target.change(at, index).cloned()) else {
            continue;
        };
        let entry = entries::plain_entry(baseline, &paths, &change);
        world::data(key, |data| data.extra_mut().imported.unapplied.push(entry));
    }
}
