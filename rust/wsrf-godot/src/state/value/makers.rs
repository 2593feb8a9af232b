//! Notes which objects an actor has made itself.
//!
//! By the time of the baseline, others may point at them too, and nothing would tell who had them
//! first. So an actor is looked at as it enters the tree and after its `_ready`: what nobody else
//! holds then is its own.

use super::identity::{LiveKey, ObjectRef, Owner, count_holders};
use super::{contents, members, outside, table};
use crate::engine::{self, Birth, marker_index, variables};
use crate::runtime::runtime;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many values are looked at. An object that is missed counts as shared if others point at it.
const MAX_LOOKED_AT: usize = 1024;

/// Lets go of what was noted for an actor.
pub fn forget(actor: InstanceId) {
    drop(runtime().value.made.with(|made| made.remove(&actor)));
}

/// The actor's own node and those of its children whose variables can hold an object.
pub fn holders_in(actor: &Gd<Node>) -> SmallVec<[Gd<Node>; 2]> {
    let scripted = |actor: engine::raw::Living| {
        let nodes = actor.children().into_iter().chain([actor]);
        nodes.filter(|it| it.script().is_some()).map(|it| it.node()).collect()
    };
    let mut nodes: SmallVec<_> = engine::raw::look(actor, scripted).unwrap_or_default();
    nodes.retain(|node| {
        variables::of(node).is_some_and(|all| !all.holding.is_empty())
            && (node == actor || !marker_index::ACTORS.has(node))
    });
    nodes
}

struct Seen {
    live: Variant,
    /// How many of the actor's own variables and elements hold it.
    holders: u32,
    inner: SmallVec<[usize; 2]>,
    is_shared: bool,
}

/// Makes the actor the maker of what only these nodes hold.
pub fn note(actor: InstanceId, nodes: &[Gd<Node>]) {
    let Some(mut seen) = nodes.iter().any(|it| has_unknown(actor, it)).then(|| look_at(nodes))
    else {
        return;
    };
    // Nothing counts the holders of a data node, but before any `_ready` no other can have a new one.
    let is_entering = engine::node(actor).is_some_and(|it| !engine::raw::is_ready(&it));
    let is_shared = |at: &usize| match seen[*at].live.object_id_unchecked() {
        Some(id) if !id.is_ref_counted() => !is_entering || Birth::of(id) < Birth::of(actor),
        _ => count_holders(&seen[*at].live) > seen[*at].holders,
    };
    let mut shared: Vec<_> = (0..seen.len()).filter(is_shared).collect();
    while let Some(at) = shared.pop() {
        if !std::mem::replace(&mut seen[at].is_shared, true) {
            shared.extend(&seen[at].inner);
        }
    }
    let own = seen.iter().filter(|it| !it.is_shared).filter_map(|it| ObjectRef::of(&it.live));
    let own: Vec<_> = own.filter(|object| !table::is_spoken_for(object)).collect();
    own.iter().for_each(|object| object.set_owner(Owner::Maker(actor)));
    if !own.is_empty() {
        runtime().value.made.with(|made| made.entry(actor).or_default().extend(own));
    }
}

/// False if each object that the node holds is spoken for, and holds no other.
fn has_unknown(actor: InstanceId, node: &Gd<Node>) -> bool {
    let is_settled = |it: ObjectRef| {
        table::is_spoken_for(&it) || matches!(it.owner(), Owner::Maker(maker) if maker == actor)
    };
    const FEW_ITEMS: usize = 32;
    let is_known = |live: &Variant| {
        let is_flat = || {
            super::with_items(live, |mut all| {
                all.len() <= FEW_ITEMS && all.all(|it| LiveKey::of(it).is_none())
            })
        };
        match LiveKey::of(live) {
            None => true,
            Some(LiveKey::Object(_)) => false,
            Some(_) => is_flat() && ObjectRef::find(live).is_some_and(is_settled),
        }
    };
    variables::of(node).is_some_and(|all| {
        engine::internals::with_variables(node.instance_id_unchecked(), |slots| {
            !all.holding.iter().all(|(_, access)| access.slot_in(slots).is_some_and(is_known))
        })
    })
}

fn look_at(nodes: &[Gd<Node>]) -> Vec<Seen> {
    let (mut seen, mut positions) = (Vec::<Seen>::new(), FxHashMap::default());
    let mut add = |seen: &mut Vec<Seen>, live: Variant| {
        let key = LiveKey::of(&live).filter(|_| !members::has_path(&live))?;
        let at = *positions.entry(key).or_insert(seen.len());
        if at == seen.len() {
            seen.push(Seen { live, holders: 0, inner: SmallVec::new(), is_shared: false });
        }
        seen[at].holders += 1;
        Some(at)
    };
    for (_, live) in nodes.iter().filter(|node| node.is_instance_valid()).flat_map(outside::held_by)
    {
        add(&mut seen, live);
    }
    let (mut next, mut left) = (0, MAX_LOOKED_AT);
    while let Some(live) = seen.get(next).map(|it| it.live.clone()) {
        let is_container = super::is_container(&live);
        let size = if is_container { super::len_of(&live) } else { 8 };
        if (1..=left).contains(&size) && !contents::is_read_only(&live) {
            left -= size;
            let is_object = |it: &&Variant| LiveKey::of(it).is_some();
            let inner = match is_container {
                true => {
                    super::with_items(&live, |items| items.filter(is_object).cloned().collect())
                }
                false => contents::live_values(&live, true),
            };
            seen[next].inner = inner.into_iter().filter_map(|live| add(&mut seen, live)).collect();
        }
        next += 1;
    }
    seen
}
