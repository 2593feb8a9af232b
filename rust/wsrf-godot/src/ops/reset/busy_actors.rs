//! Finishes what an operation's actors have under way.
//!
//! That comes before the plan is final, because a finished action may free its actor or spawn others.

use super::task::Task;
use crate::actor::actions::{self, Difference};
use crate::actor::lifecycle::departure;
use crate::world;
use rustc_hash::FxHashMap;
use wsrf_core::{Goal, Key, Recreate, Target};

pub type Differences = FxHashMap<Key, Difference>;

/// `plan` is called again if any actor was busy.
pub fn plan_reset(plan: impl Fn() -> Vec<Task>) -> Vec<Task> {
    let mut tasks = plan();
    let differences = finish(|| restored(&tasks).map(|task| task.key).collect(), is_replaced);
    if !differences.is_empty() {
        tasks = plan();
        mark(&mut tasks, &differences);
    }
    tasks
}

/// This must come before the import changes any record. Otherwise a pickup that is freed as its
/// tween finishes would count as taken in the loaded game.
pub fn before_import(covers_resettable: bool) -> Differences {
    finish(|| world::with(|world| world.records.stored(covers_resettable)), is_replaced)
}

/// Under a budget, actors play on until it is their turn, and may start new actions. This finishes
/// those of the next few tasks, and returns where these tasks end.
pub fn before_turn(tasks: &[Task], from: usize) -> usize {
    const TASKS_AT_ONCE: usize = 256;
    let to = tasks.len().min(from + TASKS_AT_ONCE);
    finish(|| restored(&tasks[from..to]).map(|task| task.key).collect(), |_| false);
    to
}

fn restored(tasks: &[Task]) -> impl Iterator<Item = &Task> {
    tasks.iter().filter(|task| task.goal() == Goal::Restore)
}

fn finish(actors: impl FnOnce() -> Vec<Key>, is_replaced: fn(Key) -> bool) -> Differences {
    let differences = actions::before_restore(&actors(), is_replaced);
    differences.keys().for_each(|&key| _ = departure::notice_queued_deletion(key));
    differences
}

/// Whether a busy actor is replaced without finishing its actions. One that can be consumed is
/// allowed to die first, or a reset would undo the player's victory.
fn is_replaced(key: Key) -> bool {
    world::record(key, |record| {
        let policy = record.policy();
        let is_recreated = policy.effective_recreate() == Recreate::IfChanged;
        let can_respawn = record.is_placed() && record.data.can_respawn();
        is_recreated && can_respawn && !policy.mode.can_be_consumed()
    }) == Some(true)
}

pub fn mark(tasks: &mut [Task], differences: &Differences) {
    if !differences.is_empty() {
        tasks.iter_mut().for_each(|task| task.difference = differences.get(&task.key).copied());
    }
}

/// Call when a job has ended. Endless tweens start over on the actors that are back at their baselines.
pub fn after_job(tasks: &[Task]) {
    let starts_over = |task: &&Task| {
        task.method.target == Target::Baseline && task.method.writes_automatic_state()
    };
    actions::start_over(restored(tasks).filter(starts_over).map(|task| task.key));
    after_arrivals();
}

/// Call when the actors that have entered have their state.
pub fn after_arrivals() {
    actions::find_tweens_of_arrivals();
    // A level may return between the frames of an operation, which has yet to restore its actors.
    if super::scheduler::current_phase() == wsrf_core::Phase::Idle {
        actions::find_stuck_loops();
    }
}
