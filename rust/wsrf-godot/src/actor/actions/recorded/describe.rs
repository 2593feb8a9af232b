//! Turns what a tween has yet to do into the arrays of a record.

use super::{CALLBACK, INTERVAL, METHOD, PROPERTY, SUBTWEEN, array, fields, list, numbers};
use crate::actor::actions::action::is_games;
use crate::actor::actions::tweens;
use crate::engine::internals::{self, PropertyWork, TweenFields, Tweener, Work};
use crate::engine::name;
use crate::engine::signals::{self};
use godot::classes::Tween;
use godot::prelude::*;

fn is_heard(object: InstanceId, signal: &StringName) -> bool {
    signals::listeners(object, signal).iter().any(is_games)
}

/// With `from_now`, it is described from where it has got to.
pub fn describe(tween: &Gd<Tween>, own: &TweenFields, from_now: bool) -> Option<Variant> {
    if [name!("step_finished"), name!("loop_finished")]
        .iter()
        .any(|it| is_heard(tween.instance_id(), it))
    {
        return None;
    }
    let (step, mut laps) = (own.step.filter(|_| from_now), tween.get_loops_left());
    let present = step.and_then(|step| own.steps.get(step)).map_or(&[][..], Vec::as_slice);
    let mut settings = [
        own.speed,
        own.modes[0].into(),
        own.modes[1].into(),
        own.ignores_time_scale.into(),
        (tween.is_running() || !from_now).into(),
        0.0,
        0.0,
    ];
    // A tween that was built from a record has its later laps in a subtween at its end.
    if let [Tweener { work: Work::Subtween(inner), delay: 0.0, .. }] = present
        && (laps, step) == (1, Some(own.steps.len() - 1))
    {
        let [inner_settings, rest, lap] =
            fields(&describe(inner, &internals::tween_fields(inner)?, true)?)?;
        let [speed, .., laps, elapsed] = numbers::<7>(&inner_settings)?;
        (settings[0], settings[5], settings[6]) = (own.speed * speed, laps, elapsed);
        return Some(array([PackedFloat64Array::from(settings).to_variant(), rest, lap]));
    }
    laps -= i32::from(step.is_some() && laps > 0);
    let whole = |steps: &[Vec<Tweener>], turn| {
        let step = |all: &Vec<Tweener>| {
            all.iter().map(|it| describe_tweener(it, turn)).collect::<Option<Vec<_>>>().map(list)
        };
        steps.iter().map(step).collect::<Option<Vec<_>>>()
    };
    let mut rest = Vec::new();
    if let Some(step) = step {
        let (left, elapsed) = describe_present(present)?;
        (rest, settings[6]) = (vec![left], elapsed);
        rest.extend(whole(own.steps.get(step + 1..)?, Turn::Next)?);
    }
    settings[5] = laps.into();
    let is_once = from_now && step.is_none() && laps == 1;
    let lap = whole(
        if laps == 0 { &[] } else { &own.steps },
        if is_once { Turn::Next } else { Turn::Any },
    )?;
    Some(array([PackedFloat64Array::from(settings).to_variant(), list(rest), list(lap)]))
}

/// Which of a tweener's turns is described, since a loop gives it many.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Present,
    Next,
    Any,
}

/// The tweeners of the present step that have not ended, and how far they have got.
fn describe_present(step: &[Tweener]) -> Option<(Variant, f64)> {
    let left: Vec<_> = step.iter().filter(|it| !tweens::has_ended(it)).collect();
    // A subtween has a time of its own, so it can be resumed only if nothing runs beside it.
    if let [tweener @ Tweener { work: Work::Subtween(inner), .. }] = left[..]
        && tweener.elapsed >= tweener.delay
        && [tweener.id, inner.instance_id()].iter().all(|&it| !is_heard(it, name!("finished")))
    {
        let inner = describe(inner, &internals::tween_fields(inner)?, true)?;
        let [speed, .., elapsed] = numbers::<7>(&fields::<3>(&inner)?[0])?;
        let times = PackedFloat64Array::from([0.0; 4]).to_variant();
        return Some((list([array([SUBTWEEN.to_variant(), times, inner])]), elapsed / speed));
    }
    let described: Option<Vec<_>> =
        left.iter().map(|it| describe_tweener(it, Turn::Present)).collect();
    Some((list(described?), left.first().map_or(0.0, |it| it.elapsed)))
}

fn describe_tweener(tweener: &Tweener, turn: Turn) -> Option<Variant> {
    let has_begun = turn == Turn::Present && tweener.elapsed >= tweener.delay;
    let (kind, work) = match &tweener.work {
        _ if is_heard(tweener.id, name!("finished")) => return None,
        Work::Interval => (INTERVAL, Variant::nil()),
        Work::Callback(callable) => (CALLBACK, callable.to_variant()),
        Work::Method { callable, from, to } => {
            (METHOD, array([callable.to_variant(), from.clone(), to.clone()]))
        }
        Work::Property(work) => {
            (PROPERTY, describe_property(work, turn, tweener.delay > 0.0 && !has_begun)?)
        }
        Work::Subtween(inner)
            if !has_begun && !is_heard(inner.instance_id(), name!("finished")) =>
        {
            (SUBTWEEN, describe(inner, &internals::tween_fields(inner)?, false)?)
        }
        Work::Subtween(_) | Work::Unknown => return None,
    };
    let times = [tweener.delay, tweener.duration, tweener.curve[0].into(), tweener.curve[1].into()];
    Some(array([kind.to_variant(), PackedFloat64Array::from(times).to_variant(), work]))
}

fn describe_property(work: &PropertyWork, turn: Turn, is_delayed: bool) -> Option<Variant> {
    let path = Vec::from_iter(work.path.iter().map(StringName::to_string)).join(":");
    let has_start = !work.reads_start || (turn == Turn::Present && !is_delayed);
    let (to, is_relative) = match turn {
        Turn::Present => (work.to.clone(), false),
        // With a delay, the engine adds the value to the start that it has read last.
        Turn::Next if work.is_relative && is_delayed => {
            (work.from.evaluate(&work.given, VariantOperator::ADD)?, false)
        }
        Turn::Next | Turn::Any => (work.given.clone(), work.is_relative),
    };
    let from = if has_start { work.from.clone() } else { Variant::nil() };
    let target = signals::object(work.target).to_variant();
    work.interpolator
        .is_null()
        .then(|| array([target, path.to_variant(), from, to, is_relative.to_variant()]))
}
