//! What properties, variables and signals an object has. The engine's lists are slow to make.

use super::{name, raw};
use crate::engine::IsA;
use crate::runtime::runtime;
use godot::classes::{ClassDb, Engine, Os, ProjectSettings, ResourceLoader, ResourceUid, Script};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags as Usage;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Property {
    pub name: StringName,
    /// Nil if it may hold anything.
    pub declared: VariantType,
    /// It may hold an array, a dictionary, a data node or an object that is not a node.
    pub may_hold_object: bool,
    usage: u64,
}

impl Property {
    pub fn is_stored(&self) -> bool {
        self.usage & Usage::STORAGE.ord() != 0
    }

    pub fn is_variable(&self) -> bool {
        self.usage & Usage::SCRIPT_VARIABLE.ord() != 0
    }

    pub fn is_read_only(&self) -> bool {
        self.usage & Usage::READ_ONLY.ord() != 0
    }
}

pub struct Variables {
    script: Gd<Script>,
    all: Rc<[Property]>,
    /// The frame in which they were last compared with the script's.
    checked_in: u64,
}

fn parse(list: &Array<VarDictionary>) -> impl Iterator<Item = Property> {
    let headings = Usage::CATEGORY.ord() | Usage::GROUP.ord() | Usage::SUBGROUP.ord();
    let keys = ["name", "type", "usage"].map(|key| key.to_variant());
    list.iter_shared().filter_map(move |entry| {
        let [name, declared, usage] = keys.each_ref().map(|key| entry.get(key).unwrap_or_default());
        let usage = usage.try_to::<i64>().ok()? as u64;
        let declared = VariantType::try_from_ord(declared.try_to().ok()?)?;
        let may_hold_object = match declared {
            VariantType::OBJECT => !is_below_node(&entry.get("class_name")?.stringify()),
            _ => {
                [VariantType::NIL, VariantType::ARRAY, VariantType::DICTIONARY].contains(&declared)
            }
        };
        (usage & headings == 0).then(|| Property {
            may_hold_object,
            name: (&name.stringify()).into(),
            declared,
            usage,
        })
    })
}

/// Whether the class inherits `Node`. False also for a `class_name`, whose base only its script knows.
fn is_below_node(class: &GString) -> bool {
    let (class, classes) = (StringName::from(class), ClassDb::singleton());
    classes.class_exists(&class) && classes.is_parent_class(&class, "Node") && class != "Node"
}

/// Includes those that the object makes up as it goes, such as a mesh's surface overrides.
/// Leaves out `script`, which is never written.
pub fn properties<T: Inherits<Object>>(object: &Gd<T>) -> Vec<Property> {
    let list = object.upcast_ref::<Object>().get_property_list();
    parse(&list).filter(|property| property.name != *name!("script")).collect()
}

/// The [`properties`] of the first node that had this one's class and script.
pub fn usual_properties(node: &Gd<Node>) -> Rc<[Property]> {
    let key = (super::Handle::of(node).class(), raw::script_id(node));
    runtime().engine.usual.read(|known| known.get(&key).cloned()).unwrap_or_else(|| {
        let all: Rc<[Property]> = properties(node).into();
        runtime().engine.usual.with(|known| known.insert(key, all.clone()));
        all
    })
}

/// A native class, followed by those that it inherits.
pub fn class_ancestry(class: &StringName) -> Rc<[String]> {
    let parent = |it: &StringName| {
        Some(ClassDb::singleton().get_parent_class(it)).filter(|it| !it.is_empty())
    };
    let read = || std::iter::successors(Some(class.clone()), parent).map(String::from).collect();
    runtime()
        .engine
        .ancestries
        .with(|known| known.entry(class.clone()).or_insert_with(read).clone())
}

pub fn stored_by_class(class: &StringName) -> Rc<[Property]> {
    runtime().engine.stored.with(|cache| {
        let stored = cache.entry(class.clone()).or_insert_with(|| {
            let list = ClassDb::singleton().class_get_property_list(class);
            parse(&list).filter(Property::is_stored).collect()
        });
        stored.clone()
    })
}

pub fn script_of<T: Inherits<Object>>(object: &Gd<T>) -> Option<Gd<Script>> {
    let id = raw::script_id(object)?;
    // Copying a known script is several times cheaper than having gdext check the class of a new one.
    let known = runtime().engine.variables.read(|known| Some(known.get(&id)?.script.clone()));
    known.or_else(|| Gd::try_from_instance_id(id).ok())
}

/// Has each script looked at again when it is next asked about, at most once a frame. The engine
/// does not tell when one is reloaded, which only a debug build does to a running game.
pub fn expect_reloads() {
    if Os::singleton().is_debug_build() {
        runtime().engine.reload_frame.set(Engine::singleton().get_process_frames());
    }
}

/// False if no script can have changed since it was first seen.
pub fn may_reload() -> bool {
    runtime().engine.reload_frame.get() != 0
}

/// Inherited ones too. It is the same `Rc` until the script is reloaded.
pub fn variables(script: &Gd<Script>) -> Rc<[Property]> {
    let read = || -> Rc<[Property]> {
        // Godot's editor lists only a C# script's exported members, where an export lists all.
        let exports_only = script.is_a("CSharpScript");
        parse(&script.clone().get_script_property_list())
            .filter(|property| property.is_variable() && (!exports_only || property.is_stored()))
            .collect()
    };
    let (memory, frame) = (&runtime().engine, runtime().engine.reload_frame.get());
    memory.variables.with(|cache| {
        let known = cache.entry(script.instance_id()).or_insert_with(|| Variables {
            script: script.clone(),
            all: read(),
            checked_in: frame,
        });
        if std::mem::replace(&mut known.checked_in, frame) != frame
            && let Some(present) = Some(read()).filter(|present| *present != known.all)
        {
            known.all = present;
            memory.signals.take();
            memory.usual.take();
            memory.script_signals.take();
        }
        known.all.clone()
    })
}

pub fn signals(node: &Gd<Node>) -> Rc<[StringName]> {
    let key = (super::Handle::of(node).class(), raw::script_id(node));
    runtime().engine.signals.with(|cache| {
        let signals = cache.entry(key).or_insert_with(|| {
            let list = node.get_signal_list();
            let names =
                list.iter_shared().map(|signal| StringName::from(&signal.at("name").stringify()));
            names.filter(|signal| !node.has_user_signal(signal)).collect()
        });
        signals.clone()
    })
}

/// The signals that the node's script and its bases declare.
pub fn script_signals(node: &Gd<Node>) -> Rc<[StringName]> {
    let name = |signal: VarDictionary| StringName::from(&signal.at("name").stringify());
    let list =
        |script: Gd<Script>| script.get_script_signal_list().iter_shared().map(name).collect();
    let read = || script_of(node).map(list).unwrap_or_default();
    let known = |id| {
        runtime().engine.script_signals.with(|cache| cache.entry(id).or_insert_with(read).clone())
    };
    raw::script_id(node).map(known).unwrap_or_default()
}

/// `class` may be native or a `class_name`.
pub fn is_a(node: &Gd<Node>, class: &str) -> bool {
    let mut scripts = std::iter::successors(script_of(node), |script| script.get_base_script());
    node.is_class(class) || scripts.any(|script| script.get_global_name() == class)
}

/// The script that the game ships under a `class_name`.
pub fn global_class(class: &str) -> Option<Gd<Script>> {
    let classes = ProjectSettings::singleton().get_global_class_list();
    let entry = classes.iter_shared().find(|entry| entry.at("class").stringify() == class)?;
    try_load(&entry.at("path").stringify()).ok()
}

/// Whether a new object can be given `script`, whose `_init` then gets no arguments.
pub fn can_attach(script: &Gd<Script>) -> bool {
    !script.is_abstract() && init_takes_nothing(script).unwrap_or(true)
}

/// `None` if it has no `_init`.
pub fn init_takes_nothing(script: &Gd<Script>) -> Option<bool> {
    let init = method_of(script, name!("_init"))?;
    let count = |key| init.at(key).to::<AnyArray>().len();
    Some(count("args") <= count("default_args"))
}

pub fn has_rest_parameter(script: &Gd<Script>, method: &StringName) -> bool {
    let flags = method_of(script, method).and_then(|it| it.at("flags").try_to::<i64>().ok());
    flags.is_some_and(|flags| flags as u64 & godot::register::info::MethodFlags::VARARG.ord() != 0)
}

/// The description of a method that the script has or inherits.
fn method_of(script: &Gd<Script>, method: &StringName) -> Option<VarDictionary> {
    let methods = script.clone().get_script_method_list();
    methods.iter_shared().find(|it| StringName::from(&it.at("name").stringify()) == *method)
}

/// -1 if the file has none.
pub fn uid_of(path: &str) -> i64 {
    ResourceLoader::singleton().get_resource_uid(path)
}

/// What a level's id comes from: its scene's UID, else its path.
pub fn scene_identity(path: &str) -> String {
    match (!path.is_empty()).then(|| uid_of(path)) {
        Some(uid) if uid >= 0 => ResourceUid::singleton().id_to_text(uid).to_string(),
        _ => path.to_owned(),
    }
}
