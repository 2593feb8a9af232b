use crate::support::*;
use proptest::prelude::*;
use wsrf_core::siblings::{Sibling, arrange};

/// Letters were there in the baseline, in alphabetical order, and capitals may move. Digits are
/// newcomers.
fn arranged(children: &str) -> String {
    let sibling = |name: u8| Sibling {
        rank: (name.is_ascii_alphabetic()).then(|| name.to_ascii_lowercase().into()),
        movable: name.is_ascii_uppercase(),
    };
    let siblings: Vec<_> = children.bytes().map(sibling).collect();
    let order = arrange(&siblings).into_iter();
    order.map(|index| &children[index..=index]).collect()
}

#[test]
fn a_respawned_actor_goes_back_between_its_neighbours() {
    assert_eq!(arranged("acB"), "aBc");
    assert_eq!(arranged("bcA"), "Abc");
    assert_eq!(arranged("DCBA"), "ABCD");
    assert_eq!(arranged("aeC"), "aCe");
    assert_eq!(arranged(""), "");
}

#[test]
fn newcomers_stay_behind_it() {
    assert_eq!(arranged("a12B"), "aB12");
    assert_eq!(arranged("1A"), "A1");
    assert_eq!(arranged("1aB"), "1aB");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_others_keep_their_order_and_nobody_is_lost(
        children in prop::sample::subsequence(b"aBcDEfgH123".to_vec(), 0..11).prop_shuffle(),
    ) {
        let before = String::from_utf8(children).unwrap();
        let after = arranged(&before);
        let split = |text: &str| text.chars().partition::<Vec<_>, _>(char::is_ascii_uppercase);
        let (mut moved, others) = split(&before);
        moved.sort_unstable();
        prop_assert_eq!(split(&after), (moved, others));
        prop_assert_eq!(arranged(&after), after);
    }

    #[test]
    fn the_baseline_order_returns_if_the_others_kept_theirs(
        baseline in prop::sample::subsequence(b"aBcDEfgH".to_vec(), 0..8),
        mut random in any::<u64>().prop_map(fastrand::Rng::with_seed),
    ) {
        let (moved, mut now): (Vec<u8>, Vec<u8>) =
            baseline.iter().partition(|name| name.is_ascii_uppercase());
        moved.into_iter().for_each(|name| now.insert(random.usize(..=now.len()), name));
        prop_assert_eq!(arranged(str::from_utf8(&now).unwrap()).into_bytes(), baseline);
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    /// Runs of one position are what games do: each new child goes before the same sibling.
    #[test]
    fn children_that_join_anywhere_get_ranks_in_their_order(
        joins in prop::collection::vec((any::<prop::sample::Index>(), 1..200_usize), 1..3),
    ) {
        let mut ranks = vec![0.0, 1.0, 2.0];
        for (place, count) in joins {
            let start = place.index(3);
            let first = ranks.iter().position(|&rank| rank == start as f64).unwrap();
            for at in first..first + count {
                ranks.insert(at, wsrf_core::siblings::rank_between(at.checked_sub(1).map(|at| ranks[at]), ranks[at]));
            }
        }
        prop_assert!(ranks.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn new_ranks_keep_any_order_of_actors(order in Just((0..8).collect::<Vec<u8>>()).prop_shuffle()) {
        use wsrf_core::siblings::{Child, ranks_that_keep};
        let child = |&rank: &u8| Child { rank: Some(rank.into()), is_actor: true };
        let ranks = ranks_that_keep(&order.iter().map(child).collect::<Vec<_>>());
        prop_assert_eq!(ranks.is_none(), order.is_sorted());
        prop_assert!(ranks.is_none_or(|ranks| ranks.is_sorted_by(|a, b| a < b)));
    }
}
