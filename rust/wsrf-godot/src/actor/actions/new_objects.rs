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
        let add = |values: &[Variant], waiting: &mut Vec<Variant>| {
            waiting.extend(values.iter().filter(|it| may_lead_to_one(it)).cloned())
        };
        let enter = |host, waiting: &mut Vec<Variant>| {
            internals::with_variables(host, |all| add(all, waiting))
        };
        for &host in hosts {
            enter(host, &mut waiting);
            while let Some(live) = waiting.pop() {
                match LiveKey::of(&live).filter(|&key| self.seen.insert(key)) {
                    Some(LiveKey::Object(object)) => {
                        self.actors.insert(object, actor);
                        enter(object, &mut waiting);
                    }
                    Some(_) => value::with_rows(&live, |rows| {
                        rows.iter().for_each(|row| add(row, &mut waiting))
                    }),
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

fn may_lead_to_one(live: &Variant) -> bool {
    let owner = || ObjectRef::find(live).map(|it| it.owner()).unwrap_or_default();
    match LiveKey::of(live) {
        Some(LiveKey::Object(_)) => matches!(owner(), Owner::Nobody | Owner::OlderActor),
        Some(LiveKey::Container(_)) => !matches!(owner(), Owner::Outside),
        None => false,
    }
}
