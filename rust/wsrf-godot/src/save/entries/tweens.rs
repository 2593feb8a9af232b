//! The entries for an actor's tweens and waiting functions.

use super::{AWAIT, TWEEN, structure};
use crate::actor::actions::remains::RecordedTween;
use crate::engine::Diagnostics;
use crate::save::objects::{Reader, StateWriter};
use crate::state::value::{Items, Value};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::snapshot::Entry;

pub(super) fn write(
    tween: &RecordedTween,
    values: &mut StateWriter,
    diagnostics: &mut Diagnostics,
) -> Entry {
    let number = tween.number.map(|number| number.to_variant()).unwrap_or_default();
    let parts = [Value::Plain(number), tween.record.clone()].into();
    let (value, lost) = values.write(
        &Value::Array(Rc::new(Items { empty: VarArray::new().to_variant(), values: parts })),
        &Default::default(),
    );
    lost.iter().for_each(|what| diagnostics.warn(format!("one of its tweens holds {what}")));
    let name = if crate::actor::actions::replay::is_record(&tween.record) { AWAIT } else { TWEEN };
    Entry { value, ..structure(".", name, &Variant::nil()) }
}

/// The record itself is checked when its tween is built.
pub(super) fn read(entry: &Entry, values: &mut Reader) -> Option<RecordedTween> {
    let Ok(Value::Array(parts)) = values.read(&entry.value, &Value::Skipped, false) else {
        return None;
    };
    let [Value::Plain(number), record] = &parts.values[..] else {
        return None;
    };
    Some(RecordedTween { number: number.try_to().ok(), record: record.clone() })
}
