//! Turns a baseline to new nodes.

use super::Baseline;
use super::scan::{self, Found};
use crate::engine::raw;
use crate::refs::connection::Connection;
use crate::state::value::Value;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Baseline {
    /// Turns to the nodes of the same path and class in `actor`, which replaces the old ones. The
    /// actor's other states refer to the same objects, and so follow by themselves. With
    /// `only_unbound`, the components that have a node keep it.
    pub fn rebind(&mut self, actor: &Gd<Node>, only_unbound: bool) {
        let fresh = self.rebind_nodes(actor, only_unbound);
        let renewed = self.rebind_values(actor, &fresh, only_unbound);
        self.finish_rebind(renewed);
    }

    /// The first of the three steps of [`Self::rebind`], which runs no game code and does not use the
    /// records. Returns the components that have new nodes.
    pub fn rebind_nodes(&mut self, actor: &Gd<Node>, only_unbound: bool) -> Vec<usize> {
        let found = scan::scan(actor);
        let alike = found.len() == self.components.len()
            && found.iter().zip(&self.components).skip(1).all(|(new, old)| {
                new.parent == old.parent && new.name_word == raw::name_word(&old.name)
            });
        let counterparts: Vec<Option<&Found>> = if alike {
            found.iter().map(Some).collect()
        } else {
            let by_path: FxHashMap<_, _> = scan::paths_of(&found).into_iter().zip(&found).collect();
            self.paths().iter().map(|path| by_path.get(path).copied()).collect()
        };
        let mut fresh = Vec::with_capacity(found.len());
        self.trail = Default::default();
        for (at, (component, new)) in self.components.iter_mut().zip(counterparts).enumerate() {
            if only_unbound && component.bound {
                continue;
            }
            let new = new.filter(|new| new.handle.class() == component.handle.class());
            component.bound = new.is_some();
            if let Some(new) = new {
                crate::refs::successors::note_node(component.handle.id(), new.handle.id());
                component.follow_instance_id(new.handle.id());
                (component.handle, component.owner) = (new.handle, new.owner);
                component.authored |= component.owner.is_some();
                fresh.push(at);
            }
        }
        fresh
    }

    /// The second step, which runs game code. Returns the baseline's connections if they have changed.
    pub fn rebind_values(
        &self,
        actor: &Gd<Node>,
        fresh: &[usize],
        only_unbound: bool,
    ) -> Option<Box<[Connection]>> {
        let mut renewed = None;
        if !only_unbound {
            self.follow_spares();
            renewed = self.with_new_lambdas();
            self.hold_references(true);
        }
        let mut pairs = Vec::new();
        for component in fresh.iter().map(|&at| &self.components[at]) {
            let held = component.captured.held().filter(|(_, value)| value.needs_rebinding());
            let pair = |(field, value): (&super::Field, &Value)| {
                Some((value.clone(), field.read(&component.node()?)))
            };
            pairs.extend(held.filter_map(pair));
        }
        self.objects.rebind(actor, pairs);
        renewed
    }

    /// The last step, which is like the first. It takes what the second has returned.
    pub fn finish_rebind(
        &mut self,
        connections: Option<Box<[Connection]>>,
    ) -> Option<Box<[Connection]>> {
        for component in self.components.iter_mut().filter(|it| it.captured.has_stale_words()) {
            Rc::make_mut(&mut component.captured).refresh_words();
        }
        connections.map(|new| std::mem::replace(&mut self.connections, new))
    }
}
