//! Takes an actor's baseline, replaces it, and points it at new nodes.

use super::state;
use crate::engine::Diagnostics;
use crate::engine::raw::{self, Living};
use crate::state::capture::Change;
use crate::state::capture::Delta;
use crate::state::capture::{Baseline, Selection};
use crate::state::value::Claimant;
use crate::world::{self, Anchor, FirstBaseline, Nodes, Place, Record, StateOwner, World};
use crate::{engine::Birth, world::State};
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::Key;
use wsrf_core::Target;
use wsrf_core::life::Stage;

fn capture(key: Key, nodes: Nodes, diagnostics: &mut Diagnostics) -> Option<(Nodes, Baseline)> {
    let claimant =
        world::record(key, |it| Claimant { id: it.id(), is_again: it.data.first.is_some() });
    let blueprint = world::data(key, |data| data.blueprint.clone())?;
    let selection = Selection {
        claimant,
        is_implicit: world::is(key, Record::is_implicit),
        ..super::authored::selection(Some(nodes.state).filter(|it| it.is_alive())?)
    };
    let is_recorded = |node| blueprint.has_recorded(node);
    let baseline = Baseline::capture(&nodes.actor.node()?, &selection, is_recorded, diagnostics)?;
    crate::actor::statics::note_actor(&baseline, &selection.excluded);
    Some((nodes, baseline))
}

/// Takes the first baseline of an actor that leaves before the end of its first frame.
pub(super) fn ensure_first(key: Key) {
    if world::is(key, |record| record.is_entering()) {
        super::ties::first_wave::adopt(0);
    }
    if world::is(key, |record| record.data.first.is_none()) {
        take_first(key);
    }
}

pub(super) fn take_first(key: Key) {
    take(key, world::nodes(key), true);
}

/// As [`take_first`], for an actor that has one. Its place stays as that has it, since its rank has
/// to stay comparable with those of its siblings.
pub(super) fn take_values(key: Key) {
    take(key, world::nodes(key), false);
}

/// As [`take_first`], from other nodes than the actor's own, which it goes on having.
pub(super) fn take_from_copy(key: Key, copy: Nodes) {
    take(key, Some(copy), true);
    rebind(key, Rebind::Respawn);
}

fn take(key: Key, nodes: Option<Nodes>, with_place: bool) {
    let mut diagnostics = Diagnostics::default();
    if let Some((nodes, baseline)) = nodes.and_then(|it| capture(key, it, &mut diagnostics)) {
        // The baseline stays outside the borrow until it is stored, since dropping it may run game code.
        let mut baseline = Some(baseline);
        world::with(|world| store_first(world, (key, nodes), with_place, &mut baseline));
    }
    diagnostics.log(|| world::label(key));
}

fn store_first(
    world: &mut World,
    (key, nodes): (Key, Nodes),
    with_place: bool,
    baseline: &mut Option<Baseline>,
) {
    let Some(taken) = baseline.as_ref() else {
        return;
    };
    let home =
        nodes.actor.node().filter(|_| with_place).and_then(|actor| place_of(world, key, &actor));
    if taken.is_provisional() {
        schedule_late_read(world, key);
    }
    let own_nodes = super::added_nodes::own_nodes(world, key, taken);
    let Some(record) = world.records.get_mut(key) else {
        return;
    };
    let Some(index) = nodes.actor.index() else {
        return;
    };
    if with_place {
        (record.depth, record.data.index) =
            (home.as_ref().map_or(0, |home| home.parent.depth), index);
    }
    // An early baseline is all that tells where an actor stood that has no parent now.
    let home = home.or_else(|| record.data.first.as_ref()?.home.clone());
    let state_owner = match nodes.state.owner() {
        None => StateOwner::Nobody,
        Some(owner) if owner == nodes.actor.id() => StateOwner::Actor,
        Some(_) => StateOwner::Outer,
    };
    if let Some(baseline) = baseline.take() {
        let is_stand_in = crate::actor::set_up::dead::is_muted(nodes.actor.id());
        let first = FirstBaseline { baseline, home, state_owner, own_nodes, is_stand_in };
        record.data.first.set(Some(Rc::new(first)));
        record.data.take(|extra| &mut extra.started_tweens);
        record.data.take(|extra| &mut extra.early_baseline);
        if record.data.setting_up == Some(nodes.actor.id()) {
            record.data.extra_mut().early_baseline = record.data.setting_up;
        }
        // What joined the old baseline names that one's fields, and the new one has it anyway.
        if record.data.take(|extra| &mut extra.deferred_writes).is_some() {
            record.data.take(|extra| &mut extra.joined_baseline);
            record.data.take(|extra| &mut extra.late_writes);
        }
    }
}

pub(super) fn place_of(world: &World, key: Key, actor: &Gd<Node>) -> Option<Place> {
    let (parent, owner, index, name) = raw::look(actor, |it| {
        let parent = it.parent().filter(|_| world.root_of(key) != Some(it.id()))?;
        Some((parent.node(), it.owner().map(Living::node), it.index(), it.name()))
    })??;
    let anchor = Anchor::of(world, &parent);
    Some(Place {
        rank: anchor.rank(world, &parent, index),
        parent: anchor,
        owner: owner.map(|owner| Anchor::of(world, &owner)),
        name,
    })
}

fn schedule_late_read(world: &mut World, key: Key) {
    world.arrivals.add_late_read(key, frames());
}

fn frames() -> world::Frames {
    let engine = Engine::singleton();
    world::Frames { process: engine.get_process_frames(), physics: engine.get_physics_frames() }
}

/// Why a baseline is pointed at other nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rebind {
    Respawn,
    Reload,
    /// Some components were missing at first, and may have been added by now.
    LateRead,
}

/// Points a record's baseline at its new nodes.
pub(super) fn rebind(key: Key, cause: Rebind) {
    let only_unbound = cause == Rebind::LateRead;
    let Some((nodes, actor)) = world::nodes(key).and_then(|it| Some((it, it.actor.node()?))) else {
        return;
    };
    // It is changed where it lies, and copied only if an operation under way has it too.
    let edit = |change: &mut dyn FnMut(&mut FirstBaseline)| {
        world::data(key, |data| {
            let first = data.first.get_mut().as_mut()?;
            change(Rc::make_mut(first));
            Some(first.clone())
        })?
    };
    let mut fresh = Vec::new();
    let Some(first) = edit(&mut |first| fresh = first.baseline.rebind_nodes(&actor, only_unbound))
    else {
        return;
    };
    let mut connections = first.baseline.rebind_values(&actor, &fresh, only_unbound);
    let mut own_nodes = first.own_nodes.clone();
    if !only_unbound {
        own_nodes.rebind(&first.baseline);
    }
    // A baseline that was taken as its level was being freed has no owner, and one that was found
    // off the tree cannot be found again in another copy.
    let lacks_owner = |it: &Place| it.owner.as_ref().is_none_or(|it| it.address.is_none());
    let needs_owner = cause == Rebind::Reload && first.home.as_ref().is_some_and(lacks_owner);
    let mut owner = (needs_owner && actor.is_instance_valid())
        .then(|| actor.get_owner())
        .flatten()
        .map(|owner| world::with(|world| Anchor::of(world, &owner)));
    let late = (cause == Rebind::LateRead).then(|| first.baseline.read_late_fields());
    if !world::is(key, |it| it.data.first.as_ref().is_some_and(|it| Rc::ptr_eq(it, &first))) {
        return;
    }
    drop(first);
    let first = edit(&mut |first| {
        connections = first.baseline.finish_rebind(connections.take());
        std::mem::swap(&mut first.own_nodes, &mut own_nodes);
        first.baseline.set_late_fields(late.iter().flatten());
        if cause == Rebind::Reload {
            first.baseline.dates = [Birth::of(nodes.actor.id()), Birth::now()];
        }
        if let Some(home) = first.home.as_mut().filter(|_| owner.is_some()) {
            std::mem::swap(&mut home.owner, &mut owner);
        }
    });
    world::with(|world| {
        if !only_unbound && first.as_ref().is_some_and(|it| it.baseline.is_provisional()) {
            schedule_late_read(world, key);
        }
        let old = world
            .records
            .get_mut(key)
            .and_then(|it| it.data.take(|extra| &mut extra.respawn.old_nodes));
        if let Some(old) = old {
            crate::refs::successors::note_node(old.state.id(), nodes.state.id());
        }
    });
}

/// Completes the baselines whose nodes have had their first frame.
pub fn do_late_reads() {
    let now = || (frames(), crate::engine::tree().is_some_and(|it| it.is_paused()));
    for key in world::with(|world| world.arrivals.take_late_reads(now)) {
        if state::stage(key).is_some_and(|stage| !stage.is_entering()) {
            rebind(key, Rebind::LateRead);
        }
    }
}

/// Makes the present state the baseline.
pub fn replace(key: Key) {
    let is_ready = world::actor(key).is_some_and(|actor| actor.is_node_ready());
    match state::stage(key) {
        // The baseline that is taken at the end of the frame will do.
        Some(Stage::NeedsBaseline) if !is_ready => {}
        Some(Stage::NeedsBaseline) => {
            take_first(key);
            world::with(|world| world.records.note_early_baseline(key));
        }
        Some(Stage::NeedsBinding { keeps_values: false })
            if is_ready && super::new_set_up::is_returning(key) =>
        {
            take_again(key);
            world::data(key, |data| data.replace_baseline(None));
        }
        // A respawn's `_ready` is followed anyway.
        Some(Stage::NeedsBinding { .. }) | None => {}
        Some(_) => replace_later(key),
    }
}

/// Takes the first baseline of a new copy that has yet to be accepted.
pub fn take_again(key: Key) {
    if state::stage(key) == Some(Stage::NeedsBinding { keeps_values: false }) {
        rebind(key, Rebind::Reload);
        super::new_set_up::retake(key);
        world::with(|world| world.records.note_early_baseline(key));
    }
}

fn replace_later(key: Key) {
    let mut diagnostics = Diagnostics::default();
    if let Some(state) = state::present(key, &mut diagnostics) {
        let depth = state.place.as_ref().map(|place| place.parent.depth);
        let state = state::unless_empty(State { is_detached: false, ..state });
        world::record(key, |record| {
            record.depth = depth.unwrap_or(record.depth);
            record.data.replace_baseline(state.clone());
        });
    }
    diagnostics.log(|| world::label(key));
}

/// Adds what set-up has written after the baseline was taken. New nodes write that again by
/// themselves, so it counts only for the present ones.
/// `line` is the bit of the line that has ended.
pub fn join(key: Key, written: Delta, line: u64) {
    if !written.is_empty() {
        // A save can name a node that has died only if its place was noted while it lived.
        written.locate_nodes(|_| false);
        let mut late =
            world::data(key, |data| data.extra_mut().late_writes.clone()).unwrap_or_default();
        late.0.merge(written.clone());
        late.1 |= line;
        world::data(key, |data| data.extra_mut().late_writes.set(late.clone()));
        let old = world::data(key, |data| data.state(Target::Baseline).cloned()).flatten();
        let mut state = old.as_deref().cloned().unwrap_or_default();
        state.delta.merge(written);
        let state = Some(Rc::new(state));
        world::data(key, |data| data.extra_mut().joined_baseline.set(state.clone()));
    }
}

pub fn forget_joined(key: Key) {
    world::data(key, |data| {
        data.take(|extra| &mut extra.late_writes);
        if let Some(deferred) = data.extra().and_then(|it| it.deferred_writes.as_ref().cloned()) {
            data.extra_mut().late_writes.set((deferred, DEFERRED_LINE));
        }
        data.replace_baseline(data.replaced_baseline.clone());
    });
}

/// The deferred calls of a set-up, as a bit among its lines.
pub const DEFERRED_LINE: u64 = 1 << 63;

/// As [`join`], for the deferred calls of an actor whose first baseline came before them.
pub fn join_deferred(key: Key, written: Delta) {
    let kept = Some(&written).filter(|it| !it.is_empty());
    world::data(key, |data| data.extra_mut().deferred_writes.set(kept.cloned()));
    join(key, written, DEFERRED_LINE);
}

/// For a save's state from before some of the set-up that has joined the baseline. That will not
/// run again on top of it, so the state gets what it wrote, except where play had written.
pub fn join_to_stored(key: Key) {
    let found = world::data(key, |data| {
        let late = data.extra().map(|it| &it.late_writes).filter(|it| it.1 != 0)?;
        Some((Clone::clone(&**late), data.first.clone()?, data.stored_state.clone()))
    });
    let Some(((mut written, lines), first, stored)) = found.flatten() else {
        return;
    };
    let mut state = stored.as_deref().cloned().unwrap_or_default();
    let known = state.late.clone().unwrap_or_default();
    if lines & !known.lines == 0 {
        return;
    }
    written.changes.retain(|it| {
        let (at, field) = (it.component as usize, it.field as usize);
        let is_first = |played: &Change| {
            first.baseline.components[at].captured.value(field).matches(&played.value.to_variant())
        };
        // What a tween was in the middle of writing is not play.
        (!known.tween_times.is_empty() || state.delta.change(at, field).is_none_or(is_first))
            && !known.has(it)
    });
    // The objects that the state has win.
    let objects = std::mem::replace(&mut state.delta.objects, std::mem::take(&mut written.objects));
    state.delta.merge(Delta { objects, ..written });

    let state = Some(Rc::new(state));
    world::data(key, |data| data.stored_state.set(state.clone()));
}

/// Moves every state that the record holds by a global offset.
pub fn shift(key: Key, offset: &Variant) {
    let parent = world::with(|world| world.records.get(key)?.data.home()?.parent.node(world));
    let offset = parent
        .filter(|parent| parent.is_inside_tree())
        .and_then(|parent| in_space_of(parent, offset))
        .unwrap_or(offset.clone());
    world::data(key, |data| {
        let mut joined = data.take(|extra| &mut extra.joined_baseline);
        let Some(first) = data.first.get_mut() else {
            return;
        };
        let baseline = &mut Rc::make_mut(first).baseline;
        baseline.shift(&offset);
        let states =
            [data.replaced_baseline.get_mut(), data.stored_state.get_mut(), joined.get_mut()];
        for state in states.into_iter().flatten() {
            Rc::make_mut(state).delta.shift(baseline, &offset);
        }
        if joined.is_some() {
            data.extra_mut().joined_baseline = joined;
        }
    });
}

fn in_space_of(parent: Gd<Node>, offset: &Variant) -> Option<Variant> {
    match parent.try_cast::<Node3D>() {
        Ok(parent) => {
            let basis =
                Some(parent.get_global_basis()).filter(|basis| basis.determinant() != 0.0)?;
            Some((basis.inverse() * offset.try_to::<Vector3>().ok()?).to_variant())
        }
        Err(parent) => {
            let transform = Some(parent.try_cast::<Node2D>().ok()?.get_global_transform())
                .filter(|transform| transform.determinant() != 0.0)?;
            Some(transform.affine_inverse().basis_xform(offset.try_to().ok()?).to_variant())
        }
    }
}
