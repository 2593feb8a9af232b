//! A scene file's rows by path. Exporting renumbers the rows, so a path is all that identifies one.

use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

type ByPath = FxHashMap<String, Vec<i32>>;

pub(super) struct SceneIndex {
    pub state: Gd<SceneState>,
    /// The scene that this one inherits.
    pub base: Option<Rc<SceneIndex>>,
    /// Of each row.
    paths: Vec<String>,
    rows: ByPath,
    /// Under the paths of both ends.
    connections: ByPath,
}

thread_local! {
    static SCENES: RefCell<FxHashMap<String, Gd<PackedScene>>> = RefCell::default();
    static INDEXES: RefCell<FxHashMap<String, Rc<SceneIndex>>> = RefCell::default();
}

/// Call when a level leaves: an index keeps all of its scene's resources in memory.
pub fn clear() {
    drop((SCENES.take(), INDEXES.take()));
}

pub(super) fn load(path: &str) -> Option<Gd<PackedScene>> {
    SCENES.with_borrow(|scenes| scenes.get(path).cloned()).or_else(|| {
        let exists = ResourceLoader::singleton().exists_ex(path).type_hint("PackedScene").done();
        let scene = exists.then(|| try_load::<PackedScene>(path).ok()).flatten()?;
        SCENES.with_borrow_mut(|scenes| scenes.insert(path.to_owned(), scene.clone()));
        Some(scene)
    })
}

/// A path as `get_path_to` spells it, with nothing for the root.
pub(super) fn plain(path: &NodePath) -> String {
    let path = String::from(&GString::from(path));
    if path == "." { String::new() } else { path.trim_start_matches("./").to_owned() }
}

/// Whether the root of the scene at `path` has a state node. `None` if it is no scene that loads.
pub fn is_actor_scene(path: &str) -> Option<bool> {
    fn layers(scene: Gd<PackedScene>) -> impl Iterator<Item = Gd<SceneState>> {
        let inherited = |state: &Gd<SceneState>| state.get_node_instance(0)?.get_state();
        std::iter::successors(
            scene.get_state().filter(|state| state.get_node_count() > 0),
            inherited,
        )
    }
    let is_state_node = |state: &Gd<SceneState>, row| state.get_node_type(row) == "WsrfStateNode";
    Some(layers(load(path)?).any(|state| {
        let mut children = (1..state.get_node_count())
            .filter(|&row| !plain(&state.get_node_path(row)).contains('/'));
        children.any(|row| {
            let mut instanced = state.get_node_instance(row).into_iter().flat_map(layers);
            is_state_node(&state, row) || instanced.any(|state| is_state_node(&state, 0))
        })
    }))
}

impl SceneIndex {
    pub fn of(path: &str) -> Option<Rc<Self>> {
        INDEXES.with_borrow(|indexes| indexes.get(path).cloned()).or_else(|| {
            let index = Rc::new(Self::read(&load(path)?)?);
            INDEXES.with_borrow_mut(|indexes| indexes.insert(path.to_owned(), index.clone()));
            Some(index)
        })
    }

    fn read(scene: &Gd<PackedScene>) -> Option<Self> {
        let state = scene.get_state().filter(|state| state.get_node_count() > 0)?;
        let (mut rows, mut connections) = (ByPath::default(), ByPath::default());
        let paths: Vec<_> =
            (0..state.get_node_count()).map(|row| plain(&state.get_node_path(row))).collect();
        for (row, path) in (0..).zip(&paths) {
            file(&mut rows, path, row);
        }
        for connection in 0..state.get_connection_count() {
            for end in
                [state.get_connection_source(connection), state.get_connection_target(connection)]
            {
                file(&mut connections, &plain(&end), connection);
            }
        }
        let base = state.get_node_instance(0).and_then(|base| Self::read(&base)).map(Rc::new);
        Some(Self { state, base, paths, rows, connections })
    }

    pub fn path(&self, row: i32) -> &str {
        &self.paths[row as usize]
    }

    /// The rows of the node at `path` and of those below it, in the scene's order.
    pub fn rows(&self, path: &str) -> Vec<i32> {
        self.rows.get(path).cloned().unwrap_or_default()
    }

    pub fn connections(&self, path: &str) -> Vec<i32> {
        self.connections.get(path).cloned().unwrap_or_default()
    }
}

/// Files `entry` under `path` and under each path above it.
fn file(map: &mut ByPath, path: &str, entry: i32) {
    for path in path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]) {
        let entries = map.entry(path.to_owned()).or_default();
        entries.extend((entries.last() != Some(&entry)).then_some(entry));
    }
}
