//! Paths that outlast the names that the engine makes up.

use crate::support::seeded;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::collections::BTreeSet;
use wsrf_core::address::{self, Step};

#[test]
fn a_made_up_name_is_counted_among_the_siblings_of_its_stem() {
    let names = [(0, "Root"), (0, "@Timer@57"), (0, "@Node@3"), (0, "@Timer@9"), (3, "@Timer@2")];
    let paths = address::paths(names.map(|(parent, name)| (parent, name.to_owned())));
    assert_eq!(paths, [".", "@Timer@0", "@Node@0", "@Timer@1", "@Timer@1/@Timer@0"]);
}

#[test]
fn a_path_that_does_not_lead_down_has_no_steps() {
    for path in ["", "..", "A/..", "A/./B", "/root/A", "A//B", "A/"] {
        assert_eq!(address::steps(path), None, "{path}");
    }
    let steps = [Step::Name("A"), Step::Nth("@Timer", 2), Step::Marked("@Node", "x1")];
    assert_eq!(address::steps("A/@Timer@2/@Node@x1").unwrap(), steps);
}

/// A tree whose made-up names count from `first`, as the engine's do from wherever it has got to.
fn tree(shape: &[(Index, &str)], first: usize) -> Vec<(usize, String)> {
    let name = |at: usize, stem: &str| match stem {
        "" => format!("Named{at}"),
        _ => format!("{stem}@{}", first + at),
    };
    let nodes = shape.iter().enumerate();
    nodes.map(|(at, (parent, stem))| (parent.index(at.max(1)), name(at, stem))).collect()
}

proptest! {
    #![proptest_config(seeded(128))]
    #[test]
    fn each_node_has_a_path_of_its_own_that_is_the_same_in_every_run(
        shape in prop::collection::vec((any::<Index>(), select(vec!["", "@Timer", "@Node"])), 1..40),
        first in 1..10_000_usize,
    ) {
        let nodes = tree(&shape, first);
        let paths = address::paths(nodes.clone());
        prop_assert_eq!(&paths, &address::paths(tree(&shape, 0)));
        prop_assert_eq!(paths.iter().collect::<BTreeSet<_>>().len(), nodes.len());
        for (path, (parent, _)) in paths.iter().zip(nodes).skip(1) {
            prop_assert_eq!(address::split(path).0, &paths[parent]);
            let steps = address::steps(path).unwrap().into_iter();
            let joined = steps.fold(address::BASE.to_owned(), |path, it| address::join(&path, it));
            prop_assert_eq!(&joined, path);
        }
    }
}
