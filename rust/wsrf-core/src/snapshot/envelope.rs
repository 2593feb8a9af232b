//! The header of a save: its format version, and the lengths and checksums of its head and body.

use super::Encryption;
use super::{MAX_BYTES, MAX_HEAD_BYTES, SnapshotError};
use std::borrow::Cow;

pub const MAGIC: [u8; 8] = *b"WSRFSAVE";
/// The format that this build writes. It reads every earlier one too.
pub const FORMAT_VERSION: u32 = 3;
/// The magic number and six numbers of four bytes each.
pub const HEADER_BYTES: usize = 32;
/// The magic number, the version and one checksum. Every format starts with these.
const PREFIX_BYTES: usize = 16;

type Result<T> = std::result::Result<T, SnapshotError>;

/// The verified parts of a save.
pub(super) struct Parts<'a> {
    pub version: u32,
    /// Format 1 has no head.
    pub head: Option<&'a [u8]>,
    pub body: &'a [u8],
}

/// The first format whose head and body say how they are compressed and encrypted.
const WRAPPED: u32 = 3;

impl<'a> Parts<'a> {
    pub fn plain_body(&self, encryption: &Encryption) -> Result<Cow<'a, [u8]>> {
        match self.head.filter(|_| self.version >= WRAPPED) {
            Some(head) => encryption.unwrap_body(head, self.body),
            None => encryption.accept_plain().map(|()| self.body.into()),
        }
    }
}

/// What the first [`HEADER_BYTES`] of a save say about the rest.
pub(super) enum Header {
    Format1 { body_checksum: u32 },
    WithHead { version: u32, head_bytes: usize, body_checksum: u32, head_checksum: u32 },
}

impl Header {
    /// `total` is the size of the whole save, of which `start` may be only the first bytes.
    pub fn read(start: &[u8], total: u64) -> Result<Self> {
        if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
            return Err(SnapshotError::Foreign);
        }
        let number = |at: usize| {
            let bytes = start.get(at..).and_then(<[u8]>::first_chunk);
            bytes.map(|&bytes| u32::from_le_bytes(bytes)).ok_or(SnapshotError::Truncated)
        };
        let (version, checksum) = (number(8)?, number(12)?);
        // In format 1 this checksum is the body's. In every later one it is the version's, so that
        // a damaged version is not taken for a newer one, nor for format 1.
        let is_checksum_of = |version| checksum == checksum_of_version(version);
        let is_whole = match version {
            0 => false,
            1 => !(2..=FORMAT_VERSION).any(is_checksum_of),
            _ => is_checksum_of(version),
        };
        if !is_whole {
            return Err(SnapshotError::Checksum);
        }
        if version > FORMAT_VERSION {
            return Err(SnapshotError::Newer(version));
        }
        if total > MAX_BYTES as u64 {
            return Err(SnapshotError::TooLarge);
        }
        if version == 1 {
            return Ok(Self::Format1 { body_checksum: checksum });
        }
        let (head_bytes, body_bytes) = (number(16)? as usize, number(20)? as usize);
        let (body_checksum, head_checksum) = (number(24)?, number(28)?);
        let stated = HEADER_BYTES as u64 + head_bytes as u64 + body_bytes as u64;
        if stated != total || head_bytes > MAX_HEAD_BYTES {
            return Err(SnapshotError::Checksum);
        }
        Ok(Self::WithHead { version, head_bytes, body_checksum, head_checksum })
    }

    /// How many of the save's first bytes [`Self::head`] needs.
    pub fn head_end(&self) -> usize {
        match *self {
            Self::Format1 { .. } => PREFIX_BYTES,
            Self::WithHead { head_bytes, .. } => HEADER_BYTES + head_bytes,
        }
    }

    pub fn body_checksum(&self) -> u32 {
        let (Self::Format1 { body_checksum } | Self::WithHead { body_checksum, .. }) = *self;
        body_checksum
    }

    fn version(&self) -> u32 {
        if let Self::WithHead { version, .. } = *self { version } else { 1 }
    }

    /// The verified and decrypted head, from the save's first bytes.
    pub fn plain_head(&self, start: &[u8], encryption: &Encryption) -> Result<Option<Vec<u8>>> {
        match self.head(start)? {
            Some(head) if self.version() >= WRAPPED => encryption.unwrap_head(head).map(Some),
            head => encryption.accept_plain().map(|()| head.map(<[u8]>::to_vec)),
        }
    }

    /// The verified head, as the save holds it.
    fn head<'a>(&self, start: &'a [u8]) -> Result<Option<&'a [u8]>> {
        let Self::WithHead { head_checksum, .. } = *self else {
            return Ok(None);
        };
        let start = start.get(..self.head_end()).ok_or(SnapshotError::Truncated)?;
        if head_checksum != checksum_of_head(start) {
            return Err(SnapshotError::Checksum);
        }
        Ok(Some(&start[HEADER_BYTES..]))
    }
}

/// Verifies every checksum of a whole save.
pub(super) fn open(bytes: &[u8]) -> Result<Parts<'_>> {
    let header = Header::read(bytes, bytes.len() as u64)?;
    let (head, body) = (header.head(bytes)?, &bytes[header.head_end()..]);
    if header.body_checksum() != crc32fast::hash(body) {
        return Err(SnapshotError::Checksum);
    }
    Ok(Parts { version: header.version(), head, body })
}

/// Makes a save of the current format from its head and its body. It checks only their sizes.
pub fn seal(head: &[u8], body: &[u8], encryption: &Encryption) -> Result<Vec<u8>> {
    if body.len() > MAX_BYTES {
        return Err(SnapshotError::TooLarge);
    }
    let [head, body] = &encryption.wrap(head, body)?;
    let total = HEADER_BYTES + head.len() + body.len();
    if head.len() > MAX_HEAD_BYTES {
        return Err(SnapshotError::HeadTooLarge);
    }
    if total > MAX_BYTES {
        return Err(SnapshotError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(total);
    bytes.extend(MAGIC);
    bytes.extend(FORMAT_VERSION.to_le_bytes());
    let of_version = checksum_of_version(FORMAT_VERSION);
    let numbers = [of_version, head.len() as u32, body.len() as u32, crc32fast::hash(body), 0];
    bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(head);
    let head_checksum = checksum_of_head(&bytes).to_le_bytes();
    bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&head_checksum);
    bytes.extend(body);
    Ok(bytes)
}

fn checksum_of_version(version: u32) -> u32 {
    crc32fast::hash(&[&MAGIC[..], &version.to_le_bytes()].concat())
}

/// Covers the header and the head, except the four bytes that hold this checksum.
fn checksum_of_head(start: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&start[..HEADER_BYTES - 4]);
    hasher.update(&start[HEADER_BYTES..]);
    hasher.finalize()
}
