//! Notices when the game changes its time scale or its pause, so that the change can be put back
//! if the action that would have undone it is ended.

use super::action::{self, Action, Kind};
use crate::engine::internals::Birth;
use crate::engine::{self};
use crate::runtime::runtime;
use godot::classes::{Engine, Timer};
use godot::obj::Singleton;
use wsrf_core::Key;
use wsrf_core::actions::Dial;

#[derive(Clone, Copy, Default)]
struct Moment {
    birth: Birth,
    /// The seconds so far: of game time, the same with pauses, and without the time scale.
    seconds: [f64; 3],
}

#[derive(Default)]
pub struct Dials {
    now: Moment,
    last_look: Moment,
    /// How much each clock has advanced in the last frame.
    frame: [f64; 3],
    time_scale: Dial<f64, Moment>,
    pause: Dial<bool, Moment>,
}

fn is_paused() -> bool {
    engine::tree().is_some_and(|tree| tree.is_paused())
}

pub(super) fn let_time_pass(delta: f64) {
    let scale = Engine::singleton().get_time_scale();
    // While time stands still, nothing tells how long a frame takes.
    let last_frame = runtime().actions.dials.read(|dials| dials.frame[2]);
    let frame = [
        if is_paused() { 0.0 } else { delta },
        delta,
        if scale > 0.0 { delta / scale } else { last_frame },
    ];
    runtime().actions.dials.with(|dials| {
        dials.frame = frame;
        dials.now.seconds = std::array::from_fn(|at| dials.now.seconds[at] + frame[at]);
    });
}

/// The seconds of game time for which the tree has not been paused.
pub fn game_time() -> f64 {
    runtime().actions.dials.read(|dials| dials.now.seconds[0])
}

/// The more often this is called, the fewer actions can be mistaken for the cause of a change.
/// Returns the present moment.
pub(super) fn look() -> Birth {
    let (scale, is_paused, birth) =
        (Engine::singleton().get_time_scale(), is_paused(), Birth::now());
    runtime().actions.dials.with(|dials| {
        dials.now.birth = birth;
        let between = [std::mem::replace(&mut dials.last_look, dials.now), dials.now];
        dials.time_scale.look(scale, between);
        dials.pause.look(is_paused, between);
    });
    birth
}

pub(super) fn is_any_changed() -> bool {
    look();
    runtime().actions.dials.read(|it| it.time_scale.is_changed() || it.pause.is_changed())
}

/// Whether one of them was changed as the action began.
pub(super) fn has_changed_with(action: &Action) -> bool {
    let is_meant = |[from, to]: [Moment; 2]| (from.birth..to.birth).contains(&action.birth());
    runtime()
        .actions
        .dials
        .read(|it| it.time_scale.before(is_meant).is_some() || it.pause.before(is_meant).is_some())
}

/// Undoes the changes that were made as one of `ended` began, or a timer that `actors` will lose.
pub(super) fn put_back(actors: &[Key], ended: &[Action]) {
    if !is_any_changed() {
        return;
    }
    let mut births: Vec<_> = ended.iter().map(Action::birth).collect();
    births.extend(ended.iter().filter_map(|action| match action.kind {
        Kind::Coroutine { state, .. } => Some(Birth::of(state)),
        _ => None,
    }));
    let nodes = actors.iter().flat_map(|&it| action::nodes_of(it)).filter_map(|node| node.node());
    let timers = nodes
        .filter_map(|node| engine::cast::<Timer>(&node))
        .filter(|it| it.is_one_shot() && !it.is_stopped());
    let clock_of = |timer: &Timer| {
        if timer.is_ignoring_time_scale() {
            2
        } else {
            usize::from(is_paused() && timer.is_inside_tree() && timer.can_process())
        }
    };
    let ages: Vec<_> =
        timers.map(|it| (clock_of(&it), it.get_wait_time() - it.get_time_left())).collect();

    let (scale, pause) = runtime().actions.dials.read(|dials| {
        let is_meant = |[from, to]: [Moment; 2]| {
            let has_begun_then = |&(clock, age): &(usize, f64)| {
                let (began, margin) = (
                    dials.now.seconds[clock] - age,
                    1.5 * dials.frame[clock].max(to.seconds[clock] - from.seconds[clock]),
                );
                (from.seconds[clock] - margin..=to.seconds[clock] + margin).contains(&began)
            };
            births.iter().any(|birth| (from.birth..to.birth).contains(birth))
                || ages.iter().any(has_begun_then)
        };
        (dials.time_scale.before(is_meant), dials.pause.before(is_meant))
    });
    if let Some(scale) = scale {
        Engine::singleton().set_time_scale(scale);
    }
    if let Some((pause, mut tree)) = pause.zip(engine::tree()) {
        runtime().run_game_code(|| tree.set_pause(pause));
    }
    look();
}
