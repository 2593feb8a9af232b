//! The dictionaries that a script's variables start with. They tell an update's keys from those
//! that play has erased where no baseline does: in an object or a node that play has made.

use super::{site, traces};
use crate::engine::{self, name, reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Stage};
use crate::state::value::{self, Value, Walker};
use godot::classes::{PackedScene, SceneState, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Each key is followed by its value.
pub type Pairs = Rc<[Value]>;

#[derive(Default)]
pub struct Cache {
    /// Holds the script of each, so that its id cannot come to mean another.
    classes: FxHashMap<InstanceId, (Gd<Script>, Class)>,
    /// By scene, node and variable.
    pub(super) in_scenes: FxHashMap<(InScene, Arc<str>), Option<Pairs>>,
}

/// What a new copy of a class holds.
#[derive(Default)]
struct Class {
    dictionaries: FxHashMap<String, Pairs>,
    /// As [`Found::code`].
    code: u32,
}

/// The scene that may give an exported variable another value, and the node's path in it.
type InScene = (GString, String);

/// Where the starting value of a place is found. Finding it runs game code, so that waits until a
/// dictionary is met.
#[derive(Clone, Default)]
pub enum Defaults {
    #[default]
    None,
    Variable {
        script: InstanceId,
        name: Arc<str>,
        in_scene: Option<InScene>,
    },
    /// A dictionary inside that of a variable.
    Inner(Found),
}

#[derive(Clone)]
pub struct Found {
    pub pairs: Pairs,
    /// A digest of the script, if its `_init` has had a say. That may choose other keys each time, so
    /// only a change of the script shows an update.
    pub code: u32,
    name: Arc<str>,
    /// `None` if a scene has the dictionary.
    script: Option<InstanceId>,
    /// Where each key lies that leads to it from the variable's own.
    way: Vec<usize>,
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
        engine::raw::script_id(node).map_or(Self::None, |script| Self::Variable {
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
                let (pairs, code, script) =
                    match in_scene.as_ref().and_then(|it| of_scene(it, name)) {
                        Some(pairs) => (pairs, 0, None),
                        None => of_class(*script, name)
                            .map(|(pairs, code)| (pairs, code, Some(*script)))?,
                    };
                Some(Found { pairs, code, name: name.clone(), script, way: Vec::new() })
            }
        }
    }
}

impl Found {
    /// A dictionary that two variables share may be read through another than it was written through.
    pub fn variable(&self) -> u32 {
        GString::from(&*self.name).hash_u32()
    }

    /// For the value of the key that lies at `at`.
    pub fn inner(&self, at: Option<usize>) -> Defaults {
        let inner = at.and_then(|at| {
            let (pairs, way) =
                (site::first_pairs(&self.pairs[at + 1])?, [&self.way[..], &[at]].concat());
            Some(Self { pairs, way, name: self.name.clone(), ..*self })
        });
        inner.map_or(Defaults::None, Defaults::Inner)
    }

    /// The entries at these places. An object in one comes from another new copy of the class, or
    /// all who got it would share it.
    pub fn entries(&self, places: &[usize]) -> Vec<Value> {
        let has_object = |&at: &usize| self.pairs[at + 1].any(|it| matches!(it, Value::Object(_)));
        let anew = |script| {
            let own = read_new_copy(&Gd::try_from_instance_id(script).ok()?)?
                .dictionaries
                .remove(&*self.name)?;
            self.way.iter().try_fold(own, |pairs, at| site::first_pairs(pairs.get(at + 1)?))
        };
        let pairs = match self.script.filter(|_| places.iter().any(has_object)) {
            Some(script) => anew(script).unwrap_or_default(),
            None => self.pairs.clone(),
        };
        places.iter().filter_map(|&at| pairs.get(at..at + 2)).flatten().cloned().collect()
    }
}

/// Leaves out the entries that lead to a node, which is freed with the copy.
fn pairs_of(live: &Variant) -> Option<Pairs> {
    let items = (live.get_type() == VariantType::DICTIONARY).then(|| value::items_of(live))?;
    let entry = |entry: &[Variant; 2]| {
        let [key, item] =
            entry.each_ref().map(|it| Walker::deep().member(it, true, false).unwrap_or_default());
        let is_lost = |it: &Value| {
            matches!(it, Value::Skipped | Value::Node(_) | Value::Method(_) | Value::Opaque(_))
        };
        (!item.any(is_lost)).then_some([key, item])
    };
    Some(items.as_chunks().0.iter().filter_map(entry).flatten().collect())
}

fn of_class(id: InstanceId, name: &str) -> Option<(Pairs, u32)> {
    if !runtime().save.defaults.read(|cache| cache.classes.contains_key(&id)) {
        let script = Gd::<Script>::try_from_instance_id(id).ok()?;
        let class = read_new_copy(&script).unwrap_or_default();
        runtime().save.defaults.with(|cache| cache.classes.insert(id, (script, class)));
    }
    runtime().save.defaults.read(|cache| {
        let (_, class) = cache.classes.get(&id)?;
        Some((class.dictionaries.get(name)?.clone(), class.code))
    })
}

/// Its `_init` runs if a load would run it, which is when that needs no arguments.
fn read_new_copy(script: &Gd<Script>) -> Option<Class> {
    let has_init = reflect::init_of(script).is_some() && reflect::can_attach(script);
    let read = || {
        let since = engine::Birth::now();
        let copy = match has_init {
            true => engine::call(script, name!("new"), &[]),
            false => variables::make_without_init(script)?,
        };
        let object: Gd<Object> = copy.try_to().ok()?;
        drop(copy);
        let read = |it: &reflect::Property| {
            Some((it.name.to_string(), pairs_of(&variables::read(&object, &it.name))?))
        };
        let dictionaries = reflect::variables(script).iter().filter_map(read).collect();
        traces::free(object, since);
        let code = has_init.then(|| super::digest_of_scripts([script.instance_id()].into_iter()));
        Some(Class { dictionaries, code: code.unwrap_or(0) })
    };
    traces::without_trace(|| if has_init { traces::sparing_autoloads(read) } else { read() })
}

fn of_scene(place: &InScene, name: &Arc<str>) -> Option<Pairs> {
    let key = (place.clone(), name.clone());
    runtime().save.defaults.read(|cache| cache.in_scenes.get(&key).cloned()).unwrap_or_else(|| {
        let state = try_load::<PackedScene>(&place.0).ok().and_then(|scene| scene.get_state());
        let pairs = state.and_then(|state| pairs_of(&stored_in(state, &place.1, name)?));
        runtime().save.defaults.with(|cache| cache.in_scenes.insert(key, pairs.clone()));
        pairs
    })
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
