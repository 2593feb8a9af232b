//! Turns a baseline to new nodes, and adds the components that a later baseline has.

use super::scan::{self, Found};
use super::{Baseline, Component, Delta};
use crate::value::node_ref;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Baseline {
    /// Turns to the nodes of the same path and class in `actor`, which replaces the old ones. The
    /// actor's other states refer to the same objects, and so follow by themselves. With
    /// `only_unbound`, the components that have a node keep it.
    pub fn rebind(&mut self, actor: &Gd<Node>, _states: &[&Delta], only_unbound: bool) {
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
                node_ref::forward(component.handle.id(), new.handle.id());
                component.follow_instance_id(new.handle.id());
                (component.handle, component.owner) = (new.handle, new.handle.owner());
                component.authored |= component.owner.is_some();
                fresh.push((at, new));
            }
        }
        if !only_unbound {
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

    /// Takes in the components of `present` that are new, for a replaced baseline. Those of another
    /// copy of the actor are none of its own.
    pub fn extend(&mut self, present: &Self) {
        if present.components[0].handle != self.components[0].handle {
            return;
        }
        // What an earlier call took in and is gone by now can never come back.
        let is_kept = |component: &&Component| !component.later || component.node().is_some();
        let mut positions = FxHashMap::default();
        let mut components: Vec<Component> = Vec::with_capacity(present.components.len());
        let mut add = |component: &Component, from: &Self, later: bool| {
            let parent = from.components[component.parent as usize].handle.id();
            let parent = if components.is_empty() { 0 } else { *positions.get(&parent)? };
            if positions.contains_key(&component.handle.id()) {
                return None;
            }
            positions.insert(component.handle.id(), components.len() as u32);
            components.push(Component { parent, later, ..component.clone() });
            Some(())
        };
        self.components.iter().filter(is_kept).for_each(|old| _ = add(old, self, old.later));
        let added = present.components.iter().filter_map(|new| add(new, present, true)).count();
        self.components = components.into();
        if added > 0 {
            self.objects.extend(&present.objects);
        }
        self.has_interface |= present.has_interface;
        self.extend_connections(present);
    }
}
