//! One node that play added inside an actor, with all that is below it.

use super::own::{Extra, OwnNodes};
use crate::build::{Part, Source};
use crate::engine::signals::{self, Link};
use crate::engine::{self, Diagnostics, Handle};
use crate::refs::connection::Connection;
use crate::state::capture::{Baseline, Delta, Selection};
use crate::state::value::Value;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::snapshot::Entry;

pub struct AddedNode {
    /// The actor's component that it is a child of.
    pub parent: u32,
    pub name: StringName,
    pub index: i32,
    pub origin: Origin,
    contents: RefCell<Contents>,
}

/// Where another such node comes from.
#[derive(Clone)]
pub enum Origin {
    Made(Source),
    /// The actor made it in advance and keeps it in a variable, as a shield that it shows at times.
    /// It is taken out of the tree, and never freed.
    Held(crate::state::capture::SparePlace),
}

#[derive(Clone)]
pub enum Contents {
    Captured(Rc<Captured>),
    /// From a save. It can be read only against nodes, and none have been made yet.
    Saved(Rc<Saved>),
}

/// The subtree is captured as an actor is, with a baseline of its own.
#[derive(Clone)]
pub struct Captured {
    pub baseline: Baseline,
    pub delta: Delta,
    pub own: OwnNodes,
    /// To and from any of its nodes.
    pub connections: Vec<Connection>,
}

pub struct Saved {
    /// The path of each of its nodes.
    pub paths: FxHashSet<String>,
    pub recipe: crate::build::Recipe,
    pub entries: Vec<Entry>,
    /// Where the entries of each node's script variables lie, by its path.
    pub variables: FxHashMap<String, Vec<usize>>,
    /// It is from the list of a replaced baseline.
    pub is_of_baseline: bool,
}

impl AddedNode {
    pub fn new(
        parent: u32,
        name: StringName,
        index: i32,
        origin: Origin,
        contents: Contents,
    ) -> Self {
        Self { parent, name, index, origin, contents: RefCell::new(contents) }
    }

    pub fn contents(&self) -> Contents {
        self.contents.borrow().clone()
    }

    /// `None` until nodes have been made for what a save held.
    pub fn captured(&self) -> Option<Rc<Captured>> {
        match self.contents() {
            Contents::Captured(captured) => Some(captured),
            Contents::Saved(_) => None,
        }
    }

    /// From now on it stands for other nodes.
    pub fn bind(&self, captured: Captured) {
        drop(self.contents.replace(Contents::Captured(Rc::new(captured))));
    }

    /// Its present node, unless that is freed or about to be.
    pub fn node(&self) -> Option<Gd<Node>> {
        self.captured()?.baseline.components[0]
            .node()
            .filter(|node| !engine::is_dying(node.instance_id()))
    }
}

impl Captured {
    /// `None` if game code frees the node meanwhile.
    pub fn of(
        root: &Gd<Node>,
        selection: &Selection,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        // The actor's lists of properties name its own components.
        let selection = Selection {
            scope: selection.scope,
            is_implicit: selection.is_implicit,
            ..Selection::default()
        };
        let baseline = Baseline::capture(root, &selection, |_| false, diagnostics)?;
        let nodes = || baseline.components.iter().filter_map(|component| component.node());
        let own_ids = baseline.positions();
        let incoming = nodes().flat_map(|node| Connection::incoming(&node));
        let incoming = incoming.filter(|connection| !own_ids.contains_key(&connection.source.id()));
        let connections: Vec<_> = nodes()
            .flat_map(|node| Connection::outgoing(&node))
            .chain(incoming)
            .filter(|it| own_ids.contains_key(&it.source.id()) || it.is_games())
            .collect();
        // A save needs the places of these nodes, and may be made when the level is gone.
        connections.iter().for_each(Connection::locate);
        for (_, _, value) in baseline.references() {
            value.visit(&mut |value| {
                if let Value::Node(node) = value {
                    node.locate();
                }
            });
        }
        let is_from_scene = |node: Handle| {
            let owner =
                node.owner().filter(|owner| own_ids.contains_key(owner)).and_then(engine::node);
            owner.is_some_and(|owner| !owner.get_scene_file_path().is_empty())
        };
        let own = OwnNodes::of(&baseline, is_from_scene, |_| false);
        Some(Self { baseline, delta: Delta::default(), own, connections })
    }
}

/// The nodes of `baseline` that `is_wanted` and that no scene makes, parents first.
pub fn parts_of(
    baseline: &Baseline,
    own: &OwnNodes,
    is_wanted: impl Fn(&super::MadeInCode) -> bool,
) -> Vec<(usize, Part)> {
    let paths = std::cell::LazyCell::new(|| baseline.paths());
    let wanted = own.made_in_code().iter().filter(|made| is_wanted(made));
    let part = |made: &super::MadeInCode| Part {
        path: paths[made.component].clone(),
        index: made.index,
        source: made.source.clone(),
    };
    wanted.map(|made| (made.component, part(made))).collect()
}

/// The nodes that have been added inside an actor, in tree order. Runs game code.
pub fn capture(
    baseline: &Baseline,
    own: &OwnNodes,
    selection: impl FnOnce() -> Selection,
    diagnostics: &mut Diagnostics,
) -> Vec<Rc<AddedNode>> {
    let extras = own.extras(baseline);
    let selection = std::cell::LazyCell::new(selection);
    let capture_one = |extra: Extra| {
        let node =
            Some(&extra.node).filter(|node| node.is_instance_valid() && !is_about_to_go(node))?;
        let origin = origin_of(&extra, baseline)?;
        let (name, index) = (node.get_name(), node.get_index());
        let captured = Rc::new(Captured::of(node, &selection, diagnostics)?);
        Some(Rc::new(AddedNode::new(
            extra.parent,
            name,
            index,
            origin,
            Contents::Captured(captured),
        )))
    };
    extras.into_iter().filter_map(capture_one).collect()
}

/// `None` for a node that was moved in from elsewhere, such as a player who rides a lift.
pub fn origin_of(extra: &Extra, baseline: &Baseline) -> Option<Origin> {
    if !extra.is_older {
        return Some(Origin::Made(Source::of(&extra.node)));
    }
    baseline.place_of_spare(extra.node.instance_id_unchecked()).map(Origin::Held)
}

/// Whether it is queued for deletion, or waits for a timer or its own end to be. Neither of those
/// comes back with it, so it would stay for ever.
fn is_about_to_go(node: &Gd<Node>) -> bool {
    let frees_it = |link: &Link| {
        (link.signal == "finished" || link.source.is_ref_counted())
            && link.callable == Callable::from_object_method(node, "queue_free")
    };
    node.is_queued_for_deletion()
        || crate::actor::implicit::pause_menus::is_made_for_pause(node)
        || signals::incoming(node.instance_id()).iter().any(frees_it)
}
