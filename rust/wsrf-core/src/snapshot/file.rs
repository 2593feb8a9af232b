//! Save files. At every moment of a write, the path holds a whole save: the old one or the new.

use super::envelope::{self, Header};
use super::{HEADER_BYTES, MAX_BYTES, SnapshotError};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".wsrf-";
const DRAFT_SUFFIX: &str = ".tmp";
/// No write takes this long, so an older draft belongs to no living process.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}. Check the path, its permissions and the free space")]
    Io(#[from] io::Error),
    #[error("there is no such file. Check the path, or ask FileAccess.file_exists() first")]
    Missing,
    #[error(transparent)]
    Refused(#[from] SnapshotError),
}

#[derive(Debug)]
pub struct Loaded {
    pub bytes: Vec<u8>,
    pub is_backup: bool,
}

pub fn backup_path(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Replaces the file, keeping the previous one as the backup if it is good.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let path = &path::absolute(path)?;
    let folder = path.parent().ok_or(io::Error::from(io::ErrorKind::InvalidInput))?;
    fs::create_dir_all(folder)?;
    let previous = match read_verified(path) {
        Ok(previous) => Some(previous),
        Err(FileError::Refused(newer @ SnapshotError::Newer(_))) => return Err(newer.into()),
        Err(FileError::Io(error)) if error.kind() != io::ErrorKind::NotFound => {
            return Err(error.into());
        }
        // Nothing there, or nothing that may take a good backup's place.
        Err(_) => None,
    };
    remove_abandoned_drafts(folder);
    // Written first, so that a full disk costs neither the file nor its backup.
    let next = draft(folder, bytes)?;
    let backup = backup_path(path);
    if let Some(previous) = previous
        && !is_newer(&backup)
    {
        publish(draft(folder, &previous)?, &backup)?;
    }
    Ok(publish(next, path)?)
}

/// Falls back to the backup only for a damaged file: not for a missing or a newer one.
pub fn load(path: &Path) -> Result<Loaded, FileError> {
    match read_verified(path) {
        Ok(bytes) => Ok(Loaded { bytes, is_backup: false }),
        Err(FileError::Refused(damage)) if !matches!(damage, SnapshotError::Newer(_)) => {
            match read_verified(&backup_path(path)) {
                Ok(bytes) => Ok(Loaded { bytes, is_backup: true }),
                Err(_) => Err(damage.into()),
            }
        }
        Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
            Err(FileError::Missing)
        }
        Err(error) => Err(error),
    }
}

fn read_verified(path: &Path) -> Result<Vec<u8>, FileError> {
    read_header(path)?;
    let bytes = read(path, MAX_BYTES)?;
    envelope::open(&bytes)?;
    Ok(bytes)
}

fn read_header(path: &Path) -> Result<Header, FileError> {
    Ok(Header::read(&read(path, HEADER_BYTES)?, fs::metadata(path)?.len())?)
}

fn is_newer(path: &Path) -> bool {
    matches!(read_header(path), Err(FileError::Refused(SnapshotError::Newer(_))))
}

fn read(path: &Path, at_most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would block, and a save must never take a device's place.
    if !fs::metadata(path)?.is_file() {
        let cause = "the path names a folder or a device, not a file";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(at_most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A whole file on the disk under a name of its own. It is deleted unless it is published.
fn draft(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // As for any other file, the umask decides. A temporary file would be its owner's alone.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.persist(path)?;
    // The rename lasts only once the folder is written too. Windows cannot open a folder for that.
    #[cfg(unix)]
    if let Some(folder) = path.parent() {
        // Nor can some network and FUSE file systems, where the save is in place all the same.
        File::open(folder)?.sync_all().or_else(|error| match error.kind() {
            io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
            _ => Err(error),
        })?;
    }
    Ok(())
}

/// A process that is killed while it saves leaves its drafts. Failing to tidy up fails no save.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if name.starts_with(DRAFT_PREFIX)
            && name.ends_with(DRAFT_SUFFIX)
            && age().is_some_and(|age| age > ABANDONED_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
