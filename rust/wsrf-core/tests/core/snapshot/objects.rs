//! The table of objects, and the tokens that format 2 has added.

use super::forge::{self, Save};
use wsrf_core::StableId;
use wsrf_core::snapshot::datum::{self, Bytes, NodeBase, Shape, Token};
use wsrf_core::snapshot::*;

/// An untyped array that holds the object 7.
const ARRAY: [u8; 7] = [25, 0, 0, 0, 1, 30, 7];

fn with_objects(objects: &[Vec<u8>]) -> Result<(Snapshot, Vec<ResourceName>), SnapshotError> {
    decode(&Save::with(|save| save.objects = objects.to_vec()))
}

#[test]
fn each_new_token_keeps_its_number_and_its_layout() {
    let doubles = [0.1_f64, 0.2].map(f64::to_le_bytes).concat();
    let tokens = [
        (Token::Object(ObjectName(7)), vec![30, 7]),
        (
            Token::Node { base: NodeBase::Container([9; 16]), path: "A" },
            [&[31, 1], &[9; 16][..], b"\x01A"].concat(),
        ),
        (Token::Callable { method: "m", bound: 2, unbound: 1 }, b"\x20\x01m\x02\x01".to_vec()),
        (Token::Signal("s"), b"\x21\x01s".to_vec()),
        (Token::Doubles(Shape::Vector2, Bytes(&doubles)), [&[34, 0, 16], &doubles[..]].concat()),
    ];
    for (token, bytes) in tokens {
        assert_eq!(Token::read(&mut &bytes[..]), Ok(token));
    }
}

#[test]
fn names_never_change() {
    assert_eq!(ObjectName::FILE.then("a"), ObjectName(0x146ff00011673ed));
    assert_ne!(ObjectName::ACTOR.then("ab").then("c"), ObjectName::ACTOR.then("a").then("bc"));
    assert!(ObjectName::numbered(StableId::from_bytes([0; 16]), 1).is_numbered());
    assert!(!ObjectName::ACTOR.then("bag").is_numbered());
}

#[test]
fn objects_are_read_back_with_the_files_that_they_name() {
    let file = [&[3, 1], &forge::text("res://quest.tres")[..]].concat();
    let (snapshot, named) =
        with_objects(&[forge::object(7, &[0], &ARRAY), forge::object(8, &file, &ARRAY)]).unwrap();
    assert_eq!(named, [ResourceName { uid: -1, path: "res://quest.tres".into() }]);
    assert_eq!(snapshot.objects[1].source, Source::File(named[0].clone()));
    assert_eq!(decode(&encode(&snapshot).unwrap()).unwrap().0, snapshot);
}

#[test]
fn a_wrong_object_is_refused() {
    let twice = [forge::object(7, &[0], &ARRAY), forge::object(7, &[0], &ARRAY)];
    let script = [&[3, 1], &forge::text("res://code.gd")[..]].concat();
    assert!(matches!(with_objects(&twice), Err(SnapshotError::Malformed(_))));
    assert!(matches!(
        with_objects(&[forge::object(7, &[0], &[30, 7])]),
        Err(SnapshotError::Malformed(_))
    ));
    assert!(matches!(
        with_objects(&[forge::object(7, &script, &ARRAY)]),
        Err(SnapshotError::Script(_))
    ));
}

#[test]
fn doubles_must_have_the_count_of_their_shape() {
    let with_length = |shape: u8, length| {
        datum::check(&[&[34, shape], &forge::text(vec![0; length])[..]].concat(), |_, _| {})
    };
    assert_eq!([with_length(2, 24), with_length(12, 48)], [Ok(()), Ok(())]);
    assert!(with_length(2, 16).is_err() && with_length(12, 40).is_err());
}
