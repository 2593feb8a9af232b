//! The way up: the subsystem's signals, and a request to be called back soon.

use crate::engine::{Handle, name};
use godot::prelude::*;
use std::cell::Cell;
use std::sync::OnceLock;
use wsrf_core::StableId;

/// Nothing tells that the deferred calls have run out, so the call back goes to the end of their
/// queue this many times. It then comes after those that they defer in turn.
const HOPS: u32 = 64;

static ON_WAKE: OnceLock<fn()> = OnceLock::new();

thread_local! {
    static SUBSYSTEM: Cell<Option<Handle>> = const { Cell::new(None) };
    static STIRS: Cell<u64> = const { Cell::new(0) };
    static HOPS_LEFT: Cell<u32> = const { Cell::new(0) };
}

pub fn on_wake(callback: fn()) {
    ON_WAKE.get_or_init(|| callback);
}

/// Has the callback run once this frame's deferred calls have.
pub fn wake() {
    if HOPS_LEFT.replace(HOPS) == 0 {
        defer_hop();
    }
}

fn defer_hop() {
    let hop = Callable::from_fn("WSRF", |_| match HOPS_LEFT.replace(HOPS_LEFT.get() - 1) {
        1 => ON_WAKE.get().into_iter().for_each(|callback| callback()),
        _ => defer_hop(),
    });
    hop.call_deferred(&[]);
}

pub fn subsystem() -> Option<Gd<Node>> {
    SUBSYSTEM.get()?.node()
}

pub fn set_subsystem(subsystem: Option<Handle>) {
    SUBSYSTEM.set(subsystem);
}

/// Call when game code may run, which makes whatever has been seen of the world stale.
pub fn stir() {
    STIRS.set(STIRS.get() + 1);
}

pub fn stirs() -> u64 {
    STIRS.get()
}

pub fn emit(signal: &StringName, arguments: &[Variant]) {
    if let Some(mut subsystem) = is_heard(signal).then(subsystem).flatten() {
        stir();
        subsystem.emit_signal(signal, arguments);
    }
}

pub fn is_heard(signal: &StringName) -> bool {
    SUBSYSTEM.get().is_some_and(|subsystem| subsystem.is_heard(signal))
}

/// Spells the id out only if someone listens.
pub fn emit_for(signal: &StringName, id: StableId, second: &Variant) {
    if is_heard(signal) {
        emit(signal, &[id.to_string().to_variant(), second.clone()]);
    }
}

pub fn announce_presence() {
    let changes = crate::world::with(|world| world.ledger.take_presence_changes());
    let signal = name!("actor_presence_changed");
    if !changes.is_empty() && is_heard(signal) {
        for (id, presence) in changes {
            emit_for(signal, id, &(presence as i64).to_variant());
        }
    }
}
