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
    let steps = |from: usize, present: Option<usize>| {
        let step = |(at, all): (usize, &Vec<Tweener>)| {
            let has_begun = present == Some(at);
            let is_left = |it: &&Tweener| !has_begun || !tweens::has_ended(it);
            all.iter()
                .filter(is_left)
                .map(|it| describe_tweener(it, has_begun))
                .collect::<Option<Vec<_>>>()
                .map(list)
        };
        own.steps.iter().enumerate().skip(from).map(step).collect::<Option<Vec<_>>>().map(list)
    };
    let rest = steps(step.unwrap_or(usize::MAX), step)?;
    laps -= i32::from(step.is_some() && laps > 0);
    settings[5] = laps.into();
    settings[6] = present.iter().find(|it| !tweens::has_ended(it)).map_or(0.0, |it| it.elapsed);
    let lap = steps(if laps == 0 { usize::MAX } else { 0 }, None)?;
    Some(array([PackedFloat64Array::from(settings).to_variant(), rest, lap]))
}

fn describe_tweener(tweener: &Tweener, has_begun: bool) -> Option<Variant> {
    let (kind, work) = match &tweener.work {
        _ if is_heard(tweener.id, name!("finished")) => return None,
        Work::Interval => (INTERVAL, Variant::nil()),
        Work::Callback(callable) => (CALLBACK, callable.to_variant()),
        Work::Method { callable, from, to } => {
            (METHOD, array([callable.to_variant(), from.clone(), to.clone()]))
        }
        Work::Property(work) => {
            (PROPERTY, describe_property(work, has_begun, tweener.elapsed >= tweener.delay)?)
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

fn describe_property(work: &PropertyWork, has_begun: bool, is_past_delay: bool) -> Option<Variant> {
    let path = Vec::from_iter(work.path.iter().map(StringName::to_string)).join(":");
    let has_start = !work.reads_start || (has_begun && is_past_delay);
    work.interpolator.is_null().then(|| {
        array([
            signals::object(work.target).to_variant(),
            path.to_variant(),
            if has_start { work.from.clone() } else { Variant::nil() },
            if has_begun { &work.to } else { &work.given }.clone(),
            (work.is_relative && !has_begun).to_variant(),
        ])
    })
}
