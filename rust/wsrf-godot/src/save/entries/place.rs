//! The entries for an actor's own parent, name and place among its siblings.

use super::{NAME, ORDER, PARENT, is_structure, plain_value, structure};
use crate::engine::{self, Diagnostics};
use crate::refs::address;
use crate::world::{self, Anchor, FirstBaseline, Place};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::address::{BASE, NodeAddress, NodeBase};
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::{ContainerId, StableId};

/// Adds what differs from `first`, or all if there is none.
pub(super) fn write_place(place: &Place, first: Option<&Place>, entries: &mut Vec<Entry>) {
    if first.is_none_or(|first| first.parent.id() != place.parent.id())
        && let Some(NodeAddress { base, path }) = &place.parent.address
    {
        let mut value = Vec::new();
        Token::Node { base: *base, path }.write(&mut value);
        entries.push(Entry { value, ..structure(".", PARENT, &Variant::nil()) });
    }
    if first.is_none_or(|first| first.name != place.name) && engine::own_name(&place.name).is_some()
    {
        entries.push(structure(".", NAME, &place.name.to_variant()));
    }
    if first.is_none_or(|first| first.rank != place.rank) {
        entries.push(structure(".", ORDER, &place.rank.to_variant()));
    }
}

/// The actor's own parent, name and order, as far as the entries tell them.
#[derive(Default)]
pub struct SavedPlace {
    /// `Err` with its path if it is not there.
    pub parent: Option<Result<Rc<Anchor>, String>>,
    /// The actor that the parent is, or is inside of.
    pub outer: Option<StableId>,
    pub name: Option<StringName>,
    rank: Option<f64>,
}

pub fn read_place(entries: &[Entry], container: ContainerId) -> SavedPlace {
    let mut place = SavedPlace::default();
    for entry in entries
        .iter()
        .filter(|entry| is_structure(&entry.address) && &*entry.address.component == ".")
    {
        let value = plain_value(entry).unwrap_or_default();
        match (&*entry.address.property, &engine::texts(&value)[..]) {
            (PARENT, texts) => {
                let Some((base, path, node)) = find_parent(entry, texts, container) else {
                    continue;
                };
                place.outer = base.actor();
                let anchor = node.map(|node| world::with(|world| Anchor::of(world, &node)));
                let actor = place.outer.filter(|_| path == BASE).map(|id| id.to_string());
                let anchor = anchor.filter(|anchor| anchor.container == Some(container));
                place.parent = Some(
                    anchor.ok_or(actor.unwrap_or_else(|| wsrf_core::address::readable(&path))),
                );
            }
            (NAME, [name]) if !name.is_empty() => place.name = Some(name.as_str().into()),
            (ORDER, _) => place.rank = value.try_to().ok(),
            _ => {}
        }
    }
    place
}

/// The base and the path of the saved parent, and its node if that is there.
fn find_parent(
    entry: &Entry,
    texts: &[String],
    container: ContainerId,
) -> Option<(NodeBase, String, Option<Gd<Node>>)> {
    let base_node = |base| world::with(|world| address::base_node(world, base));
    if let Ok(Token::Node { base, path }) = Token::read(&mut &entry.value[..]) {
        return Some((
            base,
            path.into(),
            base_node(base).and_then(|it| address::follow(&it, path)),
        ));
    }
    // Formats 1 and 2 have two texts, and a path with the very names that the engine made up.
    let [actor, path] = texts else {
        return None;
    };
    let base = actor.parse().map_or(NodeBase::of_container(container), NodeBase::of_actor);
    let path = if path.is_empty() { BASE } else { path };
    let node = base_node(base).filter(|_| wsrf_core::address::steps(path).is_some());
    Some((base, path.into(), node.and_then(|it| it.get_node_or_null(path))))
}

/// The place that the entries give an actor. `None` if that is its first baseline's.
pub(super) fn read_state(
    entries: &[Entry],
    first_baseline: &FirstBaseline,
    container: ContainerId,
    diagnostics: &mut Diagnostics,
) -> Option<Place> {
    let SavedPlace { parent, name, rank, .. } = read_place(entries, container);
    let home = first_baseline
        .home
        .as_ref()
        .filter(|_| parent.is_some() || name.is_some() || rank.is_some())?;
    let lost = |path: &String| {
        diagnostics
            .warn(format!("its saved parent \"{path}\" does not exist, so it stays under its own"))
    };
    Some(Place {
        parent: parent
            .and_then(|parent| parent.inspect_err(lost).ok())
            .unwrap_or(home.parent.clone()),
        owner: home.owner.clone(),
        name: name.unwrap_or(home.name.clone()),
        rank: rank.unwrap_or(home.rank),
    })
}
