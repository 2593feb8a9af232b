//! Ends the actions of actors that are about to be restored, as freeing their nodes would.

use super::action::{self, Action, Kind, Reach};
use super::{Difference, dials, finish, from_set_up, replay};
use crate::engine::signals::{self, Callee, Link};
use crate::engine::{internals, name};
use crate::runtime::runtime;
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use wsrf_core::Key;

/// The states of a node's ended coroutines go only with the node. Past this many, it is replaced.
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct Ended {
    /// The states of coroutines that may never go on. The engine frees a coroutine's locals only if
    /// its state lives as long as its object.
    states: FxHashMap<InstanceId, KeptState>,
    /// The coroutines that awaited an ended action, and were not ended themselves.
    outsiders: Vec<Link>,
}

struct KeptState {
    host: InstanceId,
    is_ended: bool,
    _state: Option<Gd<Object>>,
}

/// Which actions an operation ends. It spares the code that asked for it, and all that began later.
pub enum Doomed {
    /// It runs at once, so the code that asked for it is still running.
    All,
    /// Those that were waiting when it was asked for.
    Listed(FxHashSet<InstanceId>),
    /// Those that began after this moment.
    Since(internals::Birth),
}

impl Doomed {
    /// Call when an operation on these actors is asked for, and has to wait.
    pub fn waiting_now(actors: &[Key]) -> Self {
        let actions = action::find(actors, Reach::Present).into_iter();
        Self::Listed(actions.filter(|it| !it.is_running_code()).map(|it| it.id).collect())
    }

    fn has(&self, action: &Action) -> bool {
        match self {
            Self::All => true,
            Self::Listed(ids) => ids.contains(&action.id) || matches!(action.kind, Kind::Node(..)),
            Self::Since(moment) => action.birth() > *moment,
        }
    }
}

pub(super) fn has_ended(state: InstanceId) -> bool {
    runtime().actions.ended.read(|ended| ended.states.get(&state).is_some_and(|it| it.is_ended))
}

fn to_end(actors: &[Key], reach: Reach, doomed: &Doomed) -> Vec<Action> {
    let inside = LazyCell::new(|| FxHashSet::from_iter(actors));
    let mut actions = from_set_up::only_plays(action::find(actors, reach));
    actions.retain(|action| {
        let is_spared =
            action.wait().is_some_and(|wait| wait.is_for_service(|it| inside.contains(&it)));
        doomed.has(action) && !is_spared && !action.is_running_code()
    });
    actions
}

/// What [`before_restore`] would say of the actor. This ends nothing.
pub fn difference_of(actor: Key) -> Option<Difference> {
    if from_set_up::needing_new_nodes(&[actor]).is_empty()
        && crate::actor::lifecycle::ties::first_wave::with_stale_lambdas(&[actor]).is_empty()
    {
        (!to_end(&[actor], Reach::Baseline, &Doomed::All).is_empty()).then_some(Difference::Changed)
    } else {
        Some(Difference::Incomplete)
    }
}

/// Ends the actors' actions. Returns their differences, and whether game code has run.
/// `keeps_added_nodes` says that nodes which the baselines lack may stay.
pub fn before_restore(
    actors: &[Key],
    doomed: &Doomed,
    keeps_added_nodes: bool,
) -> (FxHashMap<Key, Difference>, bool) {
    // A reset must not undo a victory or a pickup that is under way.
    let mut mortal = actors.to_vec();
    mortal.retain(|&actor| world::is(actor, |it| it.policy().mode.can_be_consumed()));
    let asked_at = internals::Birth::now();
    let finished = finish::finish(&mortal, |it| it.birth() > asked_at || doomed.has(it));

    let reach = if keeps_added_nodes { Reach::Present } else { Reach::Baseline };
    let mut actions = to_end(actors, reach, doomed);
    if !finished.is_empty() && !matches!(doomed, Doomed::All) {
        actions.extend(to_end(&mortal, reach, &Doomed::Since(asked_at)));
    }
    if keeps_added_nodes {
        replay::note_load();
    }
    dials::put_back(actors, &actions);
    actions.iter().for_each(end);

    let changed = actions.iter().map(|action| action.actor).chain(finished.iter().copied());
    let has_too_many = |it: &&Action| matches!(it.kind, Kind::Coroutine { host, .. } if internals::coroutines(host).len() > MOST_KEPT);
    let crowded = actions.iter().filter(has_too_many).map(|action| action.actor);
    let incomplete = from_set_up::needing_new_nodes(actors)
        .into_iter()
        .chain(crowded)
        .chain(crate::actor::lifecycle::ties::first_wave::with_stale_lambdas(actors))
        .map(|it| (it, Difference::Incomplete));
    (
        changed.map(|actor| (actor, Difference::Changed)).chain(incomplete).collect(),
        !finished.is_empty(),
    )
}

/// Call for each action whose nodes are about to be freed.
pub(super) fn keep_state(action: &Action) {
    keep(action, false);
}

fn keep(action: &Action, is_ended: bool) {
    let Kind::Coroutine { host, state, .. } = action.kind else {
        return;
    };
    let kept = KeptState { host, is_ended, _state: signals::object(state) };
    let gone = runtime().actions.ended.with(|Ended { states, .. }| {
        let is_full = states.len() == states.capacity();
        let gone =
            is_full.then(|| Vec::from_iter(states.extract_if(|_, it| !it.host.lookup_validity())));
        states.reserve(if is_full { states.len() } else { 0 });
        (gone, states.insert(state, kept))
    });
    drop(gone);
}

pub(super) fn end(action: &Action) {
    match &action.kind {
        Kind::Coroutine { own, .. } => {
            let callers = signals::listeners(action.id, name!("completed"));
            runtime().actions.ended.with(|ended| ended.outsiders.extend(callers));
            keep(action, true);
            own.disconnect();
        }
        Kind::Timer(wait) => wait.link.disconnect(),
        Kind::Tween(tween) => {
            let awaiters = awaiters(tween);
            runtime().actions.ended.with(|ended| ended.outsiders.extend(awaiters));
            tween.clone().kill();
        }
        // The restored state stops it.
        Kind::Node(..) => {}
    }
}

/// The coroutines that wait for the tween, or for one of its tweeners.
pub(super) fn awaiters(tween: &Gd<Tween>) -> Vec<Link> {
    let tweeners = internals::tween_fields(tween).into_iter().flat_map(|it| it.steps).flatten();
    let sources = tweeners.map(|tweener| tweener.id).chain([tween.instance_id()]);
    let links = sources.flat_map(|source| signals::listeners(source, name!("finished")));
    links.filter(|link| matches!(link.callee(), Callee::Await)).collect()
}

/// Lets the coroutines go on that would wait for ever for an ended action. Call after the operation.
pub fn release_outsiders() {
    let outsiders = runtime().actions.ended.with(|ended| std::mem::take(&mut ended.outsiders));
    for link in outsiders {
        // The engine drops a killed tween's tweeners, with their connections, in its next frame.
        let is_waiting = link.is_connected() || !link.source.lookup_validity();
        if is_waiting && !link.target.is_some_and(has_ended) {
            link.disconnect();
            link.call(&[]);
        }
    }
}
