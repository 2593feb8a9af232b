//! Makes a recorded actor again. An instance comes from its scene, and then gets what differed.

use super::{Recording, Row};
use crate::blueprint::{Built, attach, bundle, complete, construct, instantiate, instantiate_file};
use crate::engine::{self, raw, reflect};
use crate::value::{NodeRef, connection::Connection};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The new node of a row.
struct Made {
    node: Gd<Node>,
    /// No scene has given it any values.
    is_blank: bool,
    /// How many of its children have been made or found.
    children: i32,
}

const FREED: &str = "a script freed one of its nodes while it was being made";

impl Recording {
    pub(in crate::blueprint) fn build(&self) -> Result<Built, String> {
        let root = self.rows[0].create()?;
        complete(Built::of(root.node.clone()), |built| {
            let made = self.make_nodes(root)?;
            let pairs = self.rows.iter().zip(&made);
            let new: FxHashMap<_, _> = pairs
                .map(|(row, made)| (row.node.id(), made.node.instance_id_unchecked()))
                .collect();
            let replace = |old: &NodeRef| {
                new.get(&old.id()).map_or_else(|| old.clone(), |new| NodeRef::new(*new))
            };
            let counterpart = |old: &NodeRef| {
                replace(old).node().filter(|node| !engine::is_dying(node.instance_id()))
            };
            for (row, made) in self.rows.iter().zip(&made) {
                let values = row.values.as_ref().filter(|_| made.node.is_instance_valid());
                values.inspect(|it| {
                    it.write(&made.node.clone().upcast(), made.is_blank, &counterpart)
                });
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

    fn make_nodes(&self, root: Made) -> Result<Vec<Made>, String> {
        self.rows[0].set_name_and_script(&root.node)?;
        let mut made = vec![root];
        let mut taken = FxHashSet::default();
        for row in &self.rows[1..] {
            let parent = &mut made[row.parent];
            let child = row.make_child(parent, &taken)?;
            parent.children += 1;
            taken.insert(child.node.instance_id_unchecked());
            made.push(child);
        }
        // What a scene has made and the recording lacks, code had removed.
        let parents = made.iter().filter(|made| !made.is_blank && made.node.is_instance_valid());
        let children: Vec<_> = parents.flat_map(|made| engine::children(&made.node)).collect();
        for child in children.into_iter().filter(Gd::is_instance_valid) {
            if child.get_owner().is_some() && !taken.contains(&child.instance_id()) {
                child.free();
            }
        }
        Ok(made)
    }
}

impl Row {
    fn create(&self) -> Result<Made, String> {
        let instance = match &self.placeholder {
            Some(path) => instantiate(&bundle::placeholder_scene(path)).ok(),
            None if self.file.is_empty() => None,
            None => instantiate_file(&self.file).ok(),
        };
        match instance {
            Some(node) if raw::class_name(&node) == self.class => {
                Ok(Made { node, is_blank: self.placeholder.is_some(), children: 0 })
            }
            other => {
                other.into_iter().for_each(Gd::free);
                Ok(Made { node: construct(&self.class)?, is_blank: true, children: 0 })
            }
        }
    }

    /// A child that a scene or an `_init` has made is the recorded one, and must not be doubled.
    fn make_child(&self, made: &Made, taken: &FxHashSet<InstanceId>) -> Result<Made, String> {
        let (mut parent, index) = (made.node.clone(), made.children);
        if !parent.is_instance_valid() {
            return Err(FREED.into());
        }
        let is_free = |node: &Gd<Node>| !taken.contains(&node.instance_id());
        let fits = |node: &Gd<Node>| {
            raw::class_name(node) == self.class && node.get_scene_file_path() == self.file
        };
        let namesake = parent.get_node_or_null(&NodePath::from(&self.name)).filter(is_free);
        let from_init = (index < parent.get_child_count()).then(|| parent.get_child(index));
        let from_init = from_init.flatten().filter(|it| it.get_owner().is_none() && is_free(it));
        let child = match namesake.clone().into_iter().chain(from_init).find(fits) {
            Some(node) => Made { is_blank: node.get_owner().is_none(), node, children: 0 },
            None => {
                namesake.filter(|node| node.get_owner().is_some()).into_iter().for_each(Gd::free);
                self.create()?
            }
        };
        let is_new = child.node.get_parent().is_none();
        let attached = self.set_name_and_script(&child.node);
        match (parent.is_instance_valid(), child.node.is_instance_valid()) {
            (true, true) if is_new => parent.add_child(&child.node),
            (false, true) if is_new => child.node.clone().free(),
            _ => {}
        }
        attached?;
        if !parent.is_instance_valid() || !child.node.is_instance_valid() {
            return Err(FREED.into());
        }
        if child.node.get_index() > index {
            parent.move_child(&child.node, index);
        }
        Ok(child)
    }

    fn set_name_and_script(&self, node: &Gd<Node>) -> Result<(), String> {
        if engine::own_name(&self.name).is_some() && raw::name(node) != self.name {
            node.clone().set_name(&self.name);
        }
        if reflect::script_of(node) == self.script {
            return Ok(());
        }
        attach(node, self.script.as_ref())
    }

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
