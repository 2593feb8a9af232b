//! Coroutines that await one of an actor's own timers, animations, sounds or particles.
//!
//! An `await` is a connection from the signal to a `GDScriptFunctionState`. That object does not
//! tell whose coroutine it is, so an `await` can only be found from the node that it waits for.

use super::action::{Action, ActorNode, Kind, Wanted};
use super::awaitable::{self, Awaitable};
use super::dying;
use crate::engine::signals::{self, Callee, Link};
use crate::engine::{self, Birth, Handle, name};
use godot::prelude::*;
use wsrf_core::Key;

#[derive(Clone)]
pub struct Await {
    /// `None` for an animation that nothing awaits, but that frees a node.
    coroutine: Option<InstanceId>,
    node: Handle,
    rule: &'static Awaitable,
    /// The seconds that have been let pass for it. The node's own clock does not move meanwhile.
    waited: f64,
}

pub fn find(nodes: &[ActorNode], wanted: Wanted) -> Vec<Action> {
    let mut actions = Vec::new();
    // In the order in which they were made, nodes lie close together in memory.
    let with_rule = |&(actor, node): &ActorNode| Some((actor, node, awaitable::rule_for(node)?));
    let mut nodes: Vec<_> = nodes.iter().filter_map(with_rule).collect();
    nodes.sort_by_key(|(_, node, _)| node.id());
    for &(actor, handle, rule) in &nodes {
        let wait_for = |coroutine| Action {
            actor,
            kind: Kind::Await(Await { coroutine, node: handle, rule, waited: 0.0 }),
        };
        if matches!(wanted, Wanted::Running) && is_dying(actor, handle, rule) {
            actions.push(wait_for(None));
        }
        let Some(node) = handle.has_listeners((rule.signal)()).then(|| handle.node()).flatten()
        else {
            continue;
        };
        let since = match wanted {
            Wanted::Since(moment) => moment,
            Wanted::Running if (rule.seconds_left)(&node).is_some() => Birth::default(),
            Wanted::Running | Wanted::EndlessSince(_) => continue,
        };
        let links = signals::listeners(node.instance_id(), (rule.signal)());
        let coroutines = links.iter().filter_map(coroutine_of);
        actions.extend(coroutines.filter(|&id| Birth::of(id) > since).map(Some).map(wait_for));
    }
    actions
}

fn is_dying(actor: Key, node: Handle, rule: &Awaitable) -> bool {
    let frees = |node: Gd<Node>| (rule.seconds_left)(&node).is_some() && dying::ends_in_free(&node);
    (rule.signal)() == name!("animation_finished")
        && dying::can_be_undone(actor)
        && node.node().is_some_and(frees)
}

fn coroutine_of(link: &Link) -> Option<InstanceId> {
    if let Callee::Await(state) = link.callee() { Some(state) } else { None }
}

impl Await {
    pub fn id(&self) -> InstanceId {
        self.coroutine.unwrap_or(self.node.id())
    }

    /// The object of a coroutine's first `await` lives until the coroutine ends, but is no longer
    /// valid once it has been resumed.
    pub fn is_pending(&self) -> bool {
        self.coroutine.is_none_or(|coroutine| {
            Gd::<RefCounted>::try_from_instance_id(coroutine)
                .is_ok_and(|state| engine::call(&state, name!("is_valid"), &[]).booleanize())
        })
    }

    pub fn is_running(&self) -> bool {
        self.seconds_left().is_some()
    }

    fn seconds_left(&self) -> Option<f64> {
        let node = self.node.node().filter(|node| node.is_inside_tree() && self.is_pending())?;
        (self.rule.seconds_left)(&node)
    }

    /// What the `await` will give: the animation's name if there is one, else null.
    pub fn result(&self) -> Variant {
        let name = |node: Gd<Node>| engine::get(&node, name!("assigned_animation"));
        self.node.node().map(name).unwrap_or_default()
    }

    /// Lets the coroutine go on without the signal, which the node's other listeners do not hear.
    pub fn resume(&self, result: &Variant) {
        let links = signals::listeners(self.node.id(), (self.rule.signal)());
        if let Some(own) = links.iter().find(|link| coroutine_of(link) == Some(self.id())) {
            own.disconnect();
            own.callable.call(std::slice::from_ref(result));
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        self.waited += seconds;
        if self.seconds_left().is_some_and(|left| left <= self.waited) {
            self.node.node().inspect(self.rule.finish);
        }
    }
}
