//! Reaches a script's variables and objects without running the game's code.

use super::{internals, name, reflect};
use crate::engine::IsA;
use crate::runtime::runtime;
use crate::state::value;
use godot::classes::Resource;
use godot::classes::{ClassDb, GDScript, Script};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How a variable or property is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// It is read from this one of so many slots of a GDScript's instance, so no getter runs.
    Slot(u32, u32),
    /// Reading gives what is stored, as far as can be told, so an array can be restored in place.
    Direct,
    /// A getter answers, and may make a new array each time. A setter takes the value back.
    Accessors,
}

impl Access {
    /// The variable among the slots of a script's instance, if it is read from there.
    #[inline]
    pub fn slot_in(self, slots: &[Variant]) -> Option<&Variant> {
        match self {
            Self::Slot(at, count) if slots.len() == count as usize => slots.get(at as usize),
            _ => None,
        }
    }
}

/// How the variables of one script are read.
pub struct Variables {
    /// What this was worked out from. A script that is reloaded has others.
    declared: Rc<[reflect::Property]>,
    /// Those that are not [`Access::Direct`].
    access: FxHashMap<StringName, Access>,
    without_setters: Vec<StringName>,
    /// Those that may hold an object or a container, and can be read without a getter.
    pub holding: Vec<(StringName, Access)>,
    /// Those that may be null, and can be read without a getter.
    pub nullable: Vec<(StringName, Access)>,
}

/// `None` if the object has no script.
pub fn of<T: Inherits<Object>>(object: &Gd<T>) -> Option<Rc<Variables>> {
    let id = super::raw::script_id(object)?;
    let known = runtime().engine.access.read(|known| known.get(&id).cloned());
    known
        .filter(|_| !reflect::may_reload())
        .or_else(|| Some(variables_of(&reflect::script_of(object)?)))
}

fn variables_of(script: &Gd<Script>) -> Rc<Variables> {
    let (id, declared) = (script.instance_id(), reflect::variables(script));
    let known = runtime().engine.access.read(|known| known.get(&id).cloned());
    known.filter(|known| Rc::ptr_eq(&known.declared, &declared)).unwrap_or_else(|| {
        let slots = internals::variable_slots(script).unwrap_or_default();
        let count = slots.len() as u32;
        // An export group may have the name of a variable, which then comes after it and wins.
        let in_slots = (0..).zip(slots).map(|(at, name)| (name, Access::Slot(at, count)));
        let mut access: FxHashMap<_, _> =
            if count > 0 { in_slots.collect() } else { with_getters(script, &declared) };
        access.retain(|name, _| declared.iter().any(|it| it.name == *name));
        let with_access = |it: &reflect::Property| {
            (it.name.clone(), access.get(&it.name).copied().unwrap_or(Access::Direct))
        };
        let holding = declared.iter().filter(|it| it.may_hold_object).map(with_access);
        let nullable = (declared.iter())
            .filter(|it| matches!(it.declared, VariantType::NIL | VariantType::OBJECT))
            .map(with_access);
        let all = Rc::new(Variables {
            nullable: nullable.filter(|it| it.1 != Access::Accessors).collect(),
            holding: holding.filter(|it| it.1 != Access::Accessors).collect(),
            declared,
            access,
            without_setters: internals::without_setters(script),
        });
        runtime().engine.access.with(|known| known.insert(id, all.clone()));
        all
    })
}

/// How a variable of `script` is to be read.
pub fn access(script: &Gd<Script>, variable: &StringName) -> Access {
    variables_of(script).access.get(variable).copied().unwrap_or(Access::Direct)
}

/// False only if writing the variable is sure to run no code.
pub fn may_have_setter(script: &Gd<Script>, variable: &StringName) -> bool {
    !variables_of(script).without_setters.contains(variable)
}

/// For a script whose slots cannot be read. The engine lists only the getters that are written
/// inside a variable's block.
fn with_getters(
    script: &Gd<Script>,
    variables: &[reflect::Property],
) -> FxHashMap<StringName, Access> {
    let list = script.clone().get_script_method_list();
    let methods: FxHashSet<_> = list.iter_shared().map(|it| it.at("name").to_string()).collect();
    let names = variables
        .iter()
        .map(|it| &it.name)
        .filter(|name| methods.contains(&format!("@{name}_getter")));
    names.map(|name| (name.clone(), Access::Accessors)).collect()
}

/// The static variables that this very script declares. Those that have a getter are left out.
pub fn statics(script: &Gd<Script>) -> Vec<reflect::Property> {
    let inherited =
        script.get_base_script().map(|base| reflect::properties(&base)).unwrap_or_default();
    let mut own = reflect::properties(script);
    own.retain(|it| {
        it.is_variable()
            && !inherited.contains(it)
            && !script.has_method(&format!("@{}_getter", it.name))
    });
    own
}

/// The constants of the script and its bases that hold a resource which play could change.
pub fn resource_constants(script: &Gd<Script>) -> Vec<StringName> {
    let is_state = |it: &Variant| {
        it.try_to::<Gd<Resource>>().is_ok_and(|it| !value::is_bulk(&(&it.get_class()).into()))
    };
    let mut names = Vec::new();
    for class in std::iter::successors(Some(script.clone()), |class| class.get_base_script()) {
        for (name, constant) in class.get_script_constant_map().iter_shared() {
            if is_state(&constant) || value::items_of(&constant).iter().any(is_state) {
                names.push((&name.stringify()).into());
            }
        }
    }
    names
}

/// Reads a variable whose access is known.
pub fn read_as<T: Inherits<Object>>(
    object: &Gd<T>,
    variable: &StringName,
    access: Access,
) -> Variant {
    match access {
        Access::Direct | Access::Accessors => super::get(object, variable),
        Access::Slot(..) => {
            let id = object.instance_id_unchecked();
            let stored = internals::with_variables(id, |all| access.slot_in(all).cloned());
            stored.unwrap_or_else(|| super::get(object, variable))
        }
    }
}

/// Reads a variable or property. A script's getter does not run.
pub fn read<T: Inherits<Object>>(object: &Gd<T>, variable: &StringName) -> Variant {
    let access = of(object).and_then(|all| all.access.get(variable).copied());
    read_as(object, variable, access.unwrap_or(Access::Direct))
}

/// A new object of that class and script. Its `_init` runs only if it needs no arguments.
pub fn make(class: &StringName, script: Option<&Gd<Script>>) -> Option<Variant> {
    if let Some(script) = script.filter(|it| !reflect::can_attach(it)) {
        return make_without_init(script);
    }
    let mut made: Gd<Object> = ClassDb::singleton().instantiate(class).try_to().ok()?;
    if let Some(script) = script {
        crate::runtime::runtime().run_game_code(|| made.set_script(script));
    }
    Some(made.to_variant())
}

/// The names of the inner classes that lead from `outer` to `wanted`.
pub fn way_to(outer: &Gd<Script>, wanted: &Gd<Script>) -> Option<Vec<String>> {
    if outer == wanted {
        return Some(Vec::new());
    }
    outer.clone().get_script_constant_map().iter_shared().find_map(|(name, constant)| {
        let inner = constant
            .try_to::<Gd<Script>>()
            .ok()
            .filter(|it| it.get_path().is_empty() && it != outer)?;
        Some([vec![name.to_string()], way_to(&inner, wanted)?].concat())
    })
}

/// Makes an object or a node of a class in a file without calling its `_init`.
///
/// Only GDScript's `dict_to_inst()` can do that. It is deprecated, so this gives `None` in an engine
/// that is built without such functions, which any other of them shows.
pub fn make_without_init(script: &Gd<Script>) -> Option<Variant> {
    let outer = internals::outermost_class(script);
    let (file, inner) = (outer.get_path(), way_to(&outer, script)?);
    let has_file = script.is_a("GDScript")
        && !file.is_empty()
        && !file.contains("::")
        && !script.is_abstract();
    if !has_file
        || !ClassDb::singleton().class_has_method("AnimationPlayer", "set_process_callback")
    {
        return None;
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
        vdict! { "@path" => &file, "@subpath" => &NodePath::from(&inner.join("/")) };
    Some(super::call(&maker, name!("make"), &[fields.to_variant()])).filter(Variant::booleanize)
}
