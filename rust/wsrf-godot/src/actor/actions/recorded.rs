//! A tween as a value, from which another can be built that goes on at the same point.
//!
//! A record is made of arrays, as `docs/save-format.md` lays them out. It may come from a save, so
//! it is checked whenever it is read. A tween is recorded only if its record passes that check.

use super::action::{actor_of, is_games};
use super::tweens;
use crate::engine::internals::{self, PropertyWork, TweenFields, Tweener, Work};
use crate::engine::signals::{self, Callee};
use crate::engine::{self, name, reflect, variables};
use crate::state::capture::Stage;
use crate::state::value::{Items, Value, Walker, items_of};
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::{Key, Target};

const INTERVAL: i64 = 0;
const CALLBACK: i64 = 1;
const METHOD: i64 = 2;
const PROPERTY: i64 = 3;
const SUBTWEEN: i64 = 4;

/// A lap that takes less would be run so often in each frame that the game hangs.
const SHORTEST_LAP: f64 = 0.001;
/// An integer of the engine's may be a count of particles or points, which take memory.
const LARGEST_COUNT: f64 = 4096.0;

fn array<const N: usize>(items: [Variant; N]) -> Variant {
    list(items)
}

fn list(items: impl IntoIterator<Item = Variant>) -> Variant {
    VarArray::from_iter(items).to_variant()
}

fn fields<const N: usize>(array: &Variant) -> Option<[Variant; N]> {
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
    let holders = holders(actor, id)
        .into_iter()
        .map(|(node, name)| array([node.to_variant(), name.to_variant()]));
    let record = array([
        bound,
        describe(tween, &fields, true)?,
        list(listeners.collect::<Option<Vec<_>>>()?),
        list(holders),
    ]);
    Plan::of(actor, &items_of(&record)[1], 0)?;
    value_of(&record)
}

fn is_heard(object: InstanceId, signal: &StringName) -> bool {
    signals::listeners(object, signal).iter().any(is_games)
}

/// With `from_now`, it is described from where it has got to.
fn describe(tween: &Gd<Tween>, own: &TweenFields, from_now: bool) -> Option<Variant> {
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
    all.retain(|(node, name)| {
        variables::read_stored(node, name).object_id_unchecked() == Some(tween)
    });
    all
}

/// A copy that follows its nodes through a respawn or a reload. `None` if a save could not hold it.
fn value_of(live: &Variant) -> Option<Value> {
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

/// A tween's record after the check.
struct Plan {
    /// Its speed, its process and pause modes, and whether it ignores the time scale and runs.
    settings: [f64; 5],
    /// What is left of the present lap, and how far its first step has got.
    rest: Vec<Vec<Part>>,
    elapsed: f64,
    /// The whole laps that follow. A negative count never ends.
    laps: i32,
    lap: Vec<Vec<Part>>,
}

struct Part {
    /// Its delay, duration, transition and ease.
    times: [f64; 4],
    /// The method of `Tween` that adds it, with its arguments but the duration.
    method: &'static str,
    arguments: Vec<Variant>,
    from: Variant,
    is_relative: bool,
    inner: Option<Plan>,
}

impl Plan {
    fn of(actor: Key, record: &Variant, depth: usize) -> Option<Self> {
        let [settings, rest, lap] = fields(record).filter(|_| depth < 8)?;
        let [speed, process, pause, ignores_scale, runs, laps, elapsed] = numbers(&settings)?;
        let steps = |steps: &Variant| -> Option<Vec<Vec<Part>>> {
            let step = |step: &Variant| {
                items_of(step).iter().map(|it| Part::of(actor, it, depth)).collect()
            };
            items_of(steps).iter().map(step).collect()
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

    /// Its tween, which has not had a step yet.
    fn build(&self, tree: &mut Gd<SceneTree>) -> Option<Gd<Tween>> {
        let tween = tree.create_tween()?;
        add_steps(&tween, &self.rest, tree);
        if self.rest.is_empty() && self.laps != 0 {
            add_steps(&tween, &self.lap, tree);
            engine::call(&tween, name!("set_loops"), &[self.laps.max(0).to_variant()]);
        } else if self.laps != 0 {
            let laps = tree.create_tween()?;
            add_steps(&laps, &self.lap, tree);
            engine::call(&laps, name!("set_loops"), &[self.laps.max(0).to_variant()]);
            engine::call(&tween, name!("tween_subtween"), &[laps.to_variant()]);
        } else if self.rest.iter().all(Vec::is_empty) {
            // A tween without a step is an error, and its listeners have yet to hear of its end.
            engine::call(&tween, name!("tween_interval"), &[0.0.to_variant()]);
        }
        Some(tween)
    }

    fn configure(&self, tween: &Gd<Tween>) {
        let [speed, process, pause, ignores_scale, _] = self.settings;
        engine::call(tween, name!("set_speed_scale"), &[speed.to_variant()]);
        engine::call(tween, name!("set_process_mode"), &[(process as i32).to_variant()]);
        engine::call(tween, name!("set_pause_mode"), &[(pause as i32).to_variant()]);
        engine::call(tween, name!("set_ignore_time_scale"), &[(ignores_scale != 0.0).to_variant()]);
    }
}

fn longest(step: &[Part]) -> f64 {
    let length = |it: &Part| it.times[0] + it.inner.as_ref().map_or(it.times[1], Plan::lap_seconds);
    step.iter().map(length).fold(0.0, f64::max)
}

fn add_steps(tween: &Gd<Tween>, steps: &[Vec<Part>], tree: &mut Gd<SceneTree>) {
    for (at, part) in steps.iter().flat_map(|step| step.iter().enumerate()) {
        let [delay, duration, transition, ease] = part.times;
        let mut arguments = part.arguments.clone();
        if let Some(plan) = &part.inner
            && let Some(inner) = plan.build(tree)
        {
            plan.configure(&inner);
            arguments.push(inner.to_variant());
        } else if part.method != "tween_callback" {
            arguments.push(duration.to_variant());
        }
        if at > 0 {
            engine::call(tween, name!("parallel"), &[]);
        }
        let Ok(tweener) =
            engine::call(tween, &part.method.into(), &arguments).try_to::<Gd<Object>>()
        else {
            continue;
        };
        let options = [
            (name!("set_delay"), Some(vec![delay.to_variant()])),
            (name!("set_trans"), Some(vec![(transition as i32).clamp(0, 11).to_variant()])),
            (name!("set_ease"), Some(vec![(ease as i32).clamp(0, 3).to_variant()])),
            (name!("from"), (!part.from.is_nil()).then(|| vec![part.from.clone()])),
            (name!("as_relative"), part.is_relative.then(Vec::new)),
        ];
        for (option, arguments) in options {
            if let Some(arguments) = arguments.filter(|_| tweener.has_method(option)) {
                engine::call(&tweener, option, &arguments);
            }
        }
    }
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
            CALLBACK if is_callable(&work) => part("tween_callback", vec![work]),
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
                may_write(actor, object, &path, &values).then_some(())?;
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
fn may_write(actor: Key, target: Gd<Object>, path: &str, values: &[&Variant]) -> bool {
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
    values.iter().all(fits)
}

/// Starts the recorded tween where it was. `None` if the record does not fit the actor.
pub fn resume(actor: Key, record: &Value) -> Option<Gd<Tween>> {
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
    for [node, name] in items_of(&holders).iter().filter_map(fields) {
        let holder = node.try_to().ok().zip(name.try_to().ok());
        if let Some((node, name)) = holder.filter(|holder| variables_of(actor).contains(holder)) {
            engine::set(&node, &name, &tween.to_variant());
        }
    }
    Some(tween)
}
