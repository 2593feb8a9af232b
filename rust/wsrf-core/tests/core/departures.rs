//! Why an actor left, from the nodes above it.

use wsrf_core::departure::{Ancestor, why_it_ended, why_it_left};
use wsrf_core::{Departure::*, Left};

/// One letter for each node, from the actor up: `n` is any node, `r` its container's root and `l`
/// another level's root. A capital is queued for deletion.
fn chain(letters: &str) -> Vec<Ancestor> {
    let node = |(id, letter): (i64, char)| Ancestor {
        id,
        is_queued_for_deletion: letter.is_uppercase(),
        is_own_root: letter.eq_ignore_ascii_case(&'r'),
        is_level_root: !letter.eq_ignore_ascii_case(&'n'),
    };
    (0..).zip(letters.chars()).map(node).collect()
}

#[test]
fn the_nearest_cause_above_an_actor_is_why_it_left() {
    let with_parent = Left::WithParent(1);
    for (letters, expected) in [
        ("n", Detached(Left::Alone)),
        ("nn", Detached(with_parent)),
        ("N", Freed),
        ("NnR", Freed),
        ("nN", FreedWithAncestor),
        ("nNr", FreedWithAncestor),
        ("nnr", StreamedOut(with_parent)),
        ("nnR", StreamedOut(with_parent)),
        ("R", StreamedOut(Left::WithContainer)),
        ("nl", LeftWithOtherLevel),
        ("nL", LeftWithOtherLevel),
        ("nlr", StreamedOut(with_parent)),
        ("nLr", FreedWithAncestor),
    ] {
        assert_eq!(why_it_left(&chain(letters)), expected, "{letters}");
    }
}

#[test]
fn a_node_that_is_freed_off_the_tree_dies_in_its_own_right_if_its_parent_lives() {
    let with_parent = Some(Left::WithParent(1));
    for (left, was_queued, parent_lives, expected) in [
        (Some(Left::Alone), false, None, Some(Freed)),
        (with_parent, true, None, Some(Freed)),
        (with_parent, false, Some(true), Some(Freed)),
        (with_parent, false, Some(false), Some(FreedWithAncestor)),
        (with_parent, false, None, None),
        (Some(Left::WithContainer), true, Some(true), Some(FreedWithAncestor)),
    ] {
        assert_eq!(why_it_ended(left, was_queued, |_| parent_lives), expected, "{left:?}");
    }
}
