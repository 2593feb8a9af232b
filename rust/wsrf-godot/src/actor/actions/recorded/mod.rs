//! A tween as a value, from which another can be built that goes on at the same point.
//!
//! A record is made of arrays, as `docs/save-format.md` lays them out. It may come from a save, so
//! it is checked whenever it is read. A tween is recorded only if its record passes that check.

mod build;
mod describe;
mod plan;
pub mod timer;

use super::action::is_games;
use crate::engine::internals::{self};
use crate::engine::signals::{self, Callee};
use crate::engine::{self, name, variables};
use crate::state::capture::Stage;
use crate::state::value::{Items, Value, Walker, items_of};
use crate::world;
use describe::describe;
use godot::classes::Tween;
use godot::prelude::*;
use plan::Plan;
use std::rc::Rc;
use wsrf_core::{Key, Target};

const INTERVAL: i64 = 0;
const CALLBACK: i64 = 1;
const METHOD: i64 = 2;
const PROPERTY: i64 = 3;
const SUBTWEEN: i64 = 4;

pub(super) fn array<const N: usize>(items: [Variant; N]) -> Variant {
    list(items)
}

fn list(items: impl IntoIterator<Item = Variant>) -> Variant {
    VarArray::from_iter(items).to_variant()
}

pub(super) fn fields<const N: usize>(array: &Variant) -> Option<[Variant; N]> {
    items_of(array).try_into().ok()
}

fn numbers<const N: usize>(packed: &Variant) -> Option<[f64; N]> {
    let numbers: [f64; N] =
        packed.try_to::<PackedFloat64Array>().ok()?.as_slice().try_into().ok()?;
    numbers.iter().all(|number| number.is_finite()).then_some(numbers)
}

/// `None` if the tween has a lambda or an awaiter, or does what a save may not.
pub fn record(actor: Key, tween: &Gd<Tween>) -> Option<Value> {
    let id = tween.instance_id();
    let listeners = signals::listeners(id, name!("finished")).into_iter().filter(is_games);
    let listeners = listeners
        .map(|link| matches!(link.callee(), Callee::Method(_)).then(|| link.callable.to_variant()));
    let fields = internals::tween_fields(tween)?;
    let bound = fields.bound.and_then(engine::node).to_variant();
    let record = array([
        bound,
        describe(tween, &fields, true)?,
        list(listeners.collect::<Option<Vec<_>>>()?),
        describe_holders(actor, id),
    ]);
    Plan::of(actor, &items_of(&record)[1], 0)?;
    value_of(&record)
}

/// The actor's variables, each with its node. Only these may be given a tween.
fn variables_of(actor: Key) -> Vec<(Gd<Node>, StringName)> {
    let mut all = Vec::new();
    for component in
        world::view(actor, Target::Baseline).iter().flat_map(|it| &it.first.baseline.components)
    {
        let variables =
            component.captured.fields().filter(|(_, field)| field.stage == Stage::Script);
        all.extend(
            variables.filter_map(|(_, field)| Some((component.node()?, field.name.clone()))),
        );
    }
    all
}

pub fn holders(actor: Key, tween: InstanceId) -> Vec<(Gd<Node>, StringName)> {
    let mut all = variables_of(actor);
    all.retain(|(node, name)| variables::read(node, name).object_id_unchecked() == Some(tween));
    all
}

/// A copy that follows its nodes through a respawn or a reload. `None` if a save could not hold it.
pub(super) fn value_of(live: &Variant) -> Option<Value> {
    if live.get_type() == VariantType::ARRAY {
        let values = items_of(live).iter().map(value_of).collect::<Option<_>>()?;
        return Some(Value::Array(Rc::new(Items { empty: list([]), values })));
    }
    let value = Walker::deep().member(live, false, false).ok()?;
    let cannot_be_saved = |value: &Value| match value {
        Value::Skipped | Value::Opaque(_) => true,
        Value::Method(method) => !method.may_be_saved(),
        Value::Node(node) => node.locate().is_none() && node.node().is_some(),
        _ => false,
    };
    (!value.any(cannot_be_saved)).then_some(value)
}

/// Starts the recorded tween where it was. `None` if the record does not fit the actor.
pub fn resume(actor: Key, record: &Value) -> Option<Gd<Tween>> {
    if record.any(|value| matches!(value, Value::Method(method) if !method.may_be_saved())) {
        return None;
    }
    let [bound, plan, listeners, holders] = fields(&record.to_variant())?;
    let plan = Plan::of(actor, &plan, 0)?;
    let mut tween = plan.build(&mut engine::tree()?)?;
    if !plan.rest.is_empty() {
        crate::runtime::runtime().run_game_code(|| tween.custom_step(plan.elapsed));
    }
    plan.configure(&tween);
    if bound.try_to::<Gd<Node>>().is_ok() {
        engine::call(&tween, name!("bind_node"), &[bound]);
    }
    if plan.settings[4] == 0.0 {
        tween.pause();
    }
    for listener in items_of(&listeners).iter().filter_map(|it| it.try_to::<Callable>().ok()) {
        if listener.is_valid() && !tween.is_connected(name!("finished"), &listener) {
            tween.connect(name!("finished"), &listener);
        }
    }
    give_to_holders(actor, &holders, &tween.to_variant());
    Some(tween)
}

fn describe_holders(actor: Key, held: InstanceId) -> Variant {
    list(
        holders(actor, held)
            .into_iter()
            .map(|(node, name)| array([node.to_variant(), name.to_variant()])),
    )
}

fn give_to_holders(actor: Key, holders: &Variant, held: &Variant) {
    for [node, name] in items_of(holders).iter().filter_map(fields) {
        let holder = node.try_to().ok().zip(name.try_to().ok());
        if let Some((node, name)) = holder.filter(|holder| variables_of(actor).contains(holder)) {
            engine::set(&node, &name, held);
        }
    }
}
