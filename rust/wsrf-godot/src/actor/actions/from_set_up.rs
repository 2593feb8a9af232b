//! The actions that an actor's set-up began, and those that follow from them.
//!
//! They are never finished or ended, since each new copy of the actor begins them again. A *line*
//! is one such action with all that follow from it. If a line ends soon, what it wrote joins the
//! baseline. If not, only new nodes can start it over.

use super::action::{self, Action, Kind, Reach};
use super::waits::Clock;
use super::{dials, node_clocks, node_of, stretches, tweens};
use crate::actor::lifecycle::baseline;
use crate::actor::set_up;
use crate::engine::internals::{self, Birth};
use crate::engine::{self, Handle};
use crate::runtime::runtime;
use crate::state::capture::Delta;
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;

/// The line of all the tweens that set-up began. One may be a lap of a loop, so it ends last.
const TWEENS: usize = 0;

#[derive(Default)]
pub struct SetUps {
    pub(super) all: FxHashMap<Key, SetUp>,
    /// Actors with new nodes, whose actions have not been looked for.
    arrivals: Vec<Key>,
    /// Actors whose set-up has run some more, since their actions were last looked for.
    pub(super) moved_on: Vec<Key>,
    pub(super) with_tweens: FxHashSet<Key>,
}

#[derive(Default)]
pub(super) struct SetUp {
    /// The game time at which the actor entered.
    pub began: f64,
    pub lines: Vec<Line>,
    pub followed: Vec<Followed>,
    /// When a line has run code, each with that line. What was made meanwhile follows from it.
    pub spans: Vec<([Birth; 2], usize)>,
    /// How many stretches of its code are running now.
    pub running: u32,
    loops: Vec<Loop>,
    /// The animations that were playing at the baseline. They are part of its state.
    animations: Vec<(InstanceId, Variant)>,
}

pub(super) struct Line {
    /// What it has written so far. `None` once it is too late to join the baseline.
    pub written: Option<Delta>,
    pub stretches: u32,
}

pub(super) struct Followed {
    pub id: InstanceId,
    pub line: usize,
    /// A function that calls itself is followed by its name, once its waits are no longer watched.
    function: Option<StringName>,
    /// The listener whose wait is watched.
    pub watched: Option<InstanceId>,
    has_clock: bool,
    pub tween: Option<Gd<Tween>>,
    /// The level's set-up began it, so new nodes of the actor would not.
    is_levels: bool,
}

/// An endless tween, which can start over in place.
struct Loop {
    first: Gd<Tween>,
    was_running: bool,
    /// What plays it now. A return or a load stops the first tween, and puts another in its place.
    present: Option<Gd<Tween>>,
}

impl Loop {
    fn replace(&mut self, tween: Option<Gd<Tween>>) -> Option<Gd<Tween>> {
        if tweens::is_alive(&self.first) {
            self.first.stop();
        }
        let mut old =
            std::mem::replace(&mut self.present, tween).filter(|old| *old != self.first)?;
        old.kill();
        Some(old)
    }
}

pub(super) fn with<T>(work: impl FnOnce(&mut SetUps) -> T) -> T {
    runtime().actions.set_ups.with(work)
}

impl SetUp {
    fn has(&self, action: &Action) -> bool {
        let is_loop = |it: &Loop| {
            it.present.iter().chain([&it.first]).any(|it| it.instance_id() == action.id)
        };
        let function = function_of(action);
        match &action.kind {
            Kind::Node(node, clock) => node.node().is_some_and(|it| {
                self.animations.contains(&(node.id(), clock.name_of_animation(&it)))
            }),
            _ => {
                let is_late = |it: &Followed| self.lines[it.line].written.is_none();
                let is_same = |it: &Followed| {
                    it.id == action.id
                        || (is_late(it) && function.is_some() && it.function == function)
                };
                self.followed.iter().any(is_same) || self.loops.iter().any(is_loop)
            }
        }
    }

    fn needs_new_nodes(&self) -> bool {
        let is_under_way =
            |it: &Followed| !it.is_levels && (it.has_clock || self.lines[it.line].stretches > 0);
        self.lines.iter().any(|line| line.written.is_none())
            || self.followed.iter().any(is_under_way)
            || self.loops.iter().any(|it| !tweens::is_alive(&it.first))
    }

    fn follow(&mut self, action: &Action, line: Option<usize>) {
        let tween = if let Kind::Tween(tween) = &action.kind { Some(tween.clone()) } else { None };
        if let Some(first) = tween.clone().filter(tweens::is_endless) {
            // It has to read its starting values before the actor is given another state. Otherwise
            // a relative one would drift with each visit.
            if first.get_total_elapsed_time() == 0.0 && !action.is_running_code() {
                first.clone().custom_step(0.0);
            }
            return self.loops.push(Loop {
                was_running: first.is_running(),
                present: Some(first.clone()),
                first,
            });
        }
        let new_line = || Line { written: Some(Delta::default()), stretches: 0 };
        if self.lines.is_empty() {
            self.lines.push(new_line());
        }
        // A function and its callers wait for the same thing, and so share a line.
        let listener = action.wait().and_then(|wait| wait.link.target);
        let sharing = self.followed.iter().find(|it| listener.is_some() && it.watched == listener);
        let line = line
            .or(tween.as_ref().map(|_| TWEENS))
            .or(sharing.map(|it| it.line))
            .unwrap_or_else(|| {
                self.lines.push(new_line());
                self.lines.len() - 1
            });
        let bound = tween.as_ref().and_then(|tween| internals::tween_fields(tween)?.bound);
        self.followed.push(Followed {
            id: action.id,
            line,
            function: function_of(action),
            watched: None,
            has_clock: action.seconds_left().is_some(),
            tween,
            is_levels: bound.is_some_and(|node| action::actor_of(node) != Some(action.actor)),
        });
    }

    /// Takes out what the lines that have ended wrote.
    fn take_written(&mut self) -> Vec<Delta> {
        let goes_on = |line| {
            self.followed.iter().any(|it| it.line == line || (line == TWEENS && it.has_clock))
        };
        let ended: Vec<_> = (0..self.lines.len()).filter(|&line| !goes_on(line)).collect();
        ended
            .into_iter()
            .filter_map(|line| self.lines[line].written.as_mut().map(std::mem::take))
            .collect()
    }
}

fn function_of(action: &Action) -> Option<StringName> {
    if let Kind::Coroutine { state, .. } = action.kind {
        Some(internals::function_of(state))
    } else {
        None
    }
}

/// Call when an actor has entered and has its baseline, before it is given any other state.
pub fn note_arrival(actor: Key, has_new_nodes: bool) {
    super::watch_level_of(actor);
    if has_new_nodes {
        baseline::forget_joined(actor);
        drop(with(|set_ups| {
            set_ups.arrivals.push(actor);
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
    let mut first_spans = FxHashMap::default();
    for &actor in &arrivals {
        let spans = node_of(actor).and_then(|node| set_up::spans_of(node.id()));
        if spans.as_ref().is_some_and(|spans| !spans.is_complete) {
            with(|set_ups| set_ups.arrivals.push(actor));
        }
        first_spans.insert(actor, spans);
    }
    actors.extend(arrivals);
    actors.sort_unstable();
    actors.dedup();
    let mut found = FxHashMap::<Key, Vec<Action>>::default();
    for action in action::find(&actors, Reach::Baseline) {
        found.entry(action.actor).or_default().push(action);
    }
    let mut waits = Vec::new();
    for actor in actors {
        let (actions, first) = (found.remove(&actor).unwrap_or_default(), first_spans.get(&actor));
        let known = with(|set_ups| set_ups.all.remove(&actor));
        let animations =
            if first.is_some() && known.is_none() { playing_animations(actor) } else { Vec::new() };
        let is_new = !actions.is_empty() || !animations.is_empty();
        let new = || SetUp { began: dials::game_time(), animations, ..SetUp::default() };
        if let Some(mut own) = known.or_else(|| is_new.then(new)) {
            let is_first =
                |birth| first.is_some_and(|spans| spans.as_ref().is_none_or(|it| it.has(birth)));
            own.update(actions, is_first, &mut waits);
            own.take_written().into_iter().for_each(|written| baseline::join(actor, written));
            keep(actor, own);
        }
    }
    stretches::watch_waits(waits);
}

impl SetUp {
    /// `is_first` tells what the first stretches of set-up have made. The waits that are not watched
    /// yet are added to `waits`.
    fn update(
        &mut self,
        actions: Vec<Action>,
        is_first: impl Fn(Birth) -> bool,
        waits: &mut Vec<(Action, usize)>,
    ) {
        let spans = std::mem::take(&mut self.spans);
        let present: FxHashSet<_> = actions.iter().map(|action| action.id).collect();
        let gone =
            self.followed.extract_if(.., |it| self.running == 0 && !present.contains(&it.id));
        for gone in gone.filter(|it| !it.is_levels) {
            let is_killed = gone.tween.is_some_and(|tween| tween.get_loops_left() != 0);
            if is_killed || spans.iter().all(|(_, line)| *line != gone.line) {
                self.lines[gone.line].written = None;
            }
        }
        for action in actions {
            let span = spans.iter().find(|([from, to], _)| (from..to).contains(&&action.birth()));
            let is_known = self.followed.iter().any(|it| it.id == action.id)
                || self.has(&action) && action.wait().is_none();
            if !is_known && (span.is_some() || is_first(action.birth())) {
                self.follow(&action, span.map(|(_, line)| *line));
            }
            let listener = action.wait().and_then(|wait| wait.link.target);
            let is_watched =
                self.followed.iter().any(|it| it.watched == listener && it.id != action.id);
            if let Some(own) =
                self.followed.iter_mut().find(|it| it.id == action.id && it.watched != listener)
            {
                (own.watched, own.has_clock) = (listener, action.seconds_left().is_some());
                let line = own.line;
                // A loop of frames would have to be watched in every frame.
                let is_frame = action.wait().is_some_and(|wait| matches!(wait.clock, Clock::Frame));
                let is_shared = is_watched && !matches!(action.kind, Kind::Timer(_));
                if !is_shared && (!is_frame || self.lines[line].written.is_some()) {
                    waits.push((action, line));
                }
            }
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

/// Each loop with its actor and its number. It has no tween if the game has killed it.
pub(super) fn loops_of(actors: &[Key]) -> Vec<(Key, u32, Option<Gd<Tween>>)> {
    among(actors, |actor, own| {
        let tweens = own.loops.iter().map(|it| it.present.clone().filter(tweens::is_alive));
        (0..).zip(tweens).map(|(number, tween)| (actor, number, tween)).collect()
    })
}

pub(super) fn has_loop(actor: Key, number: u32) -> bool {
    with(|set_ups| set_ups.all.get(&actor).is_some_and(|own| own.loops.len() > number as usize))
}

pub(super) fn replace_loop(actor: Key, number: u32, tween: Option<Gd<Tween>>) {
    with(|set_ups| {
        if let Some(own) =
            set_ups.all.get_mut(&actor).and_then(|it| it.loops.get_mut(number as usize))
        {
            own.replace(tween);
        }
    });
}

/// Call when these actors have been given a state. `in_place` are those that have kept their nodes.
pub fn after_restore(actors: &[Key], in_place: &[Key]) {
    for &actor in in_place.iter().filter(|_| with(|set_ups| !set_ups.all.is_empty())) {
        start_loops_over(actor);
    }
    let waiting = among(actors, |actor, own| {
        Vec::from_iter(own.followed.iter().any(|it| it.has_clock).then_some(actor))
    });
    if !waiting.is_empty() {
        engine::defer(move || resume_stopped(&waiting));
    }
}

/// Each tween reads its starting values from the restored actor, at its next step.
fn start_loops_over(actor: Key) {
    let mut replaced = Vec::new();
    with(|set_ups| {
        let loops = set_ups.all.get_mut(&actor).into_iter().flat_map(|own| &mut own.loops);
        for own in loops.filter(|own| tweens::is_alive(&own.first)) {
            replaced
                .extend(own.replace(Some(own.first.clone())).map(|old| (old, own.first.clone())));
            if own.was_running {
                own.first.play();
            }
        }
    });
    for (old, first) in replaced {
        for (node, variable) in super::recorded::holders(actor, old.instance_id()) {
            engine::set(&node, &variable, &first.to_variant());
        }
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
