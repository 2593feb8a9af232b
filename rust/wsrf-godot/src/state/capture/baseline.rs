//! An actor's components, as they were when its first baseline was taken.

use super::Field;
use super::component_values::ComponentValues;
use super::layout::{Layout, Source};
use super::reading::Reading;
use super::rules::Role;
use super::scan;
use super::{Selection, Stage, builtin};
use crate::engine::Birth;
use crate::engine::{self, Diagnostics, Handle, name};
use crate::refs::connection::Connection;
use crate::state::value::Claimant;
use crate::state::value::{Claims, Objects, Value};
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;
use wsrf_core::StableId;

#[derive(Clone)]
pub struct Baseline {
    /// `None` unless it is an actor's first baseline.
    pub actor: Option<StableId>,
    /// Empty unless the first component is the root of a scene.
    pub scene: GString,
    /// Parents first, and the actor's own node before all.
    pub components: Box<[Component]>,
    /// The objects that the components' values lead to, and that are the actor's to restore.
    pub objects: Objects,
    /// The connections to its components and its objects.
    pub connections: Box<[Connection]>,
    /// Some script defines a `_wsrf_` method.
    pub has_interface: bool,
    pub(super) is_scripted: bool,
    pub(super) has_blend_tree: bool,
    /// A bit for each stage in which some component's rule has a last step.
    pub(super) finishing: u16,
    /// Some variable leads to a node that is no component.
    pub(super) has_foreign_targets: bool,
    /// Why one of its values could not be captured, if that was too large.
    pub excess: Option<Box<str>>,
    /// When its first nodes were made, and when it was taken of them. A respawn changes neither.
    pub dates: [Birth; 2],
    pub(super) joints: Box<[builtin::joints::KnownJoint]>,
    pub(super) spares: Box<[super::spares::Spare]>,
    /// The digest of its connections at a time when they were just those of the baseline.
    pub(super) first_connections: Cell<Option<u64>>,
    pub(super) trail: super::fetching::Trail,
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
    pub is_internal: bool,
}

impl Component {
    pub fn handle(&self) -> Option<Handle> {
        self.bound.then_some(self.handle)
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        self.handle()?.node()
    }

    pub fn script(&self) -> Option<InstanceId> {
        self.captured.layout.traits.script
    }

    /// What another node of the same class and script has in each field. `None` for a field that only
    /// the game's code can read.
    pub fn read_alike(&self, node: &Gd<Node>) -> Vec<Option<Variant>> {
        let handle = Handle::of(node);
        let is_alike =
            handle.class() == self.handle.class() && engine::raw::script_id(node) == self.script();
        let read = |(at, field): (usize, &Field)| {
            (is_alike && field.is_built_in()).then(|| self.captured.live(at, handle, node))
        };
        self.captured.fields().map(read).collect()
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
        engine::reflect::expect_reloads();
        let found = scan::scan(actor);
        if found.iter().any(|it| it.script.is_some()) {
            engine::signals::prefetch(found.iter().map(|it| it.handle.id()));
        }
        let mut all_overrides = selection.layout_overrides(&found, diagnostics);
        // The first layout loads the game's capturers, which is game code.
        super::external::freeze();
        let layouts: Option<Vec<_>> =
            found.iter().map(|it| Layout::of(it, selection.scope)).collect();
        let Some(layouts) = layouts.filter(|_| found.iter().all(|it| it.handle.is_alive())) else {
            return actor
                .is_instance_valid()
                .then(|| Self::capture(actor, selection, recorded, diagnostics))
                .flatten();
        };
        for (at, layout) in layouts.iter().enumerate() {
            let mut add = |at: usize, name, source| {
                if let Some(overrides) = &mut all_overrides[at] {
                    overrides.added.push((name, source));
                }
            };
            let node = |is_wanted: bool| is_wanted.then(|| found[at].handle.node()).flatten();
            if let Some(tree) = node(layout.traits.is_blend_tree) {
                builtin::parameters(&tree).for_each(|name| add(at, name, Source::Parameter));
            }
            if let Some(mixer) = node(layout.traits.is_mixer) {
                let find = || {
                    let positions = positions(found.iter().map(|found| found.handle.id()));
                    let driven = builtin::animated(&mixer).into_iter();
                    // The mixer gets an empty name for a track that leaves the actor.
                    let place = |(node, name)| match positions.get(&node) {
                        Some(&position) => (position as usize, name),
                        None => (at, StringName::default()),
                    };
                    driven.map(place).collect()
                };
                for (at, name) in &*super::batch::animated(&found, at, &mixer, find) {
                    add(*at, name.clone(), Source::Animated);
                }
            }
        }

        let mut claims = Claims::new(actor, selection.claimant);
        selection.claim_owned_resources(&found, &mut all_overrides, &mut claims, diagnostics);

        // A component that is left out takes its subtree along, so the others' parents shift.
        let mut kept: Vec<Option<u32>> = vec![None; found.len()];
        let mut components = Vec::with_capacity(found.len());
        for (at, ((found, layout), overrides)) in
            found.into_iter().zip(layouts).zip(all_overrides).enumerate()
        {
            let scan::Found { handle, path, owner, parent, index, is_internal, .. } = found;
            let parent = if at == 0 { Some(0) } else { kept[parent as usize] };
            let living = handle.look(|node| (node.node(), node.name()));
            let (Some(overrides), Some(parent), Some((node, name))) = (overrides, parent, living)
            else {
                continue;
            };
            let Some(captured) = ComponentValues::capture(
                layout.with_overrides(&node, overrides),
                actor,
                (handle, path),
                &mut claims,
                diagnostics,
            ) else {
                continue;
            };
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
                is_internal,
            });
        }
        let objects = claims.finish(diagnostics);
        let excess = diagnostics.excess.as_deref().map(Box::from);
        actor.is_instance_valid().then(|| Self {
            excess,
            scene: engine::raw::scene_file(actor),
            ..Self::of(selection.claimant.map(|it| it.id), components, objects)
        })
    }

    /// The static variables of a script, as if they were those of `anchor`, which is never freed.
    pub fn of_statics(
        id: StableId,
        anchor: &Gd<Node>,
        script: &Gd<Script>,
        variables: &[engine::reflect::Property],
    ) -> Option<Self> {
        let (handle, ignored) = (Handle::of(anchor), &mut Diagnostics::default());
        let layout = Layout::of_statics(
            script,
            variables.iter().map(|it| Field::from_static(script, it)).collect(),
        );
        let mut claims = Claims::new(anchor, Some(Claimant { id, is_again: true }));
        let component = Component {
            handle,
            captured: ComponentValues::capture(
                layout.into(),
                anchor,
                (handle, 0),
                &mut claims,
                ignored,
            )?,
            name: StringName::default(),
            parent: 0,
            index: 0,
            owner: None,
            bound: true,
            authored: true,
            is_internal: false,
        };
        Some(Self {
            scene: GString::new(),
            actor: Some(id),
            components: [component].into(),
            objects: claims.finish(ignored),
            connections: Box::default(),
            has_interface: false,
            is_scripted: false,
            has_blend_tree: false,
            finishing: 0,
            excess: None,
            dates: Default::default(),
            joints: Box::default(),
            spares: Box::default(),
            has_foreign_targets: false,
            first_connections: Cell::default(),
            trail: Default::default(),
        })
    }

    fn of(actor: Option<StableId>, components: Vec<Component>, objects: Objects) -> Self {
        let has_interface = components.iter().any(|component| {
            let traits = component.captured.layout.traits;
            traits.has_started_callback
                || traits.has_completed_callback
                || component.captured.fields_in(Stage::Custom).next().is_some()
        });
        let mut baseline = Self {
            joints: builtin::joints::find_joints(&components),
            dates: [Birth::of(components[0].handle.id()), Birth::now()],
            is_scripted: components.iter().any(|it| it.captured.layout.traits.scripted),
            has_blend_tree: components.iter().any(|it| it.captured.layout.traits.is_blend_tree),
            finishing: components.iter().fold(0, |bits, it| bits | it.captured.layout.finishing),
            scene: GString::new(),
            actor,
            components: components.into(),
            objects,
            excess: None,
            connections: Box::default(),
            has_interface,
            spares: Box::default(),
            has_foreign_targets: false,
            first_connections: Cell::default(),
            trail: Default::default(),
        };

        baseline.connections = baseline.find_connections(&Default::default()).into();
        baseline.locate_emitters();
        baseline.first_connections.set(baseline.digest_of_connections(&Default::default()));
        baseline.has_foreign_targets = baseline.leads_outside();
        if baseline.has_foreign_targets || baseline.objects.has_data_nodes() {
            baseline.spares = baseline.find_spares();
        }
        baseline.hold_references(false);
        baseline
    }

    /// Where each component's node lies among them.
    pub fn positions(&self) -> FxHashMap<InstanceId, u32> {
        positions(self.components.iter().map(|component| component.handle.id()))
    }

    /// Whether deferred calls or the first frame may yet show more: see [`Self::read_late_fields`].
    pub fn is_provisional(&self) -> bool {
        self.has_blend_tree || self.components.iter().any(|component| !component.bound)
    }

    /// The values that the first frame has shown, each with its component and field.
    pub fn read_late_fields(&self) -> Vec<(usize, usize, Variant)> {
        let mut read = Vec::new();
        for (at, Component { captured, .. }) in self.components.iter().enumerate() {
            let unread = |at| matches!(captured.value(at), Value::Plain(value) if value.is_nil());
            for (index, field) in
                captured.fields().filter(|(at, field)| field.role == Role::Late && unread(*at))
            {
                read.extend(self.components[at].node().map(|node| (at, index, field.read(&node))));
            }
        }
        read
    }

    pub fn set_late_fields<'a>(&mut self, read: impl Iterator<Item = &'a (usize, usize, Variant)>) {
        for (at, field, value) in read {
            Rc::make_mut(&mut self.components[*at].captured).replace(*field, value);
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
