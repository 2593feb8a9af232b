//! Watches the set-up of one actor or one level: what it rolls, what it writes, and what it spawns.

use crate::actor::lifecycle::baseline;
use crate::actor::lifecycle::ties::first_wave;
use crate::engine::Birth;
use crate::state::capture::Delta;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wsrf_core::Target;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::{ContainerId, Key};

use super::bracket::{Bracket, Edge, Stretch};
use super::dice::{Roll, Turn};
use crate::engine::{self, name};
use crate::runtime::runtime;
use crate::state::capture::{Glance, Written};
use crate::world;

#[derive(Default)]
pub struct Running {
    /// The actors whose set-up is running, the innermost last.
    actors: Vec<Rc<Spawner>>,
    /// When the set-up of a level has spawned each actor of a kind.
    by_level: FxHashMap<(InstanceId, String), Vec<Birth>>,
    /// What each actor's set-up has written, until the actor is accepted.
    written: engine::IdMap<Written>,
    /// The values that dead actors had before their level's `_ready`.
    glances: FxHashMap<InstanceId, Glance>,
}

struct Spawner {
    id: wsrf_core::StableId,
    node: InstanceId,
    counts: RefCell<FxHashMap<String, u32>>,
}

fn with<T>(work: impl FnOnce(&mut Running) -> T) -> T {
    runtime().set_up.running.with(work)
}

/// Nodes get ready children first, so this is the one whose `ready` comes just before the first
/// `_ready` in `node`. `None` if there is none to come.
fn ready_before(node: &Gd<Node>) -> Option<Gd<Node>> {
    let mut way_up = engine::ancestry(node)
        .map_while(|it| Some((it.get_parent().filter(|up| !up.is_node_ready())?, it)));
    let before = way_up.find_map(|(parent, child)| {
        let index = child.get_index_ex().include_internal(true).done();
        (index > 0).then(|| parent.get_child_ex(index - 1).include_internal(true).done())?
    });
    before.filter(|it| !it.is_node_ready())
}

/// Has `work` called at the edges of the node's `_ready`s, as stretch 0, and of the calls that those
/// defer, as stretch 1.
fn enclose(node: &Gd<Node>, work: impl Fn(usize, Edge) + 'static) {
    let (work, deferred) = (Rc::new(work), Rc::new(RefCell::new(None)));
    let (at_start, bracket) = (work.clone(), deferred.clone());
    let start = move || {
        let work = at_start.clone();
        work(0, Edge::Start);
        bracket.replace(Some(Bracket::open(Stretch::Deferred, move |edge| work(1, edge))));
    };
    match ready_before(node) {
        Some(before) => engine::once(&before, name!("ready"), start),
        None => start(),
    }
    engine::once(node, name!("ready"), move || {
        if let Some(bracket) = deferred.take() {
            bracket.close();
            work(0, Edge::End);
        }
    });
}

/// Call when an actor that has scripts has entered and has its record, before its `_ready`.
pub(super) fn watch_actor(actor: &Gd<Node>, key: Key) {
    let found = world::record(key, |it| {
        it.data.setting_up = Some(actor.instance_id());
        (it.id(), it.is_placed() || !it.is_resettable())
    });
    let Some((id, comes_again)) = found else {
        return;
    };
    let (node, spawner) = (
        actor.instance_id(),
        Rc::new(Spawner { id, node: actor.instance_id(), counts: RefCell::default() }),
    );
    let (turn, glance, before) = (Cell::new(None), RefCell::new(None), RefCell::new(None));
    let look = move || engine::node(node).map(|actor| Glance::of(&actor));
    if !super::is_under_ready(actor) {
        super::callers::watch(actor);
    }
    // No set-up spawns any other actor again, so nothing of that one's own has to repeat.
    enclose(actor, move |stretch, edge| match edge {
        Edge::Start => {
            with(|running| running.actors.push(spawner.clone()));
            if stretch == 1 {
                engine::free_if_discarded(node);
                super::callers::note_deferred(node, 0);
                before.replace(begin_late(key, node));
            }
            if comes_again {
                glance.replace((stretch == 0).then(look).flatten());
                turn.set(Turn::begin(
                    world::data(key, |data| data.extra()?.rolls[stretch]).flatten(),
                ));
            }
        }
        Edge::End => {
            with(|running| running.actors.retain(|it| !Rc::ptr_eq(it, &spawner)));
            if stretch == 1 {
                super::callers::note_deferred(node, 1);
                world::data(key, |data| data.setting_up.take_if(|it| *it == node));
            }
            if let Some((before, view)) =
                before.take().and_then(|it| Some((it, world::view(key, Target::Baseline)?)))
            {
                baseline::join_deferred(key, view.first.baseline.written_since(&before));
            }
            if let Some(roll) = turn.take().and_then(Turn::end) {
                world::data(key, |data| data.extra_mut().rolls[stretch] = Some(roll));
            }
            if stretch == 0 && super::dead::is_muted(node) {
                let glance = look();
                with(|running| running.glances.extend(glance.map(|it| (node, it))));
            } else if let Some(written) = glance.take().map(|it| it.written_since()) {
                with(|running| running.written.insert(node, written));
            }
        }
    });
}

/// Call as the actor's deferred calls start. An operation or a departure in its first frame has had
/// it accepted before them. Returns the state that it has now, if what they write must join its
/// baseline.
fn begin_late(key: Key, node: InstanceId) -> Option<Delta> {
    // A baseline that an earlier copy left incomplete cannot wait for one that is kept off the tree.
    let is_kept_off_tree = |it: &world::Record| {
        let is_early = it.data.extra().is_some_and(|it| it.early_baseline.is_some());
        is_early
            && it.presence() == wsrf_core::Presence::StreamedOut
            && it.nodes().is_some_and(|it| it.actor.id() == node)
            && !engine::is_dying(node)
    };
    if world::is(key, is_kept_off_tree) {
        baseline::take_again(key);
    }
    let (completes, is_absent) = world::with(|world| {
        let record = world
            .records
            .get_mut(key)
            .filter(|it| it.nodes().is_some_and(|it| it.actor.id() == node))?;
        let (is_loaded, early) = (
            record.presence() == wsrf_core::Presence::Loaded,
            record.data.extra().and_then(|it| it.early_baseline),
        );
        if is_loaded {
            record.data.take(|extra| &mut extra.early_baseline);
        }
        // A copy that is yet to be accepted has another baseline taken if this one does not fit.
        if record.is_entering() && is_loaded && early != Some(node) {
            return None;
        }
        let is_absent = record.due() == wsrf_core::Return::TakeOut || !is_loaded;
        Some((early.is_some_and(|early| early == node || !record.is_entering()), is_absent))
    })?;
    let view = world::view(key, Target::Baseline)?;
    world::with(|world| world.arrivals.note_respawn(key));
    world::data(key, |data| data.extra_mut().wave.is_late |= completes || is_absent);
    // An earlier copy may have shown what they write, and this one has been given that as its state.
    let is_known =
        world::is(key, |it| it.data.extra().is_some_and(|it| it.deferred_writes.is_some()))
            && world::with(|world| first_wave::has_wave(world, key));
    (completes && !is_known).then(|| view.first.baseline.diff_for_joining())
}

/// Call when a container's root enters the tree. Only a load repeats what its set-up rolled.
pub(super) fn watch_level(root: &Gd<Node>, level: ContainerId) {
    let turn = Cell::new(None);
    let earlier = move |stretch: usize| -> Option<Roll> {
        world::with(|world| world.containers.saved(level)?.rolls[stretch])
    };
    enclose(root, move |stretch, edge| match edge {
        Edge::Start => turn.set(Turn::begin(earlier(stretch))),
        Edge::End => {
            let roll = turn.take().and_then(Turn::end);
            world::with(|world| world.containers.get_mut(level).map(|it| it.rolls[stretch] = roll));
        }
    });
}

/// What the actor's own `_ready`s have written, or what others have to a dead one since.
pub fn take_written(actor: InstanceId) -> Option<Written> {
    let (written, glance) =
        with(|running| (running.written.remove(&actor), running.glances.remove(&actor)));
    written.or_else(|| Some(glance?.written_since()))
}

/// Undoes [`take_written`].
pub fn put_back_written(actor: Option<engine::Handle>, written: Written) {
    with(|running| running.written.extend(actor.map(|actor| (actor.id(), written))));
}

/// The name that an actor of this kind gets from the set-up that spawns it, if any is running. The
/// next copy of that set-up gives the same name. `level` is the root of a level in its first frame.
pub fn name_for_spawn(kind: &str, level: Option<InstanceId>) -> Option<String> {
    with(|running| match running.actors.last() {
        Some(spawner) => {
            let mut counts = spawner.counts.borrow_mut();
            let count = counts.entry(kind.to_owned()).or_default();
            Some(name(&spawner.id.to_string(), kind, std::mem::replace(count, *count + 1) as usize))
        }
        None => {
            let earlier = running.by_level.entry((level?, kind.to_owned())).or_default();
            earlier.push(Birth::now());
            Some(name("level", kind, earlier.len() - 1))
        }
    })
}

/// The name of an actor that the level's set-up has spawned before `moment`, counted from the last.
pub fn name_before(level: InstanceId, kind: &str, moment: Birth, back: usize) -> Option<String> {
    let count = with(|running| {
        Some(running.by_level.get(&(level, kind.to_owned()))?.partition_point(|&it| it < moment))
    })?;
    Some(name("level", kind, count.checked_sub(back + 1)?))
}

fn name(spawner: &str, kind: &str, number: usize) -> String {
    format!("{SPAWNED}{spawner}@{kind}@{number}")
}

/// The start of each name that [`name_for_spawn`] gives.
pub const SPAWNED: &str = "@set_up@";

/// The actor whose set-up is running, and how many of this kind it has spawned.
pub fn spawning(kind: &str) -> Option<(wsrf_core::StableId, u32)> {
    with(|running| {
        running.actors.last().map(|it| (it.id, it.counts.borrow().get(kind).copied().unwrap_or(0)))
    })
}

/// Whether the running set-up is the deferred rest of an actor that WSRF has taken out meanwhile.
pub fn is_spawner_discarded() -> bool {
    with(|running| running.actors.last().map(|it| it.node)).is_some_and(engine::is_discarded)
}

/// Call once the frame's actors have been accepted.
pub fn end_all() {
    // A function that a level's set-up has called in an actor may be called again at any time.
    let mut ended = runtime().set_up.running.take();
    ended.by_level.retain(|(root, _), _| root.lookup_validity());
    with(|running| running.by_level = std::mem::take(&mut ended.by_level));
    super::dice::take_back();
}
