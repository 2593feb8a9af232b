//! Save files. At every moment of a write, the path holds a whole save: the old one or the new.

use super::Encryption;
use super::envelope::{self, Header};
use super::{HEADER_BYTES, Head, MAX_BYTES, SnapshotError};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".wsrf-";
const DRAFT_SUFFIX: &str = ".tmp";
/// No write takes this long, so an older draft belongs to no living process.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// The pauses between the tries of a change that another program blocks, in milliseconds.
const RETRY_PAUSES: [u64; 7] = [5, 10, 20, 40, 80, 160, 320];

/// The longest name that leaves room for `.bak` within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 251;

/// Why a save file could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}. Check the path, its permissions and the free space")]
    Io(#[from] io::Error),
    #[error("there is no such file. Check the path, or ask FileAccess.file_exists() first")]
    Missing,
    #[error(
        "its name is over {MAX_NAME_BYTES} bytes, which leaves no room for that of its backup. Shorten it"
    )]
    LongName,
    #[error(transparent)]
    Refused(#[from] SnapshotError),
}

/// A save whose checksums match.
#[derive(Debug)]
pub struct Loaded {
    pub bytes: Vec<u8>,
    pub is_backup: bool,
}

/// Where the previous save is kept.
pub fn backup_path(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Fails if the file could be saved, but never its backup.
pub fn check_name(path: &Path) -> Result<(), FileError> {
    let is_long = path.file_name().is_some_and(|name| name.len() > MAX_NAME_BYTES);
    if is_long { Err(FileError::LongName) } else { Ok(()) }
}

/// Replaces the file, keeping the previous one as the backup if it is good. A save that is newer, or
/// has another key, is never replaced.
pub fn save(path: &Path, bytes: &[u8], encryption: &Encryption) -> Result<(), FileError> {
    check_name(path)?;
    let encryption = &encryption.optional();
    let path = &path::absolute(path)?;
    let folder = path.parent().ok_or(io::Error::from(io::ErrorKind::InvalidInput))?;
    fs::create_dir_all(folder)?;
    let previous = match read_verified(path, encryption) {
        Ok(previous) => Some(previous),
        Err(FileError::Refused(cause)) if cause.is_whole() => return Err(cause.into()),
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
        && !is_for_others(&backup, encryption)
    {
        publish(draft(folder, &previous)?, &backup)?;
    }
    Ok(publish(next, path)?)
}

/// Reads a whole save. It falls back to the backup only for a damaged file: not for one that is missing,
/// newer or under another key.
pub fn load(path: &Path, encryption: &Encryption) -> Result<Loaded, FileError> {
    read_or_backup(path, |path| read_verified(path, encryption))
        .map(|(bytes, is_backup)| Loaded { bytes, is_backup })
}

/// The head of the file that [`load`] would use. One that has no time gets the time of its file.
pub fn load_head(path: &Path, encryption: &Encryption) -> Result<Head, FileError> {
    let read = |path: &Path| {
        let (header, mut head, file) = read_head(path, encryption)?;
        if checksum_of_body(&header, &file)? != header.body_checksum() {
            return Err(SnapshotError::Checksum.into());
        }
        if head.saved_at == 0.0 {
            let age = file.metadata()?.modified()?.duration_since(UNIX_EPOCH);
            head.saved_at = age.unwrap_or_default().as_secs_f64();
        }
        Ok(head)
    };
    read_or_backup(path, read).map(|(head, _)| head)
}

fn read_head(path: &Path, encryption: &Encryption) -> Result<(Header, Head, File), FileError> {
    let (header, mut start, file) = open(path)?;
    (&file).take(header.head_end().saturating_sub(start.len()) as u64).read_to_end(&mut start)?;
    let head = Head::decode(header.plain_head(&start, encryption)?.as_deref())?;
    Ok((header, head, file))
}

/// Reads in pieces, so that a list of large saves takes no memory.
fn checksum_of_body(header: &Header, mut file: &File) -> io::Result<u32> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(header.head_end() as u64))?;
    let (mut hasher, mut piece) = (crc32fast::Hasher::new(), [0; 1 << 15]);
    while let count @ 1.. = file.read(&mut piece)? {
        hasher.update(&piece[..count]);
    }
    Ok(hasher.finalize())
}

/// The names of the readable saves in a folder, newest first, without backups. `refuse` gets each
/// other file's name with the cause.
pub fn list(
    folder: &Path,
    encryption: &Encryption,
    mut refuse: impl FnMut(&str, FileError),
) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut saves: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.ends_with(".bak") && !is_draft(name))
        .filter_map(|name| {
            Some((
                load_head(&folder.join(&name), encryption)
                    .map_err(|cause| refuse(&name, cause))
                    .ok()?
                    .saved_at,
                name,
            ))
        })
        .collect();
    saves.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    saves.into_iter().map(|(_, name)| name).collect()
}

/// Deletes a save and its backup. The backup goes first, so that a failure leaves the newer save.
pub fn delete(path: &Path) -> Result<(), FileError> {
    let mut was_there = false;
    for file in [&backup_path(path), path] {
        match retry_if_blocked(|| fs::remove_file(file)) {
            Ok(()) => was_there = true,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
    }
    if was_there { Ok(()) } else { Err(FileError::Missing) }
}

/// Tries again for up to 0.7 seconds while another program blocks the file, as a virus scanner or a
/// cloud service does on Windows.
pub fn retry_if_blocked<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Windows says ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION or ERROR_LOCK_VIOLATION.
    let is_blocked = |error: &io::Error| {
        error.kind() == io::ErrorKind::ResourceBusy
            || (cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33)))
    };
    for pause in RETRY_PAUSES {
        match attempt() {
            Err(error) if is_blocked(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    attempt()
}

/// Also returns whether it was the backup that was read.
fn read_or_backup<T>(
    path: &Path,
    read: impl Fn(&Path) -> Result<T, FileError>,
) -> Result<(T, bool), FileError> {
    match read(path) {
        Ok(found) => Ok((found, false)),
        Err(FileError::Refused(damage)) if !damage.is_whole() => match read(&backup_path(path)) {
            Ok(found) => Ok((found, true)),
            Err(FileError::Refused(cause)) if cause.is_about_encryption() => Err(cause.into()),
            Err(_) => Err(damage.into()),
        },
        Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
            Err(FileError::Missing)
        }
        Err(error) => Err(error),
    }
}

fn read_verified(path: &Path, encryption: &Encryption) -> Result<Vec<u8>, FileError> {
    let (_, mut bytes, file) = open(path)?;
    file.take(MAX_BYTES as u64).read_to_end(&mut bytes)?;
    // In the order of `load_head`, so that both choose the same file.
    Head::of(&bytes, encryption)?;
    envelope::open(&bytes)?;
    Ok(bytes)
}

/// Whether a later build or another key could read the file, while this game cannot.
fn is_for_others(path: &Path, encryption: &Encryption) -> bool {
    matches!(read_head(path, encryption), Err(FileError::Refused(cause)) if cause.is_whole())
}

/// Returns the header, its bytes, and the file to read the rest from. The path is opened only once,
/// because another thread may replace its file at any moment.
fn open(path: &Path) -> Result<(Header, Vec<u8>, File), FileError> {
    // Opening a pipe would block, and a save must never take a device's place.
    if !fs::metadata(path)?.is_file() {
        let cause = "the path names a folder or a device, not a file";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause).into());
    }
    let (file, mut start) = (retry_if_blocked(|| File::open(path))?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut start)?;
    Ok((Header::read(&start, file.metadata()?.len())?, start, file))
}

fn is_draft(name: &str) -> bool {
    name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)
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
    let mut draft = Some(draft);
    retry_if_blocked(|| {
        let failure = draft.take().and_then(|file| file.persist(path).err());
        failure.map_or(Ok(()), |failure| {
            draft = Some(failure.file);
            Err(failure.error)
        })
    })?;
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
        if is_draft(&name) && age().is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
