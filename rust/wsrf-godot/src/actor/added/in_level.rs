//! Finds what `WsrfLevel.clear_spawned_on` has a reset free: arrows, loot and corpses.

use super::is_exempt;
use crate::engine::IsA;
use crate::engine::{self, Birth, marker_index, name, raw, reflect};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::{ContainerId, Request, TagKind, Tags};

/// The levels that have entered the tree and still live, by their `WsrfLevel`.
#[derive(Default)]
pub struct Levels {
    by_marker: FxHashMap<InstanceId, Level>,
}

#[derive(Clone)]
pub struct Level {
    pub container: ContainerId,
    marker: InstanceId,
    /// The regions of the nodes above it, which it cannot see while it is kept off the tree.
    outer_regions: Vec<String>,
}

/// Reads the `wsrf_regions` metadata of one node.
pub type RegionsOf = fn(&Gd<Node>) -> Vec<String>;

impl Levels {
    pub fn enter(
        &mut self,
        marker: InstanceId,
        container: ContainerId,
        outer_regions: Vec<String>,
    ) {
        if self.by_marker.len() == self.by_marker.capacity() {
            self.by_marker.retain(|marker, _| marker.lookup_validity());
            self.by_marker.reserve(self.by_marker.len());
        }
        self.by_marker.insert(marker, Level { container, marker, outer_regions });
    }

    /// The levels that the request's container allows, the oldest first.
    pub fn within(&self, request: &Request) -> Vec<Level> {
        let is_asked = |level: &&Level| request.container.is_none_or(|id| id == level.container);
        let mut levels: Vec<_> = self.by_marker.values().filter(is_asked).cloned().collect();
        levels.sort_by_key(|level| Birth::of(level.marker));
        levels
    }
}

impl Level {
    /// Its root, if it lists the request's reason. An entry that is not a tag is a warning.
    pub fn root_to_clear(&self, request: &Request, warnings: &mut Vec<String>) -> Option<Gd<Node>> {
        let marker = engine::node(self.marker)?;
        let written = engine::texts(&engine::get(&marker, name!("clear_spawned_on")));
        let (reasons, errors) = Tags::parse(TagKind::Reason, written);
        let root = marker.get_parent()?;
        warnings.extend(errors.iter().map(|error| {
            format!("an entry of clear_spawned_on in \"{}\" is ignored: {error}", root.get_name())
        }));
        reasons.contains(&request.reason).then_some(root)
    }

    /// The topmost nodes to free. `parts` says of each node that an actor had as a component
    /// whether that actor lives. If so the node is its to put back, and if not it is a corpse.
    pub fn find_spawned(
        &self,
        root: &Gd<Node>,
        request: &Request,
        parts: &FxHashMap<InstanceId, bool>,
        regions_of: RegionsOf,
    ) -> Vec<InstanceId> {
        let Some(loaded_at) = crate::actor::set_up::ended_at(root.instance_id()) else {
            return Vec::new();
        };
        let holders = holders_of_what_stays(root);
        let mut spawned = Vec::new();
        engine::walk(root, |node| {
            let id = node.instance_id();
            if node == root {
                return true;
            }
            if stays(node) || id == self.marker || parts.get(&id) == Some(&true) {
                return false;
            }
            let is_new = Birth::of(id) > loaded_at && !is_scene_tile(node);
            if !is_new && !parts.contains_key(&id) {
                return !is_scene_tile(node);
            }
            if holders.contains(&id) {
                // A bare node only groups its children. A scene or a script may need its own.
                return node.get_scene_file_path().is_empty() && reflect::script_of(node).is_none();
            }
            spawned.extend(self.is_in_region(node, root, request, regions_of).then_some(id));
            false
        });
        spawned
    }

    fn is_in_region(
        &self,
        node: &Gd<Node>,
        root: &Gd<Node>,
        request: &Request,
        regions_of: RegionsOf,
    ) -> bool {
        if request.region.is_none() {
            return true;
        }
        let inside = engine::ancestry(node).take_while(|above| above != root);
        let written = inside.chain([root.clone()]).flat_map(|above| regions_of(&above));
        let (regions, _) = Tags::parse(TagKind::Region, written.chain(self.outer_regions.clone()));
        regions.or_default_region().iter().any(|region| request.covers_region(region))
    }
}

fn stays(node: &Gd<Node>) -> bool {
    marker_index::ACTORS.has_explicit(node) || node.is_a("WsrfStateNode") || is_exempt(node)
}

/// A tile map makes and frees these itself.
pub(super) fn is_scene_tile(node: &Gd<Node>) -> bool {
    let is_map = |parent: Gd<Node>| parent.is_a("TileMapLayer") || parent.is_a("TileMap");
    !node.get_scene_file_path().is_empty() && raw::parent(node).is_some_and(is_map)
}

/// The nodes that cannot be freed without taking along one that stays.
fn holders_of_what_stays(root: &Gd<Node>) -> FxHashSet<InstanceId> {
    let mut holders = FxHashSet::default();
    engine::walk(root, |node| {
        let is_staying = node != root && stays(node);
        if is_staying {
            let mut above = engine::ancestry(node).skip(1);
            while above.next().is_some_and(|holder| holders.insert(holder.instance_id())) {}
        }
        !is_staying
    });
    holders
}
