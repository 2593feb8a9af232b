//! Reads an actor's present state, and stores it for the actor's return.

use crate::actor::actions::remains;
use crate::engine::{self, Diagnostics};
use crate::refs::connection::Connection;
use crate::tools::missed::{self, Occasion};
use crate::world::{self, ActorData, Anchor, Held, Place, Record, State, View};
use std::rc::Rc;
use wsrf_core::life::Stage;
use wsrf_core::set_up::Fault;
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
    exit_state.filter(|_| has_left()).or_else(|| {
        let mut state = remains::complete(key, diagnostics, |diagnostics| {
            let delta = view.first.baseline.diff(diagnostics);
            let added = super::added_nodes::capture(&view, diagnostics);
            State { delta, place: present_place(&view, index), added, tweens: Vec::new() }
        });
        let to_others = super::ties::connections(key);
        to_others.iter().for_each(Connection::locate);
        state.delta.connected.extend(to_others);
        Some(state)
    })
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
            Place { parent: anchor, owner: home.owner.clone(), name, rank }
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
        && state.tweens.is_empty();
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
pub(super) fn take_exit_state(key: Key) {
    if let Some((state, diagnostics)) = read_for_storing(key) {
        world::with(|world| world.departures.set_exit_state(key, state, diagnostics));
    }
}

/// Warns of the state that the actor loses now, in a run from the editor.
pub fn check_missed(key: Key, occasion: Occasion) {
    if missed::is_on() {
        let actor = world::nodes(key).map(|nodes| nodes.actor.id());
        missed::check(occasion, actor);
        if let Some(actor) = actor.filter(|_| world::returns_as_left(key)) {
            missed::check_connections(actor, occasion);
        }
        let is_placed = world::is(key, |record| record.is_placed());
        if let Some(actor) = actor.filter(|_| occasion == Occasion::Save && is_placed) {
            missed::check_set_up(actor, Fault::Rolled);
        }
    }
}

/// Stores the present state for the actor's return.
pub fn store(key: Key) {
    let exit_state = world::with(|world| world.departures.take_exit_state(key));
    let found = exit_state.map(Held::into_inner).or_else(|| read_for_storing(key));
    if let Some((state, diagnostics)) = found {
        let state = unless_empty(state);
        world::data(key, |data| data.stored_state.set(state.clone()));
        check_missed(key, Occasion::Departure);
        diagnostics.log(|| world::label(key));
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
            if stored.place.is_some() {
                // The next reset must not take this place for the baseline's.
                data.index = -1;
            }
            data.stored_state.clear();
        }
        data.take(|extra| &mut extra.pending_request);
    });
}
