//! Makes the tasks of an operation from the records.

use super::task::{Goal, Task};
use crate::engine::{self, name};
use crate::world::World;
use godot::classes::ClassDb;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::{Action, Key, Outcome, Presence, Recreate, Request, Return, Strategy};

pub fn goal_for(action: Action) -> Goal {
    match action {
        Action::Restore => Goal::Restore,
        Action::Respawn => Goal::Respawn,
        Action::Remove => Goal::Remove,
        Action::Defer => Goal::Defer,
        Action::Skip => Goal::Ended(Outcome::Skipped),
    }
}

pub fn reset(world: &mut World, request: &Request, object: &Variant) -> Vec<Task> {
    let object = Rc::new(object.clone());
    world.records.plan(request, |key, record, action| Task {
        request: Some(object.clone()),
        ..Task::new(key, record, goal_for(action))
    })
}

/// For a record whose level has returned, that a respawn has brought along, or that an import changed.
pub fn returning(world: &mut World, key: Key, is_import: bool) -> Option<Task> {
    let due = world.records.on_return(key)?;
    let record = world.records.get(key)?;
    let container = record.container();
    let is_entering = record.data.arrival.is_some()
        || (is_import && world.changed_containers.contains(&container));
    let has_node = record.data.nodes.is_some() && record.presence() != Presence::StreamedOut;
    let goal = match due {
        _ if is_entering && world.records.is_loaded(container) => {
            Goal::Ended(Outcome::PendingRestore)
        }
        _ if !world.records.is_loaded(container) && (is_import || !has_node) => Goal::Defer,
        Return::Remove => Goal::Remove,
        Return::TakeOut => Goal::TakeOut,
        _ if has_node => Goal::Restore,
        // The game may spawn it yet.
        _ if record.is_placed() && record.data.first.is_none() => {
            Goal::Ended(Outcome::PendingRestore)
        }
        _ => Goal::Respawn,
    };
    let mut task = Task::new(key, record, goal);
    task.resume = due != Return::Restart;
    task.strategy = Strategy::AutomaticThenInterface;
    task.is_fresh = !is_import && has_node && record.data.has_new_nodes;
    if task.is_fresh || !record.is_placed() || (task.resume && !record.is_imported()) {
        task.recreate = Recreate::Never;
    }
    let reason =
        record.pending_reason().filter(|_| !is_import).map(|reason| reason.written().to_variant());
    let data = &mut world.records.get_mut(key)?.data;
    data.is_awaiting = true;
    task.request = reason.map(|reason| {
        data.rare()
            .and_then(|rare| rare.request.clone())
            .unwrap_or_else(|| request_for(&reason))
            .into()
    });
    Some(task)
}

/// Of a reset that was pending in a save, only the reason is known.
fn request_for(reason: &Variant) -> Variant {
    let request = ClassDb::singleton().instantiate("WsrfResetRequest");
    engine::set(&request.to::<Gd<Object>>(), name!("reason"), reason);
    request
}

/// `surplus` are the runtime actors that the snapshot does not mention.
pub fn import(world: &mut World, changed: Vec<Key>, surplus: Vec<Key>) -> Vec<Task> {
    let mut tasks: Vec<_> = world
        .records
        .in_order(changed)
        .into_iter()
        .filter_map(|key| returning(world, key, true))
        .collect();
    tasks.extend(surplus.into_iter().filter_map(|key| {
        let record = world.records.get(key)?;
        Some(Task::new(key, record, Goal::Remove))
    }));
    tasks
}
