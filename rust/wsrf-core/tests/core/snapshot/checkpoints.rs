use super::sample::{entry, holding, record, rich};
use crate::support::seeded;
use proptest::prelude::*;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Checkpoint, Snapshot, Taken};

fn after(before: &Checkpoint, fresh: &Snapshot) -> Checkpoint {
    Checkpoint::new(Taken { fresh: fresh.clone(), kept: Vec::new() }, before)
}

#[test]
fn kept_records_take_their_places_among_the_others() {
    let mut fresh = rich();
    let kept = vec![[fresh.records.remove(1)].into()];
    assert_eq!(
        Checkpoint::new(Taken { fresh, kept }, &Checkpoint::default()).to_snapshot(),
        rich()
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
