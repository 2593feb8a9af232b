//! Compressed and encrypted saves.

use super::files::{both, slot};
use super::forge::{self, EMPTY_HEAD};
use super::head::full;
use super::sample::*;
use crate::support::assert_mentions;
use proptest::prelude::*;
use wsrf_core::snapshot::SnapshotError::*;
use wsrf_core::snapshot::file::{self, FileError, backup_path};
use wsrf_core::snapshot::*;

fn key(text: &str) -> Encryption {
    Encryption::new(text, false)
}

fn locked(text: &str) -> Vec<u8> {
    encode_with(&rich(), &full(), &key(text)).unwrap()
}

/// The head and the body, as the save holds them.
fn parts(save: &[u8]) -> (&[u8], &[u8]) {
    save[HEADER_BYTES..].split_at(u32::from_le_bytes(save[16..20].try_into().unwrap()) as usize)
}

#[test]
fn a_large_save_is_compressed() {
    let snapshot = Snapshot {
        records: (0..500).map(|number| record(number, vec![])).collect(),
        ..Snapshot::default()
    };
    let save = encode(&snapshot).unwrap();
    assert!(save.len() * 3 < forge::body_of(&save).len(), "{}", save.len());
    assert_eq!(decode(&save).unwrap().0, snapshot);
}

#[test]
fn decompressing_allocates_only_what_is_stated_and_possible() {
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 8 << 20], 1);
    for (stated, cause) in
        [(MAX_BYTES + 1, "256 MiB"), (MAX_BYTES, "decompressed"), (1000, "decompressed")]
    {
        let body = [&[1][..], &(stated as u32).to_le_bytes(), &stream].concat();
        let bomb = forge::with_header(&[&[0], &EMPTY_HEAD[..]].concat(), &body);
        let (result, peak) = super::cost::measured(move || decode(&bomb));
        assert_mentions(result.unwrap_err(), cause);
        assert!(peak < 1 << 16, "{stated}: {peak}");
    }
}

#[test]
fn an_encrypted_save_shows_neither_its_state_nor_its_slot() {
    let (plain, save) = (locked(""), locked("moon"));
    let has = |save: &[u8], part: &[u8]| save.windows(part.len()).any(|it| it == part);
    for part in [&b"keep.tscn"[..], &parts(&plain).1[..12]] {
        assert!(has(&plain, part) && !has(&save, part));
    }
    assert_eq!(decode_with(&save, &key(" moon\n")).unwrap().0, rich());
    assert_eq!(Head::of(&save, &key("moon")), Ok(full()));
    assert_eq!(save, locked("moon"), "the same state gives the same bytes");
}

#[test]
fn each_mismatch_of_keys_is_named() {
    assert_eq!(decode_with(&locked("moon"), &key("Moon")), Err(WrongKey));
    assert_eq!(decode_with(&locked("moon"), &key("  ")), Err(NoKey));
    assert_eq!(encode_with(&rich(), &full(), &Encryption::new("", true)), Err(KeyRequired));
    let older = ["v1", "v2"]
        .map(|format| super::evidence::read(&format!("tests/saves/{format}/checkpoint.wsrf")));
    for plain in older.iter().chain([&locked("")]) {
        assert!(decode_with(plain, &key("moon")).is_ok());
        assert_eq!(decode_with(plain, &Encryption::new("moon", true)), Err(NotEncrypted));
        assert_eq!(Head::of(plain, &Encryption::new("moon", true)), Err(NotEncrypted));
    }
}

#[test]
fn parts_of_two_saves_cannot_be_joined() {
    let (save, plain) = (locked("moon"), locked(""));
    let other = encode_with(&Snapshot::default(), &Head::default(), &key("moon")).unwrap();
    let joined = |head: &[u8], body: &[u8]| {
        decode_with(&forge::with_header(parts(head).0, parts(body).1), &key("moon"))
    };
    assert_eq!(joined(&other, &save), Err(WrongKey));
    assert_mentions(joined(&save, &plain).unwrap_err(), "unknown way");
    assert_mentions(joined(&plain, &save).unwrap_err(), "unknown way");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(25), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_is_refused_even_with_matching_checksums(at: prop::sample::Index, bit in 0..8_u8) {
        let mut save = locked("moon");
        let at = HEADER_BYTES + at.index(save.len() - HEADER_BYTES);
        save[at] ^= 1 << bit;
        let (head, body) = parts(&save);
        prop_assert!(decode_with(&forge::with_header(head, body), &key("moon")).is_err());
    }
}

#[test]
fn a_wrong_key_neither_loads_the_backup_nor_replaces_anything() {
    let (folder, path) = slot(1);
    file::save(&path, &locked("moon"), &key("moon")).unwrap();
    let before = both(&path);
    for (wrong, cause) in [("sun", WrongKey), ("", NoKey)] {
        let is_it = |error| matches!(error, FileError::Refused(it) if it == cause);
        assert!(is_it(file::load(&path, &key(wrong)).unwrap_err()));
        assert!(is_it(file::save(&path, &locked(wrong), &key(wrong)).unwrap_err()));
        assert_eq!(
            file::list(folder.path(), &key(wrong), |_, error| assert!(is_it(error))),
            [""; 0]
        );
    }
    assert_eq!(both(&path), before);
}

#[test]
fn a_backup_under_another_key_outlasts_a_damaged_save() {
    let (_folder, path) = slot(0);
    (0..2).for_each(|_| file::save(&path, &locked("moon"), &key("moon")).unwrap());
    std::fs::write(&path, b"WSRF").unwrap();
    assert_mentions(file::load(&path, &key("sun")).unwrap_err(), "another key");
    (0..2).for_each(|_| file::save(&path, &locked("sun"), &key("sun")).unwrap());
    assert_eq!(std::fs::read(backup_path(&path)).unwrap(), locked("moon"));
}
