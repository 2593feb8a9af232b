//! Points live data at the nodes that have replaced others, in place.

use super::callable::Parts;
use super::identity::LiveKey;
use super::{
    Contents, NodeRef, ObjectRef, Table, Value, Walker, contents, is_container, items, members,
};
use crate::engine::{self, name};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces nodes in the arrays, dictionaries, script objects and private resources that `live`
/// leads to. Returns a value if the variable that holds `live` must be assigned too.
pub fn replace_nodes(
    live: &Variant,
    successor: &impl Fn(InstanceId) -> Option<InstanceId>,
) -> Option<Variant> {
    let (mut waiting, mut seen) = (vec![live.clone()], FxHashMap::default());
    while let Some(holder) = waiting.pop() {
        let key = LiveKey::of(&holder).filter(|_| is_container(&holder) || is_scripted(&holder));
        if key.is_none_or(|key| seen.insert(key, holder.clone()).is_some()) {
            continue;
        }
        let old = contents::live_values(&holder, true);
        let new: Vec<_> = old.iter().map(|value| replaced(value, successor)).collect();
        waiting.extend(old.iter().filter(|value| LiveKey::of(value).is_some()).cloned());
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
    replaced(live, successor)
}

/// Replaces the freed nodes that `objects` lead to with those that a reload has put in their places.
pub(super) fn replace_former_nodes<'a>(objects: impl Iterator<Item = &'a ObjectRef>) {
    let all: VarArray = objects.map(ObjectRef::live).collect();
    if !all.is_empty() {
        replace_nodes(&all.to_variant(), &|freed| NodeRef::former(freed)?.find());
    }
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
