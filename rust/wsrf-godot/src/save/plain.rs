//! Plain Variants to and from tokens. Containers and objects are left to `values`.

use godot::prelude::*;
use wsrf_core::snapshot::datum::{Bytes, Packed, Token};

/// Writes `Unsaved` for a type that is not plain.
pub fn write(value: &Variant, out: &mut Vec<u8>) {
    fn floats<const N: usize>(
        parts: impl IntoIterator<Item = impl IntoIterator<Item = f32>>,
    ) -> [f32; N] {
        let mut all = parts.into_iter().flatten();
        std::array::from_fn(|_| all.next().unwrap_or_default())
    }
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
        VariantType::VECTOR2 => Token::Vector2(value.to::<Vector2>().to_array()),
        VariantType::VECTOR2I => Token::Vector2i(value.to::<Vector2i>().to_array()),
        VariantType::VECTOR3 => Token::Vector3(value.to::<Vector3>().to_array()),
        VariantType::VECTOR3I => Token::Vector3i(value.to::<Vector3i>().to_array()),
        VariantType::VECTOR4 => Token::Vector4(value.to::<Vector4>().to_array()),
        VariantType::VECTOR4I => Token::Vector4i(value.to::<Vector4i>().to_array()),
        VariantType::RECT2 => {
            let Rect2 { position, size } = value.to();
            Token::Rect2([position.x, position.y, size.x, size.y])
        }
        VariantType::RECT2I => {
            let Rect2i { position, size } = value.to();
            Token::Rect2i([position.x, position.y, size.x, size.y])
        }
        VariantType::TRANSFORM2D => {
            let Transform2D { a, b, origin } = value.to();
            Token::Transform2D(floats([a, b, origin].map(|column| column.to_array())))
        }
        VariantType::PLANE => {
            let Plane { normal, d } = value.to();
            Token::Plane([normal.x, normal.y, normal.z, d])
        }
        VariantType::QUATERNION => {
            let Quaternion { x, y, z, w } = value.to();
            Token::Quaternion([x, y, z, w])
        }
        VariantType::AABB => {
            let Aabb { position, size } = value.to();
            Token::Aabb(floats([position.to_array(), size.to_array()]))
        }
        VariantType::BASIS => {
            Token::Basis(floats(value.to::<Basis>().rows.map(|row| row.to_array())))
        }
        VariantType::TRANSFORM3D => {
            let Transform3D { basis, origin } = value.to();
            Token::Transform3D(floats(basis.rows.iter().chain([&origin]).map(|row| row.to_array())))
        }
        VariantType::PROJECTION => {
            Token::Projection(floats(value.to::<Projection>().cols.map(|column| column.to_array())))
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
        VariantType::PACKED_VECTOR2_ARRAY => packed!(PackedVector2Array, Vector2),
        VariantType::PACKED_VECTOR3_ARRAY => packed!(PackedVector3Array, Vector3),
        VariantType::PACKED_VECTOR4_ARRAY => packed!(PackedVector4Array, Vector4),
        VariantType::PACKED_COLOR_ARRAY => packed!(PackedColorArray, Color),
        VariantType::PACKED_STRING_ARRAY => {
            strings = crate::engine::texts(value);
            Token::PackedStrings(strings.iter().map(String::as_str).collect())
        }
        _ => Token::Unsaved,
    };
    token.write(out);
}

/// `None` for a token that is not plain.
pub fn read(token: &Token) -> Option<Variant> {
    let v2 = |f: &[f32]| Vector2::new(f[0], f[1]);
    let v3 = |f: &[f32]| Vector3::new(f[0], f[1], f[2]);
    let v4 = |f: &[f32]| Vector4::new(f[0], f[1], f[2], f[3]);
    let basis = |f: &[f32]| Basis::from_rows(v3(f), v3(&f[3..]), v3(&f[6..]));
    Some(match token {
        Token::Nil => Variant::nil(),
        Token::Bool(value) => value.to_variant(),
        Token::Int(value) => value.to_variant(),
        Token::Float(value) => value.to_variant(),
        Token::String(text) => text.to_variant(),
        Token::StringName(text) => StringName::from(*text).to_variant(),
        Token::NodePath(text) => NodePath::from(*text).to_variant(),
        Token::Vector2(f) => v2(f).to_variant(),
        Token::Vector2i(i) => Vector2i::from_array(*i).to_variant(),
        Token::Rect2(f) => Rect2::new(v2(f), v2(&f[2..])).to_variant(),
        Token::Rect2i([x, y, w, h]) => Rect2i::from_components(*x, *y, *w, *h).to_variant(),
        Token::Vector3(f) => v3(f).to_variant(),
        Token::Vector3i(i) => Vector3i::from_array(*i).to_variant(),
        Token::Transform2D(f) => {
            Transform2D::from_cols(v2(f), v2(&f[2..]), v2(&f[4..])).to_variant()
        }
        Token::Vector4(f) => v4(f).to_variant(),
        Token::Vector4i(i) => Vector4i::from_array(*i).to_variant(),
        Token::Plane(f) => Plane { normal: v3(f), d: f[3] }.to_variant(),
        Token::Quaternion([x, y, z, w]) => Quaternion::new(*x, *y, *z, *w).to_variant(),
        Token::Aabb(f) => Aabb::new(v3(f), v3(&f[3..])).to_variant(),
        Token::Basis(f) => basis(f).to_variant(),
        Token::Transform3D(f) => Transform3D::new(basis(f), v3(&f[9..])).to_variant(),
        Token::Projection(f) => Projection::new([0, 4, 8, 12].map(|at| v4(&f[at..]))).to_variant(),
        Token::Color([r, g, b, a]) => Color::from_rgba(*r, *g, *b, *a).to_variant(),
        Token::PackedStrings(texts) => crate::engine::packed(texts).to_variant(),
        Token::Packed(kind, Bytes(bytes)) => {
            let bytes = PackedByteArray::from(*bytes).to_variant();
            let conversion = match kind {
                Packed::Byte => return Some(bytes),
                Packed::Int32 => "to_int32_array",
                Packed::Int64 => "to_int64_array",
                Packed::Float32 => "to_float32_array",
                Packed::Float64 => "to_float64_array",
                Packed::Vector2 => "to_vector2_array",
                Packed::Vector3 => "to_vector3_array",
                Packed::Vector4 => "to_vector4_array",
                Packed::Color => "to_color_array",
            };
            bytes.call(conversion, &[])
        }
        Token::Array { .. }
        | Token::Dictionary { .. }
        | Token::Shared { .. }
        | Token::Private { .. }
        | Token::Object(_)
        | Token::Node { .. }
        | Token::Callable { .. }
        | Token::Signal(_)
        | Token::Doubles(..)
        | Token::Unsaved => return None,
    })
}
