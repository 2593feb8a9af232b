//! Runs short actions to their end at once, in the order of their times.

use super::action::{self, Action, Kind, Reach};
use super::platforms::UnsyncedBodies;
use super::remains::Left;
use super::replay;
use super::{from_set_up, recorded, remains, tweens};
use crate::engine;
use crate::engine::internals::Birth;
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::Key;
use wsrf_core::actions::{Agenda, SHORT};

#[derive(Default)]
pub struct Finishing {
    depth: u32,
    /// The scene that a save is of, and what takes that save.
    save: Option<(InstanceId, Rc<dyn Fn()>)>,
    /// The actors of the last save, if it has finished any action.
    finished: Vec<Key>,
}

/// Whether actions are being finished now. An operation that one of them asks for has to wait.
pub fn is_finishing() -> bool {
    runtime().actions.finishing.read(|finishing| finishing.depth > 0)
}

/// Counts as finishing until it is dropped.
pub(super) struct Guard;

impl Guard {
    pub(super) fn new() -> Self {
        runtime().actions.finishing.with(|finishing| finishing.depth += 1);
        Self
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        runtime().actions.finishing.with(|it| it.depth = it.depth.saturating_sub(1));
    }
}

impl Action {
    pub(super) fn finished_object(&self) -> (InstanceId, InstanceId) {
        let object = self.wait().map_or(self.id, |wait| wait.finished_object(self.actor));
        // One object may listen to several timers.
        (object, if let Kind::Timer(_) = self.kind { self.id } else { object })
    }

    pub(super) fn finish(&self) {
        match &self.kind {
            Kind::Coroutine { wait, .. } | Kind::Timer(wait) => wait.finish(self.actor),
            Kind::Tween(tween) => tweens::finish(tween, None),
            Kind::Node(node, clock) => clock.finish(*node),
        }
    }
}

/// Those of the actions that play began. A function that awaits a signal of its own actor has no
/// clock, but it is likely that one of the actor's timers leads to the signal.
fn of_play(actions: Vec<Action>) -> Vec<Action> {
    let mut actions = from_set_up::only_plays(actions);
    let waiting =
        actions.iter().filter(|it| it.wait().is_some_and(|wait| wait.is_for_own_signal(it.actor)));
    let waiting = Vec::from_iter(FxHashSet::from_iter(waiting.map(|it| it.actor)));
    for (actor, node) in
        waiting.iter().flat_map(|&it| action::nodes_of(it).map(move |node| (it, node)))
    {
        let timer = node.node().and_then(|node| engine::cast::<godot::classes::Timer>(&node));
        let clock = timer.filter(|it| it.is_one_shot()).and_then(|_| super::node_clocks::of(node));
        actions.extend(clock.map(|clock| Action {
            actor,
            id: node.id(),
            kind: Kind::Node(node, clock),
        }));
    }
    actions
}

/// Finishes the wanted actions of play. Returns the actors that had any.
pub(super) fn finish(actors: &[Key], is_wanted: impl Fn(&Action) -> bool) -> FxHashSet<Key> {
    let select = |found| Vec::from_iter(of_play(found).into_iter().filter(&is_wanted));
    in_order(actors, select, Action::finish)
}

/// Has `finish` end the actions that `select` keeps, and those that they start, for up to [`SHORT`]
/// seconds of game time. Returns the actors that had any.
pub(super) fn in_order(
    actors: &[Key],
    select: impl Fn(Vec<Action>) -> Vec<Action>,
    finish: impl Fn(&Action),
) -> FxHashSet<Key> {
    let (mut agenda, mut listed) = (Agenda::default(), FxHashSet::default());
    let (mut finished, mut bodies) = (FxHashSet::default(), UnsyncedBodies::default());
    let (mut moved_on, mut since, _guard) = (Vec::new(), Birth::default(), Guard::new());
    loop {
        let mut list = |found: Vec<Action>, agenda: &mut Agenda<_>| {
            for action in select(found).into_iter().filter(|it| action::is_in_play(it.actor)) {
                let object = action.finished_object();
                if let Some(left) = action.seconds_left().filter(|_| !listed.contains(&object))
                    && agenda.add((action, object), left)
                {
                    listed.insert(object);
                }
            }
        };
        list(action::find_since(&moved_on, Reach::Present, since), &mut agenda);
        // One actor's action may have started another's.
        if agenda.is_empty() {
            list(action::find(actors, Reach::Present), &mut agenda);
        }
        if agenda.is_empty() {
            return finished;
        }
        (moved_on, since) = (Vec::new(), Birth::now());
        for (action, object) in agenda.take_next() {
            listed.remove(&object);
            // An actor that has freed itself would not have lived to see its other actions end.
            if action::is_in_play(action.actor) && action.seconds_left().is_some() {
                if finished.insert(action.actor) {
                    bodies.add_those_of(action.actor);
                }
                moved_on.push(action.actor);
                finish(&action);
            }
        }
        moved_on.sort_unstable();
        moved_on.dedup();
    }
}

/// A tween that a save can hold plays on undisturbed, unless it may be a death that a load would undo.
fn holds_up_save(action: &Action) -> bool {
    match &action.kind {
        Kind::Tween(tween) => {
            super::can_be_undone(action.actor) || recorded::record(action.actor, tween).is_none()
        }
        _ => true,
    }
}

/// Those of the actions that [`finish`] would begin with.
pub(super) fn short(actions: Vec<Action>) -> Vec<Action> {
    let mut actions = of_play(actions);
    actions.retain(|it| {
        it.seconds_left().is_some_and(|left| left <= SHORT) && action::is_in_play(it.actor)
    });
    actions
}

/// Those of these actors whose actions a save would have to finish.
pub fn busy(actors: &[Key]) -> Vec<Key> {
    let actions = short(action::find(actors, Reach::Present)).into_iter().filter(holds_up_save);
    FxHashSet::from_iter(actions.map(|it| it.actor)).into_iter().collect()
}

/// Has `take` take a save of these actors, with `finishes` after their short actions have ended.
pub fn settled<T: 'static>(actors: Vec<Key>, finishes: bool, take: impl Fn() -> T + 'static) -> T {
    let finishes = finishes && !is_finishing();
    take_finished();
    if from_set_up::only_plays(action::find(&actors, Reach::Present)).is_empty() {
        return replay::while_saving(|| remains::reading(&actors, Left::Nothing, take));
    }
    let (actors, left) = (Rc::new(actors), if finishes { Left::Long } else { Left::All });
    let covered = actors.clone();
    let take = Rc::new(move || replay::while_saving(|| remains::reading(&covered, left, &take)));
    let early = Rc::new(RefCell::new(None));
    if finishes {
        let scene = engine::current_scene();
        let (early, take) = (early.clone(), take.clone());
        let take_early: Rc<dyn Fn()> = Rc::new(move || drop(early.replace(Some(take()))));
        let save = scene.map(|scene| (scene.instance_id(), take_early));
        runtime().actions.finishing.with(|finishing| finishing.save = save);
        if !finish(&actors, holds_up_save).is_empty() {
            runtime().actions.finishing.with(|it| it.finished = actors.to_vec());
        }
        drop(runtime().actions.finishing.with(|finishing| finishing.save.take()));
    }
    early.take().unwrap_or_else(|| take())
}

/// The actors of the last call of [`settled`], if that has finished any action.
pub fn take_finished() -> Vec<Key> {
    runtime().actions.finishing.with(|it| std::mem::take(&mut it.finished))
}

/// Call as a level starts to leave. If a finishing action is changing the scene, this is the last
/// moment at which the save can have it.
pub(super) fn take_save_of(level: InstanceId) {
    let save = runtime().actions.finishing.with(|it| it.save.take_if(|(scene, _)| *scene == level));
    if let Some((_, take)) = save {
        take();
    }
}
