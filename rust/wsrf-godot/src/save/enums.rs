//! The enums that variables are declared with. A save has their values by name, so that an update may renumber them.

use super::classes;
use crate::runtime::runtime;
use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wsrf_core::snapshot::datum::Token;

/// The enum of a variable, of an array's elements or of a dictionary's keys; and that of its values.
pub type Enums = [Option<Rc<Enum>>; 2];

/// By script, and then by variable.
pub type Cache = FxHashMap<InstanceId, Rc<FxHashMap<String, Enums>>>;

pub struct Enum(Vec<(String, i64)>);

impl Enum {
    /// An exported variable lists `LONG_BOW` as `Long Bow`, so only letters and digits count.
    fn new(values: impl Iterator<Item = (String, i64)>) -> Option<Rc<Self>> {
        let plain = |name: &str| {
            name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_uppercase).collect()
        };
        Some(Rc::new(Self(values.map(|(name, number)| (plain(&name), number)).collect())))
            .filter(|it| !it.0.is_empty())
    }

    /// From a hint such as `Sword,Bow:4`.
    fn listed(hint: &str) -> Option<Rc<Self>> {
        let value = |next: &mut i64, entry: &str| {
            let (name, number) = entry.split_once(':').unwrap_or((entry, ""));
            let number = number.trim().parse().unwrap_or(*next);
            *next = number.wrapping_add(1);
            Some((name.to_owned(), number))
        };
        Self::new(hint.split(',').filter(|it| !it.is_empty()).scan(0, value))
    }

    /// From a name such as `Hero.Weapon` or `res://hero.gd.Inner.Weapon`, as `user` gives it.
    fn named(name: &str, user: &Gd<Script>) -> Option<Rc<Self>> {
        let (file, inner) = match name.rsplit_once(".gd.") {
            Some((path, inner)) => (try_load::<Script>(&format!("{path}.gd")).ok()?, inner),
            // A built-in script has its id in place of the file's extension.
            None if name.starts_with("res://") => {
                let own = crate::engine::internals::outermost_class(user);
                let inner = name
                    .strip_prefix(&own.get_path().to_string().replace("::", "."))?
                    .strip_prefix('.')?;
                (own, inner)
            }
            None => name
                .split_once('.')
                .and_then(|(class, inner)| Some((classes::global(class)?.script, inner)))?,
        };
        let constant = |class: Variant, name| {
            class
                .try_to::<Gd<Script>>()
                .ok()?
                .get_script_constant_map()
                .get(&StringName::from(name))
        };
        let values = inner
            .split('.')
            .try_fold(file.to_variant(), constant)?
            .try_to::<AnyDictionary>()
            .ok()?;
        Self::new(
            values
                .iter_shared()
                .filter_map(|(name, number)| Some((name.to_string(), number.try_to().ok()?))),
        )
    }

    /// `None` if the value has no name, as a sum of flags has not.
    pub fn token(&self, value: &Variant) -> Option<Token<'_>> {
        let number = value.try_to::<i64>().ok()?;
        let (name, _) = self.0.iter().find(|it| it.1 == number)?;
        Some(Token::Enum { name, number, count: self.0.len() as u32 })
    }

    /// Today's number for a saved value. If the name is gone and the count is the same, it has been renamed.
    pub fn number(&self, name: &str, saved: i64, count: u32) -> Option<i64> {
        let named = || self.0.iter().filter(|it| it.0 == name).map(|it| it.1);
        let is_renamed = self.0.len() == count as usize && self.0.iter().any(|it| it.1 == saved);
        named().find(|&it| it == saved).or(named().next()).or(is_renamed.then_some(saved))
    }
}

/// For a variable or a static variable of the script.
pub fn of(script: Option<InstanceId>, variable: &str) -> Enums {
    let Some(script) = script else {
        return Enums::default();
    };
    let all = runtime().save.enums.read(|known| known.get(&script).cloned()).unwrap_or_else(|| {
        let all = Rc::new(
            Gd::try_from_instance_id(script).map(|script| declared_by(&script)).unwrap_or_default(),
        );
        runtime().save.enums.with(|known| known.insert(script, all.clone()));
        all
    });
    all.get(variable).cloned().unwrap_or_default()
}

fn declared_by(script: &Gd<Script>) -> FxHashMap<String, Enums> {
    let enums = |property: VarDictionary| {
        let (number, text) =
            (|key| property.at(key).to::<i64>(), |key| property.at(key).to_string());
        let has = |flag: PropertyUsageFlags| number("usage") as u64 & flag.ord() != 0;
        let (hint, is_int) = (
            PropertyHint::try_from_ord(number("hint") as i32)?,
            number("type") == i64::from(VariantType::INT.ord()),
        );
        let parts = |read: &dyn Fn(&str) -> Option<Rc<Enum>>| {
            let hint = text("hint_string");
            let mut parts = hint.split(';').map(read);
            [parts.next().flatten(), parts.next().flatten()]
        };
        let enums = match hint {
            _ if !has(PropertyUsageFlags::SCRIPT_VARIABLE) => return None,
            PropertyHint::ENUM if is_int => [Enum::listed(&text("hint_string")), None],
            PropertyHint::ARRAY_TYPE | PropertyHint::DICTIONARY_TYPE => {
                parts(&|name| Enum::named(name, script))
            }
            // The two numbers are those of the type int and of the hint for an enum.
            PropertyHint::TYPE_STRING => {
                parts(&|element| Enum::listed(element.strip_prefix("2/2:")?))
            }
            _ if has(PropertyUsageFlags::CLASS_IS_ENUM) => {
                [Enum::named(&text("class_name"), script), None]
            }
            _ => return None,
        };
        enums.iter().any(Option::is_some).then(|| (text("name"), enums))
    };
    let lists = [script.clone().get_script_property_list(), script.get_property_list()];
    lists.iter().flat_map(Array::iter_shared).filter_map(enums).collect()
}
