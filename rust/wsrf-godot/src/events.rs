//! Emits the subsystem's signals, and has the scheduler called back at the end of the frame.

use crate::engine::{Handle, name};
use crate::runtime::runtime;
use godot::prelude::*;
use wsrf_core::StableId;

/// Nothing tells that the deferred calls have run out, so the flush goes to the end of their queue
/// this many times. It then comes after the calls that those defer in turn.
const DEFERRALS: u32 = 64;

#[derive(Default)]
pub struct Events {
    subsystem: Option<Handle>,
    deferrals_left: u32,
}

/// Has the flush run after this frame's deferred calls.
pub fn schedule_flush() {
    if runtime().events.with(|events| std::mem::replace(&mut events.deferrals_left, DEFERRALS)) == 0
    {
        defer_again();
    }
}

fn defer_again() {
    crate::engine::defer(|| {
        let left = runtime().events.with(|events| {
            events.deferrals_left -= 1;
            events.deferrals_left
        });
        if left > 0 {
            return defer_again();
        }
        crate::ops::reset::scheduler::flush();
        crate::ops::slots::advance();
    });
}

fn subsystem_handle() -> Option<Handle> {
    runtime().events.read(|events| events.subsystem)
}

pub fn subsystem() -> Option<Gd<Node>> {
    subsystem_handle()?.node()
}

pub fn set_subsystem(subsystem: Option<Handle>) {
    runtime().events.with(|events| events.subsystem = subsystem);
}

pub fn emit(signal: &StringName, arguments: &[Variant]) {
    if let Some(subsystem) = subsystem_handle() {
        crate::engine::emit(subsystem, signal, arguments);
    }
}

pub fn has_listeners(signal: &StringName) -> bool {
    subsystem_handle().is_some_and(|subsystem| subsystem.has_listeners(signal))
}

/// Emits a signal about one actor. Its id is turned into text only if something listens.
pub fn emit_for(signal: &StringName, id: StableId, second: &Variant) {
    if has_listeners(signal) {
        emit(signal, &[id.to_string().to_variant(), second.clone()]);
    }
}

pub fn announce_presence() {
    let changes = crate::world::with(|world| world.records.take_presence_changes());
    let signal = name!("actor_presence_changed");
    if !changes.is_empty() && has_listeners(signal) {
        for (id, presence) in changes {
            emit_for(signal, id, &(presence as i64).to_variant());
        }
    }
}
