//! Saved state: its shape in memory, its bytes, and its files.

mod checkpoint;
mod codec;
pub mod datum;
mod envelope;
pub mod file;
mod head;
mod objects;
mod resource;
pub mod text;
mod wire;
mod wrapping;

pub use checkpoint::{Checkpoint, Kept, Taken};
pub use codec::{decode, decode_with, encode, encode_with};
pub use envelope::{FORMAT_VERSION, HEADER_BYTES, MAGIC, seal};
pub use head::Head;
pub use objects::{ObjectName, SavedObject, Source};
pub use resource::{ResourceName, check_resource_path};
pub use wrapping::Encryption;

use crate::{ContainerId, Profile, StableId, Tag};
use std::sync::Arc;

pub const MAX_BYTES: usize = 256 << 20;
/// The most that the [`Head`] may take, with its info and its thumbnail.
pub const MAX_HEAD_BYTES: usize = 32 << 20;
/// How many arrays, dictionaries and resources may lie inside each other.
pub const MAX_NESTING: usize = 64;
/// The longest path, class, capturer id or property name.
pub const MAX_NAME_BYTES: usize = 4096;
/// How many regions all records may be in together. Records share a list of regions in a save, but
/// not in the record store's index, so without this a small save could fill the memory.
pub const MAX_MEMBERSHIPS: usize = 1 << 22;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub covers_resettable: bool,
    pub records: Vec<SavedRecord>,
    /// What the records' values refer to.
    pub objects: Vec<SavedObject>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedRecord {
    pub id: StableId,
    pub container: ContainerId,
    /// Lets a reset select the record before its level has been loaded.
    pub profile: Profile,
    pub depth: u32,
    pub destroyed: bool,
    pub consumed: bool,
    pub pending: Option<Tag>,
    pub content: Content,
}

/// A placed actor's entries are what differs from its first baseline. A runtime actor's are what
/// differs from its scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    /// Present for a runtime actor.
    pub spawn: Option<Box<Spawn>>,
    pub baseline: Vec<Entry>,
    pub state: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub scene: ResourceName,
    pub wsrf_id: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub address: Arc<Address>,
    /// One [`datum`]. It stays in this form until it is applied, so an unknown one is kept as it is.
    pub value: Vec<u8>,
}

/// Where a value belongs within its actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub component: Arc<str>,
    pub class: Arc<str>,
    pub capturer: Arc<str>,
    pub version: u32,
    pub property: Arc<str>,
    /// The version of the game that wrote the value. An entry that a later game does not read keeps
    /// it through that game's saves. It is 0 in format 1.
    pub game_version: i64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    #[error(
        "the data is not a WSRF save. Pass what export_persistent_snapshot or save_to_file made"
    )]
    Foreign,
    #[error("the save is truncated. Load its backup or an earlier save")]
    Truncated,
    #[error("the save is damaged or truncated: its checksum does not match. Load an earlier save")]
    Checksum,
    #[error(
        "the save has the newer format {0}, and this build reads {FORMAT_VERSION}. Update the game"
    )]
    Newer(u32),
    #[error("the save is damaged: {0}. Load an earlier save")]
    Malformed(String),
    #[error("the save is over the limit of 256 MiB. Exclude large variables from it")]
    TooLarge,
    #[error("the save's info and thumbnail are over the limit of 32 MiB. Make them smaller")]
    HeadTooLarge,
    #[error("the save has a value nested deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("the save names \"{0}\", which is a script, and a save may supply no code")]
    Script(String),
    #[error("the save names \"{0}\", which is not a path inside res:// without \"..\"")]
    Outside(String),
    #[error(
        "the save is encrypted, and no key is set. Set WorldStateSubsystem.encryption_key first"
    )]
    NoKey,
    #[error(
        "the save was encrypted with another key, or has been edited. Set WorldStateSubsystem.encryption_key to the key that it was saved with"
    )]
    WrongKey,
    #[error("the save is not encrypted, and requires_encryption is on. Turn that off to load it")]
    NotEncrypted,
    #[error(
        "requires_encryption is on, but no key is set. Set WorldStateSubsystem.encryption_key first"
    )]
    KeyRequired,
}

impl SnapshotError {
    /// Whether it is about the game's key, and not about the save's bytes.
    pub fn is_about_encryption(&self) -> bool {
        matches!(self, Self::NoKey | Self::WrongKey | Self::NotEncrypted | Self::KeyRequired)
    }

    /// Whether a later build or another key could read the save. It is then neither skipped nor replaced.
    fn is_whole(&self) -> bool {
        matches!(self, Self::Newer(_)) || self.is_about_encryption()
    }
    fn long_name() -> Self {
        Self::Malformed(format!("a name is longer than {MAX_NAME_BYTES} bytes"))
    }
}
