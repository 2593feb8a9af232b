//! Valid saves that are shaped to cost as much as their size allows.

use super::forge::{self, Record, Save, list, uint};
use super::sample::record;
use crate::support::assert_mentions;
use std::sync::mpsc;
use std::{thread, time::Duration};
use wsrf_core::RecordStore;
use wsrf_core::snapshot::{MAX_MEMBERSHIPS, decode, encode};
use wsrf_core::tag::MAX_TAGS;

/// Many times what any case needs, even on a busy machine. It catches a hang, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(30);
/// The memory that `docs/save-format.md` allows for each byte of a save.
const BYTES_PER_BYTE: usize = 100;
const COUNT: usize = 1 << 15;

/// The result, and the most memory that the work held at once.
#[track_caller]
pub fn measured<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> (T, usize) {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut result = None;
        let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
        sender.send((result.unwrap(), peak as usize))
    });
    receiver.recv_timeout(PATIENCE).expect("the work ends")
}

/// Reads the save, writes it again and imports it.
#[track_caller]
fn assert_cheap(bytes: Vec<u8>) {
    let size = bytes.len();
    let ((), peak) = measured(move || {
        let (snapshot, _) = decode(&bytes).unwrap();
        assert!(encode(&snapshot).unwrap().len() < size + 64);
        RecordStore::<()>::default().import(snapshot, |()| false);
    });
    assert!(peak < size * BYTES_PER_BYTE, "{size} bytes took {peak}");
}

fn numbered(number: usize) -> Record {
    Record { id: (number as u128).to_le_bytes(), ..Record::default() }
}

/// Gives each record a container of its own, with the record's id.
fn spread(save: &mut Save) {
    save.containers = save.records.iter().map(|r| r.id.to_vec()).collect();
    (0..).zip(&mut save.records).for_each(|(row, record)| record.container = row);
}

fn most_tags() -> Vec<String> {
    (0..MAX_TAGS).map(|number| format!("{number:x}")).collect()
}

#[test]
fn many_tiny_rows_cost_in_proportion() {
    // One more than a power of two leaves a growing list at its emptiest.
    let many = |row: Vec<u8>| vec![row; COUNT + 1];
    assert_cheap(Save::with(|save| save.addresses = many(vec![0; 6])));
    assert_cheap(Save::with(|save| save.profiles = many(vec![0; 8])));
    assert_cheap(Save::with(|save| save.records[0].state = many(forge::entry(0, &[0]))));
    assert_cheap(Save::with_value(&[vec![24], list(many(uint(0)))].concat()));
    assert_cheap(Save::with(|save| {
        save.records = (0..=COUNT).map(numbered).collect();
        spread(save);
    }));
}

#[test]
fn many_tiny_tags_cost_in_proportion() {
    let tags = most_tags();
    assert_cheap(Save::with(|save| save.profiles = vec![forge::profile(&tags, &tags); 129]));
    assert_cheap(Save::with(|save| save.profiles[0] = forge::profile(&[""; COUNT + 1], &["A"])));
}

#[test]
fn a_long_address_is_paid_for_once_however_many_entries_share_it() {
    assert_cheap(Save::with(|save| {
        save.addresses[0] = forge::address(&"x".repeat(4096));
        save.records[0].state = vec![forge::entry(0, &[0]); COUNT];
    }));
}

/// Each of these records would take 256 places in the record store's index, for its 25 bytes.
#[test]
fn region_memberships_have_a_limit_on_reading_and_on_writing() {
    let crowded = |count| {
        Save::with(|save| {
            save.profiles[0] = forge::profile(&["Rest"], &most_tags());
            save.records = (0..count).map(numbered).collect();
        })
    };
    let most = MAX_MEMBERSHIPS / MAX_TAGS;
    assert_mentions(decode(&crowded(most + 1)).unwrap_err(), "regions");
    let (mut snapshot, _) = decode(&crowded(most)).unwrap();
    snapshot.records.push(record(1, vec![]));
    assert_mentions(encode(&snapshot).unwrap_err(), "regions");
}

/// `rustc-hash` multiplies an id's two halves after mixing a constant into each, so all ids that
/// start with that constant have one hash. A map that used it would take quadratic time.
#[test]
fn ids_that_share_a_weak_hash_cost_no_more_than_others() {
    const CONSTANT: u128 = 0x243f_6a88_85a3_08d3;
    let colliding = |number: usize| Record {
        id: ((number as u128) << 64 | CONSTANT).to_le_bytes(),
        ..Record::default()
    };
    assert_cheap(Save::with(|save| {
        save.records = (0..COUNT * 2).map(colliding).collect();
        spread(save);
    }));
}
