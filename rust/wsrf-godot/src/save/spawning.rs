//! Says where an actor is made whose save has not been read yet, since that needs its nodes.

use super::entries::{self, SavedPlace};
use crate::actor::added::variables;
use crate::actor::apply::{Failure, Obstacle};
use crate::engine::{self, name};
use crate::refs::NodeRef;
use crate::state::capture;
use crate::world::{self, Anchor, Place};
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::{ContainerId, Key, Target};

/// `look` must not run game code, nor ask for the records.
fn with_saved<T: Default>(key: Key, target: Target, look: impl FnOnce(&Vec<Entry>) -> T) -> T {
    let found = world::data(key, |data| {
        data.saved().map(|it| look(if target == Target::Stored { &it.state } else { &it.baseline }))
    });
    found.flatten().unwrap_or_default()
}

pub(super) fn saved_entries(key: Key, target: Target) -> Vec<Entry> {
    with_saved(key, target, Vec::clone)
}

fn root_of(container: ContainerId) -> Option<Rc<Anchor>> {
    world::with(|world| Some(Anchor::of(world, &engine::node(world.containers.root(container)?)?)))
}

fn outer_of(place: &SavedPlace) -> Option<Key> {
    world::with(|world| world.records.find(place.outer?))
}

/// If the saved parent is inside an actor that `is_coming`, the level's root stands in for it until
/// the actor gets its state. Any other parent that is not there gives its path.
fn parent_for(
    place: &SavedPlace,
    container: ContainerId,
    is_coming: impl FnOnce(Key) -> bool,
) -> Option<Result<Rc<Anchor>, String>> {
    let parent = place.parent.clone()?;
    let node = parent.as_ref().ok().and_then(|it| world::with(|world| it.node(world)));
    if !node.is_some_and(|it| it.is_inside_tree()) && outer_of(place).is_some_and(is_coming) {
        return root_of(container).map(Ok);
    }
    Some(parent)
}

/// The actor's `home` under the parent that a save names.
pub fn unread_place(key: Key, target: Target, home: &Place) -> Option<Place> {
    let container = world::record(key, |it| it.data.is_saved_elsewhere().then(|| it.container()))??;
    let saved = entries::read_place(&saved_entries(key, target), container);
    let parent = parent_for(&saved, container, |outer| world::is(outer, |it| !it.is_destroyed()));
    Some(Place { parent: parent?.ok()?, owner: None, ..home.clone() })
}

/// Where to make a runtime actor that only a save knows.
pub fn place_to_spawn(
    key: Key,
    target: Target,
    is_coming: impl FnOnce(Key) -> bool,
) -> Result<Place, Obstacle> {
    let container = world::record(key, |record| record.container()).ok_or(Obstacle::Inside)?;
    let mut list = saved_entries(key, target);
    if target == Target::Baseline {
        // Only its state says where one of a first wave was spawned.
        list.extend(saved_entries(key, Target::Stored).into_iter().filter(entries::tells_home));
    }
    let saved = entries::read_place_to_spawn(&list, container);
    let parent = parent_for(&saved, container, is_coming).or_else(|| root_of(container).map(Ok));
    let is_inside_dead = outer_of(&saved).is_some_and(|it| world::is(it, |it| it.is_destroyed()));
    let parent = parent.ok_or(Obstacle::Inside)?.map_err(|path| {
        if is_inside_dead { Obstacle::Inside } else { Failure::SavedParentMissing(path).into() }
    })?;
    let name = saved.name.unwrap_or_else(|| "@".into());
    Ok(Place { parent, owner: None, name, rank: f64::MAX })
}

/// The entry's value, if it can be had without the actor's baseline.
fn lone_value(entry: &Entry) -> Option<Variant> {
    match Token::read(&mut &entry.value[..]).ok()? {
        Token::Shared { uid, path } => Some(super::resources::find(uid, path)?.to_variant()),
        Token::Node { base, path } => {
            let address = NodeAddress { base, path: path.into() };
            Some(engine::node(NodeRef::from_save(address).find()?)?.to_variant())
        }
        _ => entries::plain_value(entry),
    }
}

fn is_placement(entry: &&Entry) -> bool {
    let address = &entry.address;
    &*address.component == "."
        && &*address.capturer == capture::SPATIAL
        && ["transform", "position", "rotation", "scale", "skew"].contains(&&*address.property)
}

/// Gives such an actor its id, its transform and what its spawner gave it, which its `_ready` may need.
pub fn prepare_spawn(key: Key, target: Target, node: &Gd<Node>) {
    super::added::make_parts_when_ready(key, node);
    let wsrf_id = world::data(key, |data| Some(data.extra()?.wsrf_id.clone())).flatten();
    if let Some(wsrf_id) = wsrf_id.filter(|id| !id.is_empty() && !id.starts_with('@')) {
        node.clone().set_meta(name!("wsrf_id"), &wsrf_id.to_variant());
    }
    for variable in variables::given(key) {
        let name = variable.to_string();
        let is_its = |Entry { address, .. }: &&Entry| {
            [&*address.component, &*address.capturer, &*address.property]
                == [".", capture::SCRIPT, &name]
        };
        let entry = with_saved(key, Target::Baseline, |all| all.iter().find(is_its).cloned());
        variables::fill_in(node, &variable, || lone_value(&entry?));
    }
    // A set-up that moves the actor does that again, from where it began.
    let is_moved_again = with_saved(key, Target::Stored, |it| entries::has_late_set_up(it));
    let target = if is_moved_again { Target::Baseline } else { target };
    let placement = |all: &Vec<Entry>| Vec::from_iter(all.iter().filter(is_placement).cloned());
    for entry in with_saved(key, target, placement) {
        let property = StringName::from(&*entry.address.property);
        let fits = |value: &Variant| value.get_type() == engine::get(node, &property).get_type();
        if let Some(value) = entries::plain_value(&entry).filter(fits) {
            engine::set(node, &property, &value);
        }
    }
}
