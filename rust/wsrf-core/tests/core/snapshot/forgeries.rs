//! Saves whose checksum is right and whose content is not.

use super::cost::measured;
use super::forge::{self, Save, sealed, uint};
use super::sample::{array, dictionary, private, shared, value};
use crate::support::*;
use wsrf_core::snapshot::datum::{Bytes, Packed, Token};
use wsrf_core::snapshot::{SnapshotError::*, *};

/// Refusing must take no more memory than a few of serde's first guesses, of 1 MiB each.
#[track_caller]
fn refusal(bytes: Vec<u8>) -> SnapshotError {
    let (result, peak) = measured(move || decode(&bytes).map(drop));
    assert!(peak < 4 << 20, "it took {peak} bytes");
    result.expect_err("it is refused")
}

/// The path as a value in each list, and as a runtime actor's scene.
fn naming(path: &str) -> [Vec<u8>; 3] {
    let inside = value(&[dictionary(1), Token::Nil, shared(path)]);
    [
        Save::with_value(&value(&[shared(path)])),
        Save::with(|save| save.records[0].baseline.push(forge::entry(0, &inside))),
        Save::with(|save| save.records[0].scene = Some(path.into())),
    ]
}

#[test]
fn a_resource_that_the_game_ships_may_be_named() {
    for path in [
        "res://red.tres",
        "res://Forêt noire/v1..2/a.gd.tres",
        "res://scripts.gd/fire.gdshader",
        "res://hall.tscn::Material_x1",
    ] {
        for bytes in naming(path) {
            assert_eq!(decode(&bytes).err(), None);
        }
    }
}

#[test]
fn a_script_is_refused_however_it_is_spelt() {
    for path in [
        "res://a.gd",
        "res://a.GD",
        "res://a.gdc",
        "res://a.cs",
        "res://a.gdextension",
        "res://a.gd::1",
        "res://a.gd. ",
        "res://a.gd/",
        "res://a.gd/.",
        "res://a.gd\\",
        "res://a.gd\\.\\",
    ] {
        for bytes in naming(path) {
            assert_eq!(refusal(bytes), Script(path.into()));
        }
    }
}

#[test]
fn a_path_outside_the_game_is_refused() {
    for path in [
        "",
        "a.tres",
        "/tmp/a.tres",
        "C:/a.tres",
        "user://a.tres",
        "uid://b8x2k4m6p1q3r",
        "res://",
        "res://..",
        "res://../a.tres",
        "res://a/../../a.tres",
        "res://a/../a.tres",
        "res://a\\..\\..\\a.tres",
        "res://.. /a.tres",
        "res:///tmp/a.tres",
        "res://C:/a.tres",
        "res://a.gd\0.tres",
        "res://a.tres::/../../a.tres",
        "res://a.tres::\\..\\a.gd",
    ] {
        for bytes in naming(path) {
            assert_eq!(refusal(bytes), Outside(path.into()));
        }
    }
}

#[test]
fn a_name_or_path_has_at_most_4096_bytes() {
    let named = |length| Save::with(|save| save.addresses[0] = forge::address(&"x".repeat(length)));
    assert_eq!(decode(&named(4096)).err(), None);
    assert_mentions(refusal(named(4097)), "4096");
    for bytes in naming(&format!("res://{}a.tres", "./".repeat(4096))) {
        assert_mentions(refusal(bytes), "4096");
    }
}

#[test]
fn a_huge_length_is_refused_wherever_it_stands() {
    let valid = Save::with(|save| {
        save.records[0].pending = Some("Rest");
        save.records[0].scene = Some("res://a.tscn".into());
        save.records[0].state.push(forge::entry(0, &[0]));
    });
    let body = forge::body_of(&valid);
    for length in [1 << 28, u32::MAX.into(), 1 << 62, u64::MAX] {
        for at in 0..body.len() {
            let forged = sealed(&[&body[..at], &uint(length)].concat());
            assert!(matches!(refusal(forged), Malformed(_)), "{length} at {at}");
        }
        let heads: [&[u8]; 6] =
            [&[4], &[23, 0], &[24], &[25, 0, 0, 0], &[26, 0, 0, 0, 0, 0, 0], &[28, 0, 0]];
        for head in heads {
            let forged = Save::with_value(&[head, &uint(length), &[0; 9]].concat());
            assert!(matches!(refusal(forged), Malformed(_)), "{head:?}");
        }
    }
}

#[test]
fn values_nest_64_deep_and_no_deeper() {
    let key = Token::String("key");
    for level in [vec![array(1)], vec![dictionary(1), key.clone()], vec![private(1), key]] {
        let nested = |depth| Save::with_value(&[value(&level).repeat(depth), vec![0]].concat());
        assert_eq!(decode(&nested(64)).err(), None);
        assert_eq!(refusal(nested(65)), TooDeep);
        assert_eq!(refusal(nested(1_000_000)), TooDeep);
    }
}

#[test]
fn an_entry_is_exactly_one_whole_value() {
    for bytes in [
        vec![],
        vec![0, 0],
        vec![30],
        vec![1, 2],
        vec![4, 1, 0xff],
        vec![23, 9, 0],
        value(&[dictionary(1), Token::Int(1)]),
        value(&[Token::Packed(Packed::Vector3, Bytes(&[0; 16]))]),
    ] {
        let refusal = refusal(Save::with_value(&bytes));
        assert!(matches!(refusal, Malformed(_)), "{bytes:?}");
    }
}

#[test]
fn the_tables_and_records_must_fit_each_other() {
    let cause = |edit: fn(&mut Save)| refusal(Save::with(edit));
    assert_mentions(cause(|s| s.records[0].container = 1), "index");
    assert_mentions(cause(|s| s.records[0].profile = 1), "index");
    assert_mentions(cause(|s| s.records[0].state.push(forge::entry(1, &[0]))), "index");
    assert_mentions(cause(|s| s.records.push(s.records[0].clone())), "one id");
    assert_mentions(cause(|s| s.records[0].pending = Some("A..B")), "A..B");
    assert_mentions(cause(|s| s.profiles[0] = forge::profile(&["."], &["A"])), "empty");
    for choice in 0..5 {
        assert_mentions(refusal(Save::with(|s| s.profiles[0][choice] = 4)), "policy");
    }
}
