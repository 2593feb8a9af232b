//! Tells [`actions`] what a job is about to do to its actors, and what it has done.
//!
//! Actions are ended before the plan is final, because one that is finished instead may free its
//! actor or spawn others.

use super::task::{Marks, Task};
use crate::actor::actions::{self, Difference, Doomed, stale_calls};
use crate::actor::lifecycle::departure;
use crate::engine::internals::Birth;
use crate::state::capture::RestoreWork;
use crate::world;
use rustc_hash::FxHashMap;
use wsrf_core::{Goal, Key, Request, Target};

pub type Differences = FxHashMap<Key, Difference>;

/// What a reset that has to wait will end.
pub fn doomed_by_reset(request: &Request) -> Doomed {
    let actors = world::with(|world| {
        let mut actors = world.records.select(request);
        actors.extend(world.records.followers(actors.clone(), request));
        actors
    });
    Doomed::waiting_now(&actors)
}

pub fn doomed_by_import(covers_resettable: bool) -> Doomed {
    Doomed::waiting_now(&world::with(|world| world.records.stored(covers_resettable)))
}

/// `plan` is called again if any game code has run.
pub fn plan_reset(doomed: &Doomed, plan: impl Fn() -> Vec<Task>) -> Vec<Task> {
    let mut tasks = plan();
    let has_nodes = |task: &&Task| matches!(task.goal(), Goal::Restore | Goal::Remove);
    let (differences, has_run_code) = end(tasks.iter().filter(has_nodes), doomed, false);
    if has_run_code {
        tasks = plan();
    }
    mark(&mut tasks, &differences);
    tasks
}

/// This must come before the import changes any record. Otherwise a pickup that is freed as its
/// tween finishes would count as taken in the loaded game.
pub fn before_import(covers_resettable: bool, doomed: &Doomed) -> Differences {
    let actors = world::with(|world| world.records.stored(covers_resettable));
    end_of(&actors, doomed, true).0
}

/// For the nodes that were kept off the tree, and start over as they come back.
pub fn before_return(tasks: &mut [Task]) {
    let starts_over =
        |task: &&Task| !task.method.has_new_nodes && task.method.target == Target::Baseline;
    let (differences, _) = end(restored(tasks).filter(starts_over), &Doomed::All, false);
    mark(tasks, &differences);
}

/// Call before the actors get their state. Those that a load covers have their set-up caught up, and
/// what that begins in other actors is ended, since the save has what came of it.
pub fn catch_up(tasks: &[Task]) {
    let loaded = tasks.iter().filter(|task| task.restores_as_saved()).map(|task| task.key);
    let (loaded, began) = (Vec::from_iter(loaded), Birth::now());
    let catch_up = |loaded: Vec<_>| {
        if !actions::catch_up(&loaded) {
            return Vec::new();
        }
        end_of(&loaded, &Doomed::Since(began), false);
        loaded
    };
    if !loaded.is_empty() {
        actions::deferred_calls::undoing_their_changes(|| catch_up(loaded));
    }
}

/// Under a budget, actors play on until it is their turn. This ends what the next few have begun
/// `since` the operation's first frame, and returns where their tasks end.
pub fn before_turn(tasks: &[Task], from: usize, since: Birth) -> usize {
    const TASKS_AT_ONCE: usize = 256;
    let to = tasks.len().min(from + TASKS_AT_ONCE);
    end(restored(&tasks[from..to]), &Doomed::Since(since), false);
    to
}

fn restored(tasks: &[Task]) -> impl Iterator<Item = &Task> {
    tasks.iter().filter(|task| task.goal() == Goal::Restore)
}

fn end<'a>(
    tasks: impl Iterator<Item = &'a Task>,
    doomed: &Doomed,
    keeps_added: bool,
) -> (Differences, bool) {
    end_of(&Vec::from_iter(tasks.map(|task| task.key)), doomed, keeps_added)
}

fn end_of(actors: &[Key], doomed: &Doomed, keeps_added: bool) -> (Differences, bool) {
    if actors.is_empty() {
        return Default::default();
    }
    let (differences, has_run_code) = actions::before_restore(actors, doomed, keeps_added);
    for &key in differences.keys().filter(|_| has_run_code) {
        departure::notice_queued_deletion(key);
    }
    (differences, has_run_code)
}

pub fn mark(tasks: &mut [Task], differences: &Differences) {
    // A runtime actor keeps what its set-up began, since its spawner may have had a part in that.
    for task in tasks.iter_mut().take_while(|_| !differences.is_empty()) {
        let found = differences.get(&task.key).filter(|_| world::is(task.key, |it| it.is_placed()));
        task.difference = found.copied().or(task.difference);
    }
}

/// Call when the actors have their state. Returns the tasks whose states may have tweens.
pub fn after_restore(tasks: &[Task]) -> Vec<usize> {
    let is_written = |task: &Task| {
        let is_as_left = task.method.target == Target::Stored
            && !task.method.has_new_nodes
            && !world::is(task.key, |record| record.is_imported());
        task.goal() == Goal::Restore && task.method.writes_automatic_state() && !is_as_left
    };
    let written = || tasks.iter().enumerate().filter(|(_, task)| is_written(task));
    for (_, task) in written() {
        world::data(task.key, |data| {
            let late = data.state(task.method.target).and_then(|state| state.late.clone());
            if late.is_some() || data.extra().is_some_and(|extra| extra.late_to_repeat.is_some()) {
                data.extra_mut().late_to_repeat = late;
            }
        });
    }
    let in_place =
        written().filter(|(_, task)| !task.method.has_new_nodes).map(|(_, task)| task.key);
    actions::after_restore(
        &Vec::from_iter(written().map(|(_, task)| task.key)),
        &Vec::from_iter(in_place),
    );
    written().filter(|(_, task)| task.method.target == Target::Stored).map(|(at, _)| at).collect()
}

/// Only a script defers calls, and reading every actor twice more would make a reset slow. So just
/// the scripted actors that had changed are guarded.
pub fn guard_against_stale_calls(tasks: &[Task], guard: stale_calls::Guard) {
    let had_changed = |task: &&Task| {
        task.prechecked.is_none_or(|seen| seen.restore_work != RestoreWork::Nothing)
            && !task.is(Marks::RESPAWNED)
            && task.is_scripted()
    };
    guard.add(restored(tasks).filter(had_changed).map(|task| task.key));
}
