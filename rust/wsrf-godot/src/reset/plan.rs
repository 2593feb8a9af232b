//! Makes the tasks of an operation from the records.

use super::task::Task;
use crate::engine::{self, name};
use crate::world::World;
use godot::classes::ClassDb;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::decide::Facts;
use wsrf_core::{Cause, Key, Presence, Request};

/// The core's facts about a record, completed with those that only the engine's side has.
pub fn facts(world: &World, key: Key, cause: Cause) -> Option<Facts> {
    let (facts, record) = (world.records.facts(key, cause)?, world.records.get(key)?);
    let is_level_entering =
        cause == Cause::Import && world.containers.changed().contains(&record.container());
    let is_entering = facts.is_entering || is_level_entering;
    Some(Facts { is_entering, has_baseline: record.data.first.is_some(), ..facts })
}

pub fn reset(world: &mut World, request: &Request, object: &Variant) -> Vec<Task> {
    let object = Rc::new(object.clone());
    world.records.plan(request, |key, record, facts| Task {
        request: Some(object.clone()),
        ..Task::new(key, record, &facts)
    })
}

/// For a record whose level has returned, that a respawn has brought along, or that an import changed.
pub fn returning(world: &mut World, key: Key, cause: Cause) -> Option<Task> {
    let facts = facts(world, key, cause).filter(|facts| facts.presence != Presence::Removed)?;
    let record = world.records.get(key)?;
    let mut task = Task::new(key, record, &facts);
    task.request = record.pending_reason().filter(|_| cause != Cause::Import).map(|reason| {
        let request = record.data.extra().and_then(|extra| extra.pending_request.clone());
        Rc::new(request.unwrap_or_else(|| request_for(reason.written())))
    });
    world.records.await_state(key);
    Some(task)
}

/// Of a reset that was pending in a save, only the reason is known.
fn request_for(reason: &str) -> Variant {
    let request = ClassDb::singleton().instantiate("WsrfResetRequest");
    engine::set(&request.to::<Gd<Object>>(), name!("reason"), &reason.to_variant());
    request
}

/// `surplus` are the runtime actors that the snapshot does not mention.
pub fn import(world: &mut World, changed: Vec<Key>, surplus: Vec<Key>) -> Vec<Task> {
    let changed = world.records.in_order(changed).into_iter();
    let mut tasks: Vec<_> =
        changed.filter_map(|key| returning(world, key, Cause::Import)).collect();
    tasks.extend(surplus.into_iter().filter_map(|key| {
        Some(Task::new(key, world.records.get(key)?, &facts(world, key, Cause::NotInImport)?))
    }));
    tasks
}
