//! Converts between values and the words that a getter reads, in single and in double precision.

use super::ReturnKind;
use godot::prelude::*;

/// The value of a reading that holds no object. Godot runs only on little-endian processors.
pub fn from_words(kind: ReturnKind, words: &[u64]) -> Variant {
    let number = |at: usize| real::from_le_bytes(bytes_of_item(words, at));
    let vector = |at: usize| Vector3::new(number(at), number(at + 1), number(at + 2));
    match kind {
        ReturnKind::Bool => (words[0] != 0).to_variant(),
        ReturnKind::Float => f64::from_bits(words[0]).to_variant(),
        ReturnKind::Vector2 => Vector2::new(number(0), number(1)).to_variant(),
        ReturnKind::Vector3 => vector(0).to_variant(),
        ReturnKind::Rect2 => {
            Rect2::from_components(number(0), number(1), number(2), number(3)).to_variant()
        }
        ReturnKind::Quaternion => {
            Quaternion::new(number(0), number(1), number(2), number(3)).to_variant()
        }
        ReturnKind::Aabb => Aabb::new(vector(0), vector(3)).to_variant(),
        ReturnKind::Color => {
            let [r, g, b, a] = [0, 1, 2, 3].map(|at| f32::from_le_bytes(bytes_of_item(words, at)));
            Color::from_rgba(r, g, b, a).to_variant()
        }
        ReturnKind::Transform3D => {
            let basis = Basis::from_rows(vector(0), vector(3), vector(6));
            Transform3D::new(basis, vector(9)).to_variant()
        }
        _ => (words[0] as i64).to_variant(),
    }
}

/// Writes what a getter would read for a `Vector2` or a `Transform3D` to the start of `words`.
pub fn to_words(value: &Variant, words: &mut [u64]) {
    let numbers = match value.get_type() {
        VariantType::VECTOR2 => value.to::<Vector2>().to_array().to_vec(),
        _ => {
            let Transform3D { basis, origin } = value.to();
            basis.rows.iter().chain([&origin]).flat_map(|row| row.to_array()).collect()
        }
    };
    let mut bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
    for word in &mut words[..size_of_val(numbers.as_slice()) / size_of::<u64>()] {
        *word = u64::from_le_bytes(std::array::from_fn(|_| bytes.next().unwrap_or_default()));
    }
}

/// Reads `words` as an array of items of `N` bytes.
#[inline]
fn bytes_of_item<const N: usize>(words: &[u64], at: usize) -> [u8; N] {
    let (word, start) = (at * N / size_of::<u64>(), at * N % size_of::<u64>());
    std::array::from_fn(|byte| words[word].to_le_bytes()[start + byte])
}
