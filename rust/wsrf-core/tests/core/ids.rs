use crate::support::*;
use proptest::prelude::*;
use std::collections::HashSet;
use wsrf_core::{ContainerId, LocalId, StableId};

const HALL: &str = "uid://b8x2k4m6p1q3r";

fn path(path: &str) -> LocalId {
    LocalId::path(path)
}

fn pinned(wsrf_id: &str) -> LocalId {
    LocalId::pinned(wsrf_id).unwrap()
}

/// Players' saves hold such ids. These were worked out with Python's `uuid.uuid5`.
#[test]
fn known_ids_are_derived_for_ever() {
    let hall = ContainerId::level(HALL, "", None);
    let wing = hall.child(&path("Wing"));
    let known = [
        (ContainerId::tree_root().to_string(), "a3fe7ff4-4606-5f54-8249-b22ff5fc1a6b"),
        (hall.to_string(), "a2759716-62ab-5780-aa37-c819d857f098"),
        (
            ContainerId::level("res://levels/Café.tscn", "", None).to_string(),
            "297e53c0-6d48-55b6-b45c-1f4dcaed4b25",
        ),
        (
            ContainerId::level(HALL, "East", None).to_string(),
            "74d61dd2-1619-5fff-9ab3-281205ca3f7e",
        ),
        (
            ContainerId::level(HALL, "", Some(wing)).to_string(),
            "422f3752-1032-59e4-bcfa-2cc2aee884bc",
        ),
        (ContainerId::temporary(wing, 1).to_string(), "73a6d153-4488-5b6e-a950-f16624afb29b"),
        (
            ContainerId::tree_root().child(&path("Player")).to_string(),
            "7e31b95f-73d0-5149-9f44-a28e9263c33f",
        ),
        (hall.child(&path(".")).to_string(), "4315c94d-b26b-54f0-bbad-4b7662085733"),
        (hall.child(&path("Rats/Rat3")).to_string(), "0c423a7e-4935-5fed-92b1-39f89519b729"),
        (hall.child(&pinned("Clé")).to_string(), "4ba2fd91-1caa-52af-bd33-63fca694458b"),
        (wing.child(&path("Lamp")).to_string(), "80d9bbcd-f57b-5a87-9771-6111e7139cbd"),
        (hall.spawned(&pinned("bloodstain")).to_string(), "88b7ea6f-7976-553f-9d7c-7d08496881bf"),
    ];
    for (derived, expected) in known {
        assert_eq!(derived, expected);
    }
}

#[test]
fn pinning_a_path_keeps_the_id() {
    let pinned = level(0).child(&pinned(" Rats/Rat3 "));
    assert_eq!(pinned, level(0).child(&path("Rats/Rat3")));
}

#[test]
fn blank_metadata_pins_nothing() {
    assert_eq!(LocalId::pinned(" \t"), None);
}

#[test]
fn an_instance_key_is_read_as_people_type_it() {
    let keyed = |key| ContainerId::level(HALL, key, None);
    assert_eq!(keyed(" EAST "), keyed("east"));
    assert_eq!(keyed(" "), keyed(""));
}

#[test]
fn an_id_is_read_as_people_paste_it() {
    let id = level(0).child(&path("Rat"));
    assert_eq!(format!(" {id}\n").to_uppercase().parse(), Ok(id));
    assert!("Rat".parse::<StableId>().is_err());
    assert!("".parse::<StableId>().is_err());
}

#[test]
fn fresh_ids_differ() {
    let ids: HashSet<_> = (0..1000).map(|_| StableId::random()).collect();
    assert_eq!(ids.len(), 1000);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn different_places_have_different_ids(a in "[A-Z]{1,3}", b in "[a-z]{1,3}") {
        let hall = ContainerId::level(&a, "", None);
        let ids = [
            hall.child(&path(&a)),
            hall.child(&path(&b)),
            hall.spawned(&path(&a)),
            hall.child(&path(&format!("{a}/{b}"))),
            hall.child(&path(&a)).child(&path(&b)),
            hall.child(&path(&b)).child(&path(&a)),
            ContainerId::level(&a, &b, None).child(&path(&a)),
            ContainerId::level(&format!("{a}{b}"), "", None).child(&path(&a)),
            ContainerId::level(&a, "", Some(id(1))).child(&path(&a)),
        ];
        prop_assert_eq!(HashSet::from(ids).len(), ids.len());
    }

    #[test]
    fn ids_sort_as_their_text_does(a: [u8; 16], b: [u8; 16]) {
        let (a, b) = (StableId::from_bytes(a), StableId::from_bytes(b));
        prop_assert_eq!(a.cmp(&b), a.to_string().cmp(&b.to_string()));
    }
}
