//! Accidents: bytes that were cut short, flipped, or never were a save.

use super::forge::{body_of, prefix, sealed};
use super::sample::rich;
use crate::support::*;
use wsrf_core::snapshot::{SnapshotError::*, *};

fn save() -> Vec<u8> {
    encode(&rich()).unwrap()
}

#[test]
fn every_truncation_is_refused_as_one() {
    let save = save();
    for length in 0..save.len() {
        assert_mentions(decode(&save[..length]).unwrap_err(), "truncated");
    }
}

#[test]
fn every_truncation_is_refused_even_with_a_matching_checksum() {
    let save = save();
    let body = body_of(&save);
    for length in 0..body.len() {
        let result = decode(&sealed(&body[..length]));
        assert!(matches!(result, Err(Malformed(_))), "{length}: {result:?}");
    }
}

#[test]
fn every_single_flipped_bit_is_refused() {
    let save = save();
    for bit in 0..save.len() * 8 {
        let mut flipped = save.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        match (bit / 8, decode(&flipped)) {
            (0..8, Err(Foreign)) | (8.., Err(Checksum)) => {}
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn seeded_runs_of_flipped_bits_are_refused() {
    let (save, mut random) = (save(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let mut flipped = save.clone();
        for bit in random.choose_multiple(0..save.len() * 8, random.clone().usize(2..40)) {
            flipped[bit / 8] ^= 1 << (bit % 8);
        }
        assert!(decode(&flipped).is_err());
    }
}

#[test]
fn a_changed_body_with_a_matching_checksum_is_refused_or_is_a_whole_snapshot() {
    let (save, mut random) = (save(), fastrand::Rng::with_seed(2));
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut body = body_of(&save);
        let at = random.usize(..body.len());
        body[at] = random.u8(..);
        if let Ok((snapshot, _)) = decode(&sealed(&body)) {
            assert_eq!(decode(&encode(&snapshot).unwrap()).unwrap().0, snapshot);
            accepted += 1;
        }
    }
    assert!((1..3000).contains(&accepted), "{accepted}");
}

#[test]
fn bytes_after_the_end_are_refused() {
    let longer = [save(), vec![0]].concat();
    assert_eq!(decode(&longer), Err(Checksum));
    assert_mentions(decode(&sealed(&[body_of(&save()), vec![0]].concat())).unwrap_err(), "end");
}

#[test]
fn other_files_are_foreign() {
    for bytes in [&b"{}"[..], b"[gd_resource format=3]\n", &[0; 64]] {
        assert_eq!(decode(bytes), Err(Foreign));
    }
}

#[test]
fn a_newer_format_is_named_whatever_follows_its_version() {
    assert_eq!(decode(&[prefix(4), b"anything".to_vec()].concat()), Err(Newer(4)));
}

#[test]
fn a_save_of_either_format_that_is_damaged_only_in_its_version_is_not_newer() {
    for save in [save(), super::evidence::read("tests/saves/v1/checkpoint.wsrf")] {
        for version in (0..=u8::MAX).filter(|&version| version != save[8]) {
            let mut damaged = save.clone();
            damaged[8] = version;
            assert_eq!(decode(&damaged), Err(Checksum), "{version}");
        }
    }
}

/// The first release reads 16 bytes, and calls any version over 1 newer before it checks the rest.
#[test]
fn the_first_release_finds_a_newer_version_where_it_looks() {
    assert_eq!(&save()[..12], b"WSRFSAVE\x03\0\0\0");
}

#[test]
fn a_save_over_256_mib_is_refused() {
    let mut bytes = vec![0; (256 << 20) + 1];
    bytes[..HEADER_BYTES].copy_from_slice(&sealed(&[])[..HEADER_BYTES]);
    assert_eq!(decode(&bytes), Err(TooLarge));
}
