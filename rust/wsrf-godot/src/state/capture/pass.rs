//! Writes the fields of one stage that differ from a state, and runs the last step of each rule.

use super::rules::{ClassRule, Finish, Role, Target, When, Write};
use super::{Baseline, Component, Delta, Pace, Stage, builtin};
use crate::engine;
use crate::state::value::Value;
use godot::prelude::*;
use smallvec::SmallVec;

/// The components to go through, in order, each with a bit for the stages in which it may differ.
pub(super) type Dirty = SmallVec<[(usize, u16); 8]>;

/// One round of writing, and what its writes may have set off.
pub(super) struct Pass<'a> {
    pub baseline: &'a Baseline,
    pub target: &'a Delta,
    pub pace: Pace,
    /// Some transform has been written, so the bodies must follow.
    pub moved: bool,
    /// Playback starts over only once.
    pub first: bool,
    /// Playback is set going even where it reads the same.
    pub restarts: bool,
    /// The nodes are new, so their playback need not start over unless it stands elsewhere.
    pub is_fresh: bool,
    /// No [`Baseline::settle`] follows.
    pub is_last: bool,
    /// Game code may have run for what has been written.
    pub was_heard: bool,
    /// The engine passes nothing that has been written on to another node.
    pub is_local: bool,
}

impl<'a> Pass<'a> {
    pub fn new(baseline: &'a Baseline, target: &'a Delta, pace: Pace) -> Self {
        Self {
            baseline,
            target,
            pace,
            moved: false,
            first: true,
            restarts: true,
            is_fresh: false,
            is_last: baseline.actor.is_none()
                || !crate::runtime::runtime().capture.will_settle.get(),
            was_heard: false,
            is_local: true,
        }
    }

    /// Returns whether anything was written.
    pub fn write_stage(&mut self, stage: Stage, dirty: &Dirty) -> bool {
        let mut wrote = false;
        for (at, component) in self.baseline.components.iter().enumerate() {
            let starts_over = self.first
                && self.pace == Pace::StartOver
                && component.captured.layout.traits.is_blend_tree;
            let found = dirty.binary_search_by_key(&at, |(at, _)| *at);
            let is_dirty = starts_over || found.is_ok_and(|it| dirty[it].1 & stage.bit() != 0);
            let finishes = |rule: &&&ClassRule| rule.stage == stage && rule.finish.is_some();
            let rules = || component.captured.layout.rules.iter().filter(finishes);
            let is_due = is_dirty || self.moved || (self.first && component.captured.restarts);
            let has_work = is_dirty || component.captured.layout.finishing & stage.bit() != 0;
            let Some(node) =
                (is_due && has_work && !self.target.lacks(at)).then(|| component.node()).flatten()
            else {
                continue;
            };
            let wrote_before = std::mem::take(&mut wrote);
            let mut differing: SmallVec<[*const ClassRule; 4]> = SmallVec::new();
            // Until something is written, only the target's own changes need a look in such a stage.
            let examine = || component.captured.examine_stages(component.handle, stage.bit());
            let mut is_as_captured = is_dirty
                && !starts_over
                && component.captured.fields_in(stage).next().is_some()
                && examine().is_some_and(|(_, stages)| stages & stage.bit() == 0);
            let is_changed = self.target.stages(at, component) & stage.bit() != 0;
            let has_fields = is_dirty && (is_changed || !is_as_captured);
            for (index, field) in component.captured.fields_in(stage).filter(|_| has_fields) {
                if is_as_captured && self.target.change(at, index).is_none() {
                    continue;
                }
                let is_forced = starts_over
                    && field.starts_over
                    && !component.captured.live(index, component.handle, &node).is_nil();
                // What its rule is about to write need not be compared.
                let is_left_to_finish = self.moved
                    && matches!(
                        (field.write, field.rule.and_then(|rule| rule.finish)),
                        (Write::ByFinish, Some(Finish { when: When::Moved, .. }))
                    );
                if field.role == Role::Progress
                    || is_left_to_finish
                    || (!is_forced && self.baseline.is_at_target(self.target, at, index, &node))
                {
                    continue;
                }
                let live = component.captured.live(index, component.handle, &node);
                self.baseline
                    .target_value(self.target, at, index)
                    .assign(&live, |value| field.write(&node, value));
                differing.extend(field.rule.map(std::ptr::from_ref));
                self.moved |= builtin::is_placement(field);
                (wrote, is_as_captured) = (true, false);
                self.was_heard |= stage == Stage::Script && !field.is_inert;
                // Children hear of their parent's visibility, and a property with no rule may do anything.
                self.is_local &=
                    stage == Stage::Looks && field.rule.is_some() && &*field.label != "visible";
            }
            for &rule in rules() {
                let has_finished =
                    self.finish(at, &node, rule, differing.contains(&std::ptr::from_ref(rule)));
                wrote |= has_finished;
                self.is_local &= !has_finished;
            }
            self.was_heard = self.was_heard || (wrote && may_be_heard(component, stage));
            wrote |= wrote_before;
        }
        wrote
    }

    fn finish(&self, at: usize, node: &Gd<Node>, rule: &ClassRule, differs: bool) -> bool {
        let values = |name: &str| {
            let field = self.baseline.components[at].captured.position(name)?;
            match self.baseline.target_value(self.target, at, field) {
                Value::Plain(value) => Some(value),
                _ => None,
            }
        };
        let target = Target { values: &values, pace: self.pace };
        let is_in_step = || {
            let mut progress = self.baseline.components[at]
                .captured
                .fields_in(rule.stage)
                .filter(|(_, it)| it.is_progress())
                .peekable();
            self.pace == Pace::StartOver
                && progress.peek().is_some()
                && progress
                    .all(|(field, _)| self.baseline.is_at_target(self.target, at, field, node))
        };
        let is_due = |when| match when {
            When::Differs => differs,
            When::Moved => differs || self.moved,
            // Playback that has been set once may differ by design, as a sound that is not replayed.
            When::Target(test) => {
                self.first
                    && (differs
                        || (self.restarts && test(&target) && !(self.is_fresh && is_in_step())))
            }
        };
        let finish = rule.finish.filter(|finish| is_due(finish.when) && engine::in_tree(node));
        finish.map(|finish| (finish.run)(node, &target)).is_some()
    }
}

/// Whether game code may run at once when the engine's properties of that stage are written.
fn may_be_heard(component: &Component, stage: Stage) -> bool {
    let traits = component.captured.layout.traits;
    let may_signal = match stage {
        Stage::Script => false,
        Stage::Placement | Stage::Physics | Stage::Playback => traits.has_loud_writes,
        _ => true,
    };
    may_signal && (traits.scripted || !engine::signals::outgoing(component.handle.id()).is_empty())
}
