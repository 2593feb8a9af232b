//! One thing that an actor has under way, and how to find those of many actors.

use super::new_objects::NewObjects;
use super::node_clocks::{self, NodeClock};
use super::waits::Wait;
use super::{node_of, tweens};
use crate::engine::internals::{self, Birth};
use crate::engine::signals::{self, Callee, Link};
use crate::engine::{self, Handle, marker_index, name, raw};
use crate::state::value::ObjectRef;
use crate::world;
use godot::classes::Tween;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cell::LazyCell;
use wsrf_core::Key;

pub struct Action {
    pub actor: Key,
    /// The call of the coroutine, the tween, the timer, or the node that plays the animation.
    pub id: InstanceId,
    pub kind: Kind,
}

pub enum Kind {
    /// `own` resumes it. If it awaits another function, `wait` is what that one waits for.
    Coroutine {
        host: InstanceId,
        state: InstanceId,
        own: Link,
        wait: Wait,
    },
    Tween(Gd<Tween>),
    /// A timer of the tree that is connected to a method or a lambda.
    Timer(Wait),
    /// An animation, or a `Timer` that something depends on.
    Node(Handle, &'static NodeClock),
}

/// Which of an actor's nodes a search looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those of its baseline, which takes no walk through the tree. No animation is found.
    Baseline,
    Present,
}

impl Action {
    pub fn birth(&self) -> Birth {
        Birth::of(self.id)
    }

    pub fn wait(&self) -> Option<&Wait> {
        match &self.kind {
            Kind::Coroutine { wait, .. } | Kind::Timer(wait) => Some(wait),
            Kind::Tween(_) | Kind::Node(..) => None,
        }
    }

    /// The game time until it ends, or goes on to its next wait. `None` if no clock tells.
    pub fn seconds_left(&self) -> Option<f64> {
        match &self.kind {
            Kind::Coroutine { wait, .. } | Kind::Timer(wait) => wait.seconds_left(self.actor),
            Kind::Tween(tween) => tweens::seconds_left(tween, None),
            Kind::Node(node, clock) => (clock.seconds_left)(&node.node()?),
        }
    }

    /// Whether this is the tween whose callback is running now.
    pub fn is_running_code(&self) -> bool {
        matches!(&self.kind, Kind::Tween(it) if internals::tween_fields(it).is_some_and(|it| it.is_stepping))
    }
}

/// The actions of these actors, oldest first. A coroutine that is running has no wait, and neither
/// have its callers, so those are not among them.
pub fn find(actors: &[Key], reach: Reach) -> Vec<Action> {
    find_since(actors, reach, Birth::default())
}

/// Leaves out the tweens and timers that were made before `since`. The tree has those of all actors
/// in one list, so reading them all for each small search would be slow.
pub fn find_since(actors: &[Key], reach: Reach, since: Birth) -> Vec<Action> {
    if actors.is_empty() {
        return Vec::new();
    }
    let (mut actions, mut hosts, mut new_objects) = (Vec::new(), Vec::new(), NewObjects::default());
    // All is asked of one actor before the next, while its nodes are in the processor's cache.
    let mut with_parts = actors.to_vec();
    if reach == Reach::Baseline {
        with_parts.retain(|&actor| world::is(actor, |it| it.data.is_scripted()));
    }
    for actor in world::by_age(&with_parts) {
        add_scripted_parts(actor, reach == Reach::Baseline, &mut hosts);
        if reach == Reach::Present {
            for (node, has_script) in parts_of(actor) {
                hosts.extend(has_script.then(|| node.id()));
                let clock = node_clocks::of(node)
                    .filter(|it| it.is_action(node, || super::can_be_undone(actor)));
                actions.extend(clock.map(|it| Action {
                    actor,
                    id: node.id(),
                    kind: Kind::Node(node, it),
                }));
            }
            // A reset takes these objects away, and their functions end with them.
            new_objects.add(actor, &hosts);
        }
        for host in hosts.drain(..) {
            actions.extend(
                internals::coroutines(host)
                    .into_iter()
                    .filter_map(|state| coroutine(actor, host, state)),
            );
        }
    }
    actions.extend(
        new_objects.coroutines().filter_map(|(actor, host, state)| coroutine(actor, host, state)),
    );
    if let Some(tree) = engine::tree() {
        let wanted = LazyCell::new(|| FxHashSet::from_iter(actors.iter().copied()));
        let actor_of = |object| {
            actor_of(object)
                .or_else(|| new_objects.actor_of(object))
                .filter(|actor| wanted.contains(actor))
        };
        actions.extend(tweens::find(&tree, since, actor_of));
        for timer in internals::timers(&tree).into_iter().filter(|&timer| Birth::of(timer) >= since)
        {
            let links = signals::listeners(timer, name!("timeout")).into_iter();
            actions.extend(links.filter_map(|link| {
                let actor = actor_of(link.target?).filter(|_| is_games(&link))?;
                Some(Action { actor, id: timer, kind: Kind::Timer(Wait::of(link)?) })
            }));
        }
    }
    actions.sort_by_key(Action::birth);
    actions
}

pub fn coroutine(actor: Key, host: InstanceId, state: InstanceId) -> Option<Action> {
    if super::ending::has_ended(state) {
        return None;
    }
    let own = signals::incoming(state).pop()?;
    let wait = Wait::of(own.clone())?;
    Some(Action {
        actor,
        id: internals::call_of(state),
        kind: Kind::Coroutine { host, state, own, wait },
    })
}

/// The actor that a node is part of, or that alone has an object.
pub fn actor_of(object: InstanceId) -> Option<Key> {
    if !crate::state::value::is_object(object) {
        return world::actor_around(object);
    }
    let (table, _) = ObjectRef::find(&signals::object(object)?.to_variant())?.row()?;
    let actor = table.actor().filter(|&one| table.all_holders(|it| it.actor == Some(one)))?;
    world::with(|world| world.records.find(actor))
}

/// Adds the objects of the actor's baseline, and `with_nodes` its components too.
fn add_scripted_parts(actor: Key, with_nodes: bool, parts: &mut Vec<InstanceId>) {
    world::record(actor, |record| {
        let first = record.data.first.as_ref().filter(|_| record.nodes().is_some());
        let baseline = first.map(|it| &it.baseline).filter(|it| it.is_scripted())?;
        baseline.prefetch_scripts();
        let nodes = baseline
            .components
            .iter()
            .take_while(|_| with_nodes)
            .filter(|it| it.script().is_some());
        parts.extend(nodes.filter_map(|it| Some(it.handle()?.id())));
        parts.extend(baseline.objects.scripted(&Default::default()));
        Some(())
    });
}

/// The actor's present nodes. An actor inside another is not part of it.
pub fn nodes_of(actor: Key) -> impl Iterator<Item = Handle> {
    parts_of(actor).into_iter().map(|(node, _)| node)
}

/// As [`nodes_of`], each with whether it has a script.
fn parts_of(actor: Key) -> SmallVec<[(Handle, bool); 32]> {
    let mut nodes = SmallVec::new();
    let add = |node: raw::Living| {
        let is_actor =
            || node.child_count_with_internal() > 0 && marker_index::ACTORS.of(node.id()).is_some();
        let is_own = nodes.is_empty() || !(node.is_queued() || is_actor());
        nodes.extend(is_own.then(|| (node.handle(), node.script().is_some())));
        is_own
    };
    node_of(actor).and_then(|actor| actor.look(|it| it.walk(add)));
    nodes
}

/// An actor that is off the tree or about to be freed has no actions that could still end.
pub fn is_in_play(actor: Key) -> bool {
    world::actor(actor).is_some_and(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
}

/// Whether a listener is game code, rather than the engine's or WSRF's.
pub fn is_games(link: &Link) -> bool {
    !matches!(link.callee(), Callee::Other)
}
