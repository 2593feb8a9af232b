//! Actors' endless tweens, such as that of a moving platform.

use super::action::{self, Action, Wanted};
use super::{tweens, with_memory};
use crate::engine::Birth;
use crate::tools::missed::{self, Occasion};
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wsrf_core::Key;

/// One that its actor had at its baseline.
#[derive(Clone, Copy)]
pub struct EndlessTween {
    id: InstanceId,
    was_running: bool,
}

impl EndlessTween {
    /// `None` once the game has killed it.
    fn tween(self) -> Option<Gd<Tween>> {
        Gd::<Tween>::try_from_instance_id(self.id).ok().filter(|tween| tween.is_valid())
    }
}

pub fn add(action: &Action) {
    let tween = EndlessTween { id: action.id(), was_running: action.is_running() };
    with_memory(|memory| {
        let known = &mut memory.actors.entry(action.actor).or_default().endless;
        known.retain(|other| other.id != tween.id);
        known.push(tween);
    });
}

fn of(actors: &[Key]) -> Vec<(Key, EndlessTween)> {
    with_memory(|memory| {
        let known = memory.known(actors);
        known.flat_map(|(key, known)| known.endless.iter().map(move |&each| (key, each))).collect()
    })
}

/// The actors that have lost such a tween. Only their `_ready` could make it again.
pub fn with_killed_tween(actors: &[Key]) -> impl Iterator<Item = Key> {
    of(actors).into_iter().filter(|(_, endless)| endless.tween().is_none()).map(|(key, _)| key)
}

/// Each tween reads its starting values from the restored actor, at its next step.
pub fn start_over(actors: impl Iterator<Item = Key>) {
    if with_memory(|memory| memory.actors.is_empty()) {
        return;
    }
    for (_, endless) in of(&actors.collect::<Vec<_>>()) {
        if let Some(mut tween) = endless.tween() {
            tween.stop();
            if endless.was_running {
                tween.play();
            }
        }
    }
}

/// Has the tweens that these new actors have just started read their starting values. Otherwise a
/// relative one would begin at the state that its actor is about to get, and drift with each visit.
pub fn start_before_restore(actors: &[Key]) {
    let nodes = actors.iter().filter_map(|&actor| action::node_of(actor));
    let oldest = nodes.map(|node| Birth::of(node.id())).min();
    if let Some(oldest) = oldest {
        let found = running_since(actors, oldest);
        found.iter().filter_map(Action::endless_tween).for_each(tweens::start);
    }
}

/// Warns of each endless tween that no `_ready` will start again, in a run from the editor.
pub fn check_missed_loops(actors: &[Key], occasion: Occasion) {
    if !missed::is_on() {
        return;
    }
    let known: FxHashSet<_> = of(actors).into_iter().map(|(_, endless)| endless.id).collect();
    for found in running_since(actors, Birth::default()) {
        let is_lost = !known.contains(&found.id()) && world::returns_as_left(found.actor);
        let node = action::node_of(found.actor).filter(|_| is_lost);
        node.inspect(|node| missed::warn_of_loop(node.id(), occasion));
    }
}

fn running_since(actors: &[Key], moment: Birth) -> Vec<Action> {
    tweens::find(Wanted::EndlessSince(moment), || action::baseline_nodes(actors, |_| true))
}
