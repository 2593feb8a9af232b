//! Emits the subsystem's signals, and has the scheduler called back at the end of the frame.

use crate::engine::{Handle, name};
use godot::prelude::*;
use std::cell::Cell;
use std::sync::OnceLock;
use wsrf_core::StableId;

/// Nothing tells that the deferred calls have run out, so the flush goes to the end of their queue
/// this many times. It then comes after the calls that those defer in turn.
const DEFERRALS: u32 = 64;

static ON_FLUSH: OnceLock<fn()> = OnceLock::new();

struct Events {
    subsystem: Cell<Option<Handle>>,
    game_code_runs: Cell<u64>,
    deferrals_left: Cell<u32>,
}

thread_local! {
    static EVENTS: Events = const {
        Events {
            subsystem: Cell::new(None),
            game_code_runs: Cell::new(0),
            deferrals_left: Cell::new(0),
        }
    };
}

pub fn on_flush(callback: fn()) {
    ON_FLUSH.get_or_init(|| callback);
}

/// Has the flush run after this frame's deferred calls.
pub fn schedule_flush() {
    if EVENTS.with(|events| events.deferrals_left.replace(DEFERRALS)) == 0 {
        defer_again();
    }
}

fn defer_again() {
    let count_down =
        |events: &Events| events.deferrals_left.replace(events.deferrals_left.get() - 1);
    let again = Callable::from_fn("WSRF", move |_| match EVENTS.with(count_down) {
        1 => ON_FLUSH.get().into_iter().for_each(|callback| callback()),
        _ => defer_again(),
    });
    again.call_deferred(&[]);
}

fn subsystem_handle() -> Option<Handle> {
    EVENTS.with(|events| events.subsystem.get())
}

pub fn subsystem() -> Option<Gd<Node>> {
    subsystem_handle()?.node()
}

pub fn set_subsystem(subsystem: Option<Handle>) {
    EVENTS.with(|events| events.subsystem.set(subsystem));
}

/// Call this when game code may run, which makes whatever has been seen of the world stale.
pub fn note_game_code_ran() {
    EVENTS.with(|events| events.game_code_runs.set(events.game_code_runs.get() + 1));
}

/// A number that changes whenever game code may have run.
pub fn game_code_runs() -> u64 {
    EVENTS.with(|events| events.game_code_runs.get())
}

pub fn emit(signal: &StringName, arguments: &[Variant]) {
    if let Some(mut subsystem) = has_listeners(signal).then(subsystem).flatten() {
        note_game_code_ran();
        subsystem.emit_signal(signal, arguments);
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
