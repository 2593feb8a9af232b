//! The game's own dictionary in a save's head. It holds plain data only, so reading it loads nothing.

use super::plain;
use godot::prelude::*;
use wsrf_core::snapshot::MAX_NESTING;
use wsrf_core::snapshot::datum::{Token, Typing};

/// The most that it may take in the save.
const MAX_BYTES: usize = 1 << 20;

/// Why a dictionary cannot be stored.
#[derive(Debug, thiserror::Error)]
pub enum InfoError {
    #[error(
        "its info{place} is of the type {kind}, which is not plain data. Store a path or a name instead"
    )]
    NotPlain { place: String, kind: String },
    #[error(
        "its info holds itself, or is nested more than {MAX_NESTING} levels deep. Make it flatter"
    )]
    TooDeep,
    #[error("its info is over the limit of 1 MiB. Keep large data in an actor instead")]
    TooLarge,
}

/// Encodes a dictionary as one datum.
pub fn write(info: &Variant) -> Result<Vec<u8>, InfoError> {
    let mut bytes = Vec::new();
    write_value(info, MAX_NESTING, &mut bytes).map(|()| bytes)
}

fn write_value(value: &Variant, depth_left: usize, out: &mut Vec<u8>) -> Result<(), InfoError> {
    let write_item = |key: &Variant, item: &Variant, out: &mut Vec<u8>| {
        write_value(item, depth_left - 1, out).map_err(|error| match error {
            InfoError::NotPlain { place, kind } => {
                InfoError::NotPlain { place: format!("[{key}]{place}"), kind }
            }
            other => other,
        })
    };
    let untyped = Typing::default();
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY if depth_left == 0 => {
            return Err(InfoError::TooDeep);
        }
        VariantType::ARRAY => {
            let items = value.to::<AnyArray>();
            Token::Array { element: untyped, len: items.len() as u32 }.write(out);
            for (index, item) in (0_i64..).zip(items.iter_shared()) {
                write_item(&index.to_variant(), &item, out)?;
            }
        }
        VariantType::DICTIONARY => {
            let items = value.to::<AnyDictionary>();
            Token::Dictionary { key: untyped, value: untyped, len: items.len() as u32 }.write(out);
            for (key, item) in items.iter_shared() {
                write_value(&key, depth_left - 1, out)?;
                write_item(&key, &item, out)?;
            }
        }
        VariantType::OBJECT if value.object_id_unchecked().is_none() => Token::Nil.write(out),
        kind @ (VariantType::OBJECT
        | VariantType::CALLABLE
        | VariantType::SIGNAL
        | VariantType::RID) => {
            let kind = godot::global::type_string(kind.ord().into()).to_string();
            return Err(InfoError::NotPlain { place: String::new(), kind });
        }
        _ => plain::write(value, out),
    }
    if out.len() > MAX_BYTES { Err(InfoError::TooLarge) } else { Ok(()) }
}

/// Decodes a datum that has been checked. Returns `None` unless [`write`] could have made it.
pub fn read(mut bytes: &[u8]) -> Option<Variant> {
    match bytes.len() {
        0 => Some(VarDictionary::new().to_variant()),
        1..=MAX_BYTES => {
            read_value(&mut bytes).filter(|info| info.get_type() == VariantType::DICTIONARY)
        }
        _ => None,
    }
}

fn read_value(bytes: &mut &[u8]) -> Option<Variant> {
    match Token::read(bytes).ok()? {
        Token::Array { len, .. } => {
            let items: Option<VarArray> = (0..len).map(|_| read_value(bytes)).collect();
            Some(items?.to_variant())
        }
        Token::Dictionary { len, .. } => {
            let mut items = VarDictionary::new();
            for _ in 0..len {
                items.set(&read_value(bytes)?, &read_value(bytes)?);
            }
            Some(items.to_variant())
        }
        token => plain::read(&token),
    }
}
