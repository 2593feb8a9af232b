//! Notes which nodes deferred calls add while actors are being set up.
//!
//! A respawn brings back a baseline's nodes at once, except these: the new actor's own deferred
//! calls may be about to add them.

use crate::engine::{self, name};
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct DeferredAdditions {
    nodes: Rc<RefCell<FxHashSet<InstanceId>>>,
    /// Present from an actor's arrival until the deferred calls of that frame are over.
    listener: Option<Callable>,
}

impl DeferredAdditions {
    /// Call when an actor enters, which is before its `_ready` defers anything.
    pub fn start(&mut self) {
        let Some(mut tree) = self.listener.is_none().then(engine::tree).flatten() else {
            return;
        };
        let nodes = self.nodes.clone();
        let listener = Callable::from_fn("WSRF", move |arguments| {
            nodes
                .borrow_mut()
                .extend(arguments.first().and_then(|node| node.object_id_unchecked()));
        });
        tree.call_deferred(
            name!("connect"),
            &[name!("node_added").to_variant(), listener.to_variant()],
        );
        self.nodes.take();
        self.listener = Some(listener);
    }

    /// Call once a frame's deferred calls have run.
    pub fn stop(&mut self) {
        if let Some((listener, mut tree)) = self.listener.clone().zip(engine::tree())
            && tree.is_connected(name!("node_added"), &listener)
        {
            tree.disconnect(name!("node_added"), &listener);
            self.listener = None;
        }
    }

    pub fn contains(&self, node: InstanceId) -> bool {
        self.nodes.borrow().contains(&node)
    }
}
