//! Tells a pause that is part of the game, such as a choice at a level-up, from a pause menu.
//!
//! A load shuts a menu, and gives such a choice back. Only a pause that the simulation has begun is
//! surely no menu: a player's press, a timer or a lost focus may all lead to one.

use super::pause_menus;
use crate::actor::actions::now_tweened;
use crate::engine::{self, IsA, input, internals::Birth};
use crate::runtime::runtime;
use godot::classes::Engine;
use godot::obj::Singleton;
use wsrf_core::Key;

#[derive(Default)]
pub struct GamePause {
    /// It is kept until a frame starts unpaused, so a choice that leads straight to the next is one pause.
    began: Option<Began>,
    /// The tree is emitting `physics_frame`. A menu may have waited for that.
    is_announcing_step: bool,
    /// The save that is being taken holds the pause.
    is_saved: bool,
}

#[derive(Clone, Copy)]
enum Began {
    BySimulation(Birth),
    Otherwise,
}

fn with<T>(work: impl FnOnce(&mut GamePause) -> T) -> T {
    runtime().implicit.game_pause.with(work)
}

pub(super) fn is_paused() -> bool {
    engine::tree().is_some_and(|tree| tree.is_paused())
}

/// Call as the tree emits `physics_frame`.
pub fn note_physics_frame() {
    with(|pause| pause.is_announcing_step = true);
}

/// Call before the game's `_process` and `_physics_process`.
pub fn tick() {
    let is_over = with(|pause| pause.began.is_some()) && !is_paused();
    with(|pause| {
        pause.is_announcing_step = false;
        pause.began.take_if(|_| is_over);
    });
}

/// Call when a node is told that it is paused.
pub fn note_paused() {
    if super::is_on() && with(|pause| pause.began.is_none()) && is_paused() {
        let is_in_step =
            Engine::singleton().is_in_physics_frame() && !with(|pause| pause.is_announcing_step);
        // A gem may fly to the player before it counts. A menu's own tweens move only the UI.
        let is_by_tween = || {
            let nodes = engine::tree().iter().flat_map(now_tweened).collect::<Vec<_>>();
            !nodes.is_empty() && nodes.iter().all(|it| it.is_a("Node2D") || it.is_a("Node3D"))
        };
        let is_simulation = (is_in_step || is_by_tween()) && !input::is_any_action_just_changed();
        let began =
            if is_simulation { Began::BySimulation(Birth::now()) } else { Began::Otherwise };
        with(|pause| pause.began = Some(began));
    }
}

/// Runs `take`, which takes a save of these actors. A loaded pause has to end again, so it is saved only
/// if it shows the player something, and no function waits in it that a load would lose.
pub fn while_saving<T>(actors: impl FnOnce() -> Vec<Key>, take: impl FnOnce() -> T) -> T {
    let is_saved = matches!(with(|pause| pause.began), Some(Began::BySimulation(since))
        if is_paused() && pause_menus::has_opened() && !crate::actor::actions::has_waited_since(&actors(), since));
    let outer = with(|pause| std::mem::replace(&mut pause.is_saved, is_saved));
    let taken = take();
    with(|pause| pause.is_saved = outer);
    taken
}

pub fn is_saved() -> bool {
    with(|pause| pause.is_saved)
}

/// Call when a load has ended, with whether its save holds a pause.
pub fn resume(is_saved: bool) {
    let was_games = matches!(with(|pause| pause.began), Some(Began::BySimulation(_)));
    if let Some(mut tree) = engine::tree().filter(|_| is_saved || was_games) {
        let began = is_saved.then(|| Began::BySimulation(Birth::now()));
        with(|pause| pause.began = began);
        runtime().run_game_code(|| tree.set_pause(is_saved));
    }
}
