//! What a coroutine or a listener waits for, how long that will take, and how to bring it about.

use super::action::actor_of;
use super::node_clocks::{self, NodeClock};
use super::tweens;
use crate::engine::IsA;
use crate::engine::signals::{self, Link};
use crate::engine::{self, Handle, internals, name};
use godot::classes::{SceneTreeTimer, Tween};
use godot::prelude::*;
use wsrf_core::Key;
use wsrf_core::actions::FRAME;

pub struct Wait {
    /// The connection that the signal will call.
    pub link: Link,
    pub clock: Clock,
}

pub enum Clock {
    Frame,
    TreeTimer(Gd<SceneTreeTimer>),
    /// The end of a tween, or of one of its tweeners.
    Tween(Gd<Tween>, Option<InstanceId>),
    Node(Handle, &'static NodeClock),
    /// Nothing tells when the signal will come.
    Unknown,
}

impl Wait {
    /// Follows calls down to the innermost function. `None` if that is running, and for a wait that
    /// is no part of the game's world, such as one for a save or for the renderer.
    pub fn of(mut link: Link) -> Option<Self> {
        let mut source = signals::object(link.source)?;
        while source.is_a("GDScriptFunctionState") {
            let link_of = |state| signals::incoming(state).pop();
            link =
                link_of(link.source).or_else(|| link_of(internals::present_state(link.source)?))?;
            source = signals::object(link.source)?;
        }
        let (id, is_end) = (link.source, link.signal == *name!("finished"));
        let clock = if let Some(node) = engine::node(id).as_ref().map(Handle::of) {
            let clock = node_clocks::of(node).filter(|clock| *(clock.signal)() == link.signal);
            clock.map_or(Clock::Unknown, |clock| Clock::Node(node, clock))
        } else if source.is_a("SceneTree") {
            let is_frame = [name!("process_frame"), name!("physics_frame")].contains(&&link.signal);
            if is_frame { Clock::Frame } else { Clock::Unknown }
        } else if let Ok(timer) = Gd::try_from_instance_id(id) {
            Clock::TreeTimer(timer)
        } else if let Some(tween) = Gd::try_from_instance_id(id).ok().filter(|_| is_end) {
            Clock::Tween(tween, None)
        } else if let Some(tween) = internals::tween_of(&source) {
            Clock::Tween(tween, Some(id))
        } else if !id.is_ref_counted()
            || source.is_a("WsrfResetReport")
            || source.is_a("WsrfSaveReport")
        {
            return None;
        } else {
            Clock::Unknown
        };
        Some(Self { link, clock })
    }

    /// The node or object whose doing it waits for. The tree's own clocks have none.
    pub fn source(&self) -> Option<InstanceId> {
        match &self.clock {
            Clock::Frame | Clock::TreeTimer(_) => None,
            Clock::Tween(tween, _) => internals::tween_fields(tween)?.bound,
            Clock::Node(..) | Clock::Unknown => Some(self.link.source),
        }
    }

    /// Whether it waits for an autoload, a menu or a shared object, and `is_inside` does not accept
    /// that one's actor. Those go on whatever happens to the world.
    pub fn is_for_service(&self, is_inside: impl Fn(Key) -> bool) -> bool {
        let is_service = |node: Gd<Node>| {
            engine::is_autoload(&node) || node.is_a("Control") || node.is_a("CanvasLayer")
        };
        self.source().is_some_and(|source| {
            let is_shared = || match engine::node(source) {
                Some(node) => node.is_a("Window") || engine::ancestry(&node).any(is_service),
                None => signals::object(source)
                    .is_some_and(|it| it.is_a("RefCounted") && !it.is_a("Tween")),
            };
            !actor_of(source).is_some_and(is_inside) && is_shared()
        })
    }

    pub fn is_for_own_signal(&self, actor: Key) -> bool {
        matches!(self.clock, Clock::Unknown) && actor_of(self.link.source) == Some(actor)
    }

    pub fn seconds_left(&self, actor: Key) -> Option<f64> {
        let left = match &self.clock {
            Clock::Frame => Some(FRAME),
            Clock::TreeTimer(timer) => Some(timer.get_time_left()),
            Clock::Tween(tween, tweener) => tweens::seconds_left(tween, *tweener),
            Clock::Node(node, clock) => clock.seconds_until_signal(&node.node()?),
            Clock::Unknown => None,
        };
        left.filter(|_| self.link.is_connected() && !self.is_for_service(|it| it == actor))
    }

    /// The object that [`Self::finish`] acts on. Finishing one wait for it finishes them all.
    pub fn finished_object(&self, actor: Key) -> InstanceId {
        match &self.clock {
            Clock::Tween(tween, None) => tween.instance_id(),
            Clock::Node(node, _) if actor_of(node.id()) == Some(actor) => node.id(),
            _ => self.link.target.unwrap_or(self.link.source),
        }
    }

    /// Lets the time pass that it waits for. The node of another actor is left as it is.
    pub fn finish(&self, actor: Key) {
        match &self.clock {
            Clock::Tween(tween, tweener) => tweens::finish(tween, *tweener),
            Clock::Node(node, clock) if self.ends_by_signal(actor) => clock.finish(*node),
            _ => self.resume(),
        }
    }

    /// Whether [`Self::finish`] has the signal emitted.
    pub fn ends_by_signal(&self, actor: Key) -> bool {
        match &self.clock {
            Clock::Node(node, _) => actor_of(node.id()) == Some(actor),
            clock => matches!(clock, Clock::Tween(..)),
        }
    }

    /// Calls the listener without the signal, which its other listeners do not hear.
    pub fn resume(&self) {
        if self.link.is_connected() {
            let arguments = match &self.clock {
                Clock::Node(node, clock) => node.node().and_then(|node| (clock.argument)(&node)),
                _ => None,
            };
            self.link.disconnect();
            self.link.call(arguments.as_slice());
        }
    }
}
