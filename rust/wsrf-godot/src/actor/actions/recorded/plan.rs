//! Reads the steps of a record, and refuses those that a save may not have.

use super::{CALLBACK, INTERVAL, METHOD, PROPERTY, SUBTWEEN, fields, numbers, variables_of};
use crate::actor::actions::action::actor_of;
use crate::engine::reflect;
use crate::state::value::items_of;
use crate::world;
use godot::prelude::*;
use wsrf_core::{Key, Target};

/// A lap that takes less would be run so often in each frame that the game hangs.
const SHORTEST_LAP: f64 = 0.001;
/// An integer of the engine's may be a count of particles or points, which take memory.
const LARGEST_COUNT: f64 = 4096.0;

/// A tween's record after the check.
pub struct Plan {
    /// Its speed, its process and pause modes, and whether it ignores the time scale and runs.
    pub settings: [f64; 5],
    /// What is left of the present lap, and how far its first step has got.
    pub rest: Vec<Vec<Part>>,
    pub elapsed: f64,
    /// The whole laps that follow. A negative count never ends.
    pub laps: i32,
    pub lap: Vec<Vec<Part>>,
}

pub struct Part {
    /// Its delay, duration, transition and ease.
    pub times: [f64; 4],
    /// The method of `Tween` that adds it, with its arguments but the duration.
    pub method: &'static str,
    pub arguments: Vec<Variant>,
    pub from: Variant,
    pub is_relative: bool,
    pub inner: Option<Plan>,
}

impl Plan {
    pub fn of(actor: Key, record: &Variant, depth: usize) -> Option<Self> {
        let [settings, rest, lap] = fields(record).filter(|_| depth < 8)?;
        let [speed, process, pause, ignores_scale, runs, laps, elapsed] = numbers(&settings)?;
        let steps = |steps: &Variant| -> Option<Vec<Vec<Part>>> {
            let step = |step: &Variant| {
                elements(step)?.iter().map(|it| Part::of(actor, it, depth)).collect()
            };
            elements(steps)?.iter().map(step).collect()
        };
        let settings = [speed, process.clamp(0.0, 1.0), pause.clamp(0.0, 2.0), ignores_scale, runs];
        let plan =
            Self { settings, rest: steps(&rest)?, elapsed, laps: laps as i32, lap: steps(&lap)? };
        let is_sane = (0.0..=1.0 / SHORTEST_LAP).contains(&speed)
            && (matches!(plan.laps, 0 | 1) || plan.lap_seconds() >= SHORTEST_LAP)
            && (0.0..=plan.rest.first().map_or(0.0, |step| longest(step))).contains(&elapsed);
        is_sane.then_some(plan)
    }

    fn lap_seconds(&self) -> f64 {
        self.lap.iter().map(|step| longest(step)).sum::<f64>() / self.settings[0]
    }

    /// The least time that it takes.
    fn seconds(&self) -> f64 {
        let rest = self.rest.iter().map(|step| longest(step)).sum::<f64>() / self.settings[0];
        if self.laps == 0 { rest } else { rest + self.lap_seconds() }
    }
}

fn elements(array: &Variant) -> Option<Vec<Variant>> {
    (array.get_type() == VariantType::ARRAY).then(|| items_of(array))
}

fn longest(step: &[Part]) -> f64 {
    let length = |it: &Part| it.times[0] + it.inner.as_ref().map_or(it.times[1], Plan::seconds);
    step.iter().map(length).fold(0.0, f64::max)
}

impl Part {
    fn of(actor: Key, record: &Variant, depth: usize) -> Option<Self> {
        let [kind, times, work] = fields(record)?;
        let times = numbers::<4>(&times).filter(|times| times.iter().all(|&time| time >= 0.0))?;
        let part = |method, arguments| Self {
            times,
            method,
            arguments,
            from: Variant::nil(),
            is_relative: false,
            inner: None,
        };
        // What was to act on a node that is gone still takes its time.
        let interval = Self {
            times: [0.0, times[0] + times[1], 0.0, 0.0],
            ..part("tween_interval", Vec::new())
        };
        let is_callable = |it: &Variant| it.try_to::<Callable>().is_ok_and(|it| it.is_valid());
        Some(match kind.try_to().ok()? {
            INTERVAL => interval,
            CALLBACK if is_callable(&work) => {
                Self { times: [times[0], 0.0, 0.0, 0.0], ..part("tween_callback", vec![work]) }
            }
            CALLBACK => interval,
            METHOD => match fields::<3>(&work)? {
                [callable, ..] if !is_callable(&callable) => interval,
                [callable, from, to] => {
                    are_alike(&from, &to).then(|| part("tween_method", vec![callable, from, to]))?
                }
            },
            PROPERTY => {
                let [target, path, from, to, is_relative] = fields(&work)?;
                let Ok(object) = target.try_to::<Gd<Object>>() else {
                    return Some(interval);
                };
                let path = path.try_to::<String>().ok()?;
                let values = if from.is_nil() { vec![&to] } else { vec![&from, &to] };
                may_write(actor, object, &path, &values, is_relative.booleanize()).then_some(())?;
                let arguments = vec![target, NodePath::from(&path).to_variant(), to];
                Self {
                    from,
                    is_relative: is_relative.booleanize(),
                    ..part("tween_property", arguments)
                }
            }
            SUBTWEEN => Self {
                inner: Some(Plan::of(actor, &work, depth + 1)?),
                ..part("tween_subtween", Vec::new())
            },
            _ => return None,
        })
    }
}

/// Whether both are numbers, vectors, colours or the like, of one type. A text might name a file.
fn are_alike(a: &Variant, b: &Variant) -> bool {
    let kind = |it: &Variant| {
        Some(it.get_type())
            .map(|kind| if kind == VariantType::INT { VariantType::FLOAT } else { kind })
    };
    let is_numeric =
        (VariantType::BOOL.ord()..=VariantType::COLOR.ord()).contains(&a.get_type().ord());
    kind(a) == kind(b) && is_numeric && a.get_type() != VariantType::STRING
}

/// Whether the path stays inside the actor, and ends at a property that a save may give these values.
fn may_write(
    actor: Key,
    target: Gd<Object>,
    path: &str,
    values: &[&Variant],
    is_relative: bool,
) -> bool {
    let id = target.instance_id();
    let is_private =
        || target.clone().try_cast::<Resource>().is_ok_and(|it| it.get_path().is_empty());
    if actor_of(id) != Some(actor) && !is_private() {
        return false;
    }
    let names: Vec<_> = path.split(':').collect();
    let first = StringName::from(names[0]);
    let variables = reflect::script_of(&target).map(|script| reflect::variables(&script));
    let is_variable = variables.is_some_and(|all| all.iter().any(|it| it.name == first));
    let is_component = || {
        world::view(actor, Target::Baseline)
            .is_some_and(|it| it.first.baseline.positions().contains_key(&id))
    };
    let is_captured =
        || variables_of(actor).iter().any(|it| (it.0.instance_id(), &it.1) == (id, &first));
    let read = |count: usize| target.get_indexed(&NodePath::from(&names[..count].join(":")));
    let leaves_actor =
        |count| read(count).object_id_unchecked().is_some_and(|it| !it.is_ref_counted());
    if (is_variable && is_component() && !is_captured()) || (1..names.len()).any(leaves_actor) {
        return false;
    }
    let present = read(names.len());
    let is_count = present.get_type() == VariantType::INT && !(is_variable && names.len() == 1);
    let fits = |value: &&Variant| {
        are_alike(&present, value)
            && (!is_count
                || value.try_to_relaxed::<f64>().is_ok_and(|it| it.abs() <= LARGEST_COUNT))
    };
    // A relative loop would add up to any count.
    values.iter().all(fits) && !(is_count && is_relative)
}
