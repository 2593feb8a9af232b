//! Lets actions run to their end at once.

use super::action::{self, Action, Wanted};
use super::platforms::UnsyncedBodies;
use super::{loops, with_memory};
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;

/// Time passes in growing steps, so that actions end in about the order that play would give them.
const FIRST_STEP_SECONDS: f64 = 1.0 / 30.0;
const STEP_GROWTH: f64 = 1.2;
/// Together these steps come to more than an hour.
const MAX_STEPS: i32 = 56;
/// How often one actor's actions may start further ones. A longer chain is taken for a loop.
const MAX_CHAIN: u32 = 32;

/// Finishes `running`, and whatever that starts. One actor's action may start another's, so
/// `find_all` is asked for more whenever none is left. Returns the actors that had any.
///
/// A loop is left just as it has started its next action. A tween that has not had a step yet
/// will begin from the state that the actor is given.
pub fn finish(mut running: Vec<Action>, find_all: impl Fn() -> Vec<Action>) -> FxHashSet<Key> {
    if running.is_empty() {
        return FxHashSet::default();
    }
    let _finishing = Finishing::start();
    let mut chains = Chains::default();
    running.iter().for_each(|action| chains.add(action));
    chains.bodies.add_those_of(&running);
    for step in 0..MAX_STEPS {
        let moved_on = advance(&mut running, FIRST_STEP_SECONDS * STEP_GROWTH.powi(step));
        if moved_on.is_empty() {
            continue;
        }
        loops::follow();
        running.extend(chains.next_links(action::find(&moved_on, Wanted::Running)));
        if running.is_empty() {
            running = chains.next_links(find_all());
        }
        if running.is_empty() {
            break;
        }
    }
    chains.lengths.into_keys().collect()
}

/// Drops the actions that end, and returns their actors.
fn advance(running: &mut Vec<Action>, seconds: f64) -> Vec<Key> {
    let mut moved_on = FxHashSet::default();
    running.retain_mut(|action| {
        // An actor that has freed itself would not have lived to see its other actions end.
        let lives = action::node_of(action.actor).is_some_and(action::is_in_play);
        if lives && action.is_running() {
            action.advance(seconds);
        }
        let goes_on = lives && action.is_running();
        moved_on.extend((!goes_on).then_some(action.actor));
        goes_on
    });
    moved_on.into_iter().collect()
}

#[derive(Default)]
struct Chains {
    seen: FxHashSet<godot::obj::InstanceId>,
    /// How often each actor has started further actions.
    lengths: FxHashMap<Key, u32>,
    bodies: UnsyncedBodies,
}

impl Chains {
    fn add(&mut self, action: &Action) {
        self.seen.insert(action.id());
        self.lengths.entry(action.actor).or_default();
    }

    /// Those of `found` that are new, and are to be finished too.
    fn next_links(&mut self, mut found: Vec<Action>) -> Vec<Action> {
        found.retain(|action| self.seen.insert(action.id()) && !loops::is_loop(action));
        let actors: FxHashSet<_> = found.iter().map(|action| action.actor).collect();
        actors.into_iter().for_each(|actor| *self.lengths.entry(actor).or_default() += 1);
        let is_too_long = |action: &mut Action| self.lengths[&action.actor] > MAX_CHAIN;
        found.extract_if(.., is_too_long).for_each(loops::add_loop);
        found.retain(Action::can_advance);
        self.bodies.add_those_of(&found);
        found
    }
}

/// Holds back the operations that an action asks for as it finishes.
struct Finishing {
    was_finishing: bool,
}

impl Finishing {
    fn start() -> Self {
        let start = |memory: &mut super::Known| std::mem::replace(&mut memory.is_finishing, true);
        Self { was_finishing: with_memory(start) }
    }
}

impl Drop for Finishing {
    fn drop(&mut self) {
        with_memory(|memory| memory.is_finishing = self.was_finishing);
    }
}
