//! Where a node is, in a form that outlasts the node.
//!
//! A name that the engine makes up, such as `@Timer@57`, differs from run to run. So a path has
//! `@Timer@0` instead: the first of that parent's children whose name was made from `Timer`.

pub use crate::snapshot::datum::NodeBase;
use crate::{ContainerId, StableId};
use rustc_hash::FxHashMap;

/// The path of a base itself.
pub const BASE: &str = ".";

/// The nearest actor or container's root at or above a node, and the path from there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeAddress {
    pub base: NodeBase,
    pub path: String,
}

impl NodeBase {
    pub fn of_actor(id: StableId) -> Self {
        Self::Actor(id.to_bytes())
    }

    pub fn of_container(id: ContainerId) -> Self {
        Self::Container(id.to_bytes())
    }

    pub fn actor(self) -> Option<StableId> {
        if let Self::Actor(id) = self { Some(StableId::from_bytes(id)) } else { None }
    }
}

/// The way from a node to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Name(&'a str),
    /// One of the children whose names were made from this stem, such as `@Timer`.
    Nth(&'a str, usize),
    /// A child that play added without a name. Its place would soon be another's, so it goes by a
    /// mark that only one node of one run has.
    Marked(&'a str, &'a str),
}

impl<'a> Step<'a> {
    /// `None` for a step that does not lead down the tree.
    fn parse(text: &'a str) -> Option<Self> {
        if ["", ".", ".."].contains(&text) {
            return None;
        }
        let Some(stem) = stem_of(text) else {
            return Some(Self::Name(text));
        };
        let rest = &text[stem.len() + 1..];
        Some(rest.parse().map_or(Self::Marked(stem, rest), |nth| Self::Nth(stem, nth)))
    }
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Nth(stem, nth) => write!(f, "{stem}@{nth}"),
            Self::Marked(stem, mark) => write!(f, "{stem}@{mark}"),
        }
    }
}

/// Whether the engine made the name up.
pub fn is_made_up(name: &str) -> bool {
    name.starts_with('@')
}

/// What comes before the number in a name that the engine made up.
pub fn stem_of(name: &str) -> Option<&str> {
    name.rsplit_once('@').filter(|_| is_made_up(name)).map(|(stem, _)| stem)
}

/// The steps of a path. `None` unless it only goes down the tree, since it may come from a save.
pub fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    if path == BASE { Some(Vec::new()) } else { path.split('/').map(Step::parse).collect() }
}

/// The path for a message, without the marks of one run.
pub fn readable(path: &str) -> String {
    let step = |text| if let Some(Step::Marked(stem, _)) = Step::parse(text) { stem } else { text };
    Vec::from_iter(path.split('/').map(step)).join("/")
}

pub fn join(parent: &str, step: impl std::fmt::Display) -> String {
    if parent == BASE { step.to_string() } else { format!("{parent}/{step}") }
}

/// The path of the parent, and the last step.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((BASE, path))
}

/// The path of each node of a tree from its first, given each one's parent and name. A parent
/// comes before its children.
pub fn paths(nodes: impl IntoIterator<Item = (usize, String)>) -> Vec<String> {
    let mut paths = vec![BASE.to_owned()];
    let mut counts = FxHashMap::<(usize, String), usize>::default();
    for (parent, name) in nodes.into_iter().skip(1) {
        let step = stem_of(&name).map_or(Step::Name(&name), |stem| {
            let count = counts.entry((parent, stem.to_owned())).or_default();
            Step::Nth(stem, std::mem::replace(count, *count + 1))
        });
        paths.push(join(&paths[parent], step));
    }
    paths
}
