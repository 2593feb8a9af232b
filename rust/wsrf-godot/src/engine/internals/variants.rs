//! Compares values where they lie. A Variant starts with its type, and has a small value, or a
//! pointer to a shared one, eight bytes further on.

use godot::prelude::*;

use super::memory::{self, WORD};

#[derive(Clone, Copy)]
pub(super) struct Layout;

/// Where a Variant has its value, after its type.
pub(super) const VALUE: usize = 8;

#[inline]
pub(super) fn kind_and_place(value: &Variant) -> (VariantType, usize) {
    let at = std::ptr::from_ref(value).expose_provenance();
    // SAFETY: a Variant is larger than a number, and any number can stand for a type.
    (VariantType::from_sys(unsafe { memory::read::<u32>(at) } as _), at + VALUE)
}

/// How many bytes tell a value of this type, if equal bytes mean equal values.
fn size_of_value(kind: VariantType) -> Option<usize> {
    Some(match kind {
        VariantType::NIL => 0,
        VariantType::BOOL => 1,
        VariantType::INT | VariantType::FLOAT | VariantType::VECTOR2I => 8,
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => WORD,
        VariantType::VECTOR2 => size_of::<Vector2>(),
        VariantType::VECTOR3 => size_of::<Vector3>(),
        VariantType::COLOR => size_of::<Color>(),
        _ => return None,
    })
}

#[inline]
fn have_same_bytes(a: &Variant, b: &Variant) -> bool {
    let ((kind, a), (other, b)) = (kind_and_place(a), kind_and_place(b));
    // SAFETY: a Variant has room for a value of each of those types.
    let is_same = |size: usize| unsafe {
        match size {
            1 => memory::read::<u8>(a) == memory::read(b),
            _ => {
                (0..size / 4).all(|at| memory::read::<u32>(a + 4 * at) == memory::read(b + 4 * at))
            }
        }
    };
    kind == other && size_of_value(kind).is_some_and(is_same)
}

/// True only if the two are equal and of one type. False tells nothing.
#[inline]
pub fn is_same_value(a: &Variant, b: &Variant) -> bool {
    super::proven().is_some_and(|it| it.variants.is_some()) && have_same_bytes(a, b)
}

/// As `object_id_unchecked`, without a call.
#[inline]
pub fn object_id(value: &Variant) -> Option<InstanceId> {
    match super::proven().and_then(|it| it.variants) {
        Some(_) => read_object_id(value),
        None => value.object_id_unchecked(),
    }
}

#[inline]
fn read_object_id(value: &Variant) -> Option<InstanceId> {
    let (kind, at) = kind_and_place(value);
    // SAFETY: a Variant has room for an id.
    InstanceId::try_from_i64((kind == VariantType::OBJECT).then(|| unsafe { memory::read(at) })?)
}

/// The storage of an array or a dictionary, if it can be read where it lies.
#[inline]
pub(super) fn storage(value: &Variant) -> Option<Option<usize>> {
    super::proven()?.variants?;
    Some(read_storage(value))
}

pub(super) fn read_storage(value: &Variant) -> Option<usize> {
    let (kind, at) = kind_and_place(value);
    // SAFETY: a Variant has room for a pointer.
    matches!(kind, VariantType::ARRAY | VariantType::DICTIONARY)
        .then(|| unsafe { memory::read(at) })
}

pub(super) fn prove() -> Option<Layout> {
    let pairs = [
        vslice![true, false].to_vec(),
        vslice![1, 1_i64 << 40 | 1].to_vec(),
        vslice![0.5, -0.5].to_vec(),
        vslice!["a", "b"].to_vec(),
        vslice![StringName::from("a"), StringName::from("b")].to_vec(),
        vslice![NodePath::from("a"), NodePath::from("b")].to_vec(),
        vslice![Vector2::ZERO, Vector2::DOWN].to_vec(),
        vslice![Vector2i::ZERO, Vector2i::DOWN].to_vec(),
        vslice![Vector3::ZERO, Vector3::BACK].to_vec(),
        vslice![Color::WHITE, Color::WHITE.with_alpha(0.5)].to_vec(),
    ];
    let is_told_apart = |pair: &Vec<Variant>| {
        kind_and_place(&pair[0]).0 == pair[0].get_type()
            && have_same_bytes(&pair[0], &pair[0].clone())
            && !have_same_bytes(&pair[0], &pair[1])
    };
    let containers = [VarArray::new().to_variant(), VarDictionary::new().to_variant()];
    let has_storage = |it: &Variant| read_storage(it) == super::containers::storage_of_copy(it);
    let object = RefCounted::new_gd();
    let has_id = read_object_id(&object.to_variant()) == Some(object.instance_id());
    (pairs.iter().all(is_told_apart) && has_id && containers.iter().all(has_storage))
        .then_some(Layout)
}
