//! The tweens with an end that an actor's `_ready` has begun. A new copy begins them again, and they
//! must start from its first values, not from those that they have brought about in the old copy.

use super::lines::TWEENS;
use super::repeats;
use super::stretches::Stretch;
use crate::actor::actions::tweens;
use crate::engine::internals;
use crate::runtime::runtime;
use crate::world;
use godot::classes::Tween;
use godot::obj::Gd;
use wsrf_core::{Key, Target};

fn of(actor: Key) -> Vec<Gd<Tween>> {
    super::among(&[actor], |_, own| own.first_tweens.clone())
}

/// How far each has got. Empty once all have ended.
pub(super) fn times(actor: Key) -> Vec<f64> {
    let all = Some(of(actor)).filter(|all| all.iter().any(tweens::is_alive));
    all.iter().flatten().map(|it| it.get_total_elapsed_time()).collect()
}

/// Call before new nodes are given the state `target`. Each tween reads its starting values, and
/// goes on to where it was in that state, if it was running then.
pub fn start_first_tweens(actor: Key, target: Target) {
    let Some(late) = world::data(actor, |data| data.state(target)?.late.clone()).flatten() else {
        return;
    };
    super::adopt_arrivals();
    let all = of(actor);
    if all.is_empty() {
        return;
    }
    world::data(actor, |data| data.extra_mut().late_to_repeat = Some(late.clone()));
    // A level's actors make their entrance at each visit, unless that would undo what play has done.
    // One that play has spawned made it once.
    let is_played = late.fields.iter().any(|(_, follows)| !follows);
    let has_ended = late.lines & repeats::bit(TWEENS) != 0
        && target == Target::Stored
        && (is_played || world::is(actor, |it| !it.is_placed()));
    let stretch = Stretch::begin(actor, TWEENS, true);
    for (at, mut tween) in all.into_iter().enumerate() {
        let ahead = late.tween_times.get(at).unwrap_or(&0.0) - tween.get_total_elapsed_time();
        let fields = internals::tween_fields(&tween).filter(|it| it.speed > 0.0 && !it.is_stepping);
        if has_ended {
            tweens::finish(&tween, None);
        } else if let Some(fields) =
            fields.filter(|_| tweens::is_alive(&tween) && tween.is_running())
        {
            // A step of no length would leave it unstarted.
            runtime().run_game_code(|| tween.custom_step(ahead.max(f64::EPSILON) / fields.speed));
        }
    }
    stretch.into_iter().for_each(Stretch::end);
}
