//! Makes the tasks of an operation from the records.

use super::task::Task;
use crate::actor::lifecycle::{moving, ties};
use crate::engine::{self, name};
use crate::world::{self, Record, World};
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;
use std::rc::Rc;
use wsrf_core::decide::{Difference, Facts};
use wsrf_core::{Cause, Goal, Key, Presence, Request, RuntimeBehavior, Target};

/// The core's facts about a record, completed with those that only the engine's side has.
pub fn facts(world: &World, key: Key, cause: Cause) -> Option<Facts> {
    let record = world.records.get(key)?;
    let facts = completed(world.records.facts(key, cause)?, record);
    let is_level_entering =
        cause == Cause::Import && world.containers.changed().contains(&record.container());
    let is_as_saved = world.is_as_saved(record);
    let is_level_saved =
        cause == Cause::Import && world.containers.saved(record.container()).is_some();
    let is_entering = facts.is_entering || is_level_entering;
    Some(Facts { is_entering, is_as_saved, is_level_saved, ..facts })
}

fn completed(facts: Facts, record: &Record) -> Facts {
    Facts {
        has_baseline: record.data.can_be_built(),
        has_unseen_coroutines: !engine::internals::knows_actions() && record.data.is_scripted(),
        ..facts
    }
}

/// This may run game code, to find the actors that are tied to the selected ones.
pub fn reset(request: &Request, object: &Variant) -> Vec<Task> {
    let object = Rc::new(object.clone());
    let task = |key, record: &Record, facts: Facts| {
        let mut task = Task::new(key, record, &completed(facts, record));
        task.request = Some(object.clone());
        task
    };
    ties::update_for(request);
    let mut tasks = world::with(|world| {
        let is_selected = |world: &World, key| world.records.would_select(key, request).is_ok();
        let abroad: Vec<_> = world.records.abroad().collect();
        let selected: Vec<_> =
            abroad.iter().copied().filter(|&key| is_selected(world, key)).collect();
        // One whose place is inside an actor that stays abroad stays there too.
        let goes_home = |&&key: &&Key| {
            let outer = world.records.get(key).and_then(|it| world.outer_of(it.data.home()?));
            outer.is_none_or(|outer| {
                selected.contains(&outer)
                    || world.records.get(outer).is_none_or(|it| it.home_container().is_none())
            })
        };
        let moved: Vec<_> = selected.iter().filter(goes_home).copied().collect();
        moved.iter().for_each(|&key| moving::send_home(world, key));
        moving::keep_parts_with_wholes(world, abroad, is_selected);
        world.records.plan(request, task)
    });
    let followers = world::with(|world| match world.records.has_ties() {
        true => world.records.followers(tasks.iter().map(|task| task.key).collect(), request),
        false => Vec::new(),
    });
    if !followers.is_empty() {
        world::with(|world| {
            tasks.extend(followers.into_iter().filter_map(|key| {
                moving::send_home(world, key);
                Some(task(key, world.records.get(key)?, world.records.facts(key, Cause::Reset)?))
            }));
        });
        tasks.sort_by_key(|task| (task.rank, task.id));
    }
    tasks
}

/// For the records that a return or an import has to handle.
pub fn coming_back(world: &mut World, keys: Vec<Key>, cause: Cause) -> Vec<Task> {
    let mut tasks: Vec<_> =
        keys.into_iter().filter_map(|key| returning(world, key, cause)).collect();
    if !world.records.has_ties() {
        return tasks;
    }
    // An owner that starts over has the wave of its baseline, and none of the later ones.
    let starts_over = |task: &&Task| {
        task.method.target == Target::Baseline
            && matches!(task.goal(), Goal::Restore | Goal::Respawn)
    };
    let mut owners: Vec<_> = tasks.iter().filter(starts_over).map(|task| task.key).collect();
    let mut followers = FxHashMap::default();
    while let Some(owner) = owners.pop() {
        for key in world.records.tied_to(owner).collect::<Vec<_>>() {
            if let Entry::Vacant(entry) = followers.entry(key) {
                owners.push(key);
                entry.insert(following(world, key, cause));
            }
        }
    }
    if !followers.is_empty() {
        tasks.retain(|task| followers.get(&task.key).is_none_or(Option::is_none));
        tasks.extend(followers.into_values().flatten());
        tasks.sort_by_key(|task| (task.rank, task.id));
    }
    tasks
}

/// `None` if the actor follows its own record, as one does that a reset has selected itself.
fn following(world: &mut World, key: Key, cause: Cause) -> Option<Task> {
    let record = world.records.get(key)?;
    if !record.is_resettable() || record.pending_reason().is_some() {
        None
    } else if record.is_placed() {
        ties::start_over(world, key);
        returning(world, key, cause)
    } else {
        (record.policy().runtime == RuntimeBehavior::Remove).then(|| surplus(world, key))?
    }
}

fn surplus(world: &World, key: Key) -> Option<Task> {
    Some(Task::new(key, world.records.get(key)?, &facts(world, key, Cause::Surplus)?))
}

/// For a record whose level has returned, that a respawn has brought along, or that an import changed.
pub fn returning(world: &mut World, key: Key, cause: Cause) -> Option<Task> {
    let facts = facts(world, key, cause).filter(|facts| facts.presence != Presence::Removed)?;
    let record = world.records.get(key)?;
    if crate::save::with_saved_carriers(world, key).any(|it| awaits_spawner(world, it)) {
        world.arrivals.recall(key);
        return None;
    }
    let mut task = Task::new(key, record, &facts);
    task.request = record.pending_reason().filter(|_| cause != Cause::Import).map(|reason| {
        let request = record.data.extra().and_then(|extra| extra.pending_request.clone());
        Rc::new(request.unwrap_or_else(|| request_for(reason.written())))
    });
    world.records.await_state(key);
    Some(task)
}

/// A copy made from the save alone would have no true baseline, and its owner may be about to spawn it.
fn awaits_spawner(world: &World, key: Key) -> bool {
    let is_only_saved =
        |it: &&Record| it.is_placed() && it.nodes().is_none() && it.data.first.is_none();
    let owner =
        world.records.get(key).filter(is_only_saved).and_then(|it| world.records.get(it.owner()?));
    owner.is_some_and(|it| it.data.setting_up.is_some())
        && world.root_of(key).is_some_and(crate::actor::set_up::is_in_first_frame)
}

/// Of a reset that was pending in a save, only the reason is known.
fn request_for(reason: &str) -> Variant {
    let request = ClassDb::singleton().instantiate("WsrfResetRequest");
    engine::set(&request.to::<Gd<Object>>(), name!("reason"), &reason.to_variant());
    request
}

/// A part that has no scene of its own comes back only with new nodes for the nearest actor that has.
fn whole_that_makes(world: &World, part: Key) -> Option<Key> {
    let whole_of = |&key: &Key| {
        let (whole, _) =
            world.records.get(key)?.data.outer().filter(|(_, is_inline)| *is_inline)?;
        world.records.find(whole)
    };
    std::iter::successors(whole_of(&part), whole_of)
        .take(world.records.get(part)?.depth as usize)
        .last()
}

/// `unmentioned` are the runtime actors that the snapshot does not have.
pub fn import(world: &mut World, changed: Vec<Key>, unmentioned: Vec<Key>) -> Vec<Task> {
    let changed = world.records.in_order(changed);
    let mut tasks = coming_back(world, changed, Cause::Import);
    let respawns = tasks.iter().filter(|task| task.goal() == Goal::Respawn);
    let incomplete: FxHashSet<_> =
        respawns.filter_map(|task| whole_that_makes(world, task.key)).collect();
    for task in tasks.iter_mut().filter(|task| incomplete.contains(&task.key)) {
        task.difference = Some(Difference::Incomplete);
    }
    let handled: FxHashSet<_> = tasks.iter().map(|task| task.key).collect();
    let unmentioned = unmentioned.into_iter().filter(|key| !handled.contains(key));
    tasks.extend(unmentioned.filter_map(|key| surplus(world, key)));
    tasks
}
