//! A save waits for a good moment, takes the world, and is then encoded and written by the worker.

use super::head::{self, Description};
use super::storage::{self, SavePath};
use super::worker::Worker;
use super::{SaveError, is_world_changing, with};
use crate::engine::{self, diagnostics, name};
use crate::ops::reset::scheduler;
use crate::{actor::actions, actor::lifecycle, events, save};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, TryRecvError};
use wsrf_core::{Key, snapshot};

/// What the game asked `save_game` for.
pub struct SaveRequest {
    pub path: SavePath,
    pub include_resettable: bool,
    pub description: Description,
    /// In seconds.
    pub max_wait: f64,
}

/// How a save ended.
pub struct SaveOutcome {
    pub result: Result<(), SaveError>,
    pub warnings: Vec<String>,
}

type OnEnd = Box<dyn FnOnce(SaveOutcome)>;

/// A save that has not taken the world yet.
struct Waiting {
    request: SaveRequest,
    on_end: OnEnd,
    /// The clock's time at which it stops waiting for busy actors.
    deadline: f64,
    /// The scene that it is a save of. It has none while it waits for a load or a change of scene.
    scene: Option<Scene>,
    /// The actors that were busy when it last looked.
    busy: Vec<Key>,
}

/// A save that has taken the world, and waits for what its finished actions have deferred.
struct Taken {
    request: SaveRequest,
    /// `None` if the world was in the middle of a change.
    world: Rc<RefCell<Option<(snapshot::Snapshot, snapshot::Head)>>>,
    warnings: Vec<String>,
    on_end: OnEnd,
}

/// A save that the worker has been given.
struct Writing {
    result: Receiver<Result<(), SaveError>>,
    warnings: Vec<String>,
    on_end: OnEnd,
}

#[derive(PartialEq)]
struct Scene {
    root: InstanceId,
    path: String,
}

/// The saves that have not ended, each list in the order in which they were asked for.
#[derive(Default)]
pub(super) struct Saves {
    waiting: VecDeque<Waiting>,
    taken: Vec<Taken>,
    writing: VecDeque<Writing>,
    worker: Worker,
    watches_quit: bool,
}

/// Takes the world now if it can, or else as soon as it can. `on_end` is always called later.
pub fn save_game(request: SaveRequest, on_end: impl FnOnce(SaveOutcome) + 'static) {
    let deadline = with(|slots| slots.clock.now) + request.max_wait;
    let on_end = Box::new(on_end);
    let save = Waiting { request, on_end, deadline, scene: None, busy: Vec::new() };
    with(|slots| slots.saves.waiting.push_back(save));
    take_those_due();
    if with(|slots| !slots.saves.waiting.is_empty() || !slots.saves.taken.is_empty()) {
        watch_for_quit();
        events::schedule_flush();
    }
}

/// Takes the world and writes it, on this thread. Warnings go to the log.
pub fn save_now(path: &SavePath, include_resettable: bool) -> Result<(), SaveError> {
    if is_world_changing() {
        return Err(SaveError::Busy);
    }
    finish(|other| other.may_be(path));
    // A finishing action may change the scene.
    let head = head::now(&current_scene().map(|scene| scene.path).unwrap_or_default());
    let (snapshot, warnings) = save::take_snapshot(include_resettable, true);
    warnings.iter().for_each(diagnostics::warn);
    storage::write(path, &snapshot::encode_with_head(&snapshot, &head)?)
}

pub(super) fn advance() {
    take_those_due();
    report_finished();
}

/// Ends the wait of the saves to the chosen paths, and returns when the worker has no work left.
pub(super) fn finish(is_chosen: impl Fn(&SavePath) -> bool) {
    take_chosen(is_chosen, usize::MAX);
    write_taken();
    with(|slots| slots.saves.worker.wait());
}

/// Tells the game about the saves that the worker has finished.
pub(super) fn report_finished() {
    let next = |saves: &mut Saves| {
        let result = match saves.writing.front()?.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(SaveError::Panic),
        };
        Some((saves.writing.pop_front()?, result))
    };
    // A listener may save again, and that save is left for a later frame.
    for _ in 0..with(|slots| slots.saves.writing.len()) {
        let Some((Writing { warnings, on_end, .. }, result)) = with(|slots| next(&mut slots.saves))
        else {
            return;
        };
        on_end(SaveOutcome { result, warnings });
    }
}

fn take_those_due() {
    if with(|slots| slots.saves.waiting.is_empty() || slots.loads.is_under_way()) {
        return;
    }
    let scene = current_scene();
    // Between `change_scene_to_file()` and the end of that frame there is no current scene.
    let is_changing_scene = scene.is_none() && with(|slots| slots.had_scene);
    let can_take = !is_changing_scene && !scheduler::must_wait(true) && !is_world_changing();
    let mut at = 0;
    while let Some(mut save) = with(|slots| slots.saves.waiting.remove(at)) {
        save.scene = save.scene.or_else(current_scene);
        if can_take && save.is_due() {
            // An earlier save to this path must not land after this one.
            at -= take_chosen(|other| other.may_be(&save.request.path), at);
            save.take();
        } else {
            with(|slots| slots.saves.waiting.insert(at.min(slots.saves.waiting.len()), save));
            at += 1;
        }
    }
}

/// Ends the wait of the chosen ones among the first `count` saves. Returns how many those were.
fn take_chosen(is_chosen: impl Fn(&SavePath) -> bool, count: usize) -> usize {
    let chosen: Vec<_> = with(|slots| {
        let all = std::mem::take(&mut slots.saves.waiting).into_iter().enumerate();
        let (chosen, others): (_, Vec<_>) =
            all.partition(|(at, save)| *at < count && is_chosen(&save.request.path));
        slots.saves.waiting.extend(others.into_iter().map(|(_, save)| save));
        chosen
    });
    let taken = chosen.len();
    chosen.into_iter().for_each(|(_, save)| save.take());
    taken
}

impl Waiting {
    /// Also brings its list of busy actors up to date.
    fn is_due(&mut self) -> bool {
        // Once the game has left the scene, waiting would only mix two moments in one save.
        let is_over =
            with(|slots| slots.clock.now) >= self.deadline || self.scene != current_scene();
        if is_over || engine::tree().is_some_and(|tree| tree.is_paused()) {
            return true;
        }
        // Looking at all actors is slow, so that waits until the known ones have finished.
        self.busy = actions::busy(&self.busy);
        if self.busy.is_empty() {
            self.busy = actions::busy(&save::covered(self.request.include_resettable));
        }
        self.busy.is_empty()
    }

    /// Takes the world as it is, and leaves the rest to the worker.
    fn take(self) {
        let Self { request, on_end, scene, .. } = self;
        let (world, mut warnings) = (Rc::new(RefCell::new(None)), Vec::new());
        let take = || {
            lifecycle::update_records();
            let scene = scene.or_else(current_scene).map(|scene| scene.path);
            let (snapshot, found) = save::take_snapshot(request.include_resettable, true);
            warnings = found;
            world.replace(Some((snapshot, head::now(&scene.unwrap_or_default()))));
            actions::take_finished()
        };
        let taken = world.clone();
        let has_to_wait = !is_world_changing()
            && actions::deferred_calls::watch(take, move |actors| {
                taken
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|(snapshot, _)| save::add_deferred_writes(snapshot, actors));
                write_taken();
            });
        let is_first = with(|slots| {
            slots.saves.taken.push(Taken { request, world, warnings, on_end });
            slots.saves.taken.len() == 1
        });
        if is_first && !has_to_wait {
            write_taken();
        }
    }
}

fn write_taken() {
    for Taken { request, world, warnings, on_end } in
        with(|slots| std::mem::take(&mut slots.saves.taken))
    {
        let (SaveRequest { path, description, .. }, taken) = (request, world.take());
        let write = move || {
            let (snapshot, head) = taken.ok_or(SaveError::Busy)?;
            storage::write(
                &path,
                &snapshot::encode_with_head(&snapshot, &description.complete(head))?,
            )
        };
        with(|slots| {
            let result = slots.saves.worker.run(write);
            slots.saves.writing.push_back(Writing { result, warnings, on_end });
        });
    }
}

fn current_scene() -> Option<Scene> {
    let root = engine::tree()?.get_current_scene()?;
    Some(Scene { root: root.instance_id(), path: root.get_scene_file_path().to_string() })
}

/// The engine has no signal for quitting, and the subsystem leaves the tree after the levels do.
/// But the root's last child leaves first, while the world is still whole.
fn watch_for_quit() {
    if with(|slots| std::mem::replace(&mut slots.saves.watches_quit, true)) {
        return;
    }
    let add = |_: &[&Variant]| {
        let root = engine::tree().and_then(|tree| tree.get_root());
        if let Some(mut root) = root.filter(|root| root.is_inside_tree()) {
            let mut last = Node::new_alloc();
            last.set_name("WsrfQuitWatcher");
            engine::once(&last, name!("tree_exiting"), || {
                with(|slots| slots.saves.watches_quit = false);
                super::finish_saves();
            });
            root.add_child_ex(&last).internal(InternalMode::BACK).done();
        }
    };
    // The root refuses a child while another one is getting ready.
    Callable::from_fn("WSRF", add).call_deferred(&[]);
}
