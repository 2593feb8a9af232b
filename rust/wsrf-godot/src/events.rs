//! The way up: the subsystem's signals, and a request to be called back soon.

use crate::engine::{Handle, name};
use godot::prelude::*;
use std::cell::Cell;
use std::sync::OnceLock;
use wsrf_core::StableId;

/// Nothing tells that the deferred calls have run out, so the call back goes to the end of their
/// queue this many times. It then comes after those that they defer in turn.
const DEFERRALS: u32 = 64;

static ON_FLUSH: OnceLock<fn()> = OnceLock::new();

thread_local! {
    static SUBSYSTEM: Cell<Option<Handle>> = const { Cell::new(None) };
    static GAME_CODE_RUNS: Cell<u64> = const { Cell::new(0) };
    static DEFERRALS_LEFT: Cell<u32> = const { Cell::new(0) };
}

pub fn on_flush(callback: fn()) {
    ON_FLUSH.get_or_init(|| callback);
}

/// Has the callback run once this frame's deferred calls have.
pub fn schedule_flush() {
    if DEFERRALS_LEFT.replace(DEFERRALS) == 0 {
        defer_again();
    }
}

fn defer_again() {
    let again =
        Callable::from_fn("WSRF", |_| match DEFERRALS_LEFT.replace(DEFERRALS_LEFT.get() - 1) {
            1 => ON_FLUSH.get().into_iter().for_each(|callback| callback()),
            _ => defer_again(),
        });
    again.call_deferred(&[]);
}

pub fn subsystem() -> Option<Gd<Node>> {
    SUBSYSTEM.get()?.node()
}

pub fn set_subsystem(subsystem: Option<Handle>) {
    SUBSYSTEM.set(subsystem);
}

/// Call when game code may run, which makes whatever has been seen of the world stale.
pub fn note_game_code_ran() {
    GAME_CODE_RUNS.set(GAME_CODE_RUNS.get() + 1);
}

pub fn game_code_runs() -> u64 {
    GAME_CODE_RUNS.get()
}

pub fn emit(signal: &StringName, arguments: &[Variant]) {
    if let Some(mut subsystem) = has_listeners(signal).then(subsystem).flatten() {
        note_game_code_ran();
        subsystem.emit_signal(signal, arguments);
    }
}

pub fn has_listeners(signal: &StringName) -> bool {
    SUBSYSTEM.get().is_some_and(|subsystem| subsystem.has_listeners(signal))
}

/// Spells the id out only if someone listens.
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
