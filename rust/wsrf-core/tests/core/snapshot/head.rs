//! The head of a save, which is read and verified without the body.

use super::forge::{EMPTY_HEAD, sealed_with, text};
use super::sample::{dictionary, rich, value};
use crate::support::assert_mentions;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::*;

pub fn full() -> Head {
    Head {
        game_version: 3,
        saved_at: 1.5e9,
        play_time: 61.25,
        scene: Some(ResourceName { uid: 7, path: "res://keep.tscn".into() }),
        info: value(&[dictionary(1), Token::String("place"), Token::String("Keep")]),
        thumbnail: vec![1, 2, 3],
    }
}

#[test]
fn a_head_is_read_back_and_does_not_change_the_snapshot() {
    let save = encode_with(&rich(), &full(), &Encryption::NONE).unwrap();
    assert_eq!(Head::of(&save, &Encryption::NONE), Ok(full()));
    assert_eq!(decode(&save).unwrap().0, rich());
}

#[test]
fn a_head_keeps_its_layout() {
    let head = full();
    let fields = [
        vec![6],
        [head.saved_at, head.play_time].map(f64::to_le_bytes).concat(),
        vec![1, 14],
        text("res://keep.tscn"),
        text(&head.info),
        text([1, 2, 3]),
    ];
    let written = encode_with(&Snapshot::default(), &head, &Encryption::NONE);
    assert_eq!(written, Ok(sealed_with(&fields.concat(), &[0; 6])));
}

#[test]
fn a_flipped_bit_makes_the_head_unreadable_unless_it_is_in_the_body() {
    let save = encode_with(&Snapshot::default(), &full(), &Encryption::NONE).unwrap();
    for bit in 0..save.len() * 8 {
        let mut flipped = save.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(
            Head::of(&flipped, &Encryption::NONE).is_ok(),
            bit / 8 >= save.len() - 7,
            "{bit}"
        );
        assert!(decode(&flipped).is_err(), "{bit}");
    }
}

#[test]
fn a_head_that_breaks_a_rule_is_neither_written_nor_read() {
    let refusal = |head| encode_with(&Snapshot::default(), &head, &Encryption::NONE).unwrap_err();
    let scene = Some(ResourceName { uid: -1, path: "user://keep.tscn".into() });
    assert_mentions(refusal(Head { scene, ..full() }), "user://");
    assert_mentions(refusal(Head { play_time: f64::NAN, ..full() }), "time");
    assert_mentions(refusal(Head { info: value(&[dictionary(1)]), ..full() }), "length");
    assert_mentions(refusal(Head { thumbnail: vec![0; MAX_HEAD_BYTES], ..full() }), "32 MiB");

    let outside = [&EMPTY_HEAD[..17], &[1, 1], &text("user://keep.tscn"), &[0, 0]].concat();
    assert_mentions(decode(&sealed_with(&outside, &[0; 5])).unwrap_err(), "user://");
    assert_mentions(
        Head::of(&sealed_with(&[0; 21], &[0; 5]), &Encryption::NONE).unwrap_err(),
        "after its head",
    );
}
