//! Plain Variants to and from tokens. Containers and objects are left to `values`.

use super::reals;
use godot::prelude::*;
use wsrf_core::snapshot::datum::{Bytes, Packed, Token};
use wsrf_core::snapshot::text::without_outside_tags;

/// Writes `Unsaved` for a type that is not plain.
pub fn write(value: &Variant, out: &mut Vec<u8>) {
    let text;
    let bytes: PackedByteArray;
    let strings: Vec<String>;
    macro_rules! packed {
        ($array:ty, $kind:ident) => {{
            bytes = value.to::<$array>().to_byte_array();
            Token::Packed(Packed::$kind, Bytes(bytes.as_slice()))
        }};
    }
    let token = match value.get_type() {
        VariantType::NIL => Token::Nil,
        VariantType::BOOL => Token::Bool(value.to()),
        VariantType::INT => Token::Int(value.to()),
        VariantType::FLOAT => Token::Float(value.to()),
        kind @ (VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH) => {
            text = value.to_string();
            match kind {
                VariantType::STRING => Token::String(&text),
                VariantType::STRING_NAME => Token::StringName(&text),
                _ => Token::NodePath(&text),
            }
        }
        VariantType::VECTOR2I => Token::Vector2i(value.to::<Vector2i>().to_array()),
        VariantType::VECTOR3I => Token::Vector3i(value.to::<Vector3i>().to_array()),
        VariantType::VECTOR4I => Token::Vector4i(value.to::<Vector4i>().to_array()),
        VariantType::RECT2I => {
            let Rect2i { position, size } = value.to();
            Token::Rect2i([position.x, position.y, size.x, size.y])
        }
        VariantType::COLOR => {
            let Color { r, g, b, a } = value.to();
            Token::Color([r, g, b, a])
        }
        VariantType::PACKED_BYTE_ARRAY => {
            bytes = value.to();
            Token::Packed(Packed::Byte, Bytes(bytes.as_slice()))
        }
        VariantType::PACKED_INT32_ARRAY => packed!(PackedInt32Array, Int32),
        VariantType::PACKED_INT64_ARRAY => packed!(PackedInt64Array, Int64),
        VariantType::PACKED_FLOAT32_ARRAY => packed!(PackedFloat32Array, Float32),
        VariantType::PACKED_FLOAT64_ARRAY => packed!(PackedFloat64Array, Float64),
        VariantType::PACKED_COLOR_ARRAY => packed!(PackedColorArray, Color),
        VariantType::PACKED_STRING_ARRAY => {
            strings = crate::engine::texts(value);
            Token::PackedStrings(strings.iter().map(String::as_str).collect())
        }
        _ => return reals::write(value, out),
    };
    token.write(out);
}

/// `None` for a token that is not plain.
pub fn read(token: &Token) -> Option<Variant> {
    Some(match token {
        Token::Nil => Variant::nil(),
        Token::Bool(value) => value.to_variant(),
        Token::Int(value) | Token::Enum { number: value, .. } => value.to_variant(),
        Token::Float(value) => value.to_variant(),
        Token::String(text) => {
            (&*without_outside_tags(text, super::resources::is_own_uid)).to_variant()
        }
        Token::StringName(text) => {
            StringName::from(&*without_outside_tags(text, super::resources::is_own_uid))
                .to_variant()
        }
        Token::NodePath(text) => {
            NodePath::from(&*without_outside_tags(text, super::resources::is_own_uid)).to_variant()
        }
        Token::Vector2i(i) => Vector2i::from_array(*i).to_variant(),
        Token::Rect2i([x, y, w, h]) => Rect2i::from_components(*x, *y, *w, *h).to_variant(),
        Token::Vector3i(i) => Vector3i::from_array(*i).to_variant(),
        Token::Vector4i(i) => Vector4i::from_array(*i).to_variant(),
        Token::Color([r, g, b, a]) => Color::from_rgba(*r, *g, *b, *a).to_variant(),
        Token::PackedStrings(texts) => crate::engine::packed(
            texts.iter().map(|text| without_outside_tags(text, super::resources::is_own_uid)),
        )
        .to_variant(),
        Token::Packed(kind, Bytes(bytes)) => {
            let bytes = PackedByteArray::from(*bytes).to_variant();
            let conversion = match kind {
                Packed::Byte => return Some(bytes),
                Packed::Int32 => "to_int32_array",
                Packed::Int64 => "to_int64_array",
                Packed::Float32 => "to_float32_array",
                Packed::Float64 => "to_float64_array",
                Packed::Vector2 | Packed::Vector3 | Packed::Vector4 => return reals::read(token),
                Packed::Color => "to_color_array",
            };
            bytes.call(conversion, &[])
        }
        _ => return reals::read(token),
    })
}
