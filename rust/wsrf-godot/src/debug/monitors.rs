//! WSRF's rows among the debugger's Monitors. The engine reads them once a second while debugging.

use godot::classes::Performance;
use godot::prelude::*;
use wsrf_core::Presence;

use super::history;
use crate::world;

type Reading = fn() -> Variant;

const MONITORS: [(&str, Reading); 6] = [
    ("WSRF/Records", || count(|_, _| true)),
    ("WSRF/Loaded", || count(|presence, _| presence == Presence::Loaded)),
    ("WSRF/Destroyed", || count(|presence, _| presence == Presence::Destroyed)),
    ("WSRF/Streamed Out", || count(|presence, _| presence == Presence::StreamedOut)),
    ("WSRF/Pending Restore", || count(|_, is_pending| is_pending)),
    ("WSRF/Last Reset (ms)", || (history::last_reset().as_secs_f64() * 1000.0).to_variant()),
];

pub fn add() {
    let mut performance = Performance::singleton();
    for (name, read) in MONITORS {
        if !performance.has_custom_monitor(name) {
            performance.add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
        }
    }
}

pub fn remove() {
    let mut performance = Performance::singleton();
    for (name, _) in MONITORS {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}

fn count(accepts: fn(Presence, bool) -> bool) -> Variant {
    let count = world::with(|world| {
        let records = world.ledger.iter().map(|(_, record)| record);
        records.filter(|it| accepts(it.presence(), it.pending_reason().is_some())).count()
    });
    (count as i64).to_variant()
}
