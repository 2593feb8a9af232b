//! Reaches a script's variables and objects without running the game's code.

use super::{name, reflect};
use crate::runtime::runtime;
use godot::classes::{GDScript, Script};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How a variable or property is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Reading gives what is stored, so an array that it holds can be restored in place.
    Direct,
    /// A getter answers, and may make a new array each time. A setter takes the value back.
    Accessors,
    /// It has a getter and no setter. What is stored is read, and the getter does not run.
    Stored,
    /// As [`Self::Stored`], but the engine offers no way around the getter, since the script has
    /// no file of its own.
    Unreadable,
}

/// Only GDScript can call these two functions.
const HELPER: &str = "
static func to_dict(object): return inst_to_dict(object)
static func to_object(fields): return dict_to_inst(fields)
";

/// Each script's variables when their kinds of access were found, and those kinds.
pub type Known =
    FxHashMap<InstanceId, (Rc<[reflect::Property]>, Rc<FxHashMap<StringName, Access>>)>;

fn helper(function: &StringName, argument: Variant) -> Variant {
    let compile = || {
        let mut script = GDScript::new_gd();
        script.set_source_code(HELPER);
        script.reload();
        script
    };
    let script = runtime().engine.helper.read(|script| script.get_or_init(compile).clone());
    super::call(&script, function, &[argument])
}

/// Whether the script is a GDScript file, or a class inside one.
fn has_file(script: &Gd<Script>) -> bool {
    let path = script.get_path().to_string();
    script.is_class("GDScript")
        && if path.is_empty() { !script.has_source_code() } else { !path.contains("::") }
}

/// How a variable of `script` is to be read.
pub fn access(script: &Gd<Script>, variable: &StringName) -> Access {
    let (id, variables) = (script.instance_id(), reflect::variables(script));
    let known = runtime().engine.access.read(|known| {
        known.get(&id).filter(|(old, _)| Rc::ptr_eq(old, &variables)).map(|(_, all)| all.clone())
    });
    let all = known.unwrap_or_else(|| {
        let all = Rc::new(find_getters(script, &variables));
        runtime().engine.access.with(|known| known.insert(id, (variables, all.clone())));
        all
    });
    all.get(variable).copied().unwrap_or(Access::Direct)
}

fn find_getters(
    script: &Gd<Script>,
    variables: &[reflect::Property],
) -> FxHashMap<StringName, Access> {
    let list = script.clone().get_script_method_list();
    let methods: FxHashSet<_> = list.iter_shared().map(|it| it.at("name").to_string()).collect();
    let access = |variable: &reflect::Property| {
        let name = variable.name.to_string();
        // The engine lists only the accessors that are written inside the variable's block. One
        // that is given as `get = get_health` can only be told by its usual name.
        let bare = name.trim_start_matches('_');
        let is_named =
            |verb| ["", "_"].iter().any(|it| methods.contains(&format!("{it}{verb}_{bare}")));
        let is_inline = |verb| methods.contains(&format!("@{name}_{verb}ter"));
        match (is_inline("get"), is_inline("set")) {
            (true, true) => Some(Access::Accessors),
            (true, false) if has_file(script) => Some(Access::Stored),
            (true, false) => Some(Access::Unreadable),
            _ => {
                (is_named("get") && !is_named("set") && has_file(script)).then_some(Access::Stored)
            }
        }
    };
    variables.iter().filter_map(|it| Some((it.name.clone(), access(it)?))).collect()
}

fn stored<T: Inherits<Object>>(object: &Gd<T>) -> Option<VarDictionary> {
    let object = object.is_instance_valid().then(|| object.clone().upcast::<Object>())?;
    reflect::script_of(&object).filter(has_file)?;
    helper(name!("to_dict"), object.to_variant()).try_to().ok()
}

/// Reads a variable whose access is [`Access::Stored`].
pub fn read_stored<T: Inherits<Object>>(object: &Gd<T>, variable: &StringName) -> Variant {
    stored(object).and_then(|all| all.get(variable)).unwrap_or_default()
}

/// Reads a variable whose access is known.
pub fn read_as<T: Inherits<Object>>(
    object: &Gd<T>,
    variable: &StringName,
    access: Access,
) -> Variant {
    match access {
        Access::Direct | Access::Accessors => super::get(object, variable),
        Access::Stored => read_stored(object, variable),
        Access::Unreadable => Variant::nil(),
    }
}

/// Reads a variable or property. A getter that has no setter does not run.
pub fn read<T: Inherits<Object>>(object: &Gd<T>, variable: &StringName) -> Variant {
    let script = object.is_instance_valid().then(|| reflect::script_of(object)).flatten();
    read_as(object, variable, script.map_or(Access::Direct, |script| access(&script, variable)))
}

/// Notes the file of the object's class. Only an object can tell that of an inner class.
pub fn note_file<T: Inherits<Object>>(object: &Gd<T>) {
    if let Some(script) = reflect::script_of(object).filter(|script| script.get_path().is_empty()) {
        let file = stored(object).and_then(|all| Some(all.get("@path")?.to_string()));
        runtime().engine.files.with(|files| files.insert(script.instance_id(), file));
    }
}

/// The path of the file in which an inner class is written, if [`note_file`] has seen an object of it.
pub fn file_of(script: &Gd<Script>) -> Option<String> {
    runtime().engine.files.read(|files| files.get(&script.instance_id()).cloned().flatten())
}

/// Makes an object of a class in a file without calling its `_init`. `inner` has the names of the
/// inner classes that lead to it.
pub fn make_without_init(file: &str, inner: &[String]) -> Variant {
    let mut fields = VarDictionary::new();
    fields.set("@path", file);
    fields.set("@subpath", &NodePath::from(&inner.join("/")));
    helper(name!("to_object"), fields.to_variant())
}
