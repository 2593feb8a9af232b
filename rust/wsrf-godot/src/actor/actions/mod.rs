//! What actors have under way: coroutines, tweens, timers of the scene tree, and animations.
//!
//! | When | An *action* that play began | One that set-up began |
//! |---|---|---|
//! | A reset or a load restores its actor | Is [ended](ending) | [Starts over](from_set_up) |
//! | Its level leaves, or a save is taken | Is [finished](finish) if it is short. Else it [`remains`] | Is left alone |
//!
//! A load of the whole game also brings waiting functions back, by a [`replay`].

mod action;
pub mod deferred_calls;
mod dials;
mod ending;
mod finish;
mod from_set_up;
mod level_exit;
mod new_objects;
mod node_clocks;
mod platforms;
mod recorded;
pub mod remains;
pub mod replay;
pub mod stale_calls;
mod tweens;
mod waits;

pub use dials::game_time;
pub use ending::{Doomed, before_restore, difference_of, release_outsiders};
pub use finish::{busy, is_finishing, settled, take_finished};
pub use from_set_up::{
    Late, LevelCalls, adopt_arrivals, after_restore, catch_up, finish_if_it_holds_the_game,
    note_arrival, start_first_tweens,
};
pub use level_exit::{is_finishing_level, postpone_free, watch_level_of};
pub use tweens::now_tweened;
pub use wsrf_core::decide::Difference;

use crate::engine::{Handle, internals::Birth, raw};
use crate::world;
use rustc_hash::FxHashMap;
use wsrf_core::{Key, Mode};

crate::runtime::part! {
    /// What is remembered of actors' actions.
    pub struct Memory {
        clocks: FxHashMap<raw::Class, Option<&'static node_clocks::NodeClock>>,
        dials: dials::Dials,
        ended: ending::Ended,
        exits: level_exit::Exits,
        finishing: finish::Finishing,
        remains: FxHashMap<Key, remains::Remains>,
        replays: replay::Replays,
        set_ups: from_set_up::SetUps,
        stale_calls: stale_calls::Watch,
    }
}

/// Call before the game's `_process` or `_physics_process`.
pub fn tick(is_physics: bool, delta: f64) {
    if !is_physics {
        dials::let_time_pass(delta);
        begin_callbacks();
    }
    from_set_up::watch_tweens(is_physics, delta);
}

/// Call whenever the engine is about to run a round of the game's callbacks.
pub fn begin_callbacks() {
    dials::look();
    stale_calls::mark_start_of_queue();
}

/// Whether a function of these actors is at a wait that it has begun since then.
pub fn has_waited_since(actors: &[Key], since: Birth) -> bool {
    let is_newer = |it: &action::Action| matches!(it.kind, action::Kind::Coroutine { state, .. } if Birth::of(state) >= since);
    from_set_up::only_plays(action::find(actors, action::Reach::Present)).iter().any(is_newer)
}

/// Whether a return or a load would undo a death of the actor that is under way.
fn can_be_undone(actor: Key) -> bool {
    (is_finishing_level() && !world::returns_as_left(actor))
        || world::is(actor, |it| it.policy().mode == Mode::UntilDestroyed)
}

/// Whether a reset or a load may give the actor new nodes while it lives.
fn can_be_rebuilt(actor: Key) -> bool {
    world::is(actor, |record| {
        let is_replaced =
            Difference::Incomplete.replaces_under(record.policy().effective_recreate());
        record.is_placed() && record.data.can_respawn() && is_replaced
    })
}

/// The actor's node, if it has one.
fn node_of(actor: Key) -> Option<Handle> {
    Some(world::nodes(actor)?.actor)
}
