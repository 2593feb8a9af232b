//! Captured values to and from datums.

use super::{plain, resources};
use crate::engine::{name, reflect};
use crate::value::{self, Items, Private, Value};
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::snapshot::datum::{Token, Typing};

/// Adds a clause to `lost` for each resource that cannot be stored.
pub fn write(value: &Value, out: &mut Vec<u8>, lost: &mut Vec<String>) {
    match value {
        Value::Plain(value) => plain::write(value, out),
        Value::Skipped | Value::Node(_) => Token::Unsaved.write(out),
        Value::Shared(resource) => match resources::name_of(&resource.get_path().to_string()) {
            Ok(name) if !resource.is_class("Script") => {
                Token::Shared { uid: name.uid, path: &name.path }.write(out)
            }
            _ => {
                lost.push(format!(
                    "\"{}\", which is a script or lies outside res://",
                    resource.get_path()
                ));
                Token::Unsaved.write(out);
            }
        },
        Value::Private(private) if value::is_bulk(&private.class) => {
            lost.push(format!("a {} that has no file", private.class));
            Token::Unsaved.write(out);
        }
        Value::Private(private) => {
            let (class, script) = (private.class.to_string(), global_name(private.script.as_ref()));
            // A script without a class_name cannot be named, but must not be taken for none.
            let script =
                if private.script.is_some() && script.is_empty() { NAMELESS } else { &script };
            Token::Private { class: &class, script, len: private.fields.len() as u32 }.write(out);
            for (name, value) in &private.fields {
                Token::StringName(&name.to_string()).write(out);
                write(value, out, lost);
            }
        }
        Value::Array(items) | Value::Dictionary(items) => {
            let slots = slots(&items.empty);
            let names: Vec<_> = slots
                .iter()
                .map(|slot| (slot.class.to_string(), global_name(slot.script.as_ref())))
                .collect();
            let typing = |at: usize| Typing {
                variant_type: slots[at].kind.ord() as u8,
                class: &names[at].0,
                script: &names[at].1,
            };
            let len = (items.values.len() / slots.len()) as u32;
            match value {
                Value::Array(_) => Token::Array { element: typing(0), len }.write(out),
                _ => Token::Dictionary { key: typing(0), value: typing(1), len }.write(out),
            }
            items.values.iter().for_each(|value| write(value, out, lost));
        }
    }
}

const NAMELESS: &str = "?";

fn global_name(script: Option<&Gd<Script>>) -> String {
    script.map(|script| script.get_global_name().to_string()).unwrap_or_default()
}

/// Reads a datum that has been checked. `like` is the value that the baseline has in its place,
/// which knows the types and scripts that a save cannot name. Fails with what the datum holds.
pub fn read(bytes: &mut &[u8], like: &Value) -> Result<Value, String> {
    let token = Token::read(bytes).map_err(|error| error.to_string())?;
    match token {
        Token::Shared { uid, path } => resources::find(uid, path)
            .map(Value::Shared)
            .ok_or(format!("the resource \"{path}\", which cannot be found")),
        Token::Private { class, script, len } => read_private(bytes, like, class, script, len),
        Token::Array { element, len } => read_items(bytes, like, &[element], len).map(Value::Array),
        Token::Dictionary { key, value, len } => {
            read_items(bytes, like, &[key, value], len).map(Value::Dictionary)
        }
        _ => Ok(plain::read(&token).map(Value::Plain).unwrap_or_default()),
    }
}

fn read_private(
    bytes: &mut &[u8],
    like: &Value,
    class: &str,
    script_name: &str,
    len: u32,
) -> Result<Value, String> {
    let (class, classes) = (StringName::from(class), ClassDb::singleton());
    let like = if let Value::Private(like) = like {
        Some(like).filter(|like| like.class == class)
    } else {
        None
    };
    let script = match script_name {
        "" => None,
        NAMELESS => like.and_then(|like| like.script.clone()),
        name => reflect::global_class(name).filter(|script| {
            let base = script.get_instance_base_type();
            reflect::can_attach(script)
                && classes.is_parent_class(&base, "Resource")
                && classes.is_parent_class(&class, &base)
        }),
    };
    let is_data = classes.class_exists(&class)
        && classes.is_parent_class(&class, "Resource")
        && classes.can_instantiate(&class)
        && !value::is_bulk(&class);
    if !is_data || (script.is_none() && !script_name.is_empty()) {
        return Err(format!(
            "a {class} that cannot be made again, as when its script has no class_name"
        ));
    }
    let field = |_| {
        let Ok(Token::StringName(name)) = Token::read(bytes) else {
            return Err("a resource whose property has no name".to_owned());
        };
        let name = StringName::from(name);
        let known = like.and_then(|like| like.fields.iter().find(|(known, _)| *known == name));
        Ok((name, read(bytes, known.map_or(&Value::Skipped, |(_, value)| value))?))
    };
    let fields = (0..len).map(field).collect::<Result<_, _>>()?;
    // Its own copy may be shared among the actor's components, so it is that one which gets the values.
    let own =
        like.filter(|like| like.script == script).and_then(|like| like.instance.borrow().clone());
    Ok(Value::Private(Rc::new(Private {
        instance: own.into(),
        class,
        script,
        fields,
        is_from_save: true,
    })))
}

fn read_items(
    bytes: &mut &[u8],
    like: &Value,
    saved: &[Typing],
    len: u32,
) -> Result<Rc<Items>, String> {
    let like = match (like, saved.len()) {
        (Value::Array(like), 1) | (Value::Dictionary(like), 2) => Some(like),
        _ => None,
    };
    let is_typed = |like: &&Rc<Items>| like.empty.call(name!("is_typed"), &[]).booleanize();
    let empty = like.filter(is_typed).map_or_else(|| make_empty(saved), |like| like.empty.clone());
    let slots = slots(&empty);
    let mut values = Vec::new();
    for at in 0..len as usize * saved.len() {
        let value =
            read(bytes, like.and_then(|like| like.values.get(at)).unwrap_or(&Value::Skipped))?;
        let slot = &slots[at % slots.len()];
        values
            .push(slot.coerce(value).ok_or_else(|| {
                format!("an element that is not of the type {}", slot.describe())
            })?);
    }
    Ok(Rc::new(Items { empty, values: values.into() }))
}

/// What one place may hold: a variable, or a container's elements, keys or values.
pub struct Slot {
    pub kind: VariantType,
    pub class: StringName,
    pub script: Option<Gd<Script>>,
}

fn slots(container: &Variant) -> Vec<Slot> {
    let parts: &[&str] =
        if container.get_type() == VariantType::ARRAY { &[""] } else { &["key_", "value_"] };
    let slot = |part: &&str| {
        let ask = |question: &str| container.call(&format!("get_typed_{part}{question}"), &[]);
        let kind = VariantType::from_ord(ask("builtin").to());
        let is_object = kind == VariantType::OBJECT;
        Slot {
            kind,
            class: if is_object { ask("class_name").to() } else { StringName::default() },
            script: is_object.then(|| ask("script").try_to().ok()).flatten(),
        }
    };
    parts.iter().map(slot).collect()
}

impl Slot {
    /// The value as it fits here, if it does.
    pub fn coerce(&self, value: Value) -> Option<Value> {
        let is_a = |class: &StringName, script: Option<Gd<Script>>| {
            let mut scripts = std::iter::successors(script, |script| script.get_base_script());
            let has_class =
                self.class.is_empty() || ClassDb::singleton().is_parent_class(class, &self.class);
            self.kind == VariantType::OBJECT
                && has_class
                && self.script.as_ref().is_none_or(|wanted| scripts.any(|script| script == *wanted))
        };
        let fits = match &value {
            _ if self.kind == VariantType::NIL => true,
            Value::Skipped | Value::Node(_) => self.kind == VariantType::OBJECT,
            Value::Plain(plain) => match (plain.get_type(), self.kind) {
                (VariantType::INT, VariantType::FLOAT) => {
                    return Some(Value::Plain((plain.to::<i64>() as f64).to_variant()));
                }
                (VariantType::STRING_NAME, VariantType::STRING) => {
                    return Some(Value::Plain(plain.stringify().to_variant()));
                }
                (VariantType::STRING, VariantType::STRING_NAME) => {
                    return Some(Value::Plain(StringName::from(&plain.stringify()).to_variant()));
                }
                (VariantType::NIL, wanted) => wanted == VariantType::OBJECT,
                (saved, wanted) => saved == wanted,
            },
            Value::Shared(resource) => {
                is_a(&StringName::from(&resource.get_class()), reflect::script_of(resource))
            }
            Value::Private(private) => is_a(&private.class, private.script.clone()),
            Value::Array(_) => self.kind == VariantType::ARRAY,
            Value::Dictionary(_) => self.kind == VariantType::DICTIONARY,
        };
        fits.then_some(value)
    }

    pub fn describe(&self) -> String {
        if self.class.is_empty() {
            godot::global::type_string(self.kind.ord().into()).to_string()
        } else {
            self.class.to_string()
        }
    }
}

/// A type that this build does not know gives an untyped container.
fn make_empty(saved: &[Typing]) -> Variant {
    let untyped = if saved.len() == 1 {
        VarArray::new().to_variant()
    } else {
        VarDictionary::new().to_variant()
    };
    if saved.iter().all(|typing| typing.variant_type == 0) {
        return untyped;
    }
    let mut arguments = VarArray::new();
    arguments.push(&untyped);
    for typing in saved {
        let is_object = i32::from(typing.variant_type) == VariantType::OBJECT.ord();
        let script = (is_object && !typing.script.is_empty())
            .then(|| reflect::global_class(typing.script))
            .flatten();
        let class = script
            .as_ref()
            .map_or_else(|| typing.class.into(), |script| script.get_instance_base_type());
        let is_known = i32::from(typing.variant_type) < VariantType::MAX.ord()
            && (!is_object || ClassDb::singleton().class_exists(&class));
        let class = if is_known && is_object { class } else { StringName::default() };
        arguments.extend([
            if is_known { typing.variant_type } else { 0 }.to_variant(),
            class.to_variant(),
            script.to_variant(),
        ]);
    }
    // gdext has no constructor for a type that is known only at run time.
    let mut expression = godot::classes::Expression::new_gd();
    let (code, names) = if saved.len() == 1 {
        ("Array(a, b, c, d)", "abcd")
    } else {
        ("Dictionary(a, b, c, d, e, f, g)", "abcdefg")
    };
    expression
        .parse_ex(code)
        .input_names(&crate::engine::packed(names.chars().map(String::from)))
        .done();
    Some(expression.execute_ex().inputs(&arguments).done())
        .filter(|typed| !typed.is_nil())
        .unwrap_or(untyped)
}
