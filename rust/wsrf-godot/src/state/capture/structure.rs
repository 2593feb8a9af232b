//! Questions about which nodes a baseline has, apart from their values.

use super::{Baseline, scan};
use godot::prelude::*;
use rustc_hash::FxHashMap;

impl Baseline {
    /// Whether each component is alive and under the parent that it had.
    pub fn is_in_shape(&self) -> bool {
        self.components.iter().skip(1).all(|component| {
            let parent = component.handle().and_then(|handle| handle.parent_status()?.parent);
            parent == Some(self.components[component.parent as usize].handle.id())
        })
    }

    /// How many children of components are not components, if it [`Self::is_in_shape`].
    pub fn count_other_children(&self) -> isize {
        let children: usize =
            self.components.iter().map(|component| component.handle.child_count()).sum();
        children as isize
            - self.components.iter().skip(1).filter(|it| !it.is_internal).count() as isize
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
    scan::paths_of(&found).into_iter().zip(found.into_iter().map(|found| found.node)).collect()
}
