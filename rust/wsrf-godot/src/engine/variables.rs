//! Reaches a script's variables and objects without running the game's code.

use super::{internals, name, reflect};
use crate::runtime::runtime;
use godot::classes::{ClassDb, GDScript, Script};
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
}

/// How the variables of one script are read.
pub struct Variables {
    /// What this was worked out from. A script that is reloaded has others.
    declared: Rc<[reflect::Property]>,
    /// Those that are not [`Access::Direct`].
    access: FxHashMap<StringName, Access>,
    /// The name in each slot of an instance. It is empty if the slots cannot be read.
    slots: Vec<StringName>,
}

fn variables_of(script: &Gd<Script>) -> Rc<Variables> {
    let (id, declared) = (script.instance_id(), reflect::variables(script));
    let known = runtime().engine.access.read(|known| known.get(&id).cloned());
    known.filter(|known| Rc::ptr_eq(&known.declared, &declared)).unwrap_or_else(|| {
        let slots = internals::variable_slots(script).unwrap_or_default();
        let all = Rc::new(Variables { access: find_getters(script, &declared), declared, slots });
        runtime().engine.access.with(|known| known.insert(id, all.clone()));
        all
    })
}

/// How a variable of `script` is to be read.
pub fn access(script: &Gd<Script>, variable: &StringName) -> Access {
    variables_of(script).access.get(variable).copied().unwrap_or(Access::Direct)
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
            (true, false) => Some(Access::Stored),
            _ => (is_named("get") && !is_named("set")).then_some(Access::Stored),
        }
    };
    variables.iter().filter_map(|it| Some((it.name.clone(), access(it)?))).collect()
}

/// Reads a variable whose access is [`Access::Stored`].
pub fn read_stored<T: Inherits<Object>>(object: &Gd<T>, variable: &StringName) -> Variant {
    let stored = reflect::script_of(object).and_then(|script| {
        let slots = &variables_of(&script).slots;
        // An export group may have the name of a variable, which then comes after it.
        let slot = slots.iter().rposition(|name| name == variable)?;
        internals::variable(object.instance_id_unchecked(), slot, slots.len())
    });
    stored.unwrap_or_else(|| super::get(object, variable))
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
    }
}

/// Reads a variable or property. A getter that has no setter does not run.
pub fn read<T: Inherits<Object>>(object: &Gd<T>, variable: &StringName) -> Variant {
    let script = reflect::script_of(object);
    read_as(object, variable, script.map_or(Access::Direct, |script| access(&script, variable)))
}

/// Makes an object of a class in a file without calling its `_init`. `inner` has the names of the
/// inner classes that lead to it.
///
/// Only GDScript's `dict_to_inst()` can do that. It is deprecated, so this gives nil in an engine
/// that is built without such functions, which any other of them shows.
pub fn make_without_init(file: &str, inner: &[String]) -> Variant {
    if !ClassDb::singleton().class_has_method("AnimationPlayer", "set_process_callback") {
        return Variant::nil();
    }
    let compile = || {
        let mut script = GDScript::new_gd();
        script.set_source_code(
            "static func make(fields: Dictionary) -> Object: return dict_to_inst(fields)",
        );
        script.reload();
        script
    };
    let maker = runtime().engine.object_maker.with(|it| it.get_or_insert_with(compile).clone());
    let fields: VarDictionary =
        vdict! { "@path" => file, "@subpath" => &NodePath::from(&inner.join("/")) };
    super::call(&maker, name!("make"), &[fields.to_variant()])
}
