//! Whose each of the tree's tweens is, and how long it has to run.

use super::action::{Action, Kind};
use crate::engine::internals::Birth;
use crate::engine::internals::{self, TweenFields, Tweener, Work};
use crate::runtime::runtime;
use godot::classes::Tween;
use godot::prelude::*;
use wsrf_core::Key;

/// A step of exactly the time that is left might fall short by a rounding error.
const OVERSHOOT: f64 = 1e-4;

/// The tweens that are bound to an actor or act on it. `actor_of` knows only the wanted actors.
pub fn find(
    tree: &Gd<SceneTree>,
    since: Birth,
    actor_of: impl Fn(InstanceId) -> Option<Key>,
) -> Vec<Action> {
    let action = |tween: Gd<Tween>| {
        let fields = internals::tween_fields(&tween).filter(|it| !it.steps.is_empty())?;
        let actor = fields.bound.and_then(&actor_of).or_else(|| acted_on(&fields, &actor_of))?;
        Some(Action { actor, id: tween.instance_id(), kind: Kind::Tween(tween) })
    };
    let all = tree.get_processed_tweens();
    let newest_first = (0..all.len()).rev().filter_map(|at| all.get(at));
    let recent = newest_first.take_while(|tween| Birth::of(tween.instance_id()) >= since);
    recent.filter(is_alive).filter_map(action).collect()
}

/// The nodes that the tweens whose code is running now are bound to, or write to.
pub fn now_tweened(tree: &Gd<SceneTree>) -> Vec<Gd<Node>> {
    let (all, mut nodes) = (tree.get_processed_tweens(), Vec::new());
    let all = all.iter_shared().filter_map(|it| internals::tween_fields(&it));
    for fields in all.filter(|it| it.is_stepping) {
        nodes.extend(fields.bound);
        add_targets(&fields, &mut nodes, &mut Vec::new());
    }
    nodes.into_iter().filter_map(crate::engine::node).collect()
}

/// A tween that only calls an actor on its way, as a fade of the screen may, is not that actor's.
fn acted_on(fields: &TweenFields, actor_of: &impl Fn(InstanceId) -> Option<Key>) -> Option<Key> {
    let (mut written, mut called) = (Vec::new(), Vec::new());
    add_targets(fields, &mut written, &mut called);
    match written.is_empty() {
        true => called.into_iter().find_map(actor_of),
        false => written.into_iter().find_map(actor_of),
    }
}

fn add_targets(fields: &TweenFields, written: &mut Vec<InstanceId>, called: &mut Vec<InstanceId>) {
    for tweener in fields.steps.iter().flatten() {
        match &tweener.work {
            Work::Property(work) => written.push(work.target),
            Work::Method { callable, .. } => written.extend(callable.object_id()),
            Work::Callback(callable) => called.extend(callable.object_id()),
            Work::Subtween(inner) => {
                if let Some(inner) = internals::tween_fields(inner) {
                    add_targets(&inner, written, called);
                }
            }
            Work::Interval | Work::Unknown => {}
        }
    }
}

/// Whether it has neither finished nor been killed. It may be paused.
pub fn is_alive(tween: &Gd<Tween>) -> bool {
    tween.is_valid() && tween.get_loops_left() != 0
}

pub fn is_endless(tween: &Gd<Tween>) -> bool {
    tween.get_loops_left() < 0
}

/// The game time until the tween ends, or `tweener` does. `None` if it is paused or never will.
pub fn seconds_left(tween: &Gd<Tween>, tweener: Option<InstanceId>) -> Option<f64> {
    let fields =
        internals::tween_fields(tween).filter(|it| tween.is_running() && !it.is_stepping)?;
    let left = match tweener {
        None => time_left(tween, &fields, fields.step),
        Some(id) => {
            let is_it = |it: &&Tweener| it.id == id;
            let mut steps = fields.steps.iter().enumerate().skip(fields.step.unwrap_or(0));
            let (at, own) = steps.find_map(|(at, step)| Some((at, step.iter().find(is_it)?)))?;
            (rest_of_lap(&fields, fields.step, at) + length(own, fields.step == Some(at)))
                / fields.speed
        }
    };
    Some(left).filter(|left| left.is_finite() && fields.speed > 0.0)
}

/// The game time until one of its tweeners next ends.
pub fn seconds_to_next_end(fields: &TweenFields) -> f64 {
    let step = fields.steps.get(fields.step.unwrap_or(0)).into_iter().flatten();
    let lengths = step.map(|tweener| length(tweener, fields.step.is_some()));
    let running = lengths.filter(|&left| left > 0.0 || fields.step.is_none());
    running.reduce(f64::min).unwrap_or(0.0) / fields.speed
}

fn time_left(tween: &Gd<Tween>, fields: &TweenFields, step: Option<usize>) -> f64 {
    let count = fields.steps.len();
    match tween.get_loops_left() {
        ..0 => f64::INFINITY,
        laps => {
            let later =
                if laps > 1 { f64::from(laps - 1) * rest_of_lap(fields, None, count) } else { 0.0 };
            (rest_of_lap(fields, step, count) + later) / fields.speed
        }
    }
}

/// From where the tween is, in `step`, to the start of the step `end`.
fn rest_of_lap(fields: &TweenFields, step: Option<usize>, end: usize) -> f64 {
    let steps = fields.steps.iter().enumerate().take(end).skip(step.unwrap_or(0));
    let longest = |(at, all): (usize, &Vec<Tweener>)| {
        all.iter().map(|tweener| length(tweener, step == Some(at))).fold(0.0, f64::max)
    };
    steps.map(longest).sum()
}

fn length(tweener: &Tweener, has_begun: bool) -> f64 {
    let elapsed = if has_begun { tweener.elapsed } else { 0.0 };
    match &tweener.work {
        Work::Unknown => f64::INFINITY,
        Work::Subtween(inner) => internals::tween_fields(inner).map_or(f64::INFINITY, |fields| {
            let step = fields.step.filter(|_| has_begun);
            (tweener.delay - elapsed).max(0.0) + time_left(inner, &fields, step)
        }),
        _ => (tweener.delay + tweener.duration - elapsed).max(0.0),
    }
}

/// For a tweener of the present step.
pub fn has_ended(tweener: &Tweener) -> bool {
    tweener.elapsed > 0.0 && length(tweener, true) <= 0.0
}

/// Runs the tween to its end, or to that of `tweener`.
pub fn finish(tween: &Gd<Tween>, tweener: Option<InstanceId>) {
    if let Some(left) = seconds_left(tween, tweener) {
        runtime().run_game_code(|| tween.clone().custom_step(left + OVERSHOOT));
    }
}
