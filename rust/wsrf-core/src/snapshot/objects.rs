//! The objects of a save. Values refer to them by name, so each is stored once, whoever holds it.

use super::SnapshotError;
use super::datum::{self, Token};
use crate::StableId;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// What a save calls an object. It comes from the way to the object in its actor's baseline, so the
/// next run of the game gives the same object the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObjectName(pub u64);

impl ObjectName {
    /// Where the names of what an actor holds start. This is the offset basis of 64-bit FNV-1a.
    pub const ACTOR: Self = Self(0xcbf2_9ce4_8422_2325);
    /// Where the names of resources that have a path start.
    pub const FILE: Self = Self(1);
    /// Where the names of what an autoload or a level holds start.
    pub const OUTSIDE: Self = Self(2);
    /// Where the names of the copies of built-in resources start.
    pub const COPY: Self = Self(3);

    /// The bit that only the names of [`Self::numbered`] have.
    const NUMBERED: u64 = 1 << 63;

    /// A name for an object that no baseline has, such as one that play has made.
    pub fn numbered(actor: StableId, number: u64) -> Self {
        Self(Self::ACTOR.then(actor.to_bytes()).then(number.to_le_bytes()).0 | Self::NUMBERED)
    }

    pub fn is_numbered(self) -> bool {
        self.0 & Self::NUMBERED != 0
    }

    /// The name one step further. Changing how this is worked out breaks players' saves.
    pub fn then(self, step: impl AsRef<[u8]>) -> Self {
        // No UTF-8 text has the byte 255, so it keeps the steps apart.
        let bytes = step.as_ref().iter().chain(&[255]);
        Self(
            bytes
                .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
                & !Self::NUMBERED,
        )
    }
}

/// What one object, array or dictionary holds.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedObject {
    pub name: ObjectName,
    /// It belongs to the records' baselines rather than to their states.
    pub is_baseline: bool,
    /// The actor whose baseline has it. For any other object, an actor whose scripts name its class.
    pub actor: StableId,
    pub source: Source,
    /// The version of the game that wrote it.
    pub game_version: i64,
    /// One [`datum`]: an array, a dictionary or an object's properties.
    pub value: Vec<u8>,
}

impl SavedObject {
    /// No two rows of a save have the same.
    pub fn key(&self) -> (ObjectName, bool) {
        (self.name, self.is_baseline)
    }
}

/// Where the instance of a saved object is to be found.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// In a baseline, by its name. If none has it, it is made.
    Actor,
    /// As [`Self::Actor`], and it is an array or dictionary that is made read-only.
    ReadOnly,
    /// In an autoload or a level, by its name, and then it is not written to. Failing that, it is made.
    Outside,
    /// It is this resource.
    File(super::ResourceName),
}

/// Checks the objects of a save, and passes on each resource that they name.
pub(super) fn check<'a>(
    objects: &'a [SavedObject],
    mut named: impl FnMut(i64, &'a str),
) -> Result<(), SnapshotError> {
    let malformed = |cause: &str| Err(SnapshotError::Malformed(cause.to_owned()));
    let mut seen = HashSet::with_capacity(objects.len());
    for object in objects {
        if !seen.insert(object.key()) {
            return malformed("two objects have one name");
        }
        datum::check(&object.value, &mut named)?;
        let first = Token::read(&mut &object.value[..])?;
        if !matches!(first, Token::Array { .. } | Token::Dictionary { .. } | Token::Private { .. })
        {
            return malformed("an object is not an array, a dictionary or a list of properties");
        }
        if let Source::File(file) = &object.source {
            super::check_resource_path(&file.path)?;
            named(file.uid, &file.path);
        }
    }
    Ok(())
}
