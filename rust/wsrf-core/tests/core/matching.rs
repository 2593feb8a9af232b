//! Finding what is missing and what is extra.

use crate::support::seeded;
use proptest::prelude::*;
use std::collections::BTreeSet;
use wsrf_core::matching::{Item, find};

fn lambda(identity: u8) -> Item<u8, u8> {
    Item { kind: 0, identity: Some(identity), is_exchangeable: true }
}

#[test]
fn a_second_lambda_is_missing_although_one_of_its_kind_is_there() {
    let matches = find(&[lambda(1), lambda(2)], &[lambda(3)]);
    assert_eq!(matches.missing().collect::<Vec<_>>(), [1]);
}

#[test]
fn identity_comes_before_order() {
    let matches = find(&[lambda(1), lambda(2)], &[lambda(2), lambda(3), lambda(4)]);
    assert_eq!(matches.partners, [Some(1), Some(0)]);
    assert_eq!(matches.extra().collect::<Vec<_>>(), [2]);
}

fn any_items() -> impl Strategy<Value = Vec<Item<u8, u8>>> {
    let item = (0..3_u8, prop::option::of(0..4_u8), any::<bool>())
        .prop_map(|(kind, identity, is_exchangeable)| Item { kind, identity, is_exchangeable });
    prop::collection::vec(item, 0..12)
}

fn fits(a: &Item<u8, u8>, b: &Item<u8, u8>) -> bool {
    let is_same = a.identity.is_some() && a.identity == b.identity;
    a.kind == b.kind && (is_same || (a.is_exchangeable && b.is_exchangeable))
}

proptest! {
    #![proptest_config(seeded(256))]
    #[test]
    fn partners_fit_and_nothing_that_fits_is_left(wanted in any_items(), present in any_items()) {
        let matches = find(&wanted, &present);
        let mut used: BTreeSet<_> = matches.extra().collect();
        for (item, partner) in wanted.iter().zip(&matches.partners) {
            match *partner {
                Some(at) => prop_assert!(used.insert(at) && fits(item, &present[at])),
                None => prop_assert!(!matches.extra().any(|at| fits(item, &present[at]))),
            }
        }
        prop_assert_eq!(used.len(), present.len());
    }
}
