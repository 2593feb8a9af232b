//! The entries for connections between components: those of the baseline that play has cut, and
//! those that it has made.

use super::{CONNECTED, DISCONNECTED, structure};
use crate::engine::Diagnostics;
use crate::refs::connection::Connection;
use crate::save::objects::{Reader, StateWriter};
use crate::state::capture::{Baseline, Delta};
use crate::state::value::{Items, Method, NodeRef, Value};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::snapshot::Entry;

/// The name of each connection of the baseline, as `source:signal target:method`.
pub(super) fn names(baseline: &Baseline, paths: &[String]) -> Vec<Option<String>> {
    let positions = baseline.positions();
    let name = |connection: &Connection| {
        let [source, target] = [&connection.source, &connection.target]
            .map(|end| positions.get(&end.id()).map(|&at| &paths[at as usize]));
        let method = connection.method().cloned().unwrap_or_default();
        Some(format!("{}:{} {}:{method}", source?, connection.signal, target?))
    };
    baseline.internal_connections.iter().map(name).collect()
}

/// Where each name lies among the baseline's connections. Of equal names, the first counts.
pub(super) fn positions(baseline: &Baseline, paths: &[String]) -> FxHashMap<String, u32> {
    let named = names(baseline, paths).into_iter().enumerate().rev();
    named.filter_map(|(at, name)| Some((name?, at as u32))).collect()
}

pub(super) fn write(
    baseline: &Baseline,
    delta: &Delta,
    paths: &[String],
    values: &mut StateWriter,
    diagnostics: &mut Diagnostics,
) -> Vec<Entry> {
    let names = if delta.cut.is_empty() { Vec::new() } else { names(baseline, paths) };
    let cut = delta.cut.iter().filter_map(|&at| names.get(at as usize)?.as_ref());
    let mut entries: Vec<_> =
        cut.map(|name| structure(".", DISCONNECTED, &name.to_variant())).collect();
    for connection in &delta.connected {
        let signal = &connection.signal;
        let Some((method, flags)) = connection.to_saved() else {
            diagnostics.warn(format!("play has connected its signal {signal} to a lambda, so that is not saved. Connect a method"));
            continue;
        };
        let source = Method {
            target: Value::Node(connection.source.clone()),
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
        let (value, lost) = values.write(&Value::Array(Rc::new(Items {
            empty: VarArray::new().to_variant(),
            values: parts.into(),
        })));
        lost.iter().for_each(|what| {
            diagnostics.warn(format!("the connection of its signal {signal} holds {what}"))
        });
        entries.push(Entry { value, ..structure(".", CONNECTED, &Variant::nil()) });
    }
    entries
}

/// `None` unless both ends of the connection are there.
pub(super) fn read(entry: &Entry, values: &mut Reader) -> Option<Connection> {
    let Ok(Value::Array(parts)) = values.read(&entry.value, &Value::Skipped, false) else {
        return None;
    };
    let [Value::Method(signal), Value::Method(method), Value::Plain(flags)] = &parts.values[..]
    else {
        return None;
    };
    let allowed = ConnectFlags::DEFERRED.ord()
        | ConnectFlags::ONE_SHOT.ord()
        | ConnectFlags::APPEND_SOURCE_OBJECT.ord();
    let mut connection =
        Connection::from_saved(signal, method, flags.try_to::<i64>().ok()? as u64 & allowed)?;
    // The ends of an added node's connection are known only by their paths.
    for end in [&mut connection.source, &mut connection.target] {
        *end = NodeRef::new(end.find()?);
    }
    let has_method = connection.target.node()?.has_method(&method.name);
    (has_method && method.may_be_saved() && connection.source.node()?.has_signal(&signal.name))
        .then_some(connection)
}
