//! Writes captured values as tokens.

use super::{classes, plain, resources, slot};
use crate::engine::IsA;
use crate::engine::reflect;
use crate::state::value::{self, Contents, Method, NodeRef, ObjectRef, Value};
use godot::classes::Script;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::ObjectName;
use wsrf_core::snapshot::datum::{Token, Typing};

/// Names what a value refers to. The defaults are for plain data, which refers to nothing.
pub trait References {
    fn object(&mut self, _object: &ObjectRef) -> Option<ObjectName> {
        None
    }

    fn node(&mut self, _node: &NodeRef) -> Option<Rc<NodeAddress>> {
        None
    }

    /// Whether the object is a resource that is as its file has it, so that its path tells all.
    fn is_as_authored(&mut self, _object: &ObjectRef) -> bool {
        false
    }

    /// Empty for a script that a save cannot name.
    fn class_name(&mut self, script: &Gd<Script>) -> String {
        script.get_global_name().to_string()
    }

    /// Takes a clause for something that is not saved.
    fn lose(&mut self, _what: String) {}

    /// Whether the save is over its limit, with `unfinished` more bytes.
    fn is_full(&self, _unfinished: usize) -> bool {
        false
    }
}

/// Comes before the name of an object's variable that [`has_other_type`].
pub const ANY_TYPE: &str = "~";

/// The engine lists an untyped exported variable under the type of its first value. Only a value
/// of another type shows that it has none.
pub fn has_other_type(value: &Value, declared: VariantType) -> bool {
    let kind = match value {
        Value::Plain(value) if !(value.is_nil() && declared == VariantType::OBJECT) => {
            value.get_type()
        }
        Value::Object(object) => object.live().get_type(),
        Value::Shared(_) | Value::Node(_) => VariantType::OBJECT,
        _ => declared,
    };
    declared != VariantType::NIL && kind != declared
}

/// For a value that holds no object and no node.
pub fn write_plain(value: &Value) -> Vec<u8> {
    struct Plain;
    impl References for Plain {}
    let mut bytes = Vec::new();
    write(value, &mut bytes, &mut Plain);
    bytes
}

/// Writes one value. Once the save is too big, it writes nothing more.
pub fn write(value: &Value, out: &mut Vec<u8>, references: &mut impl References) {
    if !references.is_full(out.len())
        && let Err(lost) = try_write(value, out, references)
    {
        lost.into_iter().for_each(|what| references.lose(what));
        Token::Unsaved.write(out);
    }
}

/// Fails before it has written anything, with a clause if the game should be told.
fn try_write(
    value: &Value,
    out: &mut Vec<u8>,
    references: &mut impl References,
) -> Result<(), Option<String>> {
    const USE_A_FILE: &str = "so that is not saved. Use a resource file under res://";
    let outside = |path: &dyn std::fmt::Display| {
        format!("\"{path}\", which is a script or lies outside res://, {USE_A_FILE}")
    };
    match value {
        Value::Plain(value) => plain::write(value, out),
        Value::Skipped => return Err(None),
        Value::Opaque(_) => {
            return Err(Some("a lambda or an object of the engine, so that is not saved. Use a method, or _wsrf_capture_state".into()));
        }
        Value::Node(node) => match references.node(node) {
            Some(address) => Token::Node { base: address.base, path: &address.path }.write(out),
            None if value.is_gone() => Token::Nil.write(out),
            None => {
                return Err(Some(
                    "a node that is not in the tree, so that is not saved. Add it to the level"
                        .into(),
                ));
            }
        },
        Value::Method(method) => write_method(method, out, references)?,
        Value::Shared(resource) => {
            let name = resources::name_of(&resource.get_path().to_string())
                .ok()
                .filter(|_| !resource.is_a("Script"));
            let name = name.ok_or_else(|| outside(&resource.get_path()))?;
            Token::Shared { uid: name.uid, path: &name.path }.write(out);
        }
        Value::Object(object) if references.is_as_authored(object) => {
            return try_write(&Value::Shared(object.live().to()), out, references);
        }
        Value::Object(object) => {
            if value::is_reference_only(&object.live()) {
                let class = object.live().to::<Gd<RefCounted>>().get_class();
                return Err(Some(format!("a {class} that has no file, {USE_A_FILE}")));
            }
            let name = references
                .object(object)
                .ok_or_else(|| value::path_of(&object.live()).map(|it| outside(&it)))?;
            Token::Object(name).write(out);
        }
        Value::Array(items) | Value::Dictionary(items) => {
            write_items(&items.empty, &items.values, out, references)
        }
    }
    Ok(())
}

fn write_method(
    method: &Method,
    out: &mut Vec<u8>,
    references: &mut impl References,
) -> Result<(), String> {
    let name = method.name.to_string();
    if !method.may_be_saved() {
        return Err(format!(
            "the engine's method {name}(), which a save may not name. Call it from a method of a script"
        ));
    }
    match method.is_signal {
        true => Token::Signal(&name).write(out),
        false => Token::Callable {
            method: &name,
            bound: method.bound.len() as u32,
            unbound: method.unbound,
        }
        .write(out),
    }
    [&method.target]
        .into_iter()
        .chain(&method.bound)
        .for_each(|value| write(value, out, references));
    Ok(())
}

fn write_items(
    container: &Variant,
    values: &[Value],
    out: &mut Vec<u8>,
    references: &mut impl References,
) {
    let slots = slot::slots(container);
    let name = |slot: &slot::Slot| {
        (
            slot.class.to_string(),
            slot.script.as_ref().map(|it| references.class_name(it)).unwrap_or_default(),
        )
    };
    let names: Vec<_> = slots.iter().map(name).collect();
    let typing = |at: usize| Typing {
        variant_type: slots[at].kind.ord() as u8,
        class: &names[at].0,
        script: &names[at].1,
    };
    let len = (values.len() / slots.len()) as u32;
    match slots.len() {
        1 => Token::Array { element: typing(0), len }.write(out),
        _ => Token::Dictionary { key: typing(0), value: typing(1), len }.write(out),
    }
    values.iter().for_each(|value| write(value, out, references));
}

/// Writes a row of the save's objects. `live` tells the class or the element types.
pub fn write_contents(
    live: &Variant,
    contents: &Contents,
    out: &mut Vec<u8>,
    references: &mut impl References,
) {
    let Ok(object) = live.try_to::<Gd<RefCounted>>() else {
        return write_items(live, &contents.values, out, references);
    };
    let script = reflect::script_of(&object).map(|script| references.class_name(&script));
    let script = match script.as_deref() {
        Some("") => classes::NAMELESS,
        name => name.unwrap_or_default(),
    };
    Token::Private {
        class: &object.get_class().to_string(),
        script,
        len: contents.values.len() as u32,
    }
    .write(out);
    for (member, value) in
        contents.members.iter().flat_map(|members| members.iter()).zip(&*contents.values)
    {
        let mark = if member.is_variable && has_other_type(value, member.declared) {
            ANY_TYPE
        } else {
            ""
        };
        Token::StringName(&format!("{mark}{}", member.name)).write(out);
        write(value, out, references);
    }
}
