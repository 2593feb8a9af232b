//! Feeds saves to the decoder. `docs/save-format.md` has the command.

#![no_main]

use wsrf_core::snapshot::{self, Head, MAGIC, datum};
use wsrf_core::{RecordStore, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_save(bytes);
    // No mutation keeps a checksum right, so the bytes get a header that matches them: as the body
    // of each format, and as a head.
    let body = bytes.get(16..).unwrap_or_default();
    try_save(&[&MAGIC, &[1, 0, 0, 0][..], &crc32fast::hash(body).to_le_bytes(), body].concat());
    // A head is 20 zeros when it is empty.
    try_save(&snapshot::seal(&[0; 20], bytes.get(52..).unwrap_or_default()).unwrap_or_default());
    let _ = Head::of(&snapshot::seal(bytes, &[]).unwrap_or_default());
    let _ = datum::check(body, |_, path| assert_harmless(path));
});

fn try_save(bytes: &[u8]) {
    let Ok((snapshot, named)) = snapshot::decode(bytes) else {
        return;
    };
    let spawns = snapshot.records.iter().flat_map(|r| &r.content.spawn);
    for name in named.iter().chain(spawns.map(|spawn| &spawn.scene)) {
        assert_harmless(&name.path);
    }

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
