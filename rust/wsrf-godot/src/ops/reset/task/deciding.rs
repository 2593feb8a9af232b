//! Asks the core again what is to become of an actor, as its job goes on.

use super::{Marks, Task};
use crate::ops::reset::job::Job;
use crate::ops::reset::plan;
use crate::ops::reset::surroundings::Examiner;
use crate::world;
use wsrf_core::decide::{self, AtRespawn, Facts};
use wsrf_core::{Goal, Outcome};

impl Job {
    /// The plan was made from the records alone. Now that it is this actor's turn, its nodes count too.
    pub(in crate::ops::reset) fn decide_again(&mut self, at: usize) {
        let Task { key, cause, runtime, .. } = self.tasks[at];
        let goal = match world::with(|world| plan::facts(world, key, cause)) {
            Some(facts) => decide::decide(&Facts { runtime, ..facts }, &mut self.examiner(at)),
            None => Goal::Ended(Outcome::Skipped),
        };
        self.tasks[at].goal = goal;
        if matches!(goal, Goal::Respawn | Goal::Follow) {
            world::record(key, |record| {
                let first = record.data.first.as_ref().filter(|_| !self.has_references);
                self.has_references |=
                    first.is_some_and(|it| !it.baseline.foreign_targets().is_empty());
                self.has_replacements |= record.has_node();
            });
        }
    }

    pub(in crate::ops::reset) fn decide_at_respawn(&mut self, at: usize) {
        let Task { key, goal, .. } = self.tasks[at];
        let now = world::with(|world| match world.records.get(key) {
            None => AtRespawn::Forgotten,
            Some(record) if !world.records.is_loaded(record.container()) => AtRespawn::LevelIsAway,
            Some(it) if it.is_entering() && it.data.outer().is_some() => AtRespawn::CameWithOuter,
            Some(record) if record.nodes().is_some() => AtRespawn::HasNodes,
            Some(_) => AtRespawn::HasNoNodes,
        });
        self.tasks[at].goal = decide::decide_at_respawn(goal, now, &mut self.examiner(at));
    }

    /// Whether the level of an actor that a reset was to restore has left since.
    pub(in crate::ops::reset) fn must_defer(&self, at: usize) -> bool {
        let Task { key, cause, .. } = self.tasks[at];
        let facts = world::with(|world| world.records.facts(key, cause));
        let goal = facts.map(|facts| decide::decide(&facts, &mut decide::NotExamined));
        cause == wsrf_core::Cause::Reset && goal == Some(wsrf_core::Goal::Defer)
    }

    fn examiner(&mut self, at: usize) -> Examiner<'_, Self> {
        let Task { key, method, difference, .. } = self.tasks[at];
        Examiner { key, method, difference, others: self }
    }
}

impl Task {
    /// Call when a respawn has given the actor new nodes.
    pub fn decide_with_new_nodes(&mut self) {
        self.goal = decide::decide_with_new_nodes(self.goal);
        if self.goal == Goal::Restore {
            self.method.has_new_nodes = true;
            self.marks =
                (self.marks | Marks::RESPAWNED | Marks::DISPLACED) - Marks::STARTED_LOCALLY;
        }
    }
}
