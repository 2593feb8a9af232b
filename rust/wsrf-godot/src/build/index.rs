//! A scene file's rows by path. Exporting renumbers the rows, so a path is all that identifies one.

use super::bundle::{Bundle, NodeAddress, Row, Source};
use super::{cache, locals};
use godot::classes::SceneState;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

type ByPath = FxHashMap<Box<str>, SmallVec<[u32; 4]>>;

pub(super) struct SceneIndex {
    pub bundle: Bundle,
    /// The scene that this one inherits.
    pub base: Option<Rc<SceneIndex>>,
    /// The path that each row's node has in an instance, which may differ from the stored one.
    paths: Vec<String>,
    /// Each row is listed under its own path and under every path above it.
    rows: ByPath,
    /// The paths of each connection's source and target.
    ends: Vec<[String; 2]>,
    connections: ByPath,
    /// The indexes of the instanced scenes that had to be looked into.
    inner: RefCell<FxHashMap<InstanceId, Option<Rc<SceneIndex>>>>,
    last_path: Cell<Option<(NodePath, String)>>,
    ids: OnceCell<FxHashMap<i32, usize>>,
    local_uses: OnceCell<FxHashMap<InstanceId, Vec<LocalUse>>>,
}

/// A property whose value holds a Local to Scene resource.
pub(super) struct LocalUse {
    pub row: usize,
    pub property: StringName,
    /// The resource's place in the list that [`locals::within`] gives for the value.
    pub position: usize,
}

/// A path as `get_path_to` spells it, with nothing for the root.
pub(super) fn plain(path: &NodePath) -> String {
    let path = String::from(&GString::from(path));
    if path == "." { String::new() } else { path.trim_start_matches("./").to_owned() }
}

/// Whether the root of the scene at `path` has a state node. `None` if the scene cannot be loaded.
pub fn is_actor_scene(path: &str) -> Option<bool> {
    fn layers(scene: Gd<PackedScene>) -> impl Iterator<Item = Gd<SceneState>> {
        let inherited = |state: &Gd<SceneState>| state.get_node_instance(0)?.get_state();
        std::iter::successors(
            scene.get_state().filter(|state| state.get_node_count() > 0),
            inherited,
        )
    }
    let is_state_node = |state: &Gd<SceneState>, row| state.get_node_type(row) == "WsrfStateNode";
    Some(layers(cache::load(path)?).any(|state| {
        let mut children = (1..state.get_node_count())
            .filter(|&row| !plain(&state.get_node_path(row)).contains('/'));
        children.any(|row| {
            let mut instanced = state.get_node_instance(row).into_iter().flat_map(layers);
            is_state_node(&state, row) || instanced.any(|state| is_state_node(&state, 0))
        })
    }))
}

impl SceneIndex {
    pub fn read(scene: &Gd<PackedScene>) -> Option<Rc<Self>> {
        let bundle = Bundle::of(scene)?;
        let mut index = Self {
            base: bundle.base.as_ref().and_then(Self::read),
            bundle,
            paths: vec![String::new()],
            rows: ByPath::default(),
            ends: Vec::new(),
            connections: ByPath::default(),
            inner: RefCell::default(),
            last_path: Cell::new(None),
            ids: OnceCell::new(),
            local_uses: OnceCell::new(),
        };
        index.rows.reserve(index.bundle.rows.len());
        for at in 1..index.bundle.rows.len() {
            let path = index.path_of_row(&index.bundle.rows[at]);
            list_under(&mut index.rows, &path, at);
            index.paths.push(path);
        }
        for at in 0..index.bundle.connections.len() {
            let ends = index.bundle.connections[at].ends.map(|end| index.path_of_node(end));
            ends.iter().for_each(|end| list_under(&mut index.connections, end, at));
            index.ends.push(ends);
        }
        Some(Rc::new(index))
    }

    pub fn path(&self, row: usize) -> &str {
        &self.paths[row]
    }

    /// The rows of the node at `path` and of those below it, in the scene's order.
    pub fn rows(&self, path: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.rows.get(path).into_iter().flatten().map(|&row| row as usize)
    }

    /// The row of the node at `path`, if this scene makes that node.
    pub fn row_that_makes(&self, path: &str) -> Option<usize> {
        let first = self.rows(path).next();
        first.filter(|&row| self.paths[row] == path && self.bundle.rows[row].makes_node())
    }

    /// The connections with an end at or below `path`, each with the paths of its ends.
    pub fn connections(&self, path: &str) -> impl Iterator<Item = (usize, &[String; 2])> {
        let listed = self.connections.get(path).into_iter().flatten();
        listed.map(|&at| (at as usize, &self.ends[at as usize]))
    }

    /// Where the scene uses a Local to Scene resource.
    pub fn uses_of(&self, resource: InstanceId) -> &[LocalUse] {
        let all = self.local_uses.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (row, stored) in self.bundle.rows.iter().enumerate() {
                for property in self.bundle.properties(stored) {
                    for (position, local) in locals::within(&property.value).iter().enumerate() {
                        let found = LocalUse { row, property: property.name.clone(), position };
                        all.entry(local.instance_id()).or_default().push(found);
                    }
                }
            }
            all
        });
        all.get(&resource).map_or(&[], Vec::as_slice)
    }

    /// A row may override a node that its own scene has since renamed or moved. The engine then
    /// looks for the row's id in the nearest instance around it.
    fn path_of_row(&self, row: &Row) -> String {
        let mut path = self.path_of_node(row.parent);
        path.extend((!path.is_empty()).then_some('/'));
        path.extend(self.bundle.node_name_chars(row));
        if row.makes_node() || row.id == 0 || self.has_node(&path) {
            return path;
        }
        self.find_moved(&path, row.id).unwrap_or(path)
    }

    fn path_of_node(&self, node: i32) -> String {
        match self.bundle.address(node) {
            NodeAddress::Row(row) => self.paths.get(row).cloned().unwrap_or_default(),
            NodeAddress::Path(path, ids) => {
                // Siblings follow each other, and turning a path into text is slow.
                let last = self.last_path.take().filter(|(last, _)| *last == path);
                let last = last.unwrap_or_else(|| (path.clone(), plain(&path)));
                let path = last.1.clone();
                self.last_path.set(Some(last));
                let is_lost = !ids.is_empty() && !self.has_node(&path);
                is_lost.then(|| self.follow_ids(ids.as_slice())).flatten().unwrap_or(path)
            }
        }
    }

    /// This scene, and those that it inherits.
    fn with_bases(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |index| index.base.as_deref())
    }

    fn instanced_at(&self, row: usize) -> Option<Rc<Self>> {
        let Source::Instance(scene) = self.bundle.source(&self.bundle.rows[row]) else {
            return None;
        };
        let mut inner = self.inner.borrow_mut();
        inner.entry(scene.instance_id()).or_insert_with(|| Self::read(&scene)).clone()
    }

    /// The scene of the nearest instance above `path`, with the length of that instance's path.
    fn instance_around(&self, path: &str) -> Option<(Rc<Self>, usize)> {
        path.rmatch_indices('/').find_map(|(end, _)| {
            let instanced = |index: &Self| index.instanced_at(index.row_that_makes(&path[..end])?);
            Some((self.with_bases().find_map(instanced)?, end))
        })
    }

    fn has_node(&self, path: &str) -> bool {
        path.is_empty()
            || self.with_bases().any(|index| index.row_that_makes(path).is_some())
            || self
                .instance_around(path)
                .is_some_and(|(inner, end)| inner.has_node(&path[end + 1..]))
    }

    /// The scene and the row that make the node with this id.
    fn row_with_id(&self, id: i32) -> Option<(&Self, usize)> {
        self.with_bases().find_map(|index| {
            let ids = index.ids.get_or_init(|| {
                let made = index.bundle.rows.iter().zip(0..).filter(|(row, _)| row.makes_node());
                made.map(|(row, at)| (row.id, at)).collect()
            });
            Some((index, *ids.get(&id).filter(|&&row| row < index.paths.len())?))
        })
    }

    fn find_moved(&self, path: &str, id: i32) -> Option<String> {
        match self.instance_around(path) {
            Some((inner, end)) => {
                Some(format!("{}/{}", &path[..end], inner.find_moved(&path[end + 1..], id)?))
            }
            None => self.follow_ids(&[id]),
        }
    }

    /// Each id but the last is that of an instance, in whose scene the next one is looked up.
    fn follow_ids(&self, ids: &[i32]) -> Option<String> {
        let (&id, rest) = ids.split_first()?;
        let (index, row) = self.row_with_id(id)?;
        Some(match rest {
            [] => index.paths[row].clone(),
            _ => format!("{}/{}", index.paths[row], index.instanced_at(row)?.follow_ids(rest)?),
        })
    }
}

/// Lists `entry` under `path` and under each path above it.
fn list_under(map: &mut ByPath, path: &str, entry: usize) {
    for path in path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]) {
        match map.get_mut(path) {
            Some(entries) if entries.last() == Some(&(entry as u32)) => {}
            Some(entries) => entries.push(entry as u32),
            None => _ = map.insert(path.into(), [entry as u32].into_iter().collect()),
        }
    }
}
