//! The types that are made of the engine's `real_t`, which has 32 or 64 bits. Either build reads
//! what the other has written.

use godot::builtin::real;
use godot::prelude::*;
use smallvec::SmallVec;
use wsrf_core::snapshot::datum::{Bytes, Packed, Shape, Token};

type Numbers = SmallVec<[real; 16]>;

fn numbers_of(value: &Variant) -> Option<(Shape, Numbers)> {
    fn flat<const N: usize>(parts: impl IntoIterator<Item = [real; N]>) -> Numbers {
        parts.into_iter().flatten().collect()
    }
    Some(match value.get_type() {
        VariantType::VECTOR2 => (Shape::Vector2, flat([value.to::<Vector2>().to_array()])),
        VariantType::VECTOR3 => (Shape::Vector3, flat([value.to::<Vector3>().to_array()])),
        VariantType::VECTOR4 => (Shape::Vector4, flat([value.to::<Vector4>().to_array()])),
        VariantType::RECT2 => {
            let Rect2 { position, size } = value.to();
            (Shape::Rect2, flat([position.to_array(), size.to_array()]))
        }
        VariantType::TRANSFORM2D => {
            let Transform2D { a, b, origin } = value.to();
            (Shape::Transform2D, flat([a, b, origin].map(|column| column.to_array())))
        }
        VariantType::PLANE => {
            let Plane { normal, d } = value.to();
            (Shape::Plane, flat([[normal.x, normal.y, normal.z, d]]))
        }
        VariantType::QUATERNION => {
            let Quaternion { x, y, z, w } = value.to();
            (Shape::Quaternion, flat([[x, y, z, w]]))
        }
        VariantType::AABB => {
            let Aabb { position, size } = value.to();
            (Shape::Aabb, flat([position.to_array(), size.to_array()]))
        }
        VariantType::BASIS => {
            (Shape::Basis, flat(value.to::<Basis>().rows.map(|row| row.to_array())))
        }
        VariantType::TRANSFORM3D => {
            let Transform3D { basis, origin } = value.to();
            (Shape::Transform3D, flat(basis.rows.iter().chain([&origin]).map(|row| row.to_array())))
        }
        VariantType::PROJECTION => {
            (Shape::Projection, flat(value.to::<Projection>().cols.map(|it| it.to_array())))
        }
        VariantType::PACKED_VECTOR2_ARRAY => (
            Shape::PackedVector2,
            flat(value.to::<PackedVector2Array>().as_slice().iter().map(Vector2::to_array)),
        ),
        VariantType::PACKED_VECTOR3_ARRAY => (
            Shape::PackedVector3,
            flat(value.to::<PackedVector3Array>().as_slice().iter().map(Vector3::to_array)),
        ),
        VariantType::PACKED_VECTOR4_ARRAY => (
            Shape::PackedVector4,
            flat(value.to::<PackedVector4Array>().as_slice().iter().map(Vector4::to_array)),
        ),
        _ => return None,
    })
}

/// Writes `Unsaved` for a value of any other type.
pub fn write(value: &Variant, out: &mut Vec<u8>) {
    let Some((shape, numbers)) = numbers_of(value) else {
        return Token::Unsaved.write(out);
    };
    let bytes: SmallVec<[u8; 128]> =
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    if size_of::<real>() == size_of::<f64>() {
        return Token::Doubles(shape, Bytes(&bytes)).write(out);
    }
    fn singles<const N: usize>(bytes: &[u8]) -> [f32; N] {
        std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at]))
    }
    let token = match shape {
        Shape::Vector2 => Token::Vector2(singles(&bytes)),
        Shape::Rect2 => Token::Rect2(singles(&bytes)),
        Shape::Vector3 => Token::Vector3(singles(&bytes)),
        Shape::Transform2D => Token::Transform2D(singles(&bytes)),
        Shape::Vector4 => Token::Vector4(singles(&bytes)),
        Shape::Plane => Token::Plane(singles(&bytes)),
        Shape::Quaternion => Token::Quaternion(singles(&bytes)),
        Shape::Aabb => Token::Aabb(singles(&bytes)),
        Shape::Basis => Token::Basis(singles(&bytes)),
        Shape::Transform3D => Token::Transform3D(singles(&bytes)),
        Shape::Projection => Token::Projection(singles(&bytes)),
        Shape::PackedVector2 => Token::Packed(Packed::Vector2, Bytes(&bytes)),
        Shape::PackedVector3 => Token::Packed(Packed::Vector3, Bytes(&bytes)),
        Shape::PackedVector4 => Token::Packed(Packed::Vector4, Bytes(&bytes)),
    };
    token.write(out);
}

/// `None` for a token of any other type. The token must have been checked.
#[allow(clippy::unnecessary_cast, reason = "which cast does nothing depends on the build")]
pub fn read(token: &Token) -> Option<Variant> {
    let singles = |numbers: &[f32]| numbers.iter().map(|&number| number as real).collect();
    let packed = |bytes: &[u8]| {
        bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it) as real).collect()
    };
    let (shape, numbers): (_, Numbers) = match token {
        Token::Doubles(shape, Bytes(bytes)) => {
            (*shape, bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it) as real).collect())
        }
        Token::Vector2(numbers) => (Shape::Vector2, singles(numbers)),
        Token::Rect2(numbers) => (Shape::Rect2, singles(numbers)),
        Token::Vector3(numbers) => (Shape::Vector3, singles(numbers)),
        Token::Transform2D(numbers) => (Shape::Transform2D, singles(numbers)),
        Token::Vector4(numbers) => (Shape::Vector4, singles(numbers)),
        Token::Plane(numbers) => (Shape::Plane, singles(numbers)),
        Token::Quaternion(numbers) => (Shape::Quaternion, singles(numbers)),
        Token::Aabb(numbers) => (Shape::Aabb, singles(numbers)),
        Token::Basis(numbers) => (Shape::Basis, singles(numbers)),
        Token::Transform3D(numbers) => (Shape::Transform3D, singles(numbers)),
        Token::Projection(numbers) => (Shape::Projection, singles(numbers)),
        Token::Packed(Packed::Vector2, Bytes(bytes)) => (Shape::PackedVector2, packed(bytes)),
        Token::Packed(Packed::Vector3, Bytes(bytes)) => (Shape::PackedVector3, packed(bytes)),
        Token::Packed(Packed::Vector4, Bytes(bytes)) => (Shape::PackedVector4, packed(bytes)),
        _ => return None,
    };
    Some(build(shape, &numbers))
}

fn build(shape: Shape, all: &[real]) -> Variant {
    let v2 = |f: &[real]| Vector2::new(f[0], f[1]);
    let v3 = |f: &[real]| Vector3::new(f[0], f[1], f[2]);
    let v4 = |f: &[real]| Vector4::new(f[0], f[1], f[2], f[3]);
    let basis = |f: &[real]| Basis::from_rows(v3(f), v3(&f[3..]), v3(&f[6..]));
    let elements = all.chunks_exact(shape.numbers());
    match shape {
        Shape::Vector2 => v2(all).to_variant(),
        Shape::Rect2 => Rect2::new(v2(all), v2(&all[2..])).to_variant(),
        Shape::Vector3 => v3(all).to_variant(),
        Shape::Transform2D => {
            Transform2D::from_cols(v2(all), v2(&all[2..]), v2(&all[4..])).to_variant()
        }
        Shape::Vector4 => v4(all).to_variant(),
        Shape::Plane => Plane { normal: v3(all), d: all[3] }.to_variant(),
        Shape::Quaternion => Quaternion::new(all[0], all[1], all[2], all[3]).to_variant(),
        Shape::Aabb => Aabb::new(v3(all), v3(&all[3..])).to_variant(),
        Shape::Basis => basis(all).to_variant(),
        Shape::Transform3D => Transform3D::new(basis(all), v3(&all[9..])).to_variant(),
        Shape::Projection => Projection::new([0, 4, 8, 12].map(|at| v4(&all[at..]))).to_variant(),
        Shape::PackedVector2 => elements.map(v2).collect::<PackedVector2Array>().to_variant(),
        Shape::PackedVector3 => elements.map(v3).collect::<PackedVector3Array>().to_variant(),
        Shape::PackedVector4 => elements.map(v4).collect::<PackedVector4Array>().to_variant(),
    }
}
