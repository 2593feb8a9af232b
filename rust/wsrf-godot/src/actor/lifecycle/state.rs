//! Reads an actor's present state, and stores it for the actor's return.

use crate::actor::actions::remains;
use crate::engine::{self, Diagnostics};
use crate::refs::connection::Connection;
use crate::world::{self, ActorData, Anchor, Held, Place, Record, State, View};
use godot::obj::InstanceId;
use std::rc::Rc;
use wsrf_core::life::Stage;
use wsrf_core::{Key, Mode, Target};

pub fn overruled(saved: Mode, authored: Mode) -> String {
    format!(
        "it was saved in the persistence mode {saved:?} but is authored as {authored:?}, and the authored mode wins"
    )
}

/// `None` if the record has no nodes.
pub fn stage(key: Key) -> Option<Stage> {
    world::record(key, |record| record.life().stage())?
}

/// The state that the actor's nodes have now. `None` if it has no nodes or no baseline.
///
/// An actor that is in the middle of leaving gives the state that it had in the tree, because its
/// scripts can no longer use the tree.
pub fn present(key: Key, diagnostics: &mut Diagnostics) -> Option<State> {
    super::pause::resume(key);
    let (view, index, exit_state) = world::with(|world| {
        let record = world.records.get(key)?;
        let exit_state = world.departures.exit_state(key).cloned();
        Some((View::of(record, Target::Baseline)?, record.data.index, exit_state))
    })?;
    let has_left = || view.nodes.state.node().is_none_or(|state| !state.is_inside_tree());
    exit_state
        .filter(|_| has_left())
        .or_else(|| {
            let mut state = remains::complete(key, diagnostics, |diagnostics| {
                let mut delta = view.first.baseline.diff(diagnostics);
                if world::is(key, Record::is_implicit) {
                    crate::actor::implicit::pause_menus::shut(&view.first.baseline, &mut delta);
                }
                let added = super::added_nodes::capture(&view, diagnostics);
                let late = crate::actor::actions::Late::of(key, &view.first.baseline);
                let excess = diagnostics.excess.as_deref().map(Box::from);
                let tweens =
                    crate::actor::actions::replay::records(key, &view.first.baseline, &delta);
                State {
                    delta,
                    place: present_place(&view, index),
                    added,
                    late,
                    excess,
                    tweens,
                    ..State::default()
                }
            });
            let to_others = super::ties::connections(key);
            to_others.iter().for_each(Connection::locate);
            state.delta.connected.extend(to_others);
            Some(state)
        })
        .map(|state| {
            // One that is out of the tree along with a node above it stays under that.
            let is_alone = |it: &Record| it.life().left() == Some(wsrf_core::Left::Alone);
            State { is_detached: world::is(key, |it| is_put_away(it) && is_alone(it)), ..state }
        })
}

/// A player that is out of the tree is between two levels, and any other actor is put away.
fn is_put_away(record: &Record) -> bool {
    record.presence() == wsrf_core::Presence::Detached
        && record.policy().on_return != wsrf_core::OnReturn::WherePlaced
        && !super::moving::is_global(record)
}

/// `None` if the actor stands where it did in its first baseline. `index` is the last one known to
/// be in order.
fn present_place(view: &View, index: i32) -> Option<Place> {
    let (first, home, actor) = (view.first.home.as_ref()?, view.place()?, view.nodes.actor);
    let parent = actor.parent_status()?.parent.unwrap_or(home.parent.id());
    let stays = parent == home.parent.id();
    let mut moved = None;
    if !stays
        || home.parent.is_order_known()
        || actor.index()? != index
        || !actor.is_named(&home.name)
    {
        let (name, parent) = (actor.node()?.get_name(), engine::node(parent)?);
        let now = if stays { 0 } else { actor.index()? };
        moved = Some(world::with(|world| {
            let anchor = if stays { home.parent.clone() } else { Anchor::of(world, &parent) };
            let rank = if stays {
                anchor.reordered(world, &parent, actor.id()).unwrap_or(home.rank)
            } else {
                // Under another parent it has no rank, so it goes after all that have one.
                f64::from(i32::MAX) + f64::from(now)
            };
            let owner = home.owner.clone().filter(|_| stays || actor.owner().is_some());
            Place { parent: anchor, owner, name, rank }
        }));
    }
    let is_first = |place: &Place| {
        place.parent.id() == first.parent.id()
            && place.name == first.name
            && place.rank == first.rank
    };
    Some(moved.as_ref().unwrap_or(home)).filter(|place| !is_first(place)).cloned()
}

/// Call before many actors are read. If the game has reordered some siblings, they all get new
/// ranks, even those that stand where they did.
pub fn notice_reordering(actors: &[Key]) {
    world::with(|world| {
        for record in actors.iter().filter_map(|&key| world.records.get(key)) {
            if let (Some(nodes), Some(home)) = (record.nodes(), record.data.home())
                && nodes.actor.index() != Some(record.data.index)
                && let Some(parent) = engine::node(home.parent.id())
            {
                home.parent.reordered(world, &parent, nodes.actor.id());
            }
        }
    });
}

/// `None` stands for the first baseline, and costs no memory.
pub(super) fn unless_empty(state: State) -> Option<Rc<State>> {
    let is_empty = state.delta.is_empty()
        && state.place.is_none()
        && state.added.is_empty()
        && state.tweens.is_empty()
        && state.late.is_none()
        && !state.is_detached
        && state.excess.is_none();
    (!is_empty).then(|| Rc::new(state))
}

/// `None` also if the nodes never got the state that was stored before, which then stays.
fn read_for_storing(key: Key) -> Option<(State, Diagnostics)> {
    if !world::is(key, |record| record.is_readable()) {
        return None;
    }
    let mut diagnostics = Diagnostics::default();
    present(key, &mut diagnostics).map(|state| (state, diagnostics))
}

/// Reads the actor while it is still in the tree, in case [`store`] turns out to need that.
/// `listeners` are connections from it that its return has to make again.
pub(super) fn take_exit_state(key: Key, listeners: Vec<Connection>) {
    if let Some((mut state, diagnostics)) = read_for_storing(key) {
        state.delta.connected.extend(listeners);
        world::with(|world| world.departures.set_exit_state(key, state, diagnostics));
    }
}

/// Stores the present state for the actor's return.
pub fn store(key: Key) {
    let exit_state = world::with(|world| world.departures.take_exit_state(key));
    let found = exit_state.map(Held::into_inner).or_else(|| read_for_storing(key));
    if let Some((state, diagnostics)) = found {
        let state = unless_empty(state);
        world::data(key, |data| data.stored_state.set(state.clone()));
        diagnostics.log(|| world::label(key));
    }
}

/// Call as a level leaves, for the actors that the game had taken out of it.
pub(super) fn note_put_away(members: &[Key], root: InstanceId) {
    let is_due = |it: &Record| {
        is_put_away(it)
            && !it.is_implicit()
            && it.outlives_its_node()
            && it.nodes().is_some_and(|it| it.state.is_alive())
    };
    for &key in members.iter().filter(|&&key| world::is(key, is_due)) {
        let mut held = Held::<Option<_>>::default();
        held.set(read_for_storing(key).and_then(|(state, _)| unless_empty(state)));
        world::with(|world| world.put_away.insert(key, (root, held)));
    }
}

/// Makes the stored state return at the baseline's place.
pub fn use_baseline_place(data: &mut ActorData) {
    if let (Some(stored), Some(first)) = (data.stored_state.get_mut(), &*data.first) {
        let home = data.replaced_baseline.as_deref().cloned().unwrap_or_default();
        let stored = Rc::make_mut(stored);
        stored.delta.take_placement_from(&first.baseline, &home.delta);
        stored.place = home.place;
    }
}

/// Makes the stored state return where the level has put the actor.
pub fn use_first_place(data: &mut ActorData) {
    if let (Some(stored), Some(first)) = (data.stored_state.get_mut(), &*data.first) {
        let stored = Rc::make_mut(stored);
        stored.delta.take_placement_from(&first.baseline, &Default::default());
        stored.place = None;
    }
}

/// Whether [`mark_restored`] has nothing to clear.
pub fn is_marked_restored(record: &Record) -> bool {
    let is_due = record.is_destroyed() || record.is_imported() || record.pending_reason().is_some();
    !is_due && record.life().stage() == Some(Stage::Current) && record.data.stored_state.is_none()
}

/// The actor's nodes have the state that they were due.
pub fn mark_restored(key: Key) {
    world::with(|world| {
        world.records.mark_restored(key);
        let Some(world::Record { data, .. }) = world.records.get_mut(key) else {
            return;
        };
        if let Some(stored) = &*data.stored_state {
            if stored.place.is_some() || stored.is_detached {
                // The next reset must not take this place for the baseline's.
                data.index = -1;
            }
            data.stored_state.clear();
        }
        data.take(|extra| &mut extra.pending_request);
    });
}
