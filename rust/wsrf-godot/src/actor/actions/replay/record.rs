//! Says which waiting functions a save holds, and has each as a value.

use super::place::{self, Place};
use crate::actor::actions::action::{self, Action, Kind};
use crate::actor::actions::recorded::{array, fields, value_of};
use crate::actor::actions::remains::RecordedTween;
use crate::actor::actions::waits::{Clock, Wait};
use crate::actor::actions::{from_set_up, remains};
use crate::actor::implicit::pause_menus;
use crate::engine::signals::{self, Callee};
use crate::engine::{self, internals, name};
use crate::state::capture::{Baseline, Delta};
use crate::state::value::{LiveKey, Value};
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::Key;
use wsrf_core::actions::SHORT;

/// A call as a save has it.
pub struct Waiting {
    pub host: Gd<Object>,
    pub function: StringName,
    /// `None` if the script has changed since.
    pub place: Option<Place>,
    /// What is left of the tree's timer that it waits for.
    pub seconds: Option<f64>,
    /// The node whose signal it waits for.
    pub emitter: Option<Gd<Node>>,
    pub origin: Origin,
}

/// What began a call. A save has these numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Play = 0,
    /// It may yet end in time to join the baseline, so a new copy has to run all of it.
    RecentSetUp = 1,
    SetUp = 2,
}

const FIELDS: usize = 7;

/// Whether the value has the shape of a [`Waiting`], rather than of a tween or a timer.
pub fn is_record(record: &Value) -> bool {
    matches!(record, Value::Array(items) if items.values.len() == FIELDS)
}

impl Waiting {
    /// `None` if the record does not fit the game. It may come from a save.
    pub(super) fn read(record: &Value) -> Option<Self> {
        let [method, functions, positions, version, seconds, emitter, origin] =
            fields(&record.to_variant())?;
        let method: Callable = method.try_to().ok()?;
        let (host, function) = (signals::object(method.object_id()?)?, method.method_name()?);
        let positions: PackedInt32Array = positions.try_to().ok()?;
        let place =
            Place(engine::strings(&functions).into_iter().zip(positions.to_vec()).collect());
        let is_same_code = version.try_to().ok() == Some(place::version_of(&host));
        Some(Self {
            host,
            function,
            place: is_same_code.then_some(place),
            seconds: seconds.try_to().ok().filter(|it: &f64| it.is_finite()),
            emitter: emitter.object_id_unchecked().and_then(engine::node),
            origin: [Origin::Play, Origin::RecentSetUp, Origin::SetUp]
                .into_iter()
                .find(|&it| origin.try_to().ok() == Some(it as i64))?,
        })
    }
}

fn record(action: &Action, origin: Origin) -> Option<Value> {
    let Kind::Coroutine { host, state, wait, .. } = &action.kind else {
        return None;
    };
    let (host, Place(place)) = (signals::object(*host)?, Place::of(*state)?);
    let seconds = match &wait.clock {
        Clock::TreeTimer(timer) => timer.get_time_left().to_variant(),
        _ => Variant::nil(),
    };
    value_of(&array::<FIELDS>([
        Callable::from_object_method(&host, &internals::function_of(*state)).to_variant(),
        PackedStringArray::from_iter(place.iter().map(|it| it.0.clone())).to_variant(),
        PackedInt32Array::from_iter(place.iter().map(|it| it.1)).to_variant(),
        place::version_of(&host).to_variant(),
        seconds,
        engine::node(wait.link.source).to_variant(),
        (origin as i64).to_variant(),
    ]))
}

/// Whether a load can call it as the game did. A save may not choose arguments for it.
pub fn can_be_called(host: &Gd<Object>, function: &StringName) -> bool {
    is_the_games_own(host, function) && host.get_method_argument_count(function) == 0
}

/// Whether it is a method that the engine neither has nor calls to set a node up.
pub fn is_the_games_own(host: &Gd<Object>, function: &StringName) -> bool {
    let is_the_engines = || {
        godot::classes::ClassDb::singleton()
            .class_has_method(&StringName::from(&host.get_class()), function)
    };
    host.has_method(function)
        && ![name!("_init"), name!("_enter_tree"), name!("_ready")].contains(&function)
        && !is_the_engines()
}

/// The function that awaits the call, if one does.
fn caller_of(call: InstanceId) -> Option<InstanceId> {
    let callers = signals::listeners(call, name!("completed"));
    callers.into_iter().find(|it| matches!(it.callee(), Callee::Await))?.target
}

pub fn is_outermost(action: &Action) -> bool {
    caller_of(action.id).is_none()
}

/// Whether the load gives back what is to end the wait.
fn will_be_answered(wait: &Wait) -> bool {
    let source = wait.link.source;
    !matches!(wait.clock, Clock::Unknown)
        || source.is_ref_counted()
        || engine::node(source)
            .is_some_and(|it| world::actor_around(source).is_some() && !pause_menus::is_shut(&it))
}

/// Whether a save holds this call of play's. It is the last resort for an actor that would come back
/// half done, since the function has to run again.
fn is_kept(action: &Action) -> bool {
    let Kind::Coroutine { host, state, wait, .. } = &action.kind else {
        return false;
    };
    !remains::starts_over(action.actor)
        && action.seconds_left().is_none_or(|left| left > SHORT)
        && will_be_answered(wait)
        && signals::object(*host)
            .is_some_and(|host| can_be_called(&host, &internals::function_of(*state)))
}

/// Whether the save that is being taken holds one of play's `actions`, or the call that awaits it.
pub fn can_be_replayed(action: &Action, actions: &[Action]) -> bool {
    let listener = |it: &Action| it.wait().and_then(|wait| wait.link.target);
    let is_its_call = |it: &&Action| listener(it) == listener(action) && is_outermost(it);
    super::is_saving()
        && !remains::starts_over(action.actor)
        && matches!(action.kind, Kind::Coroutine { .. })
        && actions
            .iter()
            .filter(is_its_call)
            .any(|it| is_kept(it) && record(it, Origin::Play).is_some())
}

pub(super) fn calls_of(actor: Key, host: InstanceId) -> impl Iterator<Item = Action> {
    internals::coroutines(host).into_iter().filter_map(move |it| action::coroutine(actor, host, it))
}

/// The objects that the changed values lead to, such as the steps of a conversation.
fn objects_in(delta: &Delta) -> Vec<InstanceId> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let in_objects = delta.objects.rows().iter().flat_map(|row| &*row.contents.values);
    for value in delta.changes.iter().map(|it| &it.value).chain(in_objects) {
        value.objects(|object| match object.key() {
            LiveKey::Object(id) if seen.insert(id) => found.push(id),
            _ => {}
        });
    }
    found
}

/// The waiting functions of an actor whose state is `delta`, if a save is being taken.
pub fn records(actor: Key, baseline: &Baseline, delta: &Delta) -> Vec<RecordedTween> {
    if !baseline.is_scripted() || !super::is_saving() {
        return Vec::new();
    }
    let nodes = baseline.components.iter().filter_map(|it| Some(it.handle()?.id()));
    let hosts = nodes.chain(baseline.objects.scripted(&delta.objects)).chain(objects_in(delta));
    let mut calls = Vec::from_iter(hosts.flat_map(|it| calls_of(actor, it)).filter(is_outermost));
    calls.sort_by_key(Action::birth);
    let record = |call: Action| {
        let origin = match from_set_up::line_of(&call) {
            Some(line) if from_set_up::is_long(actor, line) => Origin::SetUp,
            Some(_) => Origin::RecentSetUp,
            None => is_kept(&call).then_some(Origin::Play)?,
        };
        let (id, record) = (call.id, record(&call, origin)?);
        let is_known = origin != Origin::Play || !from_set_up::only_plays(vec![call]).is_empty();
        // Several actors may lead to one object.
        let is_new = || super::with(|it| it.noted.as_mut().is_some_and(|all| all.insert(id)));
        (is_known && is_new()).then_some(RecordedTween { number: None, record })
    };
    calls.into_iter().filter_map(record).collect()
}
