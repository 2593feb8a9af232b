//! Takes an actor's baseline and its present state.

use crate::capture::{Baseline, Selection};
use crate::engine::Notes;
use crate::world::{self, Anchor, Arrival, Body, Known, Nodes, Place, State, StateOwner, World};
use godot::classes::Engine;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::{Key, Mode, Record};

pub fn overruled(saved: Mode, authored: Mode) -> String {
    format!(
        "it was saved in the persistence mode {saved:?} but is authored as {authored:?}, and the authored mode wins"
    )
}

fn capture(key: Key, notes: &mut Notes) -> Option<(Nodes, Baseline)> {
    let (nodes, blueprint, audit) = world::with(|world| {
        let body = &world.ledger.get(key)?.body;
        Some((body.nodes?, body.blueprint.clone(), world.audit))
    })?;
    let selection =
        Selection { audit, ..super::authored::settings(&nodes.state.node()?).selection };
    Some((
        nodes,
        Baseline::capture(
            &nodes.actor.node()?,
            &selection,
            |node| blueprint.has_recorded(node),
            notes,
        )?,
    ))
}

pub(super) fn take_first_baseline(key: Key) {
    let mut notes = Notes::default();
    let old = capture(key, &mut notes).and_then(|(nodes, baseline)| {
        world::with(|world| {
            let home = nodes.actor.node().and_then(|actor| place_of(world, key, &actor));
            if baseline.is_provisional() {
                look_again(world, key);
            }
            let record = world.ledger.get_mut(key)?;
            record.depth = home.as_ref().map_or(0, |home| home.parent.depth);
            record.body.index = nodes.actor.index()?;
            // An early baseline is all there is of where an actor stood that has no parent now.
            let home = home.or_else(|| record.body.known.as_ref()?.home.clone());
            let state_owner = match nodes.state.owner() {
                None => StateOwner::Nobody,
                Some(owner) if owner == nodes.actor.id() => StateOwner::Actor,
                Some(_) => StateOwner::Outer,
            };
            record.body.known.replace(Rc::new(Known { baseline, home, state_owner }))
        })
    });
    drop(old);
    notes.log(|| world::label(key));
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

fn look_again(world: &mut World, key: Key) {
    world.second_looks.push((key, Engine::singleton().get_process_frames() + 1));
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rebind {
    Respawn,
    Reload,
    /// Only the components that were missing at first.
    SecondLook,
}

/// Turns a record's baseline to its new nodes.
pub(super) fn rebind(key: Key, cause: Rebind) {
    let only_unbound = cause == Rebind::SecondLook;
    let taken = world::body(key, |body| {
        Some((body.nodes?, body.known.clone()?, [body.rebased.clone(), body.kept.clone()]))
    });
    let Some((nodes, known, states)) = taken.flatten() else {
        return;
    };
    let (Some(actor), mut known) = (nodes.actor.node(), Known::clone(&known)) else {
        return;
    };
    let deltas: Vec<_> = states.iter().flatten().map(|state| &state.delta).collect();
    known.baseline.rebind(&actor, &deltas, only_unbound);
    match cause {
        Rebind::SecondLook => known.baseline.read_late_fields(),
        Rebind::Reload => known.baseline.adopt_references(),
        Rebind::Respawn => {}
    }
    let old = world::with(|world| {
        if !only_unbound && known.baseline.is_provisional() {
            look_again(world, key);
        }
        let body = &mut world.ledger.get_mut(key)?.body;
        if let Some(corpse) = body.take(|rare| &mut rare.corpse) {
            crate::value::tracked::forward(corpse.state.id(), nodes.state.id());
        }
        body.known.replace(Rc::new(known))
    });
    drop(old);
}

/// Completes the baselines whose nodes have had their first frame.
pub fn take_second_looks() {
    let due: Vec<_> = world::with(|world| {
        let frame =
            (!world.second_looks.is_empty()).then(|| Engine::singleton().get_process_frames());
        world.second_looks.extract_if(.., |(_, due)| Some(*due) <= frame).collect()
    });
    for (key, _) in due {
        if world::body(key, |body| body.arrival.is_none()) == Some(true) {
            rebind(key, Rebind::SecondLook);
        }
    }
}

/// `None` if it has no node or no baseline.
pub fn present(key: Key, notes: &mut Notes) -> Option<State> {
    let (view, index) = world::body(key, |body| Some((body.view(false)?, body.index)))??;
    let delta = view.known.baseline.diff(notes);
    let place = view.known.home.as_ref().and_then(|first| {
        let (actor, home) = (view.nodes.actor, view.place()?);
        let (parent, now) = (actor.standing()?.parent.unwrap_or(home.parent.id()), actor.index()?);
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
fn state_to_keep(key: Key) -> Option<(State, Notes)> {
    world::record(key, |record| {
        (!record.body.is_awaiting && !record.is_imported()).then_some(())
    })??;
    let mut notes = Notes::default();
    present(key, &mut notes).map(|state| (state, notes))
}

/// For [`keep`], should the actor turn out to need that. By then its scripts have had `_exit_tree`,
/// and can no longer use the tree.
pub(super) fn take_parting(key: Key) {
    drop(state_to_keep(key).map(|parting| world::with(|world| world.parting.insert(key, parting))));
}

/// Keeps the present state for the actor's return.
pub fn keep(key: Key) {
    if let Some((state, notes)) =
        world::with(|world| world.parting.remove(&key)).or_else(|| state_to_keep(key))
    {
        drop(world::body(key, |body| std::mem::replace(&mut body.kept, shared(state))));
        notes.log(|| world::label(key));
    }
}

/// Has the kept state return at the baseline's place.
pub fn send_home(body: &mut Body) {
    if let (Some(kept), Some(known)) = (&mut body.kept, &body.known) {
        let home = body.rebased.as_deref().cloned().unwrap_or_default();
        let kept = Rc::make_mut(kept);
        kept.delta.take_placement_from(&known.baseline, &home.delta);
        kept.place = home.place;
    }
}

/// The present state becomes the baseline.
pub fn replace_baseline(key: Key) {
    let Some((arrival, is_ready)) = world::body(key, |body| {
        (
            body.arrival,
            body.nodes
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
            world::body(key, |body| body.arrival = Some(Arrival::Same));
        }
        // This is a respawn's `_ready`, repeating what the first one did.
        Some(Arrival::Copy) => {}
        _ => rebase(key),
    }
}

fn rebase(key: Key) {
    let mut notes = Notes::default();
    // Whatever is wrong with a value has been reported at the first baseline, or will be below.
    let known = capture(key, &mut Notes::default()).and_then(|(_, present)| {
        let mut known = Known::clone(&*world::body(key, |body| body.known.clone())??);
        known.baseline.extend(&present);
        Some(known)
    });
    drop(known.map(|known| world::body(key, |body| body.known.replace(Rc::new(known)))));
    if let Some(state) = present(key, &mut notes) {
        let old = world::record(key, |record| {
            record.depth = state.place.as_ref().map_or(record.depth, |place| place.parent.depth);
            std::mem::replace(&mut record.body.rebased, shared(state))
        });
        drop(old);
    }
    notes.log(|| world::label(key));
}

/// Moves every state that the record holds by a global offset.
pub fn shift(key: Key, offset: &Variant) {
    world::with(|world| {
        let parent = world.ledger.get(key)?.body.home().and_then(|home| home.parent.node(world));
        let offset = parent
            .filter(|parent| parent.is_inside_tree())
            .and_then(|parent| in_space_of(parent, offset))
            .unwrap_or(offset.clone());
        let body = &mut world.ledger.get_mut(key)?.body;
        let baseline = &mut Rc::make_mut(body.known.as_mut()?).baseline;
        baseline.shift(&offset);
        for state in [&mut body.rebased, &mut body.kept].into_iter().flatten() {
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
pub fn is_marked_restored(record: &Record<Body>) -> bool {
    let body = &record.body;
    let is_due = record.is_destroyed() || record.is_imported() || record.pending_reason().is_some();
    !is_due && !body.is_awaiting && !body.has_new_nodes && body.kept.is_none()
}

/// The actor's nodes have the state that they were due.
pub fn mark_restored(key: Key) {
    let old = world::with(|world| {
        world.ledger.mark_restored(key);
        let body = &mut world.ledger.get_mut(key)?.body;
        (body.is_awaiting, body.has_new_nodes) = (false, false);
        let kept = body.kept.take();
        if kept.as_ref().is_some_and(|kept| kept.place.is_some()) {
            // It stands where it was kept, which the next reset must not take for its baseline's place.
            body.index = -1;
        }
        Some((kept, body.take(|rare| &mut rare.request)))
    });
    drop(old);
}
