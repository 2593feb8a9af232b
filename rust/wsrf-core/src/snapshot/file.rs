//! Save files. At every moment of a write, the path holds a whole save: the old one or the new.

use super::codec::verified_body;
use super::{MAX_BYTES, SnapshotError};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}. Check the path, its permissions and the free space")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] SnapshotError),
}

#[derive(Debug)]
pub struct Loaded {
    pub bytes: Vec<u8>,
    /// What is wrong with the file, if the bytes are its backup's.
    pub damage: Option<SnapshotError>,
}

pub fn backup_path(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Replaces the file, keeping the previous one as the backup if it is good.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let folder = path
        .parent()
        .ok_or(io::Error::from(io::ErrorKind::InvalidInput))?;
    fs::create_dir_all(folder)?;
    match read_verified(path) {
        Ok(previous) => replace(folder, &backup_path(path), &previous)?,
        Err(FileError::Refused(newer @ SnapshotError::Newer(_))) => return Err(newer.into()),
        Err(FileError::Io(error)) if error.kind() != io::ErrorKind::NotFound => {
            return Err(error.into());
        }
        // Nothing there, or nothing that may take a good backup's place.
        Err(_) => {}
    }
    Ok(replace(folder, path, bytes)?)
}

/// Falls back to the backup only for a damaged file: not for a missing or a newer one.
pub fn load(path: &Path) -> Result<Loaded, FileError> {
    match read_verified(path) {
        Ok(bytes) => Ok(Loaded {
            bytes,
            damage: None,
        }),
        Err(FileError::Refused(damage)) if !matches!(damage, SnapshotError::Newer(_)) => {
            match read_verified(&backup_path(path)) {
                Ok(bytes) => Ok(Loaded {
                    bytes,
                    damage: Some(damage),
                }),
                Err(_) => Err(damage.into()),
            }
        }
        Err(error) => Err(error),
    }
}

fn read_verified(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = File::open(path)?;
    let oversized = file.metadata()?.len() > MAX_BYTES as u64;
    // Of an oversized file only the header is read, which may say that it is newer.
    let wanted = if oversized {
        super::HEADER_BYTES
    } else {
        MAX_BYTES
    };
    let mut bytes = Vec::new();
    file.take(wanted as u64).read_to_end(&mut bytes)?;
    match verified_body(&bytes) {
        Ok(_) | Err(SnapshotError::Checksum) if oversized => Err(SnapshotError::TooLarge.into()),
        Ok(_) => Ok(bytes),
        Err(error) => Err(error.into()),
    }
}

fn replace(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::Builder::new()
        .prefix(".wsrf-")
        .tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // The rename lasts only once the folder is written too. Windows cannot open a folder for that.
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
