use proptest::prelude::*;
use wsrf_core::cells::{Grid, RECORD_BYTES, Record, records};

/// Few coordinates and values, so that two sets share many cells. Some records are erased cells.
fn any_records(grid: Grid) -> impl Strategy<Value = Vec<Record>> {
    let record = (0..12_u8, prop_oneof![0..3_u8, Just(0xFF)]).prop_map(move |(place, value)| {
        let mut record = [value; RECORD_BYTES];
        record[..grid as usize].fill(place);
        record
    });
    prop::collection::vec(record, 0..20)
}

fn two_sets() -> impl Strategy<Value = (Grid, Vec<u8>, Vec<u8>)> {
    prop_oneof![Just(Grid::Tiles), Just(Grid::GridMap)].prop_flat_map(|grid| {
        (any_records(grid), any_records(grid))
            .prop_map(move |(from, to)| (grid, grid.whole(&from), grid.whole(&to)))
    })
}

proptest! {
    #[test]
    fn changes_turn_one_set_into_the_other((grid, from, to) in two_sets()) {
        prop_assert_eq!(grid.apply(&from, &grid.changes(&from, &to)), to);
    }

    #[test]
    fn changes_hold_no_cell_that_is_the_same((grid, from, to) in two_sets()) {
        let changes = grid.changes(&from, &to);
        prop_assert!(records(&changes).iter().all(|change| !records(&from).contains(change)));
    }

    #[test]
    fn a_whole_set_replaces_the_baseline((grid, from, to) in two_sets()) {
        prop_assert_eq!(grid.apply(&from, &to), to);
    }

    #[test]
    fn any_bytes_give_a_whole_set(saved in prop::collection::vec(any::<u8>(), 0..60)) {
        let whole = Grid::Tiles.apply(&[], &saved);
        prop_assert_eq!(Grid::Tiles.whole(records(&whole)), whole);
    }
}
