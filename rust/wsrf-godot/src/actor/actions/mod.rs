//! What actors have under way: tweens, and coroutines that await their timers and animations.
//!
//! Such an *action* cannot be captured. It would write over a restored state, and a state that is
//! taken in the middle of it stays half done. So it is finished first. An actor with one is *busy*.

mod action;
mod awaitable;
mod awaits;
mod deferred_calls;
mod dying;
mod endless;
mod finish;
mod level_exit;
mod loops;
mod platforms;
mod tweens;

pub use endless::{check_missed_loops, start_before_restore, start_over};
pub use level_exit::{postpone_free, watch_level_of};
pub use loops::find_stuck_loops;

use crate::engine::{Birth, Handle};
use crate::runtime::runtime;
use crate::world;
use action::{Action, Kind, Wanted};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{Key, Recreate};

crate::runtime::part! {
    /// What is remembered of actors' actions.
    pub struct Memory {
        known: Known,
        rules: FxHashMap<crate::engine::raw::Class, Option<&'static awaitable::Awaitable>>,
    }
}

#[derive(Default)]
struct Known {
    /// Only the actors that have something to be remembered.
    actors: FxHashMap<Key, KnownActor>,
    /// How many of those there were when the forgotten ones were last dropped.
    actors_after_sweep: usize,
    /// Actors with new nodes, whose tweens have not been looked for yet.
    arrivals: Vec<Key>,
    /// The roots of levels that wait for their exit watcher.
    unwatched: FxHashSet<InstanceId>,
    /// The root of the level whose actions are being finished as it leaves.
    leaving_level: Option<InstanceId>,
    loops: loops::Loops,
    is_finishing: bool,
}

#[derive(Default)]
struct KnownActor {
    /// The components whose signal a coroutine may await, so that a reset need not search for them.
    awaitable: Vec<Handle>,
    endless: Vec<endless::EndlessTween>,
}

impl Known {
    fn known<'a>(&'a self, actors: &'a [Key]) -> impl Iterator<Item = (Key, &'a KnownActor)> {
        let actors = if self.actors.is_empty() { &[] } else { actors };
        actors.iter().filter_map(|key| Some((*key, self.actors.get(key)?)))
    }

    fn awaitable(&self, actors: &[Key]) -> Vec<action::ActorNode> {
        let known = self.known(actors);
        known
            .flat_map(|(key, known)| known.awaitable.iter().map(move |&node| (key, node)))
            .collect()
    }
}

/// `work` must not run game code, which may call back in.
fn with_memory<T>(work: impl FnOnce(&mut Known) -> T) -> T {
    runtime().actions.known.with(work)
}

/// Those of these actors that are busy, in the order given. A loop does not make its actor busy.
pub fn busy(actors: &[Key]) -> Vec<Key> {
    loops::follow();
    let actions = action::find(actors, Wanted::Running);
    let busy: FxHashSet<_> =
        actions.iter().filter(|action| !loops::is_loop(action)).map(|each| each.actor).collect();
    dying::check_missed_deaths(actors, |key| !busy.contains(&key));
    actors.iter().copied().filter(|actor| busy.contains(actor)).collect()
}

/// Whether actions are being finished now. An operation that one of them asks for has to wait.
pub fn is_finishing() -> bool {
    with_memory(|memory| memory.is_finishing)
}

/// What an actor's actions mean for the choice between restoring and replacing it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// It was busy.
    Changed,
    /// It has lost an endless tween of its baseline.
    Incomplete,
}

impl Difference {
    /// Whether an actor with this choice in its policy is replaced because of the difference.
    pub fn replaces_under(self, recreate: Recreate) -> bool {
        match recreate {
            Recreate::IfChanged => true,
            Recreate::IfIncomplete => self == Self::Incomplete,
            Recreate::Never => false,
        }
    }
}

/// What [`before_restore`] would say of the actor. This finishes nothing.
pub fn difference_of(actor: Key) -> Option<Difference> {
    if endless::with_killed_tween(&[actor]).next().is_some() {
        Some(Difference::Incomplete)
    } else {
        (!in_the_way(&[actor]).is_empty()).then_some(Difference::Changed)
    }
}

/// Finishes the actions of actors that are about to be restored, except of those that are
/// `replaced_if_changed`: their actions end with their nodes. Game code has run unless the result is
/// empty. [`find_stuck_loops`] must follow.
pub fn before_restore(
    actors: &[Key],
    replaced_if_changed: impl Fn(Key) -> bool,
) -> FxHashMap<Key, Difference> {
    find_tweens_of_arrivals();
    let mut running = in_the_way(actors);
    running.retain(Action::can_advance);
    let replaced = running.extract_if(.., |action| replaced_if_changed(action.actor));
    let replaced: FxHashSet<_> = replaced.map(|action| action.actor).collect();
    let finished = finish::finish(running, || {
        let mut running = running_in_baselines(actors);
        running.retain(|action| !replaced.contains(&action.actor));
        running
    });
    loops::protect_all(actors);
    dying::check_missed_deaths(actors, dying::is_until_destroyed);
    let busy = replaced.into_iter().chain(finished).map(|key| (key, Difference::Changed));
    busy.chain(endless::with_killed_tween(actors).map(|key| (key, Difference::Incomplete)))
        .collect()
}

/// The present lap of a loop is in the way only if it is a tween, which would write over the state.
fn in_the_way(actors: &[Key]) -> Vec<Action> {
    loops::follow();
    let mut running = running_in_baselines(actors);
    running.retain(|action| matches!(action.kind, Kind::Tween(_)) || !loops::is_loop(action));
    running
}

fn running_in_baselines(actors: &[Key]) -> Vec<Action> {
    let awaitable = with_memory(|memory| memory.awaitable(actors));
    action::find_in_baselines(actors, &awaitable, Wanted::Running)
}

/// Finishes the actions of a level's actors, whose state is about to be taken.
fn finish_before_leaving(level: InstanceId) {
    let actors = world::with(|world| {
        let mut actors = world.records.members(world.containers.at(level)?);
        actors.retain(|&key| world.records.get(key).is_some_and(|each| each.outlives_its_node()));
        Some(actors)
    });
    let find_all = || action::find(actors.as_deref().unwrap_or_default(), Wanted::Running);
    loops::follow();
    let mut running = find_all();
    running.retain(|action| !loops::is_loop(action) && action.can_advance());
    if !running.is_empty() {
        let finish = || deferred_calls::keeping_their_changes(|| finish::finish(running, find_all));
        level_exit::guarding_children(level, finish);
    }
    dying::check_missed_deaths(actors.as_deref().unwrap_or_default(), |_| true);
    check_missed_loops(
        actors.as_deref().unwrap_or_default(),
        crate::tools::missed::Occasion::Departure,
    );
}

/// Call when an actor has entered and has its baseline, before it is given any other state.
pub fn note_arrival(actor: Key, has_new_nodes: bool) {
    watch_level_of(actor);
    if !has_new_nodes {
        return;
    }
    let nodes = action::baseline_nodes(&[actor], |node| awaitable::rule_for(node).is_some());
    with_memory(|memory| {
        memory.arrivals.push(actor);
        if nodes.is_empty() {
            memory.actors.remove(&actor);
        } else {
            let awaitable = nodes.iter().map(|&(_, node)| node).collect();
            memory.actors.insert(actor, KnownActor { awaitable, endless: Vec::new() });
        }
    });
    for waiting in awaits::find(&nodes, Wanted::Since(Birth::default())) {
        loops::protect(&waiting);
        loops::add_from_baseline(waiting);
    }
}

/// The engine lists all of its tweens at once, so this is done for many actors together.
pub fn find_tweens_of_arrivals() {
    let actors = with_memory(|memory| std::mem::take(&mut memory.arrivals));
    let nodes = actors.iter().filter_map(|&actor| action::node_of(actor));
    let Some(oldest) = nodes.map(|node| Birth::of(node.id())).min() else {
        return;
    };
    for tween in action::find_in_baselines(&actors, &[], Wanted::Since(oldest)) {
        match tween.endless_tween() {
            Some(_) => endless::add(&tween),
            None => loops::add_from_baseline(tween),
        }
    }
    with_memory(|memory| {
        if memory.actors.len() > 2 * memory.actors_after_sweep {
            world::with(|world| memory.actors.retain(|&key, _| world.records.get(key).is_some()));
            memory.actors_after_sweep = memory.actors.len();
        }
    });
}

/// Call at the start of each frame.
pub fn tick() {
    loops::resume_stuck();
    loops::follow();
}
