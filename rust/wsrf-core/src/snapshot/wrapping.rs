//! Compresses and encrypts the head and the body of a save. The first byte of each says how.

use super::{MAX_BYTES, SnapshotError};
use aes_siv::KeyInit;
use aes_siv::siv::Aes256Siv;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use sha2::{Digest, Sha512};
use std::borrow::Cow;

const PLAIN: u8 = 0;
const COMPRESSED: u8 = 1;
const ENCRYPTED: u8 = 2;

/// A smaller body gains next to nothing from compression.
const WORTH_COMPRESSING: usize = 256;
/// A snapshot is compressed on the main thread, and higher levels take several times as long.
const FASTEST: u8 = 1;

/// No zlib stream gives more bytes for each of its own.
const BEST_RATIO: usize = 1032;

type Result<T> = std::result::Result<T, SnapshotError>;

/// What a game asks of the saves that it writes and reads.
#[derive(Clone, Default)]
pub struct Encryption {
    key: Option<[u8; 64]>,
    is_required: bool,
}

impl Encryption {
    /// Saves are written without encryption, and read only if they have none.
    pub const NONE: Self = Self { key: None, is_required: false };

    /// A blank `key` is none. Spaces around it do not count, but its letter case does.
    pub fn new(key: &str, is_required: bool) -> Self {
        let derive =
            |key| Sha512::new().chain_update("WSRF save key\0").chain_update(key).finalize().into();
        Self { key: Some(key.trim()).filter(|key| !key.is_empty()).map(derive), is_required }
    }

    /// Fails if a save that is written now could not be read.
    pub fn check_for_writing(&self) -> Result<()> {
        if self.is_required && self.key.is_none() {
            Err(SnapshotError::KeyRequired)
        } else {
            Ok(())
        }
    }

    /// The same key, for telling whether a file may be replaced.
    pub(super) fn optional(&self) -> Self {
        Self { key: self.key, is_required: false }
    }

    /// This cipher needs no nonce, so the same state still gives the same bytes.
    fn cipher(&self) -> Option<Aes256Siv> {
        self.key.map(|key| Aes256Siv::new(&key.into()))
    }

    fn encrypt(&self, part: Vec<u8>, after: &[u8]) -> Vec<u8> {
        let Some(mut cipher) = self.cipher() else {
            return part;
        };
        marked(ENCRYPTED, &cipher.encrypt([after], &part).expect("one header is allowed"))
    }

    fn decrypt<'a>(&self, part: &'a [u8], after: &[u8]) -> Result<Cow<'a, [u8]>> {
        match part {
            [ENCRYPTED, rest @ ..] => {
                let mut cipher = self.cipher().ok_or(SnapshotError::NoKey)?;
                cipher.decrypt([after], rest).map(Cow::from).map_err(|_| SnapshotError::WrongKey)
            }
            _ => self.accept_plain().map(|()| part.into()),
        }
    }

    /// Fails unless the game takes a save that is not encrypted.
    pub(super) fn accept_plain(&self) -> Result<()> {
        if self.is_required { Err(SnapshotError::NotEncrypted) } else { Ok(()) }
    }

    /// The head and the body as a save holds them.
    pub(super) fn wrap(&self, head: &[u8], body: &[u8]) -> Result<[Vec<u8>; 2]> {
        self.check_for_writing()?;
        let compressed =
            (body.len() >= WORTH_COMPRESSING).then(|| compress_to_vec_zlib(body, FASTEST));
        let body = match compressed.filter(|it| it.len() < body.len()) {
            Some(compressed) => {
                [&[COMPRESSED][..], &(body.len() as u32).to_le_bytes(), &compressed].concat()
            }
            None => marked(PLAIN, body),
        };
        let head = self.encrypt(marked(PLAIN, head), &[]);
        // The body is bound to its head, so that no slot can be given the details of another.
        let body = self.encrypt(body, &head);
        Ok([head, body])
    }

    pub(super) fn unwrap_head(&self, head: &[u8]) -> Result<Vec<u8>> {
        match &*self.decrypt(head, &[])? {
            [PLAIN, rest @ ..] => Ok(rest.to_vec()),
            _ => Err(unknown_wrapping()),
        }
    }

    /// `head` is as the save holds it.
    pub(super) fn unwrap_body<'a>(&self, head: &[u8], body: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        if head.starts_with(&[ENCRYPTED]) != body.starts_with(&[ENCRYPTED]) {
            return Err(unknown_wrapping());
        }
        let part = self.decrypt(body, head)?;
        match (&part, part.split_first()) {
            (Cow::Borrowed(_), Some((&PLAIN, _))) => Ok(body[1..].into()),
            (_, Some((&PLAIN, rest))) => Ok(rest.to_vec().into()),
            (_, Some((&COMPRESSED, rest))) => decompress(rest).map(Cow::from),
            _ => Err(unknown_wrapping()),
        }
    }
}

/// The size comes first, and is checked before anything is allocated.
fn decompress(bytes: &[u8]) -> Result<Vec<u8>> {
    let damaged = || SnapshotError::Malformed("its body cannot be decompressed".into());
    let (size, stream) = bytes.split_first_chunk().ok_or_else(damaged)?;
    let size = u32::from_le_bytes(*size) as usize;
    if size > MAX_BYTES {
        return Err(SnapshotError::TooLarge);
    }
    let mut body =
        (size / BEST_RATIO <= stream.len()).then(|| vec![0; size]).ok_or_else(damaged)?;
    let written = decompress_slice_iter_to_slice(&mut body, [stream].into_iter(), true, false);
    if written == Ok(size) { Ok(body) } else { Err(damaged()) }
}

fn marked(mark: u8, bytes: &[u8]) -> Vec<u8> {
    [&[mark], bytes].concat()
}

fn unknown_wrapping() -> SnapshotError {
    SnapshotError::Malformed("it is compressed or encrypted in an unknown way".into())
}
