//! The body of a save, field for field, and the only use of bincode. Changing anything here
//! changes the bytes.

use super::{MAX_BYTES, SnapshotError};
use serde::{Deserialize, Serialize};

/// Stands for a field that an older format does not have. It takes no bytes, and counts as 0.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Absent;

impl From<Absent> for i64 {
    fn from(_: Absent) -> Self {
        0
    }
}

pub(super) type Format1Body<'a> = Body<'a, Absent, Absent, Absent>;
pub(super) type Format2Body<'a> = Body<'a, u8, i64, Vec<Object<'a, Absent>>>;

/// `R`, `V` and `O` are the types of the fields that format 2 added: `on_return`, `game_version` and
/// `objects`.
#[derive(Serialize, Deserialize)]
pub(super) struct Body<'a, R = u8, V = i64, O = Vec<Object<'a>>> {
    pub covers_resettable: bool,
    pub containers: Vec<[u8; 16]>,
    #[serde(borrow)]
    pub profiles: Vec<Profile<'a, R>>,
    pub addresses: Vec<Address<'a, V>>,
    pub records: Vec<Record<'a>>,
    pub objects: O,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Object<'a, V = i64> {
    pub name: u64,
    pub is_baseline: bool,
    pub actor: [u8; 16],
    #[serde(borrow)]
    pub source: Source<'a>,
    pub game_version: V,
    pub value: Bytes<'a>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Source<'a> {
    Actor,
    ReadOnly,
    Outside,
    File { uid: i64, path: &'a str },
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Profile<'a, R = u8> {
    pub mode: u8,
    pub strategy: u8,
    pub runtime: u8,
    pub recreate: u8,
    pub on_return: R,
    pub priority: i64,
    #[serde(borrow)]
    pub triggers: Vec<&'a str>,
    pub regions: Vec<&'a str>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Address<'a, V = i64> {
    pub component: &'a str,
    pub class: &'a str,
    pub capturer: &'a str,
    pub version: u32,
    pub property: &'a str,
    pub game_version: V,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record<'a> {
    pub id: [u8; 16],
    pub container: u32,
    pub profile: u32,
    pub depth: u32,
    pub destroyed: bool,
    pub consumed: bool,
    pub pending: Option<&'a str>,
    pub spawn: Option<Spawn<'a>>,
    pub baseline: Vec<Entry<'a>>,
    pub state: Vec<Entry<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Spawn<'a> {
    pub scene_uid: i64,
    pub scene_path: &'a str,
    pub wsrf_id: &'a str,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    pub address: u32,
    #[serde(borrow)]
    pub value: Bytes<'a>,
}

/// Written in one piece; serde would write a plain slice byte by byte.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Bytes<'a>(pub &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

pub(super) fn write(value: &impl Serialize, out: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, out, bincode::config::standard())
        .expect("these types have known lengths, and a Vec takes any");
}

/// Reads one value off the front of `bytes`. Text and bytes are borrowed, so a false length
/// allocates nothing.
pub(super) fn read<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, SnapshotError> {
    // bincode counts a one-byte integer as the eight that it becomes.
    const LIMIT: usize = MAX_BYTES.saturating_mul(8);
    let config = bincode::config::standard().with_limit::<LIMIT>();
    let (value, used) = bincode::serde::borrow_decode_from_slice(bytes, config)
        .map_err(|error| SnapshotError::Malformed(format!("a length or tag is wrong ({error})")))?;
    *bytes = &bytes[used..];
    Ok(value)
}
