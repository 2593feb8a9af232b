//! The dictionaries that a script's variables start with. They tell an update's keys from those
//! that play has erased where no baseline does: in an object or a node that play has made.

use super::sample::without_trace;
use super::site;
use crate::engine::{reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Stage};
use crate::state::value::{self, Value};
use godot::classes::{PackedScene, SceneState, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Each key is followed by its value.
pub type Pairs = Rc<[Value]>;

/// Holds the script of each, so that its id cannot come to mean another.
pub type Cache = FxHashMap<InstanceId, (Gd<Script>, FxHashMap<String, Pairs>)>;

/// Where the starting value of a place is found. Finding it runs game code, so that waits until a
/// dictionary is met.
#[derive(Clone, Default)]
pub enum Defaults {
    #[default]
    None,
    Variable {
        script: InstanceId,
        name: Arc<str>,
        /// The scene that may give an exported one another value, and the node's path in it.
        in_scene: Option<(GString, String)>,
    },
    /// A dictionary inside that of a variable.
    Inner(Found),
}

#[derive(Clone)]
pub struct Found {
    /// A dictionary that two variables share may be read through another than it was written through.
    pub variable: u32,
    pub pairs: Pairs,
}

impl Defaults {
    pub fn of_variable(script: Option<InstanceId>, name: &str) -> Self {
        script.map_or(Self::None, |script| Self::Variable {
            script,
            name: name.into(),
            in_scene: None,
        })
    }

    /// For a node that has no baseline yet.
    pub fn of_node(node: &Gd<Node>, name: &str) -> Self {
        let root = node.get_owner().unwrap_or_else(|| node.clone());
        let scene = Some(root.get_scene_file_path()).filter(|it| !it.is_empty());
        let in_scene = scene.map(|scene| (scene, root.get_path_to(node).to_string()));
        crate::engine::raw::script_id(node).map_or(Self::None, |script| Self::Variable {
            script,
            name: name.into(),
            in_scene,
        })
    }

    pub fn of_field(baseline: &Baseline, (at, index): (usize, usize), path: &str) -> Self {
        let (component, scene) = (&baseline.components[at], &baseline.scene);
        let field = &component.captured.layout.fields[index];
        component.script().filter(|_| field.stage == Stage::Script).map_or(Self::None, |script| {
            Self::Variable {
                script,
                name: field.label.clone(),
                in_scene: (field.is_exported && !scene.is_empty())
                    .then(|| (scene.clone(), path.to_owned())),
            }
        })
    }

    /// `None` unless the place starts with a dictionary.
    pub fn find(&self) -> Option<Found> {
        match self {
            Self::None => None,
            Self::Inner(found) => Some(found.clone()),
            Self::Variable { script, name, in_scene } => {
                let stored = in_scene.as_ref().and_then(|(scene, path)| {
                    stored_in(try_load::<PackedScene>(scene).ok()?.get_state()?, path, name)
                });
                let pairs = stored.map_or_else(|| of_script(*script, name), |it| pairs_of(&it))?;
                Some(Found { variable: GString::from(&**name).hash_u32(), pairs })
            }
        }
    }
}

impl Found {
    /// For the value of the key that lies at `at`.
    pub fn inner(&self, at: Option<usize>) -> Defaults {
        let pairs = at.and_then(|at| site::first_pairs(&self.pairs[at + 1]));
        pairs.map_or(Defaults::None, |pairs| Defaults::Inner(Self { pairs, ..*self }))
    }
}

/// Leaves out the entries that hold a private object, since all who got one would share it.
fn pairs_of(live: &Variant) -> Option<Pairs> {
    let items = (live.get_type() == VariantType::DICTIONARY).then(|| value::items_of(live))?;
    let entry = |entry: &[Variant; 2]| {
        let [key, item] = entry.each_ref().map(|it| Value::capture(it).unwrap_or_default());
        (!item.any(|it| matches!(it, Value::Skipped | Value::Object(_) | Value::Node(_))))
            .then_some([key, item])
    };
    Some(items.as_chunks().0.iter().filter_map(entry).flatten().collect())
}

fn of_script(id: InstanceId, name: &str) -> Option<Pairs> {
    if !runtime().save.defaults.read(|all| all.contains_key(&id)) {
        let script = Gd::<Script>::try_from_instance_id(id).ok()?;
        let dictionaries = without_trace(|| read_new_copy(&script)).unwrap_or_default();
        runtime().save.defaults.with(|all| all.insert(id, (script, dictionaries)));
    }
    runtime().save.defaults.read(|all| all.get(&id)?.1.get(name).cloned())
}

/// Its `_init` is left out, since that may tell the game of the new object.
fn read_new_copy(script: &Gd<Script>) -> Option<FxHashMap<String, Pairs>> {
    let since = crate::engine::Birth::now();
    let copy: Gd<Object> = variables::make_without_init(script)?.try_to().ok()?;
    let read = |it: &reflect::Property| {
        Some((it.name.to_string(), pairs_of(&variables::read(&copy, &it.name))?))
    };
    let dictionaries = reflect::variables(script).iter().filter_map(read).collect();
    super::sample::free(copy, since);
    Some(dictionaries)
}

/// What the scene, or one that it inherits or holds, stores for a property of the node at `path`.
fn stored_in(scene: Gd<SceneState>, path: &str, property: &str) -> Option<Variant> {
    (0..scene.get_node_count()).rev().find_map(|node| {
        let own = scene.get_node_path(node).to_string();
        let below = match own.strip_prefix("./").unwrap_or(&own) {
            own if own == path => ".",
            "." => path,
            own => path.strip_prefix(own)?.strip_prefix('/')?,
        };
        let mut properties = (0..scene.get_node_property_count(node)).filter(|_| below == ".");
        match properties.find(|&at| scene.get_node_property_name(node, at) == property) {
            Some(at) => Some(scene.get_node_property_value(node, at)),
            None => stored_in(scene.get_node_instance(node)?.get_state()?, below, property),
        }
    })
}
