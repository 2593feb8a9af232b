//! An actor's components, as they were when its first baseline was taken.

use super::component_values::ComponentValues;
use super::layout::{Layout, Source};
use super::reading::Reading;
use super::rules::Role;
use super::scan::{self, Found};
use super::{Delta, Selection, Stage, builtin};
use crate::engine::{self, Diagnostics, Handle, name};
use crate::value::connection::Connection;
use crate::value::node_ref;
use crate::value::{Copies, Value};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone)]
pub struct Baseline {
    /// Parents first, and the actor's own node before all.
    pub components: Box<[Component]>,
    /// Connections from a component's signal to a component's script.
    pub internal_connections: Box<[Connection]>,
    /// Some script defines a `_wsrf_` method.
    pub has_interface: bool,
    pub(super) joints: Box<[builtin::joints::KnownJoint]>,
}

#[derive(Clone)]
pub struct Component {
    pub(super) handle: Handle,
    pub captured: Rc<ComponentValues>,
    pub(super) name: StringName,
    pub(super) parent: u32,
    pub(super) index: u32,
    pub(super) owner: Option<InstanceId>,
    /// False if the actor's present nodes have no counterpart of it.
    pub(super) bound: bool,
    /// A respawn would bring it back.
    pub(super) authored: bool,
    /// It came with a replaced baseline, and is no part of the first.
    pub(super) later: bool,
}

impl Component {
    pub fn handle(&self) -> Option<Handle> {
        self.bound.then_some(self.handle)
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        self.handle()?.node()
    }

    pub fn is_later(&self) -> bool {
        self.later
    }
}

impl Baseline {
    /// `recorded` tells the nodes that a respawn makes although no scene owns them.
    /// `None` if game code frees the actor meanwhile.
    pub fn capture(
        actor: &Gd<Node>,
        selection: &Selection,
        recorded: impl Fn(InstanceId) -> bool,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let _reading = Reading::start();
        let found = scan::scan(actor);
        let mut all_overrides = selection.layout_overrides(&found, diagnostics);
        // The first layout loads the game's capturers, which is game code.
        super::external::freeze();
        if !found.iter().all(|found| found.handle.is_alive()) {
            return actor
                .is_instance_valid()
                .then(|| Self::capture(actor, selection, recorded, diagnostics))
                .flatten();
        }
        let layouts: Vec<_> = found
            .iter()
            .map(|found| Layout::of(&found.node, found.handle, selection.scope))
            .collect();
        for (at, layout) in layouts.iter().enumerate() {
            let mut add = |at: usize, name, source| {
                if let Some(overrides) = &mut all_overrides[at] {
                    overrides.added.push((name, source));
                }
            };
            if layout.traits.is_blend_tree {
                builtin::parameters(&found[at].node)
                    .for_each(|name| add(at, name, Source::Parameter));
            }
            if layout.traits.is_mixer {
                let positions = positions(found.iter().map(|found| found.handle.id()));
                for (node, name) in builtin::animated(&found[at].node) {
                    positions
                        .get(&node)
                        .into_iter()
                        .for_each(|&at| add(at as usize, name.clone(), Source::Animated));
                }
            }
        }

        // A component that is left out takes its subtree along, so the others' parents shift.
        let mut kept: Vec<Option<u32>> = vec![None; found.len()];
        let mut components = Vec::with_capacity(found.len());
        for (at, ((found, layout), overrides)) in
            found.into_iter().zip(layouts).zip(all_overrides).enumerate()
        {
            let Found { node, handle, name, parent, index } = found;
            let parent = if at == 0 { Some(0) } else { kept[parent as usize] };
            let (Some(mut overrides), Some(parent), true) = (overrides, parent, handle.is_alive())
            else {
                continue;
            };
            selection.add_stored(&node, &mut overrides);
            let Some(captured) = ComponentValues::capture(
                layout.with_overrides(&node, overrides),
                actor,
                &node,
                handle,
                diagnostics,
            ) else {
                continue;
            };
            let owner = handle.owner();
            let authored = owner.is_some() || recorded(handle.id());
            kept[at] = Some(components.len() as u32);
            components.push(Component {
                handle,
                captured,
                name,
                parent,
                index,
                owner,
                bound: true,
                authored,
                later: false,
            });
        }
        actor.is_instance_valid().then(|| Self::of(components))
    }

    fn of(components: Vec<Component>) -> Self {
        let has_interface = components.iter().any(|component| {
            let traits = component.captured.layout.traits;
            traits.has_started_callback
                || traits.has_completed_callback
                || component.captured.fields_in(Stage::Custom).next().is_some()
        });
        let mut baseline = Self {
            joints: builtin::joints::find_joints(&components),
            components: components.into(),
            internal_connections: Box::default(),
            has_interface,
        };
        baseline.internal_connections = baseline.find_internal_connections().into();
        baseline.hold_references(false);
        baseline
    }

    fn find_internal_connections(&self) -> Vec<Connection> {
        let scripted =
            self.components.iter().filter(|component| component.captured.layout.traits.scripted);
        let mut internal_connections: Vec<_> = scripted
            .filter_map(Component::node)
            .flat_map(|node| Connection::incoming(&node))
            .collect();
        if !internal_connections.is_empty() {
            let own = self.positions();
            internal_connections.retain(|connection| {
                own.contains_key(&connection.source.id())
                    && super::external::is_enabled(builtin::NODE)
            });
        }
        internal_connections
    }

    /// Where each component's node lies among them.
    pub fn positions(&self) -> FxHashMap<InstanceId, u32> {
        positions(self.components.iter().map(|component| component.handle.id()))
    }

    pub fn paths(&self) -> Vec<String> {
        scan::paths(self.components.iter().map(|component| (component.parent, &component.name)))
    }

    /// Turns to the nodes of the same path and class in `actor`, which replaces the old ones, and
    /// has `deltas` do the same. With `only_unbound`, the others stay as they are.
    pub fn rebind(&mut self, actor: &Gd<Node>, deltas: &[&Delta], only_unbound: bool) {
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
                (component.handle, component.owner) = (new.handle, new.handle.owner());
                component.authored |= component.owner.is_some();
                fresh.push((at, new));
            }
        }
        if !only_unbound {
            self.replace_lambda_connections();
            self.hold_references(true);
        }
        self.use_new_private_resources(&fresh, deltas);
    }

    /// A lambda died with its node, and the new node's `_ready` has made another.
    fn replace_lambda_connections(&mut self) {
        if self.internal_connections.iter().any(Connection::is_lambda) {
            let mut new = self.find_internal_connections();
            for connection in
                self.internal_connections.iter_mut().filter(|connection| connection.is_lambda())
            {
                let same = |new: &Connection| {
                    new.is_lambda()
                        && new.source.id() == connection.source.id()
                        && new.signal == connection.signal
                };
                if let Some(at) = new.iter().position(same) {
                    *connection = new.remove(at);
                }
            }
        }
    }

    fn use_new_private_resources(&mut self, fresh: &[(usize, &Found)], deltas: &[&Delta]) {
        let has_private =
            |captured: &ComponentValues| captured.values().iter().any(Value::has_private);
        let mut copies = Copies::default();
        for &(at, new) in fresh.iter().filter(|(at, _)| has_private(&self.components[*at].captured))
        {
            let captured = &self.components[at].captured;
            for (at, field) in captured.fields().filter(|(at, _)| captured.value(*at).has_private())
            {
                copies.find(&captured.value(at), &field.read(&new.node));
            }
        }
        for component in
            self.components.iter_mut().filter(|component| has_private(&component.captured))
        {
            Rc::make_mut(&mut component.captured).use_copies(&copies);
        }
        deltas
            .iter()
            .flat_map(|delta| &delta.changes)
            .for_each(|change| copies.use_copies(&change.value));
    }

    /// Takes in the components of `present` that are new, for a replaced baseline. Those of another
    /// copy of the actor are none of its own.
    pub fn extend(&mut self, present: &Self) {
        if present.components[0].handle != self.components[0].handle {
            return;
        }
        let mut positions = self.positions();
        let mut components = std::mem::take(&mut self.components).into_vec();
        for new in &present.components {
            if !positions.contains_key(&new.handle.id()) {
                let parent = positions[&present.components[new.parent as usize].handle.id()];
                positions.insert(new.handle.id(), components.len() as u32);
                components.push(Component { parent, later: true, ..new.clone() });
            }
        }
        self.components = components.into();
        self.has_interface |= present.has_interface;
        let identity = |connection: &Connection| {
            (
                connection.source.id(),
                connection.signal.clone(),
                connection.target.id(),
                connection.method().cloned(),
            )
        };
        let known: FxHashSet<_> = self.internal_connections.iter().map(identity).collect();
        let new = present
            .internal_connections
            .iter()
            .filter(|connection| !known.contains(&identity(connection)));
        self.internal_connections = self.internal_connections.iter().chain(new).cloned().collect();
    }

    /// Whether deferred calls or the first frame may yet show more: see [`Self::read_late_fields`].
    pub fn is_provisional(&self) -> bool {
        self.components
            .iter()
            .any(|component| !component.bound || component.captured.layout.traits.is_blend_tree)
    }

    pub fn read_late_fields(&mut self) {
        for component in &mut self.components {
            let captured = component.captured.clone();
            let unread = |at| matches!(captured.value(at), Value::Plain(value) if value.is_nil());
            for (at, field) in
                captured.fields().filter(|(at, field)| field.role == Role::Late && unread(*at))
            {
                if let Some(node) = component.node() {
                    Rc::make_mut(&mut component.captured).replace(at, &field.read(&node));
                }
            }
        }
    }

    /// Moves the actor's own position by `offset`, which is in its parent's space.
    pub fn shift(&mut self, offset: &Variant) {
        let root = &mut self.components[0];
        for (at, moved) in
            builtin::shifted(&root.captured.clone(), |at| Some(root.captured.value(at)), offset)
        {
            Rc::make_mut(&mut root.captured).replace(at, &moved);
        }
    }

    /// Calls `_wsrf_reset_started` or `_wsrf_reset_completed` on each script that defines it.
    pub fn notify(&self, completed: bool, request: &Variant, diagnostics: &mut Diagnostics) {
        let method =
            if completed { name!("_wsrf_reset_completed") } else { name!("_wsrf_reset_started") };
        for component in &self.components {
            let traits = component.captured.layout.traits;
            let has_callback =
                if completed { traits.has_completed_callback } else { traits.has_started_callback };
            if let Some(node) = has_callback.then(|| component.node()).flatten()
                && let Err(cause) = engine::try_call(&node, method, std::slice::from_ref(request))
            {
                diagnostics.error(cause);
            }
        }
    }
}

fn positions(ids: impl Iterator<Item = InstanceId>) -> FxHashMap<InstanceId, u32> {
    ids.zip(0..).collect()
}
