//! Questions about which nodes a baseline has, apart from their values.

use super::{Baseline, scan};
use crate::engine::raw::Living;
use godot::prelude::*;
use rustc_hash::FxHashMap;

impl Baseline {
    /// How many children of components are not components. `None` unless each component is alive and
    /// under the parent that it had.
    pub fn count_other_children(&self) -> Option<isize> {
        let mut count = 0;
        for (at, component) in self.components.iter().enumerate() {
            let (parent, children) =
                component.handle()?.look(|it| (it.parent().map(Living::id), it.child_count()))?;
            if at > 0 && parent != Some(self.components[component.parent as usize].handle.id()) {
                return None;
            }
            count += children as isize - isize::from(at > 0 && !component.is_internal);
        }
        Some(count)
    }

    pub fn parent_of(&self, component: usize) -> u32 {
        self.components[component].parent
    }

    /// Whether the component's node is missing, freed or about to be.
    pub fn has_lost(&self, component: usize) -> bool {
        self.components[component]
            .handle()
            .is_none_or(|handle| crate::engine::is_dying(handle.id()))
    }

    /// Has the next [`Self::rebind`] look for other nodes for the lost components that `is_wanted`.
    pub fn unbind_lost(&mut self, is_wanted: impl Fn(usize) -> bool) {
        for at in (1..self.components.len()).filter(|&at| is_wanted(at)) {
            self.components[at].bound = !self.has_lost(at);
        }
    }
}

/// The nodes that would be the components of `root`, by the paths that a baseline gives them.
pub fn nodes_by_path(root: &Gd<Node>) -> FxHashMap<String, Gd<Node>> {
    let found = scan::scan(root);
    let paths = scan::paths_of(&found).into_iter();
    paths.zip(found).filter_map(|(path, found)| Some((path, found.handle.node()?))).collect()
}
