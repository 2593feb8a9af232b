//! Bytes that others rely on: the save that the engine made, and the manual's example.

use std::fs;
use std::path::Path;
use wsrf_core::snapshot::Encryption;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Head, Snapshot, decode, encode};
use wsrf_core::{ContainerId, LocalId, Mode};

pub fn read(path: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

#[track_caller]
fn read_and_written_again(bytes: &[u8]) -> Snapshot {
    let (snapshot, _) = decode(bytes).unwrap();
    assert_eq!(encode(&snapshot).unwrap(), bytes);
    snapshot
}

#[test]
fn the_save_of_format_1_is_read_whole_and_loses_nothing_when_it_is_written_again() {
    let bytes = read("tests/saves/v1/checkpoint.wsrf");
    let (snapshot, _) = decode(&bytes).unwrap();
    assert_eq!(read_and_written_again(&encode(&snapshot).unwrap()), snapshot);
    assert_eq!(Head::of(&bytes, &Encryption::NONE), Ok(Head::default()));
    assert!(snapshot.covers_resettable);
    assert_eq!(snapshot.records.len(), 17);
}

#[test]
fn the_example_in_the_manual_means_what_it_says() {
    let page = String::from_utf8(read("docs/save-format.md")).unwrap();
    let lines = page.lines().skip_while(|line| *line != "```text").skip(1);
    let bytes: Vec<_> = lines
        .take_while(|line| *line != "```")
        .flat_map(|line| line.split_whitespace().take_while(|word| *word != "#"))
        .map(|byte| u8::from_str_radix(byte, 16).unwrap())
        .collect();

    let record = read_and_written_again(&bytes).records.remove(0);
    let level = ContainerId::level("uid://c1v1vaultaaaa", "", None);
    assert_eq!((record.container, record.id), (level, level.child(&LocalId::path("Gate"))));
    assert_eq!(record.profile.policy.mode, Mode::Persistent);
    let entry = &record.content.state[0];
    assert_eq!((&*entry.address.property, entry.address.game_version), ("health", 3));
    assert_eq!(Token::read(&mut &entry.value[..]), Ok(Token::Int(7)));
}
