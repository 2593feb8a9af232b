//! Reads what a tween is bound to, what its steps do, and how far it has got.

use super::memory::{self, WORD, address_of, read};
use super::tree_proofs;
use crate::engine::IsA;
use godot::classes::Tween;
use godot::prelude::*;

/// Each number is where a field lies.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub bound: usize,
    pub modes: [usize; 2],
    /// The count of the steps. Their address follows it and its capacity.
    pub steps: usize,
    pub step: usize,
    pub speed: usize,
    pub ignores_time_scale: usize,
    pub is_stepping: usize,
    /// Where any tweener has the id of its tween, and its elapsed time.
    pub tween: usize,
    pub elapsed: usize,
    pub property: PropertyLayout,
    pub method: MethodLayout,
    pub callback: (Timing, usize),
    pub interval: Timing,
    pub subtween: (Timing, usize),
}

/// What one class of tweener has of these fields.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    /// The first word of each tweener of the class.
    pub class: usize,
    pub delay: Option<usize>,
    pub duration: Option<usize>,
    pub curve: Option<[usize; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct PropertyLayout {
    pub timing: Timing,
    pub target: usize,
    /// Where it points at the names of its path, and how far their count lies before them.
    pub names: [usize; 2],
    pub values: [usize; 3],
    pub interpolator: usize,
    pub reads_start: usize,
    pub is_relative: usize,
}

#[derive(Clone, Copy)]
pub(super) struct MethodLayout {
    pub timing: Timing,
    pub values: [usize; 2],
    pub callable: usize,
}

pub struct TweenFields {
    pub bound: Option<InstanceId>,
    /// Its process mode and its pause mode.
    pub modes: [i32; 2],
    pub ignores_time_scale: bool,
    pub speed: f64,
    /// One of its callbacks is running now.
    pub is_stepping: bool,
    /// The step that it is in. `None` before its first.
    pub step: Option<usize>,
    pub steps: Vec<Vec<Tweener>>,
}

pub struct Tweener {
    pub id: InstanceId,
    /// It counts only in the present step.
    pub elapsed: f64,
    pub delay: f64,
    pub duration: f64,
    /// Its transition and its ease.
    pub curve: [i32; 2],
    pub work: Work,
}

pub enum Work {
    Interval,
    Callback(Callable),
    Method {
        callable: Callable,
        from: Variant,
        to: Variant,
    },
    Property(Box<PropertyWork>),
    Subtween(Gd<Tween>),
    /// A class that a later engine has added.
    Unknown,
}

pub struct PropertyWork {
    pub target: InstanceId,
    pub path: Vec<StringName>,
    pub from: Variant,
    /// The final value as it was given, which may be relative.
    pub given: Variant,
    /// The final value, once its step has started.
    pub to: Variant,
    pub interpolator: Callable,
    /// It starts from whatever the property is by then.
    pub reads_start: bool,
    pub is_relative: bool,
}

pub fn tween_fields(tween: &Gd<Tween>) -> Option<TweenFields> {
    let (layout, at) = (tree_proofs().tweens.as_ref()?, address_of(tween.instance_id())?);
    // SAFETY: the proof has shown each field, and the tween keeps its tweeners alive.
    unsafe {
        let steps = steps_of(at + layout.steps, read(at + layout.steps), |at| Some(read(at)))?;
        let tweeners = |step: Vec<usize>| step.into_iter().map(|it| layout.tweener(it)).collect();
        let step = usize::try_from(read::<i32>(at + layout.step)).ok();
        Some(TweenFields {
            bound: InstanceId::try_from_i64(read(at + layout.bound)),
            modes: layout.modes.map(|mode| read(at + mode)),
            ignores_time_scale: read::<u8>(at + layout.ignores_time_scale) != 0,
            speed: read::<f32>(at + layout.speed).into(),
            is_stepping: read::<u8>(at + layout.is_stepping) != 0,
            step: step.filter(|_| tween.get_total_elapsed_time() > 0.0),
            steps: steps.into_iter().map(tweeners).collect(),
        })
    }
}

/// The tween that a tweener is part of. `None` for any other object.
pub fn tween_of(tweener: &Gd<Object>) -> Option<Gd<Tween>> {
    let layout = tree_proofs().tweens.as_ref().filter(|_| tweener.is_a("Tweener"))?;
    // SAFETY: the proof has shown that every tweener has this field.
    let id = unsafe { read(address_of(tweener.instance_id())? + layout.tween) };
    Gd::try_from_instance_id(InstanceId::try_from_i64(id)?).ok()
}

/// The addresses of each step's tweeners. `word` reads the memory.
pub(super) fn steps_of(
    steps: usize,
    count: u32,
    word: impl Fn(usize) -> Option<usize> + Copy,
) -> Option<Vec<Vec<usize>>> {
    let first = word(steps + 2 * size_of::<u32>())?;
    (0..count as usize).map(|step| memory::list(first.checked_add(step * WORD)?, word)).collect()
}

impl Layout {
    /// # Safety
    /// A living tweener lies at `at`.
    unsafe fn tweener(&self, at: usize) -> Tweener {
        // SAFETY: the proof has shown the fields of the class that the first word tells.
        unsafe {
            let (class, Self { property, method, .. }) = (read::<usize>(at), self);
            let (timing, work) = if class == property.timing.class {
                (property.timing, property.work(at).map_or(Work::Unknown, Work::Property))
            } else if class == method.timing.class {
                let [from, to] = method.values.map(|value| memory::clone(at + value));
                let callable = memory::clone(at + method.callable);
                (method.timing, Work::Method { callable, from, to })
            } else if class == self.callback.0.class {
                (self.callback.0, Work::Callback(memory::clone(at + self.callback.1)))
            } else if class == self.interval.class {
                (self.interval, Work::Interval)
            } else if class == self.subtween.0.class {
                let inner = Gd::try_from_instance_id(super::id_at(read(at + self.subtween.1)));
                (self.subtween.0, inner.map_or(Work::Unknown, Work::Subtween))
            } else {
                (Timing::default(), Work::Unknown)
            };
            Tweener {
                id: super::id_at(at),
                elapsed: read(at + self.elapsed),
                delay: timing.delay.map_or(0.0, |delay| read(at + delay)),
                duration: timing.duration.map_or(0.0, |duration| read(at + duration)),
                curve: timing.curve.map_or([0; 2], |curve| curve.map(|part| read(at + part))),
                work,
            }
        }
    }
}

impl PropertyLayout {
    /// # Safety
    /// A living `PropertyTweener` lies at `at`.
    unsafe fn work(&self, at: usize) -> Option<Box<PropertyWork>> {
        // SAFETY: the proof has shown each field.
        unsafe {
            let names: usize = read(at + self.names[0]);
            let count = if names == 0 { 0 } else { read::<i64>(names - self.names[1]) as usize };
            let [from, given, to] = self.values.map(|value| memory::clone(at + value));
            Some(Box::new(PropertyWork {
                target: InstanceId::try_from_i64(read(at + self.target))?,
                path: (0..count).map(|name| memory::clone(names + name * WORD)).collect(),
                from,
                given,
                to,
                interpolator: memory::clone(at + self.interpolator),
                reads_start: read::<u8>(at + self.reads_start) != 0,
                is_relative: read::<u8>(at + self.is_relative) != 0,
            }))
        }
    }
}
