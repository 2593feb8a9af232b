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
    (LAST_RESET, || history::last_reset().as_secs_f64().to_variant()),
];
const LAST_RESET: &str = "WSRF/Last Reset";

/// `Performance.MonitorType`, which is newer than the bindings. A quantity is shown rounded.
const QUANTITY: i64 = 0;
const SECONDS: i64 = 2;

/// Adds the monitors that are not there yet.
pub fn add() {
    let mut performance = Performance::singleton();
    for (name, read) in MONITORS {
        if !performance.has_custom_monitor(name) {
            let reading = Callable::from_fn(name, move |_| read());
            let unit = if name == LAST_RESET { SECONDS } else { QUANTITY };
            performance.call("add_custom_monitor", vslice![name, reading, VarArray::new(), unit]);
        }
    }
}

/// Removes the monitors again.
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
        let records = world.records.iter().map(|(_, record)| record);
        records.filter(|it| accepts(it.presence(), it.pending_reason().is_some())).count()
    });
    (count as i64).to_variant()
}
