//! Matches what is there against what is wanted, so that the missing can be made and the extra
//! removed. Connections and the nodes that code makes are both matched here.
//!
//! Two lambdas, or two nodes without a name, cannot be told apart once their code has run again.
//! So what cannot be found by its identity is found by counting those of its kind.

use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::Hash;

/// One thing that is wanted, or that is there.
#[derive(Clone, Debug)]
pub struct Item<Kind, Identity> {
    /// Only things of one kind can stand for each other.
    pub kind: Kind,
    /// What tells it from the others of its kind.
    pub identity: Option<Identity>,
    /// It may be matched with one of another identity, if that may too.
    pub is_exchangeable: bool,
}

/// For each wanted item, the present one that stands for it.
#[derive(Debug, PartialEq, Eq)]
pub struct Matches {
    pub partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matches {
    /// The wanted items that nothing stands for, in their order.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        self.partners.iter().enumerate().filter(|(_, it)| it.is_none()).map(|(at, _)| at)
    }

    /// The present items that stand for nothing, in their order.
    pub fn extra(&self) -> impl Iterator<Item = usize> {
        self.is_taken.iter().enumerate().filter(|(_, is_taken)| !**is_taken).map(|(at, _)| at)
    }

    /// Pairs the items that are still free and have equal keys, in their order.
    fn pair_by<'a, T, Key: Hash + Eq>(
        &mut self,
        [wanted, present]: [&'a [T]; 2],
        key: impl Fn(&'a T) -> Option<Key>,
    ) {
        let mut free = FxHashMap::<Key, VecDeque<usize>>::default();
        for (at, key) in self.extra().filter_map(|at| Some((at, key(&present[at])?))) {
            free.entry(key).or_default().push_back(at);
        }
        for (item, partner) in wanted.iter().zip(&mut self.partners).filter(|it| it.1.is_none()) {
            *partner = key(item).and_then(|key| free.get_mut(&key)?.pop_front());
            if let Some(at) = *partner {
                self.is_taken[at] = true;
            }
        }
    }
}

pub fn find<Kind: Hash + Eq, Identity: Hash + Eq>(
    wanted: &[Item<Kind, Identity>],
    present: &[Item<Kind, Identity>],
) -> Matches {
    let mut matches =
        Matches { partners: vec![None; wanted.len()], is_taken: vec![false; present.len()] };
    matches.pair_by([wanted, present], |item| Some((&item.kind, item.identity.as_ref()?)));
    matches.pair_by([wanted, present], |item| item.is_exchangeable.then_some(&item.kind));
    matches
}
