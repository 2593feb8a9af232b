//! The entries for an actor's own parent, name and place among its siblings.

use super::{NAME, ORDER, PARENT, is_structure, plain_value, structure};
use crate::engine::{self, Diagnostics};
use crate::refs::address;
use crate::save::resources;
use crate::world::{self, Anchor, FirstBaseline, Place};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::address::{BASE, NodeAddress, NodeBase};
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::{ContainerId, StableId};

const SCENE: &str = "@scene";
const HOME: &str = "@home";
const HOME_NAME: &str = "@home_name";
/// Play has taken the actor from its parent, which costs a node its owner.
const UNOWNED: &str = "@unowned";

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
    if first.is_some_and(|first| first.owner.is_some()) && place.owner.is_none() {
        entries.push(structure(".", UNOWNED, &true.to_variant()));
    }
    if first.is_none_or(|first| first.rank != place.rank) {
        entries.push(structure(".", ORDER, &place.rank.to_variant()));
    }
}

/// The entries from which an actor of a first wave is made, if the next such wave is smaller.
pub fn member_of_wave(file: &str, home: &Place) -> Option<Vec<Entry>> {
    let (scene, NodeAddress { base, path }) =
        (resources::name_of(file).ok()?, home.parent.address.as_ref()?);
    let tokens = [
        (SCENE, Token::Shared { uid: scene.uid, path: &scene.path }),
        (HOME, Token::Node { base: *base, path }),
    ];
    let entries = tokens.map(|(name, token)| {
        let mut value = Vec::new();
        token.write(&mut value);
        Entry { value, ..structure(".", name, &Variant::nil()) }
    });
    let name = engine::own_name(&home.name).map(|it| structure(".", HOME_NAME, &it.to_variant()));
    Some(entries.into_iter().chain(name).collect())
}

/// Whether it is one of the entries of [`member_of_wave`] that say where the actor was spawned.
pub fn tells_home(entry: &Entry) -> bool {
    is_structure(&entry.address) && [HOME, HOME_NAME].contains(&&*entry.address.property)
}

/// The scene that [`member_of_wave`] has named, if it is that of an actor.
pub fn scene_of_member(entries: &[Entry]) -> Option<String> {
    let entry =
        entries.iter().find(|it| is_structure(&it.address) && &*it.address.property == SCENE)?;
    let Ok(Token::Shared { uid, path }) = Token::read(&mut &entry.value[..]) else {
        return None;
    };
    resources::resolve(uid, path).ok().filter(|path| crate::actor::implicit::can_be_spawned(path))
}

/// As [`read_place`], for an actor that has no baseline to tell the rest.
pub fn read_place_to_spawn(entries: &[Entry], container: ContainerId) -> SavedPlace {
    let of_home = [(HOME, PARENT), (HOME_NAME, NAME)].into_iter().filter_map(|(own, usual)| {
        let entry =
            entries.iter().find(|it| is_structure(&it.address) && &*it.address.property == own)?;
        Some(Entry { value: entry.value.clone(), ..structure(".", usual, &Variant::nil()) })
    });
    read_place(&Vec::from_iter(of_home.chain(entries.iter().cloned())), container)
}

/// The actor that the saved one lies inside, if this is the entry of its parent.
pub fn outer_actor(entry: &Entry) -> Option<StableId> {
    let is_parent = is_structure(&entry.address) && &*entry.address.property == PARENT;
    match Token::read(&mut &entry.value[..]) {
        Ok(Token::Node { base, .. }) if is_parent => base.actor(),
        _ => None,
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
                let anchor = node
                    .filter(|it| !crate::actor::implicit::ignored::has(it))
                    .map(|node| world::with(|world| Anchor::of(world, &node)));
                let actor = place.outer.filter(|_| path == BASE).map(|id| id.to_string());
                let is_global = container == ContainerId::tree_root();
                // The actor around it may be outside the level until the same load puts it back.
                let belongs_here = |outer| {
                    world::with(|world| {
                        let record = world.records.find(outer).and_then(|it| world.records.get(it));
                        record.is_some_and(|it| it.container() == container)
                    })
                };
                let is_here = is_global || place.outer.is_some_and(belongs_here);
                let anchor = anchor.filter(|anchor| is_here || anchor.container == Some(container));
                // It gets its place once the level has entered.
                if is_global
                    && anchor.is_none()
                    && world::with(|world| {
                        world
                            .containers
                            .all_saved()
                            .any(|(id, it)| it.is_current_scene && !world.records.is_loaded(id))
                    })
                {
                    continue;
                }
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

/// The record, and those of the actors that an import has it in, for as long as that has not been read.
pub fn with_saved_carriers(
    world: &world::World,
    key: wsrf_core::Key,
) -> impl Iterator<Item = wsrf_core::Key> {
    // An edited save may have them in a ring.
    const MOST: usize = 32;
    std::iter::successors(Some(key), |&it| saved_carrier(world, it)).take(MOST)
}

fn saved_carrier(world: &world::World, key: wsrf_core::Key) -> Option<wsrf_core::Key> {
    let entries = world.records.get(key)?.data.saved()?.state.iter();
    world.records.find(entries.filter(|it| &*it.address.component == ".").find_map(outer_actor)?)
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
    let SavedPlace { parent, name, rank, outer, .. } = read_place(entries, container);
    let home = first_baseline
        .home
        .as_ref()
        .filter(|_| parent.is_some() || name.is_some() || rank.is_some())?;
    // An actor that carried it may have died, or been removed by a reset, which is no fault.
    let is_removed = outer.is_some_and(|it| {
        let is_living = |key| world::is(key, |it| it.has_node());
        !world::with(|world| world.records.find(it)).is_some_and(is_living)
    });
    let lost = |path: &String| {
        if !is_removed {
            diagnostics.warn(format!(
                "its saved parent \"{path}\" does not exist, so it stays under its own"
            ))
        }
    };
    Some(Place {
        parent: parent
            .and_then(|parent| parent.inspect_err(lost).ok())
            .unwrap_or(home.parent.clone()),
        owner: home.owner.clone().filter(|_| super::value_of(entries, UNOWNED).is_none()),
        name: name.unwrap_or(home.name.clone()),
        rank: rank.unwrap_or(home.rank),
    })
}
