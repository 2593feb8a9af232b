//! Well-formed snapshots and their parts.

use crate::support::*;
use std::sync::Arc;
use wsrf_core::Mode;
use wsrf_core::snapshot::datum::{Bytes, Packed, Token, Typing};
use wsrf_core::snapshot::*;

pub fn value(tokens: &[Token]) -> Vec<u8> {
    let mut bytes = Vec::new();
    tokens.iter().for_each(|token| token.write(&mut bytes));
    bytes
}

pub fn array(len: u32) -> Token<'static> {
    let element = Typing::default();
    Token::Array { element, len }
}

pub fn dictionary(len: u32) -> Token<'static> {
    let (key, value) = Default::default();
    Token::Dictionary { key, value, len }
}

pub fn private(len: u32) -> Token<'static> {
    let (class, script) = ("Resource", "Stats");
    Token::Private { class, script, len }
}

pub fn shared(path: &str) -> Token<'_> {
    Token::Shared { uid: -1, path }
}

/// One whole token of each kind, in the order of their numbers.
pub fn every_token() -> Vec<Token<'static>> {
    use Token::*;
    vec![
        Nil,
        Bool(true),
        Int(-300),
        Float(0.5),
        String("é"),
        StringName("idle"),
        NodePath("../Door"),
        Vector2([1.0; 2]),
        Vector2i([-1; 2]),
        Rect2([1.0; 4]),
        Rect2i([-1; 4]),
        Vector3([1.0; 3]),
        Vector3i([-1; 3]),
        Transform2D([1.0; 6]),
        Vector4([1.0; 4]),
        Vector4i([-1; 4]),
        Plane([1.0; 4]),
        Quaternion([1.0; 4]),
        Aabb([1.0; 6]),
        Basis([1.0; 9]),
        Transform3D([1.0; 12]),
        Projection([1.0; 16]),
        Color([1.0; 4]),
        Packed(self::Packed::Int32, Bytes(&[7, 0, 0, 0])),
        PackedStrings(vec!["a", ""]),
        array(0),
        dictionary(0),
        shared("res://red.tres"),
        private(0),
        Unsaved,
    ]
}

pub fn entry(property: &str, tokens: &[Token]) -> Entry {
    Entry {
        address: Arc::new(Address {
            component: ".".into(),
            class: "Node3D".into(),
            capturer: "WSRF.Script".into(),
            version: 1,
            property: property.into(),
            game_version: 0,
        }),
        value: value(tokens),
    }
}

pub fn spawn(scene: &str, wsrf_id: &str) -> Box<Spawn> {
    let (uid, path) = (-1, scene.into());
    Box::new(Spawn { scene: ResourceName { uid, path }, wsrf_id: wsrf_id.into() })
}

pub fn record(number: u32, state: Vec<Entry>) -> SavedRecord {
    SavedRecord {
        id: id(number),
        container: level(0),
        profile: with_mode(Mode::Persistent),
        depth: 0,
        destroyed: false,
        consumed: false,
        pending: None,
        content: Content { state, ..Content::default() },
    }
}

pub fn holding(records: Vec<SavedRecord>) -> Snapshot {
    Snapshot { covers_resettable: true, records, objects: Vec::new() }
}

/// Has every field of the format and every kind of token.
pub fn rich() -> Snapshot {
    let tokens = every_token();
    let all = [vec![array(tokens.len() as u32)], tokens].concat();
    let mut records: Vec<_> = (1..=3).map(|number| record(number, vec![])).collect();
    records[0].content.state = vec![entry("all", &all)];
    records[1].profile = profile(&["Forêt", "Keep.Cellar"]);
    records[1].container = level(1);
    records[1].pending = Some(reason("Rest"));
    records[1].depth = 2;
    (records[2].destroyed, records[2].consumed) = (true, true);
    records[2].content = Content {
        spawn: Some(spawn("res://stain.tscn", "stain")),
        baseline: vec![entry("all", &[Token::Nil])],
        state: vec![entry("own", &[private(1), Token::String("hp"), Token::Int(3)])],
    };
    holding(records)
}

/// A save of about `size` bytes that differs for each `generation`.
pub fn save_number(generation: u32, size: usize) -> Vec<u8> {
    // Random bytes stay as large when they are compressed.
    let mut filling = vec![0; size];
    fastrand::Rng::with_seed(generation.into()).fill(&mut filling);
    let state = entry("filling", &[Token::Packed(Packed::Byte, Bytes(&filling))]);
    encode(&holding(vec![record(generation, vec![state])])).unwrap()
}
