//! Respawns an actor after those that it points at, so that its `_ready` finds them, as it did
//! when the level loaded.

use super::job::Job;

use crate::actor::apply::prebuilt::PrebuiltActors;
use crate::world::{self};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::{Goal, precedence};

impl Job {
    /// The tasks to take first, and in this order. Empty if no respawn needs another.
    pub(super) fn plan_respawns(&mut self) -> Vec<usize> {
        let is_due = |at: &usize| matches!(self.tasks[*at].goal(), Goal::Respawn | Goal::Follow);
        let first_baseline =
            |at: usize| Some((at, world::data(self.tasks[at].key, |data| data.first.clone())??));
        let due: Vec<_> = (0..self.tasks.len()).filter(is_due).filter_map(first_baseline).collect();
        let targets: Vec<_> = due
            .iter()
            .map(|(_, first_baseline)| first_baseline.baseline.foreign_targets())
            .collect();

        let mut homes = FxHashMap::<InstanceId, (usize, usize)>::default();
        for (at, first_baseline) in &due {
            homes.extend(
                first_baseline
                    .baseline
                    .positions()
                    .into_iter()
                    .map(|(node, component)| (node, (*at, component as usize))),
            );
        }
        let mut needs = vec![Vec::new(); self.tasks.len()];
        for ((at, _), targets) in due.iter().zip(targets) {
            for target in targets.iter().filter_map(|target| homes.get(target)) {
                needs[self.outermost(*at)].push(self.outermost(target.0));
            }
        }
        homes.retain(|_, (at, _)| self.outermost(*at) == *at);
        let homes = homes
            .into_iter()
            .map(|(node, (at, component))| (node, (self.tasks[at].key, component)));
        self.prebuilt = PrebuiltActors::new(homes.collect());
        let firsts: Vec<_> =
            due.iter().map(|(at, _)| *at).filter(|&at| self.outermost(at) == at).collect();
        precedence::order(firsts, &needs)
    }

    /// The task whose respawn makes the place for this one's actor.
    fn outermost(&mut self, mut at: usize) -> usize {
        loop {
            let outer = world::with(|world| {
                world.outer_of(world.records.get(self.tasks[at].key)?.data.home()?)
            });
            let outer = outer.and_then(|outer| self.position(outer));
            // Outer actors are sorted first, which also rules out a cycle.
            match outer.filter(|&outer| {
                outer < at && matches!(self.tasks[outer].goal(), Goal::Respawn | Goal::Follow)
            }) {
                Some(outer) => at = outer,
                None => return at,
            }
        }
    }
}
