//! The scripts that a save may name, and making objects of them.
//!
//! A save supplies no code. It can only name a class that has a `class_name`, or one that the
//! actor's own scripts name. A path in it is looked up among those. It is loaded only if it lies
//! in the folder of one of those, as the scripts do that a game loads by name.

use super::resources;
use crate::engine::{reflect, variables};
use crate::runtime::runtime;
use crate::state::capture::Baseline;
use crate::state::value::{self, Table};
use godot::classes::{ClassDb, ResourceLoader, Script};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::rc::Rc;

/// Stands for a script that has no name. Only an object of the baseline can have that script.
pub const NAMELESS: &str = "?";

/// A script, and where it is written.
#[derive(Clone)]
pub struct Class {
    pub script: Gd<Script>,
    /// Its file's `class_name` or path, then `::` and the name of each inner class on the way.
    name: String,
    can_call_init: Rc<OnceCell<bool>>,
}

/// One file's class, its inner classes, and the same for each script that it extends or preloads.
#[derive(Default)]
struct Declared {
    by_name: FxHashMap<String, Class>,
    names: FxHashMap<InstanceId, String>,
}

#[derive(Default)]
pub struct Cache {
    /// What the file of each script declares.
    by_file: FxHashMap<InstanceId, Rc<Declared>>,
    /// What each saved name is today.
    renamed: std::collections::HashMap<String, String>,
    globals: Option<FxHashMap<String, String>>,
    /// What [`global`] has found.
    found: FxHashMap<String, Class>,
}

/// Forgets what was found, since scripts may be reloaded between two operations.
pub fn clear() {
    drop((
        runtime().save.classes.take(),
        reflect::may_reload().then(|| runtime().save.enums.take()),
    ));
}

fn file_class(script: Gd<Script>) -> Class {
    let (file, global) = (script.get_path().to_string(), script.get_global_name().to_string());
    let name = if global.is_empty() { file } else { global };
    Class { script, name, can_call_init: Rc::default() }
}

/// Adds the UID and the path of the class's file to its name, so that it is found after a move or under another `class_name`.
fn with_file(name: &str, script: &Gd<Script>) -> String {
    let path = crate::engine::internals::outermost_class(script).get_path().to_string();
    let uid = Some(reflect::scene_identity(&path)).filter(|uid| *uid != path).unwrap_or_default();
    let path = if name.starts_with(&path) { "" } else { &path };
    format!("{name}|{uid}|{path}").trim_end_matches('|').to_owned()
}

/// A saved name, for a message.
pub fn shown(saved: &str) -> &str {
    saved.split_once('|').map_or(saved, |(name, _)| name)
}

/// What the class is called today that a save has under this name.
fn present_name(saved: &str) -> String {
    let Some((name, file)) = saved.split_once('|') else {
        return saved.to_owned();
    };
    let find = || {
        let (uid, path) = file.split_once('|').unwrap_or((file, ""));
        let (outer, inner) = name.split_at(name.find("::").unwrap_or(name.len()));
        let (uids, uid) = (
            godot::classes::ResourceUid::singleton(),
            godot::classes::ResourceUid::singleton().text_to_id(uid),
        );
        let moved = (uid >= 0 && uids.has_id(uid) && (outer.ends_with(".gd") || !path.is_empty()))
            .then(|| uids.get_id_path(uid).to_string());
        with_globals(|globals| {
            let path = moved.or_else(|| {
                (!globals.contains_key(outer) && !path.is_empty()).then(|| path.to_owned())
            });
            let path = path.as_deref().unwrap_or(outer);
            format!(
                "{}{inner}",
                globals.iter().find(|(_, it)| *it == path).map_or(path, |(class, _)| class)
            )
        })
    };
    runtime().save.classes.read(|cache| cache.renamed.get(saved).cloned()).unwrap_or_else(|| {
        let name = find();
        runtime().save.classes.with(|cache| cache.renamed.insert(saved.to_owned(), name.clone()));
        name
    })
}

/// Lends `work` the path of each `class_name`.
fn with_globals<T>(work: impl FnOnce(&FxHashMap<String, String>) -> T) -> T {
    runtime().save.classes.with(|cache| {
        work(cache.globals.get_or_insert_with(|| {
            let list = godot::classes::ProjectSettings::singleton().get_global_class_list();
            list.iter_shared()
                .map(|it| (it.at("class").to_string(), it.at("path").to_string()))
                .collect()
        }))
    })
}

/// What the file in which `script` is written declares.
fn declared_with(script: &Gd<Script>) -> Rc<Declared> {
    let known = |id| runtime().save.classes.read(|cache| cache.by_file.get(&id).cloned());
    let id = script.instance_id_unchecked();
    known(id).unwrap_or_else(|| {
        let root = crate::engine::internals::outermost_class(script);
        let declared =
            if root == *script { Rc::new(Declared::by(root)) } else { declared_with(&root) };
        runtime().save.classes.with(|cache| cache.by_file.insert(id, declared.clone()));
        declared
    })
}

impl Declared {
    fn by(root: Gd<Script>) -> Self {
        let mut all = Self::default();
        let mut waiting = std::collections::VecDeque::from([file_class(root)]);
        while let Some(class) = waiting.pop_front() {
            if all.names.contains_key(&class.script.instance_id()) {
                continue;
            }
            let saved = if class.name.is_empty() {
                String::new()
            } else {
                with_file(&class.name, &class.script)
            };
            all.names.insert(class.script.instance_id(), saved);
            let has_path = |script: &Gd<Script>| !script.get_path().is_empty();
            waiting.extend(class.script.get_base_script().filter(has_path).map(file_class));
            for (name, constant) in class.script.clone().get_script_constant_map().iter_shared() {
                waiting.extend(constant.try_to::<Gd<Script>>().ok().map(|script| {
                    match has_path(&script) {
                        true => file_class(script),
                        false => Class {
                            script,
                            name: format!("{}::{name}", class.name),
                            can_call_init: Rc::default(),
                        },
                    }
                }));
            }
            if !class.name.is_empty() {
                all.by_name.insert(class.name.clone(), class);
            }
        }
        all
    }
}

/// What a save calls the script, or [`NAMELESS`].
pub fn name_of(script: &Gd<Script>) -> String {
    let name = declared_with(script).names.get(&script.instance_id()).cloned();
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| NAMELESS.into())
}

/// The class, if it has a `class_name` or is inside one that has.
pub fn global(name: &str) -> Option<Class> {
    runtime().save.classes.read(|cache| cache.found.get(name).cloned()).or_else(|| {
        let path = with_globals(|globals| globals.get(name.split("::").next()?).cloned())?;
        let class = declared_with(&try_load(&path).ok()?).by_name.get(name).cloned()?;
        runtime().save.classes.with(|cache| cache.found.insert(name.to_owned(), class.clone()));
        Some(class)
    })
}

/// The class, if its file lies in the same folder as one that these declare. A save of the whole game
/// may spawn any scene, and so name a script in any folder.
fn beside(name: &str, known: &[Rc<Declared>]) -> Option<Class> {
    let file =
        name.split("::").next().filter(|it| it.starts_with("res://") && it.ends_with(".gd"))?;
    let folder = GString::from(file).get_base_dir();
    let is_neighbour = |class: &Class| class.script.get_path().get_base_dir() == folder;
    // A save may name no script as a resource, so this asks about one that would lie beside it.
    let is_in_project = || resources::name_of(&folder.path_join("any.tres").to_string()).is_ok();
    let is_games = || crate::actor::implicit::is_on() && is_in_project();
    let is_allowed = (known.iter().flat_map(|it| it.by_name.values()).any(is_neighbour)
        || is_games())
        && ResourceLoader::singleton().exists(file);
    declared_with(&is_allowed.then(|| try_load(file).ok())??).by_name.get(name).cloned()
}

/// The classes that one actor's scripts name. They are found when first asked for.
#[derive(Default)]
pub struct ActorClasses {
    files: Vec<Rc<Declared>>,
    scripts: FxHashSet<InstanceId>,
    has_baseline: bool,
}

impl ActorClasses {
    /// Adds what a script names that the actor is known to use.
    pub fn add(&mut self, script: &Gd<Script>) {
        if self.scripts.insert(script.instance_id()) {
            self.files.push(declared_with(script));
        }
    }

    fn files(&mut self, baseline: &Baseline) -> &[Rc<Declared>] {
        if !std::mem::replace(&mut self.has_baseline, true) {
            baseline
                .script_ids()
                .filter_map(|id| Gd::try_from_instance_id(id).ok())
                .for_each(|script| self.add(&script));
            let is_own = |table: &&Rc<Table>| table.is_in_file || baseline.objects.has_alone(table);
            for row in baseline.objects.tables().filter(is_own).flat_map(|table| table.rows()) {
                let live = row.object.live();
                let typed = value::is_container(&live).then(|| super::slot::slots(&live));
                let typed = typed.into_iter().flatten().filter_map(|slot| slot.script);
                let own = live.try_to::<Gd<Object>>().ok().and_then(|it| reflect::script_of(&it));
                typed.chain(own).for_each(|script| self.add(&script));
            }
        }
        &self.files
    }

    /// The class that a save calls `name`, if it may make one for this actor.
    pub fn find(&mut self, name: &str, baseline: &Baseline) -> Option<Class> {
        let name = &present_name(name);
        global(name).or_else(|| {
            let files = self.files(baseline);
            files
                .iter()
                .find_map(|it| it.by_name.get(name).cloned())
                .or_else(|| beside(name, files))
        })
    }

    /// As [`name_of`], and also finds an inner class of which no object has been seen.
    pub fn name_of(&mut self, script: &Gd<Script>, baseline: &Baseline) -> String {
        let id = script.instance_id();
        let named = || self.files(baseline).iter().find_map(|it| it.names.get(&id).cloned());
        Some(name_of(script)).filter(|name| name != NAMELESS).or_else(named).unwrap_or_default()
    }
}

/// The class, if a script of the scene or of a scene inside it names that.
pub fn find_in_scene(name: &str, scene: &GString) -> Option<Class> {
    let name = &present_name(name);
    let scene = ResourceLoader::singleton()
        .exists(scene)
        .then(|| try_load::<PackedScene>(scene).ok())??;
    let (mut waiting, mut seen) = (vec![scene], FxHashSet::default());
    while let Some(scene) = waiting.pop() {
        let Some(state) = seen.insert(scene.instance_id()).then(|| scene.get_state()).flatten()
        else {
            continue;
        };
        for node in 0..state.get_node_count() {
            waiting.extend(state.get_node_instance(node));
            let values = (0..state.get_node_property_count(node))
                .map(|at| state.get_node_property_value(node, at));
            let mut scripts = values.filter_map(|value| value.try_to::<Gd<Script>>().ok());
            if let Some(class) =
                scripts.find_map(|it| declared_with(&it).by_name.get(name).cloned())
            {
                return Some(class);
            }
        }
    }
    None
}

/// The engine's classes that a save may make without a script.
const PLAIN: [&str; 7] =
    ["Resource", "RandomNumberGenerator", "AStar2D", "AStar3D", "AStarGrid2D", "Mutex", "Thread"];

/// Makes an object for a save. `None` unless that is one of [`PLAIN`], a script object or a data node.
pub fn make(native: &str, class: Option<&Class>) -> Option<Variant> {
    let (native, classes) = (StringName::from(native), ClassDb::singleton());
    let is_a = |base: &str| classes.class_exists(&native) && classes.is_parent_class(&native, base);
    let is_allowed = match class.map(|class| class.script.get_instance_base_type().to_string()) {
        None => PLAIN.into_iter().any(is_a),
        Some(base) if is_a("Resource") => is_a(&base) && base != "RefCounted" && base != "Object",
        Some(base) => (is_a("RefCounted") || base == "Node") && native == base.as_str(),
    };
    let is_abstract = class.is_some_and(|class| class.script.is_abstract());
    if !is_allowed
        || is_abstract
        || !classes.can_instantiate(&native)
        || (value::is_bulk(&native) && !value::is_data(&native))
    {
        return None;
    }
    if let Some(class) =
        class.filter(|it| !it.can_call_init.get_or_init(|| reflect::can_attach(&it.script)))
    {
        // Its `_init` needs arguments, which the saved variables make up for.
        return variables::make_without_init(&class.script);
    }
    let mut object: Gd<Object> = classes.instantiate(&native).try_to().ok()?;
    if let Some(class) = class {
        object.set_script(&class.script);
    }
    Some(object.to_variant())
}
