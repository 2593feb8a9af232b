//! Marks the nodes that a `_ready` adds after it has awaited a frame.
//!
//! They come after the baseline, but each new copy makes its own. As added nodes, a reset would take
//! them away for good, and each return would add one more.
//!
//! A signal calls its listeners in the order that they connected. So one listener from before a
//! `_ready` and one from after it enclose exactly the code that this `_ready` has left waiting.

use crate::engine::{self, name};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct AwaitedAdditions {
    /// The outermost node that is entering the tree. It covers all the actors inside it.
    entering: Option<InstanceId>,
    seen: Rc<Seen>,
}

/// What spares most spawns and respawns the cost of watching.
#[derive(Default)]
struct Seen {
    has_any_awaited: Cell<bool>,
    scenes_that_do_not_await: RefCell<FxHashSet<GString>>,
}

pub(super) fn is_marked(node: &Gd<Node>) -> bool {
    engine::raw::has_meta(node, name!("_wsrf_set_up"))
}

impl AwaitedAdditions {
    /// Call when an actor or a level enters the tree.
    pub fn watch(&mut self, node: &Gd<Node>) -> Option<()> {
        let is_entering = |node: &Gd<Node>| node.is_inside_tree() && !node.is_node_ready();
        if self.entering.and_then(engine::node).is_some_and(|node| is_entering(&node)) {
            return None;
        }
        let outermost = engine::ancestry(node).take_while(is_entering).last()?;
        let is_lone_actor = outermost == *node && engine::marker_index::ACTORS.has(node);
        let is_respawn = is_lone_actor && node.get_owner().is_some();
        let spawned_scene = (is_lone_actor && !is_respawn).then(|| node.get_scene_file_path());
        let is_known = |scene| self.seen.scenes_that_do_not_await.borrow().contains(scene);
        if (is_respawn && !self.seen.has_any_awaited.get())
            || spawned_scene.as_ref().is_some_and(is_known)
        {
            return None;
        }
        self.entering = Some(outermost.instance_id());
        let brackets = [name!("process_frame"), name!("physics_frame")].map(Bracket::open);
        let seen = self.seen.clone();
        engine::once(&outermost, name!("ready"), move || {
            if brackets.iter().flatten().filter(|bracket| bracket.close()).count() > 0 {
                seen.has_any_awaited.set(true);
            } else {
                let scene = spawned_scene.clone().filter(|scene| !scene.is_empty());
                seen.scenes_that_do_not_await.borrow_mut().extend(scene);
            }
        });
        Some(())
    }
}

/// Two listeners of one of the tree's signals, between which new nodes are marked.
struct Bracket {
    signal: &'static StringName,
    first: Callable,
    mark: Callable,
    is_closed: Rc<Cell<bool>>,
}

impl Bracket {
    fn open(signal: &'static StringName) -> Option<Self> {
        let mark = Callable::from_fn("WSRF", |arguments| {
            let node = arguments.first().and_then(|node| node.try_to::<Gd<Node>>().ok());
            // Those below it come and go with it.
            if let Some(mut node) =
                node.filter(|node| node.get_parent().is_some_and(|it| it.is_node_ready()))
            {
                node.set_meta(name!("_wsrf_set_up"), &true.to_variant());
            }
        });
        let is_closed = Rc::new(Cell::new(false));
        let (may_start, listener) = (is_closed.clone(), mark.clone());
        let first = Callable::from_fn("WSRF", move |_| {
            if let Some(mut tree) = engine::tree().filter(|_| may_start.get()) {
                tree.connect(name!("node_added"), &listener);
            }
        });
        engine::tree()?.connect_flags(signal, &first, ConnectFlags::ONE_SHOT);
        Some(Self { signal, first, mark, is_closed })
    }

    /// Returns whether anything has started to wait for the signal since it was opened.
    fn close(&self) -> bool {
        let Some(mut tree) =
            engine::tree().filter(|tree| tree.is_connected(self.signal, &self.first))
        else {
            return false;
        };
        let latest = tree.get_signal_connection_list(self.signal).back();
        if latest.is_some_and(|latest| latest.at("callable") == self.first.to_variant()) {
            tree.disconnect(self.signal, &self.first);
            return false;
        }
        let listener = self.mark.clone();
        let last = Callable::from_fn("WSRF", move |_| {
            engine::tree()
                .iter_mut()
                .for_each(|tree| tree.disconnect(name!("node_added"), &listener));
        });
        tree.connect_flags(self.signal, &last, ConnectFlags::ONE_SHOT);
        self.is_closed.set(true);
        true
    }
}
