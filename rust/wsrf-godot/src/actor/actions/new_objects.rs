//! Finds the objects that play has given an actor, such as a poison in its list of effects. No
//! baseline has them, yet they can wait like any other.

use crate::engine::{internals, signals};
use crate::state::value::identity::Owner;
use crate::state::value::{self, LiveKey, ObjectRef, outside};
use crate::world;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wsrf_core::Key;

#[derive(Default)]
pub struct NewObjects {
    actors: FxHashMap<InstanceId, Key>,
    seen: FxHashSet<LiveKey>,
}

impl NewObjects {
    /// Adds those that the variables of the actor's `hosts` lead to.
    pub fn add(&mut self, actor: Key, hosts: &[InstanceId]) {
        let mut waiting = Vec::new();
        let add = |values: internals::Items, waiting: &mut Vec<Variant>| {
            waiting.extend(values.filter(|it| may_lead_to_one(it)).cloned())
        };
        let enter = |host, waiting: &mut Vec<Variant>| {
            internals::with_variables(host, |all| add(internals::Items::Row(all.iter()), waiting))
        };
        for &host in hosts {
            enter(host, &mut waiting);
            while let Some(live) = waiting.pop() {
                match LiveKey::of(&live).filter(|&key| self.seen.insert(key)) {
                    Some(LiveKey::Object(object)) => {
                        self.actors.insert(object, actor);
                        enter(object, &mut waiting);
                    }
                    Some(_) => value::with_items(&live, |items| add(items, &mut waiting)),
                    None => {}
                }
            }
        }
    }

    /// The states of their waiting functions, each with its actor and its object.
    pub fn coroutines(&self) -> impl Iterator<Item = (Key, InstanceId, InstanceId)> {
        let states = self
            .actors
            .keys()
            .flat_map(|&host| internals::coroutines(host).into_iter().map(move |it| (host, it)));
        states.filter_map(|(host, state)| Some((self.actor_of(host)?, host, state)))
    }

    /// What an autoload or a level holds too goes on, whatever becomes of the actor.
    pub fn actor_of(&self, object: InstanceId) -> Option<Key> {
        let actor = *self.actors.get(&object)?;
        let is_file = value::path_of(&signals::object(object)?.to_variant()).is_some();
        (!is_file
            && outside::name_of(LiveKey::Object(object), world::actor(actor).as_ref()).is_none())
        .then_some(actor)
    }
}

/// A small container is looked into at once, which costs less than finding out whose it is.
fn may_hold_one(container: &Variant) -> bool {
    const FEW_ITEMS: usize = 16;
    value::with_items(container, |mut items| {
        items.len() > FEW_ITEMS || items.any(|it| LiveKey::of(it).is_some())
    })
}

fn may_lead_to_one(live: &Variant) -> bool {
    let owner = || ObjectRef::find(live).map(|it| it.owner()).unwrap_or_default();
    match LiveKey::of(live) {
        Some(LiveKey::Object(_)) => matches!(owner(), Owner::Nobody | Owner::OlderActor),
        Some(LiveKey::Container(_)) => may_hold_one(live) && !matches!(owner(), Owner::Outside),
        None => false,
    }
}
