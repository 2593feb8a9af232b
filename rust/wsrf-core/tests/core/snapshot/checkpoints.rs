use super::sample::{entry, holding, record, rich};
use crate::support::seeded;
use proptest::prelude::*;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Checkpoint, Kept, ObjectName, SavedObject, Snapshot, Source, Taken};

fn after(before: &Checkpoint, fresh: &Snapshot) -> Checkpoint {
    Checkpoint::new(Taken { fresh: fresh.clone(), kept: Vec::new() }, before)
}

#[test]
fn kept_records_take_their_places_among_the_others() {
    let mut fresh = rich();
    let kept = vec![Kept { records: vec![fresh.records.remove(1)], ..Kept::default() }.into()];
    let whole = Checkpoint::new(Taken { fresh, kept }, &Checkpoint::default()).to_snapshot();
    assert_eq!(whole.records, rich().records);
}

#[test]
fn a_fresh_object_overrules_a_loaded_one_but_not_an_actors_own() {
    let rows = |names: &[u64], game_version| {
        let actor = record(1, Vec::new()).id;
        let row = |&name| SavedObject {
            name: ObjectName(name),
            is_baseline: false,
            actor,
            source: Source::Actor,
            game_version,
            value: Vec::new(),
        };
        Vec::from_iter(names.iter().map(row))
    };
    let fresh = Snapshot { objects: rows(&[2, 1], 20), ..Snapshot::default() };
    let kept = Kept { records: Vec::new(), own: rows(&[1], 10), loaded: rows(&[3, 2], 30) };
    let whole = Taken { fresh, kept: vec![kept.into()] }.into_whole();
    assert_eq!(
        Vec::from_iter(whole.objects.iter().map(|it| (it.name.0, it.game_version))),
        [(1, 10), (2, 20), (3, 30)]
    );
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn each_gives_back_what_it_was_made_of_whatever_it_shares(
        moments in prop::collection::vec(prop::collection::vec(-1..3_i64, 0..70), 1..6),
    ) {
        let actor = |(number, value): (u32, &i64)| {
            record(number, Vec::from_iter((*value >= 0).then(|| entry("health", &[Token::Int(value * 200)]))))
        };
        let snapshots = Vec::from_iter(moments.iter().map(|it| holding((1..).zip(it).map(actor).collect())));
        let mut checkpoints = vec![Checkpoint::default()];
        for snapshot in snapshots.iter().flat_map(|it| [it, it]) {
            checkpoints.push(after(&checkpoints[checkpoints.len() - 1], snapshot));
        }
        for (checkpoint, snapshot) in checkpoints[1..].iter().zip(snapshots.iter().flat_map(|it| [it, it])) {
            prop_assert_eq!(&checkpoint.to_snapshot(), snapshot);
        }
    }
}
