//! How the nodes that code made are made again: inside an actor that code placed, inside a node
//! that play added, and among the components of a baseline or of a save.
//!
//! A root's scene, its `_init` and its `_ready` may have made some of them already. So the children
//! of each node are matched against the recipe, and only the missing ones are made.

use super::{BuildError, Source};
use crate::engine::tree_busy::check_idle;
use crate::engine::{self, Busy};
use crate::refs;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::address;
use wsrf_core::matching::{self, Item};

/// The nodes below a root that no scene makes. Parents come first, and siblings in their order.
#[derive(Clone, Default)]
pub struct Recipe(pub Vec<Part>);

#[derive(Clone)]
pub struct Part {
    pub path: String,
    pub index: i32,
    pub source: Source,
}

/// What became of one part.
pub enum Step<'a> {
    /// The root has a node for it.
    Found(&'a Gd<Node>),
    /// This node has been made for it, and is about to be added to its parent.
    Made(&'a Gd<Node>),
    Failed(BuildError),
}

impl Part {
    /// `None` if the engine made its name up.
    pub fn name(&self) -> Option<&str> {
        Some(address::split(&self.path).1).filter(|name| !address::is_made_up(name))
    }
}

impl Recipe {
    /// Gives `root` the parts that it lacks, and tells `visit` of each by its position. `is_free`
    /// tells the nodes that may stand for a part. Runs game code, and may be called again.
    pub fn complete(
        &self,
        root: &Gd<Node>,
        is_free: impl Fn(&Gd<Node>) -> bool,
        mut visit: impl FnMut(usize, Step),
    ) -> Result<(), Busy> {
        let mut nodes = FxHashMap::<&str, Gd<Node>>::default();
        for (path, siblings) in self.by_parent() {
            let is_alive = |node: &Gd<Node>| node.is_instance_valid();
            let find = || is_alive(root).then(|| refs::address::follow(root, path))?;
            let Some(parent) = nodes.get(path).cloned().or_else(find).filter(is_alive) else {
                continue;
            };
            let present = self.find_present(&parent, &siblings, &is_free);
            for (at, present) in siblings.into_iter().zip(present) {
                let part = &self.0[at];
                let node = match present.filter(is_alive) {
                    Some(node) => {
                        visit(at, Step::Found(&node));
                        node
                    }
                    None => match part.source.make() {
                        Ok(node) => {
                            visit(at, Step::Made(&node));
                            let name = part.name().map(StringName::from);
                            place(&parent, &node, name.as_ref(), part.index, true)?;
                            node
                        }
                        Err(error) => {
                            visit(at, Step::Failed(error));
                            continue;
                        }
                    },
                };
                nodes.insert(&part.path, node);
            }
        }
        Ok(())
    }

    /// The path of each parent, with the positions of its parts.
    fn by_parent(&self) -> Vec<(&str, Vec<usize>)> {
        let (mut parents, mut positions) = (Vec::new(), FxHashMap::default());
        for (at, part) in self.0.iter().enumerate() {
            let parent = address::split(&part.path).0;
            let position = *positions.entry(parent).or_insert_with(|| {
                parents.push((parent, Vec::new()));
                parents.len() - 1
            });
            parents[position].1.push(at);
        }
        parents
    }

    /// For each of these parts, the child of `parent` that stands for it.
    fn find_present(
        &self,
        parent: &Gd<Node>,
        siblings: &[usize],
        is_free: impl Fn(&Gd<Node>) -> bool,
    ) -> Vec<Option<Gd<Node>>> {
        let item = |source: &Source, name: Option<String>| Item {
            kind: source.kind(),
            is_exchangeable: name.is_none(),
            identity: name,
        };
        let children: Vec<_> = engine::children(parent)
            .filter(|child| !child.is_queued_for_deletion() && is_free(child))
            .collect();
        let own_name = |child: &Gd<Node>| engine::own_name(&child.get_name()).map(String::from);
        let present: Vec<_> =
            children.iter().map(|it| item(&Source::of(it), own_name(it))).collect();
        let parts = siblings.iter().map(|&at| &self.0[at]);
        let wanted: Vec<_> = parts.map(|it| item(&it.source, it.name().map(Into::into))).collect();
        let partners = matching::find(&wanted, &present).partners.into_iter();
        partners.map(|partner| Some(children[partner?].clone())).collect()
    }
}

/// Makes `node` the child of `parent` at that index. A new node that does not get there is freed.
pub fn place(
    parent: &Gd<Node>,
    node: &Gd<Node>,
    name: Option<&StringName>,
    index: i32,
    is_new: bool,
) -> Result<(), Busy> {
    let both_live = || node.is_instance_valid() && parent.is_instance_valid();
    let is_there = || both_live() && node.get_parent().as_ref() == Some(parent);
    let attach = || {
        node.get_parent().iter().chain([parent]).try_for_each(check_idle)?;
        engine::detach(node)?;
        if let Some(name) = name.filter(|_| parent.is_instance_valid()) {
            engine::make_room(parent, name);
        }
        engine::move_under(parent, node, name)
    };
    let result =
        if both_live() && !is_there() && !node.is_ancestor_of(parent) { attach() } else { Ok(()) };
    if is_there() {
        let index = index.clamp(0, parent.get_child_count() - 1);
        if node.get_index() != index {
            parent.clone().move_child(node, index);
        }
    } else if is_new && node.is_instance_valid() && node.get_parent().is_none() {
        node.clone().queue_free();
    }
    result
}
