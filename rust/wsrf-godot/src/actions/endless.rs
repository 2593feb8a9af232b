//! The endless tweens that actors had at their baselines, such as that of a moving platform.

use super::action::Action;
use super::with_memory;
use godot::classes::Tween;
use godot::prelude::*;
use wsrf_core::Key;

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
