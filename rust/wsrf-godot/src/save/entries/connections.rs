//! The entries for connections to an actor: those of the baseline that play has cut, and
//! those that it has made.

use super::{CONNECTED, DISCONNECTED, structure};
use crate::engine::Diagnostics;
use crate::refs::connection::Connection;
use crate::save::objects::{Reader, StateWriter};
use crate::state::capture::{Baseline, Delta};
use crate::state::value::{Items, Method, Value};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::snapshot::Entry;

/// The name of each connection of the baseline, as `source:signal target:method`.
pub(super) fn names(baseline: &Baseline, paths: &[String]) -> Vec<Option<String>> {
    let positions = baseline.positions();
    let name = |connection: &Connection| {
        let [source, target] =
            [&connection.source, &connection.target].map(|end| match positions.get(&end.id()) {
                Some(&at) => paths[at as usize].clone(),
                None => format!("*{}", end.node().map(|it| it.get_name()).unwrap_or_default()),
            });
        let method = connection.method().cloned().unwrap_or_default();
        Some(format!("{source}:{} {target}:{method}", connection.signal))
    };
    baseline.connections.iter().map(name).collect()
}

/// Where each name lies among the baseline's connections. Of equal names, the first counts.
pub(super) fn positions(baseline: &Baseline, paths: &[String]) -> FxHashMap<String, u32> {
    let named = names(baseline, paths).into_iter().enumerate().rev();
    named.filter_map(|(at, name)| Some((name?, at as u32))).collect()
}

pub(super) fn write(
    baseline: &Baseline,
    (delta, whole): (&Delta, bool),
    paths: &[String],
    values: &mut StateWriter,
    diagnostics: &mut Diagnostics,
) -> Vec<Entry> {
    let names = if delta.cut.is_empty() { Vec::new() } else { names(baseline, paths) };
    let cut = delta.cut.iter().filter_map(|&at| names.get(at as usize)?.as_ref());
    let mut entries: Vec<_> =
        cut.map(|name| structure(".", DISCONNECTED, &name.to_variant())).collect();
    // Whoever spawned the actor may have connected it, and does not do so again.
    let own = std::cell::LazyCell::new(|| baseline.positions());
    let is_from_outside = |(at, it): &(u32, &Connection)| {
        it.method().is_some()
            && !delta.cut.contains(at)
            && it.source.node().is_some()
            && !own.contains_key(&it.source.id())
    };
    let first = (0..).zip(&baseline.connections).filter(|_| whole && baseline.actor.is_some());
    for connection in first.filter(is_from_outside).map(|(_, it)| it).chain(&delta.connected) {
        let signal = &connection.signal;
        let Some((method, flags)) = connection.to_saved() else {
            let emitter = connection
                .source
                .node()
                .map(|it| format!(" of \"{}\"", it.get_name()))
                .unwrap_or_default();
            diagnostics.warn(format!("play has connected the signal {signal}{emitter} to a lambda, so that is not saved. Connect a method"));
            continue;
        };
        let source = Method {
            target: connection.source.to_value(),
            name: signal.clone(),
            bound: Box::default(),
            unbound: 0,
            is_signal: true,
            is_from_save: false,
        };
        let parts = [
            Value::Method(Rc::new(source)),
            Value::Method(Rc::new(method)),
            Value::Plain((flags as i64).to_variant()),
        ];
        let (value, lost) = values.write(
            &Value::Array(Rc::new(Items {
                empty: VarArray::new().to_variant(),
                values: parts.into(),
            })),
            &Default::default(),
        );
        lost.iter().for_each(|what| {
            diagnostics.warn(format!("the connection of its signal {signal} holds {what}"))
        });
        entries.push(Entry { value, ..structure(".", CONNECTED, &Variant::nil()) });
    }
    entries
}

/// The game no longer has a saved connection's signal or method.
pub(super) struct Outdated;

/// The emitter may come later. A receiver whose level is away has the connection in its own state, so
/// that gives `None`.
pub(super) fn read(entry: &Entry, values: &mut Reader) -> Result<Option<Connection>, Outdated> {
    let Ok(Value::Array(parts)) = values.read(&entry.value, &Value::Skipped, false) else {
        return Err(Outdated);
    };
    let [Value::Method(signal), Value::Method(method), Value::Plain(flags)] = &parts.values[..]
    else {
        return Err(Outdated);
    };
    if matches!(&method.target, Value::Node(receiver) if receiver.is_away()) {
        return Ok(None);
    }
    let allowed = ConnectFlags::DEFERRED.ord()
        | ConnectFlags::ONE_SHOT.ord()
        | ConnectFlags::APPEND_SOURCE_OBJECT.ord();
    let flags = flags.try_to::<i64>().map_err(|_| Outdated)? as u64 & allowed;
    Connection::from_saved(signal, method, flags).map(Some).ok_or(Outdated)
}
