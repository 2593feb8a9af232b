//! A scene file's rows by path. Exporting renumbers the rows, so a path is all that identifies one.

use godot::classes::{ResourceLoader, SceneState};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

pub(super) struct SceneIndex {
    pub state: Gd<SceneState>,
    /// The scene that this one inherits.
    pub base: Option<Rc<SceneIndex>>,
    /// Of each row.
    paths: Vec<String>,
    rows: BTreeMap<String, Vec<i32>>,
    /// Under the paths of both ends.
    connections: BTreeMap<String, Vec<i32>>,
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
        let (mut rows, mut connections) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let paths: Vec<_> =
            (0..state.get_node_count()).map(|row| plain(&state.get_node_path(row))).collect();
        for (row, path) in (0..).zip(&paths) {
            rows.entry(path.clone()).or_default().push(row);
        }
        for connection in 0..state.get_connection_count() {
            for end in
                [state.get_connection_source(connection), state.get_connection_target(connection)]
            {
                connections.entry(plain(&end)).or_default().push(connection);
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
        within(&self.rows, path)
    }

    pub fn connections(&self, path: &str) -> Vec<i32> {
        within(&self.connections, path)
    }
}

fn within(map: &BTreeMap<String, Vec<i32>>, path: &str) -> Vec<i32> {
    // '0' is the character after '/'.
    let below = map.range(format!("{path}/")..format!("{path}0")).map(|(_, found)| found);
    let mut found: Vec<_> = map.get(path).into_iter().chain(below).flatten().copied().collect();
    found.sort_unstable();
    found.dedup();
    found
}
