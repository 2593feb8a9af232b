//! Which node or object has taken the place of which.
//!
//! That is remembered until the end of the frame, or until [`super::holders`] has read every holder.

use super::rewrite::{Follows, Rewriter};
use super::{NodeRef, holders, node_ref};
use crate::engine;
use crate::runtime::runtime;
use crate::state::value::{LiveKey, ObjectRef};
use godot::classes::Node;
use godot::obj::Gd;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Successors {
    nodes: engine::IdMap<InstanceId>,
    /// Each old instance is held, so that its address cannot come to mean another.
    objects: FxHashMap<LiveKey, (Variant, ObjectRef)>,
    /// The variables that pointed at a replaced node in their own actor's baseline, with its successor.
    stale_variables: Vec<(node_ref::Holder, InstanceId)>,
    /// Objects that no state is written to, and that may still point at what has been replaced.
    stale_objects: Vec<ObjectRef>,
    is_end_scheduled: bool,
}

fn note(work: impl FnOnce(&mut Successors)) {
    runtime().refs.successors.with(|all| {
        work(all);
        if !std::mem::replace(&mut all.is_end_scheduled, true) {
            engine::defer(end_frame);
        }
    });
}

fn end_frame() {
    rewrite_stale_objects();
    let objects = runtime().refs.successors.with(|all| {
        all.is_end_scheduled = false;
        std::mem::take(&mut all.objects)
    });
    drop(objects);
    if holders::is_done() {
        forget_nodes();
    }
}

/// Call once no holder is left that has not been read.
pub(super) fn forget_nodes() {
    runtime().refs.successors.with(|all| {
        if all.stale_variables.is_empty() && !all.is_end_scheduled {
            all.nodes = Default::default();
        }
    });
}

/// `new` has taken the place of `old`.
pub fn note_node(old: InstanceId, new: InstanceId) {
    if old != new {
        let holders = node_ref::turn(old, new);
        note(|all| {
            all.nodes.insert(old, new);
            // A level that was kept off the tree may come back in place of its copy.
            all.nodes.remove(&new);
            all.stale_variables.extend(holders.into_iter().map(|holder| (holder, new)));
        });
    }
}

/// As [`note_node`], and the variables of `holders` follow at once. Runs game code.
pub fn replace_in(holders: &[Gd<Node>], old: InstanceId, new: InstanceId) {
    note_node(old, new);
    let mut rewriter = Rewriter::new(Follows::Nodes);
    holders.iter().filter(|it| it.is_instance_valid()).for_each(|it| rewriter.rewrite_node(it));
}

/// `object` has had the instance `old` until now.
pub fn note_object(old: Variant, object: &ObjectRef) {
    if let Some(key) = LiveKey::of(&old) {
        note(|all| _ = all.objects.entry(key).or_insert((old, object.clone())));
    }
}

/// Has these objects rewritten by the next [`rewrite_stale_objects`].
pub fn note_stale<'a>(objects: impl Iterator<Item = &'a ObjectRef>) {
    for object in objects {
        note(|all| all.stale_objects.push(object.clone()));
    }
}

/// The node that stands for `old` now. It may have been replaced several times.
pub(super) fn of_node(old: InstanceId) -> Option<InstanceId> {
    let noted = runtime().refs.successors.read(|all| {
        let next = |node: &InstanceId| all.nodes.get(node).copied();
        std::iter::successors(next(&old), next).last()
    });
    // A node that is no actor's component is found only by its address.
    noted.or_else(|| NodeRef::former(old)?.find())
}

pub(super) fn of_object(old: LiveKey) -> Option<Variant> {
    runtime().refs.successors.read(|all| Some(all.objects.get(&old)?.1.live()))
}

/// Runs game code.
pub fn rewrite_stale_objects() {
    let stale = runtime().refs.successors.with(|all| std::mem::take(&mut all.stale_objects));
    if stale.is_empty() {
        return;
    }
    let mut rewriter = Rewriter::new(Follows::NodesAndObjects);
    for object in stale {
        rewriter.rewrite_object(object.live());
    }
}

/// Unlike [`holders`], this also follows an actor that has returned with its level. Runs game code.
pub fn rewrite_stale_variables() {
    let stale = runtime().refs.successors.with(|all| std::mem::take(&mut all.stale_variables));
    let (mut rewriter, mut done) = (Rewriter::new(Follows::Nodes), FxHashSet::default());
    for (holder, new) in stale {
        // An array that points at a thousand actors is gone through once.
        let is_first = done.insert((holder.node, holder.property.clone()));
        let Some(node) = engine::node(holder.node).filter(|_| is_first) else {
            continue;
        };
        let live = engine::variables::read(&node, &holder.property);
        let may_be_node = matches!(live.get_type(), VariantType::NIL | VariantType::OBJECT);
        if holder.missed_it && may_be_node && live.object_id_unchecked().is_none() {
            engine::set(&node, &holder.property, &engine::node(new).to_variant());
        } else {
            rewriter.rewrite_variable(&node.upcast(), &holder.property, live);
        }
    }
}
