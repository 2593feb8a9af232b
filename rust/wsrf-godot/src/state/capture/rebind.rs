//! Turns a baseline to new nodes.

use super::Baseline;
use super::scan::{self, Found};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Baseline {
    /// Turns to the nodes of the same path and class in `actor`, which replaces the old ones. The
    /// actor's other states refer to the same objects, and so follow by themselves. With
    /// `only_unbound`, the components that have a node keep it.
    pub fn rebind(&mut self, actor: &Gd<Node>, only_unbound: bool) {
        let found = scan::scan(actor);
        let alike = found.len() == self.components.len()
            && found
                .iter()
                .zip(&self.components)
                .skip(1)
                .all(|(new, old)| new.parent == old.parent && new.name == old.name);
        let counterparts: Vec<Option<&Found>> = if alike {
            found.iter().map(Some).collect()
        } else {
            let by_path: FxHashMap<_, _> = scan::paths_of(&found).into_iter().zip(&found).collect();
            self.paths().iter().map(|path| by_path.get(path).copied()).collect()
        };
        let mut fresh = Vec::new();
        for (at, (component, new)) in self.components.iter_mut().zip(counterparts).enumerate() {
            if only_unbound && component.bound {
                continue;
            }
            let new = new.filter(|new| new.handle.class() == component.handle.class());
            component.bound = new.is_some();
            if let Some(new) = new {
                crate::refs::successors::note_node(component.handle.id(), new.handle.id());
                component.follow_instance_id(new.handle.id());
                (component.handle, component.owner) = (new.handle, new.handle.owner());
                component.authored |= component.owner.is_some();
                fresh.push((at, new));
            }
        }
        if !only_unbound {
            self.follow_spares();
            self.replace_lambda_connections();
            self.hold_references(true);
        }
        self.rebind_objects(actor, &fresh);
    }

    fn rebind_objects(&mut self, actor: &Gd<Node>, fresh: &[(usize, &Found)]) {
        let mut pairs = Vec::new();
        for &(at, new) in fresh {
            let captured = &self.components[at].captured;
            let held = captured.held().filter(|(_, value)| value.needs_rebinding());
            pairs.extend(held.map(|(field, value)| (value.clone(), field.read(&new.node))));
        }
        self.objects.rebind(actor, pairs);
        for component in self.components.iter_mut().filter(|it| it.captured.has_stale_words()) {
            Rc::make_mut(&mut component.captured).refresh_words();
        }
    }
}
