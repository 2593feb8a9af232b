//! A timer of the scene tree that is to call a method, as a value.

use super::{array, describe_holders, fields, give_to_holders, numbers, value_of};
use crate::engine::signals::{Callee, Link};
use crate::engine::{self, internals, name};
use crate::state::value::Value;
use godot::classes::SceneTreeTimer;
use godot::prelude::*;
use wsrf_core::Key;

/// `None` if the listener is one that a save may not name.
pub fn record(actor: Key, link: &Link) -> Option<Value> {
    let timer = Gd::<SceneTreeTimer>::try_from_instance_id(link.source).ok()?;
    let [always, in_physics, ignores_scale] = internals::timer_flags(&timer)?.map(f64::from);
    let settings =
        PackedFloat64Array::from([timer.get_time_left(), always, in_physics, ignores_scale]);
    matches!(link.callee(), Callee::Method(_)).then_some(())?;
    value_of(&array([
        settings.to_variant(),
        link.callable.to_variant(),
        describe_holders(actor, link.source),
    ]))
}

/// `None` if the record is not that of a timer.
pub fn resume(actor: Key, record: &Value) -> Option<()> {
    let [settings, listener, holders] = fields(&record.to_variant())?;
    let [seconds, always, in_physics, ignores_scale] = numbers(&settings)?;
    let mut tree = engine::tree()?;
    let timer = tree
        .create_timer_ex(seconds)
        .process_always(always != 0.0)
        .process_in_physics(in_physics != 0.0);
    let mut timer = timer.ignore_time_scale(ignores_scale != 0.0).done()?;
    if let Some(listener) = listener.try_to::<Callable>().ok().filter(Callable::is_valid) {
        timer.connect(name!("timeout"), &listener);
    }
    give_to_holders(actor, &holders, &timer.to_variant());
    Some(())
}
