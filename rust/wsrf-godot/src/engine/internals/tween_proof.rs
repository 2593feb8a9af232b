//! Finds the fields of a tween and of its tweeners, in four tweens that differ in every one of them.

use super::memory::{Images, WORD, address_of, name_word, peek};
use super::tweens::{Layout, MethodLayout, PropertyLayout, Timing, steps_of};
use crate::engine::{call, name};
use godot::classes::Tween;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

const PAUSE_MODES: [i32; 4] = [2, 1, 0, 2];
const IGNORES_TIME_SCALE: [u8; 4] = [1, 0, 0, 1];
const IS_RELATIVE: [u8; 4] = [0, 1, 1, 0];
const READS_START: [u8; 4] = [0, 0, 1, 1];
const TRANSITIONS: [i32; 4] = [7, 5, 9, 6];
const EASES: [i32; 4] = [3, 1, 2, 0];
const PATHS: [&str; 4] = ["rotation", "position:x", "rotation", "position:y"];

/// Each time and value of the probes is one of these, plus the probe's number.
const DELAY: f64 = 100.0;
const DURATION: f64 = 200.0;
const FROM: f64 = 300.0;
const TO: f64 = 1000.0;
const SPEED: f64 = 1.5;

fn numbered(first: f64) -> [f64; 4] {
    [0.0, 1.0, 2.0, 3.0].map(|number| first + number)
}

fn elapsed() -> [f64; 4] {
    numbered(1.0).map(|eighths| eighths / 8.0)
}

/// A tween that is in a step with one tweener of each class. Any of its ids may be a wrong one.
#[derive(Clone)]
pub(super) struct Probe {
    pub tween: InstanceId,
    /// The property, method, callback, interval and subtween tweeners.
    pub tweeners: [InstanceId; 5],
    pub inner: InstanceId,
    pub node: InstanceId,
    /// The tween's memory while it ran a callback.
    while_stepping: Rc<RefCell<Option<Images<1>>>>,
}

impl Probe {
    pub fn new(tree: &mut Gd<SceneTree>, number: usize) -> Option<Self> {
        let (tween, inner, mut node) =
            (tree.create_tween()?, tree.create_tween()?, Node2D::new_alloc());
        let (id, own) = (tween.instance_id(), |first| numbered(first)[number].to_variant());
        let while_stepping = Rc::new(RefCell::new(None));
        let seen = while_stepping.clone();
        let look = Callable::from_fn("WSRF", move |_| drop(seen.replace(Images::of([id]))));
        let wait = |tween| call(tween, name!("tween_interval"), &[1.0.to_variant()]);
        let add = |method: &str, arguments: &[Variant]| {
            let tweener = call(&tween, &method.into(), arguments).try_to::<Gd<Object>>().ok()?;
            if tweener.has_method("set_delay") {
                call(&tweener, name!("set_delay"), &[own(DELAY)]);
            }
            if tweener.has_method("set_trans") {
                call(&tweener, name!("set_trans"), &[TRANSITIONS[number].to_variant()]);
                call(&tweener, name!("set_ease"), &[EASES[number].to_variant()]);
            }
            call(&tween, name!("set_parallel"), &[true.to_variant()]);
            Some(tweener)
        };

        call(&tween, name!("tween_callback"), &[look.to_variant()]);
        (0..number).for_each(|_| drop(wait(&tween)));
        wait(&inner);
        let path = NodePath::from(PATHS[number]);
        node.set_indexed(&path, &own(FROM));
        let method = Callable::from_object_method(&node, "set_skew").to_variant();
        let target = [node.to_variant(), path.to_variant(), own(TO), own(DURATION)];
        let tweeners = [
            add("tween_property", &target)?,
            add("tween_method", &[method.clone(), own(FROM), own(TO), own(DURATION)])?,
            add("tween_callback", std::slice::from_ref(&method))?,
            add("tween_interval", &[own(DURATION)])?,
            add("tween_subtween", &[inner.to_variant()])?,
        ];
        call(&tweeners[0], name!("set_custom_interpolator"), &[method]);
        if READS_START[number] == 0 {
            call(&tweeners[0], name!("from_current"), &[]);
        }
        if IS_RELATIVE[number] == 1 {
            call(&tweeners[0], name!("as_relative"), &[]);
        }
        call(&tween, name!("set_parallel"), &[false.to_variant()]);
        (0..number).for_each(|_| drop(wait(&tween)));

        tween.clone().custom_step(number as f64 + elapsed()[number]);
        for (setter, value) in [
            ("set_process_mode", (number as i32 % 2).to_variant()),
            ("set_pause_mode", PAUSE_MODES[number].to_variant()),
            ("set_ignore_time_scale", (IGNORES_TIME_SCALE[number] == 1).to_variant()),
            ("set_speed_scale", own(SPEED)),
            ("bind_node", node.to_variant()),
        ] {
            call(&tween, &setter.into(), &[value]);
        }
        let (inner, node) = (inner.instance_id(), node.instance_id());
        let tweeners = tweeners.map(|tweener| tweener.instance_id());
        Some(Self { tween: id, tweeners, inner, node, while_stepping })
    }

    pub fn free(self) {
        Gd::<Tween>::from_instance_id(self.tween).kill();
        Gd::<Node>::from_instance_id(self.node).free();
    }
}

pub(super) fn prove(probes: &[Probe; 4]) -> Option<Layout> {
    let ids = |id: fn(&Probe) -> InstanceId| probes.each_ref().map(id);
    let of_class = |class: usize| Images::of(probes.each_ref().map(|it| it.tweeners[class]));
    let nodes = ids(|it| it.node).map(InstanceId::to_i64);
    let tweens = Images::of(ids(|it| it.tween))?;
    let [property, method, callback, interval, subtween] =
        [of_class(0)?, of_class(1)?, of_class(2)?, of_class(3)?, of_class(4)?];

    let bound = tweens.find(0, nodes)?;
    let steps = tweens.find(bound, [2_u32, 4, 6, 8])?;
    let has_tweeners = |(probe, number): (&Probe, u32)| {
        let found = steps_of(address_of(probe.tween)? + steps, 2 * number + 2, |at| peek(at, 0))?;
        let wanted: Option<Vec<_>> = probe.tweeners.into_iter().map(address_of).collect();
        Some(found[number as usize + 1] == wanted?)
    };
    if !probes.iter().zip(0..).all(|it| has_tweeners(it).unwrap_or(false)) {
        return None;
    }
    let speed = tweens.find(steps, numbered(SPEED).map(|speed| speed as f32))?;
    let was_set = |at, after: [u8; 4]| {
        let was_one = |it: &Probe| it.while_stepping.borrow().as_ref()?.get::<u8>(at);
        after == [0; 4] && probes.iter().all(|probe| was_one(probe) == Some([1]))
    };
    let pause_mode = tweens.find(0, PAUSE_MODES).filter(|&at| at < bound)?;
    let inner: Option<Vec<_>> = ids(|it| it.inner).into_iter().map(address_of).collect();
    let [from, to] = [FROM, TO].map(|value| find_variant(&method, 0, numbered(value)));
    Some(Layout {
        bound,
        // A pattern as plain as this one counts only near the other mode.
        modes: [tweens.find(pause_mode.saturating_sub(WORD), [0_i32, 1, 0, 1])?, pause_mode],
        steps,
        step: tweens.find(steps, [1_i32, 2, 3, 4])?,
        speed,
        ignores_time_scale: tweens.find(speed, IGNORES_TIME_SCALE)?,
        is_stepping: tweens.find_by(speed, was_set)?,
        tween: interval.find(0, ids(|it| it.tween).map(InstanceId::to_i64))?,
        elapsed: interval.find(0, elapsed()).filter(|&at| method.get(at) == Some(elapsed()))?,
        property: prove_property(&property, nodes)?,
        method: MethodLayout {
            timing: timing(&method, [true; 3])?,
            values: [from?, to?],
            callable: find_callable(&method, nodes)?,
        },
        callback: (timing(&callback, [true, false, false])?, find_callable(&callback, nodes)?),
        interval: timing(&interval, [false, true, false])?,
        subtween: (
            timing(&subtween, [true, false, false])?,
            subtween.find(0, inner?.try_into().ok()?)?,
        ),
    })
}

fn prove_property(images: &Images<4>, nodes: [i64; 4]) -> Option<PropertyLayout> {
    let (timing, target) = (timing(images, [true; 3])?, images.find(0, nodes)?);
    let paths = PATHS.map(|path| Vec::from_iter(path.split(':').map(StringName::from)));
    let has_path = |(names, path): (usize, &Vec<StringName>)| {
        path.iter().zip(0..).all(|(name, at)| peek(names, at * WORD) == Some(name_word(name)))
    };
    let names =
        images.find_by(target, |_, all: [usize; 4]| all.into_iter().zip(&paths).all(has_path))?;
    let is_count = |before: &usize| {
        let counts = images.get::<usize>(names).into_iter().flatten();
        let counts = counts.map(|first| peek::<i64>(first.wrapping_sub(*before), 0));
        counts.eq(paths.iter().map(|path| Some(path.len() as i64)))
    };
    let given = find_variant(images, names, numbered(TO))?;
    let to = std::array::from_fn(|at| {
        numbered(TO)[at] + f64::from(IS_RELATIVE[at]) * numbered(FROM)[at]
    });
    Some(PropertyLayout {
        timing,
        target,
        names: [names, (WORD..=32).step_by(WORD).find(is_count)?],
        values: [
            find_variant(images, names, numbered(FROM))?,
            given,
            find_variant(images, given, to)?,
        ],
        interpolator: find_callable(images, nodes)?,
        reads_start: images.find(timing.delay?, READS_START)?,
        is_relative: images.find(timing.delay?, IS_RELATIVE)?,
    })
}

fn timing(images: &Images<4>, [has_delay, has_duration, has_curve]: [bool; 3]) -> Option<Timing> {
    let class = images.get::<usize>(0).filter(|all| all.iter().all(|it| *it == all[0]))?[0];
    let mut timing = Timing { class, ..Timing::default() };
    if has_delay {
        timing.delay = Some(images.find(0, numbered(DELAY))?);
    }
    if has_duration {
        timing.duration = Some(images.find(0, numbered(DURATION))?);
    }
    if has_curve {
        let transition = images.find(0, TRANSITIONS)?;
        timing.curve = Some([transition, images.find(transition, EASES)?]);
    }
    Some(timing)
}

/// A Variant is its type, and then its value.
fn find_variant(images: &Images<4>, from: usize, values: [f64; 4]) -> Option<usize> {
    let float = VariantType::FLOAT.ord();
    images.find_by(from, |at, kind: [i32; 4]| {
        kind == [float; 4] && images.get(at + 8) == Some(values)
    })
}

/// A method's callable is its name, and then its object.
fn find_callable(images: &Images<4>, nodes: [i64; 4]) -> Option<usize> {
    let name = name_word(name!("set_skew"));
    images
        .find_by(0, |at, names: [usize; 4]| names == [name; 4] && images.get(at + 8) == Some(nodes))
}
