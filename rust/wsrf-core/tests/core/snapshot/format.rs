//! What is written is read back, and a format never changes.

use super::{forge, sample::*};
use crate::support::*;
use proptest::prelude::*;
use proptest::{collection::vec, option, sample::select};
use wsrf_core::snapshot::datum::{Bytes, Packed, Token};
use wsrf_core::snapshot::*;
use wsrf_core::{Mode, OnReturn, Recreate, RuntimeBehavior, TagKind};

fn read_back(snapshot: &Snapshot) -> Snapshot {
    decode(&encode(snapshot).unwrap()).unwrap().0
}

#[test]
fn a_snapshot_is_read_back_with_the_resources_that_its_values_name() {
    let (snapshot, named) = decode(&encode(&rich()).unwrap()).unwrap();
    assert_eq!(snapshot, rich());
    let (uid, path) = (-1, "res://red.tres".into());
    assert_eq!(named, [ResourceName { uid, path }]);
}

#[test]
fn an_empty_snapshot_is_an_empty_head_and_six_zeros() {
    assert_eq!(encode(&Snapshot::default()), Ok(forge::sealed(&[0; 6])));
}

#[test]
fn each_token_keeps_its_number_and_its_layout() {
    let floats = |count| 1.0_f32.to_le_bytes().repeat(count);
    let fields = [
        vec![],
        vec![1],
        vec![251, 0x57, 2],
        0.5_f64.to_le_bytes().to_vec(),
        forge::text("é"),
        forge::text("idle"),
        forge::text("../Door"),
        floats(2),
        vec![1; 2],
        floats(4),
        vec![1; 4],
        floats(3),
        vec![1; 3],
        floats(6),
        floats(4),
        vec![1; 4],
        floats(4),
        floats(4),
        floats(6),
        floats(9),
        floats(12),
        floats(16),
        floats(4),
        vec![1, 4, 7, 0, 0, 0],
        vec![2, 1, b'a', 0],
        vec![0; 4],
        vec![0; 7],
        b"\x01\x0eres://red.tres".to_vec(),
        b"\x08Resource\x05Stats\0".to_vec(),
        vec![],
    ];
    assert_eq!(every_token().len(), fields.len());
    for ((number, token), fields) in (0..).zip(every_token()).zip(fields) {
        let bytes = [vec![number], fields].concat();
        assert_eq!(Token::read(&mut &bytes[..]).as_ref(), Ok(&token));
        assert_eq!(value(&[token]), bytes);
    }
}

#[test]
fn each_packed_array_keeps_its_number_and_its_element_size() {
    use Packed::*;
    let kinds = [Byte, Int32, Int64, Float32, Float64, Vector2, Vector3, Color, Vector4];
    for (number, kind) in (0..).zip(kinds) {
        assert_eq!(value(&[Token::Packed(kind, Bytes(&[]))]), [23, number, 0]);
    }
    assert_eq!(kinds.map(Packed::element_bytes), [1, 4, 8, 4, 8, 8, 12, 16, 16]);
}

#[test]
fn tags_keep_their_spelling() {
    let spellings = ["Cave", "cave", "WSRF.Region.Cave"];
    let records = (0..).zip(spellings).map(|(number, written)| SavedRecord {
        profile: profile(&[written]),
        ..record(number, vec![])
    });
    let read = read_back(&holding(records.collect())).records;
    let read: Vec<_> = read.iter().map(|r| r.profile.regions.to_string()).collect();
    assert_eq!(read, spellings);
}

#[test]
fn a_moved_actor_takes_under_150_bytes() {
    let moved = |number| record(number, vec![entry("transform", &[Token::Transform3D([0.5; 12])])]);
    let bytes = encode(&holding((0..1000).map(moved).collect())).unwrap();
    assert!(bytes.len() < 150 * 1000, "{} bytes", bytes.len());
}

#[test]
fn nothing_is_written_that_cannot_be_read() {
    let refusal = |state| encode(&holding(vec![record(1, vec![state])])).unwrap_err();
    let deep = [vec![array(1); 65], vec![Token::Nil]].concat();
    assert_eq!(refusal(entry("x", &deep)), SnapshotError::TooDeep);
    assert_mentions(refusal(entry("x", &[shared("res://a.gd")])), "script");
    assert_mentions(refusal(entry("x", &[array(2), Token::Nil])), "length");
    assert_mentions(refusal(entry(&"x".repeat(4097), &[Token::Nil])), "4096");
    let mut huge = entry("x", &[]);
    huge.value = vec![0; MAX_BYTES + 1];
    assert_eq!(refusal(huge), SnapshotError::TooLarge);

    let mut outsider = record(1, vec![]);
    let twins = holding(vec![outsider.clone(); 2]);
    assert_mentions(encode(&twins).unwrap_err(), "one id");
    outsider.content.spawn = Some(spawn("user://stain.tscn", ""));
    assert_mentions(encode(&holding(vec![outsider])).unwrap_err(), "user://");
}

fn any_value() -> impl Strategy<Value = Vec<u8>> {
    let leaf = prop_oneof![
        select(every_token()).prop_map(|token| value(&[token])),
        any::<i64>().prop_map(|number| value(&[Token::Int(number)])),
        any::<u64>().prop_map(|bits| value(&[Token::Float(f64::from_bits(bits))])),
        ".{0,8}".prop_map(|text| value(&[Token::String(&text)])),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        (vec(inner, 0..5), any::<bool>()).prop_map(|(items, paired)| {
            let len = items.len() as u32;
            let head =
                if paired && len.is_multiple_of(2) { dictionary(len / 2) } else { array(len) };
            [value(&[head]), items.concat()].concat()
        })
    })
}

fn any_entries() -> impl Strategy<Value = Vec<Entry>> {
    let one = ("[aé]{0,2}", any_value(), -1..2_i64);
    let one = one.prop_map(|(name, value, game_version)| {
        let address = Address { game_version, ..(*entry(&name, &[]).address).clone() };
        Entry { address: address.into(), value }
    });
    vec(one, 0..3)
}

prop_compose! {
    fn any_record()(
        (number, depth, destroyed, consumed) in (0..3_u32, any::<u32>(), any::<bool>(), any::<bool>()),
        (mode, runtime) in (select(Mode::ALL), select(RuntimeBehavior::ALL)),
        (strategy, recreate, on_return) in
            (select(wsrf_core::Strategy::ALL), select(Recreate::ALL), select(OnReturn::ALL)),
        priority in prop_oneof![Just(0), any::<i64>()],
        (triggers, regions) in (vec("[ab]", 0..2), vec("[ab]", 1..3)),
        pending in option::of("[a-z]{1,4}"),
        wsrf_id in option::of(".{0,4}"),
        (baseline, state) in (any_entries(), any_entries()),
    ) -> SavedRecord {
        let triggers = tags(TagKind::Reason, &triggers);
        let spawn = wsrf_id.map(|name| spawn("res://a b/é.tscn", &name));
        SavedRecord {
            id: id(0),
            container: level(number),
            profile: wsrf_core::Profile {
                policy: wsrf_core::Policy { triggers, mode, strategy, runtime, recreate, on_return },
                regions: tags(TagKind::Region, &regions),
                priority,
            },
            depth,
            destroyed,
            consumed,
            pending: pending.as_deref().map(reason),
            content: Content { spawn, baseline, state },
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_snapshot_is_read_back(mut records in vec(any_record(), 0..6), covers_resettable: bool) {
        (0..).zip(&mut records).for_each(|(number, record)| record.id = id(number));
        let snapshot = Snapshot { covers_resettable, records, objects: Vec::new() };
        let read = read_back(&snapshot);
        prop_assert_eq!(encode(&read), encode(&snapshot));
        prop_assert_eq!(read, snapshot);
    }
}
