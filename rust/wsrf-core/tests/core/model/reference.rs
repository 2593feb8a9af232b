//! The rules as the manual words them: one map, with no index and no flag.

use super::cast::{AUTHORED, Part};
use super::{Facts, Reset};
use crate::support::{NAMED, PLACED};
use std::collections::{BTreeMap, BTreeSet};
use wsrf_core::{Mode, Outcome, Presence, RuntimeBehavior, StableId};

#[derive(Clone, Copy)]
struct Actor {
    level: u32,
    part: Part,
    facts: Facts,
}

impl Actor {
    fn lasts(&self) -> bool {
        matches!(self.part.mode, Mode::Persistent | Mode::OneShot) || self.facts.consumed
    }

    fn come_back(&mut self) {
        if self.part.is_recreated() && !self.lasts() && !self.facts.dead {
            self.facts.value = 0;
        }
    }

    fn does(&self, behavior: RuntimeBehavior) -> bool {
        self.part.origin != PLACED && self.part.runtime == behavior
    }

    fn is_covered(&self, checkpoint: bool) -> bool {
        self.lasts() || (checkpoint && !self.does(RuntimeBehavior::Ignore))
    }

    fn answers(&self, reset: &Reset) -> bool {
        let within = |region| format!("{}.", self.part.region).starts_with(&format!("{region}."));
        !self.lasts()
            && !self.does(RuntimeBehavior::Ignore)
            && self.part.triggers.contains(&reset.reason)
            && reset.region.is_none_or(within)
            && reset.level.is_none_or(|level| level == self.level)
    }
}

pub struct Save {
    checkpoint: bool,
    actors: BTreeMap<StableId, Actor>,
}

#[derive(Default)]
pub struct Reference {
    actors: BTreeMap<StableId, Actor>,
    loaded: BTreeSet<u32>,
    visited: BTreeSet<u32>,
}

impl Reference {
    pub fn is_loaded(&self, level: u32) -> bool {
        self.loaded.contains(&level)
    }

    pub fn load(&mut self, level: u32) {
        self.loaded.insert(level);
        self.visited.insert(level);
        for &part in AUTHORED {
            self.spawn(part.id(level, 0), level, part);
        }
        self.actors.values_mut().filter(|actor| actor.level == level).for_each(Actor::come_back);
        self.carry_out_resets();
    }

    pub fn unload(&mut self, level: u32) {
        self.loaded.remove(&level);
        let stays = |actor: &Actor| actor.part.origin == PLACED || actor.lasts();
        (self.actors).retain(|_, actor| actor.level != level || stays(actor));
    }

    pub fn spawn(&mut self, id: StableId, level: u32, part: Part) {
        let facts = Facts::default();
        self.actors.entry(id).or_insert(Actor { level, part, facts });
    }

    pub fn change(&mut self, id: StableId, value: u8) {
        self.actors.get_mut(&id).unwrap().facts.value = value;
    }

    pub fn consume(&mut self, id: StableId) -> bool {
        let actor = self.actors.get_mut(&id).unwrap();
        actor.facts.consumed = matches!(actor.part.mode, Mode::OneShot | Mode::UntilDestroyed);
        actor.facts.consumed
    }

    pub fn kill(&mut self, id: StableId) {
        self.consume(id);
        let actor = self.actors.get_mut(&id).unwrap();
        actor.facts.dead = true;
        if !(actor.part.origin == PLACED || (actor.part.origin == NAMED && actor.lasts())) {
            self.actors.remove(&id);
        }
    }

    pub fn reset(&mut self, reset: &Reset) -> Vec<(StableId, Outcome)> {
        let mut outcomes = Vec::new();
        for (&id, actor) in self.actors.iter_mut().filter(|(_, a)| a.answers(reset)) {
            outcomes.push(match () {
                _ if actor.does(RuntimeBehavior::Preserve) => (id, Outcome::Skipped),
                _ if !self.loaded.contains(&actor.level) => (id, Outcome::PendingRestore),
                _ if actor.does(RuntimeBehavior::Remove) => (id, Outcome::Removed),
                _ if actor.facts.dead => (id, Outcome::Respawned),
                _ => (id, Outcome::Restored),
            });
            actor.facts.pending = !actor.does(RuntimeBehavior::Preserve);
        }
        outcomes.sort_by_key(|(id, _)| (self.actors[id].part.priority, *id));
        self.carry_out_resets();
        outcomes
    }

    pub fn save(&self, checkpoint: bool) -> Save {
        let mut actors = self.actors.clone();
        actors.retain(|_, actor| actor.is_covered(checkpoint));
        Save { checkpoint, actors }
    }

    pub fn import(&mut self, save: &Save) {
        self.actors.retain(|_, actor| {
            if !actor.is_covered(save.checkpoint) {
                return true;
            }
            actor.facts = Facts::default();
            actor.part.origin == PLACED && self.visited.contains(&actor.level)
        });
        for (&id, &(mut actor)) in &save.actors {
            if self.loaded.contains(&actor.level) {
                actor.come_back();
            }
            self.actors.insert(id, actor);
        }
        self.carry_out_resets();
    }

    pub fn nodes(&self) -> Vec<(StableId, u8)> {
        let records = self.records().into_iter();
        let loaded = records.filter(|(_, presence, _)| *presence == Presence::Loaded);
        loaded.map(|(id, _, facts)| (id, facts.value)).collect()
    }

    pub fn records(&self) -> Vec<(StableId, Presence, Facts)> {
        let presence = |actor: &Actor| match (self.is_loaded(actor.level), actor.facts.dead) {
            (false, _) => Presence::StreamedOut,
            (true, true) => Presence::Destroyed,
            (true, false) => Presence::Loaded,
        };
        let actors = self.actors.iter();
        actors.map(|(&id, a)| (id, presence(a), a.facts)).collect()
    }

    fn carry_out_resets(&mut self) {
        self.actors.retain(|_, actor| {
            let due = actor.facts.pending && self.loaded.contains(&actor.level);
            if due {
                actor.facts = Facts::default();
            }
            !(due && actor.does(RuntimeBehavior::Remove))
        });
    }
}
