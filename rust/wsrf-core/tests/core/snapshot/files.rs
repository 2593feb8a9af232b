//! Save files and their backups.

use super::sample::save_number;
use crate::support::*;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;
use wsrf_core::snapshot::Encryption;
use wsrf_core::snapshot::file::{self, FileError, Loaded, backup_path, retry_if_blocked};
use wsrf_core::snapshot::{MAX_BYTES, SnapshotError};

fn newer() -> Vec<u8> {
    [super::forge::prefix(4), b"from a later game".to_vec()].concat()
}

fn numbered(generation: u32) -> Vec<u8> {
    save_number(generation, 8)
}

/// A folder in which saves 1 to `count` were written to one path.
pub fn slot(count: u32) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    (1..=count).for_each(|generation| save(&path, &numbered(generation)).unwrap());
    (folder, path)
}

pub fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut names: Vec<_> = entries.map(|e| e.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The file's bytes and its backup's.
pub fn both(path: &Path) -> [Vec<u8>; 2] {
    [fs::read(path), fs::read(backup_path(path))].map(Result::unwrap)
}

fn refusal<T: std::fmt::Debug>(result: Result<T, FileError>) -> SnapshotError {
    match result {
        Err(FileError::Refused(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_first_save_has_no_backup() {
    let (folder, path) = slot(1);
    assert_eq!(names(&folder), ["slot.save"]);
    let loaded = load(&path).unwrap();
    assert_eq!((loaded.bytes, loaded.is_backup), (numbered(1), false));
}

#[test]
fn the_previous_save_becomes_the_backup() {
    let (folder, path) = slot(3);
    assert_eq!(names(&folder), ["slot.save", "slot.save.bak"]);
    assert_eq!(both(&path), [numbered(3), numbered(2)]);
}

#[test]
fn a_damaged_file_falls_back_to_its_backup_and_never_replaces_it() {
    let mut flipped = numbered(2);
    flipped[40] ^= 1;
    let mut in_its_version = numbered(2);
    in_its_version[9] ^= 1;
    for damaged in [flipped, in_its_version, vec![], vec![0; 99]] {
        let (_folder, path) = slot(2);
        fs::write(&path, damaged).unwrap();
        let loaded = load(&path).unwrap();
        assert_eq!((loaded.bytes, loaded.is_backup), (numbered(1), true));
        save(&path, &numbered(3)).unwrap();
        assert_eq!(both(&path), [numbered(3), numbered(1)]);
    }
}

#[test]
fn with_no_good_backup_the_damage_of_the_file_itself_is_the_error() {
    let (_folder, path) = slot(1);
    fs::write(&path, b"WSRF").unwrap();
    assert_eq!(refusal(load(&path)), SnapshotError::Truncated);
    fs::write(backup_path(&path), b"other").unwrap();
    assert_eq!(refusal(load(&path)), SnapshotError::Truncated);
}

#[test]
fn a_deleted_save_does_not_come_back_from_its_backup() {
    let (_folder, path) = slot(2);
    fs::remove_file(&path).unwrap();
    assert!(matches!(load(&path), Err(FileError::Missing)));
}

#[test]
fn a_newer_file_is_neither_overwritten_nor_skipped() {
    let (_folder, path) = slot(2);
    fs::write(&path, newer()).unwrap();
    assert_eq!(refusal(load(&path)), SnapshotError::Newer(4));
    assert_eq!(refusal(save(&path, &numbered(3))), SnapshotError::Newer(4));
    assert_eq!(both(&path), [newer(), numbered(1)]);
}

#[test]
fn a_newer_backup_is_not_overwritten() {
    let (_folder, path) = slot(1);
    fs::write(backup_path(&path), newer()).unwrap();
    save(&path, &numbered(2)).unwrap();
    assert_eq!(both(&path), [numbered(2), newer()]);
}

#[test]
fn of_an_oversized_file_only_the_header_is_read() {
    for (start, cause) in
        [(numbered(1), SnapshotError::TooLarge), (newer(), SnapshotError::Newer(4))]
    {
        let (_folder, path) = slot(0);
        fs::write(&path, start).unwrap();
        let file = File::options().write(true).open(&path).unwrap();
        file.set_len(MAX_BYTES as u64 + 1).unwrap();
        let (result, peak) = super::cost::measured(move || load(&path));
        assert_eq!(refusal(result), cause);
        assert!(peak < 1 << 20, "it took {peak} bytes");
    }
}

#[test]
fn missing_folders_are_made_and_spaces_and_accents_work() {
    let (folder, _) = slot(0);
    let path = folder.path().join("Zoë’s games/セーブ 1/café au lait");
    (1..=2).for_each(|generation| save(&path, &numbered(generation)).unwrap());
    assert_eq!(load(&path).unwrap().bytes, numbered(2));
    let backup = fs::read(path.with_file_name("café au lait.bak"));
    assert_eq!(backup.unwrap(), numbered(1));
}

#[test]
fn a_path_that_cannot_be_written_is_an_error_that_changes_nothing() {
    let (folder, path) = slot(2);
    let too_long = folder.path().join("x".repeat(252));
    assert!(matches!(save(&too_long, &numbered(3)), Err(FileError::LongName)));
    for bad in [&path.join("below"), folder.path(), Path::new("")] {
        let result = save(bad, &numbered(3));
        assert!(matches!(result, Err(FileError::Io(_))), "{bad:?}");
    }
    assert_mentions(load(folder.path()).unwrap_err(), "folder");
    assert_eq!(both(&path), [numbered(2), numbered(1)]);
    assert_eq!(names(&folder).len(), 2);
}

#[test]
fn a_backup_that_cannot_be_written_leaves_the_old_save() {
    let (folder, path) = slot(1);
    fs::create_dir(backup_path(&path)).unwrap();
    assert!(matches!(save(&path, &numbered(2)), Err(FileError::Io(_))));
    assert_eq!(load(&path).unwrap().bytes, numbered(1));
    assert_eq!(names(&folder).len(), 2);
}

#[test]
fn a_save_clears_away_abandoned_drafts_and_nothing_else() {
    let (folder, path) = slot(0);
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
    for name in [".wsrf-killed.tmp", ".wsrf-notes", "other.tmp"] {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_modified(an_hour_ago).unwrap();
    }
    File::create(folder.path().join(".wsrf-in-use.tmp")).unwrap();
    save(&path, &numbered(1)).unwrap();
    let kept = [".wsrf-in-use.tmp", ".wsrf-notes", "other.tmp", "slot.save"];
    assert_eq!(names(&folder), kept);
}

#[test]
fn a_change_that_another_program_blocks_is_tried_again_but_not_for_ever() {
    let tries_until = |free_after: u32, kind: ErrorKind| {
        let mut tries = 0;
        let result = retry_if_blocked(|| {
            tries += 1;
            if tries > free_after { Ok(()) } else { Err(kind.into()) }
        });
        (result.is_ok(), tries)
    };
    assert_eq!(tries_until(3, ErrorKind::ResourceBusy), (true, 4));
    assert_eq!(tries_until(100, ErrorKind::ResourceBusy), (false, 8));
    assert_eq!(tries_until(3, ErrorKind::StorageFull), (false, 1));
}

#[test]
fn the_head_of_a_large_save_is_read_in_little_memory() {
    let (_folder, path) = slot(0);
    save(&path, &save_number(1, 4 << 20)).unwrap();
    let (head, peak) = super::cost::measured(move || load_head(&path));
    assert_eq!(head.unwrap().game_version, 0);
    assert!(peak < 1 << 16, "it took {peak} bytes");
}

#[test]
fn the_head_is_that_of_the_file_which_a_load_would_use() {
    let (folder, path) = slot(0);
    let at = |saved_at| wsrf_core::snapshot::Head { saved_at, ..Default::default() };
    let bytes =
        |time| wsrf_core::snapshot::encode_with(&super::sample::rich(), &at(time), NONE).unwrap();
    [1.0, 2.0].into_iter().for_each(|time| save(&path, &bytes(time)).unwrap());
    let mut damaged = bytes(2.0);
    *damaged.last_mut().unwrap() ^= 1;
    fs::write(&path, damaged).unwrap();
    assert_eq!((load(&path).unwrap().bytes, load_head(&path).unwrap()), (bytes(1.0), at(1.0)));
    fs::remove_file(backup_path(&path)).unwrap();
    assert_eq!(file::list(folder.path(), NONE, |_, _| {}), [""; 0]);
}

#[cfg(unix)]
#[test]
fn the_longest_name_has_room_for_its_backup() {
    let (folder, _) = slot(0);
    let path = folder.path().join("x".repeat(251));
    (1..=2).for_each(|generation| save(&path, &numbered(generation)).unwrap());
    assert_eq!(both(&path), [numbered(2), numbered(1)]);
}

const NONE: &Encryption = &Encryption::NONE;

fn save(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    file::save(path, bytes, NONE)
}

fn load(path: &Path) -> Result<Loaded, FileError> {
    file::load(path, NONE)
}

fn load_head(path: &Path) -> Result<wsrf_core::snapshot::Head, FileError> {
    file::load_head(path, NONE)
}
