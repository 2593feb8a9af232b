//! Captured values as short texts.

use godot::prelude::*;

use crate::value::Value;

const MOST_CHARACTERS: usize = 120;
const PRECISION: real = 0.001;

/// Rows of a name, the text of `before` and the text of `after`.
pub fn differences(name: &str, before: &Value, after: &Value) -> Vec<[String; 3]> {
    vec![[name.to_owned(), text(before), text(after)]]
}

fn text(value: &Value) -> String {
    match value {
        Value::Plain(value) => plain(value),
        _ => "an object or a container".to_owned(),
    }
}

/// For a value that is not an object or a container.
pub fn plain(value: &Variant) -> String {
    let whole = match value.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::STRING | VariantType::STRING_NAME => format!("\"{value}\""),
        VariantType::VECTOR3 => {
            // Adding zero turns -0.0 into 0.0.
            let rounded = value.to::<Vector3>().snapped(Vector3::splat(PRECISION)) + Vector3::ZERO;
            rounded.to_variant().to_string()
        }
        _ => value.to_string(),
    };
    shortened(&whole)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
