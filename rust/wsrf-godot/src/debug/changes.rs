//! What an actor has now that differs from its baseline, as text for the World State tab.

use std::collections::BTreeSet;

use godot::prelude::*;
use wsrf_core::Key;

use super::value_text;
use crate::capture::{Baseline, Delta, Field, Stage};
use crate::engine::Diagnostics;
use crate::value::Value;
use crate::world;

/// The debugger drops a message that is too large, and nobody reads more rows than this.
const MOST_ROWS: usize = 100;

/// What has changed, its value in the baseline, and its value now.
type Row = [String; 3];

/// Each row has three texts. This runs game code.
pub fn of_actor(key: Key) -> Array<PackedStringArray> {
    let Some(view) = world::view(key, wsrf_core::Target::Baseline) else {
        return Array::new();
    };
    let first = &view.first.baseline;
    let now = first.diff(&mut Diagnostics::default());
    let mut rows = view.with_delta(|baseline| compare(first, baseline, &now));
    if rows.len() > MOST_ROWS {
        let more = rows.drain(MOST_ROWS..).count();
        rows.push([format!("And {more} more"), String::new(), String::new()]);
    }
    rows.iter().map(crate::engine::packed).collect()
}

/// `baseline` and `now` are both told as differences from `first`.
fn compare(first: &Baseline, baseline: &Delta, now: &Delta) -> Vec<Row> {
    let paths = first.paths();
    let mut rows = Vec::new();
    let presence = |state: &Delta, at| if state.lacks(at) { "gone" } else { "present" }.to_owned();
    for at in (1..paths.len()).filter(|&at| baseline.lacks(at) != now.lacks(at)) {
        rows.push([paths[at].clone(), presence(baseline, at), presence(now, at)]);
    }
    for &(at, parent) in now.moved.iter().filter(|moved| !baseline.moved.contains(moved)) {
        let parent = if parent == 0 { "the actor" } else { &paths[parent as usize] };
        rows.push([paths[at as usize].clone(), "in its place".into(), format!("under {parent}")]);
    }
    for &at in now.cut.iter().filter(|cut| !baseline.cut.contains(cut)) {
        let signal = &first.internal_connections[at as usize].signal;
        rows.push([format!("signal {signal}"), "connected".into(), "disconnected".into()]);
    }

    let changes = baseline.changes.iter().chain(&now.changes);
    let places: BTreeSet<_> =
        changes.map(|it| (it.component as usize, it.field as usize)).collect();
    for (at, index) in places.into_iter().filter(|&(at, _)| !now.lacks(at)) {
        let field = &first.components[at].captured.layout.fields[index];
        if field.stage == Stage::Audit {
            continue;
        }
        let [before, after] = [baseline, now].map(|state| first.target_value(state, at, index));
        let prefix = if at == 0 { String::new() } else { format!("{}:", paths[at]) };
        let is_known_to_differ = baseline.change(at, index).is_none();
        for [name, before, mut after] in rows_of(field, &before, &after) {
            if before == after && is_known_to_differ {
                after = "changed inside".to_owned();
            }
            if before != after {
                rows.push([prefix.clone() + &name, before, after]);
            }
        }
    }
    rows
}

fn rows_of(field: &Field, before: &Value, after: &Value) -> Vec<Row> {
    if let (Some(before), Some(after), "transform") =
        (transform_parts(before), transform_parts(after), &*field.label)
    {
        let parts = ["position", "rotation_degrees", "scale"].into_iter().zip(before).zip(after);
        let rows = parts.map(|((name, before), after)| [name.to_owned(), before, after]);
        return rows.filter(|[_, before, after]| before != after).collect();
    }
    let name = match field.stage {
        Stage::Custom => "_wsrf_capture_state()",
        Stage::External => &field.capturer,
        _ => &field.label,
    };
    value_text::differences(name, before, after)
}

/// The inspector shows a transform as these three, and its twelve numbers are hard to read.
fn transform_parts(value: &Value) -> Option<[String; 3]> {
    let Value::Plain(value) = value else { return None };
    let Transform3D { basis, origin } = value.try_to().ok()?;
    // A scale of zero leaves no rotation to work out.
    if basis.determinant().abs() < f32::MIN_POSITIVE {
        return None;
    }
    let degrees = basis.orthonormalized().get_euler() * 1f32.to_degrees();
    Some([origin, degrees, basis.get_scale()].map(|part| value_text::plain(&part.to_variant())))
}
