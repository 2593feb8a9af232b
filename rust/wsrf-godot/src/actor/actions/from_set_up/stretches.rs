//! Watches the code that an action of set-up runs when its wait ends, to learn what it writes and
//! which actions it begins.

use crate::actor::actions::action;
use crate::actor::actions::action::Action;
use crate::actor::actions::platforms::HeldBodies;
use crate::actor::actions::waits::Clock;
use crate::actor::actions::{dials, from_set_up, node_of, tweens};
use crate::actor::set_up;
use crate::actor::set_up::dice::Turn;
use crate::engine::internals::{self, Birth};
use crate::engine::signals::{self, Link};
use crate::engine::{self, Handle, name};
use crate::state::capture::Delta;
use crate::world;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::actions::SHORT;
use wsrf_core::{Key, Target};

/// Each stretch costs two readings of the actor. A line with more is play in all but its start.
const MOST_STRETCHES: u32 = 32;

/// Some code of a line that is running now.
pub(super) struct Stretch {
    actor: Key,
    node: Handle,
    line: usize,
    began: Birth,
    repeat: Option<super::repeats::Repeat>,
    before: Option<Delta>,
    /// Whatever moves the actor meanwhile is not set-up.
    keeps_place: bool,
    /// Its number in its line.
    number: u32,
    turn: Option<Turn>,
    _bodies: Option<HeldBodies>,
}

impl Stretch {
    /// With `may_join`, what it writes can become part of the baseline.
    pub fn begin(actor: Key, line: usize, may_join: bool) -> Option<Self> {
        let (view, now) = (world::view(actor, Target::Baseline)?, dials::game_time());
        let (so_far, number) = from_set_up::with(|set_ups| {
            let own = set_ups.all.get_mut(&actor)?;
            let line = own.lines.get_mut(line)?;
            line.stretches += 1;
            line.written.take_if(|_| {
                !may_join || now - own.began > SHORT || line.stretches > MOST_STRETCHES
            });
            own.running += 1;
            Some((line.written.clone(), line.stretches))
        })?;
        let repeat = so_far.as_ref().and_then(|so_far| {
            super::repeats::Repeat::begin(actor, line, &view.first.baseline, so_far)
        });
        let before = so_far.map(|_| view.first.baseline.diff_for_joining());
        set_up::watch_added();
        Some(Self {
            actor,
            node: view.nodes.actor,
            line,
            began: Birth::now(),
            repeat,
            _bodies: before.is_some().then(|| HeldBodies::of(actor)),
            before,
            keeps_place: false,
            number,
            turn: None,
        })
    }

    /// Has it roll what it did in an earlier copy. Only the actor's own code may run in it.
    pub fn with_dice(self) -> Self {
        let place = (self.line as u32, self.number);
        let earlier = || {
            world::data(self.actor, |data| data.extra()?.late_rolls.get(&place).copied()).flatten()
        };
        Self { turn: self.before.as_ref().and_then(|_| Turn::begin(earlier())), ..self }
    }

    pub fn end(self) {
        let (actor, line, added) = (self.actor, self.line, set_up::take_added());
        if let Some(roll) = self.turn.and_then(Turn::end) {
            world::data(actor, |data| {
                data.extra_mut().late_rolls.insert((line as u32, self.number), roll)
            });
        }
        let Some(view) =
            world::view(actor, Target::Baseline).filter(|it| it.nodes.actor == self.node)
        else {
            return;
        };
        let span = [self.began, Birth::now()];
        let mut written = self.before.map(|before| view.first.baseline.written_since(&before));
        if let Some(written) = written.as_mut().filter(|_| self.keeps_place) {
            written.take_placement_from(&view.first.baseline, &Delta::default());
        }
        if let Some(repeat) = self.repeat {
            repeat.end(actor, &view.first.baseline, &added);
        }
        from_set_up::with(|set_ups| {
            if let Some(own) = set_ups.all.get_mut(&actor).filter(|own| line < own.lines.len()) {
                own.running = own.running.saturating_sub(1);
                own.spans.push((span, line));
                let line = &mut own.lines[line];
                if let Some((all, written)) = line.written.as_mut().zip(written) {
                    all.merge(written);
                    line.added.extend(added);
                }
            }
        });
        look_again(actor);
    }
}

fn look_again(actor: Key) {
    let is_first = from_set_up::with(|set_ups| {
        set_ups.moved_on.push(actor);
        set_ups.moved_on.len() == 1
    });
    if is_first {
        engine::defer(from_set_up::adopt_arrivals);
    }
}

/// Puts a listener before and after each of these waits, which come with their lines.
pub(super) fn watch_waits(waits: Vec<(Action, usize)>) {
    let mut by_signal = FxHashMap::<_, FxHashMap<_, _>>::default();
    for (action, line) in &waits {
        if let Some(wait) = action.wait() {
            // What the actor does when an actor signals, as for a touch or a lever, may be play. New
            // nodes are the safe way to start that over, if it can have any.
            let is_for_actor = matches!(wait.clock, Clock::Unknown)
                && action::actor_of(wait.link.source).is_some()
                && !wait.is_for_service(|it| it == action.actor);
            let may_join = !(is_for_actor && crate::actor::actions::can_be_rebuilt(action.actor));
            let of_signal =
                by_signal.entry((wait.link.source, wait.link.signal.clone())).or_default();
            of_signal.insert(wait.link.target, (action.actor, *line, may_join));
        }
    }
    for ((source, signal), watched) in by_signal {
        // A signal calls its listeners in the order in which they connected, and the game may
        // count on that. So all from the first watched one on are connected again.
        let mut links = signals::listeners(source, &signal);
        links.retain(Link::is_heard);
        let first = links.iter().position(|link| watched.contains_key(&link.target));
        for link in links.split_off(first.unwrap_or(links.len())) {
            link.disconnect();
            match watched.get(&link.target) {
                Some(&(actor, line, may_join)) => connect_watched(&link, actor, line, may_join),
                None => link.connect(),
            }
        }
    }
}

fn connect_watched(link: &Link, actor: Key, line: usize, may_join: bool) {
    let (open, node, listener) = (Rc::new(RefCell::new(None)), node_of(actor), link.target);
    // The engine drops the two listeners when their node is freed.
    let Some(state) = world::nodes(actor).and_then(|nodes| nodes.state.node()) else {
        return link.connect();
    };
    let stretch = open.clone();
    let before = Callable::from_linked_fn("WSRF", &state, move |_| {
        let is_followed = from_set_up::with(|set_ups| {
            set_ups
                .all
                .get(&actor)
                .is_some_and(|own| own.followed.iter().any(|it| it.watched == listener))
        });
        if is_followed && node_of(actor) == node {
            stretch.replace(Stretch::begin(actor, line, may_join).map(Stretch::with_dice));
        }
    });
    let after = Callable::from_linked_fn("WSRF", &state, move |_| {
        open.take().into_iter().for_each(Stretch::end)
    });
    let hook =
        |callable| Link { callable, target: None, flags: ConnectFlags::ONE_SHOT, ..link.clone() };
    [&hook(before), link, &hook(after)].into_iter().for_each(Link::connect);
}

/// Watches the tweens of set-up in which a tweener ends in this frame. A tween has no signal before
/// its callbacks. But the tree runs its timers just before its tweens, and deferred calls after them.
pub fn watch_tweens(is_physics: bool, delta: f64) {
    let (mut due, mut gone) = (Vec::new(), Vec::new());
    from_set_up::with(|set_ups| {
        set_ups.with_tweens.retain(|&actor| {
            let followed = set_ups.all.get(&actor).into_iter().flat_map(|own| &own.followed);
            let mut all = followed.filter_map(|it| Some((it.tween.as_ref()?, it.line))).peekable();
            let has_tweens = all.peek().is_some();
            for (tween, line) in all {
                match internals::tween_fields(tween).filter(|_| tweens::is_alive(tween)) {
                    None => gone.push(actor),
                    Some(fields) => {
                        let is_its_turn =
                            tween.is_running() && is_physics == (fields.modes[0] == 0);
                        let ends = tweens::seconds_to_next_end(&fields) <= delta * 1.001;
                        due.extend((is_its_turn && ends).then_some((actor, line)));
                    }
                }
            }
            has_tweens
        });
    });
    gone.into_iter().for_each(look_again);
    due.dedup();
    due.retain(|&(actor, _)| {
        world::actor(actor).is_some_and(|it| it.is_inside_tree() && it.can_process())
    });
    let timer = engine::tree().filter(|_| !due.is_empty());
    let timer =
        timer.and_then(|mut tree| tree.create_timer_ex(0.0).process_in_physics(is_physics).done());
    if let Some(mut timer) = timer {
        let begin = Callable::from_fn("WSRF", move |_| {
            let actors: Vec<_> = due.iter().map(|(actor, _)| *actor).collect();
            let of_play = from_set_up::only_plays(action::find(&actors, action::Reach::Baseline));
            let disturbed: rustc_hash::FxHashSet<_> =
                of_play.into_iter().map(|it| it.actor).collect();
            // The tweens of play run in the same stretch, and what they write must not join.
            let begin = |&(actor, line): &(Key, usize)| {
                let is_disturbed = disturbed.contains(&actor);
                let may_join = !(is_disturbed && crate::actor::actions::can_be_rebuilt(actor));
                Some(Stretch {
                    keeps_place: is_disturbed,
                    ..Stretch::begin(actor, line, may_join)?
                })
            };
            let mut open: Vec<_> = due.iter().filter_map(begin).collect();
            engine::defer(move || open.drain(..).rev().for_each(Stretch::end));
        });
        timer.connect(name!("timeout"), &begin);
    }
}
