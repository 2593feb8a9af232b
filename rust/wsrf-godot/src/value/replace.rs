//! Points live data at the nodes and objects that have replaced others, in place.

use super::callable::Parts;
use super::identity::LiveKey;
use super::{
    Contents, NodeRef, ObjectRef, Table, Value, Walker, contents, is_container, items, members,
};
use crate::engine::{self, name};
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces nodes in the arrays, dictionaries, script objects and private resources that `live`
/// leads to. Returns a value if the variable that holds `live` must be assigned too.
pub fn replace_nodes(
    live: &Variant,
    successor: &impl Fn(InstanceId) -> Option<InstanceId>,
) -> Option<Variant> {
    replace_within(vec![live.clone()], &|live| replaced(live, successor));
    replaced(live, successor)
}

fn replace_within(mut waiting: Vec<Variant>, replace: &impl Fn(&Variant) -> Option<Variant>) {
    let mut seen = FxHashMap::default();
    while let Some(holder) = waiting.pop() {
        let key = LiveKey::of(&holder).filter(|_| is_container(&holder) || is_scripted(&holder));
        if key.is_none_or(|key| seen.insert(key, holder.clone()).is_some()) {
            continue;
        }
        let old = contents::live_values(&holder, true);
        let new: Vec<_> = old.iter().map(replace).collect();
        let present = new.iter().zip(&old).map(|(new, old)| new.as_ref().unwrap_or(old));
        waiting.extend(present.filter(|value| LiveKey::of(value).is_some()).cloned());
        if new.iter().all(Option::is_none) || contents::is_read_only(&holder) {
            continue;
        }
        if let Ok(object) = holder.try_to::<Gd<RefCounted>>() {
            for (member, new) in members::members_of(&object).iter().zip(new) {
                new.inspect(|new| engine::set(&object, &member.name, new));
            }
        } else {
            holder.call(name!("clear"), &[]);
            items::append(&holder, new.into_iter().zip(old).map(|(new, old)| new.unwrap_or(old)));
        }
    }
}

/// What a reload or a respawn has replaced in this frame.
#[derive(Default)]
pub struct Moves {
    /// Each old instance is held, so that its address cannot come to mean another.
    objects: FxHashMap<LiveKey, (Variant, ObjectRef)>,
    /// Objects that may still point at old instances or nodes.
    stale: Vec<ObjectRef>,
}

fn with_moves(work: impl FnOnce(&mut Moves)) {
    let start = || {
        Callable::from_fn("WSRF", |_| {
            repair_stale_objects();
            runtime().value.moves.take();
        })
        .call_deferred(&[]);
        Moves::default()
    };
    runtime().value.moves.with(|moves| work(moves.get_or_insert_with(start)));
}

/// Notes that `object` has had the instance `old` until now.
pub(super) fn note_move(old: Variant, object: &ObjectRef) {
    if let Some(key) = LiveKey::of(&old) {
        with_moves(|moves| _ = moves.objects.entry(key).or_insert((old, object.clone())));
    }
}

/// Has objects that no state is written to repaired by the next [`repair_stale_objects`].
pub(super) fn note_stale<'a>(objects: impl Iterator<Item = &'a ObjectRef>) {
    objects.for_each(|object| with_moves(|moves| moves.stale.push(object.clone())));
}

/// Points the objects that were noted as stale at the new nodes and the new copies of objects.
pub fn repair_stale_objects() {
    let stale =
        runtime().value.moves.with(|moves| Some(std::mem::take(&mut moves.as_mut()?.stale)));
    let new_copy = |live: &Variant| {
        let key = LiveKey::of(live)?;
        runtime().value.moves.read(|moves| Some(moves.as_ref()?.objects.get(&key)?.1.live()))
    };
    let successor = |freed| NodeRef::former(freed)?.find();
    let all = stale.iter().flatten().map(ObjectRef::live).collect();
    replace_within(all, &|live| new_copy(live).or_else(|| replaced(live, &successor)));
}

/// Notes where the nodes are that play has put into the table's objects, or into new ones in those.
pub(super) fn locate_nodes(table: &Table) {
    let changed = table.rows().iter().filter(|row| !row.contents.matches(&row.object.live()));
    let mut waiting: Vec<_> = changed.map(|row| row.object.clone()).collect();
    let (mut seen, mut nodes) = (FxHashSet::default(), Vec::new());
    while let Some(object) = waiting.pop().filter(|_| seen.len() < super::claims::MAX_OBJECTS) {
        let contents = Contents::read(&object.live(), &mut Walker::deep()).unwrap_or_default();
        for value in &*contents.values {
            value.visit(&mut |value| match value {
                Value::Node(node) => nodes.extend(node.locate().map(|_| node.clone())),
                Value::Object(inner) if inner.row().is_none() && seen.insert(inner.clone()) => {
                    waiting.push(inner.clone())
                }
                _ => {}
            });
        }
    }
    table.located.replace(nodes);
}

fn is_scripted(live: &Variant) -> bool {
    live.try_to::<Gd<RefCounted>>().is_ok_and(|it| engine::reflect::script_of(&it).is_some())
}

fn replaced(
    live: &Variant,
    successor: &impl Fn(InstanceId) -> Option<InstanceId>,
) -> Option<Variant> {
    let node = |id: Option<InstanceId>| Some(engine::node(successor(id?)?)?.to_variant());
    let target = match live.get_type() {
        VariantType::OBJECT => return node(live.object_id_unchecked()),
        VariantType::CALLABLE => live.to::<Callable>().object_id(),
        VariantType::SIGNAL => live.to::<Signal>().object_id(),
        _ => return None,
    };
    let target = node(target)?;
    Some(Parts { target, ..Parts::of(live)? }.build(live.get_type() == VariantType::SIGNAL))
}
