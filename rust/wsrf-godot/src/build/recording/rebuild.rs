//! Makes a recorded actor again. An instance comes from its scene, and then gets what differed.

use super::{RecordedNode, Recording};
use crate::build::recipe::{self, Step};
use crate::build::{BuildError, Source};
use crate::build::{Built, attach, complete};
use crate::engine::Busy;
use crate::engine::{self, reflect};
use crate::refs::connection::Connection;
use crate::state::value::NodeRef;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::address;

/// The new node of a row.
struct Made {
    node: Gd<Node>,
    /// No scene has given it any values.
    is_blank: bool,
}

impl Recording {
    pub(in crate::build) fn build(&self) -> Result<Built, BuildError> {
        complete(Built::of(self.root.make()?), |built| {
            let made = self.make_nodes(&built.root)?;
            let pairs = self.nodes.iter().zip(&made);
            let new: FxHashMap<_, _> = pairs
                .map(|(row, made)| (row.node.id(), made.node.instance_id_unchecked()))
                .collect();
            let replace = |old: &NodeRef| {
                new.get(&old.id()).map_or_else(|| old.clone(), |new| NodeRef::new(*new))
            };
            let counterpart = |old: &NodeRef| {
                replace(old).node().filter(|node| !engine::is_dying(node.instance_id()))
            };
            for (row, made) in self.nodes.iter().zip(&made) {
                if let Some(values) = row.values.as_ref().filter(|_| made.node.is_instance_valid())
                {
                    values.write(&made.node.clone().upcast(), made.is_blank, &counterpart);
                }
                if made.node.is_instance_valid() {
                    let owner = row.owner.as_ref().filter(|_| made.node != built.root);
                    let inner_owner = owner.filter(|owner| new.contains_key(&owner.id()));
                    row.finish(made.node.clone(), inner_owner.and_then(counterpart));
                    let outer_owner = owner.filter(|_| inner_owner.is_none());
                    built.owned.extend(outer_owner.map(|it| (made.node.instance_id(), it.id())));
                }
            }
            let (inner, later): (Vec<_>, Vec<_>) = self.connections.iter().partition(|it| {
                let is_inner =
                    [&it.source, &it.target].iter().all(|end| new.contains_key(&end.id()));
                is_inner && it.is_from_editor()
            });
            // Code may have removed a connection that a scene makes.
            let from_scenes = made.iter().filter(|it| !it.is_blank && it.node.is_instance_valid());
            let from_scenes = from_scenes.flat_map(|made| Connection::outgoing(&made.node));
            from_scenes.filter(Connection::is_from_editor).for_each(|it| it.cut());
            inner.iter().for_each(|connection| connection.with_nodes(&replace).make());
            built
                .connections
                .extend(later.iter().map(|connection| connection.with_nodes(&replace)));
            Ok(())
        })
    }

    fn make_nodes(&self, root: &Gd<Node>) -> Result<Vec<Made>, BuildError> {
        let parts = &self.recipe.0;
        let children: FxHashSet<_> = (parts.iter().zip(&self.nodes[1..]))
            .map(|(part, it)| (address::split(&part.path).0, it.name.clone(), part.source.kind()))
            .collect();
        let take = |node: &Gd<Node>, path: &str, source: &Source| {
            let is_blank = node.get_scene_file_path().is_empty() && node.get_owner().is_none();
            // What a scene has made and the recording lacks, code had removed.
            for child in engine::children(node).rev().collect::<Vec<_>>() {
                let key = || (path, child.get_name(), Source::of(&child).kind());
                if child.is_instance_valid()
                    && child.get_owner().is_some()
                    && !children.contains(&key())
                {
                    child.free();
                }
            }
            if node.is_instance_valid() && reflect::script_of(node) != source.script {
                attach(node, source.script.as_ref())?;
            }
            Ok(Made { node: node.clone(), is_blank })
        };
        let mut made: Vec<_> = self.nodes.iter().map(|_| Err(BuildError::Freed)).collect();
        if let Some(name) = engine::own_name(&self.nodes[0].name) {
            root.clone().set_name(name);
        }
        made[0] = take(root, address::BASE, &self.root);
        let visit = |at: usize, step: Step| {
            made[at + 1] = match step {
                Step::Found(node) | Step::Made(node) => {
                    take(node, &parts[at].path, &parts[at].source)
                }
                Step::Failed(error) => Err(error),
            };
        };
        self.recipe.complete(root, |_| true, visit).map_err(|Busy| BuildError::Freed)?;
        let made = made.into_iter().collect::<Result<Vec<_>, _>>()?;
        for (part, Made { node, .. }) in parts.iter().zip(&made[1..]) {
            let parent = node.is_instance_valid().then(|| node.get_parent()).flatten();
            _ = recipe::place(&parent.ok_or(BuildError::Freed)?, node, None, part.index, false);
        }
        Ok(made)
    }
}

impl RecordedNode {
    /// `owner` is `None` if the node's owner is outside the actor.
    fn finish(&self, mut node: Gd<Node>, owner: Option<Gd<Node>>) {
        for group in node.get_groups().iter_shared() {
            if !group.begins_with("_") && !self.groups.contains(&group) {
                node.remove_from_group(&group);
            }
        }
        self.groups.iter().for_each(|group| node.add_to_group_ex(group).persistent(true).done());
        node.set_scene_file_path(&self.file);
        if node.get_owner() != owner {
            node.set_owner(owner.as_ref());
        }
        node.set_unique_name_in_owner(self.is_unique);
    }
}
