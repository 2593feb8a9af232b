//! Gives a living actor its state, and tells it that the reset is complete.

use super::{Notice, added, notify_actor};
use crate::actor::apply::{self, Obstacle};
use crate::actor::lifecycle::{deaths, departure, pause, state};
use crate::engine::{Busy, Diagnostics, name};
use crate::ops::reset::job::Job;
use crate::ops::reset::task::Marks;
use crate::ops::reset::task::Task;
use crate::refs::node_ref;
use crate::state::capture;
use crate::state::capture::{Pace, RestoreWork};
use crate::world::{self, View};
use crate::{events, save};
use wsrf_core::{Cause, Goal, Outcome, Presence, Target};

impl Task {
    pub(in crate::ops::reset) fn join_set_up(&self) {
        let is_read = |it: &world::Record| it.is_imported() && it.data.saved().is_none();
        if self.cause != Cause::Reset
            && self.goal() == Goal::Restore
            && world::is(self.key, is_read)
        {
            crate::actor::lifecycle::baseline::join_to_stored(self.key);
        }
    }

    /// Reads what a load has brought. Nothing is lost of a state that a reset is about to replace.
    pub(super) fn read_saved(&self, diagnostics: &mut Diagnostics) {
        let unheard = &mut Diagnostics::default();
        save::apply_saved(self.key, if self.cause == Cause::Reset { unheard } else { diagnostics });
    }

    fn start_first_tweens(&self) {
        if self.method.has_new_nodes {
            crate::actor::actions::start_first_tweens(self.key, self.method.target);
        }
    }

    /// A stored state is a moment of play, so its timers and animations go on from there.
    pub(super) fn pace(&self) -> Pace {
        match self.method.target {
            Target::Stored => Pace::Resume,
            Target::Baseline => Pace::StartOver,
        }
    }
}

impl Job {
    /// The actor, if it is still there to be restored. Otherwise the task ends.
    fn view_or_end(&mut self, at: usize) -> Option<View> {
        let Task { key, method, .. } = self.tasks[at];
        deaths::read(deaths::Moment::Any);
        let found = world::record(key, |record| {
            (record.presence(), record.is_entering(), View::of(record, method.target))
        });
        let outcome = match found {
            Some((Presence::Loaded | Presence::Detached, false, Some(view)))
                if view.nodes.actor.is_alive() =>
            {
                return Some(view);
            }
            // Its level has left, or has been replaced by a copy that waits for its state.
            Some((Presence::StreamedOut, ..) | (Presence::Loaded, true, _)) => self.defer(key),
            _ => Outcome::Skipped,
        };
        self.tasks[at].end(outcome);
        None
    }

    pub(in crate::ops::reset) fn restore(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Busy> {
        let key = self.tasks[at].key;
        let runs = crate::runtime::runtime().game_code_runs();
        let may_run_scripts = self.has_run_scripts || self.tasks[at].is_scripted();
        if self.tasks[at].prechecked.is_some_and(|it| it.is_silent) {
            self.has_run_scripts = may_run_scripts;
            return self.restore_automatic(at, diagnostics);
        }
        let will_settle = may_run_scripts && !self.deadline.is_limited();
        let (resetting, actor) = (self.resetting(), world::nodes(key).map(|it| it.actor.id()));
        let restore =
            || capture::before_settling(will_settle, || self.restore_automatic(at, diagnostics));
        let restored = node_ref::reading(actor, || capture::while_resetting(resetting, restore));
        let restored = restored.map(|()| added::remove_what_setters_added(&self.tasks[at]));
        self.has_run_scripts |=
            may_run_scripts && runs != crate::runtime::runtime().game_code_runs();
        restored
    }

    fn restore_automatic(&mut self, at: usize, diagnostics: &mut Diagnostics) -> Result<(), Busy> {
        let Task { key, method, .. } = self.tasks[at];
        if let Some(RestoreWork::Values(changed)) = self.tasks[at]
            .prechecked
            .filter(|_| !method.stays_where_placed)
            .map(|it| it.restore_work)
        {
            if let Some(view) = self.view_or_end(at) {
                let (task, baseline) = (&self.tasks[at], &view.first.baseline);
                if task.method.writes_automatic_state() {
                    task.start_first_tweens();
                    view.with_delta(|target| {
                        baseline.restore_values(target, task.pace(), changed, method.has_new_nodes)
                    });
                    if added::accept_twins(
                        (task.key, task.method.target, task.pace()),
                        &view,
                        diagnostics,
                    ) {
                        return self.restore_fully(at, diagnostics);
                    }
                }
            }
            return Ok(());
        }
        departure::notice_queued_deletion(key);
        if self.must_defer(at) {
            let outcome = self.leave_to_its_level(key)?;
            self.tasks[at].end(outcome);
            return Ok(());
        }
        self.tasks[at].read_saved(diagnostics);
        self.tasks[at].join_set_up();
        save::write_pending_objects();
        let place = world::data(key, |data| data.stored_state.as_ref()?.place.clone()).flatten();
        if method.stays_where_placed {
            world::data(key, state::use_first_place);
        }
        // What carried the actor has not come back.
        if method.target == Target::Stored
            && !method.stays_where_placed
            && place.is_some_and(|it| apply::parent_of(&it).is_err())
        {
            world::data(key, state::use_baseline_place);
        }
        self.restore_fully(at, diagnostics)
    }

    fn restore_fully(&mut self, at: usize, diagnostics: &mut Diagnostics) -> Result<(), Busy> {
        let Some(view) = self.view_or_end(at) else {
            return Ok(());
        };
        let (task, actor) = (&mut self.tasks[at], view.nodes.actor);
        let (key, method) = (task.key, task.method);
        view.first.baseline.prefetch();
        let parent = actor.parent_status().and_then(|status| status.parent);
        let is_put_back = method.writes_automatic_state() || parent.is_none();
        let was_moved = match is_put_back.then(|| apply::put_back(&view, parent)) {
            None => false,
            Some(Ok(was_moved)) => was_moved,
            Some(Err(Obstacle::Busy)) => return Err(Busy),
            // Its baseline's place is inside a destroyed actor, so it returns where it was left.
            Some(Err(Obstacle::Inside))
                if task.cause != Cause::Reset && method.target == Target::Baseline =>
            {
                task.method.target = Target::Stored;
                return self.restore_fully(at, diagnostics);
            }
            Some(Err(obstacle)) => {
                obstacle.report(diagnostics);
                if task.cause != Cause::Reset {
                    // Otherwise it would wait for its state for ever, and nothing of it be saved.
                    state::mark_restored(key);
                }
                task.end(Outcome::Skipped);
                return Ok(());
            }
        };
        if method.writes_automatic_state() {
            task.start_first_tweens();
            let pace = task.pace();
            added::restore_with_added(
                (key, method.target, pace),
                &view,
                diagnostics,
                |view, found| {
                    let baseline = &view.first.baseline;
                    view.with_delta(|target| {
                        baseline.restore(target, pace, was_moved, method.has_new_nodes, found)
                    })
                },
            )?;
            if was_moved
                || view.is_elsewhere()
                || view.place().is_some_and(|place| !actor.is_named(&place.name))
                || actor.index() != world::data(key, |data| data.index)
            {
                task.marks |= Marks::DISPLACED;
            }
            if let Some(node) = actor.node().filter(|_| view.is_detached()) {
                let root = world::with(|world| world.root_of(key)).filter(|_| parent.is_some());
                crate::engine::detach(&node)?;
                if let Some(root) = root {
                    crate::actor::lifecycle::taken_out::note(actor.id(), root);
                }
            }
            if !diagnostics.declined.is_empty() {
                save::keep_declined(key, &view, &diagnostics.declined);
            }
        }
        Ok(())
    }

    pub(in crate::ops::reset) fn restore_custom(
        &mut self,
        at: usize,
        diagnostics: &mut Diagnostics,
    ) {
        let Task { key, method, .. } = self.tasks[at];
        let has_interface =
            |view: &View| view.first.baseline.has_interface || !view.added().is_empty();
        let is_due = |view: &View| has_interface(view) && method.writes_custom_state();
        match self.view_or_end(at).filter(is_due) {
            None => {}
            Some(_) if departure::notice_queued_deletion(key) => {
                self.tasks[at].end(Outcome::Skipped);
            }
            Some(view) => {
                apply::added::restore_custom(&view, diagnostics);
                view.with_delta(|target| view.first.baseline.restore_custom(target, diagnostics));
                added::accept_twins(
                    (key, method.target, self.tasks[at].pace()),
                    &view,
                    diagnostics,
                );
            }
        }
    }

    pub(in crate::ops::reset) fn finalize(&mut self, at: usize, diagnostics: &mut Diagnostics) {
        let (key, goal) = (self.tasks[at].key, self.tasks[at].goal());
        if self.deadline.is_limited() {
            pause::resume(key);
        }
        if goal == Goal::Restore && !self.tasks[at].is(Marks::CONCLUDED) {
            if world::with(|world| departure::is_queued_for_deletion(world, key)) {
                self.tasks[at].end(Outcome::Skipped);
            } else if self.view_or_end(at).is_some() {
                state::mark_restored(key);
            }
        }
        let task = &mut self.tasks[at];
        if let Some(request) = task.request.clone().filter(|_| task.is(Marks::STARTED)) {
            notify_actor(task, Notice::Completed, diagnostics);
            events::emit_for(name!("actor_reset_completed"), task.id, &request);
        }
    }
}
