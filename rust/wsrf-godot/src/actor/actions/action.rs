//! One thing that an actor has under way, and how to find those of many actors.

use super::awaits::{self, Await};
use super::tweens;
use crate::engine::{Birth, Handle, marker_index, raw};
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use smallvec::SmallVec;
use wsrf_core::Key;

/// A node, with the record of the actor that it is part of.
pub type ActorNode = (Key, Handle);

#[derive(Clone)]
pub struct Action {
    pub actor: Key,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Tween(Gd<Tween>),
    Await(Await),
}

/// Which actions a search is for.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// Those that run, and will end by themselves.
    Running,
    /// Those that were made after this moment, even if they are paused or endless.
    Since(Birth),
    /// The endless tweens among those that are not paused.
    EndlessSince(Birth),
}

impl Action {
    /// The tween, the suspended coroutine, or the node whose animation frees one.
    pub fn id(&self) -> InstanceId {
        match &self.kind {
            Kind::Tween(tween) => tween.instance_id(),
            Kind::Await(waiting) => waiting.id(),
        }
    }

    pub fn endless_tween(&self) -> Option<&Gd<Tween>> {
        match &self.kind {
            Kind::Tween(tween) if tweens::is_endless(tween) => Some(tween),
            _ => None,
        }
    }

    /// Whether it has yet to end. A paused action has.
    pub fn is_pending(&self) -> bool {
        match &self.kind {
            Kind::Tween(tween) => tween.is_valid() && tween.get_loops_left() != 0,
            Kind::Await(waiting) => waiting.is_pending(),
        }
    }

    pub fn is_running(&self) -> bool {
        match &self.kind {
            Kind::Tween(tween) => tween.is_running(),
            Kind::Await(waiting) => waiting.is_running(),
        }
    }

    /// Whether an action that has ended was stopped by the game before its end.
    pub fn was_killed(&self) -> bool {
        matches!(&self.kind, Kind::Tween(tween) if tween.get_loops_left() != 0)
    }

    pub fn can_advance(&self) -> bool {
        match &self.kind {
            Kind::Tween(tween) => tweens::can_step(tween),
            Kind::Await(_) => true,
        }
    }

    /// Lets time pass for this action alone. That runs game code.
    pub fn advance(&mut self, seconds: f64) {
        match &mut self.kind {
            Kind::Tween(tween) => _ = tween.custom_step(seconds),
            Kind::Await(waiting) => waiting.advance(seconds),
        }
    }
}

/// The actions on any node that is now part of one of these actors, oldest first.
pub fn find(actors: &[Key], wanted: Wanted) -> Vec<Action> {
    let nodes = present_nodes(actors);
    in_order(awaits::find(&nodes, wanted), tweens::find(wanted, || nodes))
}

/// As [`find`], but only for the nodes of the actors' baselines, which needs no walk through the
/// tree. `awaitable` are those of them that have a signal which counts.
pub fn find_in_baselines(actors: &[Key], awaitable: &[ActorNode], wanted: Wanted) -> Vec<Action> {
    let tweens = tweens::find(wanted, || baseline_nodes(actors, |_| true));
    in_order(awaits::find(awaitable, wanted), tweens)
}

fn in_order(mut actions: Vec<Action>, more: Vec<Action>) -> Vec<Action> {
    actions.extend(more);
    actions.sort_by_cached_key(|action| Birth::of(action.id()));
    actions
}

pub fn baseline_nodes(actors: &[Key], is_wanted: impl Fn(Handle) -> bool) -> Vec<ActorNode> {
    let mut nodes = Vec::new();
    world::with(|world| {
        for &key in actors {
            let first = world.records.get(key).and_then(|record| record.data.first.as_ref());
            let components = first.into_iter().flat_map(|first| &first.baseline.components);
            let handles = components.filter_map(|component| component.handle());
            nodes.extend(handles.filter(|&node| is_wanted(node)).map(|node| (key, node)));
        }
    });
    nodes
}

/// The actor's node, if it has one.
pub fn node_of(actor: Key) -> Option<Handle> {
    world::record(actor, |record| Some(record.nodes()?.actor))?
}

/// An actor inside another is not part of it. One that is off the tree or about to be freed has no
/// actions that could still end.
pub fn present_nodes(actors: &[Key]) -> Vec<ActorNode> {
    let mut nodes = Vec::new();
    let mut waiting = SmallVec::<[raw::Child; 16]>::new();
    for key in world::by_age(actors) {
        let Some(actor) = node_of(key).filter(|&actor| is_in_play(actor)) else {
            continue;
        };
        nodes.push((key, actor));
        raw::children(actor, &mut waiting);
        while let Some(raw::Child { handle, has_children, .. }) = waiting.pop() {
            if has_children {
                if marker_index::ACTORS.of(handle.id()).is_some() {
                    continue;
                }
                raw::children(handle, &mut waiting);
            }
            nodes.push((key, handle));
        }
    }
    nodes
}

pub fn is_in_play(actor: Handle) -> bool {
    actor.node().is_some_and(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
}
