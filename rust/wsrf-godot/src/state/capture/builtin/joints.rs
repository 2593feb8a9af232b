//! Connects joints again as they were first connected.
//!
//! A joint works out its anchors from where it and its bodies stand as it connects. It lets go when
//! a body leaves the tree. If it simply connected again after a respawn, a chain that has swung
//! away would keep that gap for good. So the bodies stand in their first pose for that moment.

use super::bodies;
use crate::engine::IsA;
use crate::engine::{self, name};
use crate::runtime::runtime;
use crate::state::capture::{Baseline, Component};
use godot::prelude::*;
use std::rc::Rc;

/// A joint that is one of an actor's components, or holds one.
#[derive(Clone)]
pub struct KnownJoint {
    component: u32,
    /// From that component.
    path: NodePath,
    pose: Rc<Pose>,
}

/// For `node_a` and `node_b`: the path, and the body's transform relative to the joint.
pub type Pose = [(NodePath, Option<Variant>); 2];

pub fn is_joint(node: &Gd<Node>) -> bool {
    node.is_a("Joint2D") || node.is_a("Joint3D")
}

fn ends() -> [&'static StringName; 2] {
    [name!("node_a"), name!("node_b")]
}

fn path_of(joint: &Gd<Node>, end: &StringName) -> NodePath {
    engine::get(joint, end).try_to().unwrap_or_default()
}

fn body_at(joint: &Gd<Node>, path: &NodePath) -> Option<Gd<Node>> {
    let body = (!path.is_empty()).then(|| joint.get_node_or_null(path))??;
    (body.is_a("PhysicsBody2D") || body.is_a("PhysicsBody3D")).then_some(body)
}

fn global(node: &Gd<Node>) -> Variant {
    engine::get(node, name!("global_transform"))
}

fn times(a: &Variant, b: &Variant) -> Option<Variant> {
    a.evaluate(b, VariantOperator::MULTIPLY)
}

/// `None` for a transform with a scale of zero.
fn inverse(transform: &Variant) -> Option<Variant> {
    match transform.try_to::<Transform2D>() {
        Ok(flat) => (flat.determinant() != 0.0).then(|| flat.affine_inverse().to_variant()),
        Err(_) => {
            let spatial = transform.try_to::<Transform3D>().ok()?;
            (spatial.basis.determinant() != 0.0).then(|| spatial.affine_inverse().to_variant())
        }
    }
}

/// The joints of an actor whose first baseline is being taken.
pub fn find_joints(components: &[Component]) -> Box<[KnownJoint]> {
    let mut known = Vec::new();
    for (at, component) in (0..).zip(components) {
        let traits = component.captured.layout.traits;
        // A joint listens to its bodies, which spares a search of the level.
        let leaving = name!("tree_exiting");
        let is_held = traits.is_body && component.handle.has_listeners(leaving);
        let node = (traits.is_joint || is_held).then(|| component.node()).flatten();
        let Some(node) = node.filter(engine::in_tree) else {
            continue;
        };
        let links = engine::signals::listeners(node.instance_id(), leaving);
        let listeners = links.iter().filter_map(|link| engine::node(link.target?));
        for joint in listeners.chain([node.clone()]).filter(is_joint).filter(engine::in_tree) {
            let pose = ends().map(|end| {
                let path = path_of(&joint, end);
                let relative = |body| times(&inverse(&global(&joint))?, &global(&body));
                (path.clone(), body_at(&joint, &path).and_then(relative))
            });
            known.push(KnownJoint {
                component: at,
                path: node.get_path_to(&joint),
                pose: pose.into(),
            });
        }
    }
    known.into()
}

/// Writes `node_a` or `node_b`. The other body may not have been restored yet.
pub fn write_end(joint: &Gd<Node>, end: &StringName, path: &Variant) {
    runtime().capture.joints.with(|due| _ = due.entry(joint.instance_id()).or_default());
    engine::set(joint, end, path);
}

impl Baseline {
    /// Call this after a restore. `has_entered` says that some of the nodes have just entered the tree.
    pub fn note_joints(&self, has_entered: bool) {
        for known in &self.joints {
            let node = self.components[known.component as usize].node();
            let Some(joint) = node.and_then(|node| node.get_node_or_null(&known.path)) else {
                continue;
            };
            runtime().capture.joints.with(|due| {
                if has_entered || due.contains_key(&joint.instance_id()) {
                    due.insert(joint.instance_id(), Some(known.pose.clone()));
                }
            });
        }
    }
}

/// Call this once every actor of an operation is in its place.
pub fn connect_joints() {
    for (joint, pose) in runtime().capture.joints.take() {
        let Some(joint) = engine::node(joint).filter(is_joint).filter(engine::in_tree) else {
            continue;
        };
        let paths = ends().map(|end| path_of(&joint, end));
        // A joint that the game has given other bodies takes them as they stand.
        let pose = pose.filter(|pose| pose.iter().map(|(path, _)| path).eq(&paths));
        let places = pose.and_then(|pose| first_places(&joint, &pose)).unwrap_or_default();
        bodies::with_nodes_at(&places, || {
            if let Some((end, path)) =
                ends().into_iter().zip(&paths).rfind(|(_, it)| !it.is_empty())
            {
                engine::set(&joint, end, &NodePath::default().to_variant());
                engine::set(&joint, end, &path.to_variant());
            }
        });
    }
}

/// The global transforms that put a joint and its bodies in `pose`, parents first. Empty if they
/// are in it already. A body that is not rigid stays where it is, since it would drag others along.
fn first_places(joint: &Gd<Node>, pose: &Pose) -> Option<Vec<(Gd<Node>, Variant)>> {
    let bodies: Vec<_> = pose
        .iter()
        .filter_map(|(path, relative)| Some((body_at(joint, path)?, relative.as_ref()?)))
        .collect();
    let is_rigid = |body: &Gd<Node>| body.is_a("RigidBody2D") || body.is_a("RigidBody3D");
    let origin = match bodies.iter().find(|(body, _)| !is_rigid(body)) {
        Some((fixed, relative)) => times(&global(fixed), &inverse(relative)?)?,
        None => global(joint),
    };
    let mut places = vec![(joint.clone(), origin.clone())];
    for (body, relative) in bodies.into_iter().filter(|(body, _)| is_rigid(body)) {
        places.push((body, times(&origin, relative)?));
    }
    let is_there = |(node, place): &(Gd<Node>, Variant)| {
        global(node).call(name!("is_equal_approx"), std::slice::from_ref(place)).booleanize()
    };
    places.sort_by_key(|(node, _)| engine::ancestry(node).count());
    Some(if places.iter().all(is_there) { Vec::new() } else { places })
}
