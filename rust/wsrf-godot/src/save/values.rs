//! Writes captured values as tokens.

use super::defaults::Defaults;
use super::enums;
use super::site::{self, Site};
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
    fn object(&mut self, _object: &ObjectRef, _site: &Site) -> Option<ObjectName> {
        None
    }

    /// What the object holds, if that is to be written in place of its name.
    fn written_out(&mut self, _object: &ObjectRef) -> Option<Contents> {
        None
    }

    /// Takes a resource that is built into another file, and that a script holds.
    fn keep_copy(&mut self, _resource: &Gd<Resource>) {}

    /// A digest of the actor's scripts.
    fn code(&mut self) -> u32 {
        0
    }

    /// Takes a value for a property of the engine, with the one that it replaces.
    fn check_size(&mut self, _property: &str, _value: &Value, _authored: &dyn Fn() -> Value) {}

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
    write(value, &Site::default(), &mut bytes, &mut Plain);
    bytes
}

/// Writes one value. Once the save is too big, it writes nothing more.
pub fn write(value: &Value, site: &Site, out: &mut Vec<u8>, references: &mut impl References) {
    if !references.is_full(out.len())
        && let Err(lost) = try_write(value, site, out, references)
    {
        lost.into_iter().for_each(|what| references.lose(what));
        Token::Unsaved.write(out);
    }
}

/// Fails before it has written anything, with a clause if the game should be told.
fn try_write(
    value: &Value,
    site: &Site,
    out: &mut Vec<u8>,
    references: &mut impl References,
) -> Result<(), Option<String>> {
    const USE_A_FILE: &str = "so that is not saved. Use a resource file under res://";
    let outside = |path: &dyn std::fmt::Display| {
        format!("\"{path}\", which is a script or lies outside res://, {USE_A_FILE}")
    };
    match value {
        Value::Plain(value) => match site.enums[0].as_ref().and_then(|it| it.token(value)) {
            Some(token) => token.write(out),
            None => plain::write(value, out),
        },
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
            if site.is_variable && name.path.contains("::") {
                references.keep_copy(resource);
            }
        }
        Value::Object(object) if references.is_as_authored(object) => {
            return try_write(&Value::Shared(object.live().to()), site, out, references);
        }
        Value::Object(object) => {
            // An actor that is away has freed its data nodes, and an instance must tell their class.
            if object.is_freed() {
                object.renew();
            }
            if value::is_reference_only(&object.live()) {
                let class = object.live().to::<Gd<RefCounted>>().get_class();
                return Err(Some(format!("a {class} that has no file, {USE_A_FILE}")));
            }
            if let Some(contents) = references.written_out(object) {
                write_contents(&object.live(), &contents, site, out, references);
                return Ok(());
            }
            let name = references
                .object(object, site)
                .ok_or_else(|| value::path_of(&object.live()).map(|it| outside(&it)))?;
            Token::Object(name).write(out);
        }
        Value::Array(items) | Value::Dictionary(items) => {
            write_items(&items.empty, &items.values, site, out, references)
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
        .for_each(|value| write(value, &Site::default(), out, references));
    Ok(())
}

fn write_items(
    container: &Variant,
    values: &[Value],
    site: &Site,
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
    let mut sites = [0, 1].map(|slot| site.inner(Value::Skipped, [site.enums[slot].clone(), None]));
    if slots.len() == 1 {
        Token::Array { element: typing(0), len: values.len() as u32 }.write(out);
        return values.iter().for_each(|value| write(value, &sites[0], out, references));
    }
    // What was not authored starts with its defaults, to which a node's `_ready` may have added.
    let first = site::first_pairs(&site.first)
        .filter(|_| site.is_authored || !matches!(site.defaults, Defaults::None));
    let is_authored = first.is_some() && site.is_authored;
    let defaults = (!is_authored).then(|| site.defaults.find()).flatten();
    let entries = values.as_chunks().0;
    let mut compare = |pairs: Rc<[Value]>| Erased::of(&pairs, entries, &sites[0], references);
    // The first token also tells a load how to take the second, so it is there even without defaults.
    let of_defaults = defaults
        .as_ref()
        .map(|it| it.pairs.clone())
        .or((first.is_some() && !is_authored).then(Rc::default));
    let (of_defaults, of_first) = (of_defaults.map(&mut compare), first.clone().map(compare));
    let len = entries.len() + of_defaults.iter().chain(&of_first).count();
    Token::Dictionary { key: typing(0), value: typing(1), len: len as u32 }.write(out);
    if let Some(erased) = &of_defaults {
        let (variable, code) =
            defaults.as_ref().map(|it| (it.variable(), it.code)).unwrap_or_default();
        Token::ErasedDefaults { variable, code }.write(out);
        out.extend(&erased.list);
    }
    for (nth, [key, value]) in entries.iter().enumerate() {
        let place = |erased: &Option<Erased>| erased.as_ref()?.places[nth];
        sites[1].defaults =
            defaults.as_ref().map(|it| it.inner(place(&of_defaults))).unwrap_or_default();
        sites[1].first = first
            .as_ref()
            .zip(place(&of_first))
            .map(|(first, at)| first[at + 1].clone())
            .unwrap_or_default();
        write(key, &sites[0], out, references);
        write(value, &sites[1], out, references);
    }
    if let Some(erased) = of_first {
        Token::ErasedKeys { authored: erased.count, code: references.code() }.write(out);
        out.extend(erased.list);
    }
}

/// How a dictionary's keys compare with those that it started with.
struct Erased {
    /// How many plain keys it started with.
    count: u32,
    /// Where each of its entries lay.
    places: Vec<Option<usize>>,
    /// The keys that it has lost, as a saved array.
    list: Vec<u8>,
}

impl Erased {
    fn of(
        pairs: &[Value],
        entries: &[[Value; 2]],
        site: &Site,
        references: &mut impl References,
    ) -> Self {
        let mut erased = site::by_key(pairs);
        let count = erased.len() as u32;
        let places = entries.iter().map(|[key, _]| erased.remove(&site::key_of(key)?)).collect();
        let (mut erased, mut list) = (Vec::from_iter(erased.into_values()), Vec::new());
        erased.sort_unstable();
        Token::Array { element: Typing::default(), len: erased.len() as u32 }.write(&mut list);
        erased.into_iter().for_each(|at| write(&pairs[at], site, &mut list, references));
        Self { count, places, list }
    }
}

/// Writes a row of the save's objects. `live` tells the class or the element types.
pub fn write_contents(
    live: &Variant,
    contents: &Contents,
    site: &Site,
    out: &mut Vec<u8>,
    references: &mut impl References,
) {
    let Some(object) = value::object(live) else {
        return write_items(live, &contents.values, site, out, references);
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
    let (first, script) = (
        site::first_contents(&site.first).unwrap_or_default(),
        crate::engine::raw::script_id(&object),
    );
    let first_members = first.members.as_deref().unwrap_or_default();
    for (at, (member, value)) in contents
        .members
        .iter()
        .flat_map(|members| members.iter())
        .zip(&*contents.values)
        .enumerate()
    {
        let is_it = |&at: &usize| first_members.get(at).is_some_and(|it| it.name == member.name);
        let first = [at]
            .into_iter()
            .chain(0..first_members.len())
            .find(is_it)
            .map(|at| first.values[at].clone());
        let name = member.name.to_string();
        if !member.is_variable {
            let default = || {
                Value::Plain(godot::classes::ClassDb::singleton().class_get_property_default_value(
                    &StringName::from(&object.get_class()),
                    &member.name,
                ))
            };
            references.check_size(&name, value, &|| first.clone().unwrap_or_else(default));
        }
        let script = script.filter(|_| member.is_variable);
        let site = Site {
            defaults: Defaults::of_variable(
                object.instance_id(),
                script.filter(|_| !matches!(value, Value::Plain(_))),
                &name,
            ),
            ..site.inner(first.unwrap_or_default(), enums::of(script, &name))
        };
        let mark = if member.is_variable && has_other_type(value, member.declared) {
            ANY_TYPE
        } else {
            ""
        };
        Token::StringName(&format!("{mark}{name}")).write(out);
        write(value, &site, out, references);
    }
}
