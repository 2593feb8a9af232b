//! The paths of a baseline's components, by which saves and new copies know them.

use super::{Baseline, scan};
use crate::engine::raw;
use crate::runtime::runtime;
use godot::builtin::StringName;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// How many kinds of actor may take turns without their paths being worked out again.
const MOST_KNOWN: usize = 16;

/// The path of each component.
#[derive(Default)]
pub struct Paths {
    all: Box<[String]>,
    /// Each component's parent and name.
    steps: Box<[(u32, StringName)]>,
    positions: OnceCell<FxHashMap<String, usize>>,
}

impl std::ops::Deref for Paths {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.all
    }
}

impl Paths {
    /// The component that has this path.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.positions
            .get_or_init(|| self.all.iter().cloned().zip(0..).collect())
            .get(path)
            .copied()
    }
}

impl Baseline {
    /// Actors of one kind share them.
    pub fn paths(&self) -> Rc<Paths> {
        let steps = || self.components.iter().map(|component| (component.parent, &component.name));
        let is_same = |((a, name), (b, other)): ((u32, &StringName), &(u32, StringName))| {
            a == *b && raw::is_same_name(name, other)
        };
        // The actor's own name is in no path.
        let fits = |known: &&Rc<Paths>| {
            known.len() == self.components.len() && steps().zip(&known.steps).skip(1).all(is_same)
        };
        runtime().capture.paths.with(|known| {
            known.iter().rfind(fits).cloned().unwrap_or_else(|| {
                known.drain(..known.len().saturating_sub(MOST_KNOWN));
                known.push(Rc::new(Paths {
                    all: scan::paths(steps()).into(),
                    steps: steps().map(|(parent, name)| (parent, name.clone())).collect(),
                    positions: OnceCell::new(),
                }));
                known[known.len() - 1].clone()
            })
        })
    }
}
