//! The endless tweens that set-up began. They can start over in place, and resume from a state.

use super::{among, with};
use crate::actor::actions::tweens;
use crate::engine::{self};
use godot::classes::Tween;
use godot::prelude::*;
use wsrf_core::Key;

/// An endless tween, which can start over in place.
pub struct Loop {
    pub first: Gd<Tween>,
    pub was_running: bool,
    /// What plays it now. A return or a load stops the first tween, and puts another in its place.
    pub present: Option<Gd<Tween>>,
}

impl Loop {
    pub fn replace(&mut self, tween: Option<Gd<Tween>>) -> Option<Gd<Tween>> {
        if tweens::is_alive(&self.first) {
            self.first.stop();
        }
        let mut old =
            std::mem::replace(&mut self.present, tween).filter(|old| *old != self.first)?;
        old.kill();
        Some(old)
    }
}

/// Each loop with its actor and its number. It has no tween if the game has killed it.
pub fn loops_of(actors: &[Key]) -> Vec<(Key, u32, Option<Gd<Tween>>)> {
    among(actors, |actor, own| {
        let tweens = own.loops.iter().map(|it| it.present.clone().filter(tweens::is_alive));
        (0..).zip(tweens).map(|(number, tween)| (actor, number, tween)).collect()
    })
}

pub fn has_loop(actor: Key, number: u32) -> bool {
    with(|set_ups| set_ups.all.get(&actor).is_some_and(|own| own.loops.len() > number as usize))
}

pub fn replace_loop(actor: Key, number: u32, tween: Option<Gd<Tween>>) {
    with(|set_ups| {
        if let Some(own) =
            set_ups.all.get_mut(&actor).and_then(|it| it.loops.get_mut(number as usize))
        {
            own.replace(tween);
        }
    });
}

/// Each tween reads its starting values from the restored actor, at its next step.
pub fn start_loops_over(actor: Key) {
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
        for (node, variable) in crate::actor::actions::recorded::holders(actor, old.instance_id()) {
            engine::set(&node, &variable, &first.to_variant());
        }
    }
}
