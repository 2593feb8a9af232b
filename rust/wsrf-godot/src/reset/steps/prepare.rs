//! Decides what is to become of an actor, and tells it that the reset starts.

use super::{Notice, notify_actor};
use crate::engine::{Diagnostics, name};
use crate::lifecycle::{deaths, departure};
use crate::reset::job::Job;
use crate::reset::task::Marks;
use crate::reset::task::Task;
use crate::{events, save};
use wsrf_core::{Cause, Goal};

impl Job {
    pub(in crate::reset) fn prepare(&mut self, at: usize, diagnostics: &mut Diagnostics) {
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
