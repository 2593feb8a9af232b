//! The types of variables and of containers' elements, and whether a saved value fits one.

use crate::engine::{name, reflect};
use crate::state::value::{self, Value};
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use wsrf_core::snapshot::datum::{Token, Typing};

/// What one place may hold: a variable, or a container's elements, keys or values.
pub struct Slot {
    pub kind: VariantType,
    pub class: StringName,
    pub script: Option<Gd<Script>>,
}

/// One slot for an array, and two for a dictionary.
pub fn slots(container: &Variant) -> Vec<Slot> {
    let of_array =
        [[name!("get_typed_builtin"), name!("get_typed_class_name"), name!("get_typed_script")]];
    let of_dictionary = [
        [
            name!("get_typed_key_builtin"),
            name!("get_typed_key_class_name"),
            name!("get_typed_key_script"),
        ],
        [
            name!("get_typed_value_builtin"),
            name!("get_typed_value_class_name"),
            name!("get_typed_value_script"),
        ],
    ];
    let slot = |&[builtin, class, script]: &[&StringName; 3]| {
        let kind = VariantType::from_ord(container.call(builtin, &[]).to());
        if kind != VariantType::OBJECT {
            return Slot::of(kind);
        }
        let script = value::counted(&container.call(script, &[]));
        Slot { kind, class: container.call(class, &[]).to(), script }
    };
    let parts =
        if container.get_type() == VariantType::ARRAY { &of_array[..] } else { &of_dictionary };
    parts.iter().map(slot).collect()
}

/// A number that is no type of this engine counts as untyped.
fn saved_type(typing: &Typing) -> VariantType {
    let known = VariantType::try_from_ord(typing.variant_type.into());
    known.filter(|kind| kind.ord() < VariantType::MAX.ord()).unwrap_or(VariantType::NIL)
}

/// The pairs of types, the saved one and the wanted one, in which `live` differs from the container
/// that `token` opens.
fn other_types(token: &Token, live: &Variant) -> Vec<(VariantType, VariantType)> {
    let saved = match *token {
        Token::Dictionary { key, value, .. } if value::is_container(live) => vec![key, value],
        Token::Array { element, .. } if value::is_container(live) => vec![element],
        _ => return Vec::new(),
    };
    let saved = saved.iter().map(saved_type);
    let pairs = saved.zip(slots(live).into_iter().map(|slot| slot.kind));
    pairs.filter(|&(saved, wanted)| wanted != VariantType::NIL && wanted != saved).collect()
}

pub fn has_other_types(token: &Token, live: &Variant) -> bool {
    !other_types(token, live).is_empty()
}

/// Fails if `live` is a container that can take no element of the one that `token` opens.
pub fn check_element_types(token: &Token, live: &Variant) -> Result<(), String> {
    use VariantType as T;
    let converts = |pair: &(T, T)| {
        pair.0 == T::NIL
            || [(T::INT, T::FLOAT), (T::STRING, T::STRING_NAME), (T::STRING_NAME, T::STRING)]
                .contains(pair)
    };
    match other_types(token, live).into_iter().find(|pair| !converts(pair)) {
        Some((_, wanted)) => {
            Err(format!("elements that are not of the type {}", Slot::of(wanted).describe()))
        }
        None => Ok(()),
    }
}

impl Slot {
    /// A place for any value of that type. Nil takes anything.
    pub fn of(kind: VariantType) -> Self {
        Self { kind, class: StringName::default(), script: None }
    }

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
            Value::Node(_) => self.kind == VariantType::OBJECT,
            Value::Skipped | Value::Opaque(_) => {
                [VariantType::OBJECT, VariantType::CALLABLE].contains(&self.kind)
            }
            Value::Method(method) => self.kind == method.variant_type(),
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
            Value::Object(object) => match object.live().try_to::<Gd<Object>>() {
                Ok(object) => {
                    is_a(&StringName::from(&object.get_class()), reflect::script_of(&object))
                }
                Err(_) => object.live().get_type() == self.kind,
            },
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

/// An empty container for what `token` opens. If `like` is typed, it has that type, since the
/// variable takes no other. `find` gives the script of a class's name.
pub fn make_empty(
    token: &Token,
    like: &Value,
    find: impl FnMut(&str) -> Option<Gd<Script>>,
) -> Variant {
    let (kind, saved) = match *token {
        Token::Dictionary { key, value, .. } => (VariantType::DICTIONARY, vec![key, value]),
        Token::Array { element, .. } => (VariantType::ARRAY, vec![element]),
        _ => return Variant::nil(),
    };
    let like = match like {
        Value::Array(items) | Value::Dictionary(items) => items.empty.clone(),
        Value::Object(object) => object.live(),
        _ => Variant::nil(),
    };
    let is_typed = like.get_type() == kind && like.call(name!("is_typed"), &[]).booleanize();
    if is_typed { value::emptied(&like) } else { make_typed(&saved, find) }
}

/// A type that this build does not know gives an untyped container.
fn make_typed(saved: &[Typing], mut find: impl FnMut(&str) -> Option<Gd<Script>>) -> Variant {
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
        let kind = saved_type(typing);
        let is_object = kind == VariantType::OBJECT;
        let script =
            (is_object && !typing.script.is_empty()).then(|| find(typing.script)).flatten();
        let class = script
            .as_ref()
            .map_or_else(|| typing.class.into(), |script| script.get_instance_base_type());
        let is_known = !is_object || ClassDb::singleton().class_exists(&class);
        let class = if is_known && is_object { class } else { StringName::default() };
        arguments.extend([
            if is_known { kind.ord() } else { 0 }.to_variant(),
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
