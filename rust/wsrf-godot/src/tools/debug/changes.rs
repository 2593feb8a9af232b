//! What an actor has now that differs from its baseline, as text for the World State tab.

use godot::prelude::*;
use wsrf_core::Key;

use super::value_text::{self, Comparison, Row};
use crate::engine::Diagnostics;
use crate::refs::connection::Connection;
use crate::state::capture::{Baseline, Delta, Field, Stage};
use crate::state::value::Value;
use crate::world;

/// The debugger drops a message that is too large, and nobody reads more rows than this.
const MOST_ROWS: usize = 100;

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
        let signal = &first.connections[at as usize].signal;
        rows.push([format!("signal {signal}"), "connected".into(), "disconnected".into()]);
    }
    let made = crate::refs::connection::compare(&now.connected, &baseline.connected, |_| true);
    for Connection { signal, .. } in made.missing().map(|at| &now.connected[at]) {
        rows.push([format!("signal {signal}"), "disconnected".into(), "connected".into()]);
    }

    let mut values = Comparison::new(&first.objects, &baseline.objects, &now.objects);
    // A variable is not among the changes if only the object that it holds has changed.
    let places = first.components.iter().enumerate().flat_map(|(at, component)| {
        (0..component.captured.layout.fields.len()).map(move |index| (at, index))
    });
    for (at, index) in places.filter(|&(at, _)| !now.lacks(at)) {
        let field = &first.components[at].captured.layout.fields[index];
        if field.is_progress() {
            continue;
        }
        let [before, after] = [baseline, now].map(|state| first.target_value(state, at, index));
        let prefix = if at == 0 { String::new() } else { format!("{}:", paths[at]) };
        let rows_before = values.rows.len();
        add_field(&mut values, &prefix, field, &before, &after);
        let has_changed = now.change(at, index).is_some() && baseline.change(at, index).is_none();
        if has_changed && values.rows.len() == rows_before {
            values.add_whole(&(prefix + name_of(field)), &before, &after);
        }
    }
    rows.extend(values.rows);
    rows
}

fn add_field(values: &mut Comparison, prefix: &str, field: &Field, before: &Value, after: &Value) {
    match (transform_parts(before), transform_parts(after), &*field.label) {
        (Some(before), Some(after), "transform") => {
            let parts = ["position", "rotation_degrees", "scale"].iter().zip(before).zip(after);
            let rows =
                parts.map(|((name, before), after)| [format!("{prefix}{name}"), before, after]);
            values.rows.extend(rows.filter(|[_, before, after]| before != after));
        }
        _ => values.add(&format!("{prefix}{}", name_of(field)), before, after),
    }
}

fn name_of(field: &Field) -> &str {
    match field.stage {
        Stage::Custom => "_wsrf_capture_state()",
        Stage::External => &field.capturer,
        _ => &field.label,
    }
}

/// The inspector shows a transform as these three, and its twelve numbers are hard to read.
fn transform_parts(value: &Value) -> Option<[String; 3]> {
    let Value::Plain(value) = value else { return None };
    let Transform3D { basis, origin } = value.try_to().ok()?;
    // A scale of zero leaves no rotation to work out.
    if basis.determinant().abs() < real::MIN_POSITIVE {
        return None;
    }
    let degrees = basis.orthonormalized().get_euler() * real::to_degrees(1.0);
    Some([origin, degrees, basis.get_scale()].map(|part| value_text::plain(&part.to_variant())))
}
