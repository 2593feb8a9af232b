//! Tells a loop, such as a patrol, from an action that ends, and keeps it alive.
//!
//! Each lap of `while true: await ...` is an action like any other. But finishing it would only run
//! the loop's body many times over, and a save would wait for it in vain. So the actions that an
//! actor has at its baseline are followed in play, from each one to the one that it starts.

use super::action::{self, Action, Kind, Wanted};
use super::with_memory;
use crate::engine::Birth;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;

/// A chain that began with its actor is a loop once this many of its actions have ended.
const LOOP_LAPS: u32 = 4;

#[derive(Default)]
pub struct Loops {
    /// By the id of the action that each chain is at.
    chains: FxHashMap<InstanceId, Chain>,
    last_followed: Birth,
    /// Awaits whose timer or animation was running before their actor was restored, each with the
    /// value that it is to give.
    at_risk: Vec<(Action, Variant)>,
    /// Those of them whose timer or animation that has stopped.
    stuck: Vec<(Action, Variant)>,
}

struct Chain {
    action: Action,
    laps: u32,
}

fn with<T>(work: impl FnOnce(&mut Loops) -> T) -> T {
    with_memory(|memory| work(&mut memory.loops))
}

/// Follows an action that its actor has at its baseline.
pub fn add_from_baseline(action: Action) {
    add(action, 0);
}

/// Follows an action that has turned out to be a lap of a loop.
pub fn add_loop(action: Action) {
    add(action, LOOP_LAPS);
}

fn add(action: Action, laps: u32) {
    with(|loops| {
        if loops.chains.is_empty() {
            loops.last_followed = Birth::now();
        }
        let chain = loops.chains.entry(action.id()).or_insert(Chain { action, laps });
        chain.laps = chain.laps.max(laps);
    });
}

pub fn is_loop(action: &Action) -> bool {
    with(|loops| loops.chains.get(&action.id()).is_some_and(|chain| chain.laps >= LOOP_LAPS))
}

/// Moves each chain whose action has ended on to the action that it has started, if any.
pub fn follow() {
    let Some((mut ended, since)) = with(|loops| {
        (!loops.chains.is_empty()).then(|| {
            let ended = loops.chains.extract_if(|_, chain| !chain.action.is_pending());
            let ended: Vec<_> = ended.map(|(_, chain)| chain).collect();
            (ended, std::mem::replace(&mut loops.last_followed, Birth::now()))
        })
    }) else {
        return;
    };
    // What comes after a tween that the game has killed is something else, such as a death.
    ended.retain(|chain| !chain.action.was_killed());
    if ended.is_empty() {
        return;
    }
    let mut laps = FxHashMap::<Key, Vec<u32>>::default();
    ended.iter().for_each(|chain| laps.entry(chain.action.actor).or_default().push(chain.laps));
    let actors: Vec<_> = laps.keys().copied().collect();
    // The action that a loop waits for is the last one that its lap starts.
    for next in action::find(&actors, Wanted::Since(since)).into_iter().rev() {
        if next.endless_tween().is_some() {
            super::endless::add(&next);
        } else if let Some(laps) = laps.get_mut(&next.actor).and_then(Vec::pop) {
            add(next, laps.saturating_add(1));
        }
    }
}

/// Call before these actors are given a state, which may stop what their loops wait for.
pub fn protect_all(actors: &[Key]) {
    let mut chains: Vec<_> =
        with(|loops| loops.chains.values().map(|chain| chain.action.clone()).collect());
    chains.retain(|action| matches!(action.kind, Kind::Await(_)));
    if !chains.is_empty() {
        let actors: FxHashSet<_> = actors.iter().collect();
        chains.iter().filter(|action| actors.contains(&action.actor)).for_each(protect);
    }
}

pub fn protect(action: &Action) {
    if let Kind::Await(waiting) = &action.kind
        && waiting.is_running()
    {
        let result = waiting.result();
        with(|loops| loops.at_risk.push((action.clone(), result)));
    }
}

/// Call once the protected actors have their state.
pub fn find_stuck_loops() {
    let mut at_risk = with(|loops| std::mem::take(&mut loops.at_risk));
    at_risk.retain(|(action, _)| action.is_pending() && !action.is_running());
    with(|loops| loops.stuck.extend(at_risk));
}

/// Lets each loop go on that would otherwise wait for ever.
pub fn resume_stuck() {
    for (action, result) in with(|loops| std::mem::take(&mut loops.stuck)) {
        if let Kind::Await(waiting) = &action.kind
            && !waiting.is_running()
        {
            waiting.resume(&result);
        }
    }
}
