//! A save waits for a good moment, takes the world, and is then handed over to be written.

use super::head::{self, Description};
use super::storage::SavePath;
use super::turns::{self, Ticket};
use super::writing::{self, OnEnd, SaveOutcome};
use super::{SaveError, is_world_changing, with};
use crate::actor::actions::deferred_calls::Finished;
use crate::engine::{self, name};
use crate::ops::reset::scheduler;
use crate::{actor::actions, actor::lifecycle, events, save};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use wsrf_core::snapshot::Encryption;
use wsrf_core::{Key, snapshot};

/// What the game asked `save_game` for.
pub struct SaveRequest {
    pub path: SavePath,
    pub include_resettable: bool,
    pub description: Description,
    pub encryption: Encryption,
    /// In seconds.
    pub max_wait: f64,
}

/// What a save has taken. Deferred calls may still add to it.
type World = Rc<RefCell<Result<(snapshot::Taken, snapshot::Head), SaveError>>>;

/// A save that has not taken the world yet.
struct Waiting {
    request: SaveRequest,
    on_end: OnEnd,
    ticket: Ticket,
    /// The clock's time at which it stops waiting for busy actors.
    deadline: f64,
    /// The scene that it is a save of. It has none while it waits for a load or a change of scene.
    scene: Option<Scene>,
    /// The actors that were busy when it last looked.
    busy: Vec<Key>,
    /// The physics frame in which those were first found idle.
    idle_since: Option<u64>,
}

/// A save that has taken the world, and waits for what its finished actions have deferred.
struct Taken {
    request: SaveRequest,
    world: World,
    warnings: Vec<String>,
    on_end: OnEnd,
}

#[derive(PartialEq)]
struct Scene {
    root: InstanceId,
    path: String,
}

/// The saves that are not being written yet, each list in the order in which they were asked for.
#[derive(Default)]
pub(super) struct Saves {
    waiting: VecDeque<Waiting>,
    taken: Vec<Taken>,
    watches_quit: bool,
    /// All of this frame has run, with its timers and tweens.
    is_frame_over: bool,
    /// What listens for the next scene while any save waits.
    scene_listener: Option<Callable>,
}

/// Takes the world now if it can, or else as soon as it can. `on_end` is always called later.
pub fn save_game(request: SaveRequest, on_end: impl FnOnce(SaveOutcome) + 'static) {
    let deadline = with(|slots| slots.clock.now) + request.max_wait;
    let on_end = Box::new(on_end);
    let ticket = with(|slots| slots.turns.next_ticket());
    let save = Waiting {
        request,
        on_end,
        ticket,
        deadline,
        scene: None,
        busy: Vec::new(),
        idle_since: None,
    };
    with(|slots| slots.saves.waiting.push_back(save));
    take_those_due();
    if with(|slots| !slots.saves.waiting.is_empty() || !slots.saves.taken.is_empty()) {
        watch_for_quit();
        watch_for_scenes();
        events::schedule_flush();
    }
}

/// Takes the world and writes it, on this thread. Returns the warnings.
pub fn save_now(path: &SavePath, include_resettable: bool) -> Result<Vec<String>, SaveError> {
    let encryption = super::encryption();
    path.check_for_writing(&encryption)?;
    if is_world_changing() {
        return Err(SaveError::Busy);
    }
    finish(|other| other.may_be(path));
    // A finishing action may change the scene.
    let head = head::now(&current_scene().map(|scene| scene.path).unwrap_or_default());
    let (snapshot, warnings) = save::take_snapshot(include_resettable, true)?;
    writing::log_if_refused("save_to_file", writing::write(path, snapshot, &head, &encryption)?);
    Ok(warnings)
}

/// A load goes on with a new frame, so a save that has waited for actors is taken as one ends. In the
/// middle of one, the loaded game would have two physics steps with no `_process` between them.
pub(super) fn look_at_end_of_frame() {
    let has_any = with(|slots| slots.saves.waiting.iter().any(|save| !save.busy.is_empty()));
    let look = || {
        with(|slots| slots.saves.is_frame_over = true);
        advance();
        with(|slots| slots.saves.is_frame_over = false);
    };
    // The tree runs its timers after the nodes, then its tweens, and then the deferred calls.
    if let Some(mut timer) =
        engine::tree().filter(|_| has_any).and_then(|mut it| it.create_timer(0.0))
    {
        timer.connect(name!("timeout"), &Callable::from_fn("WSRF", move |_| engine::defer(look)));
    }
}

pub(super) fn advance() {
    take_those_due();
    watch_for_scenes();
    writing::report_finished();
}

/// Ends the wait of the saves to the chosen paths, and returns when the worker has no work left.
/// One that cannot take the world even now fails.
pub(super) fn finish(is_chosen: impl Fn(&SavePath) -> bool) {
    if !finish_if_possible(&is_chosen) {
        for save in remove_chosen(|save| is_chosen(&save.request.path)) {
            save.hand_over(Rc::new(Err(SaveError::Busy).into()), Vec::new());
        }
        write_taken();
        writing::wait();
    }
}

/// As [`finish`], but such a save goes on waiting. Returns whether there is none.
pub(super) fn finish_if_possible(is_chosen: impl Fn(&SavePath) -> bool) -> bool {
    let has_any =
        || with(|slots| slots.saves.waiting.iter().any(|save| is_chosen(&save.request.path)));
    if has_any() {
        scheduler::hurry();
    }
    if !is_world_changing() {
        remove_chosen(|save| is_chosen(&save.request.path)).into_iter().for_each(Waiting::take);
    }
    write_taken();
    writing::wait();
    !has_any()
}

/// Call just before the operation with this ticket begins.
pub(super) fn take_those_before(ticket: Ticket) {
    remove_chosen(|save| save.ticket < ticket).into_iter().for_each(Waiting::take);
}

/// Call while a scene that is about to go is still whole. Waiting any longer would mix two moments
/// in one save. The saves are written once the calls that have been deferred so far have run.
pub fn take_before_scene_leaves() {
    if turns::must_wait_for_turn() || is_world_changing() {
        return;
    }
    for save in remove_chosen(|save| save.scene.is_some()) {
        save.read_world();
        engine::defer(write_taken);
    }
}

/// Gives the saves that have just been taken what the finished actions of these actors have deferred.
pub fn add_deferred_writes(actors: &[Finished]) {
    for world in with(|slots| Vec::from_iter(slots.saves.taken.iter().map(|it| it.world.clone()))) {
        if let Ok((snapshot, _)) = &mut *world.borrow_mut() {
            save::add_deferred_writes(&mut snapshot.fresh, actors);
        }
    }
}

fn take_those_due() {
    if with(|slots| slots.saves.waiting.is_empty()) || turns::must_wait_for_turn() {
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
            let earlier = remove_chosen(|other| {
                other.ticket < save.ticket && other.request.path.may_be(&save.request.path)
            });
            at = at.saturating_sub(earlier.len());
            earlier.into_iter().for_each(Waiting::take);
            save.take();
        } else {
            with(|slots| slots.saves.waiting.insert(at.min(slots.saves.waiting.len()), save));
            at += 1;
        }
    }
}

fn remove_chosen(is_chosen: impl Fn(&Waiting) -> bool) -> VecDeque<Waiting> {
    with(|slots| {
        let (chosen, others) =
            std::mem::take(&mut slots.saves.waiting).into_iter().partition(is_chosen);
        slots.saves.waiting = others;
        chosen
    })
}

impl Waiting {
    /// Also brings its list of busy actors up to date.
    fn is_due(&mut self) -> bool {
        if !self.busy.is_empty() && !with(|slots| slots.saves.is_frame_over) {
            return false;
        }
        // Once the game has left the scene, waiting would only mix two moments in one save.
        let is_over =
            with(|slots| slots.clock.now) >= self.deadline || self.scene != current_scene();
        if is_over || engine::tree().is_some_and(|tree| tree.is_paused()) {
            return true;
        }
        // Looking at all actors is slow, so that waits until the known ones have finished.
        let still_busy = actions::busy(&self.busy);
        if still_busy.is_empty() && self.awaits_areas() {
            return false;
        }
        (self.busy, self.idle_since) = (still_busy, None);
        if self.busy.is_empty() {
            self.busy = actions::busy(&save::covered(self.request.include_resettable));
        }
        self.busy.is_empty()
    }

    /// An action often ends by switching an area on. What others hear of that is hidden in the physics
    /// server until its next step, so no save could hold it.
    fn awaits_areas(&mut self) -> bool {
        let step = godot::classes::Engine::singleton().get_physics_frames();
        !self.busy.is_empty() && *self.idle_since.get_or_insert(step) == step
    }

    /// Takes the world as it is, and leaves the rest to the worker.
    fn take(self) {
        if !self.read_world() && with(|slots| slots.saves.taken.len() == 1) {
            write_taken();
        }
    }

    /// Returns whether it has finished any action, and so is written after the deferred calls.
    fn read_world(self) -> bool {
        let (world, mut warnings) = (Rc::new(RefCell::new(Err(SaveError::Busy))), Vec::new());
        let take = || {
            lifecycle::update_records();
            let scene = self
                .scene
                .as_ref()
                .map(|it| it.path.clone())
                .or_else(|| Some(current_scene()?.path));
            let taken = save::take_snapshot(self.request.include_resettable, true).map(
                |(snapshot, found)| {
                    warnings = found;
                    (snapshot, head::now(&scene.unwrap_or_default()))
                },
            );
            *world.borrow_mut() = taken.map_err(SaveError::from);
            actions::take_finished()
        };
        let taken = world.clone();
        let has_to_wait = actions::deferred_calls::watch(take, move |actors| {
            if let Ok((snapshot, _)) = &mut *taken.borrow_mut() {
                save::add_deferred_writes(&mut snapshot.fresh, actors);
                let listeners = actions::deferred_calls::listeners_that_hear_anew(actors);
                save::add_deferred_writes(&mut snapshot.fresh, &listeners);
            }
            write_taken();
        });
        self.hand_over(world, warnings);
        has_to_wait
    }

    fn hand_over(self, world: World, warnings: Vec<String>) {
        with(|slots| {
            slots.saves.taken.push(Taken {
                request: self.request,
                world,
                warnings,
                on_end: self.on_end,
            })
        });
    }
}

fn write_taken() {
    for Taken { request, world, warnings, on_end } in
        with(|slots| std::mem::take(&mut slots.saves.taken))
    {
        let (SaveRequest { path, description, encryption, .. }, taken) =
            (request, world.replace(Err(SaveError::Busy)));
        writing::start(warnings, on_end, move || {
            let (snapshot, head) = taken?;
            writing::write(&path, snapshot, &description.complete(head), &encryption)
        });
    }
}

fn current_scene() -> Option<Scene> {
    let root = engine::current_scene()?;
    Some(Scene { root: root.instance_id(), path: root.get_scene_file_path().to_string() })
}

/// The next scene may enter before the last one leaves, and its `_ready` must not reach a save that
/// waits. So the tree's new nodes are watched for as long as any does.
fn watch_for_scenes() {
    let is_needed = with(|slots| !slots.saves.waiting.is_empty());
    let Some(mut tree) = (is_needed != with(|slots| slots.saves.scene_listener.is_some()))
        .then(engine::tree)
        .flatten()
    else {
        return;
    };
    if let Some(listener) = with(|slots| slots.saves.scene_listener.take()) {
        return tree.disconnect(name!("node_added"), &listener);
    }
    let listener = Callable::from_fn("WSRF", |arguments| {
        if arguments
            .first()
            .and_then(|it| engine::node(it.object_id_unchecked()?))
            .is_some_and(|it| is_next_scene(&it))
        {
            take_before_scene_leaves();
        }
    });
    tree.connect(name!("node_added"), &listener);
    with(|slots| slots.saves.scene_listener = Some(listener));
}

/// Whether the node enters beside the current scene, or in place of a level that is about to go.
fn is_next_scene(node: &Gd<Node>) -> bool {
    let is_scene = node.get_owner().is_none()
        && !node.get_scene_file_path().is_empty()
        && !engine::marker_index::ACTORS.has_explicit(node);
    let is_going = |world: &mut crate::world::World| {
        world
            .containers
            .iter()
            .any(|(id, it)| world.records.is_loaded(id) && engine::is_dying(it.root))
    };
    is_scene && (engine::ancestry(node).count() == 2 || crate::world::with(is_going))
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
                finish(|_| true);
            });
            root.add_child_ex(&last).internal(InternalMode::BACK).done();
        }
    };
    // The root refuses a child while another one is getting ready.
    Callable::from_fn("WSRF", add).call_deferred(&[]);
}
