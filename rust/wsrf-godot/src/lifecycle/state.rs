//! Takes an actor's baseline and its present state.

use crate::capture::{Baseline, Selection};
use crate::engine::Diagnostics;
use crate::world::{
    self, ActorData, Anchor, Arrival, FirstBaseline, Nodes, Place, State, StateOwner, World,
};
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::{Key, Mode, Record};

pub fn overruled(saved: Mode, authored: Mode) -> String {
    format!(
        "it was saved in the persistence mode {saved:?} but is authored as {authored:?}, and the authored mode wins"
    )
}

fn capture(key: Key, diagnostics: &mut Diagnostics) -> Option<(Nodes, Baseline)> {
    let (nodes, blueprint, audit) = world::with(|world| {
        let data = &world.records.get(key)?.data;
        Some((data.nodes?, data.blueprint.clone(), world.audit))
    })?;
    let selection =
        Selection { audit, ..super::authored::settings(&nodes.state.node()?).selection };
    Some((
        nodes,
        Baseline::capture(
            &nodes.actor.node()?,
            &selection,
            |node| blueprint.has_recorded(node),
            diagnostics,
        )?,
    ))
}

pub(super) fn take_first_baseline(key: Key) {
    let mut diagnostics = Diagnostics::default();
    let old = capture(key, &mut diagnostics).and_then(|(nodes, baseline)| {
        world::with(|world| {
            let home = nodes.actor.node().and_then(|actor| place_of(world, key, &actor));
            if baseline.is_provisional() {
                schedule_late_read(world, key);
            }
            let record = world.records.get_mut(key)?;
            record.depth = home.as_ref().map_or(0, |home| home.parent.depth);
            record.data.index = nodes.actor.index()?;
            // An early baseline is all there is of where an actor stood that has no parent now.
            let home = home.or_else(|| record.data.first.as_ref()?.home.clone());
            let state_owner = match nodes.state.owner() {
                None => StateOwner::Nobody,
                Some(owner) if owner == nodes.actor.id() => StateOwner::Actor,
                Some(_) => StateOwner::Outer,
            };
            record.data.first.replace(Rc::new(FirstBaseline { baseline, home, state_owner }))
        })
    });
    drop(old);
    diagnostics.log(|| world::label(key));
}

fn place_of(world: &World, key: Key, actor: &Gd<Node>) -> Option<Place> {
    let parent = actor.get_parent().filter(|_| world.root_of(key) != Some(actor.instance_id()))?;
    let anchor = Anchor::of(world, &parent);
    Some(Place {
        rank: anchor.rank(world, &parent, actor.get_index_ex().include_internal(true).done()),
        parent: anchor,
        owner: actor.get_owner().map(|owner| Anchor::of(world, &owner)),
        name: actor.get_name(),
    })
}

fn schedule_late_read(world: &mut World, key: Key) {
    world.late_reads.push((key, Engine::singleton().get_process_frames() + 1));
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rebind {
    Respawn,
    Reload,
    /// Only the components that were missing at first.
    LateRead,
}

/// Turns a record's baseline to its new nodes.
pub(super) fn rebind(key: Key, cause: Rebind) {
    let only_unbound = cause == Rebind::LateRead;
    let taken = world::data(key, |data| {
        Some((
            data.nodes?,
            data.first.clone()?,
            [data.replaced_baseline.clone(), data.stored_state.clone()],
        ))
    });
    let Some((nodes, first_baseline, states)) = taken.flatten() else {
        return;
    };
    let (Some(actor), mut first_baseline) =
        (nodes.actor.node(), FirstBaseline::clone(&first_baseline))
    else {
        return;
    };
    let deltas: Vec<_> = states.iter().flatten().map(|state| &state.delta).collect();
    first_baseline.baseline.rebind(&actor, &deltas, only_unbound);
    match cause {
        Rebind::LateRead => first_baseline.baseline.read_late_fields(),
        Rebind::Reload => first_baseline.baseline.refresh_references(),
        Rebind::Respawn => {}
    }
    let old = world::with(|world| {
        if !only_unbound && first_baseline.baseline.is_provisional() {
            schedule_late_read(world, key);
        }
        let data = &mut world.records.get_mut(key)?.data;
        if let Some(old_nodes) = data.take(|rare| &mut rare.old_nodes) {
            crate::value::node_ref::forward(old_nodes.state.id(), nodes.state.id());
        }
        data.first.replace(Rc::new(first_baseline))
    });
    drop(old);
}

/// Completes the baselines whose nodes have had their first frame.
pub fn do_late_reads() {
    let due: Vec<_> = world::with(|world| {
        let frame =
            (!world.late_reads.is_empty()).then(|| Engine::singleton().get_process_frames());
        world.late_reads.extract_if(.., |(_, due)| Some(*due) <= frame).collect()
    });
    for (key, _) in due {
        if world::data(key, |data| data.arrival.is_none()) == Some(true) {
            rebind(key, Rebind::LateRead);
        }
    }
}

/// `None` if it has no node or no baseline.
pub fn present(key: Key, diagnostics: &mut Diagnostics) -> Option<State> {
    let (view, index) = world::data(key, |data| Some((data.view(false)?, data.index)))??;
    let delta = view.first.baseline.diff(diagnostics);
    let place = view.first.home.as_ref().and_then(|first| {
        let (actor, home) = (view.nodes.actor, view.place()?);
        let (parent, now) =
            (actor.parent_status()?.parent.unwrap_or(home.parent.id()), actor.index()?);
        let stays = parent == home.parent.id();
        let mut place = None;
        if !stays || now != index || !actor.is_named(&home.name) {
            let (node, parent) = (actor.node()?, crate::engine::node(parent)?);
            place = Some(world::with(|world| {
                let anchor = if stays { home.parent.clone() } else { Anchor::of(world, &parent) };
                let rank = if stays {
                    anchor.reordered(world, &parent, actor.id(), now)
                } else {
                    Some(f64::from(i32::MAX) + f64::from(now))
                };
                Place {
                    parent: anchor,
                    owner: home.owner.clone(),
                    name: node.get_name(),
                    rank: rank.unwrap_or(home.rank),
                }
            }));
        }
        let is_first = |place: &Place| {
            place.parent.id() == first.parent.id()
                && place.name == first.name
                && place.rank == first.rank
        };
        Some(place.as_ref().unwrap_or(home)).filter(|place| !is_first(place)).cloned()
    });
    Some(State { delta, place })
}

fn shared(state: State) -> Option<Rc<State>> {
    (!state.delta.is_empty() || state.place.is_some()).then(|| Rc::new(state))
}

/// `None` also if its node never got the state that was kept before.
fn state_to_keep(key: Key) -> Option<(State, Diagnostics)> {
    world::record(key, |record| {
        (!record.data.is_awaiting && !record.is_imported()).then_some(())
    })??;
    let mut diagnostics = Diagnostics::default();
    present(key, &mut diagnostics).map(|state| (state, diagnostics))
}

/// For [`keep`], should the actor turn out to need that. By then its scripts have had `_exit_tree`,
/// and can no longer use the tree.
pub(super) fn take_exit_state(key: Key) {
    drop(
        state_to_keep(key)
            .map(|exit_state| world::with(|world| world.exit_state.insert(key, exit_state))),
    );
}

/// Keeps the present state for the actor's return.
pub fn keep(key: Key) {
    if let Some((state, diagnostics)) =
        world::with(|world| world.exit_state.remove(&key)).or_else(|| state_to_keep(key))
    {
        drop(world::data(key, |data| std::mem::replace(&mut data.stored_state, shared(state))));
        diagnostics.log(|| world::label(key));
    }
}

/// Has the kept state return at the baseline's place.
pub fn use_baseline_place(data: &mut ActorData) {
    if let (Some(stored), Some(first_baseline)) = (&mut data.stored_state, &data.first) {
        let home = data.replaced_baseline.as_deref().cloned().unwrap_or_default();
        let stored = Rc::make_mut(stored);
        stored.delta.take_placement_from(&first_baseline.baseline, &home.delta);
        stored.place = home.place;
    }
}

/// The present state becomes the baseline.
pub fn replace_baseline(key: Key) {
    let Some((arrival, is_ready)) = world::data(key, |data| {
        (
            data.arrival,
            data.nodes
                .and_then(|nodes| nodes.actor.node())
                .is_some_and(|actor| actor.is_node_ready()),
        )
    }) else {
        return;
    };
    match arrival {
        // The baseline that is due anyway will do.
        Some(Arrival::First) if !is_ready => {}
        Some(Arrival::First) => {
            take_first_baseline(key);
            world::data(key, |data| data.arrival = Some(Arrival::Same));
        }
        // This is a respawn's `_ready`, repeating what the first one did.
        Some(Arrival::Copy) => {}
        _ => rebase(key),
    }
}

fn rebase(key: Key) {
    let mut diagnostics = Diagnostics::default();
    // Whatever is wrong with a value has been reported at the first baseline, or will be below.
    let first_baseline = capture(key, &mut Diagnostics::default()).and_then(|(_, present)| {
        let mut first_baseline =
            FirstBaseline::clone(&*world::data(key, |data| data.first.clone())??);
        first_baseline.baseline.extend(&present);
        Some(first_baseline)
    });
    drop(first_baseline.map(|first_baseline| {
        world::data(key, |data| data.first.replace(Rc::new(first_baseline)))
    }));
    if let Some(state) = present(key, &mut diagnostics) {
        let old = world::record(key, |record| {
            record.depth = state.place.as_ref().map_or(record.depth, |place| place.parent.depth);
            std::mem::replace(&mut record.data.replaced_baseline, shared(state))
        });
        drop(old);
    }
    diagnostics.log(|| world::label(key));
}

/// Moves every state that the record holds by a global offset.
pub fn shift(key: Key, offset: &Variant) {
    world::with(|world| {
        let parent = world.records.get(key)?.data.home().and_then(|home| home.parent.node(world));
        let offset = parent
            .filter(|parent| parent.is_inside_tree())
            .and_then(|parent| in_space_of(parent, offset))
            .unwrap_or(offset.clone());
        let data = &mut world.records.get_mut(key)?.data;
        let baseline = &mut Rc::make_mut(data.first.as_mut()?).baseline;
        baseline.shift(&offset);
        for state in [&mut data.replaced_baseline, &mut data.stored_state].into_iter().flatten() {
            Rc::make_mut(state).delta.shift(baseline, &offset);
        }
        Some(())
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

/// Whether [`mark_restored`] has nothing to clear.
pub fn is_marked_restored(record: &Record<ActorData>) -> bool {
    let data = &record.data;
    let is_due = record.is_destroyed() || record.is_imported() || record.pending_reason().is_some();
    !is_due && !data.is_awaiting && !data.has_new_nodes && data.stored_state.is_none()
}

/// The actor's nodes have the state that they were due.
pub fn mark_restored(key: Key) {
    let old = world::with(|world| {
        world.records.mark_restored(key);
        let data = &mut world.records.get_mut(key)?.data;
        (data.is_awaiting, data.has_new_nodes) = (false, false);
        let stored = data.stored_state.take();
        if stored.as_ref().is_some_and(|stored| stored.place.is_some()) {
            // It stands where it was kept, which the next reset must not take for its baseline's place.
            data.index = -1;
        }
        Some((stored, data.take(|rare| &mut rare.request)))
    });
    drop(old);
}
