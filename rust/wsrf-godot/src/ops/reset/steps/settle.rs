//! Ends the writing of automatic state: the dead go, and what has changed since is written again.

use crate::save;
use rustc_hash::FxHashSet;
use wsrf_core::{Goal, Target};

use crate::engine;
use crate::ops::reset::job::Job;
use crate::ops::reset::task::Task;
use crate::runtime::runtime;
use crate::world;

/// Setters may undo each other's work, but not for ever.
const PASSES: usize = 3;

impl Job {
    /// The dead go only now, so that whoever hears of it has its state. An actor that was given the
    /// state that it had after their deaths has heard of them once, and does not again.
    pub(in crate::ops::reset) fn take_out_dead(&mut self) {
        if self.dead.is_empty() {
            return;
        }
        let is_as_left =
            |task: &&Task| task.goal() == Goal::Restore && task.method.target == Target::Stored;
        let has_state = |task: &&Task| world::is(task.key, |it| it.data.stored_state.is_some());
        let restored: FxHashSet<_> =
            self.tasks.iter().filter(is_as_left).filter(has_state).map(|task| task.key).collect();
        let knows_it =
            |listener| world::actor_around(listener).is_some_and(|key| restored.contains(&key));
        for node in std::mem::take(&mut self.dead) {
            runtime().run_game_code(|| engine::discard_unheard(node, knows_it));
        }
    }

    /// A save of the whole game holds all that came of an overlap, wherever its listener wrote that.
    /// So even a listener whose own variables are as they should be must not hear of it again.
    pub(in crate::ops::reset) fn rewind_overlaps_of_whole_game(&self) {
        if !crate::actor::implicit::is_on() {
            return;
        }
        for view in self.tasks.iter().filter(|it| it.restores_as_saved()).filter_map(super::view_of)
        {
            view.with_delta(|target| view.first.baseline.rewind_overlaps(target));
        }
    }

    /// One actor's setter may have changed another, or what they share. A second look at all of them would not fit a budget.
    pub(in crate::ops::reset) fn settle(&mut self) {
        std::mem::take(&mut self.before_setters).restore(save::take_written_objects());
        let mut is_due = self.has_run_scripts && !self.deadline.is_limited();
        for _ in 1..PASSES {
            let is_written =
                |task: &&Task| task.goal() == Goal::Restore && task.method.writes_automatic_state();
            let tasks = self.tasks.iter().filter(is_written).take_while(|_| is_due);
            let settle = |task: &Task| {
                let view = super::view_of(task).filter(|it| !engine::is_dying(it.nodes.actor.id()));
                view.is_some_and(|view| {
                    view.with_delta(|target| view.first.baseline.settle(target, task.pace()))
                })
            };
            is_due = tasks.filter(|task| settle(task)).count() > 0;
        }
    }
}
