//! Says in short texts where two captured values differ.

use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::engine::{name, reflect};
use crate::state::value::{Member, ObjectChanges, ObjectRef, Objects, Value};

const MOST_CHARACTERS: usize = 120;
/// A longer container is shown by its size and its first items.
const MOST_ITEMS: usize = 8;
/// Objects may form a chain of any length, and each step here is a recursive call.
const MOST_DEPTH: usize = 16;
const PRECISION: real = 0.001;

/// What has changed, its value in the baseline, and its value now.
pub type Row = [String; 3];

/// What an object or a container holds in one state.
enum Inside {
    Members(Rc<[Member]>, Rc<[Value]>),
    Array(Rc<[Value]>),
    /// Each key is followed by its value.
    Dictionary(Rc<[Value]>),
}

/// Compares values of two states of one actor.
pub struct Comparison<'a> {
    objects: &'a Objects,
    before: &'a ObjectChanges,
    after: &'a ObjectChanges,
    /// An object that is held twice is compared once, which also ends every cycle.
    seen: FxHashSet<(ObjectRef, ObjectRef)>,
    /// The differences found so far.
    pub rows: Vec<Row>,
}

impl<'a> Comparison<'a> {
    /// `before` and `after` say what the actor's `objects` hold in each state.
    pub fn new(objects: &'a Objects, before: &'a ObjectChanges, after: &'a ObjectChanges) -> Self {
        Self { objects, before, after, seen: FxHashSet::default(), rows: Vec::new() }
    }

    /// Adds a row for each part that differs, such as `stats.health` or `bag[2]`.
    pub fn add(&mut self, name: &str, before: &Value, after: &Value) {
        self.add_within(name, before, after, 0);
    }

    /// Adds a row for values that are known to differ, although their texts may not.
    pub fn add_whole(&mut self, name: &str, before: &Value, after: &Value) {
        let (before, mut after) = self.texts(before, after);
        if before == after {
            after += " (changed)";
        }
        self.rows.push([name.to_owned(), before, after]);
    }

    fn add_within(&mut self, name: &str, before: &Value, after: &Value, depth: usize) {
        if let (Value::Object(before), Value::Object(after)) = (before, after)
            && !self.seen.insert((before.clone(), after.clone()))
        {
            return;
        }
        match self.matching_parts(before, after).filter(|_| depth < MOST_DEPTH) {
            Some(parts) => {
                for (step, before, after) in parts {
                    self.add_within(&format!("{name}{step}"), &before, &after, depth + 1);
                }
            }
            None => {
                let (before, after) = self.texts(before, after);
                if before != after {
                    self.rows.push([name.to_owned(), before, after]);
                }
            }
        }
    }

    /// The parts of two values side by side, if they have the same members, indexes or keys.
    fn matching_parts(&self, before: &Value, after: &Value) -> Option<Vec<(String, Value, Value)>> {
        let (before, after) = (self.parts(before, self.before)?, self.parts(after, self.after)?);
        let is_alike = before.iter().map(|part| &part.0).eq(after.iter().map(|part| &part.0));
        let pairs = before.into_iter().zip(after);
        is_alike.then(|| pairs.map(|((step, before), (_, after))| (step, before, after)).collect())
    }

    fn parts(&self, value: &Value, state: &ObjectChanges) -> Option<Vec<(String, Value)>> {
        Some(match self.inside(value, state)? {
            Inside::Members(members, values) => {
                let steps = members.iter().map(|member| format!(".{}", member.name));
                steps.zip(values.iter().cloned()).collect()
            }
            Inside::Array(values) => {
                (0..).map(|index| format!("[{index}]")).zip(values.iter().cloned()).collect()
            }
            Inside::Dictionary(values) => {
                let part = |[key, value]: &[Value; 2]| {
                    (format!("[{}]", self.text(key, state, true)), value.clone())
                };
                values.as_chunks().0.iter().map(part).collect()
            }
        })
    }

    /// `None` for a plain value, and for an object that is not the actor's.
    fn inside(&self, value: &Value, state: &ObjectChanges) -> Option<Inside> {
        Some(match value {
            Value::Array(items) => Inside::Array(items.values.to_vec().into()),
            Value::Dictionary(items) => Inside::Dictionary(items.values.to_vec().into()),
            Value::Object(object) => {
                let contents = self.objects.contents(object, state)?;
                match (contents.members, object.live().get_type()) {
                    (Some(members), _) => Inside::Members(members, contents.values),
                    (None, VariantType::ARRAY) => Inside::Array(contents.values),
                    (None, _) => Inside::Dictionary(contents.values),
                }
            }
            _ => return None,
        })
    }

    fn texts(&self, before: &Value, after: &Value) -> (String, String) {
        let text = |value, state| shortened(self.text(value, state, false));
        (text(before, self.before), text(after, self.after))
    }

    /// A container inside another is shown without its items.
    fn text(&self, value: &Value, state: &ObjectChanges, is_nested: bool) -> String {
        let item = |value| self.text(value, state, true);
        match (value, self.inside(value, state)) {
            (_, Some(Inside::Array(_))) if is_nested => "[...]".to_owned(),
            (_, Some(Inside::Dictionary(_))) if is_nested => "{...}".to_owned(),
            (_, Some(Inside::Array(values))) => {
                listed('[', values.iter().map(|value| self.text(value, state, true)), ']')
            }
            (_, Some(Inside::Dictionary(values))) => {
                let pair = |[key, value]: &[Value; 2]| {
                    format!("{}: {}", self.text(key, state, true), self.text(value, state, true))
                };
                listed('{', values.as_chunks().0.iter().map(pair), '}')
            }
            (Value::Plain(value), _) => plain(value),
            (Value::Shared(resource), _) => resource.get_path().to_string(),
            (Value::Object(object), _) => type_name(&object.live()),
            (Value::Node(node), _) => {
                node.node().map_or("a freed node".to_owned(), |node| node.get_name().to_string())
            }
            (Value::Method(method), _) => format!("{}.{}", item(&method.target), method.name),
            _ => "a value that is not captured".to_owned(),
        }
    }
}

fn listed(open: char, items: impl ExactSizeIterator<Item = String>, close: char) -> String {
    let count = items.len();
    let first = items.take(MOST_ITEMS).collect::<Vec<_>>().join(", ");
    if count > MOST_ITEMS {
        format!("{count} items: {open}{first}, ...{close}")
    } else {
        format!("{open}{first}{close}")
    }
}

/// This does not call the object's `_to_string`, which is game code.
fn type_name(live: &Variant) -> String {
    let Ok(object) = live.try_to::<Gd<Object>>() else {
        return "a container that others hold".to_owned();
    };
    let declared = reflect::script_of(&object).map(|script| script.get_global_name().to_string());
    declared.filter(|name| !name.is_empty()).unwrap_or_else(|| object.get_class().to_string())
}

/// For a value that is not an object, an `Array` or a `Dictionary`.
pub fn plain(value: &Variant) -> String {
    match value.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::STRING | VariantType::STRING_NAME => format!("\"{value}\""),
        VariantType::VECTOR3 => {
            // Adding zero turns -0.0 into 0.0.
            let rounded = value.to::<Vector3>().snapped(Vector3::splat(PRECISION)) + Vector3::ZERO;
            rounded.to_variant().to_string()
        }
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => {
            let size = crate::state::value::len_of(value);
            let item = |index| value.call(name!("get"), vslice![index as i64]).to_string();
            listed('[', (0..size).map(item), ']')
        }
        _ => value.to_string(),
    }
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
