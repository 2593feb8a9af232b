//! What is known of the actions of one actor's set-up.

use super::loops::Loop;
use crate::actor::actions::action::{self, Action, Kind};
use crate::actor::actions::tweens;
use crate::actor::actions::waits::Clock;
use crate::engine::internals::{self, Birth};
use crate::state::capture::Delta;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// The line of all the tweens that set-up began. One may be a lap of a loop, so it ends last.
pub const TWEENS: usize = 0;

#[derive(Default)]
pub struct SetUp {
    /// The game time at which the actor entered.
    pub began: f64,
    pub lines: Vec<Line>,
    pub followed: Vec<Followed>,
    /// When a line has run code, each with that line. What was made meanwhile follows from it.
    pub spans: Vec<([Birth; 2], usize)>,
    /// How many stretches of its code are running now.
    pub running: u32,
    pub loops: Vec<Loop>,
    /// The other tweens of its first stretches, the oldest first.
    pub first_tweens: Vec<Gd<Tween>>,
    /// A line that has ended has added nodes.
    pub must_run_again: bool,
    /// The animations that were playing at the baseline. They are part of its state.
    pub animations: Vec<(InstanceId, Variant)>,
}

pub struct Line {
    /// What it has written so far. `None` once it is too late to join the baseline.
    pub written: Option<Delta>,
    pub stretches: u32,
    /// The nodes that have entered the tree while it ran, for as long as it may join the baseline.
    pub added: Vec<InstanceId>,
    /// The level's set-up began it, and it cannot be begun again. So it goes on as in an actor that is
    /// never recreated.
    pub is_levels: bool,
}

impl Line {
    pub fn new(is_levels: bool) -> Self {
        Self { written: Some(Delta::default()), stretches: 0, added: Vec::new(), is_levels }
    }
}

pub struct Followed {
    pub id: InstanceId,
    pub line: usize,
    /// A function that calls itself is followed by its name, once its waits are no longer watched.
    pub function: Option<StringName>,
    /// The listener whose wait is watched.
    pub watched: Option<InstanceId>,
    pub has_clock: bool,
    pub tween: Option<Gd<Tween>>,
    /// The level's set-up began it, so new nodes of the actor would not.
    pub is_levels: bool,
}

impl SetUp {
    pub fn has(&self, action: &Action) -> bool {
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

    /// No tween or timer of its set-up that is not a known loop was made before this.
    pub fn oldest(&self) -> Option<Birth> {
        let followed =
            self.followed.iter().filter(|it| it.function.is_none()).map(|it| Birth::of(it.id));
        followed.chain(self.spans.iter().map(|([from, _], _)| *from)).min()
    }

    pub fn needs_new_nodes(&self) -> bool {
        let is_under_way = |it: &Followed| {
            let line = &self.lines[it.line];
            !it.is_levels && !line.is_levels && (it.has_clock || line.stretches > 0)
        };
        self.must_run_again
            || self.lines.iter().any(|line| line.written.is_none() && !line.is_levels)
            || self.followed.iter().any(is_under_way)
            || self.loops.iter().any(|it| !tweens::is_alive(&it.first))
    }

    fn follow(&mut self, action: &Action, line: Option<usize>, is_levels: bool) {
        let tween = if let Kind::Tween(tween) = &action.kind { Some(tween.clone()) } else { None };
        // A loop that a long line makes may be one of many, each of which replaces the last.
        let is_early = line.is_none_or(|line| self.lines[line].written.is_some());
        if let Some(first) = tween.clone().filter(|tween| is_early && tweens::is_endless(tween)) {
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
        if self.lines.is_empty() {
            self.lines.push(Line::new(false));
        }
        if let Some(first) = tween.clone().filter(|_| line.is_none()) {
            let at = self
                .first_tweens
                .partition_point(|it| Birth::of(it.instance_id()) < action.birth());
            self.first_tweens.insert(at, first);
        }
        // A function and its callers wait for the same thing, and so share a line.
        let listener = action.wait().and_then(|wait| wait.link.target);
        let sharing = self.followed.iter().find(|it| listener.is_some() && it.watched == listener);
        let line = line
            .or(tween.as_ref().map(|_| TWEENS))
            .or(sharing.map(|it| it.line))
            .unwrap_or_else(|| {
                self.lines.push(Line::new(is_levels));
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

    /// Takes out the lines that have ended in time, each with what it wrote and added.
    pub fn take_ended(&mut self) -> Vec<(usize, Delta, Vec<InstanceId>)> {
        let goes_on = |line| {
            self.followed.iter().any(|it| it.line == line || (line == TWEENS && it.has_clock))
        };
        let ended: Vec<_> = (0..self.lines.len()).filter(|&line| !goes_on(line)).collect();
        let take = |at: usize| {
            let line = Some(&mut self.lines[at]).filter(|line| line.stretches > 0)?;
            Some((at, std::mem::take(line.written.as_mut()?), std::mem::take(&mut line.added)))
        };
        ended.into_iter().filter_map(take).collect()
    }
}

fn function_of(action: &Action) -> Option<StringName> {
    if let Kind::Coroutine { state, .. } = action.kind {
        Some(internals::function_of(state))
    } else {
        None
    }
}

impl SetUp {
    /// `is_first` tells what the first stretches of set-up have made, and `is_levels` what the level's have.
    /// The waits that are not watched yet are added to `waits`.
    pub fn update(
        &mut self,
        actions: Vec<Action>,
        is_first: impl Fn(Birth) -> bool,
        is_levels: impl Fn(Birth) -> bool,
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
                self.follow(&action, span.map(|(_, line)| *line), is_levels(action.birth()));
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
