//! The actions that an actor's set-up began, and those that follow from them.
//!
//! They are never finished or ended, since each new copy of the actor begins them again. A *line*
//! is one such action with all that follow from it. If a line ends soon, what it wrote joins the
//! baseline. If not, only new nodes can start it over.

mod catch_up;
mod first_tweens;
mod level_calls;
mod lines;
mod long_lines;
mod loops;
mod repeats;
mod stretches;

pub use catch_up::{catch_up, finish_if_it_holds_the_game};
pub use first_tweens::start_first_tweens;
pub use level_calls::LevelCalls;
pub use long_lines::{begin_long_line, is_long, line_of, run_as_long_line};
pub use repeats::Late;

use super::action::{self, Action, Kind, Reach};
use super::waits::Clock;
use super::{dials, node_clocks, node_of};
use crate::actor::lifecycle::baseline;
use crate::actor::set_up;
use crate::engine::internals::Birth;
use crate::engine::{self, Handle};
use crate::runtime::runtime;
use crate::world;
use godot::prelude::*;
use lines::SetUp;
pub use loops::{has_loop, loops_of, replace_loop};
use rustc_hash::{FxHashMap, FxHashSet};
pub use stretches::watch_tweens;
use wsrf_core::Key;

#[derive(Default)]
pub struct SetUps {
    all: FxHashMap<Key, SetUp>,
    /// Actors with new nodes, whose actions have not been looked for.
    arrivals: Vec<Key>,
    /// Actors whose set-up has run some more, since their actions were last looked for.
    moved_on: Vec<Key>,
    /// As `arrivals`, but each is there only until it is first looked at.
    new_copies: Vec<Key>,
    with_tweens: FxHashSet<Key>,
}

fn with<T>(work: impl FnOnce(&mut SetUps) -> T) -> T {
    runtime().actions.set_ups.with(work)
}

/// Call when an actor has entered and has its baseline, before it is given any other state.
pub fn note_arrival(actor: Key, has_new_nodes: bool) {
    super::watch_level_of(actor);
    if has_new_nodes {
        if !world::is(actor, |it| it.data.extra().is_some_and(|it| it.wave.is_late)) {
            baseline::forget_joined(actor);
        }
        drop(with(|set_ups| {
            set_ups.arrivals.push(actor);
            set_ups.new_copies.push(actor);
            set_ups.all.remove(&actor)
        }));
    }
}

/// Looks for the actions that set-up has begun since the last call. The engine lists all of its
/// tweens at once, so this is done for many actors together.
pub fn adopt_arrivals() {
    let (arrivals, mut actors) =
        with(|it| (std::mem::take(&mut it.arrivals), std::mem::take(&mut it.moved_on)));
    if arrivals.is_empty() && actors.is_empty() {
        return;
    }
    let mut new_copies = with(|it| std::mem::take(&mut it.new_copies));
    new_copies.sort_unstable();
    let mut first_spans = FxHashMap::default();
    for &actor in &arrivals {
        let spans = node_of(actor).and_then(|node| set_up::spans_of(node.id()));
        if spans.as_ref().is_some_and(|spans| !spans.is_complete) {
            with(|set_ups| set_ups.arrivals.push(actor));
        }
        first_spans.insert(actor, spans);
    }
    let born = arrivals.iter().filter_map(|&actor| Some(Birth::of(node_of(actor)?.id()))).min();
    actors.extend(arrivals);
    let since = among(&actors, |_, own| Vec::from_iter(own.oldest())).into_iter().chain(born).min();
    actors.sort_unstable();
    actors.dedup();
    let mut found = FxHashMap::<Key, Vec<Action>>::default();
    for action in action::find_since(&actors, Reach::Baseline, since.unwrap_or_else(Birth::now)) {
        found.entry(action.actor).or_default().push(action);
    }
    let mut waits = Vec::new();
    let own_times =
        if first_spans.is_empty() { Default::default() } else { set_up::callers::take() };
    for actor in actors {
        let (actions, first) = (found.remove(&actor).unwrap_or_default(), first_spans.get(&actor));
        let own_time = node_of(actor).and_then(|node| own_times.get(&node.id()));
        let is_levels = |birth| own_time.is_some_and(|it| !it.has(birth));
        let are_called_again = own_time.is_some()
            && !level_calls::is_respawned(actor)
            && level_calls::note(actor, actions.iter().filter(|it| is_levels(it.birth())));
        let is_levels = |birth| !are_called_again && is_levels(birth);
        let known = with(|set_ups| set_ups.all.remove(&actor));
        let animations =
            if first.is_some() && known.is_none() { playing_animations(actor) } else { Vec::new() };
        let is_new = !actions.is_empty() || !animations.is_empty();
        let new = || SetUp { began: dials::game_time(), animations, ..SetUp::default() };
        if let Some(mut own) = known.or_else(|| is_new.then(new)) {
            let is_first =
                |birth| first.is_some_and(|spans| spans.as_ref().is_none_or(|it| it.has(birth)));
            let is_new_copy = new_copies.binary_search(&actor).is_ok();
            start_tweens_as_before(
                actor,
                is_new_copy,
                actions.iter().filter(|it| is_first(it.birth())),
            );
            own.update(actions, is_first, is_levels, &mut waits);
            for (line, written, added) in own.take_ended() {
                baseline::join(actor, written, repeats::bit(line));
                world::data(actor, |data| {
                    data.extra_mut().late_writes.get_mut().1 |= repeats::bit(line)
                });
                // A reset removes the nodes that it has added, and only its own code can make them again.
                match super::can_be_rebuilt(actor) && !own.lines[line].is_levels {
                    true => own.must_run_again |= !added.is_empty(),
                    false => {
                        let nodes = added
                            .into_iter()
                            .filter(|&it| action::actor_of(it) == Some(actor))
                            .filter_map(engine::node);
                        nodes.for_each(|node| set_up::mark_awaited(&node));
                    }
                }
            }
            keep(actor, own);
        }
    }
    stretches::watch_waits(waits);
    new_copies.into_iter().for_each(level_calls::repeat);
}

/// The tree steps its tweens between its timers and the deferred calls, so the baseline of an actor
/// that a timer has added has their first step. New nodes take that step before they are given the
/// baseline, or their tweens would take it again on top of that.
fn start_tweens_as_before<'a>(
    actor: Key,
    is_new_copy: bool,
    actions: impl Iterator<Item = &'a Action>,
) {
    let gave_baseline = || {
        let made =
            world::data(actor, |data| Some(data.first.as_ref()?.baseline.dates[0])).flatten();
        is_new_copy && made == node_of(actor).map(|node| Birth::of(node.id()))
    };
    let tweens =
        actions.filter_map(|it| if let Kind::Tween(tween) = &it.kind { Some(tween) } else { None });
    for (at, tween) in tweens.enumerate() {
        let started = world::data(actor, |data| data.extra().map(|it| it.started_tweens))
            .flatten()
            .unwrap_or(0);
        let has_stepped = tween.get_total_elapsed_time() > 0.0;
        if has_stepped && gave_baseline() {
            world::data(actor, |data| data.extra_mut().started_tweens = at + 1);
        } else if !has_stepped && at < started && tween.is_running() {
            runtime().run_game_code(|| tween.clone().custom_step(f64::EPSILON));
        }
    }
}

fn keep(actor: Key, own: SetUp) {
    let is_empty = own.followed.is_empty() && own.loops.is_empty() && own.animations.is_empty();
    let gone = with(|set_ups| {
        if own.followed.iter().any(|it| it.tween.is_some() && !it.is_levels) {
            set_ups.with_tweens.insert(actor);
        }
        let is_full = set_ups.all.len() == set_ups.all.capacity();
        let gone = is_full
            .then(|| Vec::from_iter(set_ups.all.extract_if(|&key, _| node_of(key).is_none())));
        set_ups.all.reserve(if is_full { set_ups.all.len() } else { 0 });
        if !is_empty || own.needs_new_nodes() {
            set_ups.all.insert(actor, own);
        }
        gone
    });
    drop(gone);
}

fn playing_animations(actor: Key) -> Vec<(InstanceId, Variant)> {
    let first = world::data(actor, |data| data.first.clone()).flatten();
    let playing = |node: Handle| {
        let clock = node_clocks::of(node).filter(|clock| clock.is_action(node, || true))?;
        Some((node.id(), clock.name_of_animation(&node.node()?)))
    };
    first
        .iter()
        .flat_map(|it| &it.baseline.components)
        .filter_map(|it| playing(it.handle()?))
        .collect()
}

/// Those of the actions that play began.
pub(super) fn only_plays(mut actions: Vec<Action>) -> Vec<Action> {
    adopt_arrivals();
    // All that an actor has in its first frame counts as its set-up's.
    actions.retain(|it| !world::is(it.actor, |record| record.is_entering()));
    let of_set_up: Vec<_> = with(|set_ups| {
        actions
            .extract_if(.., |it| set_ups.all.get(&it.actor).is_some_and(|own| own.has(it)))
            .collect()
    });
    // An animation goes with the function that awaits it.
    let awaited: FxHashSet<_> =
        of_set_up.iter().filter_map(|it| Some(it.wait()?.link.source)).collect();
    actions.retain(|it| !matches!(it.kind, Kind::Node(..)) || !awaited.contains(&it.id));
    actions
}

fn among<T>(actors: &[Key], mut look: impl FnMut(Key, &SetUp) -> Vec<T>) -> Vec<T> {
    with(|set_ups| {
        let actors = if set_ups.all.is_empty() { &[] } else { actors };
        actors
            .iter()
            .filter_map(|&actor| Some(look(actor, set_ups.all.get(&actor)?)))
            .flatten()
            .collect()
    })
}

/// The actors that have lost an action of their set-up, or have one that must start over.
pub(super) fn needing_new_nodes(actors: &[Key]) -> Vec<Key> {
    adopt_arrivals();
    among(actors, |actor, own| Vec::from_iter(own.needs_new_nodes().then_some(actor)))
}

/// Call when these actors have been given a state. `in_place` are those that have kept their nodes.
pub fn after_restore(actors: &[Key], in_place: &[Key]) {
    for &actor in in_place.iter().filter(|_| with(|set_ups| !set_ups.all.is_empty())) {
        loops::start_loops_over(actor);
    }
    let waiting = among(actors, |actor, own| {
        Vec::from_iter(own.followed.iter().any(|it| it.has_clock).then_some(actor))
    });
    if !waiting.is_empty() {
        engine::defer(move || resume_stopped(&waiting));
    }
}

/// The state may have stopped the timer or animation that a loop waits for.
fn resume_stopped(actors: &[Key]) {
    for action in action::find(actors, Reach::Baseline) {
        let Some(wait) = action.wait().filter(|it| matches!(it.clock, Clock::Node(..))) else {
            continue;
        };
        let line = with(|set_ups| {
            let own =
                set_ups.all.get(&action.actor)?.followed.iter().find(|it| it.id == action.id)?;
            (own.has_clock && own.watched == wait.link.target).then_some(own.line)
        });
        if let Some(line) =
            line.filter(|_| action.seconds_left().is_none() && action::is_in_play(action.actor))
        {
            let stretch = stretches::Stretch::begin(action.actor, line, false);
            wait.resume();
            stretch.into_iter().for_each(stretches::Stretch::end);
        }
    }
}
