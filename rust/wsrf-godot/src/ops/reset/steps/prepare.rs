//! Decides what is to become of an actor, and tells it that the reset starts.

use super::{Notice, notify_actor};
use crate::actor::lifecycle::{deaths, departure};
use crate::engine::{Diagnostics, name};
use crate::ops::reset::job::Job;
use crate::ops::reset::task::Marks;
use crate::ops::reset::task::Task;
use crate::{events, save};
use wsrf_core::{Cause, Goal};

impl Job {
    pub(in crate::ops::reset) fn prepare(&mut self, at: usize, diagnostics: &mut Diagnostics) {
        let Task { key, cause, .. } = self.tasks[at];
        if !self.tasks[at].is_sure_to_stay(self.has_replacements) {
            deaths::read(deaths::Moment::Any);
            departure::notice_queued_deletion(key);
            if cause != Cause::Reset && !save::awaits_parent(key) {
                save::apply_saved(key, diagnostics);
            }
            self.decide_again(at);
        }
        let task = &mut self.tasks[at];
        if let (Some(request), Goal::Restore | Goal::Respawn | Goal::Follow | Goal::Remove) =
            (&task.request, task.goal())
        {
            task.marks |= Marks::STARTED;
            events::emit_for(name!("actor_reset_started"), task.id, request);
            if matches!(task.goal(), Goal::Restore | Goal::Remove) {
                notify_actor(task, Notice::Started, diagnostics);
            }
        }
    }
}
