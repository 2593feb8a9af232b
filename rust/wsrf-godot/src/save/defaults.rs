//! The dictionaries that a script's variables start with. They tell an update's keys from those
//! that play has erased where no baseline does: in an object or a node that play has made.

use super::{site, traces};
use crate::engine::{self, name, reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Stage};
use crate::state::value::{self, Items, Value, Walker, outside};
use godot::classes::{PackedScene, SceneState, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// Each key is followed by its value.
pub type Pairs = Rc<[Value]>;

#[derive(Default)]
pub struct Cache {
    /// Holds the script of each, so that its id cannot come to mean another.
    classes: FxHashMap<InstanceId, (Gd<Script>, Rc<Class>)>,
    /// By scene, node and variable.
    pub(super) in_scenes: FxHashMap<(InScene, Arc<str>), Option<Pairs>>,
}

/// By variable.
type Dictionaries = FxHashMap<String, Pairs>;

/// What a new copy of a class holds.
#[derive(Default)]
struct Class {
    dictionaries: Dictionaries,
    /// Those of a copy whose `_init` has not run, if the other's has.
    declared: Option<Dictionaries>,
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
        holder: InstanceId,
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
    /// only a change of the script shows that an update has added one of those.
    pub code: u32,
    /// What it has without that `_init`.
    declared: ByKey,
    holder: InstanceId,
    name: Arc<str>,
    /// `None` if a scene has the dictionary.
    script: Option<InstanceId>,
    /// The keys that lead to it from the variable's own.
    way: Vec<Value>,
}

impl Defaults {
    pub fn of_variable(holder: InstanceId, script: Option<InstanceId>, name: &str) -> Self {
        script.map_or(Self::None, |script| Self::Variable {
            holder,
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
            holder: node.instance_id(),
            script,
            name: name.into(),
            in_scene,
        })
    }

    pub fn of_field(baseline: &Baseline, (at, index): (usize, usize), path: &str) -> Self {
        let (component, scene) = (&baseline.components[at], &baseline.scene);
        let field = &component.captured.layout.fields[index];
        let may_be_container = [VariantType::NIL, VariantType::ARRAY, VariantType::DICTIONARY]
            .contains(&field.declared);
        // An exported variable without a type is listed under that of its first value.
        let is_plain = !may_be_container && !field.is_exported;
        let script = component.script().filter(|_| field.stage == Stage::Script && !is_plain);
        script.zip(component.handle()).map_or(Self::None, |(script, holder)| Self::Variable {
            holder: holder.id(),
            script,
            name: field.label.clone(),
            in_scene: (field.is_exported && !scene.is_empty())
                .then(|| (scene.clone(), path.to_owned())),
        })
    }

    /// `None` unless the place starts with a dictionary.
    pub fn find(&self) -> Option<Found> {
        match self {
            Self::None => None,
            Self::Inner(found) => Some(found.clone()),
            Self::Variable { holder, script, name, in_scene } => {
                let found = |pairs: &Pairs, declared: &[Value]| Found {
                    pairs: pairs.clone(),
                    declared: by_key(declared),
                    code: 0,
                    holder: *holder,
                    name: name.clone(),
                    script: None,
                    way: Vec::new(),
                };
                in_scene
                    .as_ref()
                    .and_then(|it| of_scene(it, name))
                    .map(|it| found(&it, &it))
                    .or_else(|| {
                        let class = of_class(*script)?;
                        let declared = class.declared.as_ref().unwrap_or(&class.dictionaries);
                        Some(Found {
                            code: class.code,
                            script: Some(*script),
                            ..found(
                                class.dictionaries.get(&**name)?,
                                declared.get(&**name).map_or(&[], |it| it),
                            )
                        })
                    })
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
            let (key, pairs) = (&self.pairs[at], site::first_pairs(&self.pairs[at + 1])?);
            let declared = inner_of(&self.declared, key).unwrap_or_default();
            let way = [&self.way[..], std::slice::from_ref(key)].concat();
            Some(Self { pairs, declared, way, name: self.name.clone(), ..*self })
        });
        inner.map_or(Defaults::None, Defaults::Inner)
    }

    pub fn is_declared(&self, key: &[u8]) -> bool {
        self.declared.contains_key(key)
    }

    /// The entries at these places. Only a plain value can serve all who get it. An object comes from
    /// another new copy of the class, and what is tied to its holder from the holder's own dictionary.
    pub fn entries(&self, places: &[usize]) -> Vec<Value> {
        let anew = LazyCell::new(|| {
            let script = Gd::try_from_instance_id(self.script?).ok()?;
            let own = read_new_copy(&script, self.code != 0)?.remove(&*self.name)?;
            self.way.iter().try_fold(by_key(&own), |items, key| inner_of(&items, key))
        });
        let entry = |&at: &usize| {
            let (key, item) = (&self.pairs[at], &self.pairs[at + 1]);
            let item = match item {
                _ if item.any(|it| matches!(it, Value::Skipped)) => self.holders_own(key)?,
                _ if self.script.is_some() && item.any(|it| matches!(it, Value::Object(_))) => {
                    anew.as_ref()?.get(&site::key_of(key)?)?.clone()
                }
                _ => item.clone(),
            };
            Some([key.clone(), item])
        };
        places.iter().filter_map(entry).flatten().collect()
    }

    /// A load reads all that it will write before it writes any, so the holder still has that.
    fn holders_own(&self, key: &Value) -> Option<Value> {
        let variable =
            variables::read(&engine::signals::object(self.holder)?, &(&*self.name).into());
        let step = |live: Variant, key: &Value| {
            live.try_to::<AnyDictionary>().ok()?.get(&key.to_variant())
        };
        self.way.iter().chain([key]).try_fold(variable, step).as_ref().map(Value::of_argument)
    }
}

/// A dictionary's values, each under its [`site::key_of`].
type ByKey = Rc<HashMap<Vec<u8>, Value>>;

fn by_key(pairs: &[Value]) -> ByKey {
    Rc::new(site::by_key(pairs).into_iter().map(|(key, at)| (key, pairs[at + 1].clone())).collect())
}

fn inner_of(outer: &ByKey, key: &Value) -> Option<ByKey> {
    Some(by_key(&site::first_pairs(outer.get(&site::key_of(key)?)?)?))
}

/// `copy` holds the dictionary, and is about to be freed. So what may lead to it is skipped.
fn pairs_of(live: &Variant, copy: Option<InstanceId>) -> Option<Pairs> {
    let items = (live.get_type() == VariantType::DICTIONARY).then(|| value::items_of(live))?;
    let read = |it| untied(&Walker::deep().member(it, true, false).unwrap_or_default(), copy);
    Some(items.iter().map(read).collect())
}

fn untied(value: &Value, copy: Option<InstanceId>) -> Value {
    let is_tie = |live: &Variant| match live.object_id_unchecked() {
        Some(id) => !id.is_ref_counted() || Some(id) == copy,
        None => [VariantType::CALLABLE, VariantType::SIGNAL].contains(&live.get_type()),
    };
    let leads_to_tie =
        |live: &Variant| is_tie(live) || value::live_values(live, true).iter().any(is_tie);
    let is_tied = |it: &Value| match it {
        Value::Object(object) => {
            outside::reached_through(vec![object.live()]).values().any(leads_to_tie)
        }
        _ => matches!(it, Value::Node(_) | Value::Method(_) | Value::Opaque(_)),
    };
    match value {
        Value::Dictionary(items) => {
            let values = items.values.iter().map(|it| untied(it, copy)).collect();
            Value::Dictionary(Rc::new(Items { empty: items.empty.clone(), values }))
        }
        _ if value.any(is_tied) => Value::Skipped,
        _ => value.clone(),
    }
}

fn of_class(id: InstanceId) -> Option<Rc<Class>> {
    let known = runtime().save.defaults.read(|cache| Some(cache.classes.get(&id)?.1.clone()));
    known.or_else(|| {
        let script = Gd::<Script>::try_from_instance_id(id).ok()?;
        // A load runs `_init` if that needs no arguments.
        let runs_init = reflect::init_takes_nothing(&script) == Some(true) && !script.is_abstract();
        let class = Rc::new(Class {
            dictionaries: read_new_copy(&script, runs_init).unwrap_or_default(),
            declared: runs_init.then(|| read_new_copy(&script, false).unwrap_or_default()),
            code: if runs_init { super::digest_of_scripts([id].into_iter()) } else { 0 },
        });
        runtime().save.defaults.with(|cache| cache.classes.insert(id, (script, class.clone())));
        Some(class)
    })
}

fn read_new_copy(script: &Gd<Script>, runs_init: bool) -> Option<Dictionaries> {
    let read = || {
        let since = engine::Birth::now();
        let copy = match runs_init {
            true => engine::call(script, name!("new"), &[]),
            false => variables::make_without_init(script)?,
        };
        let object: Gd<Object> = copy.try_to().ok()?;
        drop(copy);
        let read = |it: &reflect::Property| {
            Some((
                it.name.to_string(),
                pairs_of(&variables::read(&object, &it.name), Some(object.instance_id()))?,
            ))
        };
        let dictionaries = reflect::variables(script).iter().filter_map(read).collect();
        traces::free(object, since);
        Some(dictionaries)
    };
    traces::without_trace(|| if runs_init { traces::sparing_autoloads(read) } else { read() })
}

fn of_scene(place: &InScene, name: &Arc<str>) -> Option<Pairs> {
    let key = (place.clone(), name.clone());
    runtime().save.defaults.read(|cache| cache.in_scenes.get(&key).cloned()).unwrap_or_else(|| {
        let state = try_load::<PackedScene>(&place.0).ok().and_then(|scene| scene.get_state());
        let pairs = state.and_then(|state| pairs_of(&stored_in(state, &place.1, name)?, None));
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
