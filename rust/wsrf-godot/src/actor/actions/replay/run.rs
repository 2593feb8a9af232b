//! Runs each saved call up to its `await`.

use super::place::Place;
use super::record::{self, Origin, Waiting};
use super::undo::Undo;
use crate::actor::actions::action::{self, Action, Kind};
use crate::actor::actions::waits::{Clock, Wait};
use crate::actor::actions::{finish, from_set_up};
use crate::engine::internals::{self, Birth};
use crate::engine::{self, diagnostics, signals};
use crate::runtime::runtime;
use crate::world;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cmp::Ordering;
use wsrf_core::Key;

/// How many `await`s a call is taken past. It may be in a loop that does not end by itself.
const MOST_STEPS: usize = 32;

/// Call when a load has ended, and its scene has entered.
pub fn run() {
    let due = super::with(|replays| std::mem::take(&mut replays.due));
    let read = |(actor, records): &(Key, Vec<_>)| {
        Vec::from_iter(records.iter().filter_map(Waiting::read).map(|it| (*actor, it)))
    };
    let mut taken = FxHashSet::default();
    let mut missing = replay_all(due.iter().flat_map(read).collect(), &mut taken, false);
    // A new copy may begin its call in a deferred one. If it does not, a node above it began the saved
    // call, and that node has not been set up again.
    let load_began = super::with(|replays| replays.load_began);
    // What a recent call has done to the same nodes may be in their baseline.
    missing.retain(|(_, it)| {
        it.origin == Origin::SetUp || Birth::of(it.host.instance_id_unchecked()) >= load_began
    });
    if !missing.is_empty() {
        engine::defer(move || drop(replay_all(std::mem::take(&mut missing), &mut taken, true)));
    }
}

/// Returns the calls of set-up that are not under way. With `is_last`, those are made.
fn replay_all(
    mut calls: Vec<(Key, Waiting)>,
    taken: &mut FxHashSet<InstanceId>,
    is_last: bool,
) -> Vec<(Key, Waiting)> {
    if !calls.is_empty() {
        // A save that the replayed code asks for must not catch what is yet to be undone.
        let (_guard, mut undo) = (finish::Guard::new(), Undo::default());
        runtime().run_game_code(|| {
            calls.retain(|&(actor, ref saved)| {
                let host = saved.host.instance_id_unchecked();
                action::is_in_play(actor)
                    && host.lookup_validity()
                    && !Replay { actor, host, saved, taken }.run(&mut undo, is_last)
            });
            undo.end();
        });
    }
    calls
}

/// Whether the signal brings a value, such as the player's choice. No save has that, so the call has
/// to wait for it again.
fn is_for_answer(wait: &Wait) -> bool {
    let has_values = |it: VarDictionary| {
        it.at("name").to_string() == wait.link.signal.to_string() && it.at("args").booleanize()
    };
    matches!(wait.clock, Clock::Unknown)
        && signals::object(wait.link.source)
            .is_some_and(|it| it.get_signal_list().iter_shared().any(has_values))
}

struct Replay<'a> {
    actor: Key,
    host: InstanceId,
    saved: &'a Waiting,
    /// The calls that stand for a saved one already.
    taken: &'a mut FxHashSet<InstanceId>,
}

impl Replay<'_> {
    /// Returns false if set-up may yet begin the call.
    fn run(self, undo: &mut Undo, is_last: bool) -> bool {
        from_set_up::adopt_arrivals();
        let mut call = self.find(|it| self.is_same_function(it));
        if self.saved.origin != Origin::Play {
            // Two functions may take turns, each calling the other as it ends.
            call = call.or_else(|| self.find(|it| from_set_up::line_of(it).is_some()));
            match &call {
                None if !is_last => return false,
                Some(call) if self.saved.origin == Origin::RecentSetUp => {
                    self.taken.insert(call.id);
                    return true;
                }
                _ => {}
            }
        }
        let is_new =
            call.is_none() && record::can_be_called(&self.saved.host, &self.saved.function);
        if is_new || call.as_ref().is_some_and(|it| self.has_to_go_on(it)) {
            let began = undo.begin();
            if is_new {
                call = self.call_again(undo);
            }
            for _ in 0..MOST_STEPS {
                match call.take_if(|it| self.has_to_go_on(it)) {
                    Some(early) => call = self.step(&early, undo),
                    None => break,
                }
            }
            let arrived = call.as_ref().filter(|it| self.has_arrived(it));
            undo.note(began, self.actor, self.saved, arrived);
        }
        match call {
            Some(call) => self.conclude(&call, undo),
            None if is_new => self.warn(),
            None => {}
        }
        true
    }

    fn call_again(&self, undo: &mut Undo) -> Option<Action> {
        let mut call =
            || undo.watch(|| drop(engine::call(&self.saved.host, &self.saved.function, &[])));
        match self.saved.origin {
            Origin::Play => call(),
            _ => from_set_up::begin_long_line(self.actor, call),
        }
        from_set_up::adopt_arrivals();
        self.find(|it| self.is_same_function(it))
    }

    fn conclude(self, call: &Action, undo: &mut Undo) {
        self.taken.insert(call.id);
        undo.spare(call);
        // The next save has to note it too, however soon that comes.
        from_set_up::run_as_long_line(call, || {});
        if let (Some(seconds), Some(Clock::TreeTimer(timer))) =
            (self.saved.seconds, call.wait().map(|wait| &wait.clock))
            && self.compare(call) == Some(Ordering::Equal)
        {
            timer.clone().set_time_left(seconds);
        }
    }

    fn find(&self, is_it: impl Fn(&Action) -> bool) -> Option<Action> {
        record::calls_of(self.actor, self.host)
            .find(|it| !self.taken.contains(&it.id) && record::is_outermost(it) && is_it(it))
    }

    fn is_same_function(&self, call: &Action) -> bool {
        matches!(call.kind, Kind::Coroutine { state, .. } if internals::function_of(state) == self.saved.function)
    }

    /// `None` if nothing tells where the saved call was.
    fn compare(&self, call: &Action) -> Option<Ordering> {
        let Kind::Coroutine { state, .. } = call.kind else {
            return None;
        };
        Some(Place::of(state)?.compare(self.saved.place.as_ref()?))
    }

    fn has_to_go_on(&self, call: &Action) -> bool {
        self.compare(call) == Some(Ordering::Less) && !call.wait().is_some_and(is_for_answer)
    }

    /// In code that has changed, the first `await` has to do.
    fn has_arrived(&self, call: &Action) -> bool {
        self.compare(call).is_none_or(Ordering::is_eq)
    }

    /// Ends the call's wait. Returns it at its next one, or the call that it began as it ended.
    fn step(&self, call: &Action, undo: &mut Undo) -> Option<Action> {
        let (wait, began) = (call.wait()?, Birth::now());
        let end_wait = || match wait.clock {
            Clock::Tween(..) => wait.finish(self.actor),
            _ => wait.resume(),
        };
        from_set_up::run_as_long_line(call, || undo.watch(end_wait));
        from_set_up::adopt_arrivals();
        self.find(|it| it.id == call.id)
            .or_else(|| self.find(|it| it.birth() >= began && self.is_same_function(it)))
            .or_else(|| self.find(|it| it.birth() >= began))
    }

    fn warn(&self) {
        let note = format!(
            "{}() was waiting when the game was saved. The load has called it again, but it has returned \
             without waiting. Keep its progress in a variable, and go on from a method that is connected \
             to a Timer or to the signal",
            self.saved.function
        );
        diagnostics::warn(diagnostics::about(&world::label(self.actor), &note));
    }
}
