//! Feeds saves to the decoder. `docs/save-format.md` has the command.

#![no_main]

use std::collections::HashSet;
use wsrf_core::snapshot::Encryption;
use wsrf_core::snapshot::datum::{self, Bytes, Token};
use wsrf_core::snapshot::{self, Head, MAGIC, Source};
use wsrf_core::{RecordStore, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_save(bytes);
    // No mutation keeps a checksum right, so the bytes get a header that matches them: as the body
    // of each format, and as a head.
    let body = bytes.get(16..).unwrap_or_default();
    try_save(&[&MAGIC, &[1, 0, 0, 0][..], &crc32fast::hash(body).to_le_bytes(), body].concat());
    for version in [2, 3] {
        try_save(&with_header(version, bytes));
    }
    // A head is 20 zeros when it is empty. Sealing compresses the body, and encrypts it with a key.
    for encryption in [Encryption::NONE, key()] {
        try_save(
            &snapshot::seal(&[0; 20], bytes.get(52..).unwrap_or_default(), &encryption)
                .unwrap_or_default(),
        );
        let _ = Head::of(&snapshot::seal(bytes, &[], &encryption).unwrap_or_default(), &encryption);
    }

    if datum::check(body, |_, path| assert_harmless(path)).is_ok() {
        assert_one_value(body);
    }
});

fn key() -> Encryption {
    Encryption::new("fuzz", false)
}

/// Puts the lengths and checksums right, so that the decompressor and the cipher get the mutations.
fn with_header(version: u32, save: &[u8]) -> Vec<u8> {
    let rest = save.get(32..).unwrap_or_default();
    let (head, body) = rest.split_at(rest.len().min(save.get(16).copied().unwrap_or(0).into()));
    let prefix = [&MAGIC[..], &version.to_le_bytes()].concat();
    let numbers =
        [crc32fast::hash(&prefix), head.len() as u32, body.len() as u32, crc32fast::hash(body)];
    let header = [prefix, numbers.map(u32::to_le_bytes).concat()].concat();
    [&header[..], &crc32fast::hash(&[&header, head].concat()).to_le_bytes(), head, body].concat()
}

fn try_save(bytes: &[u8]) {
    let Ok((snapshot, named)) = snapshot::decode_with(bytes, &key()) else {
        return;
    };
    let spawns = snapshot.records.iter().flat_map(|r| &r.content.spawn);
    for name in named.iter().chain(spawns.map(|spawn| &spawn.scene)) {
        assert_harmless(&name.path);
    }

    let mut names = HashSet::new();
    for object in &snapshot.objects {
        assert!(names.insert((object.name, object.is_baseline)), "an object is there twice");
        assert_one_value(&object.value);
        if let Source::File(file) = &object.source {
            assert!(named.contains(file), "the engine is asked to check each file's UID");
        }
    }
    let entries =
        snapshot.records.iter().flat_map(|r| r.content.baseline.iter().chain(&r.content.state));
    entries.for_each(|entry| assert_one_value(&entry.value));

    let written = snapshot::encode(&snapshot).expect("what was read can be written");
    let (again, _) = snapshot::decode(&written).expect("what was written can be read");
    assert_eq!(again, snapshot);
    assert_eq!(snapshot::encode(&again), Ok(written));

    let mut store = RecordStore::<()>::default();
    let count = snapshot.records.len();
    assert_eq!(store.import(snapshot, |()| false).changed.len(), count);
    assert_eq!(store.ids_in(None, true).len(), count);
    let rest = Request::parse("Rest", "", true, "").expect("the request is well formed");
    let selected = store.select(&rest);
    for (key, _) in store.iter() {
        let would = store.would_select(key, &rest).is_ok();
        assert_eq!(selected.contains(&key), would);
    }
}

/// The engine's side reads a value that has been checked without checking it again.
fn assert_one_value(value: &[u8]) {
    assert_eq!(datum::take(&mut { value }), value);
    for token in datum::tokens(value) {
        assert!(token.contents().unwrap_or(0) <= value.len() as u64, "a length multiplies");
        if let Token::Doubles(shape, Bytes(bytes)) = token {
            assert_eq!(bytes.len() % (8 * shape.numbers()), 0);
        }
    }
}

/// Reads the path as Godot's `simplify_path` does, apart from the check under test.
fn assert_harmless(path: &str) {
    let inside = path.strip_prefix("res://").expect("it lies in res://");
    let mut parts = inside.split(['/', '\\']);
    assert!(parts.clone().all(|part| part != ".."), "{path}");
    let name = parts.rfind(|part| !matches!(*part, "" | "."));
    let file = name.unwrap_or_default().split("::").next();
    let is_script = file.is_some_and(|file| file.to_ascii_lowercase().ends_with(".gd"));
    assert!(!is_script, "{path}");
}
